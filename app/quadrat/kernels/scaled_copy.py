"""Copies a narrow block into some columns of a wide one. NumPy pays more for each row than for its work."""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from quadrat.arrays import Array
from quadrat.kernels import compiler
from quadrat.kernels.compiler import Code, Memory, Value

_LANES = 8
# Below this, compiling would take longer than it saves.
_FEWEST_ROWS = 8000


def scaled_copy(block: Array, factors: Array, out: Array) -> None:
    """As `np.multiply(block, factors, out=out)` in float32, to the bit."""
    count, width = out.shape
    if count < _FEWEST_ROWS or block.dtype != np.float32 or out.strides[1] != 4 or out.strides[0] < 4 * width:
        np.multiply(block, factors, out=out)
        return
    if block.shape != out.shape or factors.shape != (width,):
        raise ValueError("The block, its factors and its place differ in size")
    line = out.strides[0] // 4
    compiler.run(
        _copy,
        *(compiler.Strided(block), count, block.strides[0] // 4, block.strides[1] // 4, factors),
        *(as_strided(out, ((count - 1) * line + width,), (4,)), line),
        width=width,
        vectors=width // _LANES if block.strides[1] == 4 else 0,
    )


def _copy(
    code: Code, block: Memory, count: Value, row_stride: Value, column_stride: Value, factors: Memory,
    out: Memory, line: Value, width: int, vectors: int,
) -> None:  # fmt: skip
    for row in code.range(0, count):
        source, target = block + row * row_stride, out + row * line
        for each in range(vectors):
            target.vectors(_LANES)[each] = source.vectors(_LANES)[each] * factors.vectors(_LANES)[each]
        for column in range(vectors * _LANES, width):
            target[column] = source[column_stride * column] * factors[column]
