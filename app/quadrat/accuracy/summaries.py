"""Intervals for the figures that sum up a whole matrix, derived from the intervals of their parts.

Half-widths are combined side by side, so a lopsided interval stays lopsided (the method of variance
estimates recovery of Zou and Donner, 2008).
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.accuracy.intervals import UNKNOWN, Interval
from quadrat.arrays import Array


def f1_interval(iou: Interval) -> Interval:
    """F1 is a rising function of IoU, so the bounds carry over exactly."""
    estimate, low, high = (2 * share / (1 + share) for share in (iou.estimate, iou.low, iou.high))
    return Interval(estimate, 2 * iou.margin / (1 + iou.estimate) ** 2, low, high)


def mean_interval(intervals: Iterable[Interval], classes_per_pixel: int) -> Interval:
    """The mean over the classes that have a figure.

    `classes_per_pixel` is how many of these figures one sample pixel can bear on: one producer's accuracy,
    but the IoU of two classes.
    """
    known = np.array([each for each in intervals if not math.isnan(each.estimate)])
    if not len(known):
        return UNKNOWN
    estimates, margins, lows, highs = known.T
    margin, rise = (
        _summed(widths, classes_per_pixel) / len(known) for widths in (margins, highs - estimates)
    )
    mean = float(estimates.mean())
    # A sample tends to overlook the misses of every rare class at once, so all may fall together.
    return Interval(mean, margin, float(lows.mean()), mean + rise)


def kappa_interval(matrix: ConfusionMatrix, overall: Interval) -> Interval:
    """The bounds are Kappa at the bounds of overall accuracy, with errors of the kinds that were seen."""
    if math.isnan(kappa := matrix.kappa):
        return UNKNOWN
    shares = matrix.shares
    rows, errors = shares.sum(axis=1), shares - np.diag(shares.diagonal())
    if not errors.any():
        errors = np.outer(rows, rows) * (1 - np.eye(len(rows)))

    def at(accuracy: float) -> float:
        scaled = errors * (1 - accuracy) / errors.sum()
        columns = rows - scaled.sum(axis=1) + scaled.sum(axis=0)
        # The errors that were not seen may be of other kinds, which leave the classes' shares as they are.
        by_chance = np.minimum([rows @ columns, rows @ shares.sum(axis=0)], 1 - 1e-12)
        candidates = (accuracy - by_chance) / (1 - by_chance)
        return float(candidates[np.abs(candidates - kappa).argmax()].clip(-1, 1))

    margin = overall.margin / (1 - float(rows @ shares.sum(axis=0)))
    return Interval(kappa, margin, min(at(overall.low), kappa), max(at(overall.high), kappa))


def disagreement_intervals(
    matrix: ConfusionMatrix, overall: Interval, areas: Sequence[Interval]
) -> tuple[Interval, Interval]:
    """Quantity and allocation disagreement. `areas` are the classes' true areas, in the matrix's order."""
    estimates, margins, lows, highs = np.array(areas).T / matrix.counts.sum()
    surplus = matrix.shares.sum(axis=1) - matrix.shares.sum(axis=0)
    least, most = surplus - (highs - estimates), surplus + (estimates - lows)
    nearest, farthest = np.abs(np.clip(0, least, most)), np.maximum(np.abs(least), np.abs(most))
    # Noise alone raises a sum of absolute values, so every class is allowed to fall at once.
    fall = float((np.abs(surplus) - nearest).sum()) / 2
    rise, margin = (_summed(widths, 2) / 2 for widths in (farthest - np.abs(surplus), margins))
    quantity, allocation = matrix.quantity_disagreement, matrix.allocation_disagreement
    # The two add up to the overall error. An unseen error can raise that and lower the quantity at once.
    least_error, most_error = 1 - overall.high, 1 - overall.low
    low, high = max(quantity - fall, 0), max(min(quantity + rise, most_error), quantity)
    bounds = min(max(least_error - high, 0), allocation), max(most_error - low, allocation)
    return Interval(quantity, margin, low, high), Interval(allocation, overall.margin + margin, *bounds)


def _summed(widths: Array, classes_per_pixel: int) -> float:
    """The half-width of a sum. Its variance is at most `classes_per_pixel` times that of its terms."""
    return min(math.sqrt(classes_per_pixel * float(widths @ widths)), float(widths.sum()))
