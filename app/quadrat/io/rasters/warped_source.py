"""A source seen on a grid in another coordinate system, or at another angle."""

from collections.abc import Callable, Sequence
from itertools import product
from math import ceil

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.grid import Grid
from quadrat.io.rasters.source import Placed, Source, runs, stepped
from quadrat.tiles import Window

_MOST_KNOTS = 128
_CLOSEST_KNOTS = 32
# A centre that falls exactly on an edge must not go either way by rounding.
_NUDGE = 1e-6
_PIXELS_AT_A_TIME = 2**14

Fetch = Callable[[Sequence[Array], Sequence[Array]], list[Array]]
"""The stored (bands, ...) values at each pairing of some arrays of rows with some arrays of columns."""


class Warp:
    """Where the pixel centres of `grid` fall on `other`.

    Projections are smooth, so it interpolates between knots. They are fixed, so that a pixel falls in the
    same place whichever window asks.
    """

    def __init__(self, grid: Grid, other: Grid) -> None:
        self._grid, self._other = grid, other
        self._spacing = max(ceil(max(grid.height, grid.width) / _MOST_KNOTS), _CLOSEST_KNOTS)
        down, across = (np.arange(0, side + self._spacing, self._spacing) for side in grid.window[2:])
        self._knots = self._exactly(down[:, None], across)
        self._is_smooth = bool(np.isfinite(self._knots).all()) and not (
            # Knots on either side of the meridian at which a world map is cut cannot be interpolated.
            other.central_longitude is not None and np.ptp(other.to_map(*self._knots)[0]) > 180
        )
        steps = np.hypot(*np.diff(self._knots, axis=2))
        self.scale = float(np.median(steps[np.isfinite(steps)])) / self._spacing or 1.0
        """How many pixels of `other` one of `grid` is wide."""

    def __call__(self, rows: Array, columns: Array) -> Array:
        """Fractional rows and columns, for a list of pixels or for a column of rows and a row of columns."""
        if not self._is_smooth:
            return np.nan_to_num(self._exactly(rows, columns), nan=-1, posinf=-1, neginf=-1)
        (above, down), (before, across) = divmod(rows, self._spacing), divmod(columns, self._spacing)
        down, across, knots = down / self._spacing, across / self._spacing, self._knots
        if rows.ndim == 2:
            reached = knots[:, above.min() : above.max() + 2]
            lines = reached[:, :, before] + (reached[:, :, before + 1] - reached[:, :, before]) * across
            places = np.empty((2, len(rows), len(columns)))
            for line, own in runs(above[:, 0] - above.min()):
                np.multiply((lines[:, line + 1] - lines[:, line])[:, None], down[own], out=places[:, own])
                places[:, own] += lines[:, line, None]
            return places
        top, bottom = (
            knots[:, line, before] + (knots[:, line, before + 1] - knots[:, line, before]) * across
            for line in (above, above + 1)
        )
        return np.asarray(top + (bottom - top) * down)

    def _exactly(self, rows: Array, columns: Array) -> Array:
        x, y = self._grid.to_map(rows + 0.5, columns + 0.5)
        return np.asarray(np.array(self._other.to_pixel(x, y, self._grid.crs)) + _NUDGE)


class Warped(Placed):
    """By nearest neighbour; or, if `bilinear`, between the four nearest values that are not NaN."""

    def __init__(self, stored: Source, own: Grid, grid: Grid, bilinear: bool = False) -> None:
        self._stored, self._own, self._grid, self._bilinear = stored, own, grid, bilinear
        self._warp = Warp(grid, own)
        self.shape, self.dtype = (stored.shape[0], grid.height, grid.width), stored.dtype
        self.is_compressed = stored.is_compressed
        self.chunk = stored.chunk and (
            ceil(stored.chunk[0] / self._warp.scale),
            ceil(stored.chunk[1] / self._warp.scale),
        )

    def covers(self, rows: Array, columns: Array) -> Mask:
        rows, columns = self._warp(rows, columns)
        return np.asarray(
            (rows >= 0) & (rows < self._own.height) & (columns >= 0) & (columns < self._own.width)
        )

    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        rows, columns = stepped(window, step)
        places = self._warp(rows[:, None], columns)
        top, left = self._inside(*np.floor(places.min(axis=(1, 2)) - 0.5))
        bottom, right = self._inside(*np.floor(places.max(axis=(1, 2)) + 0.5))
        covering = Window(int(top), int(left), int(bottom - top) + 1, int(right - left) + 1)
        stored_step = max(int(step * self._warp.scale), 1) if step > 1 else 1
        values = self._stored.read(covering, stored_step, bands)
        spectra = np.ascontiguousarray(values.transpose(1, 2, 0)).reshape(-1, len(bands))

        def fetch(down: Sequence[Array], across: Sequence[Array]) -> list[Array]:
            down, across = [each - covering.row for each in down], [each - covering.column for each in across]
            if stored_step > 1:
                down, across = ([each // stored_step for each in axis] for axis in (down, across))
            starts = [np.multiply(each, values.shape[2], dtype=np.intp) for each in down]
            return [
                spectra.take(start + column, axis=0).transpose(2, 0, 1)
                for start in starts
                for column in across
            ]

        out = np.empty((len(rows), len(columns), len(bands)), self.dtype).transpose(2, 0, 1)
        # A few rows at a time, so that the many passes over them stay in the processor's cache.
        height = _PIXELS_AT_A_TIME // len(columns) + 1
        for row in range(0, len(rows), height):
            out[:, row : row + height] = self._sampled(places[:, row : row + height], fetch)
        return out

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        def fetch(down: Sequence[Array], across: Sequence[Array]) -> list[Array]:
            pairs = np.concatenate(list(product(down, across)), axis=1, dtype=np.int64)
            return np.split(
                self._stored.read_pixels(pairs[0], pairs[1], bands), len(down) * len(across), axis=1
            )

        return self._sampled(self._warp(rows, columns), fetch)

    def coarse(self) -> Source:
        return Warped(self._stored.coarse(), self._own, self._grid, self._bilinear)

    def close(self) -> None:
        self._stored.close()

    def _sampled(self, places: Array, fetch: Fetch) -> Array:
        if not self._bilinear:
            rows, columns = self._inside(*places)
            return fetch([rows], [columns])[0]
        places = places - 0.5
        first = np.floor(places)
        down, across = (places - first).astype(np.float32)
        corners = fetch(*zip(self._inside(*first), self._inside(*first + 1), strict=True))
        upper, lower = (left + (right - left) * across for left, right in (corners[:2], corners[2:]))
        values: Array = upper + (lower - upper) * down
        if not (has_gap := np.isnan(values)).any():
            return values
        weights = np.stack(
            [(1 - down) * (1 - across), (1 - down) * across, down * (1 - across), down * across]
        )
        weights = weights[:, None] * ~np.isnan(corners)
        total = weights.sum(axis=0)
        from_the_rest = (np.nan_to_num(corners) * weights).sum(axis=0) / np.where(total < 0.5, np.nan, total)
        return np.where(has_gap, from_the_rest, values)

    def _inside(self, rows: Array, columns: Array) -> tuple[Array, Array]:
        """The stored pixels that hold these fractional places, or the nearest on the edge."""
        return (
            rows.clip(0, self._own.height - 1).astype(np.int32),
            columns.clip(0, self._own.width - 1).astype(np.int32),
        )
