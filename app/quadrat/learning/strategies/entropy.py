"""Uncertainty sampling: ask where the classes' chances are most even."""

from quadrat.arrays import Array
from quadrat.learning.chances import entropy
from quadrat.learning.classifier import Classifier
from quadrat.learning.strategies.protocol import Situation
from quadrat.learning.strategies.started import Started, highest_unalike


class Entropy(Started):
    def go_on(self, situation: Situation, classifier: Classifier, count: int) -> Array:
        features = situation.pool.features
        return highest_unalike(features, entropy(classifier.probabilities(features)), count, situation.random)
