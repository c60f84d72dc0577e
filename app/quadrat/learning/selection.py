"""Chooses the weights of the feature families, gamma and C from the labels.

They slide down the held-out loss from the previous choice, against a pull toward the start that suits the
imagery and a toll on costly families. Both fade as labels grow. The result moves smoothly with the labels,
so the map does not lurch.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.features.extractor import Extractor
from quadrat.features.space import spatial_among
from quadrat.learning.forest_selection import best_for_forest
from quadrat.learning.held_out_loss import FEWEST_WITNESSES, HeldOutLoss, witnessed
from quadrat.learning.reduction import fair_rows, region_weights
from quadrat.learning.settings import Choice, LoopSettings
from quadrat.progress import Progress

_GAMMAS, _COSTS = (0.06, 32.0), (1.0, 1000.0)
# Pairs are as `Extractor.start`: where spectra tell the classes, and where objects do.
_USUAL_GAMMA, _FINE_GAMMA, _USUAL_COST = (0.5, 0.7), 8.0, 30.0
# Gamma times C. Questions are the hardest pixels, on which a model too stiff to say anything looks best.
_LEAST_FLEXIBILITY = 0.7
# So does a kernel too narrow to reach any other label: it must clearly beat guessing by the class shares.
_NARROW_GAMMA, _SHARE_OF_GUESSING = 1, 0.85
_RIDGE_AT_UNIT_COST = 1.5
_MOST_LABELS, _HEAVIEST_REGION = 400, 3
_NEW_GROUPS_TO_CHOOSE_AGAIN = 5
_MOST_TRIES = 12
# These are in units of the loss. Many families have more ways to fit noise, so they are pulled harder.
_PULL_OF_USUAL, _PULL_OF_START = (0.45, 3.0), (1.0, 40.0)
_TOLL_A_MICROSECOND = 80.0
# Labels in a few fields can say little of what surroundings are worth in the others.
_TOLL_OF_CROWDING = (25.0, 0.0)
_GAIN_TO_LEAP = 0.8
# For each start in turn. An image's bands carry the noise that its components have shed.
_PRICES_OF_STARTS = (0, 0.8, 16.0), (0, 30.0, 30.0)
# A family with less weight is dropped. The pixel's own values always keep as much, for thin things.
_LEAST_WEIGHT = 0.03
# Brings steps in the weights to the size of those in the logarithms of gamma and C.
_STRETCH = 4


class Options(NamedTuple):
    starts: tuple[dict[str, float], ...]
    """Sets of families with their weights before any label. The first is the usual one."""
    tolls: dict[str, float]
    kept: frozenset[str]
    """Families that are never dropped."""
    gamma: float | None
    c: float | None
    classifier: str
    shows_objects: bool

    @classmethod
    def of(cls, extractors: Sequence[Extractor], settings: LoopSettings, shows_objects: bool) -> "Options":
        spatial = spatial_among(extractors)
        own = [each for each in extractors if each not in spatial]
        # Components stand in for the bands where they are fewer.
        alone = tuple({each.name: 1.0} for each in sorted(own, key=lambda each: each.feature_count))
        mixed = _normalised(
            {
                each.name: each.start[shows_objects] or _LEAST_WEIGHT * 3
                for each in (extractors if settings.features else [*own[-1:], *spatial])
            }
        )
        fixed = settings.gamma, settings.c, settings.classifier, shows_objects
        if settings.features:
            return cls((mixed,), {}, frozenset(mixed), *fixed)
        starts = alone if not spatial else (mixed,) if settings.context == "on" else (mixed, *alone)
        kept = [*own, *spatial[: settings.context == "on"]]
        # Only what goes beyond the start has to be earned.
        tolls = {each.name: 0 if shows_objects else _TOLL_A_MICROSECOND * each.cost for each in spatial[1:]}
        return cls(starts, tolls, frozenset(each.name for each in kept), *fixed)

    @property
    def usual(self) -> Choice:
        weights = self.without_tolls(self.starts[0])
        gamma = self.gamma or _USUAL_GAMMA[self.shows_objects and len(weights) > 1]
        return Choice(weights, gamma, self.c or _USUAL_COST, 0, self.signature)

    @property
    def signature(self) -> str:
        return " ".join(
            map(str, [self.classifier, self.gamma, self.c, *self.starts[0], "keeping", *sorted(self.kept)])
        )

    def start_of(self, weights: Mapping[str, float]) -> dict[str, float]:
        return next(start for start in self.starts if weights.keys() <= start.keys())

    def without_tolls(self, weights: Mapping[str, float]) -> dict[str, float]:
        return _normalised({name: weight for name, weight in weights.items() if not self.tolls.get(name)})


def choose(
    parts: Mapping[str, Array],
    codes: Array,
    groups: Array,
    folds: Callable[[Array], Array],
    options: Options,
    previous: Choice | None,
    progress: Progress,
) -> Choice:
    """`parts` are each family's features. `folds` says, of some rows, which are to be held out together."""
    count = len(np.unique(groups))
    choice = previous if previous is not None and previous.options == options.signature else options.usual
    if choice.groups and abs(count - choice.groups) < _NEW_GROUPS_TO_CHOOSE_AGAIN:
        return choice
    rows = fair_rows(codes, groups, _MOST_LABELS, np.random.default_rng(0))
    codes, weights, held = (
        codes[rows],
        region_weights(codes[rows], groups[rows], 1, _HEAVIEST_REGION),
        folds(rows),
    )
    if len(np.unique(codes)) < 2 or np.count_nonzero(witnessed(codes, held)) < FEWEST_WITNESSES:
        return options.usual
    parts = {name: part[rows] for name, part in parts.items()}
    if options.classifier == "forest":
        sets = _nested_sets(options)
        current = sets.index(choice.weights) if choice.weights in sets else None
        best = sets[best_for_forest(parts, codes, held, weights, sets, current, progress)]
        return choice._replace(weights=best, groups=count)
    held_out = HeldOutLoss(parts, codes, held, weights, options.classifier == "logistic")
    search = _Search(held_out, 1 - len(np.unique(held)) / len(np.unique(groups[rows])), options, progress)
    choice, loss = search.descend(choice)
    leaps = [
        choice._replace(weights=start) for start in options.starts if start.keys() != choice.weights.keys()
    ]
    if (cheap := options.without_tolls(choice.weights)).keys() != choice.weights.keys():
        leaps.append(choice._replace(weights=cheap))
    if options.gamma is None:
        far = _FINE_GAMMA if choice.gamma < _NARROW_GAMMA else options.usual.gamma
        leaps.append(choice._replace(gamma=far, c=options.usual.c))
    if leaps and search.loss(leap := min(leaps, key=search.loss)) + _GAIN_TO_LEAP < loss:
        choice = search.descend(leap)[0]
    return choice._replace(groups=count)


class _Search:
    """A point is the stretched weights of a start's families, then the logarithms of gamma and C."""

    def __init__(self, held_out: HeldOutLoss, crowding: float, options: Options, progress: Progress) -> None:
        """`crowding` is the share of the groups that were joined to others to be held out."""
        self._toll_of_surroundings = _TOLL_OF_CROWDING[options.shows_objects] * crowding
        self._held_out, self._options, self._progress = held_out, options, progress

    def loss(self, choice: Choice) -> float:
        start = self._options.start_of(choice.weights)
        return self._slopes(_point(choice, start), start)[0]

    def descend(self, choice: Choice) -> tuple[Choice, float]:
        from scipy.optimize import minimize

        options = self._options
        start = options.start_of(choice.weights)
        bounds = [(_STRETCH * _LEAST_WEIGHT * (name in options.kept), _STRETCH) for name in start]
        for fixed, limits in ((options.gamma, _GAMMAS), (options.c, _COSTS)):
            bounds.append(tuple(np.log((fixed, fixed) if fixed else limits)))
        *amounts, log_gamma, log_c = minimize(
            self._slopes, _point(choice, start), (start,), "L-BFGS-B", jac=True, bounds=bounds,
            options={"maxfun": _MOST_TRIES, "maxls": 5, "ftol": 1e-3},
        ).x  # fmt: skip
        weights = _normalised(dict(zip(start, amounts, strict=True)))
        weights = {
            name: weight
            for name, weight in weights.items()
            if weight >= _LEAST_WEIGHT or name in options.kept
        }
        gamma, c = options.gamma or _rounded(np.exp(log_gamma)), options.c or _rounded(np.exp(log_c))
        found = choice._replace(weights=_normalised(weights), gamma=gamma, c=c)
        return min(((each, self.loss(each)) for each in (choice, found)), key=lambda pair: pair[1])

    def _slopes(self, point: Array, start: Mapping[str, float]) -> tuple[float, Array]:
        self._progress(0)
        options, total = self._options, point[:-2].sum()
        weights, (gamma, c) = point[:-2] / total, np.exp(point[-2:])
        scales = dict(zip(start, gamma * weights, strict=True))
        loss, by_scale, by_log_ridge = self._held_out(scales, _RIDGE_AT_UNIT_COST / c)
        by_weight, by_logs = gamma * by_scale, np.array([gamma * weights @ by_scale, -by_log_ridge])

        usual = np.array([options.usual.weights.get(name, 0) for name in start])
        tolls = np.array([options.tolls.get(name, 0) for name in start])
        stiffness = _PULL_OF_START[options.shows_objects] / (usual + 0.15) * (len(start) > 1)
        prior = (stiffness * (weights - usual) ** 2).sum() + tolls @ (weights / (weights + 0.05))
        prior += _PRICES_OF_STARTS[options.shows_objects][options.starts.index(dict(start))]
        by_weight += 2 * stiffness * (weights - usual) + tolls * 0.05 / (weights + 0.05) ** 2

        for_surroundings = self._toll_of_surroundings * np.array([name not in options.kept for name in start])
        prior += for_surroundings @ weights
        by_weight += for_surroundings

        away = point[-2:] - np.log([options.usual.gamma, options.usual.c])
        lengths, too_stiff = np.hypot(away, 0.5), max(np.log(_LEAST_FLEXIBILITY) - point[-2:].sum(), 0)
        narrow = max(np.log(gamma / _NARROW_GAMMA), 0) * (
            loss > _SHARE_OF_GUESSING * self._held_out.of_guessing
        )
        pull = _PULL_OF_USUAL[options.shows_objects]
        prior += pull * lengths.sum() + loss * (too_stiff**2 + narrow**2)
        by_logs += pull * away / lengths + 2 * loss * (np.array([narrow, 0]) - too_stiff)
        return loss + float(prior), np.r_[(by_weight - weights @ by_weight) / total, by_logs]


def _nested_sets(options: Options) -> list[dict[str, float]]:
    """A forest heeds no weights, only which families there are: each start, with ever fewer of them."""
    sets = [options.usual.weights]
    for start in options.starts:
        for count in range(len(start), 0, -1):
            names = list(start)[:count]
            if (
                options.kept & start.keys() <= {*names}
                and (own := _normalised({name: start[name] for name in names})) not in sets
            ):
                sets.append(own)
    return sets


def _point(choice: Choice, start: Mapping[str, float]) -> Array:
    return np.array(
        [*(_STRETCH * choice.weights.get(name, 0) for name in start), *np.log([choice.gamma, choice.c])]
    )


def _normalised(weights: Mapping[str, float]) -> dict[str, float]:
    return {name: _rounded(weight / sum(weights.values())) for name, weight in weights.items()}


def _rounded(number: float) -> float:
    return float(f"{number:.3g}")
