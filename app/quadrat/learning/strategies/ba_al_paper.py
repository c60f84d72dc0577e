"""Ba-AL as Wang Chan et al. published it. Its two formulas are our reconstructions."""

import numpy as np

from quadrat.arrays import Array
from quadrat.learning.distances import cluster_centres, squared_distances
from quadrat.learning.strategies.clustered_start import is_starting, next_centres
from quadrat.learning.strategies.protocol import (
    LabelledFeatures,
    QueryContext,
    Strategy,
    StrategyState,
    highest,
)

_LONGEST_START = 60
_LEAST_BALANCE = 0.5


class BaAlPaper(Strategy):
    def choose(self, query: QueryContext, count: int) -> Array:
        pool, classifier = query.pool, query.classifier
        if classifier is None or is_starting(query, _LONGEST_START):
            return next_centres(query, count, np.arange(len(pool.pixels)))
        remoteness = np.sqrt(squared_distances(pool.features, query.labelled.features)).mean(axis=1)
        rows = highest(remoteness / (classifier.margins(pool.features) + 1e-9), count)
        guesses = zip(
            pool.pixels[rows].tolist(), classifier.predict(pool.features[rows]).tolist(), strict=True
        )
        query.state.setdefault("guesses", {}).update({str(pixel): code for pixel, code in guesses})
        return rows

    def training_rows(self, labelled: LabelledFeatures, state: StrategyState) -> Array:
        """The start and the free labels, and of each later round only the mistakes, thinned to balance."""
        guesses = state.get("guesses", {})
        guessed = np.array([guesses.get(str(pixel), 0) for pixel in labelled.pixels.tolist()])
        kept = [np.flatnonzero(guessed == 0)]
        mistaken = (guessed != 0) & (guessed != labelled.codes)
        for number in np.unique(labelled.rounds[mistaken]):
            kept.append(_balanced(labelled, np.flatnonzero(mistaken & (labelled.rounds == number))))
        rows = np.concatenate(kept)
        # Erasing or merging may have removed every kept label of a class.
        return np.union1d(rows, np.flatnonzero(~np.isin(labelled.codes, labelled.codes[rows])))


def _balanced(labelled: LabelledFeatures, rows: Array) -> Array:
    codes, counts = np.unique(labelled.codes[rows], return_counts=True)
    if counts.min() / counts.max() >= _LEAST_BALANCE:
        return rows
    classes = [rows[labelled.codes[rows] == code] for code in codes]
    random = np.random.default_rng(0)
    return np.concatenate(
        [own[cluster_centres(labelled.features[own], 2 * counts.min(), random)] for own in classes]
    )
