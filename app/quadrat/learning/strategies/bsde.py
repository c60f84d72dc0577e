"""Boundary sampling with density entropy, of Hu Feng et al. (2024)."""

import numpy as np

from quadrat.arrays import Array
from quadrat.learning.classifiers.protocol import Classifier
from quadrat.learning.density import boundary_samples, density_peaks
from quadrat.learning.probabilities import entropy
from quadrat.learning.strategies.protocol import QueryContext
from quadrat.learning.strategies.started import Started, highest_unalike, some_rows

_MOST_CLUSTERED = 2000
_BETA = 0.1


def density_entropy(probabilities: Array, density: Array) -> Array:
    """Each pixel's score, from (pixels, classes) probabilities and the density of the pool around it."""
    scores: Array = entropy(probabilities) ** (1 - _BETA) * density**_BETA
    return scores


class Bsde(Started):
    """It clusters a fresh sample of fixed size each round, so a round costs the same on any scene."""

    def go_on(self, query: QueryContext, classifier: Classifier, count: int) -> Array:
        rows = some_rows(query, max(count, _MOST_CLUSTERED))
        features = query.pool.features[rows]
        peaks = density_peaks(features, len(classifier.codes))
        scores = density_entropy(classifier.probabilities(features), peaks.density)
        on_boundary = boundary_samples(peaks, np.argsort(peaks.density, kind="stable"))
        scores += on_boundary * (scores.max() + 1)
        return rows[highest_unalike(features, scores, count, query.random)]
