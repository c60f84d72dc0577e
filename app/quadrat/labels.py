"""Labels as an immutable table: in a project, in the labelling loop and in a simulation alike."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from quadrat.arrays import Array, ClassCodes, Mask, PixelIndices
from quadrat.legend import MAX_CLASSES, NO_CLASS

ERASED = -1
"""In place of a code: the pixel's label is taken away."""
ALONE = -1
"""In place of a group: the pixel belongs to no polygon, stroke or patch."""
UNSURE = -2
"""In place of a group: the validation answer is a best guess."""
UNASKED = -1
"""In place of a round: no question led to the label."""
NOWHERE = -1
"""In place of a pixel: the label comes from a file of spectra."""
EARLIER = -2
"""In place of a pixel: the label is carried over from an earlier image."""


class Role(StrEnum):
    TRAINING = "training"
    REFERENCE = "reference"
    VALIDATION = "validation"
    DECLARED = "declared"
    """What a field of the parcels says. It trains the model wherever the analyst has not answered."""
    TRUTH = "truth"
    """Hidden answers, revealed for practice. They serve as the reference if there is no other."""
    RIVAL_TRAINING = "rival training"
    RIVAL_REFERENCE = "rival reference"
    RIVAL_VALIDATION = "rival validation"
    """These three hold a colleague's labels that differ from the analyst's, until each is settled."""


def _empty() -> Array:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Labels:
    """One row a pixel; in order of pixel, as `of` makes it. The code `NO_CLASS` records a "can't tell"."""

    pixels: PixelIndices = field(default_factory=_empty)
    codes: ClassCodes = field(default_factory=_empty)
    groups: Array = field(default_factory=_empty)
    rounds: Array = field(default_factory=_empty)

    @staticmethod
    def of(
        pixels: ArrayLike, codes: ArrayLike, groups: ArrayLike = ALONE, rounds: ArrayLike = UNASKED
    ) -> "Labels":
        """Columns may be single values. Where a pixel repeats, its last row stands."""
        columns = np.broadcast_arrays(
            *(np.atleast_1d(np.asarray(column, np.int64)) for column in (pixels, codes, groups, rounds))
        )
        order = np.argsort(columns[0], kind="stable")
        last = order[np.diff(columns[0][order], append=-1) != 0]
        return Labels(*(column[last] for column in columns))

    @property
    def columns(self) -> tuple[Array, Array, Array, Array]:
        return self.pixels, self.codes, self.groups, self.rounds

    def __len__(self) -> int:
        return len(self.pixels)

    def __getitem__(self, rows: Array | slice) -> Self:
        return type(self)(**{name: column[rows] for name, column in vars(self).items()})

    def updated(self, changes: Iterable["Labels"]) -> "Labels":
        tables = zip(self.columns, *(change.columns for change in changes), strict=True)
        merged = Labels.of(*(np.concatenate(parts) for parts in tables))
        kept = merged.codes != ERASED
        return merged if kept.all() else merged[kept]

    def recoded(self, old: int, new: int) -> "Labels":
        """`new` may be `ERASED`."""
        codes = np.where(self.codes == old, new, self.codes)
        return Labels(self.pixels, codes, self.groups, self.rounds)[codes != ERASED]

    def codes_at(self, pixels: ArrayLike) -> ClassCodes:
        """`ERASED` where a pixel has no label."""
        pixels = np.asarray(pixels, np.int64)
        if not len(self):
            return np.full(pixels.shape, ERASED)
        rows = np.searchsorted(self.pixels, pixels).clip(max=len(self) - 1)
        return np.where(self.pixels[rows] == pixels, self.codes[rows], ERASED)

    def holds(self, pixels: ArrayLike) -> Mask:
        """Whether each of these pixels has a label, which may be "can't tell"."""
        return np.asarray(self.codes_at(pixels) != ERASED)

    @property
    def named(self) -> Self:
        return self[self.codes != NO_CLASS]

    @property
    def counts(self) -> Array:
        """The number of labels for each code."""
        return np.bincount(self.codes, minlength=MAX_CLASSES + 1)

    @property
    def distinct_groups(self) -> Array:
        """Groups numbered from 0, each lone pixel in a group of its own."""
        groups = np.where(self.groups == ALONE, -1 - np.arange(len(self)), self.groups)
        return np.asarray(np.unique(groups, return_inverse=True)[1])
