"""scikit-learn's default logistic regression, solved by Newton's method from the last solution.

The protocols ask for millions of fits that each differ from the one before by a single label.
"""

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

_TOLERANCE = 1e-7


def with_ones(features):
    return np.c_[features, np.ones(len(features))]


def softmax(scores):
    """Of (classes, samples)."""
    odds = np.exp(scores - scores.max(axis=0))
    return odds / odds.sum(axis=0)


class Newton:
    """Features come `with_ones`. Of two classes, the first keeps zeros, as in scikit-learn."""

    def __init__(self, class_count, width):
        self.weights = np.zeros((class_count, width))
        self._free = slice(1 if class_count == 2 else 0, None)
        self._penalty = np.r_[np.ones(width - 1), 0]

    def probabilities(self, features):
        return softmax(self.weights @ features.T).T

    def fit(self, features, classes):
        free, samples = self._free, np.arange(len(classes))
        count, width = self.weights[free].shape
        if count * width > 300:
            return self._fit_many_weights(features, classes)

        def state(weights):
            probabilities = softmax(weights @ features.T)
            loss = (weights**2 @ self._penalty).sum() / 2 - np.log(
                probabilities[classes, samples] + 1e-300
            ).sum()
            return loss, probabilities

        loss, probabilities = state(self.weights)
        while True:
            spread = (probabilities[free, None] * features.T).reshape(count * width, -1)
            hessian = -spread @ spread.T
            for block, own in enumerate((spread @ features).reshape(count, width, width)):
                hessian[block * width : (block + 1) * width, block * width : (block + 1) * width] += own
            hessian.flat[:: count * width + 1] += np.tile(self._penalty, count) + 1e-8
            probabilities[classes, samples] -= 1
            gradient = (probabilities @ features + self.weights * self._penalty)[free].ravel()
            step = np.zeros_like(self.weights)
            step[free] = np.linalg.solve(hessian, gradient).reshape(count, width)
            # The error after a full step is about the square of this.
            if gradient @ step[free].ravel() < _TOLERANCE**0.5:
                self.weights, self.hessian = self.weights - step, hessian
                return self
            while (trial := state(self.weights - step))[0] > loss:
                step /= 2
            self.weights, (loss, probabilities) = self.weights - step, trial

    def _fit_many_weights(self, features, classes):
        fit = LogisticRegression(warm_start=True, max_iter=1000)
        fit.coef_, fit.intercept_ = self.weights[:, :-1], self.weights[:, -1]
        fit.fit(features[:, :-1], classes)
        self.weights = np.c_[fit.coef_, fit.intercept_]
        return self

    def with_each(self, features, classes, added, added_classes):
        """Two classes only: the weights after adding each of these labels alone, as (labels, width)."""
        weights = np.tile(self.weights[1], (len(added), 1))
        inverse = np.linalg.inv(self.hessian)
        reach = added @ inverse
        leverage = (reach * added).sum(axis=1)
        last_step, last_gradient, rate = None, None, np.ones(len(added))
        for _ in range(40):
            own = expit((weights * added).sum(axis=1))
            gradient = (expit(weights @ features.T) - classes) @ features + weights * self._penalty
            gradient += (own - added_classes)[:, None] * added
            # The old Hessian with the new label's own curvature, by the Sherman-Morrison formula.
            bend = np.maximum(own * (1 - own), 0.05)
            step = (
                gradient @ inverse
                - reach * (bend * (gradient * reach).sum(axis=1) / (1 + bend * leverage))[:, None]
            )
            unsolved = (gradient * step).sum(axis=1) > _TOLERANCE
            if not unsolved.any():
                break
            if last_step is not None:
                # Barzilai and Borwein's step length makes up for the rest of the change in curvature.
                fall = ((last_gradient - gradient) * last_step).sum(axis=1)
                rate = (rate * (last_gradient * last_step).sum(axis=1) / np.maximum(fall, 1e-300)).clip(
                    0.2, 3
                )
            weights -= (rate * unsolved)[:, None] * step
            last_step, last_gradient = step, gradient
        for row in np.flatnonzero(unsolved):
            alone = Newton(2, features.shape[1])
            alone.weights = self.weights
            alone.fit(np.vstack([features, added[row]]), np.append(classes, added_classes[row]))
            weights[row] = alone.weights[1]
        return weights


def check(probabilities, features, classes, tested):
    """`probabilities` of the `tested` samples must be those of scikit-learn, run to convergence."""
    fit = LogisticRegression(solver="newton-cg", tol=1e-9, max_iter=1000).fit(features[:, :-1], classes)
    np.testing.assert_allclose(probabilities, fit.predict_proba(tested[:, :-1]), atol=0.01)
