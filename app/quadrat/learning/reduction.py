"""Makes a training set of bounded size out of any number of labels."""

import numpy as np

from quadrat.arrays import Array, ClassCodes, PixelIndices

_FEWEST_A_CLASS = 10


def fair_rows(codes: ClassCodes, groups: Array, limit: int, random: np.random.Generator) -> Array:
    """At most `limit` rows, ascending. Large classes give up labels first, and within them large groups."""
    if len(codes) <= limit:
        return np.arange(len(codes))
    order = random.permutation(len(codes))
    order = order[np.argsort(ranks_within(regions(codes, groups)[order]), kind="stable")]
    order = order[np.argsort(ranks_within(codes[order]), kind="stable")]
    return np.sort(order[:limit])


def spread_rows(
    pixels: PixelIndices, codes: ClassCodes, width: int, limit: int, areas: Array | int = 1
) -> Array:
    """About `limit` rows, ascending, spread evenly over the labelled ground. Every class keeps a few.

    A grid is laid over the image, as fine as the limit allows, and each cell gives one label at random. So
    lone points all stay, while a large region gives labels in proportion to its area. `pixels` are flat
    indices in an image of this `width`. `areas` are the pixels that each label stands for.
    """
    if len(pixels) <= limit:
        return np.arange(len(pixels))
    kept = finer = random_order(pixels, areas)
    scarce = [kept[codes[kept] == code][:_FEWEST_A_CLASS] for code in np.flatnonzero(np.bincount(codes))]
    # No finer grid could hold so many labels in so few cells.
    side = 2 ** int(np.log2(len(pixels) / limit) / 2)
    while len(kept) > limit:
        rows, columns = np.divmod(pixels[kept], width)
        firsts = np.unique(rows // side * width + columns // side, return_index=True)[1]
        kept, finer, side = kept[np.sort(firsts)], kept, 2 * side
    return np.unique(np.concatenate([kept, finer[~np.isin(finer, kept)][: limit - len(kept)], *scarce]))


def random_order(keys: Array, weights: Array | int = 1) -> Array:
    """Positions in an order that looks random, but that other keys coming or going do not disturb.

    The chance of coming first is in proportion to the weight (Efraimidis and Spirakis 2006).
    """
    mixed = keys.astype(np.uint64)
    # The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return np.argsort(-np.log1p(-(mixed >> np.uint64(11)).astype(float) / 2**53) / weights)


def regions(codes: ClassCodes, groups: Array) -> Array:
    """A key for each group's labels of one class."""
    keys: Array = groups.astype(np.int64) * 256 + codes
    return keys


def ranks_within(keys: Array) -> Array:
    """For each entry, how many earlier ones have the same key."""
    order = np.argsort(keys, kind="stable")
    positions = np.arange(len(keys))
    starts = np.ones(len(keys), bool)
    starts[1:] = np.diff(keys[order]) != 0
    ranks = np.empty(len(keys), np.int64)
    ranks[order] = positions - np.maximum.accumulate(positions * starts)
    return ranks
