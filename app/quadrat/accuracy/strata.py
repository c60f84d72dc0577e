"""The strata of a map: its classes, each split by how sure the map is."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, ClassCodes, byte_counts
from quadrat.legend import MAX_CLASSES, NO_CLASS

PERCENTS = 101
LEVELS = 4
SUPPORT_HALO = 10
_NEAR_REACH = 2
_FEWEST_PIXELS = 50
# A map that is sure is still wrong now and then, and one that is lost is still often right.
_LEAST_DOUBT, _MOST_DOUBT = 0.005, 0.7


class Stratum(NamedTuple):
    pixels: int
    area: float
    code: int | None = None
    """The map's class all over it, 0 for ground left unclassified; None if it holds several."""
    doubt: float | None = None
    """The share of it that is expected to be wrong."""


@dataclass(frozen=True)
class Frame:
    """The ground that a sample is drawn from."""

    strata: Mapping[int, Stratum]
    in_hectares: bool
    """Otherwise areas are in pixels."""
    of_parcels: bool = False
    """Whole parcels are drawn, and a stratum's `pixels` are its parcels."""

    @property
    def sizes(self) -> dict[int, int]:
        return {number: stratum.pixels for number, stratum in self.strata.items()}

    @property
    def area(self) -> float:
        return sum(stratum.area for stratum in self.strata.values())

    @property
    def by_confidence(self) -> bool:
        return any(stratum.doubt is not None for stratum in self.strata.values())

    @property
    def members(self) -> dict[int, list[int]]:
        """The strata of each class. One that holds several classes stands alone, under a negative key."""
        members: dict[int, list[int]] = {}
        for number, stratum in self.strata.items():
            members.setdefault(-number if stratum.code is None else stratum.code, []).append(number)
        return members

    @property
    def table(self) -> Array:
        """The stratum of each value in the strata's raster. A class's parts may since have become one."""
        own = np.zeros(MAX_CLASSES + 1, np.uint8)
        own[list(self.strata)] = list(self.strata)
        return np.maximum.accumulate(own)

    def by_class(self) -> "Frame":
        """With each class's strata as one, under its code."""
        classes = {}
        for code, numbers in self.members.items():
            pixels, areas, _, doubts = zip(*(self.strata[number] for number in numbers), strict=True)
            doubt = None if None in doubts else float(np.average(doubts, weights=pixels))
            classes[code] = Stratum(sum(pixels), sum(areas), code, doubt)
        return replace(self, strata=classes)


def support(codes: ClassCodes, confidence: Array) -> Array:
    """How sure the map is around each pixel of its class, in percent from 1; 0 where `confidence` is.

    It is the mean confidence in that class over two squares, neighbours of other classes counting as 0.
    Errors gather along boundaries and in small patches, so this foretells them better than a pixel's own.
    """
    has_data = confidence > 0
    sums = np.zeros((2, *codes.shape), np.uint16)
    for code in np.flatnonzero(byte_counts(codes)).astype(np.uint8):
        is_own = codes == code
        for total, own in zip(sums, _square_sums(confidence * is_own), strict=True):
            total += own * is_own
    near, far = (
        np.divide(total, np.maximum(count, 1), dtype=np.float32)
        for total, count in zip(sums, _square_sums(has_data), strict=True)
    )
    return np.asarray(np.rint((near + far) / 2).clip(1, 100).astype(np.uint8) * has_data)


def _square_sums(values: Array) -> tuple[Array, Array]:
    """Over 5 and 21 pixels a side. For percentages they fit uint16."""
    padded, inset = np.pad(values.astype(np.uint16), SUPPORT_HALO), SUPPORT_HALO - _NEAR_REACH
    near, far = padded[inset:-inset, inset:-inset], padded
    for _ in range(2):
        near, far = _run_sums(near, 2 * _NEAR_REACH + 1).T, _run_sums(far, 2 * SUPPORT_HALO + 1).T
    return near, far


def _run_sums(lines: Array, length: int) -> Array:
    """Of each `length` lines in a row, by doubling."""
    if length == 1:
        return lines
    half = _run_sums(lines, length // 2)
    doubled: Array = half[: -(length // 2)] + half[length // 2 :]
    return doubled[:-1] + lines[length - 1 :] if length % 2 else doubled


def confidence_strata(counts: Array, levels: int = LEVELS) -> tuple[Array, dict[int, tuple[int, float]]]:
    """From the pixels at each (code, support): the stratum of each, and each stratum's code and doubt.

    Code 0 at a percent above 0 is ground left unclassified. Strata are numbered from 1, class by class.
    """
    counts = counts.copy()
    counts[NO_CLASS, 0] = 0
    codes = np.flatnonzero(counts.sum(axis=1)).tolist()
    doubts = (1 - np.arange(PERCENTS) / 100).clip(_LEAST_DOUBT, _MOST_DOUBT)
    table, described = np.zeros(counts.shape, np.uint8), dict[int, tuple[int, float]]()
    for code in codes[:MAX_CLASSES]:
        own = counts[code]
        for part in _best_parts(
            own, doubts, 1 if code == NO_CLASS else min(levels, MAX_CLASSES // len(codes))
        ):
            table[code, part] = number = len(described) + 1
            described[number] = code, float(np.average(doubts[part], weights=own[part]))
    table[NO_CLASS, 0] = 0
    return table, described


def _best_parts(counts: Array, doubts: Array, levels: int) -> list[slice]:
    """The runs of percents that would need the fewest answers under Neyman's allocation."""
    pixels, errors = (np.r_[0, np.cumsum(each)] for each in (counts, counts * doubts))
    size, wrong = (each - each[:, None] for each in (pixels, errors))
    # Each stratum costs a few answers however small it is, so one must earn its place.
    costs = np.sqrt(np.abs(wrong * (size - wrong))) + 0.002 * pixels[-1]
    costs[size < min(_FEWEST_PIXELS, pixels[-1])] = np.inf
    best, cuts = costs[0], [[0] for _ in pixels]
    for _ in range(levels - 1):
        split = best[:, None] + costs
        last = split.argmin(axis=0).tolist()
        cuts = [
            [*cuts[cut], cut] if split[cut, end] < best[end] else cuts[end] for end, cut in enumerate(last)
        ]
        best = np.minimum(best, split.min(axis=0))
    return [slice(*ends) for ends in zip(cuts[-1], [*cuts[-1][1:], PERCENTS], strict=True)]
