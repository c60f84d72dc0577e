"""Breaking ties: ask where the two likeliest classes are closest."""

from quadrat.arrays import Array
from quadrat.learning.chances import lead
from quadrat.learning.classifier import Classifier
from quadrat.learning.strategies.protocol import Situation
from quadrat.learning.strategies.started import Started, highest_unalike


class Margin(Started):
    def go_on(self, situation: Situation, classifier: Classifier, count: int) -> Array:
        features = situation.pool.features
        return highest_unalike(features, -lead(classifier.probabilities(features)), count, situation.random)
