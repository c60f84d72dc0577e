"""A feature space: fitted extractors, and the share of the total variance that each one's block gets."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array, FeatureRows
from quadrat.features.extractor import Extractor, SpatialExtractor
from quadrat.features.registry import FAMILIES
from quadrat.features.samples import Samples
from quadrat.features.saving import from_arrays, to_arrays

FeatureWeights = Mapping[str, float]
"""By family. They sum to 1."""


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    extractors: tuple[Extractor, ...]
    weights: FeatureWeights

    @classmethod
    def of(cls, pipeline: Mapping[str, Extractor], weights: FeatureWeights) -> "FeatureSpace":
        """With those of the pipeline's extractors that have a weight."""
        used = {name: weights[name] for name in pipeline if weights.get(name)}
        return cls(tuple(pipeline[name] for name in used), used)

    @property
    def spatial(self) -> tuple[SpatialExtractor, ...]:
        return spatial_among(self.extractors)

    @property
    def feature_count(self) -> int:
        return sum(extractor.feature_count for extractor in self.extractors)

    def features(self, samples: Samples) -> FeatureRows:
        """(pixels, features), in float32."""
        # Turning an array costs more than scaling it, so the largest part sets the order in memory.
        samples = samples[:]
        largest = max(self.extractors, key=lambda extractor: extractor.feature_count)
        like = samples.blocks.get(largest.name, samples.spectra)[:]
        features, start = np.empty_like(like, np.float32, shape=(len(samples), self.feature_count)), 0
        for extractor in self.extractors if len(samples) else ():
            columns = features[:, start : (start := start + extractor.feature_count)]
            extractor.features(samples, self.weights[extractor.name] ** 0.5, columns)
        return features

    def to_arrays(self) -> dict[str, Array]:
        """Each family's weight and fitted arrays, under names that begin with the family's."""
        arrays = {}
        for extractor in self.extractors:
            arrays[f"{extractor.name}.weight"] = np.array(self.weights[extractor.name])
            arrays |= to_arrays(extractor, f"{extractor.name}.")
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "FeatureSpace":
        names = [name.removesuffix(".weight") for name in arrays if name.endswith(".weight")]
        return cls(
            tuple(from_arrays(FAMILIES[name], arrays, f"{name}.") for name in names),
            {name: float(arrays[f"{name}.weight"]) for name in names},
        )


def spatial_among(extractors: Iterable[Extractor]) -> tuple[SpatialExtractor, ...]:
    return tuple(extractor for extractor in extractors if isinstance(extractor, SpatialExtractor))
