"""Nearest-neighbour resampling of class numbers between any two grids, control points included."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from quadrat.arrays import Array
from quadrat.io.grid import Grid
from quadrat.progress import Progress
from quadrat.tiles import Window

_TILE = 512
_MESH = 17
"""Positions are projected exactly at this many places along a tile's side, and interpolated between."""
_LARGEST_READ = 4_000_000
# A centre that falls exactly on an edge must not go either way by rounding.
_NUDGE = 1e-6


def nearest_tiles(
    read: Callable[[Window], Array], source: Grid, crs: object, target: Grid, progress: Progress
) -> Iterator[tuple[Window, Array]]:
    """The tiles of `target` that the source reaches, 0 where it does not. `crs` is the source's."""
    placed = replace(source, crs=crs)
    for tile in target.window.tiles(_TILE, _TILE):
        progress(tile.row / target.height)
        yield from _resampled(read, placed, target, tile)


def _resampled(
    read: Callable[[Window], Array], source: Grid, target: Grid, tile: Window
) -> Iterator[tuple[Window, Array]]:
    def project(down: Array, across: Array) -> Array:
        centres = target.to_map(tile.row + down[:, None] + 0.5, tile.column + across + 0.5)
        places: Array = np.array(source.to_pixel(*centres, target.crs)) + _NUDGE
        return places

    mesh = project(np.linspace(0, tile.height - 1, _MESH), np.linspace(0, tile.width - 1, _MESH))
    finite = np.isfinite(mesh).all(axis=0)
    if not finite.any():
        return
    low, high = mesh[:, finite].min(axis=1), mesh[:, finite].max(axis=1)
    if (high < -1).any() or (low > (source.height + 1, source.width + 1)).any():
        return
    if finite.all():
        rows, columns = _interpolation(tile.height) @ mesh @ _interpolation(tile.width).T
    else:
        rows, columns = project(np.arange(tile.height), np.arange(tile.width))
    inside = (rows >= 0) & (rows < source.height) & (columns >= 0) & (columns < source.width)
    if not inside.any():
        return
    rows, columns = rows[inside].astype(np.intp), columns[inside].astype(np.intp)
    window = Window(int(rows.min()), int(columns.min()), int(np.ptp(rows)) + 1, int(np.ptp(columns)) + 1)
    if window.size > _LARGEST_READ:
        for quarter in tile.tiles(-(-tile.height // 2), -(-tile.width // 2)):
            yield from _resampled(read, source, target, quarter)
        return
    block = np.zeros(inside.shape, np.uint8)
    block[inside] = read(window)[rows - window.row, columns - window.column]
    yield tile, block


def _interpolation(size: int) -> Array:
    """(size, mesh points): the weights of linear interpolation along one side."""
    places = np.linspace(0, _MESH - 1, size)
    weights: Array = np.maximum(1 - np.abs(places[:, None] - np.arange(_MESH)), 0)
    return weights
