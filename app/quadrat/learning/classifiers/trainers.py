"""The classifiers that the loop can train, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from quadrat.arrays import Array, ClassCodes, FeatureRows
from quadrat.learning.classifiers.forest import train_forest
from quadrat.learning.classifiers.logistic import train_logistic
from quadrat.learning.classifiers.protocol import Classifier
from quadrat.learning.classifiers.svm import train_svm
from quadrat.messages import Message


class Parameters(NamedTuple):
    """What the loop chose. A classifier takes what it has a use for. Features have a total variance of 1."""

    c: float
    gamma: float
    seed: int
    groups: Array | None = None
    """Of the labels: those of one polygon or stroke must fall in the same fold."""


@dataclass(frozen=True)
class Trainer:
    title: Message
    train: Callable[[Array, Array, Array, Parameters], Classifier]
    """From features, codes and sample weights. It copes with one label and with one class."""


def _svm(features: FeatureRows, codes: ClassCodes, weights: Array, parameters: Parameters) -> Classifier:
    return train_svm(features, codes, parameters.c, parameters.gamma, weights, parameters.groups)


def _logistic(features: FeatureRows, codes: ClassCodes, weights: Array, parameters: Parameters) -> Classifier:
    return train_logistic(features, codes, parameters.c, weights)


def _forest(features: FeatureRows, codes: ClassCodes, weights: Array, parameters: Parameters) -> Classifier:
    return train_forest(features, codes, parameters.seed, weights)


TRAINERS = {
    "svm": Trainer(Message("Support vector machine"), _svm),
    "logistic": Trainer(Message("Logistic regression"), _logistic),
    "forest": Trainer(Message("Random forest"), _forest),
}
