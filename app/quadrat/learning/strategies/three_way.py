"""Three-way decisions on an image: each round's buffer is a fresh sample of the scene."""

from quadrat.arrays import Array
from quadrat.learning.chances import entropy
from quadrat.learning.classifier import Classifier
from quadrat.learning.strategies.protocol import Situation
from quadrat.learning.strategies.started import Started, some_rows
from quadrat.learning.three_regions import ask_by_region

_BUFFERED_A_QUESTION = 20
_MOST_BUFFERED = 2000


class ThreeWay(Started):
    def choose(self, situation: Situation, count: int) -> Array:
        classifier = situation.classifier
        # A model carried from another scene is the start.
        if classifier is not None and len(classifier.codes) > 1 and (situation.labelled.pixels < 0).any():
            return self.go_on(situation, classifier, count)
        return super().choose(situation, count)

    def go_on(self, situation: Situation, classifier: Classifier, count: int) -> Array:
        rows = some_rows(situation, max(count, min(_BUFFERED_A_QUESTION * count, _MOST_BUFFERED)))
        features = situation.pool.features[rows]
        entropies = entropy(classifier.probabilities(features))
        return rows[ask_by_region(features, entropies, count, situation.random)]
