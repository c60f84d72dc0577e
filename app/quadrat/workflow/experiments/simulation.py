"""Replays labelling with the truth answering, through the same loop that the window drives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.arrays import Array, ClassCodes
from quadrat.features.samples import LabelledSamples
from quadrat.features.space import spatial_among
from quadrat.labels import Labels
from quadrat.learning.model import Model
from quadrat.learning.settings import LoopSettings, check_choice
from quadrat.legend import NO_CLASS
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.scene.scene import Scene
from quadrat.workflow.experiments.simulation_splits import POOLS, SPATIAL_SPLITS, SPLITS
from quadrat.workflow.loop.loop import LabellingLoop
from quadrat.workflow.loop.parcel_features import features_for
from quadrat.workflow.loop.parcel_labels import by_parcel
from quadrat.workflow.loop.parcel_loop import loop_for
from quadrat.workflow.loop.scene_features import SceneFeatures
from quadrat.workflow.loop.training import Training
from quadrat.workflow.maps.parcel_store import ParcelStore

_MOST_TESTED = 100_000
_MOST_TESTED_TILES = 64
_SCENE_CANDIDATES = 100_000


@dataclass(frozen=True)
class Plan:
    strategies: tuple[str, ...]
    budget: int
    seeds: int = 10
    split: str = "random"
    pool: str = "labelled"
    label_noise: float = 0
    """The chance that an answer names a wrong class."""
    settings: LoopSettings = field(default_factory=LoopSettings)
    """Each run replaces the strategy, and counts its seed up from this one."""

    def __post_init__(self) -> None:
        for name in self.strategies:
            replace(self.settings, strategy=name)
        check_choice(self.split, SPLITS)
        check_choice(self.pool, POOLS)
        if min(self.budget, self.seeds, len(self.strategies)) < 1 or not 0 <= self.label_noise <= 1:
            raise QuadratError(
                "A simulation needs a strategy, a budget and seeds from 1 up, and label noise from 0 to 1."
            )


class RoundScore(NamedTuple):
    asked: int
    unanswered: int
    training_size: int
    matrix: ConfusionMatrix
    uses_context: bool
    changed_share: float | None
    settled: bool


@dataclass(frozen=True)
class Run:
    """One strategy with one seed. Runs with the same seed share their split and their wrong answers."""

    seed: int
    checkpoints: list[RoundScore]
    """After each round, once there is a model."""
    answers: Labels
    training: Training

    @property
    def model(self) -> Model | None:
        return self.training.model


class _Trial(NamedTuple):
    candidates: Array | None
    tested: Array
    """Rows of the test samples."""
    answer: Callable[[Array], Array]


def simulate(
    scene: Scene, truth: Labels, plan: Plan, test: Labels | None = None, progress: Progress = no_progress
) -> dict[str, list[Run]]:
    """A run for each strategy and seed. With `test`, which may be spectra alone, no truth is held back."""
    _check(scene, plan, test)
    settings = replace(plan.settings, context="off") if isinstance(test, LabelledSamples) else plan.settings
    shared = features_for(scene, settings)
    if isinstance(shared.store, ParcelStore):
        truth = _of_parcels(shared.store, truth)
        test = test if test is None or isinstance(test, LabelledSamples) else _of_parcels(shared.store, test)
    tests = _test_samples(shared, test or truth, part(progress, 0, 0.02))
    runs: dict[str, list[Run]] = {name: [] for name in plan.strategies}
    share = 0.98 / (plan.seeds * len(runs))
    for seed in range(settings.seed, settings.seed + plan.seeds):
        trial = _trial(scene, truth, plan, tests, test is not None, seed)
        for name in runs:
            start = 0.02 + share * sum(map(len, runs.values()))
            own = replace(settings, strategy=name, seed=seed)
            loop = loop_for(scene, own, trial.candidates, test.pixels if test else None, shared)
            runs[name].append(
                _run(loop, trial, tests[trial.tested], plan.budget, part(progress, start, start + share))
            )
    return runs


def _of_parcels(store: ParcelStore, labels: Labels) -> Labels:
    """One for each parcel that can be classified, so that a split never parts a parcel."""
    found = by_parcel(store.parcels, labels)[0]
    return found[store.at(found.pixels, ())[1]]


def mean_curve(runs: Sequence[Run]) -> list[dict[str, float | None]]:
    """Means over the seeds, wherever every seed has a model. None is a figure that no seed defines."""
    curves = [{point.asked: point for point in run.checkpoints} for run in runs]
    rows = []
    for asked in sorted(set.intersection(*map(set, curves))):
        points = [curve[asked] for curve in curves]
        figures = {
            name: [getattr(point.matrix, name) for point in points]
            for name in ("overall_accuracy", "average_accuracy", "kappa", "weighted_f1")
        } | {
            name: [getattr(point, name) for point in points]
            for name in ("training_size", "unanswered", "uses_context", "settled")
        }
        means = {
            name: None if np.isnan(values).all() else float(np.nanmean(values))
            for name, values in figures.items()
        }
        spread = None if means["overall_accuracy"] is None else float(np.nanstd(figures["overall_accuracy"]))
        rows.append({"asked": asked, **means, "overall_accuracy_sd": spread})
    return rows


def mean_weights(runs: Sequence[Run]) -> dict[str, float]:
    """Each feature family's weight at the end of the runs."""
    chosen = [run.training.space.weights for run in runs]
    names = dict.fromkeys(name for weights in chosen for name in weights)
    return {name: sum(weights.get(name, 0) for weights in chosen) / len(chosen) for name in names}


def _run(loop: LabellingLoop, trial: _Trial, tested: LabelledSamples, budget: int, progress: Progress) -> Run:
    answers, checkpoints = Labels(), []
    training = loop.train(answers)
    for number in range(budget):
        done = len(answers)
        if done == budget:
            break
        pixels, state = loop.ask(training, number, part(progress, done / budget, done / budget))
        if not len(pixels := pixels[: budget - done]):
            break
        answers = answers.updated([Labels.of(pixels, trial.answer(pixels), rounds=number)])
        training = loop.train(answers, state)
        if training.model is not None:
            mapped = training.model.predict(tested.samples, confidence=False).codes
            checkpoints.append(
                RoundScore(
                    len(answers),
                    int(answers.counts[NO_CLASS]),
                    training.training_size,
                    ConfusionMatrix.of(mapped, tested.codes * ~answers.holds(tested.pixels)),
                    bool(training.model.space.spatial),
                    training.changed_share,
                    training.settled,
                )
            )
    progress(1)
    return Run(loop.settings.seed, checkpoints, answers, training)


def _trial(scene: Scene, truth: Labels, plan: Plan, tests: Labels, separate: bool, seed: int) -> _Trial:
    random = np.random.default_rng(seed)
    candidates = truth.pixels if plan.pool == "labelled" else None
    tested = np.ones(len(tests.codes), bool)
    if separate:
        if candidates is not None:
            candidates = np.setdiff1d(candidates, tests.pixels)
    elif plan.split in SPATIAL_SPLITS:
        split = SPATIAL_SPLITS[plan.split](truth, scene.grid.width, random)
        candidates = scene.sample(_SCENE_CANDIDATES).pixels if candidates is None else candidates
        candidates, tested = candidates[split.may_be_asked(candidates)], split.may_test(tests.pixels)
    elif candidates is not None:
        candidates = random.permutation(candidates)[: len(candidates) // 2]
        tested = ~np.isin(tests.pixels, candidates)
    if not tested.any() or (candidates is not None and not len(candidates)):
        raise QuadratError(
            "This split leaves no pixel to ask about, or none to test on. "
            "Give more truth, a test set that does not cover it, or another split."
        )
    noisy = replace(truth, codes=with_noise(truth.codes, plan.label_noise, random))
    return _Trial(candidates, np.flatnonzero(tested), lambda pixels: noisy.codes_at(pixels).clip(NO_CLASS))


def with_noise(codes: ClassCodes, chance: float, random: np.random.Generator) -> Array:
    """A wrong answer is any other class, each as likely as the next."""
    classes, positions = np.unique(codes, return_inverse=True)
    slips = (random.random(len(codes)) < chance) * random.integers(1, max(2, len(classes)), len(codes))
    noisy: Array = classes[(positions + slips) % len(classes)]
    return noisy


def _test_samples(features: SceneFeatures, tests: Labels, progress: Progress) -> LabelledSamples:
    """A random part of a very large test set; where surroundings are needed, from some of its tiles."""
    # A stream of its own: with a run's, the same pixels would be drawn both to ask about and to test on.
    random, rows = np.random.default_rng(0).spawn(1)[0], np.arange(len(tests))
    if spatial := spatial_among(features.pipeline.values()):
        tiles = [members for _, members, _ in features.store.by_tile(tests.pixels)]
        rows = np.concatenate(
            [tiles[number] for number in random.permutation(len(tiles))[:_MOST_TESTED_TILES]]
        )
    tests = tests[np.sort(random.permutation(rows)[:_MOST_TESTED])]
    if isinstance(tests, LabelledSamples):
        return tests
    return LabelledSamples.placed(tests, features.store.at(tests.pixels, spatial, progress)[0])


def _check(scene: Scene, plan: Plan, test: Labels | None) -> None:
    if plan.split in SPATIAL_SPLITS and test is not None:
        raise QuadratError("A separate test set leaves nothing to split. Choose one of the two.")
    if plan.split in SPATIAL_SPLITS and scene.is_table:
        raise QuadratError("Only an image can be split by place. Use the random split.")
    if plan.settings.context == "on" and (scene.is_table or isinstance(test, LabelledSamples)):
        raise QuadratError("Spectra with no image around them have no spatial context. Turn it off.")
