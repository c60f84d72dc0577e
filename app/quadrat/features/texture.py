"""How rough the ground is, at several scales."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from quadrat.arrays import Array
from quadrat.features.checkpoint import WeightSource
from quadrat.features.coarse import STRIDE, UNFITTED, CoarseExtractor
from quadrat.features.resampling import doubled, means, padded, valid_means
from quadrat.features.scene_statistics import SceneStatistics
from quadrat.features.surroundings import Surroundings
from quadrat.messages import Message

_CHANNELS, _LEVELS = 2, 4
# In the guide's usual steps. It keeps flat ground, such as still water, from having a logarithm without end.
_FLAT = 0.05
_WIDE = 2.5


@dataclass(frozen=True, eq=False)
class Texture(CoarseExtractor):
    """The log of the mean detail in each level of a Laplacian pyramid, close by and further around."""

    name = "texture"
    title = Message("the texture of the ground")
    cost = 0.15
    start = (0.2, 0.1)
    components = 8

    @classmethod
    def suits(cls, statistics: SceneStatistics) -> bool:
        return statistics.shows_objects

    @classmethod
    def fit(cls, statistics: SceneStatistics) -> Self | None:
        return cls(np.ones(0), statistics.edges, UNFITTED).fitted(statistics) if statistics.edges else None

    def describe(self, window: Surroundings, weights: WeightSource) -> Array:
        from scipy.ndimage import gaussian_filter

        valid, factors = padded(window.valid, 2**_LEVELS), self.edges.factors * len(self.edges.factors)
        channels = window.components(self.edges)
        details = []
        for channel in np.arange(_CHANNELS) % len(factors):
            level, known = padded(channels[..., channel, None] * factors[channel], 2**_LEVELS), valid
            for number in range(_LEVELS):
                coarser, still_known = valid_means(level, known, 2)
                around = doubled(coarser)
                if not still_known.all():
                    around = around / np.maximum(doubled(still_known[..., None].astype(np.float32)), 0.1)
                details.append(valid_means(np.abs(level - around), known, STRIDE >> number)[0])
                level, known = coarser, still_known
        detail = np.concatenate(details, axis=2).clip(max=1e6)
        filled = means(valid[..., None].astype(np.float32), STRIDE)
        local = [
            gaussian_filter(detail * filled, (sigma, sigma, 0))
            / (gaussian_filter(filled, (sigma, sigma, 0)) + 1e-6)
            for sigma in (0.5, _WIDE)
        ]
        return np.asarray(np.log(np.concatenate(local, axis=2) + np.float32(_FLAT)))
