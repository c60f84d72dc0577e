"""Smoothing that stops at edges and at nodata.

This is the recursive form of the domain transform (Gastal and Oliveira 2011). Each step of a sweep waits
for the one before, which NumPy cannot do quickly, so the sweeps are compiled.
"""

from collections.abc import Sequence

import numpy as np

from quadrat import compiler
from quadrat.arrays import Array, Mask
from quadrat.compiler import Code, Memory, Value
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
    result = np.zeros((len(sigmas), channels, keep.height, keep.width), np.float32)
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

    def pixels(row: Value) -> Memory:
        return work.vectors(channels) + row * columns

    def find_carry(edges: Memory, row: Value) -> None:
        """The share of its neighbour that each pixel of the row takes."""
        for start in code.range(0, line, _LANES):
            edge = (edges + row * line + start).vectors(_LANES)[0]
            share = code.exp2(edge * (decay * edge_scale) + decay)
            (carry + start).vectors(_LANES)[0] = code.where(edge < _WALL, share, 0)

    def along(row: Value) -> None:
        find_carry(across, row)
        own = pixels(row)
        last = code.variable(own[0])

        def take(column: Value, share: Value) -> None:
            # In this form only one operation waits for the previous pixel.
            last.set(code.multiply_add(last, share, own[column] - own[column] * share))
            own[column] = last

        for column in code.range(1, columns):
            take(column, carry[column])
        for column in code.range(columns - 2, -1, -1):
            take(column, carry[column + 1])

    def between(row: Value, source: Value, start: Value, stop: Value) -> None:
        find_carry(down, code.maximum(row, source))
        own, other = pixels(row), pixels(source)
        for column in code.range(start, stop):
            own[column] = (other[column] - own[column]) * carry[column] + own[column]

    for number in code.range(0, passes):
        # The last pass can leave out what no later pass will bring into the part that is kept.
        is_last = number.equals(passes - 1)
        start, stop = code.where(is_last, left, 0), code.where(is_last, left + width, columns)
        for row in code.range(0, rows):
            with code.when(number.equals(0)):
                for pixel in code.range(row * columns, (row + 1) * columns):
                    work.vectors(channels)[pixel] = code.where(
                        mask[pixel] > 0, values.vectors(channels)[pixel], 0
                    )
            along(row)
            with code.when(row > 0):
                between(row, row - 1, start, stop)
        for row in code.range(rows - 2, code.where(is_last, top, 0) - 1, -1):
            between(row, row + 1, start, stop)
        decay.set(decay * 2)

    for row in code.range(0, height):
        source = work + ((top + row) * columns + left) * channels
        for channel in code.range(0, channels):
            target = planes + (channel * height + row) * width
            for column in code.range(0, width):
                target[column] = source[column * channels + channel]
