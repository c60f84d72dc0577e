"""A stratified random sample: how many pixels, how many in each stratum, and which."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from quadrat.accuracy.intervals import Z_95
from quadrat.arrays import Array
from quadrat.legend import MAX_CLASSES
from quadrat.messages import Message, QuadratError

MAX_SAMPLE_SIZE = 100_000
USUAL_MINIMUM = 30
USUAL_ACCURACY = 0.8
# One answer says nothing of a stratum's variance.
_FEWEST = 2


class Allocation(StrEnum):
    MINIMUM = "minimum"
    PROPORTIONAL = "proportional"
    EQUAL = "equal"

    @property
    def description(self) -> Message:
        return {
            Allocation.MINIMUM: Message("in proportion to area, with a minimum for each class"),
            Allocation.PROPORTIONAL: Message("in proportion to area"),
            Allocation.EQUAL: Message("equally among the classes"),
        }[self]


@dataclass(frozen=True)
class Design:
    size: int
    allocation: Allocation = Allocation.MINIMUM
    minimum: int = USUAL_MINIMUM
    """Pixels a class under `Allocation.MINIMUM`, as far as `size` allows."""
    seed: int = 0


def least_per_stratum(stratum_sizes: Mapping[int, int], design: Design) -> int:
    """The design's minimum, lowered until the sample is large enough for it."""
    minimum = min(design.minimum, design.size) if design.allocation == Allocation.MINIMUM else 0
    sizes = np.array(list(stratum_sizes.values()))
    too_many = bisect_left(
        range(minimum + 1), True, key=lambda least: np.minimum(sizes, least).sum() > design.size
    )
    return max(too_many - 1, _FEWEST)


def allocate(
    stratum_sizes: Mapping[int, int], design: Design, already: Mapping[int, int] | None = None
) -> dict[int, int]:
    """The sample's pixels in each stratum: never more than it has, nor fewer than two or than `already`."""
    if not 0 < design.size <= MAX_SAMPLE_SIZE:
        raise QuadratError(
            "A sample holds from 1 to {limit:,} pixels. Choose a size in that range.", limit=MAX_SAMPLE_SIZE
        )
    codes = [code for code, size in stratum_sizes.items() if size]
    if not codes:
        raise QuadratError("The map has no classified pixel to validate. Label some pixels first.")
    sizes = np.array([stratum_sizes[code] for code in codes])
    least = least_per_stratum(stratum_sizes, design)
    floors = np.minimum([max(least, (already or {}).get(code, 0)) for code in codes], sizes)
    weights = np.ones(len(codes)) if design.allocation == Allocation.EQUAL else sizes
    total = int(np.clip(design.size, floors.sum(), sizes.sum()))
    return dict(zip(codes, _share_out(total, weights, floors, sizes).tolist(), strict=True))


def expected_margin(
    stratum_sizes: Mapping[int, int], design: Design, expected_accuracy: float = USUAL_ACCURACY
) -> float:
    """The half-width of overall accuracy's 95% interval, if every class is about that accurate."""
    total = sum(stratum_sizes.values())
    spread = sum(
        (stratum_sizes[code] / total) ** 2 * (1 / count - 1 / stratum_sizes[code])
        for code, count in allocate(stratum_sizes, design).items()
    )
    return Z_95 * math.sqrt(spread * expected_accuracy * (1 - expected_accuracy))


def proposed_size(
    stratum_sizes: Mapping[int, int],
    margin: float = 0.05,
    allocation: Allocation = Allocation.MINIMUM,
    minimum: int = USUAL_MINIMUM,
    expected_accuracy: float = USUAL_ACCURACY,
) -> int:
    """The smallest sample that is expected to reach `margin` under this allocation, and its minimum."""

    def is_enough(size: int) -> bool:
        return expected_margin(stratum_sizes, Design(size, allocation, minimum), expected_accuracy) <= margin

    least = max(minimum if allocation == Allocation.MINIMUM else 0, _FEWEST)
    smallest = sum(min(least, size) for size in stratum_sizes.values())
    sizes = range(min(smallest, MAX_SAMPLE_SIZE), MAX_SAMPLE_SIZE)
    return sizes.start + bisect_left(sizes, True, key=is_enough)


def draw(
    pieces: Iterable[tuple[Array, Array]],
    stratum_sizes: Mapping[int, int],
    wanted: Mapping[int, int],
    seed: int,
) -> tuple[Array, Array]:
    """(pixels, their strata) in shuffled order, from a map given as pieces of (pixels, codes).

    The seed gives each pixel a lottery number, and each stratum's lowest numbers win. So the sample does not
    depend on how the map is cut up, and a larger one holds every smaller one.
    """
    # Only numbers that could win are kept; the slack is over eight standard deviations.
    highest = np.zeros(MAX_CLASSES + 1)
    for code, count in wanted.items():
        highest[code] = (count + 8 * math.sqrt(count) + 40) / stratum_sizes[code] * 2.0**64
    kept = []
    for pixels, codes in pieces:
        could_win = _lottery(pixels, seed, 0) < highest[codes]
        kept.append((pixels[could_win], codes[could_win]))
    pixels, codes = map(np.concatenate, zip(*kept, strict=True))
    ranking = np.argsort(_lottery(pixels, seed, 0))
    winners = np.concatenate([ranking[codes[ranking] == code][:count] for code, count in wanted.items()])
    # A second lottery, since low numbers in the first would give away the large strata.
    winners = winners[np.argsort(_lottery(pixels[winners], seed, 1))]
    return pixels[winners], codes[winners]


def _lottery(pixels: Array, seed: int, stream: int) -> Array:
    """SplitMix64's output at each position: distinct, and the same on every machine."""
    numbers = pixels.astype(np.uint64)
    numbers *= np.uint64(0x9E3779B97F4A7C15)
    numbers += np.random.SeedSequence([seed % 2**64, stream]).generate_state(1, np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        numbers ^= numbers >> np.uint64(shift)
        numbers *= np.uint64(factor)
    numbers ^= numbers >> np.uint64(31)
    return numbers


def _share_out(total: int, weights: Array, floors: Array, ceilings: Array) -> Array:
    """Whole numbers that add up to `total`, as near to the weights' proportions as their bounds allow."""
    low, high = 0.0, float((ceilings / weights).max())
    for _ in range(64):
        middle = (low + high) / 2
        too_few = np.clip(middle * weights, floors, ceilings).sum() < total
        low, high = (middle, high) if too_few else (low, middle)
    exact = np.clip(low * weights, floors, ceilings)
    counts: Array = exact.astype(np.int64)
    counts[np.argsort(counts - exact, kind="stable")[: total - counts.sum()]] += 1
    return counts
