"""What the ground around a pixel looks like, up to the nearest edges."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from quadrat.arrays import Array
from quadrat.features.edges import EdgeGuide
from quadrat.features.extractor import FilterExtractor
from quadrat.features.scene_statistics import SceneStatistics
from quadrat.features.statistics import equal_factors
from quadrat.features.surroundings import Surroundings
from quadrat.kernels.edge_filter import smooth
from quadrat.messages import Message

_SIGMAS = ((6, 9), (36, 25))
_PATCHES, _PATCH_SIDE = 12, 160


@dataclass(frozen=True, eq=False)
class Smoothing(FilterExtractor):
    """The components, smoothed at several scales by a filter that stops at edges and nodata."""

    name = "smoothing"
    title = Message("its surroundings up to the nearest edges")
    cost = 0.2
    start = (0.7, 0.3)

    edges: EdgeGuide
    sigmas: Array
    """(scales, 2): reach in pixels, and in usual steps."""

    @classmethod
    def fit(cls, statistics: SceneStatistics) -> Self | None:
        if statistics.edges is None or not statistics.surroundings(_PATCHES, _PATCH_SIDE):
            return None
        unscaled = cls(np.ones(0), statistics.edges, np.array(_SIGMAS, np.float64))
        some = [
            unscaled.transform(patch)[::7][patch.valid.ravel()[::7]]
            for patch in statistics.surroundings(_PATCHES, _PATCH_SIDE)
        ]
        return replace(unscaled, factors=equal_factors(np.concatenate(some)))

    def transform(self, tile: Surroundings) -> Array:
        components, guide = tile.components(self.edges), tile.guide(self.edges)
        return smooth(components, guide, tile.valid, self.sigmas.tolist(), keep=tile.keep).reshape(
            tile.keep.size, -1
        )
