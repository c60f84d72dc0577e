"""A model: the way from band values to features, and the classifier that reads them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, ClassCodes, Mask
from quadrat.features.samples import Samples
from quadrat.features.saving import digest_of
from quadrat.features.space import FeatureSpace
from quadrat.features.surroundings import Surroundings
from quadrat.learning.classifiers.protocol import Classifier, load_classifier
from quadrat.tiles import Window

_NUMBERS_AT_ONCE = 2**20


class Prediction(NamedTuple):
    codes: ClassCodes
    confidence: Array | None
    """In percent, from 1 to 100. Both are uint8, and 0 for a sample that was passed over."""


class ProbablePrediction(NamedTuple):
    codes: ClassCodes
    confidence: Array
    percent: Array
    """Each class's probability, as (samples, the classifier's codes) uint8."""


@dataclass(frozen=True, eq=False)
class Model:
    space: FeatureSpace
    classifier: Classifier

    def predict(self, samples: Samples, confidence: bool = True, valid: Mask | None = None) -> Prediction:
        """Each sample's class code and, if wanted, its confidence in percent. Both are 0 if not valid."""
        codes = np.zeros(len(samples), np.uint8)
        percent = np.zeros(len(samples), np.uint8) if confidence else None
        for rows, features in self.batches(samples, valid):
            if percent is None:
                codes[rows] = self.classifier.predict(features)
            else:
                codes[rows], probability = self.classifier.predict_with_confidence(features)
                percent[rows] = _as_confidence(probability)
        return Prediction(codes, percent)

    def predict_with_probabilities(self, samples: Samples, valid: Mask) -> ProbablePrediction:
        """As `predict`, and with (samples, classes) probabilities in percent."""
        codes, confidence = np.zeros((2, len(samples)), np.uint8)
        percent = np.zeros((len(self.classifier.codes), len(samples)), np.uint8).T
        for rows, features in self.batches(samples, valid):
            codes[rows], own, each = self.classifier.predict_with_probabilities(features)
            confidence[rows] = _as_confidence(own)
            percent[rows] = _as_percent(each, np.searchsorted(self.classifier.codes, codes[rows]))
        return ProbablePrediction(codes, confidence, percent)

    def batches(self, samples: Samples, valid: Mask | None = None) -> Iterator[tuple[Array | slice, Array]]:
        """The valid rows and their features, as many at a time as the processor's cache holds."""
        # Not a power of two: features that far apart would all compete for one set of the cache.
        step = (_NUMBERS_AT_ONCE // max(self.space.feature_count, samples.spectra.shape[1]) // 32 | 1) * 32
        for start in range(0, len(samples), step):
            rows = slice(start, start + step)
            if valid is None or valid[rows].all():
                yield rows, self.space.features(samples[rows])
            elif valid[rows].any():
                yield start + np.flatnonzero(valid[rows]), self.space.features(samples[rows][valid[rows]])

    @cached_property
    def digest(self) -> str:
        return digest_of(self.to_arrays())

    def to_arrays(self) -> dict[str, Array]:
        """All that the model file must hold of the features and the classifier, by name."""
        parts = {"features": self.space.to_arrays(), self.classifier.name: self.classifier.to_arrays()}
        return {f"{part}/{name}": array for part, arrays in parts.items() for name, array in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Model":
        """Raises KeyError or ValueError if the arrays do not make a model."""
        parts: dict[str, dict[str, Array]] = defaultdict(dict)
        for path, array in arrays.items():
            part, name = path.split("/")
            parts[part][name] = array
        if not all(np.isfinite(array).all() for array in arrays.values() if array.dtype.kind == "f"):
            raise ValueError("The model holds numbers that are not finite")
        space = FeatureSpace.from_arrays(parts.pop("features"))
        [(name, own)] = parts.items()
        return cls(space, load_classifier(name, own))

    def check(self, band_count: int) -> None:
        """Raises ValueError now, on one made-up pixel, and not in the middle of a map."""
        pixel = Surroundings(
            np.zeros((band_count, 1, 1), np.float32), np.ones((1, 1), bool), Window(0, 0, 1, 1)
        )
        blocks = {each.name: each.blank(pixel) for each in self.space.spatial}
        self.predict(Samples(pixel.values[:, 0].T, blocks))


def _as_confidence(probability: Array) -> Array:
    return np.asarray(np.rint(100 * probability).clip(1, 100))


def _as_percent(probabilities: Array, winners: Array) -> Array:
    """Whole percentages, in which a tie that rounding makes goes to the class that was mapped."""
    percent: Array = np.rint(100 * probabilities)
    won = np.arange(len(winners)), winners
    percent[won] += np.count_nonzero(percent >= percent[won][:, None], axis=1) > 1
    return percent
