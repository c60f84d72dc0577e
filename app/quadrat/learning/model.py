"""A model: the way from band values to features, and the classifier that reads them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.features.context import ContextFilter
from quadrat.features.samples import Samples
from quadrat.features.scaling import Scaling
from quadrat.learning.classifier import Classifier, load_classifier

_NUMBERS_AT_ONCE = 2**20


class Prediction(NamedTuple):
    codes: Array
    confidence: Array | None
    """In percent, from 1 to 100. Both are uint8."""


@dataclass(frozen=True, eq=False)
class Model:
    scaling: Scaling
    context: ContextFilter | None
    context_weights: Array | None
    """One a context feature; None with no context."""
    classifier: Classifier

    @property
    def feature_count(self) -> int:
        return self.scaling.feature_count + (0 if self.context is None else self.context.feature_count)

    def features(self, samples: Samples) -> Array:
        if self.context is None:
            return self.scaling.apply(samples.spectra)
        assert samples.context is not None and self.context_weights is not None
        own = self.scaling.feature_count
        # Turning an array costs more than scaling it, so the larger part sets the order in memory.
        larger = samples.spectra if own > samples.context.shape[1] else samples.context
        features = np.empty_like(larger, np.float32, shape=(len(samples), self.feature_count))
        self.scaling.apply(samples.spectra, out=features[:, :own])
        np.multiply(samples.context, self.context_weights, out=features[:, own:], dtype=np.float32)
        return features

    def predict(self, samples: Samples, confidence: bool = True) -> Prediction:
        codes = np.empty(len(samples), np.uint8)
        percent = np.empty(len(samples), np.uint8) if confidence else None
        # Not a power of two: features that far apart would all compete for one set of the cache.
        step = (_NUMBERS_AT_ONCE // max(self.feature_count, self.scaling.band_count) // 32 | 1) * 32
        for start in range(0, len(samples), step):
            rows = slice(start, start + step)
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
        weights = arrays.get("context_weights")
        model = cls(
            Scaling(arrays["offset"], arrays["factor"]),
            None if weights is None else ContextFilter.from_arrays(_under("context.", arrays)),
            weights,
            load_classifier(str(arrays["classifier_name"]), _under("classifier.", arrays)),
        )
        scalings = [model.scaling] if model.context is None else [model.scaling, model.context.components]
        if not (
            all(each.offset.shape == each.factor.shape[:1] == model.scaling.offset.shape for each in scalings)
            and all(each.factor.ndim <= 2 and each.factor.size for each in scalings)
            and all(np.isfinite(array).all() for array in arrays.values() if array.dtype.kind == "f")
        ):
            raise ValueError("The parts of the model do not fit together")
        # Whatever else is amiss shows now, on one made-up pixel, and not in the middle of a map.
        pixel, context = model.scaling.offset[None], None
        if model.context is not None:
            context = model.context.features(pixel.T[..., None], np.ones((1, 1), bool))[0]
        model.predict(Samples(pixel, context))
        return model


def _under(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
