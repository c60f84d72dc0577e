"""The rings of many polygons as flat arrays, so that all of them can be redrawn at once."""

from typing import NamedTuple

import numpy as np
import shapely

from quadrat.arrays import Array


class Rings(NamedTuple):
    """Open rings, one after the other. Their points are kept apart, as complex numbers."""

    sizes: Array
    owners: Array
    """The polygon of each ring. A polygon's first ring is its outer one."""

    @staticmethod
    def of(polygons: Array) -> tuple["Rings", Array]:
        """The rings and their points."""
        _, xy, (ring_offsets, polygon_offsets) = shapely.to_ragged_array(polygons)
        points = np.delete(xy[:, 0] + 1j * xy[:, 1], ring_offsets[1:] - 1)
        owners = np.repeat(np.arange(len(polygons)), np.diff(polygon_offsets))
        return Rings(np.diff(ring_offsets) - 1, owners), points

    def polygons(self, points: Array) -> Array:
        """The Shapely polygons that these rings make with these points."""
        closed = np.insert(points, np.cumsum(self.sizes), points[self.firsts])
        offsets = [np.r_[0, np.cumsum(counts)] for counts in (self.sizes + 1, np.bincount(self.owners))]
        xy = np.column_stack([closed.real, closed.imag])
        return np.asarray(shapely.from_ragged_array(shapely.GeometryType.POLYGON, xy, offsets))

    @property
    def firsts(self) -> Array:
        """The position of each ring's first point."""
        return np.asarray(np.cumsum(self.sizes) - self.sizes)

    def each(self, values: Array) -> Array:
        """A value for each ring, repeated for each of its points."""
        return np.repeat(values, self.sizes)

    def sums(self, values: Array) -> Array:
        """Of a value for each point, over each ring."""
        return np.asarray(np.add.reduceat(values, self.firsts, dtype=np.result_type(values, np.int64)))

    def neighbours(self) -> tuple[Array, Array]:
        """The index of the point before each, and of the one after."""
        before, after = np.arange(self.sizes.sum()) + np.array([[-1], [1]])
        lasts = self.firsts + self.sizes - 1
        before[self.firsts], after[lasts] = lasts, self.firsts
        return before, after
