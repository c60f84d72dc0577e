"""Three-way decisions on an image: each round's buffer is a fresh sample of the scene."""

import numpy as np

from quadrat.arrays import Array
from quadrat.learning.chances import entropy
from quadrat.learning.classifier import Classifier
from quadrat.learning.distances import cluster_centres
from quadrat.learning.strategies.protocol import Situation
from quadrat.learning.strategies.started import Started, some_rows
from quadrat.learning.three_regions import ask_by_region

_BUFFERED_A_QUESTION = 20
_MOST_BUFFERED = 2000
_FIRST_LOOK = 10
_QUESTIONS_A_CONFIRMATION = 5


class ThreeWay(Started):
    def choose(self, situation: Situation, count: int) -> Array:
        classifier, own = situation.classifier, situation.labelled.pixels >= 0
        if classifier is None or len(classifier.codes) < 2 or own.all():
            return super().choose(situation, count)
        # The doubts of a model from another scene say little until it has seen this one's typical pixels.
        if (missing := _FIRST_LOOK - own.sum()) > 0:
            rows = some_rows(situation, max(count, _MOST_BUFFERED))
            centres = cluster_centres(situation.pool.features[rows], max(count, missing), situation.random)
            return situation.random.permutation(rows[centres])[:count]
        rows = self.ask_answerable(situation, classifier, count)
        checks = np.setdiff1d(_confirmations(situation, classifier, count // _QUESTIONS_A_CONFIRMATION), rows)
        return np.concatenate([checks, rows])[:count]

    def go_on(self, situation: Situation, classifier: Classifier, count: int) -> Array:
        rows = some_rows(situation, max(count, min(_BUFFERED_A_QUESTION * count, _MOST_BUFFERED)))
        features = situation.pool.features[rows]
        entropies = entropy(classifier.probabilities(features))
        return rows[ask_by_region(features, entropies, count, situation.random)]


def _confirmations(situation: Situation, classifier: Classifier, count: int) -> Array:
    """The surest pixel of some of the classes that are on the map only because of carried labels."""
    labelled = situation.labelled
    mapped, confidence = classifier.predict_with_confidence(situation.pool.features)
    unconfirmed = situation.random.permutation(np.setdiff1d(mapped, labelled.codes[labelled.pixels >= 0]))
    return np.array([(confidence * (mapped == code)).argmax() for code in unconfirmed[:count]], np.int64)
