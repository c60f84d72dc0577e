"""The analyst's choices for the labelling loop, and what the loop remembers from round to round."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from quadrat.features.registry import FAMILIES
from quadrat.learning.classifiers.trainers import TRAINERS
from quadrat.learning.stopping import WatchedRound
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.messages import QuadratError

CONTEXT_MODES = ("auto", "off", "on")
DETAILS = ("quick", "fine")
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
    features: tuple[str, ...] = ()
    """The families to use, all of them and no others. If empty, the imagery and the labels decide."""
    detail: str = "quick"
    """How closely the networks look, on imagery that shows objects."""

    def __post_init__(self) -> None:
        check_choice(self.strategy, STRATEGIES)
        check_choice(self.classifier, TRAINERS)
        check_choice(self.context, CONTEXT_MODES)
        check_choice(self.detail, DETAILS)
        if self.detail == "fine" and not self.allows_fine_detail:
            raise QuadratError(
                "Fine detail chooses its own features, which look at each pixel's surroundings. Leave the "
                "features and the context on automatic, or choose quick detail."
            )
        for name in self.features:
            check_choice(name, FAMILIES)
        object.__setattr__(self, "features", tuple(name for name in FAMILIES if name in self.features))
        is_spatial = any(FAMILIES[name].halo for name in self.features)
        if self.features and self.context == ("off" if is_spatial else "on"):
            raise QuadratError(
                "The chosen features contradict the spatial context. Leave the context on auto."
            )
        if not all(value is None or 0 < value < np.inf for value in (self.c, self.gamma)):
            raise QuadratError("C and gamma must be above zero. Raise them, or leave them out.")
        if not 1 <= self.batch <= MAX_BATCH:
            raise QuadratError(
                "A round cannot hold {batch} questions. Choose a number from 1 to {limit:,}.",
                batch=self.batch,
                limit=MAX_BATCH,
            )

    @property
    def allows_fine_detail(self) -> bool:
        return not self.features and self.context != "off"

    @property
    def families(self) -> tuple[str, ...]:
        """Those that these settings allow."""
        if self.features:
            return self.features
        own = tuple(name for name, family in FAMILIES.items() if not family.halo)
        if self.context == "off":
            return own[:1] if self.per_band else own
        return tuple(name for name, family in FAMILIES.items() if self.detail == "fine" or not family.is_fine)


@dataclass(frozen=True)
class LearnerState:
    history: tuple[WatchedRound, ...] = ()
    strategies: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Each strategy's own, in plain JSON values."""
