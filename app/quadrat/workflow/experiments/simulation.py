"""Replays labelling with the truth answering, through the same loop that the window drives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.arrays import Array
from quadrat.features.samples import Samples
from quadrat.io.images.image import Image
from quadrat.learning.model import Model
from quadrat.legend import NO_CLASS
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.workflow.experiments.simulation_splits import POOLS, SPLITS, Checkerboard
from quadrat.workflow.loop.inputs import check_choice
from quadrat.workflow.loop.loop import Answers, LabellingLoop, LoopSettings, Memory, Training

_MOST_TESTED = 100_000
_MOST_TESTED_TILES = 64
_SCENE_CANDIDATES = 100_000


class Truth(NamedTuple):
    pixels: Array | None
    """None for a test set of spectra alone."""
    codes: Array
    spectra: Array | None = None

    def subset(self, rows: Array) -> "Truth":
        pixels, spectra = (None if column is None else column[rows] for column in (self.pixels, self.spectra))
        return Truth(pixels, self.codes[rows], spectra)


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


class Checkpoint(NamedTuple):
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
    checkpoints: list[Checkpoint]
    """After each round, once there is a model."""
    answers: Answers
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
    image: Image, truth: Truth, plan: Plan, test: Truth | None = None, progress: Progress = no_progress
) -> dict[str, list[Run]]:
    """A run for each strategy and seed. With `test`, none of the truth is held back."""
    _check(image, plan, test)
    settings = replace(plan.settings, context="off") if test and test.pixels is None else plan.settings
    base = LabellingLoop(image, settings, excluded=None if test is None else test.pixels)
    tests = _bounded(base, test or truth)
    if tests.pixels is None:
        assert tests.spectra is not None
        samples = Samples(tests.spectra)
    else:
        samples = base.features.at(tests.pixels, progress=part(progress, 0, 0.02))
    runs: dict[str, list[Run]] = {name: [] for name in plan.strategies}
    share = 0.98 / (plan.seeds * len(runs))
    for seed in range(settings.seed, settings.seed + plan.seeds):
        trial = _trial(image, truth, plan, tests, test is not None, seed)
        tested = tests.subset(trial.tested)
        for name in runs:
            start = 0.02 + share * sum(map(len, runs.values()))
            loop = base.variant(replace(settings, strategy=name, seed=seed), trial.candidates)
            watcher = part(progress, start, start + share)
            runs[name].append(_run(loop, trial, tested, samples[trial.tested], plan.budget, watcher))
    return runs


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


def _run(
    loop: LabellingLoop, trial: _Trial, tested: Truth, samples: Samples, budget: int, progress: Progress
) -> Run:
    answers, checkpoints = Answers.none(), []
    memory: Memory = {}
    training = loop.train(answers, memory)
    for number in range(budget):
        done = len(answers.pixels)
        if done == budget:
            break
        pixels, memory = loop.ask(answers, training, number, part(progress, done / budget, done / budget))
        if not len(pixels := pixels[: budget - done]):
            break
        asked = np.r_[answers.pixels, pixels]
        rounds = np.r_[answers.rounds, np.full(len(pixels), number)]
        answers = Answers(asked, np.r_[answers.codes, trial.answer(pixels)], np.arange(len(asked)), rounds)
        training = loop.train(answers, memory)
        if training.model is not None:
            reference = (
                tested.codes if tested.pixels is None else tested.codes * ~np.isin(tested.pixels, asked)
            )
            checkpoints.append(
                Checkpoint(
                    len(asked),
                    int(np.count_nonzero(answers.codes == NO_CLASS)),
                    training.training_size,
                    ConfusionMatrix.of(training.model.predict(samples, confidence=False).codes, reference),
                    training.model.context is not None,
                    training.changed_share,
                    training.settled,
                )
            )
    progress(1)
    return Run(loop.settings.seed, checkpoints, answers, training)


def _trial(image: Image, truth: Truth, plan: Plan, tests: Truth, separate: bool, seed: int) -> _Trial:
    assert truth.pixels is not None
    random = np.random.default_rng(seed)
    candidates = truth.pixels if plan.pool == "labelled" else None
    tested = np.ones(len(tests.codes), bool)
    if separate:
        if candidates is not None and tests.pixels is not None:
            candidates = np.setdiff1d(candidates, tests.pixels)
    elif plan.split == "blocks":
        assert tests.pixels is not None
        board = Checkerboard.shifted(image.grid.width, random)
        candidates = image.sample(_SCENE_CANDIDATES).pixels if candidates is None else candidates
        candidates, tested = candidates[board.in_pool(candidates)], board.far_from_pool(tests.pixels)
    elif candidates is not None:
        assert tests.pixels is not None
        candidates = random.permutation(candidates)[: len(candidates) // 2]
        tested = ~np.isin(tests.pixels, candidates)
    if not tested.any() or (candidates is not None and not len(candidates)):
        raise QuadratError(
            "This split leaves no pixel to ask about, or none to test on. "
            "Give more truth, a test set that does not cover it, or another split."
        )
    order = np.argsort(truth.pixels)
    known, codes = truth.pixels[order], with_noise(truth.codes[order], plan.label_noise, random)

    def answer(pixels: Array) -> Array:
        found = np.searchsorted(known, pixels).clip(max=len(known) - 1)
        return np.where(known[found] == pixels, codes[found], NO_CLASS).astype(np.uint8)

    return _Trial(candidates, np.flatnonzero(tested), answer)


def with_noise(codes: Array, chance: float, random: np.random.Generator) -> Array:
    """A wrong answer is any other class, each as likely as the next."""
    classes, positions = np.unique(codes, return_inverse=True)
    slips = (random.random(len(codes)) < chance) * random.integers(1, max(2, len(classes)), len(codes))
    noisy: Array = classes[(positions + slips) % len(classes)]
    return noisy


def _bounded(loop: LabellingLoop, tests: Truth) -> Truth:
    """A random part of a very large test set; where context is needed, from a random part of its tiles."""
    # A stream of its own: with a run's, the same pixels would be drawn both to ask about and to test on.
    random, rows = np.random.default_rng(0).spawn(1)[0], np.arange(len(tests.codes))
    if tests.pixels is not None and loop.features.context_filter is not None:
        down, across = np.array(np.divmod(tests.pixels, loop.image.grid.width)) // loop.features.tile_size
        tiles = down * loop.image.grid.width + across
        rows = np.flatnonzero(np.isin(tiles, random.permutation(np.unique(tiles))[:_MOST_TESTED_TILES]))
    rows = np.sort(random.permutation(rows)[:_MOST_TESTED])
    return tests.subset(rows)


def _check(image: Image, plan: Plan, test: Truth | None) -> None:
    if plan.split == "blocks" and test is not None:
        raise QuadratError("A separate test set leaves nothing to split into blocks. Choose one of the two.")
    if plan.split == "blocks" and not image.has_neighbours:
        raise QuadratError("Only an image can be split into blocks. Use the random split.")
    if plan.settings.context == "on" and (not image.has_neighbours or (test and test.pixels is None)):
        raise QuadratError("Spectra with no image around them have no spatial context. Turn it off.")
