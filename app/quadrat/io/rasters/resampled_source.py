"""A source seen on a grid of another pixel size or extent, by nearest neighbour."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from affine import Affine

from quadrat.arrays import Array, Mask
from quadrat.io.grid import Grid
from quadrat.io.rasters.source import Placed, Source, stepped
from quadrat.tiles import Window


class Resampled(Placed):
    def __init__(self, stored: Source, height: int, width: int, to_stored: Affine) -> None:
        """`to_stored` scales and shifts (column, row) of the new grid into those of `stored`."""
        self._stored, self._to_stored = stored, to_stored
        self.shape, self.dtype = (stored.shape[0], height, width), stored.dtype
        self.is_compressed = stored.is_compressed
        self.chunk = stored.chunk and (
            ceil(stored.chunk[0] / abs(to_stored.e)),
            ceil(stored.chunk[1] / abs(to_stored.a)),
        )

    def covers(self, rows: Array, columns: Array) -> Mask:
        rows, columns = self._positions(rows, columns)
        inside: Mask = ((rows >= 0) & (rows < self._stored.shape[1])) & (
            (columns >= 0) & (columns < self._stored.shape[2])
        )
        return inside

    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        rows, columns = self._nearest(*stepped(window, step))
        stored_step = max(int(step * min(abs(self._to_stored.a), abs(self._to_stored.e))), 1)
        if stored_step > 1 and step == 1:
            # Much finer pixels: an even step would drift, and a pixel's value must not depend on the window.
            rows, columns = np.broadcast_arrays(rows[:, None], columns)
            return self._stored.read_pixels(rows.ravel(), columns.ravel(), bands).reshape(-1, *rows.shape)
        top, left = int(rows.min()), int(columns.min())
        covering = Window(top, left, int(rows.max()) - top + 1, int(columns.max()) - left + 1)
        values: Array = self._stored.read(covering, stored_step, bands)
        values = values.take((columns - left) // stored_step, axis=2)
        return np.asarray(values.take((rows - top) // stored_step, axis=1))

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        return self._stored.read_pixels(*self._nearest(rows, columns), bands)

    def coarse(self) -> Source:
        return Resampled(self._stored.coarse(), *self.shape[1:], self._to_stored)

    def close(self) -> None:
        self._stored.close()

    def _positions(self, rows: Array, columns: Array) -> tuple[Array, Array]:
        to_stored = self._to_stored
        return (
            np.floor((rows + 0.5) * to_stored.e + to_stored.f).astype(np.int64),
            np.floor((columns + 0.5) * to_stored.a + to_stored.c).astype(np.int64),
        )

    def _nearest(self, rows: Array, columns: Array) -> tuple[Array, Array]:
        rows, columns = self._positions(rows, columns)
        return rows.clip(0, self._stored.shape[1] - 1), columns.clip(0, self._stored.shape[2] - 1)


def scale_and_shift(grid: Grid, other: Grid) -> Affine | None:
    """From the pixels of `grid` to those of `other`, if their axes are parallel."""
    if grid.transform is None or other.transform is None:
        return None
    if grid.crs and other.crs and grid.crs != other.crs:
        return None
    turns = round(((other.central_longitude or 0) - (grid.central_longitude or 0)) / 360)
    between = ~other.transform @ Affine.translation(360 * turns, 0) @ grid.transform
    drift = max(abs(between.b) * grid.height, abs(between.d) * grid.width)
    return between if drift < 0.01 else None
