"""A source seen on a grid in another coordinate system, or at another angle."""

from collections.abc import Callable, Sequence
from math import ceil

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.grid import Grid
from quadrat.io.rasters.source import Placed, Source, stepped
from quadrat.tiles import Window

_MOST_KNOTS = 128
_CLOSEST_KNOTS = 32
# A centre that falls exactly on an edge must not go either way by rounding.
_NUDGE = 1e-6

Fetch = Callable[[Array, Array], Array]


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
            lines = knots[:, :, before] + (knots[:, :, before + 1] - knots[:, :, before]) * across
            top, bottom = lines[:, above[:, 0]], lines[:, above[:, 0] + 1]
        else:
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
        return self._sampled(
            places,
            lambda down, across: values[:, (down - top) // stored_step, (across - left) // stored_step],
        )

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        def fetch(down: Array, across: Array) -> Array:
            found = self._stored.read_pixels(down.ravel(), across.ravel(), bands)
            return found.reshape(len(bands), *down.shape)

        return self._sampled(self._warp(rows, columns), fetch)

    def coarse(self) -> Source:
        return Warped(self._stored.coarse(), self._own, self._grid, self._bilinear)

    def close(self) -> None:
        self._stored.close()

    def _sampled(self, places: Array, fetch: Fetch) -> Array:
        if not self._bilinear:
            return fetch(*self._inside(*np.floor(places)))
        first, (down, across) = np.floor(places - 0.5), ((places - 0.5) % 1).astype(np.float32)
        corners = fetch(
            *self._inside(np.add.outer([0, 0, 1, 1], first[0]), np.add.outer([0, 1, 0, 1], first[1]))
        )
        weights = np.stack(
            [(1 - down) * (1 - across), (1 - down) * across, down * (1 - across), down * across]
        )
        if not (absent := np.isnan(corners)).any():
            return np.asarray((corners * weights).sum(axis=1) / weights.sum(axis=0))
        weights = weights * ~absent
        total = weights.sum(axis=1)
        return np.asarray(
            (np.nan_to_num(corners) * weights).sum(axis=1) / np.where(total < 0.5, np.nan, total)
        )

    def _inside(self, rows: Array, columns: Array) -> tuple[Array, Array]:
        return (
            np.clip(rows, 0, self._own.height - 1).astype(np.int64),
            np.clip(columns, 0, self._own.width - 1).astype(np.int64),
        )
