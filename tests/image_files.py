"""Small images in many formats, for tests."""

from pathlib import Path

import numpy as np
import rasterio
from affine import Affine

from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec

UTM = {"crs": "EPSG:32633", "transform": Affine(10, 0, 500_000, 0, -10, 4_000_000)}
_ENVI_TYPES = {"u1": 1, "i2": 2, "i4": 3, "f4": 4, "f8": 5, "u2": 12, "u4": 13}


def cube(bands=5, height=37, width=53, dtype="uint16", seed=0):
    return np.random.default_rng(seed).integers(10, 250, (bands, height, width)).astype(dtype)


def opened(*paths, **choices):
    return open_scene(SceneSpec(tuple(map(Path, paths)), **choices))


def whole(scene):
    return scene.read(scene.grid.window)


def write_raster(path, values, driver="GTiff", **options):
    values = values.reshape(-1, *values.shape[-2:])
    path.parent.mkdir(parents=True, exist_ok=True)
    count, height, width = values.shape
    with rasterio.open(
        path, "w", driver, width, height, count, dtype=values.dtype, **UTM | options
    ) as dataset:
        dataset.write(values)
    return path


def write_envi(path, values, interleave="bsq", byte_order=0, offset=0, extra="", encoding="utf-8"):
    stored = values.transpose({"bsq": (0, 1, 2), "bil": (1, 0, 2), "bip": (1, 2, 0)}[interleave])
    path.write_bytes(bytes(offset) + stored.astype(values.dtype.newbyteorder("<>"[byte_order])).tobytes())
    path.with_suffix(".hdr").write_text(
        f"ENVI\n{extra}\nsamples = {values.shape[2]}\nlines = {values.shape[1]}\nbands = {len(values)}\n"
        f"header offset = {offset}\ndata type = {_ENVI_TYPES[values.dtype.str[1:]]}\n"
        f"interleave = {interleave}\nbyte order = {byte_order}\n",
        encoding,
    )
    return path


def assert_valid(scene, expected):
    """Through the whole, through tiles and pixel by pixel."""
    np.testing.assert_array_equal(whole(scene).valid, expected)
    for window in scene.grid.window.tiles(11, 17):
        np.testing.assert_array_equal(scene.read(window).valid, expected[window.slices])
    spectra = scene.read_pixels(np.arange(expected.size))
    np.testing.assert_array_equal(spectra.valid, expected.ravel())
    assert not spectra.values[~spectra.valid].any()
    assert scene.area_counts().valid == expected.sum()
