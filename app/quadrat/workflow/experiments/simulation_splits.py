"""Which labelled pixels a simulation may ask about, and which test its maps."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, Mask, PixelIndices
from quadrat.io.labels.placing import patches
from quadrat.labels import Labels
from quadrat.learning.reduction import ranks_within

POOLS = ("labelled", "scene")
_BLOCK, _GAP = 24, 3


class Split(NamedTuple):
    """Both say it of any pixels."""

    may_be_asked: Callable[[Array], Mask]
    may_test: Callable[[Array], Mask]


def _blocks(truth: Labels, width: int, random: np.random.Generator) -> Split:
    """A checkerboard."""
    shift, colour = random.integers(_BLOCK, size=(2, 1)), random.integers(2)

    def in_pool(pixels: PixelIndices) -> Mask:
        return np.asarray(((np.divmod(pixels, width) + shift) // _BLOCK).sum(axis=0) % 2 == colour)

    def far_from_pool(pixels: PixelIndices) -> Mask:
        within = (np.divmod(pixels, width) + shift) % _BLOCK
        return np.asarray(~in_pool(pixels) & ((within >= _GAP) & (within < _BLOCK - _GAP)).all(axis=0))

    return Split(in_pool, far_from_pool)


def _fields(truth: Labels, width: int, random: np.random.Generator) -> Split:
    """Every other connected patch of each class. A class of one patch is asked about, and not tested."""
    _, firsts, field_of = np.unique(
        patches(truth.pixels, truth.codes, width), return_index=True, return_inverse=True
    )
    order = random.permutation(len(firsts))
    held = truth[np.isin(field_of, order[ranks_within(truth.codes[firsts[order]]) % 2 == 1])]
    return Split(lambda pixels: ~held.holds(pixels), held.holds)


def _halves(truth: Labels, width: int, random: np.random.Generator) -> Split:
    """The top, bottom, left or right half of the truth."""
    axis, sign = random.integers(2), random.choice([-1, 1])
    middle = np.median(np.divmod(truth.pixels, width)[axis])

    def beyond(pixels: PixelIndices) -> Array:
        return np.asarray(sign * (np.divmod(pixels, width)[axis] - middle))

    return Split(lambda pixels: beyond(pixels) <= 0, lambda pixels: beyond(pixels) > _GAP)


SPATIAL_SPLITS = {"blocks": _blocks, "fields": _fields, "halves": _halves}
SPLITS = ("random", *SPATIAL_SPLITS)
