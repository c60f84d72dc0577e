from dataclasses import replace

import numpy as np
import pytest
import shapely
from affine import Affine
from rasterio.control import GroundControlPoint
from rasterio.crs import CRS

from image_files import cube, opened, write_raster
from quadrat.io.geometry import read_features
from quadrat.io.grid import Grid
from quadrat.messages import QuadratError

TURNED = Affine.translation(500_000, 4_000_000) @ Affine.rotation(30) @ Affine.scale(10, -10)
ROTATED = Grid(53, 37, TURNED, CRS.from_epsg(32633))
POINTS = tuple(
    GroundControlPoint(row, column, *TURNED @ (column, row)) for row in (0, 37) for column in (0, 20, 53)
)
PINNED = replace(ROTATED, transform=None, control_points=POINTS)


@pytest.mark.parametrize("grid", [ROTATED, PINNED])
def test_positions_go_to_the_map_and_back(grid):
    x, y = grid.to_map([2.5], [40.5])
    np.testing.assert_allclose([x[0], y[0]], TURNED @ (40.5, 2.5), atol=1e-6, rtol=0)
    np.testing.assert_allclose(grid.to_pixel(x, y), [[2.5], [40.5]])
    np.testing.assert_allclose(grid.to_pixel(15, 36.1447181, "EPSG:4326"), [0, 0], atol=0.01)


@pytest.mark.parametrize("grid", [ROTATED, PINNED, Grid(53, 37)])
def test_the_profile_carries_the_georeferencing_and_invents_none(tmp_path, grid):
    options = {"crs": None, "transform": None} | grid.profile
    del options["width"], options["height"]
    read = opened(write_raster(tmp_path / "a.tif", cube(), **options)).grid
    assert (read.transform, read.crs, len(read.control_points)) == (
        grid.transform,
        grid.crs,
        len(grid.control_points),
    )
    assert read.same_pixels_as(grid)


def test_half_a_pixel_off_is_another_grid():
    assert not ROTATED.same_pixels_as(replace(ROTATED, transform=TURNED @ Affine.translation(0.5, 0)))


def test_control_points_on_a_line_place_nothing():
    with pytest.raises(QuadratError, match="one line"):
        replace(PINNED, control_points=POINTS[:3]).to_pixel(0, 0)


def test_features_arrive_in_pixel_space(carolina, pines):
    grid = opened(carolina / "strata.tif").grid
    features = read_features(carolina / "landsat96_polygons.shp", grid)
    assert len(features.fields["label"]) == 34
    assert shapely.intersects(features.geometries, shapely.box(0, 0, 489, 443)).sum() >= 33
    with pytest.raises(QuadratError, match="no georeferencing"):
        read_features(carolina / "landsat96_polygons.shp", Grid(145, 145))
    with pytest.raises(QuadratError, match="points or polygons"):
        read_features(pines / "image.tif", grid)


def test_a_truncated_shapefile_is_refused(carolina, tmp_path):
    for file in carolina.glob("landsat96_polygons.*"):
        (tmp_path / file.name).write_bytes(file.read_bytes()[: 3000 if file.suffix == ".shp" else None])
    with pytest.raises(QuadratError, match="truncated"):
        read_features(tmp_path / "landsat96_polygons.shp", ROTATED)
