"""What the labelling loop is given."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from quadrat.arrays import Array
from quadrat.features.samples import Samples
from quadrat.io.labels.label_set import LabelSet
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.learning.trainers import TRAINERS
from quadrat.messages import QuadratError

CONTEXT_MODES = ("auto", "off", "on")
MAX_BATCH = 1000


def check_choice(name: str, known: Collection[str]) -> None:
    if name not in known:
        raise QuadratError(
            "“{name}” is not a known choice. Choose one of: {known}.", name=name, known=", ".join(known)
        )


@dataclass(frozen=True)
class LoopSettings:
    strategy: str = "ba-al"
    classifier: str = "svm"
    context: str = "auto"
    batch: int = 10
    seed: int = 0
    c: float | None = None
    gamma: float | None = None
    """For features with a total variance of 1. Either is chosen from the labels if it is None."""
    per_band: bool = False
    """With context off, scale each band alone and never mix them, as LIBSVM's `svm-scale` does."""

    def __post_init__(self) -> None:
        check_choice(self.strategy, STRATEGIES)
        check_choice(self.classifier, TRAINERS)
        check_choice(self.context, CONTEXT_MODES)
        if not all(value is None or 0 < value < np.inf for value in (self.c, self.gamma)):
            raise QuadratError("C and gamma must be above zero. Raise them, or leave them out.")
        if not 1 <= self.batch <= MAX_BATCH:
            raise QuadratError(
                "A round cannot hold {batch} questions. Choose a number from 1 to {limit:,}.",
                batch=self.batch,
                limit=MAX_BATCH,
            )


@dataclass(frozen=True)
class Carried:
    """Labels from another scene, or from a file of spectra. Their context may be None."""

    samples: Samples
    codes: Array
    groups: Array
    weights: Array


@dataclass(frozen=True)
class Answers:
    """One entry a pixel, each pixel once."""

    pixels: Array
    codes: Array
    """0 for "can't tell"."""
    groups: Array
    """The same number for the pixels of one polygon, stroke or patch."""
    rounds: Array
    """The round that asked it, or -1 for a free or imported label."""
    declared: tuple[int, ...] = ()
    """The codes of all the analyst's classes, with labels or without."""
    carried: Carried | None = None

    @classmethod
    def none(cls, carried: Carried | None = None) -> "Answers":
        nothing = np.empty(0, np.int64)
        return cls(nothing, nothing.astype(np.uint8), nothing, nothing, carried=carried)

    @classmethod
    def imported(cls, sets: Sequence[LabelSet], class_codes: Array) -> "Answers":
        """What `read_label_files` gave, with the code of each of its classes."""
        answers = cls.none()
        for labels in sets:
            codes = class_codes[labels.class_indices]
            if labels.pixels is not None:
                answers = cls(
                    labels.pixels, codes, labels.groups, np.full(len(codes), -1), (), answers.carried
                )
            elif labels.spectra is not None:
                carried = Carried(Samples(labels.spectra), codes, labels.groups, np.ones(len(codes)))
                answers = replace(answers, carried=carried)
        return answers
