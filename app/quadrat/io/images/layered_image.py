"""The image that files make: their bands on one grid, judged by one rule of validity."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.features.statistics import is_tame
from quadrat.io.images.band_choice import choose_bands
from quadrat.io.images.covers import Cover, PixelPlace, Place, WindowPlace, is_zero
from quadrat.io.images.fingerprint import fingerprint_of
from quadrat.io.images.image import AreaCounts, Block, Image, ImageSpec, Spectra
from quadrat.io.images.layer import Layer
from quadrat.io.images.masks import area_covers, content_digest
from quadrat.io.images.nodata import any_missing
from quadrat.io.images.resampled_source import Resampled
from quadrat.io.images.sampling import affordable_chunks, draw_pixels, scan_windows
from quadrat.io.images.stack import Stack, common_grid, named_bands, on_grid
from quadrat.io.images.units import converted
from quadrat.messages import Message
from quadrat.progress import Progress, no_progress
from quadrat.tiles import Window

_SAMPLE_DECODE_BYTES = 192 * 1024**2
_SAMPLE_FETCH_BYTES = 3 * 1024**3
_SAMPLE_ROUNDS = 6
_SAMPLE_BATCH_PIXELS = 200_000
_SAMPLE_BATCH_VALUES = 16_000_000
_LONGEST_SEARCH_VALUES = 2 * 10**9


class LayeredImage(Image):
    def __init__(
        self,
        spec: ImageSpec,
        layers: Sequence[Layer],
        masks: Sequence[tuple[Cover, tuple[Path, ...]]] = (),
        used_bands: Sequence[int] | None = None,
    ) -> None:
        self.spec, self.grid = spec, common_grid(layers)
        sources = [on_grid(layer.source, layer, self.grid) for layer in layers]
        self._stack = Stack(sources)
        self.stored_by_rows = self._stack.chunk is not None and self._stack.chunk[1] >= self.grid.width
        described = named_bands(layers)
        choice = choose_bands(spec, layers, self._stack, described, used_bands)
        self.bands, self.costly_bands = choice.bands, choice.costly
        self._nodata, self._fill = choice.nodata, choice.fill
        self._used = self.used_bands
        self._mask_files = [cover for cover, _ in masks]
        in_use = {self._stack.origins[band][0] for band in self._used}
        self._partial = [source for number in in_use if isinstance(source := sources[number], Resampled)]
        self._gaps = choice.gaps + [
            Cover(on_grid(layer.mask, layer, self.grid), 0, is_zero)
            for number, layer in enumerate(layers)
            if layer.mask and number in in_use
        ]
        self._masks = choice.masks + [cover for cover, _ in masks]
        self.has_masks = bool(self._masks)
        self._outside, self._extent = area_covers(spec, self.grid)
        files = [file for layer in layers for file in layer.files] + [
            file for _, own in masks for file in own
        ]
        self._files = tuple(dict.fromkeys(files + ([spec.area_file.absolute()] if spec.area_file else [])))
        self.notes = (*(note for layer in layers for note in layer.notes), *choice.notes)
        if self._partial:
            self.notes += (
                Message(
                    "The files differ in pixel size or extent. All are read on the grid of {name}, "
                    "{width} x {height} pixels, by nearest neighbour.",
                    name=next(layer.path.name for layer in layers if layer.grid is self.grid),
                    width=self.grid.width,
                    height=self.grid.height,
                ),
            )

    @property
    def files(self) -> tuple[Path, ...]:
        return self._files

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(self._stack)

    @cached_property
    def limits_digest(self) -> str:
        digests = [content_digest(cover) for cover in (*self._mask_files, *self._outside)]
        return " ".join(sorted(digests))

    def read(self, window: Window, step: int = 1, bands: Sequence[int] | None = None) -> Block:
        if window.clipped(self.grid.window) != window:
            raise ValueError(f"{window} is not inside the image")
        bands = self._used if bands is None else list(bands)
        shape = len(bands), -(-window.height // step), -(-window.width // step)
        if not window.clipped(self._extent).size:
            return Block(np.zeros(shape, self._stack.dtype), np.zeros(shape[1:], bool))
        return self._read(WindowPlace(window, step), bands)

    def read_pixels(self, pixels: Array) -> Spectra:
        pixels = np.asarray(pixels, np.int64)
        if len(pixels) and not 0 <= pixels.min() <= pixels.max() < self.grid.window.size:
            raise ValueError("a pixel is not inside the image")
        values, valid = self._read(PixelPlace(*divmod(pixels, self.grid.width)), self._used)
        values[:, ~valid] = 0
        return Spectra(pixels, np.ascontiguousarray(values.T, np.float32), valid)

    def sample(self, count: int, seed: int = 0) -> Spectra:
        random = np.random.default_rng(seed)
        found = [self.read_pixels(np.empty(0, np.int64))]
        tried, wanted, share = found[0].pixels, count, 1.0
        largest_draw = max(min(_SAMPLE_BATCH_VALUES // len(self._used), _SAMPLE_BATCH_PIXELS), count)
        budget = _SAMPLE_DECODE_BYTES if self._stack.is_compressed else _SAMPLE_FETCH_BYTES
        for _ in range(_SAMPLE_ROUNDS):
            if wanted <= 0 or len(tried) == self._extent.size:
                break
            windows = affordable_chunks(self._stack, self._extent, budget, random) or [self._extent]
            draw = min(int(wanted / share * 1.1) + 16, largest_draw)
            # In a small scene many draws repeat earlier ones.
            repeats = len(tried) if self._extent.size < _SAMPLE_ROUNDS * largest_draw else 0
            drawn = draw_pixels(windows, draw + repeats, self.grid.width, random)
            drawn = drawn[~np.isin(drawn, tried)][:draw]
            tried = np.concatenate([tried, drawn])
            _, values, valid = self.read_pixels(drawn)
            kept = np.flatnonzero(valid)[:wanted]
            found.append(Spectra(drawn[kept], values[kept], valid[kept]))
            wanted -= len(kept)
            share = max(count - wanted, 0.1) / len(tried)
        pixels, values, valid = map(np.concatenate, zip(*found, strict=True))
        tame = is_tame(values, values)
        return Spectra(pixels[tame], values[tame], valid[tame])

    def has_valid_pixels(self) -> bool:
        """A scene too large to search is given the benefit of the doubt."""
        if not self._extent.size:
            return False
        middle = Window(
            self._extent.row + self._extent.height // 2, self._extent.column + self._extent.width // 2, 1, 1
        )
        return bool(
            self.read(middle).valid.any()
            or len(self.sample(1).pixels)
            or self._extent.size * len(self._used) > _LONGEST_SEARCH_VALUES
            or any(self.read(window).valid.any() for window in scan_windows(self._stack, self._extent))
        )

    def area_counts(self, progress: Progress = no_progress) -> AreaCounts:
        inside = with_data = valid = done = 0
        for window in scan_windows(self._stack, self._extent) if self._extent.size else ():
            place = WindowPlace(window)
            kept = _without(np.ones(window[2:], bool), self._outside, place)
            inside += int(np.count_nonzero(kept))
            kept &= self._has_data(place.read(self._stack, self._used), place, self._used)
            with_data += int(np.count_nonzero(kept))
            valid += int(np.count_nonzero(_without(kept, self._masks, place)))
            done += window.size
            progress(done / self._extent.size)
        return AreaCounts(valid, with_data - valid, self.grid.window.size - inside, inside - with_data)

    def close(self) -> None:
        self._stack.close()
        for cover in (*self._gaps, *self._masks, *self._outside):
            cover.source.close()

    def _read(self, place: Place, bands: list[int]) -> Block:
        values = place.read(self._stack, bands)
        valid = _without(self._has_data(values, place, bands), self._masks + self._outside, place)
        if self.spec.conversions:
            values = converted(values, [self.spec.conversions[band] for band in bands])
        return Block(values, valid)

    def _has_data(self, values: Array, place: Place, bands: list[int]) -> Mask:
        kept = ~any_missing(values, [self._nodata[band] for band in bands])
        if self._fill:
            kept &= ~self._fill.hides(values, bands, place)
        for source in self._partial:
            kept &= source.covers(*place.positions)
        return _without(kept, self._gaps, place)


def _without(kept: Mask, covers: Sequence[Cover], place: Place) -> Mask:
    for cover in covers:
        kept &= ~cover.hides(place)
    return kept
