import json

import numpy as np
import pytest
import rasterio
from affine import Affine
from rasterio.warp import transform

from image_files import UTM, assert_valid, cube, opened, write_raster
from quadrat.messages import QuadratError
from quadrat.scene.backdrop import open_backdrop
from quadrat.tiles import Window

ROWS, COLUMNS = np.indices((37, 53))
BOX = (ROWS >= 5) & (ROWS < 20) & (COLUMNS >= 10) & (COLUMNS < 30)
CORNERS = ((10, 5), (30, 5), (30, 20), (10, 20), (10, 5))


@pytest.fixture
def ground(tmp_path):
    return write_raster(tmp_path / "scene.tif", cube())


def in_degrees(corners):
    x, y = np.transpose([UTM["transform"] @ corner for corner in corners])
    return np.transpose(transform(UTM["crs"], "EPSG:4326", x, y))


def polygon_file(path, corners=CORNERS, kind="Polygon"):
    ring = in_degrees(corners).tolist()
    path.write_text(json.dumps({"type": kind, "coordinates": [ring] if kind == "Polygon" else ring}))
    return path


def raster_in_degrees(path, values):
    """It covers the box, which lies on its zone's central meridian."""
    (west, north), _, (east, south), *_ = in_degrees(CORNERS)
    size = Affine.scale((east - west) / values.shape[-1], (south - north) / values.shape[-2])
    return write_raster(path, values, crs="EPSG:4326", transform=Affine.translation(west, north) @ size)


def test_polygons_in_another_crs_as_mask_and_as_area(ground, tmp_path):
    path = polygon_file(tmp_path / "box.geojson")
    masked, limited = opened(ground, masks=(path,)), opened(ground, area_file=path)
    assert_valid(masked, ~BOX)
    assert_valid(limited, BOX)
    assert masked.area_counts() == (37 * 53 - 300, 300, 0, 0)
    assert limited.area_counts() == (300, 0, 37 * 53 - 300, 0)
    assert sorted(limited.sample(1000).pixels) == np.flatnonzero(BOX).tolist()
    assert path in masked.files and path in limited.files
    assert masked.fingerprint == limited.fingerprint


def test_a_drawn_area_may_cross_itself_and_leave_the_image(ground):
    assert_valid(opened(ground, area_outline=CORNERS), BOX)
    scene = opened(ground, area_outline=((-10, 0), (30, 40), (30, 0), (-10, 40)))
    valid = scene.read(scene.grid.window).valid
    assert valid[20, 2] and valid[20, 25] and not valid[5, 10]
    assert_valid(scene, valid)


def test_raster_masks_on_the_same_a_coarser_a_finer_and_a_foreign_grid(ground, tmp_path):
    corner = UTM["transform"] @ Affine.translation(10, 5)
    for path in (
        write_raster(tmp_path / "same.tif", np.where(ROWS == 30, -1, BOX * 4).astype("i2"), nodata=-1),
        write_raster(tmp_path / "coarse.tif", np.ones((3, 4), "u1"), transform=corner @ Affine.scale(5)),
        write_raster(tmp_path / "fine.tif", np.ones((60, 80), "u1"), transform=corner @ Affine.scale(0.25)),
        raster_in_degrees(tmp_path / "degrees.tif", np.ones((9, 9), "u1")),
    ):
        assert_valid(opened(ground, masks=(path,)), ~BOX)


def test_a_quality_band_given_as_a_mask_is_read_by_its_codes(ground, tmp_path):
    path = write_raster(tmp_path / "tile_SCL.tif", np.where(BOX, 9, 4).astype("u1"))
    assert_valid(opened(ground, masks=(path,)), ~BOX)


def test_masks_and_areas_that_cannot_be_meant(ground, tmp_path):
    far = polygon_file(tmp_path / "far.geojson", np.add(CORNERS, 500))
    for choices, cause in [
        ({"masks": (far,)}, "wholly outside"),
        ({"area_file": far}, "wholly outside"),
        ({"area_file": polygon_file(tmp_path / "line.geojson", kind="LineString")}, "no polygons"),
        ({"area_outline": ((0, 0), (5, 5), (9, 9))}, "encloses nothing"),
        ({"area_outline": ((-9, -9), (-1, -9), (-1, -1))}, "no valid pixels"),
        ({"masks": (ground,)}, "a mask has one"),
        ({"masks": (write_raster(tmp_path / "all.tif", cube(1)),)}, "no valid pixels"),
        ({"masks": (tmp_path / "gone.tif",)}, "does not exist"),
    ]:
        with pytest.raises(QuadratError, match=cause):
            opened(ground, **choices)


def test_a_reference_image_lies_on_the_scene_at_any_magnification(ground, tmp_path):
    photograph = np.empty((3, 150, 200), np.uint8)
    photograph[:, :, :105], photograph[:, :, 105:] = [[[200]], [[30]], [[10]]], [[[20]], [[30]], [[220]]]
    grid = opened(ground).grid
    reference = open_backdrop(raster_in_degrees(tmp_path / "photo.tif", photograph), grid)
    np.testing.assert_array_equal(reference.read(grid.window, 37, 53)[..., 3], BOX * 255)
    assert reference.read(Window(10, 20, 1, 1), 4, 4)[0].tolist() == (
        [[200, 30, 10, 255]] * 2 + [[20, 30, 220, 255]] * 2
    )
    assert not reference.read(Window(30, 40, 5, 5), 50, 50).any()


def test_a_reference_is_stretched_or_shown_in_its_palette(ground, tmp_path):
    grid = opened(ground).grid
    ramp = write_raster(tmp_path / "ramp.tif", (5000 + COLUMNS * 10).astype("u2"))
    assert open_backdrop(ramp, grid).read(grid.window, 37, 53)[0, [0, -1]].tolist() == [
        [0, 0, 0, 255],
        [255] * 4,
    ]
    with rasterio.open(write_raster(tmp_path / "map.tif", BOX.astype("u1")), "r+") as dataset:
        dataset.write_colormap(1, {0: (1, 2, 3), 1: (40, 50, 60)})
    assert open_backdrop(tmp_path / "map.tif", grid).read(grid.window, 37, 53)[9, 12].tolist() == [
        40,
        50,
        60,
        255,
    ]


def test_a_reference_that_cannot_be_placed(ground, tmp_path, pines):
    with pytest.raises(QuadratError, match="wholly outside"):
        open_backdrop(write_raster(tmp_path / "far.tif", cube(), crs="EPSG:32610"), opened(ground).grid)
    with pytest.raises(QuadratError, match="no georeferencing"):
        open_backdrop(pines / "truth.tif", opened(ground).grid)


def test_a_mask_reaches_the_last_rows_of_an_image_that_ends_near_a_pole(tmp_path):
    degrees, polar = Affine(1, 0, -10, 0, -0.5, -70), Affine(100_000, 0, 0, 0, -100_000, 2_500_000)
    ground = write_raster(tmp_path / "scene.tif", cube(), crs="EPSG:4326", transform=degrees)
    east = write_raster(tmp_path / "east.tif", np.ones((25, 25), "u1"), crs="EPSG:3031", transform=polar)
    assert_valid(opened(ground, masks=(east,)), COLUMNS < 10)
