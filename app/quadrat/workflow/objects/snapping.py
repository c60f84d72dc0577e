"""Snapping a map's objects to the edges in the imagery, by giving Segment Anything the box of each."""

from pathlib import Path

import numpy as np
import shapely
from affine import Affine
from rasterio.features import rasterize

from quadrat.arrays import Array
from quadrat.features.networks.sam import CHECKPOINT
from quadrat.io.areas import metres_per_pixel
from quadrat.io.class_map import ClassMap
from quadrat.io.grid import Grid
from quadrat.io.raw_band import RawBand
from quadrat.io.weights import WEIGHTS
from quadrat.legend import NO_CLASS
from quadrat.messages import QuadratError
from quadrat.progress import Progress
from quadrat.workflow.objects.clicking import Imagery, ObjectFinder
from quadrat.workflow.objects.frames import best_side, frame_at

_LEAST_IOU = 0.3
"""An outline that overlaps the mapped object by less is that of something else, and is not used."""
_SAME_OBJECT = 0.5
"""An outline with more than this share inside a larger one came from another fragment of the same object."""


class Snapping:
    def __init__(self, imagery: Imagery, grid: Grid) -> None:
        """`imagery` lies on `grid`. It raises QuadratError at once if the network is not installed."""
        WEIGHTS.require(CHECKPOINT)
        self._grid, self._finder = grid, ObjectFinder(imagery, grid.window)
        self._side = best_side(metres_per_pixel(grid))

    def check(self, class_map: ClassMap) -> None:
        if not class_map.grid.same_pixels_as(self._grid):
            raise QuadratError(
                "{path} does not lie pixel on pixel with the image to snap to. Give the image that it was "
                "made from.",
                path=class_map.path,
            )

    def band(self, shapes: Array, class_map: ClassMap, path: Path, progress: Progress) -> RawBand:
        """A band at `path` in which each snapped object has a number of its own, and the rest is 0.

        `shapes` are the map's objects, as polygons in pixels. No object spreads onto the map's nodata.
        """
        snapped, extent = shapes.copy(), self._grid.window
        middles = shapely.get_coordinates(shapely.centroid(shapely.envelope(shapes))).tolist()
        # Frame by frame, so that each is encoded once.
        order = sorted(range(len(shapes)), key=lambda number: frame_at(middles[number], self._side, extent))
        for done, number in enumerate(order):
            progress(done / len(order))
            snapped[number] = self._snapped(shapes[number])
        snapped = _distinct(snapped)
        band, tree = RawBand(path, extent.height, extent.width, np.int32), shapely.STRtree(snapped)
        for strip in band.strips():
            if len(
                near := np.sort(tree.query(shapely.box(0, strip.row, strip.width, strip.row + strip.height)))
            ):
                numbered = zip(snapped[near], (near + 1).tolist(), strict=True)
                numbers = rasterize(
                    numbered, strip[2:], transform=Affine.translation(0, strip.row), dtype="int32"
                )
                band.write(strip, numbers * (class_map.read(strip) != NO_CLASS))
        return band

    def _snapped(self, shape: shapely.Geometry) -> shapely.Geometry:
        """An object that is larger than a frame stays as mapped, since the network would see it coarsely."""
        left, top, right, bottom = shape.bounds
        if max(right - left, bottom - top) > self._side:
            return shape
        found = self._finder.within((left, top), (right, bottom), self._side).outline
        shared = found.intersection(shape).area
        return found if shared >= _LEAST_IOU * (found.area + shape.area - shared) else shape


def _distinct(shapes: Array) -> Array:
    """Without those that repeat a larger one. The largest come first, and so give way where two overlap."""
    shapes = shapes[np.argsort(-shapely.area(shapes), kind="stable")]
    larger, smaller = shapely.STRtree(shapes).query(shapes)
    larger, smaller = larger[larger < smaller], smaller[larger < smaller]
    shared = shapely.area(shapely.intersection(shapes[larger], shapes[smaller]))
    return np.delete(shapes, smaller[shared > _SAME_OBJECT * shapely.area(shapes[smaller])])
