"""Band values at another pixel size. A pixel has the same value whichever window it is read in."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from affine import Affine
from rasterio.control import GroundControlPoint

from quadrat.arrays import Array
from quadrat.io.areas import SQUARE_METRES_A_HECTARE, PixelAreas, pixel_size
from quadrat.io.collection_grid import CollectionGrid
from quadrat.io.grid import Grid
from quadrat.messages import QuadratError
from quadrat.scene.scene import Block

_ROUNDING = 1e-6
_LOBES = 3
_SAME_SIZE, _FEWEST_PIXELS_A_SIDE = 1.01, 8


class Taps(NamedTuple):
    """What each of some new rows or columns is made from. The arrays are (new, taps)."""

    sources: Array
    weights: Array
    """None is negative, so they can be shared out again among the sources that are valid."""
    sharp_weights: Array | None = None
    """For an enlargement, where every source is valid: Lanczos's kernel, which keeps edges sharp."""


@dataclass(frozen=True)
class Axis:
    """The rows or the columns of an image, and those of the same ground at another pixel size."""

    source_length: int
    factor: float
    """How many of the image's pixels make one new pixel: above 1 for a coarser grid."""

    @property
    def length(self) -> int:
        return math.ceil(self.source_length / self.factor - _ROUNDING)

    def taps(self, places: Array) -> Taps:
        """A coarser pixel is the mean of the ground that it covers, and a finer one is interpolated."""
        start, sharp = places[:, None] * self.factor, None
        if self.factor >= 1:
            count = math.ceil(self.factor) + (not float(self.factor).is_integer())
            sources = np.floor(start) + np.arange(count)
            weights = np.minimum(sources + 1, start + self.factor) - np.maximum(sources, start)
        else:
            centre = start + (self.factor - 1) / 2
            sources = np.floor(centre) + np.arange(1 - _LOBES, 1 + _LOBES)
            weights = 1 - abs(sources - centre)
            sharp = np.sinc(sources - centre) * np.sinc((sources - centre) / _LOBES)
            sharp = (sharp / sharp.sum(axis=1, keepdims=True)).astype(np.float32)
        weights *= (weights > _ROUNDING) & (sources >= 0) & (sources < self.source_length)
        return Taps(
            sources.clip(0, self.source_length - 1).astype(np.int64), weights.astype(np.float32), sharp
        )

    def source_at(self, places: Array) -> Array:
        """The image's rows or columns that lie under the centres of these new ones."""
        return np.asarray(((places + 0.5) * self.factor).astype(np.int64).clip(0, self.source_length - 1))

    def place_at(self, sources: Array) -> Array:
        """The new rows or columns that lie under the centres of these of the image."""
        return np.asarray(((sources + 0.5) / self.factor).astype(np.int64).clip(0, self.length - 1))


def nominal_pixel_size(grid: Grid) -> tuple[float, float] | None:
    """A pixel's width and height in metres; None with no CRS. UTM's 10 m are 10 and not 10.004."""
    if (size := pixel_size(grid)) is None:
        return None
    if isinstance(grid, CollectionGrid):
        return nominal_pixel_size(grid.grids[0])
    hectares = PixelAreas(grid).uniform
    scale = math.sqrt(hectares * SQUARE_METRES_A_HECTARE / math.prod(size)) if hectares else 1
    return float(f"{size[0] * scale:.6g}"), float(f"{size[1] * scale:.6g}")


def coarsening(grid: Grid, metres: float | None, name: object = "") -> tuple[float, float]:
    """How many of the grid's pixels make one of this size, across and down. `name` is the image's."""
    if metres is None:
        return 1, 1
    if (size := nominal_pixel_size(grid)) is None:
        raise QuadratError(
            "{path} has no coordinate system, so its pixels have no size in metres. Georeference it, or "
            "leave the pixel size out.",
            path=name,
        )
    coarsest = max(math.sqrt(grid.window.size * math.prod(size)) / _FEWEST_PIXELS_A_SIDE, *size)
    if not min(size) / _SAME_SIZE <= metres <= coarsest:
        raise QuadratError(
            "{path} cannot be mapped with pixels of {metres:g} m. Choose a size from its own {own:.4g} m to "
            "{coarsest:.4g} m.",
            path=name,
            metres=metres,
            own=min(size),
            coarsest=coarsest,
        )
    across, down = (round(metres / side, 4) if metres > side * _SAME_SIZE else 1 for side in size)
    return across, down


def resampled_grid(grid: Grid, rows: Axis, columns: Axis) -> Grid:
    """It starts at the same corner, and covers all of the same ground."""
    points = tuple(
        GroundControlPoint(each.row / rows.factor, each.col / columns.factor, each.x, each.y, each.z)
        for each in grid.control_points
    )
    transform = grid.transform and grid.transform @ Affine.scale(columns.factor, rows.factor)
    return Grid(columns.length, rows.length, transform, grid.crs, points)


def resampled_window(source: Block, rows: Taps, columns: Taps) -> Block:
    """The taps count from the corner of `source`."""

    def blend(planes: Array, down: Array, across: Array) -> Array:
        lines = _weighted_sum(lambda tap: planes[:, rows.sources[:, tap]], down[:, None])
        return _weighted_sum(lambda tap: lines[:, :, columns.sources[:, tap]], across)

    return _of_valid_pixels(source, rows, columns, blend)


def resampled_pixels(source: Block, rows: Taps, columns: Taps) -> Block:
    """`source` holds each pixel's own taps, as (bands, pixels, row taps, column taps)."""

    def blend(planes: Array, down: Array, across: Array) -> Array:
        lines = _weighted_sum(lambda tap: planes[:, :, tap], down[:, None])
        return _weighted_sum(lambda tap: lines[:, :, tap], across)

    return _of_valid_pixels(source, rows, columns, blend)


def _weighted_sum(values_of: Callable[[int], Array], weights: Array) -> Array:
    """Tap by tap in a fixed order, so that a window and a single pixel round alike."""
    total: Array = np.multiply(values_of(0), weights[..., 0], dtype=np.float32)
    for tap in range(1, weights.shape[-1]):
        total += np.multiply(values_of(tap), weights[..., tap], dtype=np.float32)
    return total


def _of_valid_pixels(
    source: Block, rows: Taps, columns: Taps, blend: Callable[[Array, Array, Array], Array]
) -> Block:
    """Pixels that are not valid have no weight. A new pixel is valid if any of its sources is, as in GDAL."""
    values, valid = source
    values = values if valid.all() else np.where(valid, values, 0)
    sharp = None
    if rows.sharp_weights is not None and columns.sharp_weights is not None:
        sharp = blend(values, rows.sharp_weights, columns.sharp_weights)
        if valid.all():
            return Block(sharp, np.ones(sharp.shape[1:], bool))
    [weights] = blend(valid[None], rows.weights, columns.weights)
    means = blend(values, rows.weights, columns.weights) / np.where(weights > 0, weights, np.float32(1))
    if sharp is not None:
        [gaps] = blend(~valid[None], np.ones_like(rows.weights), np.ones_like(columns.weights))
        means = np.where(gaps > 0, means, sharp)
    return Block(means, weights > 0)
