"""Where files lie beside each other, and the grid that holds them all."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from affine import Affine

from quadrat.arrays import Array
from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.limits import check_size
from quadrat.messages import QuadratError
from quadrat.scene.stack import common_grid
from quadrat.tiles import Window

# In pixels: an edge this near a line of the grid lies on it.
_SLACK = 0.05
_ALONG = np.linspace(0, 1, 9)
SAME_PLACE = 0.8
"""Two files show the same place if they share this much of the smaller one."""


class Coverage:
    """The ground that some files show."""

    def __init__(self, files: Sequence[BandFile]) -> None:
        self._grids = [file.grid for file in files]

    @cached_property
    def _bounds(self) -> Array:
        return np.array([bounds_on(self._grids[0], grid) for grid in self._grids]).reshape(-1, 4)

    def lacks(self, file: BandFile) -> bool:
        """Whether the file is known to show another place than each of them."""
        if not all(grid.is_georeferenced for grid in (file.grid, *self._grids)):
            return False
        own = bounds_on((*self._grids, file.grid)[0], file.grid)
        smaller = np.minimum(areas(own), areas(self._bounds))
        return not (shared_areas(own, self._bounds) >= SAME_PLACE * smaller).any()


def anchor_grid(files: Sequence[BandFile]) -> Grid:
    """The finest grid in the coordinate system that most of the files have."""
    systems = [file.grid.crs.to_wkt() if file.grid.crs else "" for file in files]
    commonest = Counter(systems).most_common(1)[0][0]
    return common_grid([file for file, own in zip(files, systems, strict=True) if own == commonest], False)


def bounds_on(grid: Grid, other: Grid) -> Array:
    """Top, left, bottom and right of `other`, in the pixels of `grid`. NaN if it cannot be placed."""
    rows, columns = grid.to_pixel(
        *other.to_map(_ALONG[:, None] * other.height, _ALONG * other.width), other.crs
    )
    if not (found := np.isfinite(rows) & np.isfinite(columns)).any():
        return np.full(4, np.nan)
    return np.array([rows[found].min(), columns[found].min(), rows[found].max(), columns[found].max()])


def window_around(bounds: Array) -> Window:
    """The smallest window of whole pixels that holds (top, left, bottom, right)."""
    top, left = np.floor(bounds[:2] + _SLACK).astype(int).tolist()
    bottom, right = np.ceil(bounds[2:] - _SLACK).astype(int).tolist()
    return Window(top, left, bottom - top, right - left)


def areas(bounds: Array) -> Array:
    """The area, in pixels, of each of (..., 4) bounds."""
    return np.asarray((bounds[..., 2:] - bounds[..., :2]).clip(0).prod(axis=-1))


def shared_areas(one: Array, others: Array) -> Array:
    """The area, in pixels, that one set of bounds shares with each of the others."""
    corners = np.maximum(one[..., :2], others[..., :2]), np.minimum(one[..., 2:], others[..., 2:])
    return areas(np.concatenate(corners, axis=-1))


def part_of(grid: Grid, window: Window) -> Grid:
    """The window, which may reach beyond the grid, as a grid."""
    if window == grid.window:
        return grid
    assert grid.transform is not None
    transform = grid.transform @ Affine.translation(window.column, window.row)
    return replace(grid, width=window.width, height=window.height, transform=transform)


def union_grid(files: Sequence[BandFile]) -> Grid:
    """The anchor's pixels, extended over every file."""
    anchor = anchor_grid(files)
    if anchor.transform is None or not all(file.grid.is_georeferenced for file in files):
        return anchor
    bounds = np.array([bounds_on(anchor, file.grid) for file in files])
    if (lost := np.isnan(bounds).any(axis=1)).any():
        raise QuadratError(
            "{path} lies where the coordinate system of the other files does not reach. Map it by itself.",
            path=files[lost.argmax()].path,
        )
    whole = window_around(np.r_[bounds[:, :2].min(axis=0), bounds[:, 2:].max(axis=0)])
    check_size(files[0].path, 1, whole.height, whole.width)
    return part_of(anchor, whole)
