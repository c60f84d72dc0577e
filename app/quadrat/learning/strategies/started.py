"""What the strategies from the literature share on an image.

Their papers begin with a label of every class, and ask one question at a time. An analyst begins with
nothing, answers a batch, and cannot name every pixel.
"""

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from quadrat.arrays import Array, FeatureRows
from quadrat.learning.classifiers.protocol import Classifier
from quadrat.learning.distances import cluster_centres, squared_distances
from quadrat.learning.strategies.answerability import answer_probabilities
from quadrat.learning.strategies.clustered_start import is_starting, next_centres
from quadrat.learning.strategies.protocol import Pool, QueryContext, Strategy, highest

_LONGEST_START = 40
_SHORTLISTED_A_QUESTION = 10
_MOST_OF_POOL_SHORTLISTED = 0.1


class Started(Strategy):
    """Asks for the centres of clusters until there is a model worth consulting."""

    def choose(self, query: QueryContext, count: int) -> Array:
        if query.classifier is None or is_starting(query, _LONGEST_START):
            return next_centres(query, count, np.arange(len(query.pool.pixels)))
        return self.ask_answerable(query, query.classifier, count)

    def ask_answerable(self, query: QueryContext, classifier: Classifier, count: int) -> Array:
        """Doubt never ends on ground that nobody can name, so each "can't tell" narrows the pool."""
        pool, rows = query.pool, np.arange(len(query.pool.pixels))
        if len(query.unanswered.pixels):
            answered = np.count_nonzero(query.labelled.rounds >= 0)
            share = (answered / (answered + len(query.unanswered.pixels))) ** 2
            rows = highest(answer_probabilities(query), max(count, int(share * len(rows))))
            pool = Pool(pool.features[rows], pool.pixels[rows], pool.roughness[rows])
        chosen: Array = rows[self.go_on(replace(query, pool=pool), classifier, count)]
        return chosen

    @abstractmethod
    def go_on(self, query: QueryContext, classifier: Classifier, count: int) -> Array:
        """As `choose`, with a classifier that knows two classes or more."""


def some_rows(query: QueryContext, count: int) -> Array:
    """Up to `count` distinct rows of the pool, at random."""
    return query.random.permutation(len(query.pool.pixels))[:count]


def highest_unalike(features: FeatureRows, scores: Array, count: int, random: np.random.Generator) -> Array:
    """The best row of each cluster among the high scores, since the very highest are often near twins."""
    size = min(_SHORTLISTED_A_QUESTION * count, int(_MOST_OF_POOL_SHORTLISTED * len(scores)))
    shortlist = highest(scores, max(count, size))
    listed = features[shortlist]
    clusters = squared_distances(listed, listed[cluster_centres(listed, count, random)]).argmin(axis=1)
    repeats = np.ones(len(shortlist), bool)
    repeats[np.unique(clusters, return_index=True)[1]] = False
    rows: Array = shortlist[np.argsort(repeats, kind="stable")[:count]]
    return rows
