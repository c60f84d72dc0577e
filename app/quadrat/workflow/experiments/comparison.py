"""Strategies side by side: what the runs of a simulation say about each, and about their differences."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from quadrat.accuracy.confusion import ConfusionMatrix, ratio
from quadrat.arrays import Array
from quadrat.legend import MapClass, free_colour
from quadrat.messages import Message, QuadratError
from quadrat.workflow.experiments.simulation import RoundScore, Run

OVERALL, KAPPA = "overall_accuracy", "kappa"
MEASURES = {
    OVERALL: Message("Overall accuracy"),
    "average_accuracy": Message("Average accuracy"),
    KAPPA: Message("Kappa"),
    "weighted_f1": Message("Weighted F1"),
}
"""By their names in a confusion matrix."""
SIGNIFICANCE = 0.05


class Utilisation(NamedTuple):
    """What a strategy had spent when its mean curve first reached the target."""

    training_size: float
    asked: int


class Duel(NamedTuple):
    """Rounds in which a strategy was significantly more accurate than its rival, neither, or less."""

    wins: int
    draws: int
    losses: int
    area_lead: float
    area_p_value: float


@dataclass(frozen=True, eq=False)
class Comparison:
    runs: Mapping[str, Sequence[Run]]
    classes: Sequence[MapClass]
    asked: Array
    """The counts of questions at which every run has a model."""
    chosen_target: float | None = None

    @classmethod
    def of(
        cls, runs: Mapping[str, Sequence[Run]], classes: Sequence[MapClass], target: float | None = None
    ) -> "Comparison":
        counts = ({point.asked for point in run.checkpoints} for own in runs.values() for run in own)
        if not (shared := set.intersection(*counts)):
            raise QuadratError(
                "Some runs heard only “can't tell”, so they have no map to compare. "
                "Raise the budget, or ask only where there is truth."
            )
        return cls(runs, classes, np.array(sorted(shared)), target)

    @property
    def seed_count(self) -> int:
        return len(next(iter(self.runs.values())))

    @cached_property
    def colours(self) -> dict[str, str]:
        taken: list[str] = []
        for _ in self.runs:
            taken.append(free_colour(taken))
        return dict(zip(self.runs, taken, strict=True))

    @cached_property
    def target(self) -> float:
        """Unless one was chosen, the overall accuracy with which the weakest strategy ends."""
        if self.chosen_target is not None:
            return self.chosen_target
        return float(np.fmin.reduce([mean(self.figures(name))[-1] for name in self.runs]))

    def checkpoints(self, name: str) -> list[list[RoundScore]]:
        """By seed, then by `asked`."""
        shared = set(self.asked.tolist())
        return [[point for point in run.checkpoints if point.asked in shared] for run in self.runs[name]]

    def figures(self, name: str, measure: str = OVERALL) -> Array:
        """(seeds, asked); NaN where a figure is not defined."""
        return np.array([[getattr(point.matrix, measure) for point in own] for own in self.checkpoints(name)])

    def training_sizes(self, name: str) -> Array:
        """(runs, checkpoints): how many labels this strategy trained on."""
        return np.array([[point.training_size for point in own] for own in self.checkpoints(name)])

    def areas(self, name: str, measure: str = OVERALL) -> Array:
        """For each seed, the area under its curve over the curve's width, so that 1 is perfect."""
        figures = self.figures(name, measure)
        if len(self.asked) == 1:
            return figures[:, 0]
        return np.asarray(np.trapezoid(figures, self.asked) / np.ptp(self.asked))

    def utilisation(self, name: str) -> Utilisation | None:
        reached = np.flatnonzero(mean(self.figures(name)) >= self.target)
        if not len(reached):
            return None
        return Utilisation(
            float(self.training_sizes(name)[:, reached[0]].mean()), int(self.asked[reached[0]])
        )

    def duel(self, name: str, rival: str) -> Duel:
        leads = self.figures(name) - self.figures(rival)
        signs = [np.sign(column.mean()) if paired_p_value(column) < SIGNIFICANCE else 0 for column in leads.T]
        area_leads = self.areas(name) - self.areas(rival)
        return Duel(
            signs.count(1),
            signs.count(0),
            signs.count(-1),
            float(mean(area_leads)),
            paired_p_value(area_leads),
        )

    def matrix(self, name: str) -> ConfusionMatrix:
        """At the end, summed over the seeds."""
        matrices = [own[-1].matrix for own in self.checkpoints(name)]
        codes = np.unique(np.concatenate([matrix.codes for matrix in matrices]))
        counts = np.zeros((len(codes), len(codes)), np.int64)
        for matrix in matrices:
            places = np.searchsorted(codes, matrix.codes)
            counts[np.ix_(places, places)] += matrix.counts
        return ConfusionMatrix(codes, counts)


def mean(figures: Array) -> Array:
    """Over the seeds that define a figure."""
    return ratio(np.nansum(figures, axis=0), np.isfinite(figures).sum(axis=0))


def spread(figures: Array) -> Array:
    """Their standard deviation."""
    return np.sqrt(mean(np.square(figures - mean(figures))))


def paired_p_value(differences: Array) -> float:
    """Of Student's two-sided test. NaN from a single seed, which can show no difference."""
    from scipy.special import stdtr

    if len(differences) < 2 or not np.isfinite(differences).all():
        return math.nan
    error = differences.std(ddof=1) / math.sqrt(len(differences))
    if error == 0:
        return float(differences[0] == 0)
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / error))
