"""Distances between samples, and the clusters that follow from them."""

import numpy as np

from quadrat.arrays import Array, FeatureRows

_ITERATIONS = 15


def squared_distances(left: Array, right: Array) -> Array:
    """(m, n) squared Euclidean distances between the rows of (m, features) and of (n, features)."""
    squares: Array = left @ (-2 * right).T
    squares += np.einsum("ij,ij->i", left, left)[:, None]
    squares += np.einsum("ij,ij->i", right, right)
    return np.maximum(squares, 0, out=squares)


def cluster_centres(
    features: FeatureRows, count: int, random: np.random.Generator, fixed: Array | None = None
) -> Array:
    """The rows nearest the centres of `count` k-means clusters, the largest cluster first.

    `fixed` are further centres that do not move, so that the new ones split what those explain badly.
    """
    if count >= len(features):
        return np.arange(len(features))
    explained = np.full(len(features), np.inf, np.float32)
    if fixed is not None and len(fixed):
        explained = squared_distances(features, fixed).min(axis=1)
    centres = features[_spread_seeds(features, count, random, explained)]
    for _ in range(_ITERATIONS):
        squares = squared_distances(features, centres)
        members = (squares.argmin(axis=1) == np.arange(count)[:, None]) & (squares.min(axis=1) <= explained)
        sizes = members.sum(axis=1)
        centres[sizes > 0] = (members.astype(np.float32) @ features)[sizes > 0] / sizes[sizes > 0, None]
    rows: list[int] = []
    for squares in squared_distances(centres[np.argsort(-sizes, kind="stable")], features):
        squares[rows] = np.inf
        rows.append(int(squares.argmin()))
    return np.array(rows)


def _spread_seeds(
    features: FeatureRows, count: int, random: np.random.Generator, nearest: Array
) -> list[int]:
    """The k-means++ draw, going on from the centres behind `nearest`."""
    rows = []
    for _ in range(count):
        odds = np.nan_to_num(nearest.astype(np.float64), posinf=1) + 1e-12
        rows.append(int(random.choice(len(features), p=odds / odds.sum())))
        nearest = np.minimum(nearest, np.square(features - features[rows[-1]]).sum(axis=1))
    return rows
