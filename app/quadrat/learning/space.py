"""The feature spaces that the loop chooses among: blends of a pixel's spectrum and its context."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.features.samples import Samples
from quadrat.features.scaling import Scaling
from quadrat.features.statistics import is_tame


class Blend(NamedTuple):
    """Each part's share of the total variance, which is 1."""

    bands: float
    components: float
    context: float


@dataclass(frozen=True, eq=False)
class Space:
    """Each part is scaled to a total variance of 1."""

    bands: Scaling
    components: Scaling
    context_weights: Array | None = None

    @classmethod
    def fit(cls, bands: Scaling, components: Scaling, spectra: Array) -> "Space":
        def unit(scaling: Scaling) -> Scaling:
            return _times(scaling, (float(scaling.apply(spectra).var(axis=0).sum()) or 1) ** -0.5)

        return cls(unit(bands), unit(components))

    def with_context(self, context: Array) -> "Space":
        """Each context feature gets an equal part, judged by this sample of them."""
        spread = context[is_tame(context, context)].std(axis=0)
        floor = 1e-3 * spread.max() or 1
        return replace(self, context_weights=1 / np.maximum(spread, floor) / len(spread) ** 0.5)

    def parts(self, samples: Samples) -> list[Array]:
        """In the order of a blend's shares; context is left off if there is none."""
        parts = [self.bands.apply(samples.spectra), self.components.apply(samples.spectra)]
        if samples.context is not None and self.context_weights is not None:
            parts.append(samples.context * self.context_weights)
        return parts

    def scaling(self, blend: Blend) -> Scaling:
        if blend.components:
            return _times(self.components, blend.components**0.5)
        return _times(self.bands, blend.bands**0.5)

    def weights(self, blend: Blend) -> Array | None:
        if not blend.context or self.context_weights is None:
            return None
        return self.context_weights * np.float32(blend.context**0.5)

    def features(self, samples: Samples, blend: Blend) -> Array:
        scaled, weights = self.scaling(blend).apply(samples.spectra), self.weights(blend)
        if weights is None or samples.context is None:
            return scaled
        return np.hstack([scaled, samples.context * weights])


def _times(scaling: Scaling, factor: float) -> Scaling:
    return Scaling(scaling.offset, scaling.factor * factor)
