"""Tidying a class map: a majority filter, then a minimum mapping unit.

Nodata never votes, never spreads and never gets a class.
"""

import math
from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array, ClassCodes, byte_counts
from quadrat.features.patches import number_patches
from quadrat.legend import NO_CLASS
from quadrat.messages import QuadratError

MAX_MAJORITY_SIZE = 15
MAX_MINIMUM_PIXELS = 1000
# How far large patches grow into small ones. The bound lets a tile be cleaned on its own.
_REACH = 32


@dataclass(frozen=True)
class Cleanup:
    majority_size: int = 0
    """The odd side of the square whose commonest class each pixel takes; 0 or 1 for none."""
    minimum_pixels: int = 0
    """Smaller patches, of pixels joined by their sides, go to the patches around them."""

    def __post_init__(self) -> None:
        if self.majority_size not in (0, *range(1, MAX_MAJORITY_SIZE + 1, 2)):
            raise QuadratError(
                "A majority filter cannot be {size} pixels wide. Choose an odd number from 3 to {limit}.",
                size=self.majority_size,
                limit=MAX_MAJORITY_SIZE,
            )
        if not 0 <= self.minimum_pixels <= MAX_MINIMUM_PIXELS:
            raise QuadratError(
                "The minimum mapping unit cannot be {pixels} pixels. Choose a number from 2 to {limit:,}.",
                pixels=self.minimum_pixels,
                limit=MAX_MINIMUM_PIXELS,
            )

    @property
    def halo(self) -> int:
        """With this margin around a tile, the tile comes out as it does in the whole map."""
        # A patch that is large enough shows as much within `minimum_pixels - 1` steps of any of its pixels.
        sieve = (
            self.minimum_pixels - 1 + _REACH + 4 * math.isqrt(self.minimum_pixels)
            if self.minimum_pixels > 1
            else 0
        )
        return self.majority_size // 2 + sieve

    def apply(self, codes: ClassCodes) -> ClassCodes:
        """The tidied (rows, columns) uint8 codes; the input is left as it is."""
        if self.majority_size > 1:
            codes = _majority(codes, self.majority_size)
        if self.minimum_pixels > 1:
            codes = _absorb_small_patches(codes, self.minimum_pixels)
        return codes


def _majority(codes: ClassCodes, size: int) -> ClassCodes:
    height, width = codes.shape
    padded = np.pad(codes, size // 2, constant_values=NO_CLASS)
    best = np.zeros(codes.shape, np.uint16)
    for code in np.flatnonzero(byte_counts(codes)[1:]) + 1:
        member = (padded == np.uint8(code)).view(np.uint8)
        down = sum(member[shift : shift + height] for shift in range(size))
        votes = sum(np.asarray(down)[:, shift : shift + width] for shift in range(size))
        # Votes in the high byte and the inverted code in the low one: one maximum finds both.
        np.maximum(best, np.asarray(votes, np.uint16) << 8 | np.uint16(255 - code), out=best)
    own_votes = np.zeros(codes.shape, np.uint8)
    for row, column in np.ndindex(size, size):
        own_votes += (padded[row : row + height, column : column + width] == codes).view(np.uint8)
    outvoted = (own_votes < best >> 8) & (codes != NO_CLASS)
    return np.where(outvoted, ~best.astype(np.uint8), codes)


def _absorb_small_patches(codes: ClassCodes, minimum_pixels: int) -> ClassCodes:
    """Large patches grow a pixel a step, so whatever they take stays joined to them."""
    original = np.pad(codes, 1, constant_values=NO_CLASS)
    patches = number_patches(original)[0].ravel()
    small = np.bincount(patches) < minimum_pixels
    small[0] = False
    waiting = np.flatnonzero(small[patches])
    grown = original.flatten()
    grown[waiting] = NO_CLASS
    width = original.shape[1]
    for _ in range(_REACH):
        taken = commonest(*(grown[waiting + step] for step in (-width, -1, 1, width)))
        if not taken.any():
            break
        grown[waiting] = taken
        waiting = waiting[taken == NO_CLASS]
    grown[waiting] = original.ravel()[waiting]
    codes = grown.reshape(original.shape)[1:-1, 1:-1]
    return _merge_small_patches(codes, minimum_pixels) if len(waiting) else codes


def _merge_small_patches(codes: ClassCodes, minimum_pixels: int) -> ClassCodes:
    """Where no large patch is in reach, each small one joins its largest neighbour until none is left."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    patches = number_patches(codes)[0]
    sizes = np.bincount(patches.ravel())
    classes, owners = np.zeros(len(sizes), np.int64), np.arange(len(sizes))
    classes[patches] = codes
    borders = np.hstack(
        [
            [lines[1:][edge], lines[:-1][edge]]
            for lines in (patches, patches.T)
            for edge in [lines[1:] != lines[:-1]]
        ]
    )
    # The smallest go first, so that speckle joins its surroundings before those are judged.
    least = 2
    while (borders := borders[:, borders.all(axis=0) & (sizes[borders].min(axis=0) < minimum_pixels)]).size:
        # Neighbours differ in class, so their ranks never tie, and no two swap their classes.
        ranks = sizes.clip(max=least) * 256 + classes
        best = ranks.copy()
        np.maximum.at(best, borders.ravel(), ranks[borders[::-1].ravel()])
        if not (moving := (sizes < least) & (best > ranks)).any():
            least = min(2 * least, minimum_pixels)
            continue
        classes[moving] = best[moving] % 256
        alike = classes[borders[0]] == classes[borders[1]]
        links = coo_array((np.ones(alike.sum()), tuple(borders[:, alike])), shape=(len(sizes),) * 2)
        count, merged = connected_components(links, directed=False)
        classes, before = np.zeros(count, np.int64), classes
        classes[merged] = before
        sizes, owners, borders = (
            np.bincount(merged, sizes).astype(int),
            merged[owners],
            merged[borders[:, ~alike]],
        )
    return np.asarray(classes[owners].astype(np.uint8)[patches])


def commonest(first: Array, second: Array, third: Array, fourth: Array) -> Array:
    """The commonest class of four uint8 arrays at each position; nodata only where all four are."""
    choices = (
        first * ((first == second) | (first == third) | (first == fourth)),
        second * ((second == third) | (second == fourth)),
        third * (third == fourth),
        first,
        second,
        third,
        fourth,
    )
    winner = np.zeros_like(first)
    for choice in choices:
        winner += choice * (winner == NO_CLASS)
    return winner
