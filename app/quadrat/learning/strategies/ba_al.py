"""The default strategy: Ba-AL's three ideas, made to pay off for each question asked."""

import numpy as np

from quadrat.arrays import Array
from quadrat.learning.distances import squared_distances
from quadrat.learning.strategies.clustered_start import is_starting, next_centres
from quadrat.learning.strategies.protocol import Situation, Strategy

_LONGEST_START = 30


class BaAl(Strategy):
    def choose(self, situation: Situation, count: int) -> Array:
        pool, classifier = situation.pool, situation.classifier
        if classifier is None or is_starting(situation, _LONGEST_START):
            return next_centres(situation, count, np.arange(len(pool.pixels)))
        asked = np.vstack([situation.labelled.features, situation.unanswered.features])
        nearest = squared_distances(pool.features, asked).min(axis=1)
        doubt = 1 / (classifier.margins(pool.features) + 0.2)
        rows: list[int] = []
        for _ in range(count):
            value = np.sqrt(nearest) * doubt
            value[rows] = -1
            rows.append(int(value.argmax()))
            nearest = np.minimum(nearest, squared_distances(pool.features, pool.features[rows[-1:]])[:, 0])
        return np.array(rows)
