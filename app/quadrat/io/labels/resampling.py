"""Nearest-neighbour resampling of class numbers between any two grids, control points included."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from quadrat.arrays import Array
from quadrat.io.grid import Grid
from quadrat.io.rasters.projection import project_mesh
from quadrat.io.rasters.source import stepped
from quadrat.progress import Progress
from quadrat.tiles import Window

_TILE = 512
_LARGEST_READ = 4_000_000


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
    down, across = stepped(tile, 1)
    rows, columns, inside = project_mesh(target, down + 0.5, across + 0.5, source)
    if not len(rows):
        return
    top, left = int(rows.min()), int(columns.min())
    window = Window(top, left, int(rows.max()) - top + 1, int(columns.max()) - left + 1)
    if window.size > _LARGEST_READ:
        for quarter in tile.tiles(-(-tile.height // 2), -(-tile.width // 2)):
            yield from _resampled(read, source, target, quarter)
        return
    block = np.zeros(inside.shape, np.uint8)
    block[inside] = read(window).take(rows * window.width + columns - (top * window.width + left))
    yield tile, block
