"""Families that describe the ground a few pixels at a time, and are then sharpened to the image's edges."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.features.checkpoint import WeightSource
from quadrat.features.edges import EdgeGuide
from quadrat.features.extractor import SpatialExtractor
from quadrat.features.resampling import doubled, means, padded
from quadrat.features.scaling import Scaling
from quadrat.features.scene_statistics import SceneStatistics
from quadrat.features.surroundings import Surroundings
from quadrat.kernels.edge_filter import smooth
from quadrat.kernels.upsampling import CELL, upsample
from quadrat.tiles import Window

STRIDE = 2 * CELL
"""Pixels from one description to the next."""

UNFITTED = Scaling(np.zeros(1), np.ones(1))
_PATCHES, _PATCH_SIDE = 5, 512
_MOST_FITTED = 8000
# A feature is kept as a whole number from -127 to 127, with this many steps to its standard deviation.
_STEPS, _LARGEST = 26, 127
# In usual steps of the guide.
_EDGE_HEIGHT = 12
_TOLERANCE = 1.0
_FAR = 1e6


@dataclass(frozen=True, eq=False)
class CoarseExtractor(SpatialExtractor):
    """Its descriptions are made over overlapping windows and blended, so they have no seams."""

    dtype = np.int8
    sharpening: ClassVar[float] = 4
    """How far, in cells, its features are smoothed within the image's edges."""
    components: ClassVar[int]
    """How many principal components of the description are kept: a multiple of 8."""

    edges: EdgeGuide
    reduction: Scaling

    @property
    def stride(self) -> int:
        """That of `describe`: `STRIDE` times a power of 2."""
        return STRIDE

    @abstractmethod
    def describe(self, window: Surroundings, weights: WeightSource) -> Array:
        """(rows, columns, numbers) that cover the whole window."""

    def fitted(self, statistics: SceneStatistics) -> Self | None:
        """With a reduction and factors for this scene. None if it is too small or too flat."""
        patches = statistics.surroundings(_PATCHES, _PATCH_SIDE)
        descriptions = [self.describe(patch, statistics.weights) for patch in patches]
        found = [
            _where_filled(each, patch.valid, self.stride)
            for each, patch in zip(descriptions, patches, strict=True)
        ]
        if sum(map(len, found)) < 2 * self.components:
            return None
        numbers = np.concatenate(found)
        numbers = numbers[:: len(numbers) // _MOST_FITTED + 1]
        variances, axes = np.linalg.eigh(np.cov(numbers.T))
        variances, axes = variances[::-1][: self.components], axes[:, ::-1][:, : self.components]
        if not variances[0] > 1e-8:
            return None
        spreads = np.sqrt(np.maximum(variances, 1e-4 * variances[0]))
        reduction = Scaling(
            numbers.mean(axis=0), axes * np.where(axes.sum(axis=0) < 0, -_STEPS, _STEPS) / spreads
        )
        reduced = replace(self, reduction=reduction)
        sharp = [
            reduced.sharpened(patch, reduced._reduced(each, patch))[np.flatnonzero(patch.valid)[::37]]
            for each, patch in zip(descriptions, patches, strict=True)
        ]
        total = float((np.concatenate(sharp) * spreads).var(axis=0).sum()) or 1
        return replace(reduced, factors=(spreads / total**0.5).astype(np.float32))

    def embed(self, window: Surroundings, weights: WeightSource) -> Array:
        """The window's features at `STRIDE`, in int8."""
        return self._reduced(self.describe(window, weights), window)

    def sharpened(self, tile: Surroundings, embedding: Array) -> "Sharpened":
        """`embedding` covers the tile and its halo, at `STRIDE`."""
        cell_guide, filled = tile.cell_guide(self.edges)
        finer = doubled(embedding.astype(np.float32))[: len(filled), : filled.shape[1]]
        cells = np.ascontiguousarray(smooth(finer, cell_guide, filled, [(self.sharpening, _EDGE_HEIGHT)]))
        cell_guide = np.where(filled[..., None], cell_guide, np.float32(_FAR))
        return Sharpened(cells, cell_guide, tile.guide(self.edges), tile.keep)

    def blank(self, tile: Surroundings) -> "Sharpened":
        return self.sharpened(
            tile, self._reduced(np.zeros((1, 1, self.reduction.band_count), np.float32), tile)
        )

    def _reduced(self, description: Array, window: Surroundings) -> Array:
        features = self.reduction.apply(description)
        for _ in range((self.stride // STRIDE).bit_length() - 1):
            features = doubled(features)
        rows, columns = (-(-side // STRIDE) for side in window.valid.shape)
        whole = np.rint(np.nan_to_num(features[:rows, :columns])).clip(-_LARGEST, _LARGEST)
        return np.ascontiguousarray(whole, np.int8)


def _where_filled(description: Array, valid: Mask, stride: int) -> Array:
    filled = means(padded(valid, stride).astype(np.float32), stride) > 0
    return np.asarray(description[: len(filled), : filled.shape[1]][filled])


@dataclass(frozen=True, eq=False)
class Sharpened:
    """A tile's block at a sixteenth of its size. Its rows are made as the classifier comes to them."""

    cells: Array
    cell_guide: Array
    guide: Array
    keep: Window

    def __getitem__(self, rows: Array | slice) -> Array:
        if isinstance(rows, slice):
            rows = np.arange(*rows.indices(self.keep.size))
        places = np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.int64, copy=False)
        down = places // self.keep.width
        across = places - down * self.keep.width
        return upsample(
            self.cells,
            self.cell_guide,
            self.guide,
            down + self.keep.row,
            across + self.keep.column,
            _TOLERANCE,
        )

    @property
    def nbytes(self) -> int:
        return self.cells.nbytes + self.cell_guide.nbytes + self.guide.nbytes // 2
