"""Breaking ties: ask where the two likeliest classes are closest."""

from quadrat.arrays import Array
from quadrat.learning.classifiers.protocol import Classifier
from quadrat.learning.probabilities import lead
from quadrat.learning.strategies.protocol import QueryContext
from quadrat.learning.strategies.started import Started, highest_unalike


class Margin(Started):
    def go_on(self, query: QueryContext, classifier: Classifier, count: int) -> Array:
        features = query.pool.features
        return highest_unalike(features, -lead(classifier.probabilities(features)), count, query.random)
