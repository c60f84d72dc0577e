"""Logistic regression: fitted by scikit-learn, and applied as one matrix product."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from quadrat.arrays import Array, ClassCodes, FeatureRows
from quadrat.learning.probabilities import lead

_ITERATIONS = 300
_ITERATIONS_FROM_A_START = 15


@dataclass(frozen=True, eq=False)
class Logistic:
    name: ClassVar[str] = "logistic"

    codes: ClassCodes
    coefficients: Array
    """(classes, features). Of two classes, the first has zeros."""
    intercepts: Array
    c: float

    def predict(self, features: FeatureRows) -> Array:
        codes: ClassCodes = self.codes.take(self._scores(features).argmax(axis=0))
        return codes

    def predict_with_confidence(self, features: FeatureRows) -> tuple[Array, Array]:
        scores = self._scores(features)
        return self.codes.take(scores.argmax(axis=0)), 1 / _odds(scores).sum(axis=0)

    def predict_with_probabilities(self, features: FeatureRows) -> tuple[Array, Array, Array]:
        scores = self._scores(features)
        odds = _odds(scores)
        total = odds.sum(axis=0)
        return self.codes.take(scores.argmax(axis=0)), 1 / total, (odds / total).T

    def probabilities(self, features: FeatureRows) -> Array:
        odds = _odds(self._scores(features))
        probabilities: Array = (odds / odds.sum(axis=0)).T
        return probabilities

    def margins(self, features: FeatureRows) -> Array:
        """Half the log odds against the runner-up, which puts a sure sample near 1, as an SVM does."""
        return lead(self._scores(features).T) / 2

    def to_arrays(self) -> dict[str, Array]:
        return {
            name: np.asarray(getattr(self, name)) for name in ("codes", "coefficients", "intercepts", "c")
        }

    def _scores(self, features: FeatureRows) -> Array:
        """(classes, samples), in float64, so that a pixel's class does not depend on its place in a tile."""
        scores: Array = self.coefficients @ features.T
        scores += self.intercepts[:, None]
        return scores


def _odds(scores: Array) -> Array:
    odds: Array = np.exp((scores - scores.max(axis=0)).clip(-60))
    return odds


def from_arrays(arrays: Mapping[str, Array]) -> Logistic:
    """The classifier that `to_arrays` stored. It raises ValueError if the arrays do not fit together."""
    codes = arrays["codes"].astype(np.int64, casting="safe")
    coefficients, intercepts, c = (
        arrays[name].astype(np.float64) for name in ("coefficients", "intercepts", "c")
    )
    if not (
        coefficients.ndim == 2
        and coefficients.size > 0
        and codes.shape == intercepts.shape == coefficients.shape[:1]
        and np.array_equal(codes, np.unique(codes.clip(1, 255)))
        and c.shape == ()
    ):
        raise ValueError("The parts of the logistic regression do not fit together")
    return Logistic(codes.astype(np.uint8), coefficients, intercepts, float(c))


def train_logistic(
    features: FeatureRows,
    codes: ClassCodes,
    c: float,
    weights: Array | None = None,
    start: Logistic | None = None,
) -> Logistic:
    """From a `start` that knows the same classes, it takes only a few steps."""
    from sklearn.linear_model import LogisticRegression

    known = np.unique(codes).astype(np.uint8)
    coefficients, intercepts = np.zeros((len(known), features.shape[1])), np.zeros(len(known))
    if len(known) > 1:
        fitted = slice(1 if len(known) == 2 else 0, None)
        fit = LogisticRegression(C=c, max_iter=_ITERATIONS)
        if start is not None and np.array_equal(start.codes, known):
            fit.set_params(warm_start=True, max_iter=_ITERATIONS_FROM_A_START)
            fit.coef_, fit.intercept_ = start.coefficients[fitted], start.intercepts[fitted]
        # The optimum's last digits change no map, and every session starts with many classes in few labels.
        warnings.filterwarnings("ignore", "lbfgs failed to converge|The number of unique classes is greater")
        fit.fit(features.astype(np.float64), codes, weights)
        coefficients[fitted], intercepts[fitted] = fit.coef_, fit.intercept_
    return Logistic(known, coefficients, intercepts, c)
