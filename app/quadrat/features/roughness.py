"""How near to an edge each pixel lies. A person can name the inside of a patch more easily than its rim."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from quadrat.arrays import Array
from quadrat.features.edges import EdgeGuide
from quadrat.features.extractor import FilterExtractor
from quadrat.features.samples import Samples
from quadrat.features.scene_statistics import SceneStatistics
from quadrat.features.surroundings import Surroundings
from quadrat.tiles import Window

_SIZE = 3


@dataclass(frozen=True, eq=False)
class Roughness(FilterExtractor):
    """From 0 to 1, and near 0.5 where steps between neighbours are of the usual size. No model sees it."""

    name = "roughness"

    edges: EdgeGuide

    @classmethod
    def fit(cls, statistics: SceneStatistics) -> Self | None:
        return cls(np.ones(1, np.float32), statistics.edges) if statistics.edges else None

    @classmethod
    def of(cls, samples: Samples) -> Array:
        return (
            samples.blocks[cls.name][:][:, 0]
            if cls.name in samples.blocks
            else np.full(len(samples), 0.5, np.float32)
        )

    def transform(self, tile: Surroundings) -> Array:
        from scipy.ndimage import uniform_filter

        near = tile.keep.grown(_SIZE).clipped(Window(0, 0, *tile.valid.shape))
        guide, valid = tile.guide(self.edges)[near.slices], tile.valid[near.slices]
        total, count = np.zeros(valid.shape, np.float32), np.zeros(valid.shape, np.float32)
        for lines, known, sums, counts in (
            (guide, valid, total, count),
            (guide.swapaxes(0, 1), valid.T, total.T, count.T),
        ):
            both = known[1:] & known[:-1]
            steps = np.abs(np.diff(lines, axis=0)) @ np.ones(guide.shape[2], np.float32) * both
            for side in (slice(1, None), slice(None, -1)):
                sums[side] += steps
                counts[side] += both
        usual = (uniform_filter(total, _SIZE) + 1e-3) / (uniform_filter(count, _SIZE) + 1e-3)
        return np.asarray((usual / (1 + usual))[tile.keep.relative_to(near).slices].reshape(-1, 1))
