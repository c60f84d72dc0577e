"""Breaking ties: ask where the two likeliest classes are closest."""

from quadrat.arrays import Array
from quadrat.learning.chances import lead
from quadrat.learning.classifier import Classifier
from quadrat.learning.strategies.protocol import Situation, highest
from quadrat.learning.strategies.started import Started


class Margin(Started):
    def go_on(self, situation: Situation, classifier: Classifier, count: int) -> Array:
        return highest(-lead(classifier.probabilities(situation.pool.features)), count)
