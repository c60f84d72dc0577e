"""Where samples are dense, and which lie on the rims of their clusters.

Everything here is quadratic in the samples, so callers hand in a bounded number.
"""

from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, FeatureRows, Mask
from quadrat.learning.distances import squared_distances

_NEIGHBOUR_SHARE = 0.02
_ROWS_FOR_CUTOFF = 500
BOUNDARY_SHARE = 0.35
_LARGEST_Z_SCORE = 2.5
_NEIGHBOURS = 10
_LARGEST_OUTLIER_FACTOR = 1.5


class Peaks(NamedTuple):
    density: Array
    """How many other samples lie within the cutoff distance."""
    clusters: Array


def density_peaks(features: FeatureRows, cluster_count: int) -> Peaks:
    """The clustering of Rodriguez and Laio (2014), with a cutoff that takes in 2% of all pairs."""
    squares = _between(features)
    some = squares[:: max(1, len(squares) // _ROWS_FOR_CUTOFF)]
    density = (squares <= np.quantile(some, _NEIGHBOUR_SHARE, method="lower")).sum(axis=1)
    order = np.argsort(-density, kind="stable")
    parents, gaps = np.zeros(len(order), np.int64), np.zeros(len(order))
    for rank, row in enumerate(order[1:], 1):
        parents[row] = order[squares[row, order[:rank]].argmin()]
        gaps[row] = squares[row, parents[row]] ** 0.5
    products = density * gaps
    products[order[0]] = np.inf
    centres = np.argsort(-products, kind="stable")[:cluster_count]
    clusters = np.full(len(order), -1)
    clusters[centres] = np.arange(len(centres))
    for row in order[clusters[order] < 0]:
        clusters[row] = clusters[parents[row]]
    return Peaks(density, clusters)


def boundary_samples(peaks: Peaks, order: Array) -> Mask:
    """In each cluster, the share of samples that come first in `order`, less the outliers of density."""
    chosen = np.zeros(len(order), bool)
    for cluster in np.unique(peaks.clusters):
        members = order[peaks.clusters[order] == cluster]
        density = peaks.density[members]
        usual = np.abs(density - density.mean()) <= _LARGEST_Z_SCORE * density.std()
        count = int(BOUNDARY_SHARE * len(members))
        chosen[members[:count]] = usual[:count]
    return chosen


def transfer_lengths(features: FeatureRows) -> Array:
    """Cao's (2020) measure: the distances to the nearest neighbours, each weighted by its own share."""
    lengths = _neighbours(features)[1]
    weighted: Array = np.square(lengths).sum(axis=1) / (lengths.sum(axis=1) + 1e-30)
    return weighted


def outliers(features: FeatureRows) -> Mask:
    """By the local outlier factor of Breunig and others (2000)."""
    if len(features) <= _NEIGHBOURS:
        return np.zeros(len(features), bool)
    rows, lengths = _neighbours(features)
    # The addend keeps a heap of identical samples from making outliers of all around it.
    reach = np.maximum(lengths, lengths.max(axis=1)[rows]).mean(axis=1) + 0.1 * lengths.mean() + 1e-30
    stray: Mask = reach * (1 / reach[rows]).mean(axis=1) > _LARGEST_OUTLIER_FACTOR
    return stray


def _neighbours(features: FeatureRows) -> tuple[Array, Array]:
    squares, count = _between(features), min(_NEIGHBOURS, len(features) - 1)
    rows = np.argpartition(squares, count, axis=1)[:, :count]
    return rows, np.sqrt(np.take_along_axis(squares, rows, axis=1))


def _between(features: FeatureRows) -> Array:
    """No sample is its own neighbour."""
    squares = squared_distances(features, features)
    np.fill_diagonal(squares, np.inf)
    return squares
