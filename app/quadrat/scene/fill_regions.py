"""Where a value such as black or white is fill, in an image that may also hold it as real ground."""

from dataclasses import replace
from math import ceil

import numpy as np
from scipy import ndimage

from quadrat.arrays import Array, Mask
from quadrat.io.rasters.nodata import Fill, Nodata, missing
from quadrat.io.rasters.source import Source
from quadrat.scene.sampling import scan_windows
from quadrat.tiles import Window

_NEIGHBOURS = np.ones((3, 3), bool)
# A saturated cloud or roof fades into near-white; a collar ends abruptly.
_NEAR_WHITE = 0.94
_LEAST_SHARE_OF_A_SIDE = 0.25
# Lossy compression smears a collar's edge over one block of 16 pixels, by up to about 32 of 255 levels.
_JPEG_BLOCK, _JPEG_RINGING = 16, 32
_FAINT_LEVELS = 6
_LEAST_VOID_PIXELS, _LEAST_VOID_CELLS = 256, 16
_RIM_WINDOWS = 16


class FillPatches:
    """The connected patches of one value, seen on every `step`-th row and column."""

    def __init__(self, source: Source, nodata: list[Nodata], bands: list[int], fill: Fill, step: int) -> None:
        """`nodata` has an entry for each of `bands`."""
        self._source, self._bands, self._fill, self._step = source, bands, fill, step
        self._whole = Window(0, 0, *source.shape[1:])
        filled, self._bright = np.empty((2, *(ceil(side / step) for side in source.shape[1:])), bool)
        for window in scan_windows(source, self._whole) if step == 1 else [self._whole]:
            values = source.read(window, step, bands)
            place = window.slices if step == 1 else ...
            # Declared nodata counts too, since fill may lie behind it.
            filled[place] = fill.stands_in(np.where(missing(values, nodata), fill.value, values), bands)
            self._bright[place] = values.min(axis=0) > _NEAR_WHITE * fill.value
        self._patches: Array = ndimage.label(filled, _NEIGHBOURS)[0]
        self.nowhere = np.zeros(filled.shape, bool)

    def collar(self, is_sure: bool) -> Mask:
        """The patches at the image's edge. Unless `is_sure`, only long ones that end abruptly."""
        patches = self._patches
        sides = (patches[0], patches[-1], patches[:, 0], patches[:, -1])
        numbers = np.concatenate(sides if is_sure else [_along(side) for side in sides])
        region = np.isin(patches, numbers[numbers > 0])
        # One black or white pixel is no region.
        if region.sum() <= 1 or not (is_sure or self._bright[_grown(region) & ~region].mean() < 0.25):
            return self.nowhere
        return region

    def voids(self, collar: Mask) -> Mask:
        """Large patches that were cut out of the image, as where a mosaic lacked a photograph.

        Shadows and water that a stretch took to black come with many specks of it, and fade at their rims.
        """
        inner = (self._patches > 0) & ~collar
        least = max(_LEAST_VOID_PIXELS / self._step**2, _LEAST_VOID_CELLS)
        region: Mask = inner & (np.bincount(self._patches.ravel()) >= least)[self._patches]
        is_cut_out = region.sum() > 0.98 * inner.sum() and self._rim_contrast(region) > _JPEG_RINGING
        return region if is_cut_out else self.nowhere

    def as_fill(self, region: Mask, may_be_smeared: bool) -> Fill | None:
        """With `may_be_smeared`, a fringe that lossy compression left around the region is fill too."""
        if not region.any():
            return None
        tolerance = _JPEG_RINGING if may_be_smeared and self._rim_contrast(region) <= _FAINT_LEVELS else 0
        reach = ceil(_JPEG_BLOCK / self._step) * bool(tolerance) + 2 * (self._step > 1)
        return replace(self._fill, region=_grown(region, reach), step=self._step, tolerance=tolerance)

    def _rim_contrast(self, region: Mask) -> float:
        """How far the pixels that touch the fill typically lie from its value, seen at full size."""
        rim = np.argwhere(_grown(region) & ~region) * self._step
        contrasts = [np.zeros(0)]
        for row, column in rim[:: len(rim) // _RIM_WINDOWS + 1].tolist():
            window = Window(row, column, 1, 1).grown(self._step + _JPEG_BLOCK).clipped(self._whole)
            values = self._source.read(window, 1, self._bands)
            contrast = np.abs(values.astype(float) - self._fill.value).max(axis=0)
            contrasts.append(contrast[_grown(contrast == 0) & (contrast > 0)])
        found = np.concatenate(contrasts)
        return float(np.median(found)) if len(found) else np.inf


def _grown(region: Mask, reach: int = 1) -> Mask:
    return np.asarray(ndimage.maximum_filter(region, 2 * reach + 1)) if reach else region


def _along(side: Array) -> Array:
    """The patches that run along a good part of this side, or a tenth of it from a corner."""
    numbers, lengths = np.unique(side, return_counts=True)
    least = np.where(np.isin(numbers, side[[0, -1]]), 0.1, _LEAST_SHARE_OF_A_SIDE) * len(side)
    return numbers[lengths >= least]
