"""A model: the way from band values to features, and the classifier that reads them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.features.samples import Samples
from quadrat.features.scaling import Scaling
from quadrat.learning.classifier import Classifier, load_classifier

if TYPE_CHECKING:
    from quadrat.features.context import ContextFilter

_BLOCK = 4096


class Prediction(NamedTuple):
    codes: Array
    confidence: Array | None
    """In percent, from 1 to 100. Both are uint8."""


@dataclass(frozen=True, eq=False)
class Model:
    scaling: Scaling
    context: "ContextFilter | None"
    context_weights: Array | None
    """One a context feature; None with no context."""
    classifier: Classifier

    def features(self, samples: Samples) -> Array:
        scaled = self.scaling.apply(samples.spectra)
        if self.context is None:
            return scaled
        assert samples.context is not None and self.context_weights is not None
        return np.hstack([scaled, np.multiply(samples.context, self.context_weights, dtype=np.float32)])

    def predict(self, samples: Samples, confidence: bool = True) -> Prediction:
        codes = np.empty(len(samples), np.uint8)
        percent = np.empty(len(samples), np.uint8) if confidence else None
        for start in range(0, len(samples), _BLOCK):
            rows = slice(start, start + _BLOCK)
            features = self.features(samples[rows])
            if percent is None:
                codes[rows] = self.classifier.predict(features)
            else:
                codes[rows], chance = self.classifier.predict_with_confidence(features)
                percent[rows] = np.rint(100 * chance).clip(1, 100)
        return Prediction(codes, percent)

    def to_arrays(self) -> dict[str, Array]:
        arrays = {
            "offset": self.scaling.offset,
            "factor": self.scaling.factor,
            "classifier_name": np.array(self.classifier.name),
        }
        arrays |= {f"classifier.{name}": array for name, array in self.classifier.to_arrays().items()}
        if self.context is not None:
            arrays["context_weights"] = np.asarray(self.context_weights)
            arrays |= {f"context.{name}": array for name, array in self.context.to_arrays().items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Model":
        """Raises KeyError or ValueError if the arrays do not make a model."""
        from quadrat.features.context import ContextFilter

        weights = arrays.get("context_weights")
        return cls(
            Scaling(arrays["offset"], arrays["factor"]),
            None if weights is None else ContextFilter.from_arrays(_under("context.", arrays)),
            weights,
            load_classifier(str(arrays["classifier_name"]), _under("classifier.", arrays)),
        )


def _under(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
