"""A vector file's lines and points on an image, to be drawn at any scale."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

from quadrat.arrays import Array
from quadrat.io.geometry import read_features, vector_layers
from quadrat.io.grid import Grid
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.tiles import Window

_POINT_RADIUS = 3
_HALO = _POINT_RADIUS + 2


@dataclass(frozen=True)
class Linework:
    path: Path
    shapes: shapely.STRtree
    """With x as the column and y as the row."""

    @staticmethod
    def read(path: Path, grid: Grid, progress: Progress = no_progress) -> "Linework":
        """From every layer. A polygon is its boundary."""
        layers, found = vector_layers(path), [np.empty(0, object)]
        for done, layer in enumerate(layers):
            progress(done / len(layers))
            found.append(read_features(path, grid, layer).geometries)
        linework = Linework.of(path, np.concatenate(found))
        if not len(linework.shapes.query(shapely.box(0, 0, grid.width, grid.height))):
            raise QuadratError(
                "Nothing in {path} lies on the image. Check its coordinate system, or choose another file.",
                path=path,
            )
        return linework

    @staticmethod
    def of(path: Path, geometries: Array) -> "Linework":
        """From geometries in pixel space."""
        parts = shapely.get_parts(shapely.get_parts(geometries))
        shapes = np.where(shapely.get_dimensions(parts) == 2, shapely.boundary(parts), parts)
        return Linework(path, shapely.STRtree(shapes))

    def cased(self, window: Window, step: float) -> Array:
        """A picture with `step` of the image's pixels to each of its own: 2 on a shape, 1 beside it."""
        from scipy import ndimage

        size = np.array([math.ceil(side / step) + 2 * _HALO for side in (window.width, window.height)])
        corner = np.array([window.column, window.row]) - _HALO * step
        bounds = (*corner, *(corner + size * step))
        near = self.shapes.geometries[self.shapes.query(shapely.box(*bounds))]
        is_point = shapely.get_dimensions(near) == 0

        def burnt(shapes: Array, radius: int) -> Array:
            places = ((shapely.get_coordinates(shapes) - corner) // step).astype(np.int64)
            marked = np.zeros(size[::-1], bool)
            marked[*places[((places >= 0) & (places < size)).all(axis=1)].T[::-1]] = True
            disc = np.hypot(*np.ogrid[-radius : radius + 1, -radius : radius + 1]) <= radius + 0.3
            return np.asarray(ndimage.binary_dilation(marked, disc) if marked.any() else marked)

        lines = shapely.segmentize(shapely.clip_by_rect(near[~is_point], *bounds), 0.7 * step)
        ink = burnt(lines, 1) | burnt(near[is_point], _POINT_RADIUS)
        return np.asarray(ndimage.binary_dilation(ink).astype(np.uint8) + ink)[_HALO:-_HALO, _HALO:-_HALO]
