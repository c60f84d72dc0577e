"""What a query strategy is shown, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from quadrat.arrays import Array, FeatureRows, PixelIndices
from quadrat.labels import Labels
from quadrat.learning.classifiers.protocol import Classifier
from quadrat.progress import Progress

StrategyState = dict[str, Any]
"""Plain JSON values, kept from round to round and stored in the project."""


@dataclass(frozen=True, eq=False, kw_only=True)
class LabelledFeatures(Labels):
    features: FeatureRows
    weights: Array
    roughness: Array


@dataclass(frozen=True)
class Pool:
    """One row a pixel with no class. It is a bounded sample, which may differ from round to round."""

    features: FeatureRows
    pixels: PixelIndices
    roughness: Array
    """How near an edge the pixel lies, from 0 deep inside a patch to 1; 0.5 in a table."""


@dataclass(frozen=True)
class QueryContext:
    """All features are in the classifier's own space, whose total variance is about 1."""

    pool: Pool
    """What may be asked."""
    labelled: LabelledFeatures
    unanswered: Pool
    """The questions that met "can't tell"."""
    classifier: Classifier | None
    """None before the first label. It may know a single class."""
    retrain: Callable[[Array, Array], Classifier]
    """Trains the same kind of classifier, with the same parameters, on other features and codes."""
    class_missing: bool
    """The analyst has declared a class that has no label."""
    round_number: int
    random: np.random.Generator
    state: StrategyState
    """The strategy's own, to change in place."""
    progress: Progress


class Strategy(ABC):
    """It holds no state: whatever it must remember goes in the memory that it is handed."""

    @abstractmethod
    def choose(self, query: QueryContext, count: int) -> Array:
        """`count` distinct rows of the pool, the best first. The pool holds at least that many."""

    def training_rows(self, labelled: LabelledFeatures, state: StrategyState) -> Array:
        """The labels to train on, at least one. Here, features are the standardised spectra."""
        return np.arange(len(labelled.codes))

    def training_weights(self, labelled: LabelledFeatures) -> Array:
        """What a mistake on each label costs in training."""
        return labelled.weights


def highest(scores: Array, count: int) -> Array:
    """The positions of the `count` highest scores, the highest first."""
    return np.argsort(-scores, kind="stable")[:count]
