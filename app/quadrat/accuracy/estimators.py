"""Accuracy and area from a stratified random sample.

These are the estimators of Stehman (2014), which hold for any strata. Where the strata are the map's classes
they reduce to those of Olofsson et al. (2014).
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.accuracy.intervals import Z_95, Interval, score_interval
from quadrat.arrays import Array, Mask
from quadrat.legend import NO_CLASS

# Agresti and Coull's two imagined successes and two imagined failures.
_IMAGINED = 2


class Stratum(NamedTuple):
    pixels: int
    area: float


@dataclass(frozen=True, eq=False)
class Estimates:
    """Dictionaries are by class code. Areas are in the unit of the strata's."""

    area_matrix: ConfusionMatrix
    """The area estimated to lie in each cell."""
    overall: Interval
    users: dict[int, Interval]
    producers: dict[int, Interval]
    areas: dict[int, Interval]
    area_ranges: dict[int, tuple[float, float]]
    """A cautious interval, which allows for a rare class lying unseen in a large stratum."""
    unanswered_share: float
    """Of the area, in strata with no answer. Estimates leave it out, and margins allow for its worst case."""


def stratified_estimates(
    strata: Mapping[int, Stratum],
    drawn_from: Array,
    mapped: Array,
    reference: Array,
    pixel_areas: Array | None = None,
    codes: Iterable[int] = (),
) -> Estimates:
    """Each array has an entry for each answered pixel. Those that the map leaves out are in no figure."""
    present = ConfusionMatrix.of(mapped, reference, codes).codes
    sample = _Sample(strata, drawn_from, mapped, reference, pixel_areas, max(len(present), 2))
    classified, correct = mapped != NO_CLASS, mapped == reference
    cells = np.zeros((len(present), len(present)))
    rows, columns = (np.searchsorted(present, side[classified]) for side in (mapped, reference))
    np.add.at(cells, (rows, columns), sample.weights[classified])
    # While the strata are the map's classes, one with no answer holds nothing of the other rows.
    hidden_in_rows = 0.0 if np.array_equal(drawn_from, mapped) else sample.unanswered

    users, producers, areas, ranges = {}, {}, {}, {}
    for code in present.tolist():
        in_row, in_column = mapped == code, classified & (reference == code)
        if_right, if_wrong = in_row * 1.0, (classified & ~in_row) * sample.chance_of_each_other
        found = _Event(in_row & correct, if_right, np.zeros(len(mapped)))
        truly = _Event(in_column, if_right, if_wrong)
        users[code] = sample.ratio(found, _Event(in_row, if_right, if_right), hidden_in_rows)
        producers[code] = sample.ratio(found, truly, sample.unanswered)
        areas[code] = sample.total(truly)
        ranges[code] = sample.cautious_range(in_column)
    always = classified * 1.0
    overall = sample.ratio(
        _Event(correct, always, 0 * always), _Event(classified, always, always), sample.unanswered
    )
    whole = sum(stratum.area for stratum in strata.values())
    return Estimates(
        ConfusionMatrix(present, cells), overall, users, producers, areas, ranges, sample.unanswered / whole
    )


class _Event(NamedTuple):
    """Something that holds or not at each pixel, and its chance there were the map right, or wrong."""

    seen: Mask
    if_right: Array
    if_wrong: Array


class _Sample:
    def __init__(
        self,
        strata: Mapping[int, Stratum],
        drawn_from: Array,
        mapped: Array,
        reference: Array,
        pixel_areas: Array | None,
        class_count: int,
    ) -> None:
        answered, self._stratum, self._counts = np.unique(drawn_from, return_inverse=True, return_counts=True)
        sizes, self._areas = np.array([strata[code] for code in answered.tolist()], float).T
        self._unseen = 1 - self._counts / sizes
        pixel_areas = np.ones(len(mapped)) if pixel_areas is None else pixel_areas
        self._within = pixel_areas / np.bincount(self._stratum, pixel_areas)[self._stratum]
        self.weights = self._within * self._areas[self._stratum]
        self.unanswered = float(sum(stratum.area for code, stratum in strata.items() if code not in answered))
        self.chance_of_each_other = 1 / (class_count - 1)
        right = np.bincount(self._stratum, mapped == reference)
        self._one_sided = (right == 0) | (right == np.bincount(self._stratum, mapped != NO_CLASS))

    def total(self, event: _Event) -> Interval:
        total = float(self.weights @ event.seen)
        error = self._standard_error(event, event, 0.0, doubt_all=total == 0)
        return Interval(total, Z_95 * error + self.unanswered)

    def ratio(self, part: _Event, whole: _Event, hidden: float) -> Interval:
        """`part` implies `whole`, of which an area up to `hidden` may lie in strata with no answer."""
        weights = self.weights[whole.seen]
        if not len(weights):
            return Interval(math.nan, math.nan)
        base = float(weights.sum())
        share = float(self.weights[part.seen].sum()) / base
        extreme = share in (0, 1)
        margin = Z_95 * self._standard_error(part, whole, share, doubt_all=extreme) / base
        if extreme:
            # Unseen errors would add to the base too. Wilson's bound holds where few pixels bear on it.
            uncertainty = Z_95**2 * (weights**2 @ self._unseen[self._stratum[whole.seen]]) / base**2
            margin = max(margin / (1 + margin), uncertainty / (1 + uncertainty))
        worst_shift = max(share, 1 - share) * hidden / (base + hidden)
        return Interval(share, min(float(margin) + worst_shift, 1.0))

    def cautious_range(self, seen: Mask) -> tuple[float, float]:
        """The strata's score intervals, with their reaches on each side added in quadrature."""
        shares = self._means(seen)
        low, high = score_interval(shares, self._counts)
        below, above = (
            math.sqrt(self._unseen @ (self._areas * (bound - shares)) ** 2) for bound in (low, high)
        )
        total = float(self._areas @ shares)
        return max(total - below, 0.0), min(total + above, float(self._areas.sum())) + self.unanswered

    def _means(self, values: Array) -> Array:
        return np.bincount(self._stratum, self._within * values)

    def _standard_error(self, part: _Event, whole: _Event, share: float, doubt_all: bool) -> float:
        """Of the estimated total of `part - share * whole`."""
        counts = self._counts
        values = part.seen - share * whole.seen
        deviations = self._within * (values - self._means(values)[self._stratum])
        observed = np.bincount(self._stratum, deviations**2) * counts / np.maximum(counts - 1, 1)

        # Answers that are all right, or all wrong, show no variance though the stratum surely has some.
        # It is then taken from those answers together with a few imagined ones of both kinds.
        imagined_part = part.if_right + part.if_wrong
        imagined_whole = whole.if_right + whole.if_wrong
        imagined = imagined_part - share * imagined_whole
        imagined_square = (1 - 2 * share) * imagined_part + share**2 * imagined_whole
        mean, mean_square = (
            (counts * self._means(real) + _IMAGINED * self._means(unreal)) / (counts + 2 * _IMAGINED)
            for real, unreal in ((values, imagined), (values**2, imagined_square))
        )
        floor = (mean_square - mean**2) / counts * (self._one_sided | doubt_all)
        return math.sqrt(self._areas**2 * self._unseen @ np.maximum(observed, floor))
