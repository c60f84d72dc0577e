"""Names for the array types that cross module borders, and grouping by key."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Mask = NDArray[np.bool_]


def groups(keys: Array) -> Iterator[tuple[int, Array]]:
    """Each distinct key, rising, with the positions that hold it."""
    if len(keys):
        # NumPy sorts short integers by radix.
        order = np.argsort(keys.astype(np.min_scalar_type(int(keys.max()))), kind="stable")
        for positions in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
            yield int(keys[positions[0]]), positions
