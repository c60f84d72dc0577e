"""What every classifier offers, and how a saved one is found again by its name."""

from collections.abc import Mapping
from importlib import import_module
from typing import ClassVar, Protocol

from quadrat.arrays import Array, ClassCodes, FeatureRows

CLASSIFIERS = {
    "svm": "quadrat.learning.classifiers.svm",
    "logistic": "quadrat.learning.classifiers.logistic",
    "forest": "quadrat.learning.classifiers.forest",
}
"""Each name's module has `from_arrays(arrays) -> Classifier`, and is imported only when it is needed."""


class Classifier(Protocol):
    """Features are (samples, features), with any strides. Any thread may call any method."""

    name: ClassVar[str]
    """Its key in `CLASSIFIERS`."""

    @property
    def codes(self) -> ClassCodes:
        """The classes that it knows, ascending, as uint8."""

    def predict(self, features: FeatureRows) -> Array:
        """A code a sample."""

    def predict_with_confidence(self, features: FeatureRows) -> tuple[Array, Array]:
        """The same codes as `predict`, and the chance from 0 to 1 that each is right."""

    def predict_with_probabilities(self, features: FeatureRows) -> tuple[Array, Array, Array]:
        """As `predict_with_confidence` and `probabilities`, for the work of one."""

    def probabilities(self, features: FeatureRows) -> Array:
        """(samples, codes); each row sums to 1."""

    def margins(self, features: FeatureRows) -> Array:
        """How far each sample is from the nearest boundary of its predicted class; never negative."""

    def to_arrays(self) -> dict[str, Array]:
        """Plain numeric arrays that rebuild it."""


def load_classifier(name: str, arrays: Mapping[str, Array]) -> Classifier:
    """Raises KeyError or ValueError if the arrays do not make such a classifier."""
    classifier: Classifier = import_module(CLASSIFIERS[name]).from_arrays(arrays)
    return classifier
