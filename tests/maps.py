"""Class maps for the tests of exports."""

import numpy as np
import rasterio
from affine import Affine
from rasterio.control import GroundControlPoint
from rasterio.crs import CRS

from quadrat.io.exports.map_writer import MapTile, write_class_map
from quadrat.io.grid import Grid
from quadrat.legend import MapClass

NAMES = ("=1+1", "<b>x", "水体 & Forêt", "Forest, mixed {old}", "Urban", "Water", "Bare")
CLASSES = [MapClass(code, name, f"#{30 * code:02x}80{255 - code:02x}") for code, name in enumerate(NAMES, 1)]
UTM = CRS.from_epsg(32617)
NORTH_UP = Affine(30, 0, 500_000, 0, -30, 4_000_000)
CORNERS = ((0, 0), (0, 90), (60, 0), (60, 90))
GEOREFERENCING = {
    "north up": (NORTH_UP, UTM),
    "rotated": (NORTH_UP @ Affine.rotation(-66), UTM),
    "geographic": (Affine(0.00025, 0, -78.75, 0, -0.0002, 35.8), CRS.from_epsg(4326)),
    "no EPSG code": (NORTH_UP, CRS.from_proj4("+proj=laea +lat_0=31 +lon_0=-77 +ellps=GRS80")),
    "no CRS": (NORTH_UP, None),
    "control points": (
        None,
        UTM,
        tuple(GroundControlPoint(row, column, *NORTH_UP @ (column, row)) for row, column in CORNERS),
    ),
    "none": (),
}


def land_cover(carolina):
    with rasterio.open(carolina / "strata.tif") as dataset:
        return dataset.read(1, masked=True).filled(0).astype(np.uint8)


def export(path, codes, georeferencing="north up", classes=CLASSES, confidence=None, **options):
    grid = Grid(codes.shape[1], codes.shape[0], *GEOREFERENCING[georeferencing])
    tiles = (
        MapTile(window, codes[window.slices], None if confidence is None else confidence[window.slices])
        for window in grid.window.tiles(100, 130)
    )
    return write_class_map(path, grid, classes, tiles, **options)


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}
