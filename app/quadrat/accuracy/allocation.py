"""How large a stratified sample must be, and how it is shared among the strata."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from quadrat.accuracy.design import MAX_SAMPLE_SIZE, USUAL_MINIMUM, Allocation, Design
from quadrat.accuracy.intervals import Z_95
from quadrat.accuracy.strata import Frame, Stratum
from quadrat.arrays import Array
from quadrat.messages import QuadratError

USUAL_ACCURACY = 0.8
USUAL_MARGIN = 0.05
# One answer says nothing of a stratum's variance.
_FEWEST = 2
# Two or three answers in a doubtful stratum too often agree, and then hide its variance.
_FEWEST_IN_A_PART = 4
# Sharing out as if for a better map costs a poor one little, and gains a good one much.
_HOPED_ACCURACY = 0.9


def least_per_class(frame: Frame, design: Design) -> int:
    """The design's minimum, lowered until the sample is large enough for it."""
    minimum = min(design.minimum, design.size) if design.allocation == Allocation.MINIMUM else 0
    sizes = np.array(list(frame.by_class().sizes.values()))
    too_many = bisect_left(
        range(minimum + 1), True, key=lambda least: np.minimum(sizes, least).sum() > design.size
    )
    return max(too_many - 1, _FEWEST)


def suited(frame: Frame, design: Design) -> Frame:
    """A class that gets too few answers to be split is one stratum, under the number of its first."""
    whole = frame.by_class()
    counts, strata = allocate(whole, design), dict[int, Stratum]()
    for code, numbers in frame.members.items():
        if counts[code] >= _FEWEST_IN_A_PART * len(numbers) or len(numbers) == 1:
            strata |= {number: frame.strata[number] for number in numbers}
        else:
            strata[numbers[0]] = whole.strata[code]
    return replace(frame, strata=strata)


def allocate(frame: Frame, design: Design, already: Mapping[int, int] = {}) -> dict[int, int]:
    """The sample's pixels in each stratum: never more than it has, nor fewer than two or than `already`."""
    if not 0 < design.size <= MAX_SAMPLE_SIZE:
        raise QuadratError(
            "A sample holds from 1 to {limit:,} pixels. Choose a size in that range.", limit=MAX_SAMPLE_SIZE
        )
    numbers, sizes = list(frame.strata), _sizes(frame)
    least = {
        number: _FEWEST_IN_A_PART if len(own) > 1 else _FEWEST
        for own in frame.members.values()
        for number in own
    }
    floors = np.minimum([max(least[number], already.get(number, 0)) for number in numbers], sizes)
    weights = sizes * (_spreads(frame, _HOPED_ACCURACY) if design.allocation == Allocation.MINIMUM else 1)
    if frame.of_parcels:
        # Halfway between what suits the accuracy by count and what suits that by area.
        weights = weights * np.sqrt([own.area / own.pixels for own in frame.strata.values()])
    classes = [np.isin(numbers, members) for members in frame.members.values()]
    class_weights, class_floors, class_sizes = (np.array(classes) @ each for each in (weights, floors, sizes))
    class_floors = class_floors.clip(least_per_class(frame, design), class_sizes)
    if design.allocation == Allocation.EQUAL:
        class_weights = np.ones(len(classes))
    total = int(np.clip(design.size, class_floors.sum(), sizes.sum()))
    counts = np.zeros(len(numbers), np.int64)
    for own, count in zip(classes, _share_out(total, class_weights, class_floors, class_sizes), strict=True):
        counts[own] = _share_out(count, weights[own], floors[own], sizes[own])
    return dict(zip(numbers, counts.tolist(), strict=True))


def expected_margin(frame: Frame, design: Design, expected_accuracy: float = USUAL_ACCURACY) -> float:
    """The half-width of overall accuracy's 95% interval, if the map is about that accurate."""
    frame = suited(frame, design)
    counts, sizes = np.array(list(allocate(frame, design).values())), _sizes(frame)
    variances = (sizes / sizes.sum() * _spreads(frame, expected_accuracy)) ** 2
    return Z_95 * math.sqrt(variances @ (1 / counts - 1 / sizes))


def proposed_size(
    frame: Frame,
    margin: float = USUAL_MARGIN,
    allocation: Allocation = Allocation.MINIMUM,
    minimum: int = USUAL_MINIMUM,
    expected_accuracy: float = USUAL_ACCURACY,
) -> int:
    """The smallest sample that is expected to reach `margin` under this allocation, and its minimum."""

    def is_enough(size: int) -> bool:
        return expected_margin(frame, Design(size, allocation, minimum), expected_accuracy) <= margin

    least = max(minimum if allocation == Allocation.MINIMUM else 0, _FEWEST)
    smallest = sum(min(least, size) for size in frame.by_class().sizes.values())
    sizes = range(min(smallest, MAX_SAMPLE_SIZE), MAX_SAMPLE_SIZE)
    return sizes.start + bisect_left(sizes, True, key=is_enough)


def _sizes(frame: Frame) -> Array:
    if not any(stratum.code != 0 for stratum in frame.strata.values()):
        raise QuadratError("The map has no classified pixel to validate. Label some pixels first.")
    return np.array(list(frame.sizes.values()))


def _spreads(frame: Frame, accuracy: float) -> Array:
    """The standard deviation of being right in each stratum.

    A map's confidence ranks its errors better than it counts them, so only the ratios of its odds are
    believed: all are scaled until the map has this accuracy.
    """
    doubts = np.array([stratum.doubt or 0.5 for stratum in frame.strata.values()])
    odds, sizes, low, high = doubts / (1 - doubts), _sizes(frame), -20.0, 20.0
    for _ in range(40):
        middle = (low + high) / 2
        right = 1 / (1 + odds * math.exp(middle))
        low, high = (middle, high) if right @ sizes > accuracy * sizes.sum() else (low, middle)
    return np.asarray(np.sqrt(right * (1 - right)))


def _share_out(total: int, weights: Array, floors: Array, ceilings: Array) -> Array:
    """Whole numbers that add up to `total`, as near to the weights' proportions as their bounds allow."""
    # The sum grows piecewise linearly with the factor, and bends where a part meets one of its bounds.
    bends = np.sort(np.r_[floors / weights, ceilings / weights])
    factor = np.interp(total, np.clip(bends[:, None] * weights, floors, ceilings).sum(axis=1), bends)
    exact = np.clip(factor * weights, floors, ceilings)
    counts: Array = exact.astype(np.int64)
    counts[np.argsort(counts - exact, kind="stable")[: total - counts.sum()]] += 1
    return counts
