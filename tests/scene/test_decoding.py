"""How often a compressed file is decoded."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from image_files import cube, write_raster
from quadrat.io.rasters import disk_cache, spilling_source
from quadrat.io.rasters.band_file import raster_file
from quadrat.io.rasters.gdal_source import GdalSource
from quadrat.tiles import Window


@pytest.fixture
def decoded(monkeypatch):
    sizes, decode = [], GdalSource._decode
    monkeypatch.setattr(GdalSource, "_decode", lambda *given: sizes.append(given[1].size) or decode(*given))
    return sizes


@pytest.mark.parametrize("room", [10**9, 900_000, 10])
@pytest.mark.parametrize("interleave", ["pixel", "band"])
def test_wide_strips_are_decoded_once_for_tiles_in_any_order(
    tmp_path, monkeypatch, decoded, interleave, room
):
    monkeypatch.setattr(spilling_source, "MOST_BYTES", room)
    monkeypatch.setattr(spilling_source._Ring, "_shared", set())
    values, bands = cube(40, 50, 1000), [39, *range(30)]
    path = write_raster(
        tmp_path / "wide.tif", values, compress="deflate", interleave=interleave, blockysize=1
    )
    source = raster_file(path, cache_bytes=600_000).source
    tiles = list(Window(0, 0, 50, 1000).tiles(30, 330))[::-1]
    with ThreadPoolExecutor(3) as pool:
        for tile, found in zip(tiles, pool.map(lambda tile: source.read(tile, 1, bands), tiles), strict=True):
            np.testing.assert_array_equal(found, values[bands][:, *tile.slices])
    np.testing.assert_array_equal(source.read(Window(3, 7, 20, 90), 3, bands), values[bands, 3:23:3, 7:97:3])
    assert sum(decoded) == 50 * 1000 or room < values.nbytes


def test_a_zoomed_out_view_is_kept_until_its_file_changes(tmp_path, monkeypatch, decoded):
    monkeypatch.setattr(disk_cache, "_LEAST_FILE_BYTES", 0)
    for seed in range(2):
        values = cube(4, 600, 600, seed=seed)
        os.utime(path := write_raster(tmp_path / "scene.tif", values, compress="deflate"), (seed, seed))
        for bands in ([0, 1], [3, 1]):
            decoded.clear()
            found = raster_file(path).source.read(Window(0, 0, 600, 600), 8, bands)
            np.testing.assert_array_equal(found, values[bands, ::8, ::8])
            rows, columns = np.random.default_rng(0).integers(600, size=(2, 1000))
            found = raster_file(path).source.read_pixels(rows, columns, [2])
            np.testing.assert_array_equal(found[0], values[2, rows, columns])
            assert bool(decoded) == (bands == [0, 1])
