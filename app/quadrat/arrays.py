"""Names for the array types that cross module borders, and the counting and grouping of whole numbers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Mask = NDArray[np.bool_]
PixelIndices = NDArray[Any]
"""Pixels as flat indices, `row * width + column`, in 64-bit integers."""
ClassCodes = NDArray[Any]
"""Classes as Quadrat's own codes from 1 to 255, in any shape. 0 is no class, or "can't tell"."""
FeatureRows = NDArray[Any]
"""(pixels, features) floats, as a classifier takes them."""

_FEW_VALUES = 24


def byte_counts(values: Array) -> Array:
    """How often each of the 256 values of uint8 occurs. `bincount` would first widen every byte to eight."""
    if (highest := int(values.max(initial=0))) > _FEW_VALUES:
        return np.bincount(values.ravel(), minlength=256)
    counts = np.zeros(256, np.int64)
    counts[: highest + 1] = [np.count_nonzero(values == value) for value in range(highest + 1)]
    return counts


def looked_up(table: Array, values: Array) -> Array:
    """As `table[values]`, and several times as quick from bytes to bytes."""
    if table.dtype == values.dtype == np.uint8 and len(table) == 256:
        translated = bytearray(np.ascontiguousarray(values).data).translate(table.tobytes())
        return np.frombuffer(translated, np.uint8).reshape(values.shape)
    return table.take(values)


def groups(keys: Array) -> Iterator[tuple[int, Array]]:
    """Each distinct key, rising, with the positions that hold it."""
    if len(keys):
        # NumPy sorts short integers by radix.
        order = np.argsort(keys.astype(np.min_scalar_type(int(keys.max()))), kind="stable")
        for positions in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
            yield int(keys[positions[0]]), positions


def whole_numbers(firsts: Array, lasts: Array) -> tuple[Array, Array]:
    """Every whole number from each first to its last, and the index of the range that it comes from."""
    counts = (lasts - firsts + 1).astype(np.int64)
    owners = np.repeat(np.arange(len(counts)), counts)
    return np.arange(len(owners)) + (firsts.astype(np.int64) - (np.cumsum(counts) - counts))[owners], owners
