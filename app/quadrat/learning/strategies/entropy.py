"""Uncertainty sampling: ask where the classes' chances are most even."""

from quadrat.arrays import Array
from quadrat.learning.classifiers.protocol import Classifier
from quadrat.learning.probabilities import entropy
from quadrat.learning.strategies.protocol import QueryContext
from quadrat.learning.strategies.started import Started, highest_unalike


class Entropy(Started):
    def go_on(self, query: QueryContext, classifier: Classifier, count: int) -> Array:
        features = query.pool.features
        return highest_unalike(features, entropy(classifier.probabilities(features)), count, query.random)
