"""An image cut into tiles at places that suit no grid of Quadrat's."""

import numpy as np
import rasterio
from affine import Affine

from image_files import write_raster

CUTS = [(0, 0, 50, 490), (0, 490, 50, 235), (50, 0, 40, 530), (50, 530, 40, 195)]


def write_tile(path, values, row, column):
    placing = Affine(20, 0, 500_000 + 20 * column, 0, -20, 4_480_000 - 20 * row)
    return write_raster(path, values, crs="EPSG:32616", transform=placing)


def write_tiles(folder, cube, overlap=0):
    folder.mkdir()
    whole = np.tile(cube, 5)[:, :90]
    return [
        write_tile(
            folder / f"{name}.tif",
            whole[:, row : row + height + overlap, column : column + width + overlap],
            row,
            column,
        )
        for name, (row, column, height, width) in zip(("nw", "ne", "sw", "se"), CUTS, strict=True)
    ]


def read(path):
    with rasterio.open(path) as dataset:
        return dataset.read(1)


def assert_equal_to_mosaic(maps, mosaic, kind=""):
    with rasterio.open(mosaic) as whole:
        expected, covered = whole.read(1), np.zeros(whole.shape, bool)
        for name in ("nw", "ne", "sw", "se"):
            with rasterio.open(maps / f"{name}{kind}.tif") as tile:
                place = whole.window(*tile.bounds).round_offsets().round_lengths().toslices()
                np.testing.assert_array_equal(tile.read(1), expected[place])
                covered[place] = True
    assert (covered | (expected == 0)).all() and len(np.unique(expected)) > 3
