"""Every layout gives the same values, through any window."""

import gzip
import os
from concurrent.futures import ThreadPoolExecutor

import h5py
import numpy as np
import pytest
import rasterio
from hypothesis import given, settings
from hypothesis import strategies as st
from rasterio.enums import Resampling
from scipy.io import savemat

from array_scene import ArrayScene
from image_files import cube, opened, whole, write_envi, write_raster
from quadrat.io.rasters import chunked_source, raw_source
from quadrat.messages import QuadratError
from quadrat.scene import screening
from quadrat.tiles import Window

VALUES = cube(12, 37, 53)
TILES = {"tiled": True, "blockxsize": 16, "blockysize": 16}
BANDS_LAST = np.ascontiguousarray(VALUES.transpose(1, 2, 0))


def matlab_73(path, **options):
    with h5py.File(path, "w", userblock_size=512) as file:
        file.create_dataset("cube", data=BANDS_LAST.T, **options)


def gzipped_envi(path):
    write_envi(path, VALUES, "bil", extra="file compression = 1")
    path.write_bytes(gzip.compress(path.read_bytes()))


WRITERS = {
    "strips.tif": lambda path: write_raster(path, VALUES, blockysize=5),
    "planes.tif": lambda path: write_raster(path, VALUES, blockysize=5, interleave="band"),
    "tiles.tif": lambda path: write_raster(path, VALUES, **TILES, endianness="big", bigtiff="yes"),
    "tiled_planes.tif": lambda path: write_raster(path, VALUES, **TILES, interleave="band"),
    "packed.tif": lambda path: write_raster(path, VALUES, nbits=9),
    "deflate.tif": lambda path: write_raster(path, VALUES, blockysize=2, compress="deflate", predictor=2),
    "lzw.tif": lambda path: write_raster(path, VALUES, **TILES, compress="lzw", interleave="band"),
    "erdas.img": lambda path: write_raster(path, VALUES, "HFA"),
    "esri.bil": lambda path: write_raster(path, VALUES, "EHdr"),
    "bsq.dat": lambda path: write_envi(path, VALUES, "bsq", offset=7),
    "bil.dat": lambda path: write_envi(path, VALUES, "bil", byte_order=1),
    "bip.dat": lambda path: write_envi(path, VALUES.astype("f4"), "bip", byte_order=1, offset=3),
    "gzip.dat": gzipped_envi,
    "last.npy": lambda path: np.save(path, BANDS_LAST),
    "first.npy": lambda path: np.save(path, VALUES),
    "fortran.npy": lambda path: np.save(path, np.asfortranarray(BANDS_LAST)),
    "fortran_first.npy": lambda path: np.save(path, np.asfortranarray(VALUES)),
    "zipped.npz": lambda path: np.savez_compressed(path, x=BANDS_LAST, y=VALUES[0]),
    "five.mat": lambda path: savemat(path, {"x": BANDS_LAST, "gt": VALUES[0], "about": "a scene"}),
    "plain73.mat": matlab_73,
    "chunked73.mat": lambda path: matlab_73(path, chunks=(3, 16, 8), compression="gzip"),
}


@pytest.fixture(scope="module", autouse=True)
def small_pieces():
    """So that these little files span many chunks and mappings, as large ones do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunked_source, "_SMALLEST_CHUNK_BYTES", 4000)
        patch.setattr(chunked_source, "_SMALLEST_BAND_BYTES", 1)
        patch.setattr(raw_source, "_SPAN", 9000)
        patch.setattr(raw_source, "_PIECE_BYTES", 2000)
        patch.setattr(raw_source, "_LONG_LINE_BYTES", 60)
        yield


@pytest.fixture(scope="module", params=WRITERS)
def scene(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("layout") / request.param
    WRITERS[request.param](path)
    scene = opened(path)
    yield scene
    scene.close()


@settings(max_examples=12)
@given(
    st.builds(Window, st.integers(0, 36), st.integers(0, 52), st.integers(1, 37), st.integers(1, 53)),
    st.integers(1, 20),
    st.lists(st.integers(0, 11), min_size=1, max_size=12),
)
def test_any_window_step_and_bands(scene, window, step, bands):
    window = window.clipped(scene.grid.window)
    values, valid = scene.read(window, step, bands)
    np.testing.assert_array_equal(values, VALUES[bands][:, *window.slices][:, ::step, ::step])
    assert valid.all() and valid.shape == values.shape[1:] and values.dtype.isnative


def test_scattered_pixels_come_in_the_order_asked(scene):
    pixels = np.random.default_rng(0).integers(0, 37 * 53, 400)
    spectra = scene.read_pixels(pixels)
    np.testing.assert_array_equal(spectra.values, VALUES.reshape(12, -1).T[pixels])
    assert spectra.values.dtype == np.float32
    assert scene.read_pixels(pixels[:0]).values.shape == (0, 12)


def test_threads_read_at_once_and_may_change_what_they_get(scene):
    def check(window):
        values = scene.read(window).values
        same = np.array_equal(values, VALUES[:, *window.slices])
        values[...] = 0
        return same

    scene.close()
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(check, list(scene.grid.window.tiles(13, 19)) * 2))


@pytest.mark.parametrize("scene", ["gzip.dat"], indirect=True)
def test_threads_never_share_a_position_in_a_gzipped_file(scene):
    """The race shows in about one try of six."""
    for _ in range(25):
        test_threads_read_at_once_and_may_change_what_they_get(scene)


def test_the_fingerprint_follows_the_values_not_the_format(scene):
    assert scene.fingerprint == ArrayScene(VALUES).fingerprint != ArrayScene(VALUES[::-1]).fingerprint


@pytest.mark.parametrize("name", WRITERS)
def test_a_truncated_file_is_refused(name, tmp_path):
    WRITERS[name](path := tmp_path / name)
    os.truncate(path, path.stat().st_size * 2 // 3)
    with pytest.raises(QuadratError, match=name):
        whole(opened(path))


@pytest.mark.parametrize("name", WRITERS)
def test_a_mangled_file_raises_only_our_error(name, tmp_path):
    WRITERS[name](path := tmp_path / name)
    clean, random = np.fromfile(path, np.uint8), np.random.default_rng(1)
    for _ in range(4):
        mangled = clean.copy()
        mangled[random.integers(0, 128 if name == "five.mat" else 700, 3)] = random.integers(0, 256, 3)
        mangled.tofile(path)
        try:
            scene = opened(path)
            assert scene.read(Window(0, 0, 1, 1)).valid.shape == (1, 1)
            scene.close()
        except QuadratError as error:
            assert name in str(error)


def test_a_file_cut_short_while_open_gives_a_message(tmp_path):
    scene = opened(path := write_envi(tmp_path / "cube.img", VALUES))
    os.truncate(path, 1000)
    with pytest.raises(QuadratError, match="truncated"):
        whole(scene)


@pytest.mark.parametrize("compress", ["none", "deflate"])
def test_overviews_serve_decimated_reads_only(tmp_path, monkeypatch, compress):
    monkeypatch.setattr(screening, "_LARGE_BYTES", 0)
    values = cube(2, 801, 803)
    path = write_raster(tmp_path / "scene.tif", values, tiled=True, compress=compress)
    with rasterio.open(path, "r+") as dataset:
        dataset.build_overviews([2, 4], Resampling.average)
    scene = opened(path)
    with rasterio.open(path, overview_level=1) as overview:
        expected = overview.read()
    coarse = scene.read(scene.grid.window, 4).values
    assert coarse.shape == expected.shape
    np.testing.assert_array_equal(coarse[:, :40, :40], expected[:, :40, :40])
    np.testing.assert_array_equal(whole(scene).values, values)


def test_a_sparse_tiff_reads_its_missing_blocks_as_nodata(tmp_path):
    values = VALUES.copy()
    values[:, :16] = 0
    scene = opened(write_raster(tmp_path / "sparse.tif", values, **TILES, sparse_ok=True, nodata=0))
    assert scene.area_counts().nodata == 16 * 53


def test_an_esri_ascii_grid(tmp_path):
    path = tmp_path / "高程.txt"
    path.write_text(
        "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 5\nNODATA_value -9\n1 2 3\n4 -9 6\n"
    )
    scene = opened(path)
    assert whole(scene).valid.tolist() == [[True, True, True], [True, False, True]]
    assert scene.grid.to_map(0, 0) == (10, 30)


@pytest.mark.parametrize(
    ("name", "driver"), [("a.png", "PNG"), ("a.jpg", "JPEG"), ("a.pix", "PCIDSK"), ("a.asc", "AAIGrid")]
)
def test_other_formats_are_refused_when_truncated(tmp_path, name, driver):
    path = write_raster(tmp_path / name, cube(1, 300, 300, "uint8"), driver)
    assert whole(opened(path)).valid.all()
    os.truncate(path, path.stat().st_size // 2)
    with pytest.raises(QuadratError, match=name):
        opened(path)


def test_an_image_tells_whether_wide_windows_suit_it(tmp_path):
    assert opened(write_envi(tmp_path / "rows.img", VALUES)).stored_by_rows
    assert not opened(write_raster(tmp_path / "tiles.tif", VALUES, **TILES)).stored_by_rows
