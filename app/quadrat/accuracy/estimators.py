"""Accuracy and area from a stratified random sample.

These are the estimators of Stehman (2014), which hold for any strata. Where the strata are the map's classes
they reduce to those of Olofsson et al. (2014).
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.accuracy.intervals import UNKNOWN, Z_95, Interval, share_bounds
from quadrat.accuracy.strata import Stratum
from quadrat.accuracy.summaries import disagreement_intervals, f1_interval, kappa_interval, mean_interval
from quadrat.accuracy.unanswered import Leeway
from quadrat.arrays import Array, Mask
from quadrat.legend import NO_CLASS

# Agresti and Coull's two imagined successes and two imagined failures.
_IMAGINED = 2


@dataclass(frozen=True, eq=False)
class Estimates:
    """Dictionaries are by class code. Areas are in the unit of the strata's."""

    area_matrix: ConfusionMatrix
    """The area estimated to lie in each cell."""
    overall: Interval
    users: dict[int, Interval]
    producers: dict[int, Interval]
    iou: dict[int, Interval]
    areas: dict[int, Interval]
    """These include ground that the map leaves unclassified; the accuracies do not."""
    unanswered_share: float
    """Of the area, in strata with no answer. Estimates leave it out; intervals allow for the worst."""
    cell_share: Callable[[int, int], Interval]
    """The share of the classified ground that has this code in the map and this one in the reference."""

    @property
    def f1(self) -> dict[int, Interval]:
        return {code: f1_interval(interval) for code, interval in self.iou.items()}

    @property
    def mean_iou(self) -> Interval:
        return mean_interval(self.iou.values(), classes_per_pixel=2)

    @property
    def average_accuracy(self) -> Interval:
        return mean_interval(self.producers.values(), classes_per_pixel=1)

    @property
    def kappa(self) -> Interval:
        return kappa_interval(self.area_matrix, self.overall)

    @cached_property
    def disagreements(self) -> tuple[Interval, Interval]:
        """Of quantity and of allocation."""
        return disagreement_intervals(self.area_matrix, self.overall, list(self.areas.values()))


def stratified_estimates(
    strata: Mapping[int, Stratum],
    drawn_from: Array,
    mapped: Array,
    reference: Array,
    pixel_areas: Array | None = None,
    codes: Iterable[int] = (),
) -> Estimates:
    """Each array has an entry for each pixel that was asked; `reference` is 0 for "can't tell"."""
    named = reference != NO_CLASS
    strata, drawn_from = _with_unanswered_joined(strata, drawn_from, named)
    asked = np.bincount(drawn_from)[drawn_from]
    unknown = ~named & np.isin(drawn_from, drawn_from[named])
    unknown_areas = (
        np.array([strata[number].area for number in drawn_from[unknown].tolist()]) / asked[unknown]
    )
    unknown_by_code = np.bincount(mapped[unknown], unknown_areas, minlength=256)

    pixel_areas = np.ones(len(mapped)) if pixel_areas is None else pixel_areas
    drawn_from, mapped, reference = drawn_from[named], mapped[named], reference[named]
    present = np.union1d(ConfusionMatrix.of(mapped, reference, codes).codes, reference)
    sample = _Sample(strata, drawn_from, mapped, reference, pixel_areas[named], max(len(present), 2))
    classified, correct = mapped != NO_CLASS, mapped == reference
    # The first row is the unclassified ground.
    cells, rows = np.zeros((len(present) + 1, len(present))), np.r_[NO_CLASS, present]
    np.add.at(cells, (np.searchsorted(rows, mapped), np.searchsorted(present, reference)), sample.weights)
    leeway = Leeway(cells, unknown_by_code[rows])
    # While each stratum lies in one class, one with no answer holds nothing of the other rows.
    hidden_in_rows = 0.0 if sample.is_nested else sample.unanswered

    users, producers, iou, areas = {}, {}, {}, {}
    for place, code in enumerate(present.tolist()):
        in_row, in_column = mapped == code, reference == code
        if_right, if_wrong = in_row * 1.0, ~in_row * sample.chance_of_each_other
        found = _Event(in_row & correct, if_right, np.zeros(len(mapped)))
        users[code] = sample.ratio(
            found, _Event(in_row, if_right, if_right), hidden_in_rows, leeway.users(place)
        )
        truly = _Event(in_column & classified, if_right, if_wrong * classified)
        producers[code] = sample.ratio(found, truly, sample.unanswered, leeway.producers(place))
        either = _Event(in_row | truly.seen, if_right, if_right + truly.if_wrong)
        iou[code] = sample.ratio(found, either, sample.unanswered, leeway.iou(place))
        areas[code] = sample.total(_Event(in_column, if_right, if_wrong), leeway.area(place))
    always = classified * 1.0
    overall = sample.ratio(
        _Event(correct, always, 0 * always),
        _Event(classified, always, always),
        sample.unanswered,
        leeway.overall(),
        sample.typical_weights(),
    )

    def cell_share(row: int, column: int) -> Interval:
        in_row, is_right = mapped == row, row == column
        cell = _Event(
            in_row & (reference == column),
            in_row * float(is_right),
            in_row * (not is_right) * sample.chance_of_each_other,
        )
        # No cell can gain or lose more than its row's pixels that were answered "can't tell" allow.
        movable = max(leeway.users(int(np.searchsorted(present, row)))) * sample.weights[in_row].sum()
        moved = float(movable / cells[1:].sum())
        return sample.ratio(cell, _Event(classified, always, always), sample.unanswered, (moved, moved))

    unanswered = sample.unanswered / sum(stratum.area for stratum in strata.values())
    matrix = ConfusionMatrix(present, cells[1:])
    return Estimates(matrix, overall, users, producers, iou, areas, unanswered, cell_share)


def _with_unanswered_joined(
    strata: Mapping[int, Stratum], drawn_from: Array, named: Mask
) -> tuple[dict[int, Stratum], Array]:
    """A stratum with no answer joins the nearest one of its class that has some."""
    joined, drawn_from, answered = dict(strata), drawn_from.copy(), set(drawn_from[named].tolist())
    for number, own in strata.items():
        hosts = [other for other in answered if own.code is not None and strata[other].code == own.code]
        if number not in answered and hosts:
            host = min(hosts, key=lambda other: (abs(other - number), other))
            joined[host] = joined[host]._replace(
                pixels=joined[host].pixels + own.pixels, area=joined[host].area + own.area
            )
            drawn_from[drawn_from == number] = host
            del joined[number]
    return joined, drawn_from


class _Event(NamedTuple):
    """Something that holds or not at each pixel, and its chance there were the map right, or wrong."""

    seen: Mask
    if_right: Array
    if_wrong: Array

    @property
    def chances(self) -> Array:
        return np.asarray(self.if_right + self.if_wrong)


class _Sample:
    def __init__(
        self,
        strata: Mapping[int, Stratum],
        drawn_from: Array,
        mapped: Array,
        reference: Array,
        pixel_areas: Array,
        class_count: int,
    ) -> None:
        answered, self._stratum, self._counts = np.unique(drawn_from, return_inverse=True, return_counts=True)
        sizes, self._areas = np.array([strata[number][:2] for number in answered.tolist()], float).T
        self._unseen = 1 - self._counts / sizes
        self._within = pixel_areas / np.bincount(self._stratum, pixel_areas)[self._stratum]
        self.weights = self._within * self._areas[self._stratum]
        # Where units differ in area, as parcels do, the next one weighs as that under a random point does.
        typical = np.bincount(self._stratum, self._within**2)
        self._next_weights = (self._areas * typical * self._unseen)[self._stratum]
        self.unanswered = float(
            sum(stratum.area for number, stratum in strata.items() if number not in answered)
        )
        self.is_nested = all(
            strata[number].code == code
            for number, code in zip(drawn_from.tolist(), mapped.tolist(), strict=True)
        )
        """Whether each stratum lies in one class of the map."""
        self.chance_of_each_other = 1 / (class_count - 1)
        # Each stratum's share of errors, drawn a little toward the map's so that none is certain.
        wrong = mapped != reference
        usual = (self.weights @ wrong / self.weights.sum()).clip(0.01, 0.99)
        self._doubts = ((np.bincount(self._stratum, wrong) + usual) / (self._counts + 1))[self._stratum]
        keys = [-number if (code := strata[number].code) is None else code for number in answered.tolist()]
        _, family, siblings = np.unique(keys, return_inverse=True, return_counts=True)
        right, judged = (
            np.bincount(family[self._stratum], each) for each in (mapped == reference, mapped != NO_CLASS)
        )
        self._one_sided = ((right == 0) | (right == judged))[family]
        self._imagined = np.where(self._counts == 1, _IMAGINED, _IMAGINED / siblings[family])

    def typical_weights(self) -> tuple[float, float]:
        """Of one more right answer, and of one more wrong one, wherever in the map each is likely to fall.

        A weight enters the variance squared, so these are root mean squares. Plain means would overlook the
        rare error in a large, sure stratum, which is all that a nearly perfect map has.
        """
        right, wrong = (
            math.sqrt(np.average(self._next_weights**2, weights=self.weights * chances))
            for chances in (1 - self._doubts, self._doubts)
        )
        return right, wrong

    def total(self, event: _Event, leeway: tuple[float, float]) -> Interval:
        total, whole = float(self.weights @ event.seen), float(self._areas.sum())
        plain, floored = self._variances(event, event, 0.0, doubt_all=total == 0)
        heaviest = self._next_weights.max() / whole
        low, high = share_bounds(min(total / whole, 1), plain / whole**2, heaviest, heaviest)
        return Interval(
            total,
            Z_95 * math.sqrt(floored) + self.unanswered,
            min(max(low * whole - leeway[0], 0), total),
            max(min(high * whole + leeway[1], whole), total) + self.unanswered,
        )

    def ratio(
        self,
        part: _Event,
        whole: _Event,
        hidden: float,
        leeway: tuple[float, float],
        next_weights: tuple[float, float] | None = None,
    ) -> Interval:
        """`part` implies `whole`, of which an area up to `hidden` may lie in strata with no answer.

        One more success or failure has `next_weights`, by default the largest that it could have.
        """
        weights = self.weights[whole.seen]
        if not len(weights):
            return UNKNOWN
        base = float(weights.sum())
        share = float(self.weights[part.seen].sum()) / base
        extreme = share in (0, 1)
        plain, floored = self._variances(part, whole, share, doubt_all=extreme)
        margin = Z_95 * math.sqrt(floored) / base
        if extreme:
            # Unseen errors would add to the base too. Wilson's bound holds where few pixels bear on it.
            uncertainty = Z_95**2 * (weights**2 @ self._unseen[self._stratum[whole.seen]]) / base**2
            margin = max(margin / (1 + margin), uncertainty / (1 + uncertainty))
        success, failure = next_weights or map(
            self._heaviest, (part.chances > 0, whole.chances > part.chances)
        )
        low, high = share_bounds(share, plain / base**2, success / base, failure / base)
        unseen = hidden / (base + hidden)
        return Interval(
            share,
            min(float(margin) + max(share, 1 - share) * unseen, 1.0),
            max(low - leeway[0], 0) * (1 - unseen),
            min((high + leeway[1]) * (1 - unseen) + unseen, 1),
        )

    def _heaviest(self, possible: Mask) -> float:
        """The largest weight of one more pixel like those marked.

        If the strata are not the map's classes, a class that the sample never met may lie in any of them.
        """
        anywhere = not (self.is_nested or possible.any())
        return float(self._next_weights[possible | anywhere].max(initial=0))

    def _means(self, values: Array) -> Array:
        return np.bincount(self._stratum, self._within * values)

    def _variances(self, part: _Event, whole: _Event, share: float, doubt_all: bool) -> tuple[float, float]:
        """Of the estimated total of `part - share * whole`: for the bounds, and for the margin."""
        counts = self._counts
        values = part.seen - share * whole.seen
        deviations = self._within * (values - self._means(values)[self._stratum])
        # A heavy unit draws its stratum's mean toward itself. With equal ones, this is n / (n - 1).
        observed = np.bincount(self._stratum, deviations**2 / (1 - self._within).clip(1e-9))

        # Answers that are all right, or all wrong, show no variance though their class surely has some.
        # It is then taken from those answers together with a few imagined ones of both kinds.
        imagined = part.chances - share * whole.chances
        imagined_square = (1 - 2 * share) * part.chances + share**2 * whole.chances
        mean, mean_square = (
            (counts * self._means(real) + self._imagined * self._means(unreal))
            / (counts + 2 * self._imagined)
            for real, unreal in ((values, imagined), (values**2, imagined_square))
        )
        floor = (mean_square - mean**2) / counts
        plain, floored = (
            float(self._areas**2 * self._unseen @ np.maximum(observed, floor * ((counts == 1) | doubted)))
            for doubted in (False, self._one_sided | doubt_all)
        )
        return plain, floored
