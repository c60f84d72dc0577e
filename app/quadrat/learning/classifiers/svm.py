"""The RBF support vector machine: trained by LIBSVM, inside scikit-learn, and applied by our own code."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar

import numpy as np

from quadrat.arrays import Array, ClassCodes, FeatureRows
from quadrat.kernels.svm_vote import Predictor, Verdicts
from quadrat.learning.classifiers.svm_recount import Recount

# Above this many samples the kernel matrix would pass 70 MB, so LIBSVM computes rows as it needs them.
_MOST_PRECOMPUTED = 3000
_NUMBERS_AT_ONCE = 2**20
_WHOLE, _REAL = ("codes", "counts", "support"), ("gamma", "slope", "vectors", "coefficients", "intercepts")

_SLOPES = np.geomspace(0.4, 20, 41)
# What held-out labels usually show, and by what factor they stray: it decides while labels are few.
_USUAL_SLOPE, _SLOPE_SPREAD = 2.5, 1.7
_FOLDS = 4
_MOST_CALIBRATING = 1200


@dataclass(frozen=True, eq=False)
class Svm:
    """One-against-one, in LIBSVM's layout. Pairs run (0, 1), (0, 2) ... (1, 2) ..., as `np.triu_indices`.

    A class's chance is `1 / (1 + the sum over its rivals of exp(-slope * its lead))`: the pairwise coupling
    of Price and others (1995), with one sigmoid for all pairs.
    """

    name: ClassVar[str] = "svm"

    codes: ClassCodes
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
    find_slope: Callable[[], float] = lambda: _USUAL_SLOPE

    @cached_property
    def slope(self) -> float:
        """Found on first use, since most of the SVMs that tuning trains are never asked how sure they are."""
        return self.find_slope()

    def decisions(self, features: FeatureRows) -> Array:
        """(samples, pairs); positive where the first class of the pair wins."""
        return self._predictor.run(features, decisions=True).decisions

    def predict(self, features: FeatureRows) -> Array:
        return self._settled(self._predictor.run(features), features)

    def predict_with_confidence(self, features: FeatureRows) -> tuple[Array, Array]:
        verdicts = self._predictor.run(features, self.slope)
        return self._settled(verdicts, features), 1 / (1 + verdicts.odds_against)

    def predict_with_probabilities(self, features: FeatureRows) -> tuple[Array, Array, Array]:
        verdicts = self._predictor.run(features, self.slope, each=True)
        codes = self._settled(verdicts, features)
        return codes, 1 / (1 + verdicts.odds_against), _shares(verdicts.odds_against_each, verdicts.winners)

    def probabilities(self, features: FeatureRows) -> Array:
        verdicts = self._predictor.run(features, self.slope, each=True)
        self._settled(verdicts, features)
        return _shares(verdicts.odds_against_each.astype(float), verdicts.winners)

    def margins(self, features: FeatureRows) -> Array:
        """In decision values: the support vectors that are not at a bound lie at 1."""
        if len(self.codes) == 1:
            return np.ones(len(features), np.float32)
        return self._predictor.run(features).margins

    def leads(self, decisions: Array) -> Array:
        """The same decisions as (samples, classes, classes): each class's lead over each other."""
        first, second = np.triu_indices(len(self.codes), 1)
        leads = np.zeros((len(decisions), len(self.codes), len(self.codes)), decisions.dtype)
        leads[:, first, second], leads[:, second, first] = decisions, -decisions
        return leads

    def to_arrays(self) -> dict[str, Array]:
        return {name: np.asarray(getattr(self, name)) for name in _WHOLE + _REAL}

    @cached_property
    def _predictor(self) -> Predictor:
        return Predictor(self.vectors, self.gamma, self.counts, self.coefficients, self.intercepts)

    @cached_property
    def _recount(self) -> Recount:
        return Recount(self.vectors, self.gamma, self.counts, self.coefficients, self.intercepts)

    def _settled(self, verdicts: Verdicts, features: FeatureRows) -> Array:
        """The winners' codes, after a recount wherever rounding may have tipped the vote."""
        close = np.flatnonzero(verdicts.safety < self._recount.too_close)
        for rows in _runs(len(close), len(self.vectors) + len(self.codes) ** 2):
            verdicts.winners[close[rows]] = self._recount.winners(features[close[rows]])
        return self.codes.take(verdicts.winners)


def from_arrays(arrays: Mapping[str, Array]) -> Svm:
    """The compiled loop trusts these sizes, so all are checked here."""
    codes, counts, support = (arrays[name].astype(np.int64, casting="safe") for name in _WHOLE)
    gamma, slope, vectors, coefficients, intercepts = (arrays[name].astype(np.float64) for name in _REAL)
    classes = len(codes)
    if not (
        codes.shape == counts.shape == (classes,)
        and np.array_equal(codes, np.unique(codes.clip(1, 255)))
        and vectors.ndim == 2
        and vectors.size > 0
        and 0 <= counts.min() <= counts.max() <= counts.sum() == len(vectors) == len(support)
        and coefficients.shape == (classes - 1, len(vectors))
        and intercepts.shape == (classes * (classes - 1) // 2,)
        and gamma.shape == slope.shape == ()
        and gamma > 0
        and slope > 0
    ):
        raise ValueError("The parts of the SVM do not fit together")
    return Svm(
        codes.astype(np.uint8), float(gamma), vectors.astype(np.float32),
        counts, coefficients, intercepts, support, slope.item,
    )  # fmt: skip


def rbf_kernel(left: Array, right: Array, gamma: float) -> Array:
    """(left samples, right samples), in float64."""
    left, right = left.astype(np.float64), right.astype(np.float64)
    exponent: Array = (2 * gamma * left) @ right.T
    exponent -= gamma * np.einsum("ij,ij->i", left, left)[:, None]
    exponent -= gamma * np.einsum("ij,ij->i", right, right)
    np.exp(exponent.clip(-700, 0, out=exponent), out=exponent)
    return exponent


def train_svm(
    features: FeatureRows,
    codes: ClassCodes,
    c: float,
    gamma: float,
    sample_weights: Array | None = None,
    groups: Array | None = None,
) -> Svm:
    """Needs at least one sample of positive weight. With one class, it predicts that class everywhere.

    `groups` (polygons, strokes) are held out whole when the confidence is calibrated.
    """
    from sklearn.svm import SVC

    weights = np.ones(len(codes)) if sample_weights is None else np.asarray(sample_weights, np.float64)
    # LIBSVM would drop weightless samples itself, and then number the others wrongly.
    rows = np.flatnonzero(weights > 0)
    features, codes, weights = np.asarray(features, np.float32)[rows], np.asarray(codes)[rows], weights[rows]
    known, gamma = np.unique(codes).astype(np.uint8), float(gamma)
    if len(known) == 1:
        return Svm(known, gamma, features[:1], np.ones(1, int), np.zeros((0, 1)), np.zeros(0), rows[:1])
    # Many classes among few labels is how every session starts.
    warnings.filterwarnings("ignore", "The number of unique classes is greater")
    if len(rows) <= _MOST_PRECOMPUTED:
        fit = SVC(C=c, kernel="precomputed").fit(rbf_kernel(features, features, gamma), codes, weights)
    else:
        fit = SVC(C=c, gamma=gamma).fit(features, codes, weights)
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
        partial(_fit_slope, features, codes, c, gamma, weights, rows if groups is None else groups[rows]),
    )


def _fit_slope(
    features: FeatureRows, codes: ClassCodes, c: float, gamma: float, weights: Array, groups: Array
) -> float:
    """The slope whose confidence best foretells which held-out labels an SVM like this one gets right."""
    chosen = np.random.default_rng(0).permutation(len(codes))[:_MOST_CALIBRATING]
    _, firsts, group_numbers = np.unique(groups[chosen], return_index=True, return_inverse=True)
    # Dealt out class by class, so that every fold trains on as many classes as it can.
    folds = np.lexsort((firsts, codes[chosen][firsts])).argsort()[group_numbers] % _FOLDS
    loss = np.square(np.log(_SLOPES / _USUAL_SLOPE) / np.log(_SLOPE_SPREAD)) / 2
    for fold in np.unique(folds):
        training = chosen[folds != fold]
        held_out = chosen[(folds == fold) & np.isin(codes[chosen], codes[training])]
        if not len(held_out):
            continue
        svm = train_svm(features[training], codes[training], c, gamma, weights[training])
        for rows in _runs(len(held_out), len(svm.codes) ** 2):
            leads = svm.leads(svm.decisions(features[held_out[rows]]))
            winners = (leads > 0).sum(axis=2).argmax(axis=1)
            is_right = svm.codes[winners] == codes[held_out[rows]]
            probabilities = _probabilities(leads[np.arange(len(leads)), winners], _SLOPES[:, None, None])
            loss -= np.log(np.where(is_right, probabilities, 1 - probabilities).clip(1e-3)).sum(axis=1)
    return float(_SLOPES[loss.argmin()])


def _shares(odds_against_each: Array, winners: Array) -> Array:
    """(samples, classes) probabilities, from (classes, samples) odds and each winner's position."""
    chances = 1 / (1 + odds_against_each)
    # A class that lost narrowly to the winner, and beat the rest by far, would otherwise come out on top.
    won = winners, np.arange(len(winners))
    highest = chances[won]
    np.minimum(chances, highest * 0.999, out=chances)
    chances[won] = highest
    shares: Array = (chances / chances.sum(axis=0)).T
    return shares


def _probabilities(leads: Array, slope: float | Array) -> Array:
    """A class's lead of 0 over itself supplies the 1 of the formula."""
    probabilities: Array = 1 / np.exp((-slope * leads).clip(-60, 60)).sum(axis=-1)
    return probabilities


def _runs(count: int, numbers_each: int) -> list[slice]:
    step = max(1, _NUMBERS_AT_ONCE // numbers_each)
    return [slice(start, start + step) for start in range(0, count, step)]
