"""Accuracy where whole parcels are compared: by their count, and by their area."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from quadrat.accuracy.estimators import stratified_estimates
from quadrat.accuracy.intervals import UNKNOWN, Z_95, Interval, share_bounds
from quadrat.accuracy.strata import Frame, Stratum
from quadrat.arrays import Array, ClassCodes, Mask, groups
from quadrat.legend import MAX_CLASSES, NO_CLASS

_SIZE_LEVELS = 3
_FEWEST_IN_A_STRATUM = 4


class ParcelAccuracy(NamedTuple):
    by_count: Interval
    """The share of the parcels that have the right class."""
    by_area: Interval
    """The share of their area that has."""

    @staticmethod
    def of(mapped: Array, reference: Array, areas: Array) -> "ParcelAccuracy":
        """For parcels that are taken as drawn at random from many. Only those with both classes count."""
        counted = (mapped != NO_CLASS) & (reference != NO_CLASS)
        right, areas = (mapped == reference)[counted], areas[counted]
        return ParcelAccuracy(_weighted_share(right, np.ones(len(right))), _weighted_share(right, areas))


def share_by_count(
    strata: Mapping[int, Stratum], drawn_from: Array, mapped: Array, reference: Array
) -> Interval:
    """Overall accuracy from a stratified sample of parcels, in which every parcel counts alike."""
    counted = {number: own._replace(area=float(own.pixels)) for number, own in strata.items()}
    return stratified_estimates(counted, drawn_from, mapped, reference).overall


def size_strata(codes: ClassCodes, areas: Array, in_hectares: bool) -> tuple[Array, Frame]:
    """Each parcel's stratum, from 1, and their frame. A class is split into parts by the size of its parcels.

    A few large parcels hold much of the area, and a sample that missed them by chance would be far too sure
    of the accuracy by area. The cuts give each part an equal sum of the roots of its areas, which lies
    halfway between what suits the count and what suits the area.
    """
    numbers, strata = np.zeros(len(codes), np.uint8), dict[int, Stratum]()
    classes = list(groups(codes))
    for code, members in classes:
        members = members[np.argsort(areas[members], kind="stable")]
        levels = max(
            min(_SIZE_LEVELS, MAX_CLASSES // len(classes), len(members) // (3 * _FEWEST_IN_A_STRATUM)), 1
        )
        totals = np.sqrt(areas[members]).cumsum()
        cuts = np.searchsorted(totals, totals[-1] * np.arange(1, levels) / levels)
        for part in filter(len, np.split(members, cuts)):
            numbers[part] = number = len(strata) + 1
            strata[number] = Stratum(len(part), float(areas[part].sum()), code)
    return numbers, Frame(strata, in_hectares, of_parcels=True)


def _weighted_share(right: Mask, weights: Array) -> Interval:
    if not len(right):
        return UNKNOWN
    weights = weights / weights.sum()
    share = min(float(weights @ right), 1)
    # A large parcel draws the share toward itself, and so understates its own deviation.
    variance = float((np.square(weights * (right - share)) / (1 - weights).clip(1e-9)).sum())
    # The next parcel's weight would enter the variance squared, so this is their root mean square.
    typical = math.sqrt(np.square(weights).mean())
    return Interval(share, Z_95 * math.sqrt(variance), *share_bounds(share, variance, typical, typical))
