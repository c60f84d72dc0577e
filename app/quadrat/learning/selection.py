"""Chooses the blend of features and the SVM's parameters from the labels, by cross-validation.

Kernel ridge regression stands in for the SVM, because its answers on every held-out group follow from one
matrix inverse. Losses are negative log likelihoods, so the pull of the usual choice and of the previous
one fades as labels grow.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from cachetools import cached

from quadrat.arrays import Array
from quadrat.features.extractor import Extractor
from quadrat.features.space import spatial_among
from quadrat.learning.distances import squared_distances
from quadrat.learning.reduction import fair_rows, region_weights
from quadrat.progress import Progress

_SPATIAL_SHARES = (0.3, 0.7, 0.97)
_GAMMAS = (0.06, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)
_COSTS = (1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)
_USUAL_GAMMA, _FINE_GAMMA, _USUAL_COST = 0.5, 8.0, 30.0
# Gamma times C. Questions are the hardest pixels, on which a model too stiff to say anything looks best.
_LEAST_FLEXIBILITY = 0.7
# So does a kernel too narrow to reach any other label: it must clearly beat guessing by the class shares.
_NARROW_GAMMA, _SHARE_OF_GUESSING = 2, 0.85

_FEWEST_LABELS, _MOST_LABELS = 12, 500
_RIDGE_AT_UNIT_COST = 1.5
_SHARPNESSES = np.array([3, 4.5, 7])
_LOSS_A_STEP_FROM_USUAL = 0.3
_GAIN_TO_MOVE, _GAIN_TO_CHANGE_BLEND = 0.3, 0.8


class Choice(NamedTuple):
    weights: dict[str, float]
    gamma: float
    c: float


class Options(NamedTuple):
    """Three ladders to choose from, each in order."""

    blends: tuple[dict[str, float], ...]
    gammas: tuple[float, ...]
    costs: tuple[float, ...]
    usual: Choice

    @classmethod
    def of(
        cls, extractors: Sequence[Extractor], must_be_spatial: bool, gamma: float | None, c: float | None
    ) -> "Options":
        spatial = spatial_among(extractors)
        own = [each for each in extractors if each not in spatial]
        alone = tuple({each.name: 1.0} for each in own)
        mixed = tuple(
            {own[-1].name: 1 - share, each.name: share} for each in spatial for share in _SPATIAL_SHARES
        )
        blend = mixed[1] if mixed else alone[-1 if own[-1].feature_count < own[0].feature_count else 0]
        usual = Choice(blend, gamma or _USUAL_GAMMA, c or _USUAL_COST)
        blends = mixed if mixed and must_be_spatial else alone + mixed
        return cls(blends, (gamma,) if gamma else _GAMMAS, (c,) if c else _COSTS, usual)

    def holds(self, choice: Choice) -> bool:
        return choice.weights in self.blends and choice.gamma in self.gammas and choice.c in self.costs

    def steps_from_usual(self, choice: Choice) -> int:
        return int(np.abs(np.subtract(self._rungs(choice), self._rungs(self.usual))).sum())

    def near(self, choice: Choice) -> Iterator[Choice]:
        """Every other blend; a rung either way in gamma and C; and a leap to a far gamma."""
        yield from (choice._replace(weights=blend) for blend in self.blends if blend != choice.weights)
        _, gamma, cost = self._rungs(choice)
        for up, over in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)):
            if 0 <= gamma + up < len(self.gammas) and 0 <= cost + over < len(self.costs):
                moved = Choice(choice.weights, self.gammas[gamma + up], self.costs[cost + over])
                if moved.gamma * moved.c >= _LEAST_FLEXIBILITY:
                    yield moved
        far = _FINE_GAMMA if choice.gamma < 2 and _FINE_GAMMA in self.gammas else self.usual.gamma
        yield Choice(choice.weights, far, self.usual.c)

    def _rungs(self, choice: Choice) -> tuple[int, int, int]:
        return self.blends.index(choice.weights), self.gammas.index(choice.gamma), self.costs.index(choice.c)


def choose(
    parts: Mapping[str, Array],
    codes: Array,
    groups: Array,
    options: Options,
    previous: Choice | None,
    progress: Progress,
) -> Choice:
    """Climbs from the previous choice, and leaves it only for a clear gain: the map must not lurch."""
    choice = previous if previous is not None and options.holds(previous) else options.usual
    rows = fair_rows(codes, groups, _MOST_LABELS, np.random.default_rng(0))
    held_out_loss = _held_out_loss(
        {name: part[rows] for name, part in parts.items()}, codes[rows], groups[rows]
    )
    if held_out_loss is None:
        return options.usual

    @cached({}, key=repr)
    def loss(candidate: Choice) -> float:
        progress(0)
        return held_out_loss(candidate) + _LOSS_A_STEP_FROM_USUAL * options.steps_from_usual(candidate)

    def loss_after_move(candidate: Choice) -> float:
        return loss(candidate) + (
            _GAIN_TO_MOVE if candidate.weights == choice.weights else _GAIN_TO_CHANGE_BLEND
        )

    while (best := min(options.near(choice), key=loss_after_move, default=None)) is not None:
        if not loss_after_move(best) < loss(choice):
            break
        choice = best
    return choice


def _held_out_loss(
    parts: Mapping[str, Array], codes: Array, groups: Array
) -> Callable[[Choice], float] | None:
    """None if too few labels have another group of their class to be predicted from."""
    from scipy.linalg.lapack import dpotrf, dtrtri

    own = codes[:, None] == np.unique(codes)
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    witnessed = ((codes[:, None] == codes) & (groups[:, None] != groups)).any(axis=1)
    if own.shape[1] < 2 or np.count_nonzero(witnessed) < _FEWEST_LABELS:
        return None
    weights = region_weights(codes, groups)
    shares = np.average(own, axis=0, weights=weights)
    targets, guessing = own - shares, -np.log(own @ shares) @ (weights * witnessed)
    centred = {name: part - np.median(part, axis=0) for name, part in parts.items()}
    squares = {name: squared_distances(part, part).astype(np.float64) for name, part in centred.items()}
    order = np.argsort(group_of, kind="stable")
    regions = [
        order[sizes[group_of[order]] == size].reshape(-1, size) for size in np.unique(sizes[sizes > 1])
    ]

    def loss(choice: Choice) -> float:
        blended = sum(weight * squares[name] for name, weight in choice.weights.items())
        kernel = np.exp(np.maximum(-choice.gamma * blended, -30))
        kernel[np.diag_indices(len(codes))] += _RIDGE_AT_UNIT_COST / choice.c / weights
        factor, failed = dpotrf(kernel.T, lower=True, overwrite_a=True)
        if failed:
            return np.inf
        # The kernel's inverse is root.T @ root.
        root = dtrtri(factor, lower=True, overwrite_c=True)[0]
        pulls = root.T @ (root @ targets)
        residuals = pulls / np.einsum("ij,ij->j", root, root)[:, None]
        for members in regions:
            columns = root.T[members]
            residuals[members] = np.linalg.solve(columns @ columns.swapaxes(1, 2), pulls[members])
        scores = _SHARPNESSES[:, None, None] * (own - residuals).clip(-5, 5)
        losses = np.log(np.exp(scores).sum(axis=2)) - scores[:, own]
        total = float((losses @ (weights * witnessed)).min())
        says_nothing = choice.gamma > _NARROW_GAMMA and total > _SHARE_OF_GUESSING * guessing
        return 2 * total if says_nothing else total

    return loss
