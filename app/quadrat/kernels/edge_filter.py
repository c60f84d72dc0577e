"""Smoothing that stops at edges and at nodata.

This is the recursive form of the domain transform (Gastal and Oliveira 2011). Each step of a sweep waits
for the one before, which NumPy cannot do quickly, so the sweeps are compiled.
"""

from collections.abc import Sequence

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.kernels import compiler
from quadrat.kernels.compiler import Code, Memory, Value
from quadrat.tiles import Window

_WALL = 1e20
"""The height of the edge beside nodata: nothing crosses it."""
_LANES = 16


def smooth(
    values: Array,
    guide: Array,
    valid: Mask,
    sigmas: Sequence[tuple[float, float]],
    passes: int = 3,
    keep: Window | None = None,
) -> Array:
    """`values` (rows, columns, channels) smoothed once for each (spatial, range) pair of `sigmas`.

    Edges are the summed absolute differences of `guide` (rows, columns, any channels) between neighbours.
    The result is (rows, columns, sigmas * channels) in float32, sigma by sigma, and 0 where not `valid`.
    With `keep`, it covers only that part of the block.
    """
    rows, columns, channels = values.shape
    whole = Window(0, 0, rows, columns)
    keep = whole if keep is None else keep.clipped(whole)
    if not guide.shape[:2] == valid.shape == (rows, columns):
        raise ValueError("The values, the guide and the mask differ in size")
    # Channel by channel in memory, as bands are.
    result = np.empty((len(sigmas), channels, keep.height, keep.width), np.float32)
    if result.size:
        values, mask = np.ascontiguousarray(values, np.float32), valid.astype(np.float32, order="C")
        line = -(-columns // _LANES) * _LANES
        across, down = np.full((2, rows, line), _WALL, np.float32)
        guide = np.ascontiguousarray(guide, np.float32)
        compiler.run(_find_edges, guide, mask, rows, columns, line, across, down, channels=guide.shape[2])
        work, carry = compiler.aligned(values.size), compiler.aligned(line)
        for (spatial, tonal), planes in zip(sigmas, result, strict=True):
            first_sigma = spatial * 3**0.5 * 2 ** (passes - 1) / (4**passes - 1) ** 0.5
            decay = float(-(2**0.5) / first_sigma * np.log2(np.e))
            compiler.run(
                _sweep,
                *(values, mask, across, down, rows, columns, line, work, carry),
                *(passes, decay, float(spatial / tonal), planes, *map(int, keep)),
                channels=channels,
            )
    return result.reshape(len(sigmas) * channels, keep.height, keep.width).transpose(1, 2, 0)


def _find_edges(
    code: Code, guide: Memory, mask: Memory, rows: Value, columns: Value, line: Value,
    across: Memory, down: Memory, channels: int,
) -> None:  # fmt: skip
    """The height of the edge between each pixel and the one to its left, and the one above."""

    def measure(edges: Memory, row: Value, first_column: int, step: Value | int) -> None:
        for column in code.range(first_column, columns):
            here = row * columns + column
            with code.when(mask[here] * mask[here - step] > 0):
                own, other = guide + here * channels, guide + (here - step) * channels
                steps = [abs(own[channel] - other[channel]) for channel in range(channels)]
                edges[row * line + column] = sum(steps[1:], steps[0])

    for row in code.range(0, rows):
        measure(across, row, 1, 1)
        with code.when(row > 0):
            measure(down, row, 0, columns)


def _sweep(
    code: Code, values: Memory, mask: Memory, across: Memory, down: Memory,
    rows: Value, columns: Value, line: Value, work: Memory, carry: Memory,
    passes: Value, first_decay: Value, edge_scale: Value,
    planes: Memory, top: Value, left: Value, height: Value, width: Value, channels: int,
) -> None:  # fmt: skip
    """Each pass goes right, left, down and up, with half the reach of the pass before."""
    decay = code.variable(first_decay)

    # Vectors are quick only in powers of two, so 20 channels are kept as 16 and, apart from those, 4.
    sizes = [1 << bit for bit in reversed(range(channels.bit_length())) if channels >> bit & 1]
    parts = [(sum(sizes[:index]), size) for index, size in enumerate(sizes)]

    def pixels(row: Value) -> list[Memory]:
        return [(work + rows * columns * first).vectors(size) + row * columns for first, size in parts]

    def fetch(row: Value) -> None:
        targets = pixels(row)
        for column in code.range(0, columns):
            pixel = row * columns + column
            for own, (first, size) in zip(targets, parts, strict=True):
                given = (values + pixel * channels + first).vectors(size)[0]
                # One overflowed pixel would otherwise turn the whole block to NaN.
                own[column] = code.where(abs(given) < mask[pixel] * _WALL, given, 0)

    def deliver(row: Value) -> None:
        for first, size in parts:
            source = work + rows * columns * first + ((top + row) * columns + left) * size
            for channel in code.range(0, size):
                target = planes + ((channel + first) * height + row) * width
                for column in code.range(0, width):
                    target[column] = source[column * size + channel]

    def find_carry(edges: Memory, row: Value) -> None:
        """The share of its neighbour that each pixel of the row takes."""
        for start in code.range(0, line, _LANES):
            edge = (edges + row * line + start).vectors(_LANES)[0]
            share = code.exp2(edge * (decay * edge_scale) + decay)
            (carry + start).vectors(_LANES)[0] = code.where(edge < _WALL, share, 0)

    def along(row: Value) -> None:
        find_carry(across, row)
        chains = [(own, code.variable(own[0])) for own in pixels(row)]

        def take(column: Value, share: Value) -> None:
            for own, last in chains:
                # In this form only one operation waits for the previous pixel.
                last.set(code.multiply_add(last, share, own[column] - own[column] * share))
                own[column] = last

        for column in code.range(1, columns):
            take(column, carry[column])
        for column in code.range(columns - 2, -1, -1):
            take(column, carry[column + 1])

    def between(row: Value, source: Value, start: Value, stop: Value) -> None:
        find_carry(down, code.maximum(row, source))
        neighbours = list(zip(pixels(row), pixels(source), strict=True))
        for column in code.range(start, stop):
            share = carry[column]
            for own, other in neighbours:
                own[column] = (other[column] - own[column]) * share + own[column]

    for number in code.range(0, passes):
        # The last pass can leave out what no later pass will bring into the part that is kept.
        is_last = number.equals(passes - 1)
        start, stop = code.where(is_last, left, 0), code.where(is_last, left + width, columns)
        for row in code.range(0, rows):
            with code.when(number.equals(0)):
                fetch(row)
            along(row)
            with code.when(row > 0):
                between(row, row - 1, start, stop)
        for row in code.range(rows - 1, code.where(is_last, top, 0) - 1, -1):
            with code.when(row < rows - 1):
                between(row, row + 1, start, stop)
            with code.when(is_last), code.when(row < top + height):
                deliver(row - top)
        decay.set(decay * 2)
