"""Chooses gamma, C and the share of a pixel's surroundings from the labels.

A Gaussian process stands in for the classifier. Each candidate on a small grid is weighted by its marginal
likelihood, and the choice is their weighted mean. Unlike a held-out score, the likelihood is not biased by
the way the questions were picked (MacKay 1992), and a mean moves only a little when a label is added. The
choice depends on the labels alone, never on earlier choices.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, ClassCodes
from quadrat.features.extractor import Extractor
from quadrat.features.space import spatial_among
from quadrat.labels import Labels
from quadrat.learning.distances import squared_distances
from quadrat.learning.reduction import random_order
from quadrat.learning.settings import LoopSettings
from quadrat.learning.sites import Sites
from quadrat.progress import Progress

# The time that a choice takes grows with the cube of the number of labels that it is made from.
_MOST_JUDGED = 200
# Gamma and C are expected to lie within a factor of e of these. Far from the labels a stiffer model is safer.
_USUAL_AMONG_LABELS, _USUAL_FAR_AWAY = (0.7, 20), (0.45, 3)
_GAMMAS, _COSTS = np.geomspace(0.7 / 8, 0.7 * 16, 8), np.geomspace(1, 400, 14)
# The noise of the Gaussian process is this over C, so wrong answers lead to a softer margin.
_NOISE_AT_UNIT_COST = 3
_SHARES_OF_SURROUNDINGS = (0, 0.3, 0.7, 0.9)
# Surroundings tell which field a pixel is in. That is no help in fields with no label.
_MIXES_FAR_AWAY = 2

Mix = dict[str, float]
"""Each family's share of the total variance."""


class Choice(NamedTuple):
    weights: Mix
    gamma: float
    c: float


def candidate_mixes(
    extractors: Sequence[Extractor], settings: LoopSettings, shows_objects: bool
) -> list[Mix]:
    """The mixes of these families that the settings allow, those with the least of the surroundings first."""
    spatial = spatial_among(extractors)
    own = [each for each in extractors if each not in spatial]
    if not settings.features:
        if not spatial:
            return [{each.name: 1} for each in sorted(own, key=lambda each: each.feature_count)]
        # The components stand in for the bands.
        own = own[-1:]
    inner, outer = ({each.name: each.start[shows_objects] for each in part} for part in (own, spatial))
    # Where shapes tell the classes, choosing the weights from the labels gains nothing.
    if shows_objects or not (inner and outer):
        return [_scaled(inner | outer, 1)]
    is_optional = settings.context == "auto" and not settings.features
    return [
        _scaled(inner, 1 - share) | _scaled(outer, share)
        for share in _SHARES_OF_SURROUNDINGS
        if share or is_optional
    ]


def choose(
    features_of: Callable[[str, Array], Array],
    labels: Labels,
    sites: Sites,
    mixes: Sequence[Mix],
    settings: LoopSettings,
    progress: Progress,
) -> Choice:
    """`features_of` gives one family's (labels, features) for some rows of the labels.

    Ground among the labels is best mapped by what suits the labels one by one, and ground far from them by
    what suits one label from each site. The choice lies between the two, as the map does.
    """
    gammas = np.array([settings.gamma]) if settings.gamma else _GAMMAS
    costs = np.array([settings.c]) if settings.c else _COSTS
    names = list(dict.fromkeys(name for mix in mixes for name in mix))
    order = random_order(np.where(labels.pixels < 0, -np.arange(len(labels)), labels.pixels))
    one_a_site = order[np.sort(np.unique(sites.numbers[order], return_index=True)[1])]
    posterior = np.zeros((len(mixes), len(gammas), len(costs)))
    for share, rows, (gamma, c), count in (
        (sites.near_share, sites.near_rows[:_MOST_JUDGED], _USUAL_AMONG_LABELS, len(mixes)),
        (1 - sites.near_share, one_a_site[:_MOST_JUDGED], _USUAL_FAR_AWAY, _MIXES_FAR_AWAY),
    ):
        if share:
            progress(posterior.sum())
            parts = {name: features_of(name, rows) for name in names}
            loss = _surprises(parts, labels.codes[rows], mixes[:count], gammas, costs)
            loss += np.add.outer(np.log(gammas / gamma) ** 2, np.log(costs / c) ** 2) / 2
            odds = np.exp(loss.min() - loss)
            posterior[:count] += share * odds / odds.sum()
    of_mixes, of_gammas, of_costs = (posterior.sum(axis=others) for others in ((1, 2), (0, 2), (0, 1)))
    if all(len(mix) == 1 for mix in mixes):
        # Bands and components are alternatives, and a blend of them could not be written for LIBSVM.
        of_mixes = np.eye(len(mixes))[of_mixes.argmax()]
    shares = np.array([[mix.get(name, 0) for name in names] for mix in mixes])
    means = of_mixes @ shares
    # Doubt leaves a trace of every family in the mean. Only the nearest candidate's are worth computing.
    nearest = mixes[np.square(shares - means).sum(axis=1).argmin()]
    kept = {name: float(mean) for name, mean in zip(names, means, strict=True) if nearest.get(name)}
    return Choice(
        {name: _rounded(share) for name, share in _scaled(kept, 1).items()},
        settings.gamma or _rounded(np.exp(of_gammas @ np.log(gammas))),
        settings.c or _rounded(np.exp(of_costs @ np.log(costs))),
    )


def _surprises(
    parts: Mapping[str, Array], codes: ClassCodes, mixes: Sequence[Mix], gammas: Array, costs: Array
) -> Array:
    """`_surprise` for each of the (mixes, gammas, costs)."""
    loss = np.zeros((len(mixes), len(gammas), len(costs)))
    # A class with one label cannot show how far its like may lie.
    judged = np.bincount(codes)[codes] > 1
    if len(np.unique(codes[judged])) > 1:
        squares = {name: squared_distances(part[judged], part[judged]) for name, part in parts.items()}
        for own, mix in zip(loss, mixes, strict=True):
            distances = np.sum([np.float32(share) * squares[name] for name, share in mix.items()], axis=0)
            own += [_surprise(distances, codes[judged], gamma, costs) for gamma in gammas]
    return loss


def _surprise(squares: Array, codes: ClassCodes, gamma: float, costs: Array) -> Array:
    """The negative log marginal likelihood of the codes, for each C, with the signal's scale fitted.

    It is a mean over the classes, since one label is one observation however many classes there are.
    """
    from scipy.linalg import eigh

    targets = (codes[:, None] == np.unique(codes)).astype(np.float32)
    targets -= targets.mean(axis=0)
    # The floor keeps out subnormal numbers, which are very slow.
    kernel = np.exp(np.maximum(np.float32(-gamma) * squares, -20))
    strengths, axes = eigh(kernel, driver="evd", check_finite=False)
    variances = strengths.clip(0)[:, None] + _NOISE_AT_UNIT_COST / costs
    misfit = np.square(axes.T @ targets).sum(axis=1) @ (1 / variances)
    return np.asarray((len(codes) * np.log(misfit) + np.log(variances).sum(axis=0)) / 2)


def _scaled(mix: Mapping[str, float], total: float) -> Mix:
    return {name: total * share / sum(mix.values()) for name, share in mix.items()}


def _rounded(number: float) -> float:
    return float(f"{number:.3g}")
