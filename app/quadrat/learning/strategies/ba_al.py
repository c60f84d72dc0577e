"""The default strategy: Ba-AL's three ideas, made to pay off for each question asked.

A pixel's value w(x) is its distance from the nearest question so far, over its distance from the boundary.
The very highest values belong to freak pixels, so each question is instead the pixel whose answer would
take the most value from the others.
"""

from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.learning.classifiers.protocol import Classifier
from quadrat.learning.distances import squared_distances
from quadrat.learning.strategies.answerability import answer_probabilities, is_near_edge
from quadrat.learning.strategies.clustered_start import is_starting, next_centres
from quadrat.learning.strategies.protocol import LabelledFeatures, QueryContext, Strategy, highest

_LONGEST_START = 30
_LEAST_MARGIN = 0.2
_LEAST_BALANCE = 0.5
_SHORTLIST = 600
# A pixel near an edge is asked about only where nothing else would teach nearly as much.
_APPEAL_OF_AN_EDGE = 0.3
# A pixel is the twin of a question that cuts its distance from the others to this share.
_TWIN = 0.3
# Turns in every ten questions.
_EXPLORING, _SEARCHING, _FEEDING, _FEEDING_A_TARGET = (4,), (1, 4, 7), (9,), (2, 6, 9)


@dataclass(frozen=True)
class BaAl(Strategy):
    """The switches are for measuring what each idea adds."""

    clustered_start: bool = True
    by_value: bool = True
    balancing: bool = True
    answerable: bool = True

    def choose(self, query: QueryContext, count: int) -> Array:
        classifier, size = query.classifier, len(query.pool.pixels)
        probabilities = answer_probabilities(query) if self.answerable else np.ones(size)
        if len(query.unanswered.pixels):
            # Ground that nobody can name stays doubtful for ever, so its low chance counts twice.
            probabilities = np.square(probabilities)
        appeal = probabilities * np.where(is_near_edge(query) & self.answerable, _APPEAL_OF_AN_EDGE, 1)
        if classifier is None or is_starting(query, _LONGEST_START):
            if not self.clustered_start:
                return query.random.choice(size, count, replace=False)
            likely = highest(appeal / query.random.exponential(size=size), max(size // 2, 10 * count))
            return next_centres(query, count, likely)
        batch = _Batch(query)
        turns = (len(query.labelled.codes) + len(query.unanswered.pixels) + np.arange(count)) % 10
        exploring = int(np.isin(turns, _SEARCHING if query.class_missing else _EXPLORING).sum())
        starved = _starved(query, classifier, batch.nearest_codes) if self.balancing else None
        # With two classes, the starved one is what the map is for.
        fed = np.isin(turns, _FEEDING_A_TARGET if len(classifier.codes) == 2 else _FEEDING)
        feeding = 0 if starved is None else min(int(fed.sum()), int(starved.sum()))
        uncertainty = 1 / (classifier.margins(query.pool.features) + _LEAST_MARGIN)
        if self.by_value:
            batch.add(count - exploring - feeding, uncertainty, appeal)
        else:
            batch.rows += query.random.choice(size, count - exploring - feeding, replace=False).tolist()
        if starved is not None:
            batch.add(feeding, uncertainty * starved, appeal)
        # A class of small patches is all edge, so the search for new classes does not shun edges.
        batch.add(exploring, np.ones(size), probabilities)
        return np.array(batch.rows)

    def training_weights(self, labelled: LabelledFeatures) -> Array:
        """Halfway to balance. Dropping labels, or weighting all the way, costs overall accuracy."""
        weights = labelled.weights
        if self.balancing:
            lifted = weights / np.sqrt(np.bincount(labelled.codes, weights)[labelled.codes] + 1e-9)
            weights = lifted * weights.sum() / lifted.sum()
        return weights


def _starved(query: QueryContext, classifier: Classifier, nearest_codes: Array) -> Mask | None:
    """The pool's pixels that may belong to the classes with the fewest labels; None if all is in balance."""
    labelled = query.labelled
    codes = np.unique(labelled.codes)
    counts = np.bincount(labelled.codes, labelled.weights)[codes]
    if counts.min() >= _LEAST_BALANCE * counts.max():
        return None
    starved = codes[counts <= min(2 * counts.min(), _LEAST_BALANCE * counts.max())]
    return np.isin(classifier.predict(query.pool.features), starved) | np.isin(nearest_codes, starved)


class _Batch:
    def __init__(self, query: QueryContext) -> None:
        self._features = query.pool.features
        squares = squared_distances(self._features, query.labelled.features)
        nearest = squares.argmin(axis=1)
        self.nearest_codes = query.labelled.codes[nearest]
        self._distances = np.sqrt(squares[np.arange(len(nearest)), nearest])
        self._approach(query.unanswered.features)
        self.rows: list[int] = []

    def add(self, count: int, uncertainty: Array, appeal: Array) -> None:
        """Both arrays have a value for each pixel of the pool. `appeal` is how easy it is to name."""
        wanted = len(self.rows) + count
        while len(self.rows) < wanted:
            values = uncertainty * self._distances * appeal
            values[self.rows] = -1
            listed = highest(values, min(_SHORTLIST, max(1, int(np.count_nonzero(values > 0)))))
            doubts = uncertainty[listed].astype(np.float32)
            rows = listed[self._covering(listed, doubts, appeal[listed], wanted - len(self.rows))]
            self.rows += rows.tolist()
            self._approach(self._features[rows])

    def _covering(self, listed: Array, uncertainty: Array, appeal: Array, count: int) -> list[int]:
        """Up to `count` positions in the shortlist; fewer if only twins of those are left."""
        apart = np.sqrt(squared_distances(self._features[listed], self._features[listed]))
        np.fill_diagonal(apart, 0)
        distances, appeal = self._distances[listed], appeal * np.sqrt(uncertainty)
        open_rows, chosen = np.ones(len(listed), bool), list[int]()
        while len(chosen) < count and open_rows.any():
            gains = np.maximum(distances - apart, 0) @ uncertainty * appeal
            chosen.append(int(np.where(open_rows, gains, -1).argmax()))
            open_rows &= apart[chosen[-1]] > _TWIN * self._distances[listed]
            distances = np.minimum(distances, apart[chosen[-1]])
        return chosen

    def _approach(self, asked: Array) -> None:
        nearest = squared_distances(asked, self._features).min(axis=0, initial=np.inf)
        self._distances = np.minimum(self._distances, np.sqrt(nearest))
