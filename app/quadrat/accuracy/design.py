"""The design of a stratified random sample, and the drawing of its pixels."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from quadrat.arrays import Array, PixelIndices
from quadrat.legend import MAX_CLASSES
from quadrat.messages import Message

MAX_SAMPLE_SIZE = 100_000
USUAL_MINIMUM = 30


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


def _lottery(pixels: PixelIndices, seed: int, stream: int) -> Array:
    """SplitMix64's output at each position: distinct, and the same on every machine."""
    numbers = pixels.astype(np.uint64)
    numbers *= np.uint64(0x9E3779B97F4A7C15)
    numbers += np.random.SeedSequence([seed % 2**64, stream]).generate_state(1, np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        numbers ^= numbers >> np.uint64(shift)
        numbers *= np.uint64(factor)
    numbers ^= numbers >> np.uint64(31)
    return numbers
