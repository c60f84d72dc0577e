"""Test, then train: each buffer of a stream is classified before any of its labels is asked for."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, ClassCodes, FeatureRows
from quadrat.features.statistics import standard_scaling
from quadrat.io.tables import SampleTable
from quadrat.learning.distances import cluster_centres
from quadrat.learning.fading import FadingLearner
from quadrat.learning.probabilities import entropy
from quadrat.learning.settings import LoopSettings
from quadrat.learning.three_regions import ask_by_region
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.workflow.class_matching import adopt_classes
from quadrat.workflow.experiments.simulation import with_noise

_FEWEST_ROWS = 20
_LARGEST_BUFFER = 2000
_USUAL_BUFFER = 100


@dataclass(frozen=True)
class StreamPlan:
    share: float = 0.25
    """The most that may be labelled."""
    buffer: int | None = None
    """Rows between two trainings."""
    classifier: str = "svm"
    label_noise: float = 0
    seed: int = 0

    def __post_init__(self) -> None:
        LoopSettings(classifier=self.classifier)
        if not (0 < self.share <= 1 and 0 <= self.label_noise <= 1 and self.seed >= 0):
            raise QuadratError(
                "The share must be above 0 and at most 1, label noise from 0 to 1, and the seed 0 or more."
            )
        if self.buffer is not None and not 1 <= self.buffer <= _LARGEST_BUFFER:
            raise QuadratError("A buffer must hold from 1 to {most:,} rows.", most=_LARGEST_BUFFER)


class StreamResult(NamedTuple):
    accuracy: float
    """Against the true classes, over every buffer after the first."""
    labelled_share: float


def stream_codes(path: Path, table: SampleTable, plan: StreamPlan) -> Array:
    """The class of each row, if the table is long enough to both learn and test."""
    rows = len(table.class_indices)
    if rows < (fewest := max(_FEWEST_ROWS, (plan.buffer or 0) + 1 + int(1 / max(plan.share, 1e-12)))):
        raise QuadratError(
            "{path} has {rows:,} labelled rows, and this stream needs {fewest:,}. "
            "Give a longer table, a smaller buffer or a larger share.",
            path=path,
            rows=rows,
            fewest=fewest,
        )
    codes: ClassCodes = adopt_classes([], table.classes)[1][table.class_indices]
    return codes


def run_stream(
    features: FeatureRows,
    codes: ClassCodes,
    plan: StreamPlan,
    at_random: bool = False,
    progress: Progress = no_progress,
) -> StreamResult:
    """Asks by three-way decisions, or `at_random`. With a share of 1, either is the supervised learner."""
    size = plan.buffer or min(_USUAL_BUFFER, len(codes) // 10)
    random = np.random.default_rng(plan.seed)
    answers = with_noise(codes, plan.label_noise, random)
    learner = FadingLearner(plan.classifier, features.shape[1], plan.seed)
    right = labelled = 0
    for start in range(0, len(codes), size):
        progress(start / len(codes))
        rows, model = features[start : start + size], learner.model
        count = min(int(plan.share * (start + len(rows))) - labelled, len(rows))
        scaled = learner.features(rows)
        if model is not None:
            right += int((model.predict(scaled) == codes[start : start + size]).sum())
        if at_random or count in (0, len(rows)):
            asked = random.permutation(len(rows))[:count]
        elif model is None:
            asked = cluster_centres(standard_scaling(rows).apply(rows), count, random)
        else:
            asked = ask_by_region(scaled, entropy(model.probabilities(scaled)), count, random)
        learner.learn(rows, asked, answers[start + asked])
        labelled += count
    return StreamResult(right / (len(codes) - size), labelled / len(codes))
