"""Pixels spread over a scene, chosen so that reading them is cheap however the file is laid out."""

from collections.abc import Iterator, Sequence

import numpy as np

from quadrat.arrays import Array, PixelIndices
from quadrat.io.rasters.source import Source
from quadrat.tiles import Window

_FEWEST_CHUNKS = 8
_MOST_CHUNKS = 8192
_GLANCED_PIXELS, _GLANCED_BYTES = 2000, 4 * 1024**2
_SCAN_BYTES = 16 * 1024**2
# To count the pixels of a larger image takes seconds, so some of its blocks are counted instead.
_MOST_BYTES_COUNTED, _BLOCKS_COUNTED = 512 * 1024**2, 48
_GOLDEN_RATIO = (1 + 5**0.5) / 2


def affordable_chunks(
    source: Source, extent: Window, budget: int, random: np.random.Generator
) -> list[Window] | None:
    """Chunks spread over `extent` that decode to about `budget` bytes; None if all of it is affordable."""
    if source.chunk is None:
        return None
    height, width = source.chunk
    count = max(budget // (height * width * source.shape[0] * source.dtype.itemsize), _FEWEST_CHUNKS)
    top, left = extent.row // height, extent.column // width
    down = (extent.row + extent.height - 1) // height - top + 1
    across = (extent.column + extent.width - 1) // width - left + 1
    if down * across <= count:
        return None
    count = min(count, _MOST_CHUNKS)
    # One from each of equal stretches, so that no part of the scene is passed over.
    limits = np.arange(count + 1) * (down * across) // count
    rows, columns = divmod(random.integers(limits[:-1], limits[1:]), across)
    return [
        Window((top + row) * height, (left + column) * width, height, width).clipped(extent)
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True)
    ]


def draw_pixels(windows: list[Window], count: int, width: int, random: np.random.Generator) -> Array:
    """Up to `count` distinct flat indices, in random order, from windows that do not overlap."""
    tops, lefts, heights, widths = np.array(windows, np.int64).T
    ends = np.cumsum(heights * widths)
    drawn = random.choice(ends[-1], min(count, ends[-1]), replace=False)
    owners = np.searchsorted(ends, drawn, side="right")
    rows, columns = divmod(drawn - (ends - heights * widths)[owners], widths[owners])
    pixels: PixelIndices = (tops[owners] + rows) * width + lefts[owners] + columns
    return pixels


def glanced_pixels(source: Source, count: int = _GLANCED_PIXELS) -> tuple[Array, Array]:
    """The rows and columns of a small seeded sample that is cheap to read."""
    random, whole = np.random.default_rng(0), Window(0, 0, *source.shape[1:])
    windows = affordable_chunks(source, whole, _GLANCED_BYTES, random) or [whole]
    return divmod(draw_pixels(windows, count, whole.width, random), whole.width)


def glance(source: Source, bands: Sequence[int]) -> Array:
    """(bands, pixels) at the `glanced_pixels`."""
    return source.read_pixels(*glanced_pixels(source), bands)


def scan_windows(source: Source, extent: Window) -> Iterator[Window]:
    """Cover `extent` in pieces of bounded size that follow the file's chunks."""
    pixels = max(_SCAN_BYTES // (source.shape[0] * source.dtype.itemsize), 1)
    height, width = source.chunk or (1, min(source.shape[2], pixels))
    height *= max(pixels // (height * width), 1)
    top, left = extent.row // height * height, extent.column // width * width
    aligned = Window(top, left, extent.row + extent.height - top, extent.column + extent.width - left)
    return (window.clipped(extent) for window in aligned.tiles(height, width))


def blocks_to_count(source: Source, extent: Window) -> list[Window] | None:
    """Blocks of the file, spread evenly over `extent`; None if it is quick enough to count all of it."""
    pixel_bytes = source.shape[0] * source.dtype.itemsize
    height, width = source.chunk or (256, 256)
    if extent.size * pixel_bytes <= _MOST_BYTES_COUNTED or extent.size < 4 * _BLOCKS_COUNTED * height * width:
        return None
    # A Fibonacci lattice covers a rectangle more evenly than a grid or chance does.
    steps = np.arange(_BLOCKS_COUNTED) + 0.5
    rows = (extent.row + steps / _BLOCKS_COUNTED * extent.height) // height * height
    columns = (extent.column + steps * _GOLDEN_RATIO % 1 * extent.width) // width * width
    corners = zip(rows.astype(int).tolist(), columns.astype(int).tolist(), strict=True)
    return [Window(row, column, height, width).clipped(extent) for row, column in corners]
