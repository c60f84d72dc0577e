import numpy as np
import pytest
from affine import Affine
from pyproj import Geod, Transformer
from rasterio.control import GroundControlPoint
from rasterio.crs import CRS

from quadrat.io.areas import PixelAreas, metres_per_pixel
from quadrat.io.grid import Grid


def grid_in(crs, left, top, side, width=300, height=200):
    return Grid(width, height, Affine(side, 0, left, 0, -side, top), CRS.from_user_input(crs))


def total(grid):
    areas = PixelAreas(grid)
    tiles = grid.window.tiles(64, 128)
    return sum(areas.totals(tile, np.ones((tile.height, tile.width), np.uint8), 2)[1] for tile in tiles)


def geodesic_hectares(grid, pixel):
    row, column = divmod(pixel, grid.width)
    x, y = grid.to_map(row + np.array([0, 0, 1, 1]), column + np.array([0, 1, 1, 0]))
    corners = Transformer.from_crs(grid.crs, 4326, always_xy=True).transform(x, y)
    return abs(Geod(ellps="WGS84").polygon_area_perimeter(*corners)[0]) / 1e4


def test_a_utm_pixel_has_the_area_that_a_gis_shows():
    assert PixelAreas(grid_in("EPSG:32633", 300_000, 5_800_000, 30)).uniform == pytest.approx(0.09)


def test_feet():
    grid = grid_in("EPSG:2264", 2_000_000, 750_000, 100)
    assert PixelAreas(grid).uniform == pytest.approx((100 * 1200 / 3937) ** 2 / 1e4)
    assert metres_per_pixel(grid) == pytest.approx(30.48, rel=1e-3)


@pytest.mark.parametrize(
    "grid",
    [
        grid_in("EPSG:4326", 10, 70, 0.1),
        grid_in("EPSG:4326", 179.99, -16, 0.0001),
        grid_in("EPSG:4807", 1, 52, 0.001),
        grid_in("EPSG:3857", 0, 9_000_000, 5000),
        grid_in("EPSG:3857", 0, 1000, 10),
        grid_in("EPSG:3413", -150_000, 100_000, 1000),
    ],
    ids=["degrees", "date line", "grads", "Web Mercator", "Web Mercator at the equator", "pole"],
)
def test_distorted_pixels_are_measured_on_the_ellipsoid(grid):
    pixels = np.array([0, 299, 30_150, 41_234, 59_999])
    expected = [geodesic_hectares(grid, pixel) for pixel in pixels]
    assert PixelAreas(grid).at(pixels) == pytest.approx(expected, rel=2e-4)
    assert total(grid) == pytest.approx(PixelAreas(grid).at(np.arange(60_000)).sum())


def test_the_whole_globe():
    assert total(grid_in("EPSG:4326", -180, 90, 0.5, 720, 360)) == pytest.approx(51_006_562_000, rel=5e-4)


def test_control_points():
    corners = [(0, 0), (0, 10), (10, 0), (10, 10)]
    points = tuple(
        GroundControlPoint(row, column, 5e5 + 20 * column, 4e6 - 20 * row) for row, column in corners
    )
    assert total(Grid(10, 10, None, CRS.from_epsg(32633), points)) == pytest.approx(4, rel=2e-3)


@pytest.mark.parametrize(
    "grid",
    [
        Grid(5, 4),
        Grid(5, 4, Affine.scale(30, -30)),
        grid_in('LOCAL_CS["Arbitrary",UNIT["Meter",1]]', 0, 0, 1, 5, 4),
    ],
)
def test_without_a_crs_areas_are_pixels(grid):
    assert not PixelAreas(grid).in_hectares
    assert (total(grid), metres_per_pixel(grid)) == (20, None)


def test_a_site_grid_has_areas():
    assert total(grid_in('LOCAL_CS["Quarry",UNIT["Meter",1]]', 0, 0, 2, 50, 50)) == pytest.approx(1)
