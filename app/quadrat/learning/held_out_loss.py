"""How well a blend of feature families foretells labels that it has not seen, and how to blend better.

Kernel ridge regression stands in for the classifier, because its answers on every held-out group follow
from one matrix inverse, and so does their gradient. The loss is a negative log likelihood.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.learning.distances import squared_distances

FEWEST_WITNESSES = 12
_SHARPNESSES = np.array([3, 4.5, 7])


class Slopes(NamedTuple):
    loss: float
    by_scale: Array
    by_log_ridge: float


class HeldOutLoss:
    def __init__(
        self, parts: Mapping[str, Array], codes: Array, groups: Array, weights: Array, is_linear: bool
    ) -> None:
        """`parts` are each family's features. A label's weight is its say in training and in the loss."""
        self._own = codes[:, None] == np.unique(codes)
        _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        self._weights, self._counted = weights, weights * witnessed(codes, groups)
        shares = np.average(self._own, axis=0, weights=weights)
        self._targets = self._own - shares
        self.of_guessing = float(-np.log(self._own @ shares) @ self._counted)
        self._is_linear = is_linear
        centred = {name: part - np.median(part, axis=0) for name, part in parts.items()}
        self._pairs = {
            name: (part @ part.T if is_linear else squared_distances(part, part)).astype(np.float64)
            for name, part in centred.items()
        }
        order = np.argsort(group_of, kind="stable")
        self._members = [order[sizes[group_of[order]] == size].reshape(-1, size) for size in np.unique(sizes)]
        self._same_group = group_of[:, None] == group_of

    def __call__(self, scales: Mapping[str, float], ridge: float) -> Slopes:
        """The kernel is `exp(-sum(scale * squared distance))`, or `1 + sum(scale * product)` if linear."""
        from scipy.linalg.lapack import dpotrf, dpotri

        blended = np.sum([scale * self._pairs[name] for name, scale in scales.items()], axis=0)
        kernel = 1 + blended if self._is_linear else np.exp(np.maximum(-blended, -30))
        ridges = ridge / self._weights
        factor, failed = dpotrf(kernel + np.diag(ridges), lower=True)
        if failed:
            return Slopes(1e9, np.zeros(len(scales)), 0)
        inverse = dpotri(factor, lower=True, overwrite_c=True)[0]
        inverse += np.tril(inverse, -1).T
        pulls = inverse @ self._targets
        blocks = [np.linalg.inv(inverse[each[:, :, None], each[:, None]]) for each in self._members]

        def within_groups(columns: Array) -> Array:
            solved = np.empty_like(columns)
            for members, block in zip(self._members, blocks, strict=True):
                solved[members] = block @ columns[members]
            return solved

        residuals = within_groups(pulls)
        scores = _SHARPNESSES[:, None, None] * (self._own - residuals).clip(-5, 5)
        odds = np.exp(scores)
        losses = (np.log(odds.sum(axis=2)) - scores[:, self._own]) @ self._counted
        best = int(losses.argmin())
        chances = odds[best] / odds[best].sum(axis=1, keepdims=True)
        back = within_groups(_SHARPNESSES[best] * (self._own - chances) * self._counted[:, None])
        by_kernel = inverse @ (((back @ residuals.T) * self._same_group) @ inverse - back @ pulls.T)
        by_pairs = by_kernel if self._is_linear else -by_kernel * kernel
        return Slopes(
            float(losses[best]),
            np.array([np.vdot(by_pairs, self._pairs[name]) for name in scales]),
            float(by_kernel.diagonal() @ ridges),
        )


def witnessed(codes: Array, groups: Array) -> Array:
    """Which labels have another group of their class to be predicted from."""
    classes = np.unique(np.c_[codes, groups], axis=0)[:, 0]
    return np.asarray(np.bincount(classes)[codes] > 1)
