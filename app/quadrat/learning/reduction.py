"""Makes a training set of bounded size out of any number of labels, in which every region has a say."""

import numpy as np

from quadrat.arrays import Array

_FEWEST_A_CLASS = 10


def fair_rows(codes: Array, groups: Array, limit: int, random: np.random.Generator) -> Array:
    """At most `limit` rows, ascending. Large classes give up labels first, and within them large groups."""
    if len(codes) <= limit:
        return np.arange(len(codes))
    order = random.permutation(len(codes))
    order = order[np.argsort(ranks_within(regions(codes, groups)[order]), kind="stable")]
    order = order[np.argsort(ranks_within(codes[order]), kind="stable")]
    return np.sort(order[:limit])


def random_rows(codes: Array, limit: int, random: np.random.Generator) -> tuple[Array, Array]:
    """About `limit` rows, ascending, and weights under which each class keeps its share of the labels."""
    order = random.permutation(len(codes))
    totals = np.bincount(codes)
    shares = totals * min(limit / len(codes), 1)
    quotas = np.clip(np.rint(shares), np.minimum(totals, _FEWEST_A_CLASS), None)
    rows = np.sort(order[ranks_within(codes[order]) < quotas[codes[order]]])
    return rows, shares[codes[rows]] / quotas[codes[rows]]


def regions(codes: Array, groups: Array) -> Array:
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


def region_weights(codes: Array, groups: Array, step: float = 3, heaviest: float = 10) -> Array:
    """1 for a single answer, and less for each pixel of a region, since its pixels repeat each other.

    A region counts as one answer for each `step` pixels of its side, and as no more than `heaviest`.
    """
    _, member_of, sizes = np.unique(regions(codes, groups), return_inverse=True, return_counts=True)
    weights: Array = (np.clip(np.sqrt(sizes) / step, 1, heaviest) / sizes)[member_of]
    return weights
