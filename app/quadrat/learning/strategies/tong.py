"""Tong and Koller's rule: ask what lies nearest to any hyperplane."""

import numpy as np

from quadrat.arrays import Array
from quadrat.learning.classifiers.svm import Svm
from quadrat.learning.strategies.protocol import QueryContext, Strategy, highest
from quadrat.learning.strategies.random import Random


class Tong(Strategy):
    def choose(self, query: QueryContext, count: int) -> Array:
        classifier, features = query.classifier, query.pool.features
        if classifier is None or len(classifier.codes) < 2:
            return Random().choose(query, count)
        if isinstance(classifier, Svm):
            return highest(-np.abs(classifier.decisions(features)).min(axis=1), count)
        return highest(-classifier.margins(features), count)
