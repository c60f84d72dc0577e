"""Tiles and flight lines as one scene."""

import tempfile
from pathlib import Path

import numpy as np
import psutil
import pytest
import rasterio
from affine import Affine
from hypothesis import given, settings
from hypothesis import strategies as st
from rasterio.warp import transform

from command_line import quadrat_json
from image_files import UTM, assert_valid, cube, opened, whole, write_raster
from quadrat.messages import QuadratError
from quadrat.tiles import Window


def placed(row, column):
    return UTM["transform"] @ Affine.translation(column, row)


def cut(folder, values, height, width, margin=0, name="tile"):
    everything = Window(0, 0, *values.shape[1:])
    windows = (tile.grown(margin).clipped(everything) for tile in everything.tiles(height, width))
    return [
        write_raster(folder / f"{name}_{at}.tif", values[:, *window.slices], transform=placed(*window[:2]))
        for at, window in enumerate(windows)
    ]


@settings(max_examples=8)
@given(
    st.integers(12, 25), st.integers(15, 35), st.integers(0, 3), st.integers(1, 4), st.sampled_from([1, 5])
)
def test_a_cut_scene_reads_as_the_uncut(height, width, margin, step, bands):
    values = cube(bands)
    with tempfile.TemporaryDirectory() as folder:
        scene = opened(*cut(Path(folder), values, height, width, margin))
        assert scene.grid.transform == UTM["transform"]
        assert_valid(scene, np.ones((37, 53), bool))
        np.testing.assert_array_equal(
            scene.read(Window(3, 5, 30, 47), step).values, values[:, 3:33:step, 5:52:step]
        )
        np.testing.assert_array_equal(
            scene.read_pixels(np.arange(37 * 53)).values.T, values.reshape(bands, -1)
        )
        scene.close()


def test_a_cut_scene_gives_the_map_of_the_uncut(pines, tmp_path):
    values, truth = (
        whole(opened(pines / name, find_fill=False)).values for name in ("image.tif", "truth.tif")
    )
    uncut, tiles = write_raster(tmp_path / "uncut.tif", values[::25]), cut(tmp_path, values[::25], 60, 50, 2)
    labels = write_raster(
        tmp_path / "labels.tif", truth * (np.random.default_rng(0).random(truth.shape) < 0.01)
    )
    maps = []
    for files in ([uncut], tiles):
        quadrat_json("classify", *files, "--labels", labels, "--out", tmp_path / "map.tif", "--overwrite")
        with rasterio.open(tmp_path / "map.tif") as dataset:
            maps.append(dataset.read(1))
    np.testing.assert_array_equal(*maps)


@pytest.mark.parametrize("pattern", ["export-*", "*st.tif"])
def test_the_adjacent_tiles_case(cases, pattern):
    scene = opened(*(cases / "adjacent-tiles").glob(pattern))
    np.testing.assert_array_equal(whole(scene).values, whole(opened(cases / "scene.tif")).values)


def test_where_tiles_overlap_data_beats_fill_and_clear_beats_cloud(tmp_path):
    west, east = cube(seed=1), cube(seed=2)
    west[:, 0, 45:], west[:, 1, 45:] = 0, 9
    classes = np.full((37, 53), 4, np.uint8)
    classes[2] = 9
    files = [
        write_raster(tmp_path / "west.tif", west, nodata=9),
        write_raster(tmp_path / "west_SCL.tif", classes),
        write_raster(tmp_path / "east.tif", east, nodata=9, transform=placed(0, 40)),
    ]
    values, valid = whole(scene := opened(*files))
    np.testing.assert_array_equal(values[:, :3, 45:53], east[:, :3, 5:13])
    np.testing.assert_array_equal(values[:, 3:, :53], west[:, 3:])
    assert not valid[2, :40].any() and scene.area_counts() == (37 * 93 - 40, 40, 0, 0)


def test_band_files_of_tiles_with_a_gap_between_them(tmp_path):
    files = [
        write_raster(tmp_path / name / f"B{band}.tif", cube(1, seed=band), transform=placed(0, column))
        for name, column in (("west", 0), ("east", 60))
        for band in (2, 3, 4)
    ]
    scene = opened(tmp_path / "west", tmp_path / "east")
    assert len(scene.bands) == 3
    assert_valid(scene, ~np.isin(np.indices((37, 113))[1], range(53, 60)))
    with pytest.raises(QuadratError, match="no mosaic"):
        opened(*files[:-1])


def test_tiles_in_two_utm_zones(tmp_path):
    """Each pixel holds its own longitude and latitude."""
    files = []
    for zone, longitude in ((32633, 17.996), (32634, 18.0)):
        [x], [y] = transform("EPSG:4326", f"EPSG:{zone}", [longitude], [45])
        place = Affine(10, 0, round(x), 0, -10, round(y))
        rows, columns = np.indices((40, 50)).reshape(2, -1) + 0.5
        degrees = np.reshape(transform(f"EPSG:{zone}", "EPSG:4326", *(place @ (columns, rows))), (2, 40, 50))
        files.append(write_raster(tmp_path / f"{zone}.tif", degrees, crs=f"EPSG:{zone}", transform=place))
    scene = opened(*files)
    values, valid = whole(scene)
    assert_valid(scene, valid)
    assert 2900 < valid.sum() < 3500
    rows, columns = scene.grid.to_pixel(*values[:, valid], "EPSG:4326")
    np.testing.assert_allclose([rows, columns], np.add(np.nonzero(valid), 0.5), atol=0.6)


def test_neighbours_of_other_days_are_a_mosaic_and_revisits_are_dates(tmp_path):
    june, july = (cut(tmp_path, cube(seed=at), 37, 30, name=f"2020-0{at}-01") for at in (6, 7))
    assert len(opened(june[0], july[1]).bands) == 5
    assert whole(opened(*june, july[1])).valid.sum() == 37 * 23
    scene = opened(*june, july[1], fills_from_one_date=True)
    values, valid = whole(scene)
    assert len(scene.dates) == 2 and valid.all()
    np.testing.assert_array_equal(values[5:], np.dstack([cube(seed=6)[..., :30], cube(seed=7)[..., 30:]]))


def test_many_tiles_keep_no_file_open(tmp_path):
    for at in range(60):
        write_raster(
            tmp_path / f"{at}.tif", cube(3, 8, 8, seed=at), transform=placed(0, 8 * at), compress="lzw"
        )
    before = len(psutil.Process().open_files())
    scene = opened(*tmp_path.glob("*.tif"))
    assert whole(scene).valid.all() and len(psutil.Process().open_files()) <= before
