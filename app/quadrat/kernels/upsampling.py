"""Joint bilateral upsampling (Kopf and others 2007): a pixel takes after nearby cells that look like it."""

import numpy as np

from quadrat.arrays import Array
from quadrat.kernels import compiler
from quadrat.kernels.compiler import Code, Memory, Value

CELL = 4
"""The side of a cell, in pixels."""
LANES = 8


def upsample(
    cells: Array, cell_guide: Array, guide: Array, rows: Array, columns: Array, tolerance: float
) -> Array:
    """The (pixels, features) at these places of `guide`, rounded to whole numbers.

    `cells` are (rows, columns, features), and `cell_guide` is the guide's mean in each. A cell whose guide
    is `tolerance` away from the pixel's counts a quarter.
    """
    height, width, features = cells.shape
    if (
        features % LANES
        or cell_guide.shape != (height, width, guide.shape[2])
        or rows.shape != columns.shape
        or not all(
            len(at) == 0 or 0 <= at.min() <= at.max() < min(side, CELL * count)
            for at, side, count in ((rows, guide.shape[0], height), (columns, guide.shape[1], width))
        )
    ):
        raise ValueError("The cells, the guides and the places do not fit together")
    out = np.empty((len(rows), features), np.float32)
    compiler.run(
        _mix,
        *(cells, cell_guide, height, width, guide, guide.shape[1]),
        *(rows, columns, (rows - CELL // 2) >> 2, (columns - CELL // 2) >> 2, len(rows), 1 / tolerance, out),
        guides=guide.shape[2],
        vectors=features // LANES,
    )
    return out


def _mix(
    code: Code, cells: Memory, cell_guide: Memory, height: Value, width: Value, guide: Memory, line: Value,
    rows: Memory, columns: Memory, tops: Memory, lefts: Memory, count: Value, sharpness: Value, out: Memory,
    guides: int, vectors: int,
) -> None:  # fmt: skip
    def neighbours(place: Value, first: Value, size: Value) -> list[tuple[Value, Value]]:
        share = ((place - first * CELL).as_float() - (CELL - 1) / 2) * (1 / CELL)
        return [(code.maximum(first, 0), -share + 1), (code.minimum(first + 1, size - 1), share)]

    for pixel in code.range(0, count):
        row, column = rows[pixel], columns[pixel]
        own = guide + (row * line + column) * guides
        terms = []
        for cell_row, down in neighbours(row, tops[pixel], height):
            for cell_column, across in neighbours(column, lefts[pixel], width):
                cell = cell_row * width + cell_column
                gaps = [abs(own[each] - cell_guide[cell * guides + each]) for each in range(guides)]
                # Capped, so that the weights of a wild pixel do not all vanish.
                gap = code.minimum(sum(gaps[1:], gaps[0]) * sharpness, 1000) + 1
                terms.append((cell, down * across / (gap * gap)))
        total = sum((weight for _, weight in terms[1:]), terms[0][1])
        shares = [(cells.vectors(LANES) + cell * vectors, weight / total) for cell, weight in terms]
        for vector in range(vectors):
            parts = [source[vector] * share for source, share in shares]
            out.vectors(LANES)[pixel * vectors + vector] = code.rounded(sum(parts[1:], parts[0]))
