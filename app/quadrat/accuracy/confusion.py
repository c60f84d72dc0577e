"""The confusion matrix, and the figures that are read off it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array, ClassCodes
from quadrat.legend import NO_CLASS, MapClass, with_left_out_joined
from quadrat.messages import Message

_PIXELS_AT_A_TIME = 2**18
# Classes look swapped where other pairs make the map right on half of their pixels or more, on four times as
# many as before, and on enough more that luck is no explanation.
_SWAPPED_SHARE, _SWAPPED_FACTOR, _SWAPPED_PIXELS = 0.5, 4, 8


def ratio(numerator: Array, denominator: Array) -> Array:
    """NaN where the denominator is 0."""
    undefined = np.full(np.broadcast(numerator, denominator).shape, np.nan)
    quotient: Array = np.divide(numerator, denominator, out=undefined, where=denominator != 0)
    return quotient


@dataclass(frozen=True, eq=False)
class ConfusionMatrix:
    """Rows are the map and columns the reference. A figure that the counts leave undefined is NaN."""

    codes: ClassCodes
    """The class of each row and column, ascending."""
    counts: Array
    """Pixels, or shares of the area."""
    unclassified: int = 0
    """Reference pixels that the map gives no class. They are in no other figure."""

    @classmethod
    def of(
        cls, mapped: Array, reference: Array, codes: Iterable[int] = (), weights: Array | None = None
    ) -> "ConfusionMatrix":
        """Pixels with no reference class are ignored. `codes` get a row even if they never occur."""
        mapped, reference = np.ravel(mapped), np.ravel(reference)
        known = reference != NO_CLASS
        compared = known & (mapped != NO_CLASS)
        mapped, reference = mapped[compared], reference[compared]
        present = np.union1d(np.union1d(mapped, reference), list(codes)).astype(np.int64)
        cells = np.searchsorted(present, mapped) * len(present) + np.searchsorted(present, reference)
        weights = None if weights is None else weights[compared]
        counts = np.bincount(cells, weights, minlength=len(present) ** 2).reshape(len(present), len(present))
        return cls(present, counts, int(known.sum() - compared.sum()))

    @classmethod
    def of_table(cls, table: Array, codes: Iterable[int] = ()) -> "ConfusionMatrix":
        """As `of`, from a square table of pixel counts indexed by (map code, reference code)."""
        compared = table[1:, 1:]
        met = np.flatnonzero(compared.any(axis=0) | compared.any(axis=1)) + 1
        present = np.union1d(met, list(codes)).astype(np.int64)
        return cls(present, table[np.ix_(present, present)], int(table[NO_CLASS, 1:].sum()))

    def classes_among(self, classes: Iterable[MapClass]) -> list[MapClass]:
        """The class of each row. One that has since been deleted goes by its code."""
        classes = list(classes)
        by_code = {entry.code: entry for entry in (*classes, *with_left_out_joined(classes)[0])}
        return [by_code.get(code) or MapClass(code, str(code), "#999999") for code in self.codes.tolist()]

    @property
    def total(self) -> int:
        return round(float(self.counts.sum()))

    @property
    def shares(self) -> Array:
        """(classes, classes): each cell's share of all the pixels compared, from 0 to 1."""
        return ratio(self.counts, self.counts.sum())

    @property
    def overall_accuracy(self) -> float:
        return float(ratio(self.counts.trace(), self.counts.sum()))

    @property
    def users(self) -> Array:
        """Of what the map calls each class, the share that is that class."""
        return ratio(self.counts.diagonal(), self.counts.sum(axis=1))

    @property
    def producers(self) -> Array:
        """Of each class in the reference, the share that the map found."""
        return ratio(self.counts.diagonal(), self.counts.sum(axis=0))

    @property
    def iou(self) -> Array:
        """Of the ground that the map or the reference gives each class, the share on which both do."""
        right = self.counts.diagonal()
        return ratio(right, self.counts.sum(axis=1) + self.counts.sum(axis=0) - right)

    @property
    def f1(self) -> Array:
        """The harmonic mean of each class's user's and producer's accuracy."""
        return ratio(2 * self.counts.diagonal(), self.counts.sum(axis=1) + self.counts.sum(axis=0))

    @property
    def mean_iou(self) -> float:
        """Over the classes that the map or the reference has at the pixels compared."""
        return float(np.nanmean(self.iou)) if self.counts.any() else math.nan

    @property
    def average_accuracy(self) -> float:
        """The mean producer's accuracy of the classes that the reference holds."""
        return float(np.nanmean(self.producers)) if self.counts.any() else math.nan

    @property
    def kappa(self) -> float:
        by_chance = self.shares.sum(axis=1) @ self.shares.sum(axis=0)
        return float(ratio(self.overall_accuracy - by_chance, 1 - by_chance))

    @property
    def weighted_f1(self) -> float:
        """Each class's F1 score, weighted by its share of the reference."""
        in_reference = self.counts.sum(axis=0)
        return float(ratio(np.nansum(self.f1 * in_reference), in_reference.sum()))

    @property
    def quantity_disagreement(self) -> float:
        """The error that comes from mapping too much or too little of a class (Pontius and Millones 2011)."""
        surplus = self.counts.sum(axis=1) - self.counts.sum(axis=0)
        return float(ratio(np.abs(surplus).sum() / 2, self.counts.sum()))

    @property
    def allocation_disagreement(self) -> float:
        """The rest of the error: the right amounts in the wrong places."""
        overlap = np.minimum(self.counts.sum(axis=1), self.counts.sum(axis=0)) - self.counts.diagonal()
        return float(ratio(overlap.sum(), self.counts.sum()))


def cross_table(first: Array, second: Array) -> Array:
    """(256, 256): how many positions of two uint8 arrays of one shape hold each pair of values."""
    first, second = np.ravel(first), np.ravel(second)
    rows, columns = int(first.max(initial=0)) + 1, int(second.max(initial=0)) + 1
    kind = np.uint8 if rows * columns < 256 else np.uint16
    counts = np.zeros(rows * columns, np.int64)
    # In pieces that stay in the processor's cache.
    for start in range(0, len(first), _PIXELS_AT_A_TIME):
        piece = slice(start, start + _PIXELS_AT_A_TIME)
        pairs = np.multiply(first[piece], columns, dtype=kind) + second[piece]
        if kind is np.uint8 and len(pairs) == _PIXELS_AT_A_TIME:
            # Counting two bytes at a time halves the work.
            both = np.bincount(pairs.view(np.uint16), minlength=256 * len(counts)).reshape(-1, 256)
            counts += both.sum(axis=1) + both.sum(axis=0)[: len(counts)]
        else:
            counts += np.bincount(pairs, minlength=len(counts))
    return np.pad(counts.reshape(rows, columns), ((0, 256 - rows), (0, 256 - columns)))


def likely_swaps(counts: Array, partners: Sequence[int | None]) -> dict[int, int]:
    """The row that each column of a table plainly belongs with, where that is not the row it is paired with.

    `partners` holds each column's present row, or None. The result is empty unless two columns or more would
    change: one class that is mapped as another is an error, not a swap.
    """
    best: dict[int, int] = {}
    taken = set()
    rows, columns = np.nonzero(counts)
    for cell in np.argsort(-counts[rows, columns], kind="stable"):
        row, column = int(rows[cell]), int(columns[cell])
        if column not in best and row not in taken:
            best[column] = row
            taken.add(row)
    moved = {column: row for column, row in sorted(best.items()) if row != partners[column]}
    # A class that the map hardly tells from others moves by chance, and must not hide a swap of the rest.
    plain = [column for column, row in moved.items() if 2 * counts[row, column] > counts[:, column].sum()]
    for columns_tried in (list(moved), plain):
        now = sum(counts[partners[each], each] for each in columns_tried if partners[each] is not None)
        then, whole = sum(counts[moved[each], each] for each in columns_tried), counts[:, columns_tried].sum()
        is_plain = then >= max(_SWAPPED_SHARE * whole, _SWAPPED_FACTOR * now, now + _SWAPPED_PIXELS)
        if len(columns_tried) > 1 and is_plain:
            return {column: moved[column] for column in columns_tried}
    return {}


def kappa_grade(kappa: float) -> Message:
    """The words of Landis and Koch (1977)."""
    if math.isnan(kappa):
        return Message("not defined")
    grades = (
        (0.8, Message("almost perfect")),
        (0.6, Message("substantial")),
        (0.4, Message("moderate")),
        (0.2, Message("fair")),
    )
    lowest = Message("slight") if kappa >= 0 else Message("poor")
    return next((grade for floor, grade in grades if kappa > floor), lowest)
