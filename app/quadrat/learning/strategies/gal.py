"""Cao's geometric active learning: ask about the rims of clusters, whatever the model thinks."""

from quadrat.arrays import Array
from quadrat.learning.classifier import Classifier
from quadrat.learning.density import transfer_lengths
from quadrat.learning.strategies.protocol import Situation
from quadrat.learning.strategies.started import Started, highest_unalike, some_rows

_MOST_MEASURED = 2000


class Gal(Started):
    def go_on(self, situation: Situation, classifier: Classifier, count: int) -> Array:
        rows = some_rows(situation, max(count, _MOST_MEASURED))
        features = situation.pool.features[rows]
        return rows[highest_unalike(features, transfer_lengths(features), count, situation.random)]
