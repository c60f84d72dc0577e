"""A scene at another pixel size than that of its files."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from quadrat.arrays import Array, Mask, PixelIndices
from quadrat.io.rasters.source import stepped
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.scene.resampling import (
    Axis,
    coarsening,
    resampled_grid,
    resampled_pixels,
    resampled_window,
)
from quadrat.scene.scene import AreaCounts, Block, Scene, Spectra
from quadrat.scene.spec import SceneSpec
from quadrat.tiles import Window

_VALUES_AT_ONCE = 2**23
_COUNTED_SIDE = 512


class ResampledScene(Scene):
    def __init__(self, source: Scene, across: float, down: float) -> None:
        """`across` and `down` are how many of the source's pixels make one of this scene's."""
        self.source = source
        self.rows, self.columns = Axis(source.grid.height, down), Axis(source.grid.width, across)
        self.spec, self.grid = source.spec, resampled_grid(source.grid, self.rows, self.columns)
        self.bands, self.notes, self.images = source.bands, source.notes, source.images
        self.has_masks, self.costly_bands = source.has_masks, source.costly_bands
        self.fill_values = source.fill_values
        self.recipe, self.stored_type, self.is_outdated = (
            source.recipe,
            source.stored_type,
            source.is_outdated,
        )
        row, column, height, width = source.extent
        top, left = int(row / down), int(column / across)
        bottom, right = math.ceil((row + height) / down), math.ceil((column + width) / across)
        self.extent = Window(top, left, bottom - top, right - left).clipped(self.grid.window)

    @property
    def files(self) -> tuple[Path, ...]:
        return self.source.files

    @property
    def fingerprint(self) -> str:
        return self.source.fingerprint

    @property
    def limits_digest(self) -> str:
        return self.source.limits_digest

    @property
    def extras_digest(self) -> str:
        return self.source.extras_digest

    @property
    def validity_digest(self) -> str:
        return self.source.validity_digest

    def read(self, window: Window, step: int = 1, bands: Sequence[int] | None = None) -> Block:
        count = len(self.used_bands if bands is None else bands)
        return self._read(partial(self.source.read, bands=bands), window, step, count)

    def read_observed(self, window: Window, step: int, bands: Sequence[int]) -> Block:
        return self._read(partial(self.source.read_observed, bands=bands), window, step, len(bands))

    @property
    def without_area(self) -> Scene:
        whole = self.source.without_area
        return self if whole is self.source else ResampledScene(whole, self.columns.factor, self.rows.factor)

    def _read(
        self, read: Callable[[Window, int], Block], window: Window, step: int, band_count: int
    ) -> Block:
        if step > 1:
            # An overview need not be exact, and must not read all the pixels that it passes over.
            rows, columns = stepped(window, step)
            rows, columns = self.rows.source_at(rows), self.columns.source_at(columns)
            step = max(int(step * min(self.rows.factor, self.columns.factor)), 1)
            values, valid = read(_span(rows, columns), step)
            down, across = (rows[:, None] - rows[0]) // step, (columns - columns[0]) // step
            return Block(values[:, down, across], valid[down, across])
        values_a_row = band_count * window.width * max(self.rows.factor * self.columns.factor, 1)
        strips = window.tiles(max(int(_VALUES_AT_ONCE / values_a_row), 1), window.width)
        return _joined([self._read_strip(read, strip) for strip in strips])

    def _read_strip(self, read: Callable[[Window, int], Block], strip: Window) -> Block:
        rows, columns = stepped(strip, 1)
        down, across = self.rows.taps(rows), self.columns.taps(columns)
        span = _span(down.sources, across.sources)
        source = read(span, 1)
        values, valid = resampled_window(
            source,
            down._replace(sources=down.sources - span.row),
            across._replace(sources=across.sources - span.column),
        )
        return Block(_as_type(values, source.values.dtype), valid)

    def read_pixels(self, pixels: PixelIndices) -> Spectra:
        pixels = np.asarray(pixels, np.int64)
        taps = math.prod(axis.taps(np.zeros(1)).sources.size for axis in (self.rows, self.columns))
        parts = np.array_split(pixels, len(pixels) * taps * len(self.used_bands) // _VALUES_AT_ONCE + 1)
        values, valid = _joined([self._read_some_pixels(some) for some in parts])
        return Spectra(pixels, values.T.astype(np.float32, order="C"), valid)

    def _read_some_pixels(self, pixels: PixelIndices) -> Block:
        rows, columns = np.divmod(pixels, self.grid.width)
        down, across = self.rows.taps(rows), self.columns.taps(columns)
        sources = down.sources[:, :, None] * self.source.grid.width + across.sources[:, None]
        _, values, valid = self.source.read_pixels(sources.ravel())
        around = Block(values.T.reshape(values.shape[1], *sources.shape), valid.reshape(sources.shape))
        values, valid = resampled_pixels(around, down, across)
        return Block(_as_type(values, self._dtype), valid)

    @cached_property
    def _dtype(self) -> np.dtype[np.generic]:
        return self.source.read(Window(*self.source.extent[:2], 1, 1)).values.dtype

    def sample(self, count: int, seed: int = 0) -> Spectra:
        # Where the grid is small, several of the source's pixels fall in one of its own.
        spare = 4 if self.extent.size < 10 * count else 1
        rows, columns = np.divmod(self.source.sample(spare * count, seed).pixels, self.source.grid.width)
        pixels = self.rows.place_at(rows) * self.grid.width + self.columns.place_at(columns)
        return self.read_pixels(pixels[np.sort(np.unique(pixels, return_index=True)[1])][:count])

    def clear_dates(self, pixels: PixelIndices) -> Mask:
        rows, columns = np.divmod(pixels, self.grid.width)
        return self.source.clear_dates(
            self.rows.source_at(rows) * self.source.grid.width + self.columns.source_at(columns)
        )

    def with_spec(self, spec: SceneSpec) -> Scene:
        return self.source.with_spec(spec)

    def area_counts(self, progress: Progress = no_progress) -> AreaCounts:
        """The valid pixels are counted. The rest are shared out as the source's are."""
        _, *gaps = self.source.area_counts(part(progress, 0, 0.5))
        rest = 0
        if any(gaps):
            rest = self.grid.window.size
            for strip in self.extent.tiles(_COUNTED_SIDE, _COUNTED_SIDE):
                progress(0.5 + 0.5 * (strip.row - self.extent.row) / self.extent.height)
                rest -= int(np.count_nonzero(self.read(strip).valid))
        shares = np.diff(np.rint(np.cumsum([0, *gaps]) * rest / (sum(gaps) or 1))).astype(int).tolist()
        return AreaCounts(self.grid.window.size - rest, *shares)

    def close(self) -> None:
        self.source.close()


def at_chosen_pixel_size(scene: Scene) -> Scene:
    """The scene on the coarser grid that its spec asks for, if it asks for one."""
    try:
        factors = coarsening(scene.grid, scene.spec.pixel_size, scene.name)
    except QuadratError:
        scene.close()
        raise
    return scene if factors == (1, 1) else ResampledScene(scene, *factors)


def at_own_pixel_size(scene: Scene) -> Scene:
    """The scene on the grid of its files."""
    return scene.source if isinstance(scene, ResampledScene) else scene


def _joined(blocks: Sequence[Block]) -> Block:
    values, valid = zip(*blocks, strict=True)
    return Block(np.concatenate(values, axis=1), np.concatenate(valid))


def _span(rows: Array, columns: Array) -> Window:
    top, left = int(rows.min()), int(columns.min())
    return Window(top, left, int(rows.max()) + 1 - top, int(columns.max()) + 1 - left)


def _as_type(values: Array, dtype: np.dtype[np.generic]) -> Array:
    """Whole numbers stay whole, since a photograph is known by its 8 bits."""
    if dtype.kind not in "iu" or dtype.itemsize > 2:
        return values
    limits = np.iinfo(dtype.name)
    return np.asarray(np.rint(values).clip(limits.min, limits.max).astype(dtype))
