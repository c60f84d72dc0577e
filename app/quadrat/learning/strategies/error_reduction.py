"""Expected error reduction (Roy and McCallum 2001) over a few candidates.

Qu Yubin and Chen Xiang take the candidates of highest entropy; their baseline draws them at random.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from quadrat.arrays import Array, ClassCodes, FeatureRows
from quadrat.learning.classifiers.forest import Forest, train_forest
from quadrat.learning.classifiers.logistic import Logistic, train_logistic
from quadrat.learning.classifiers.protocol import Classifier
from quadrat.learning.classifiers.svm import Svm
from quadrat.learning.probabilities import entropy
from quadrat.learning.reduction import fair_rows
from quadrat.learning.strategies.protocol import QueryContext, highest
from quadrat.learning.strategies.started import Started, highest_unalike, some_rows

CANDIDATES = 20
_LIKELIEST = 2
_MOST_SCORED = 500
_MOST_LABELS = 400
_TRIAL_TREES = 10


def expected_losses(
    probabilities: Array, likeliest: int, loss_after: Callable[[Array, Array], Array]
) -> Array:
    """For each candidate, the pool's log loss after its answer, weighted by the chance of each answer.

    `loss_after(candidates, classes)` gives that loss for each pair of a row and a column of `probabilities`.
    """
    classes = np.argsort(-probabilities, axis=1, kind="stable")[:, :likeliest]
    weights = np.take_along_axis(probabilities, classes, axis=1)
    losses = loss_after(np.arange(len(probabilities)).repeat(classes.shape[1]), classes.ravel())
    expected: Array = np.average(losses.reshape(classes.shape), axis=1, weights=weights)
    return expected


@dataclass(frozen=True)
class ErrorReduction(Started):
    """Scores once a batch, over the likeliest answers and samples of the pool and of the labels."""

    by_entropy: bool

    def go_on(self, query: QueryContext, classifier: Classifier, count: int) -> Array:
        pool, labelled, random = query.pool.features, query.labelled, query.random
        size = min(max(CANDIDATES, count + CANDIDATES // 2), len(pool))
        if self.by_entropy:
            rows = highest_unalike(pool, entropy(classifier.probabilities(pool)), size, random)
        else:
            rows = some_rows(query, size)
        # Of a large batch, only the last places are contested.
        sure, rows = np.split(rows, [max(0, size - CANDIDATES)])
        scored = pool[some_rows(query, _MOST_SCORED)]
        kept = fair_rows(labelled.codes, np.arange(len(labelled.codes)), _MOST_LABELS, random)
        features, codes = labelled.features[kept], labelled.codes[kept]

        def loss_after(candidates: Array, classes: Array) -> Array:
            losses: list[float] = []
            for row, code in zip(rows[candidates], classifier.codes[classes], strict=True):
                query.progress(len(losses) / len(candidates))
                trial = _trial(query, np.vstack([features, pool[row]]), np.append(codes, code))
                losses.append(entropy(trial.probabilities(scored)).mean())
            return np.array(losses)

        losses = expected_losses(classifier.probabilities(pool[rows]), _LIKELIEST, loss_after)
        chosen: Array = np.r_[sure, rows[highest(-losses, count - len(sure))]]
        return chosen


def _trial(query: QueryContext, features: FeatureRows, codes: ClassCodes) -> Classifier:
    """A retraining cheap enough to do dozens of times a round."""
    current = query.classifier
    if isinstance(current, Logistic):
        return train_logistic(features, codes, current.c, start=current)
    if isinstance(current, Forest):
        return train_forest(features, codes, query.round_number, tree_count=_TRIAL_TREES)
    trial = query.retrain(features, codes)
    if isinstance(current, Svm) and isinstance(trial, Svm):
        return replace(trial, find_slope=lambda: current.slope)
    return trial
