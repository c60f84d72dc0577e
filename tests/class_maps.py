"""Class maps for tests of accuracy."""

import numpy as np
from scipy import ndimage

from quadrat.io.class_map import ClassMap
from quadrat.io.exports.map_writer import MapTile, write_class_map
from quadrat.io.grid import Grid
from quadrat.legend import MapClass, free_colour


def classes_named(names):
    classes = []
    for code, name in enumerate(names, 1):
        classes.append(MapClass(code, name, free_colour([entry.colour for entry in classes])))
    return classes


def saved_map(path, codes, names, grid=None):
    codes = np.asarray(codes, np.uint8)
    grid = grid or Grid(codes.shape[1], codes.shape[0])
    write_class_map(path, grid, classes_named(names), [MapTile(grid.window, codes)])
    return ClassMap(path)


def all_codes(class_map):
    return class_map.overview(max(class_map.grid.width, class_map.grid.height))


def displaced(truth, rows, columns):
    """A map that errs along every boundary, and has the truth's footprint."""
    moved = np.roll(truth, (rows, columns), (0, 1))
    return np.where((moved == 0) | (truth == 0), truth, moved)


def patch_numbers(codes):
    """A number from 1 for each patch, found by SciPy class by class. Nodata is 0."""
    numbers = np.zeros(codes.shape, int)
    for code in np.unique(codes[codes != 0]):
        numbers += np.where(codes == code, ndimage.label(codes == code)[0] + numbers.max(), 0)
    return numbers
