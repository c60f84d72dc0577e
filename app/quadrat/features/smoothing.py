"""What the ground around a pixel looks like, up to the nearest edges."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.features.edges import EdgeGuide
from quadrat.features.extractor import SpatialExtractor
from quadrat.features.scene_statistics import SceneStatistics
from quadrat.features.statistics import equal_factors
from quadrat.kernels.edge_filter import smooth
from quadrat.messages import Message
from quadrat.tiles import Window

_SIGMAS = ((6, 9), (36, 25))
_PATCHES, _PATCH_SIDE = 12, 160


@dataclass(frozen=True, eq=False)
class Smoothing(SpatialExtractor):
    """The components, smoothed at several scales by a filter that stops at edges and nodata."""

    name = "smoothing"
    title = Message("its surroundings up to the nearest edges")
    halo = 48
    cost = 0.2

    edges: EdgeGuide
    sigmas: Array
    """(scales, 2): reach in pixels, and in usual steps."""

    @classmethod
    def fit(cls, statistics: SceneStatistics) -> Self | None:
        if statistics.edges is None:
            return None
        unscaled = cls(np.ones(0), statistics.edges, np.array(_SIGMAS, np.float64))
        some = [
            unscaled.transform(values, valid, Window(0, 0, *valid.shape))[::3, ::3][valid[::3, ::3]]
            for values, valid in statistics.patches(_PATCHES, _PATCH_SIDE)
        ]
        return replace(unscaled, factors=equal_factors(np.concatenate(some)))

    def transform(self, values: Array, valid: Mask, keep: Window) -> Array:
        components = self.edges.components.over(values, valid)
        return smooth(
            components, self.edges.of_components(components, valid), valid, self.sigmas.tolist(), keep=keep
        )
