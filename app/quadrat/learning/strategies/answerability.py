"""How likely a person is to name a pixel, learned from which questions met "can't tell"."""

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.learning.distances import squared_distances
from quadrat.learning.reduction import ranks_within
from quadrat.learning.strategies.protocol import QueryContext

_MOST_QUESTIONS = 600
_USUAL_CHANCE, _USUAL_FALL_WITH_ROUGHNESS = 0.8, 1.0
_GAMMA, _NOISE = 3, 2
_LEAST_CHANCE = 0.05


def is_near_edge(query: QueryContext) -> Mask:
    """Which pixels of the pool are in the rougher half of those that resemble the same label.

    One limit for the whole scene would shut out every class that is rough or narrow, such as trees and roads.
    """
    roughness, labelled = query.pool.roughness, query.labelled.features
    kinds = np.zeros(len(roughness), np.int64)
    if len(labelled):
        kinds = squared_distances(query.pool.features, labelled).argmin(axis=1)
    order, ranks = np.argsort(roughness, kind="stable"), np.empty(len(kinds))
    ranks[order] = ranks_within(kinds[order])
    # Every pixel of a table is equally rough.
    return np.asarray((ranks >= np.bincount(kinds)[kinds] / 2) & (np.ptp(roughness) > 0))


def answer_probabilities(query: QueryContext) -> Array:
    """For each pixel of the pool: a Gaussian process over its features and its roughness.

    It starts from a liking for the insides of patches, which wears off if rough pixels get answers too.
    """
    pool, labelled, unanswered = query.pool, query.labelled, query.unanswered
    asked = np.flatnonzero(labelled.rounds >= 0)
    answered = np.r_[np.ones(len(asked)), np.zeros(len(unanswered.pixels))]
    rows = query.random.permutation(len(answered))[:_MOST_QUESTIONS]
    features = np.vstack([labelled.features[asked], unanswered.features])[rows]
    roughness = np.r_[labelled.roughness[asked], unanswered.roughness][rows]

    def likeness(others: Array, their_roughness: Array) -> Array:
        alike: Array = 0.3 + 5 * np.outer(their_roughness - 0.5, roughness - 0.5)
        # With no refusal to place, familiar pixels must not look better than unfamiliar ones.
        if len(unanswered.pixels):
            alike += np.exp(-_GAMMA * squared_distances(others, features).clip(max=10))
        return alike

    surprises = answered[rows] - _usual(roughness)
    coefficients = np.linalg.solve(likeness(features, roughness) + _NOISE * np.eye(len(rows)), surprises)
    probabilities: Array = _usual(pool.roughness) + likeness(
        pool.features, pool.roughness
    ) @ coefficients.astype(np.float32)
    return probabilities.clip(_LEAST_CHANCE, 1)


def _usual(roughness: Array) -> Array:
    return _USUAL_CHANCE - _USUAL_FALL_WITH_ROUGHNESS * (roughness - 0.5)
