"""Labels as a file gave them, placed on an image's grid."""

from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array
from quadrat.messages import Message


@dataclass(frozen=True)
class LabelClass:
    name: str
    colour: str | None = None
    value: int | None = None
    """The number that stood for the class in the file, if one did."""


@dataclass(frozen=True)
class LabelSet:
    classes: tuple[LabelClass, ...]
    class_indices: Array
    """For each label, its position in `classes`."""
    groups: Array
    """For each label, its polygon, point or connected patch, numbered from 0."""
    pixels: Array | None
    """Distinct flat indices of valid pixels; None if the file holds spectra and no positions."""
    spectra: Array | None = None
    """(labels, bands), if the file holds them."""
    outside: int = 0
    on_nodata: int = 0
    in_conflict: int = 0
    """These three count what was dropped."""
    notes: tuple[Message, ...] = ()

    @property
    def counts(self) -> dict[str, int]:
        totals = np.bincount(self.class_indices, minlength=len(self.classes))
        return {entry.name: int(total) for entry, total in zip(self.classes, totals, strict=True)}
