"""An SVM's vote in float64, for the few samples whose vote in float32 is too close to trust."""

import numpy as np

from quadrat.arrays import Array, FeatureRows

# How far float32 moves a decision, at worst, for each unit of length of its coefficients.
_ROUNDING = 1e-6
# LIBSVM gives a dead heat to the second class of the pair.
_TIE = 1e-9


class Recount:
    def __init__(
        self, vectors: Array, gamma: float, counts: Array, coefficients: Array, intercepts: Array
    ) -> None:
        exact = vectors.astype(np.float64)
        self._gamma, self._norms = gamma, gamma * np.square(exact).sum(axis=1)
        self._vectors = np.ascontiguousarray(2 * gamma * exact.T)
        ends = np.cumsum(counts).tolist()
        self._members = [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]
        # What each of a class's support vectors adds to its lead over every class.
        self._coefficients = [
            np.insert(np.abs(coefficients[:, members]), own, 0, axis=0).T
            for own, members in enumerate(self._members)
        ]
        upper = np.zeros((len(counts), len(counts)))
        upper[np.triu_indices(len(counts), 1)] = intercepts - _TIE
        self._intercepts = upper - upper.T
        squares = np.array([np.square(own).sum(axis=0) for own in self._coefficients])
        self.too_close = _ROUNDING * float(np.sqrt((squares + squares.T).max()))

    def winners(self, features: FeatureRows) -> Array:
        """For each row of (pixels, features), the position of the class that wins the vote in float64."""
        exact = features.astype(np.float64)
        kernel = exact @ self._vectors
        kernel -= self._norms
        kernel -= self._gamma * np.square(exact).sum(axis=1, keepdims=True)
        np.exp(kernel, out=kernel)
        scores = np.empty((len(self._coefficients), len(exact), len(self._coefficients)))
        for members, own, totals in zip(self._members, self._coefficients, scores, strict=True):
            np.matmul(kernel[:, members], own, out=totals)
        wins = scores + self._intercepts[:, None] > scores.T
        winners: Array = wins.sum(axis=2).argmax(axis=0)
        return winners
