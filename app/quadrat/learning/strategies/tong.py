"""Tong and Koller's rule: ask what lies nearest to any hyperplane."""

import numpy as np

from quadrat.arrays import Array
from quadrat.learning.strategies.protocol import Situation, Strategy, highest
from quadrat.learning.strategies.random import Random
from quadrat.learning.svm import Svm


class Tong(Strategy):
    def choose(self, situation: Situation, count: int) -> Array:
        classifier, features = situation.classifier, situation.pool.features
        if classifier is None or len(classifier.codes) < 2:
            return Random().choose(situation, count)
        if isinstance(classifier, Svm):
            return highest(-np.abs(classifier.decisions(features)).min(axis=1), count)
        return highest(-classifier.margins(features), count)
