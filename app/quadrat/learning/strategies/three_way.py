"""Three-way decisions on an image: each round's buffer is a fresh sample of the scene."""

import numpy as np

from quadrat.arrays import Array
from quadrat.learning.classifiers.protocol import Classifier
from quadrat.learning.distances import cluster_centres
from quadrat.learning.probabilities import entropy
from quadrat.learning.strategies.protocol import QueryContext
from quadrat.learning.strategies.started import Started, some_rows
from quadrat.learning.three_regions import ask_by_region

_BUFFERED_A_QUESTION = 20
_MOST_BUFFERED = 2000
_FIRST_LOOK = 10
_QUESTIONS_A_CONFIRMATION = 5


class ThreeWay(Started):
    def choose(self, query: QueryContext, count: int) -> Array:
        classifier, own = query.classifier, query.labelled.pixels >= 0
        if classifier is None or len(classifier.codes) < 2 or own.all():
            return super().choose(query, count)
        # The doubts of a model from another scene say little until it has seen this one's typical pixels.
        if (missing := _FIRST_LOOK - own.sum()) > 0:
            rows = some_rows(query, max(count, _MOST_BUFFERED))
            centres = cluster_centres(query.pool.features[rows], max(count, missing), query.random)
            return query.random.permutation(rows[centres])[:count]
        rows = self.ask_answerable(query, classifier, count)
        checks = np.setdiff1d(_confirmations(query, classifier, count // _QUESTIONS_A_CONFIRMATION), rows)
        return np.concatenate([checks, rows])[:count]

    def go_on(self, query: QueryContext, classifier: Classifier, count: int) -> Array:
        rows = some_rows(query, max(count, min(_BUFFERED_A_QUESTION * count, _MOST_BUFFERED)))
        features = query.pool.features[rows]
        entropies = entropy(classifier.probabilities(features))
        return rows[ask_by_region(features, entropies, count, query.random)]


def _confirmations(query: QueryContext, classifier: Classifier, count: int) -> Array:
    """The surest pixel of some of the classes that are on the map only because of carried labels."""
    labelled = query.labelled
    mapped, confidence = classifier.predict_with_confidence(query.pool.features)
    unconfirmed = query.random.permutation(np.setdiff1d(mapped, labelled.codes[labelled.pixels >= 0]))
    return np.array([(confidence * (mapped == code)).argmax() for code in unconfirmed[:count]], np.int64)
