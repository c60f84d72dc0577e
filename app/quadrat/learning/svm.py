"""The RBF support vector machine: trained by LIBSVM, inside scikit-learn, and applied by our own code."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from quadrat.arrays import Array

_BLOCK = 1024
# Above this many samples the kernel matrix would pass 70 MB, so LIBSVM computes rows as it needs them.
_MOST_PRECOMPUTED = 3000


@dataclass(frozen=True, eq=False)
class Svm:
    """One-against-one, in LIBSVM's layout. Pairs run (0, 1), (0, 2) ... (1, 2) ..., as `np.triu_indices`."""

    name: ClassVar[str] = "svm"

    codes: Array
    gamma: float
    vectors: Array
    """(support vectors, features), class by class."""
    counts: Array
    """Support vectors in each class."""
    coefficients: Array
    """(classes - 1, support vectors)."""
    intercepts: Array
    """One a pair."""
    support: Array
    """The row of each support vector in the training set."""
    slope: float = 3.0
    """Turns a decision value into log odds."""

    def decisions(self, features: Array) -> Array:
        """(samples, pairs); positive where the first class of the pair wins."""
        first, second = np.triu_indices(len(self.codes), 1)
        return self._duels(features)[first, second].T

    def predict(self, features: Array) -> Array:
        return self.predict_with_confidence(features)[0]

    def predict_with_confidence(self, features: Array) -> tuple[Array, Array]:
        winners, leads = self._leads(features)
        return self.codes[winners], 1 / (1 + np.exp(-self.slope * leads).sum(axis=1))

    def probabilities(self, features: Array) -> Array:
        odds = 1 / np.exp(-self.slope * self._duels(features).astype(np.float64)).sum(axis=1).T
        shares: Array = odds / odds.sum(axis=1, keepdims=True)
        return shares

    def margins(self, features: Array) -> Array:
        if len(self.codes) == 1:
            return np.ones(len(features), np.float32)
        nearest: Array = np.abs(self._leads(features)[1]).min(axis=1)
        return nearest

    def to_arrays(self) -> dict[str, Array]:
        return {name: np.asarray(getattr(self, name)) for name in _STORED}

    def _leads(self, features: Array) -> tuple[Array, Array]:
        duels = self._duels(features)
        winners = (duels > 0).sum(axis=1).argmax(axis=0)
        rows = np.arange(len(features))
        leads = duels[winners, :, rows]
        leads[rows, winners] = np.inf
        return winners, leads

    def _duels(self, features: Array) -> Array:
        classes = len(self.codes)
        duels = np.zeros((classes, classes, len(features)), np.float32)
        ends = np.cumsum(self.counts)
        coefficients = np.abs(self.coefficients).astype(np.float32)
        for start in range(0, len(features), _BLOCK):
            kernel = rbf_kernel(self.vectors, features[start : start + _BLOCK], self.gamma, np.float32)
            for own, end in enumerate(ends):
                rows = slice(end - self.counts[own], end)
                duels[own, np.arange(classes) != own, start : start + _BLOCK] = (
                    coefficients[:, rows] @ kernel[rows]
                )
        duels[np.triu_indices(classes, 1)] += self.intercepts[:, None]
        return duels - duels.swapaxes(0, 1)


_STORED = ("codes", "gamma", "vectors", "counts", "coefficients", "intercepts", "support", "slope")


def from_arrays(arrays: Mapping[str, Array]) -> Svm:
    return Svm(
        arrays["codes"].astype(np.uint8),
        float(arrays["gamma"]),
        arrays["vectors"],
        arrays["counts"],
        arrays["coefficients"],
        arrays["intercepts"],
        arrays["support"],
        float(arrays["slope"]),
    )


def rbf_kernel(left: Array, right: Array, gamma: float, dtype: type = np.float64) -> Array:
    left, right = left.astype(dtype), right.astype(dtype)
    exponent: Array = left @ (2 * gamma * right).T
    exponent -= gamma * np.square(left).sum(axis=1)[:, None]
    exponent -= gamma * np.square(right).sum(axis=1)
    return np.exp(exponent, out=exponent)


def train_svm(
    features: Array, codes: Array, c: float, gamma: float, sample_weights: Array | None = None
) -> Svm:
    """Needs at least one sample of positive weight. With one class, it predicts that class everywhere."""
    from sklearn.svm import SVC

    weights = np.ones(len(codes)) if sample_weights is None else np.asarray(sample_weights, np.float64)
    # LIBSVM would drop weightless samples itself, and then number the others wrongly.
    rows = np.flatnonzero(weights > 0)
    features, codes, gamma = np.asarray(features, np.float32)[rows], np.asarray(codes)[rows], float(gamma)
    known = np.unique(codes).astype(np.uint8)
    if len(known) == 1:
        return Svm(known, gamma, features[:1], np.ones(1, int), np.zeros((0, 1)), np.zeros(0), rows[:1])
    if len(rows) <= _MOST_PRECOMPUTED:
        fit = SVC(C=c, kernel="precomputed").fit(rbf_kernel(features, features, gamma), codes, weights[rows])
    else:
        fit = SVC(C=c, gamma=gamma).fit(features, codes, weights[rows])
    # With two classes, scikit-learn reverses LIBSVM's signs.
    sign = -1 if len(known) == 2 else 1
    return Svm(
        known,
        gamma,
        features[fit.support_],
        fit.n_support_,
        sign * fit.dual_coef_,
        sign * fit.intercept_,
        rows[fit.support_],
    )
