"""The image that files make: their bands on one grid, judged by one rule of validity."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.features.statistics import is_tame
from quadrat.io.offline import local_file
from quadrat.io.rasters.band_file import BandFile
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.scene.fingerprint import fingerprint_of
from quadrat.scene.layer import Layer
from quadrat.scene.mask_layers import PixelPlace, Place, WindowPlace, without
from quadrat.scene.masks import area_layers, content_digest, mask_layer
from quadrat.scene.sampling import affordable_chunks, draw_pixels, scan_windows
from quadrat.scene.scene import AreaCounts, Block, Scene, SceneSpec, Spectra
from quadrat.scene.stack import common_grid
from quadrat.tiles import Window

_SAMPLE_DECODE_BYTES = 192 * 1024**2
_SAMPLE_FETCH_BYTES = 3 * 1024**3
_SAMPLE_ROUNDS = 6
_SAMPLE_BATCH_PIXELS = 200_000
_SAMPLE_BATCH_VALUES = 16_000_000
_LONGEST_SEARCH_VALUES = 2 * 10**9


class RasterScene(Scene):
    def __init__(self, spec: SceneSpec, files: Sequence[BandFile], notes: Sequence[Message] = ()) -> None:
        self.spec, self.grid = spec, common_grid(files)
        self._band_files, self._file_notes = files, notes
        self._layer = layer = Layer(spec, files, self.grid)
        self.stored = layer.stack
        """Every band as its file holds it."""
        self.stored_by_rows = self.stored.chunk is not None and self.stored.chunk[1] >= self.grid.width
        self.bands, self.costly_bands = layer.choice.bands, layer.choice.costly
        self._used = self.used_bands
        masks = [mask_layer(local_file(path), self.grid) for path in spec.masks]
        self._mask_files = [mask for mask, _ in masks]
        self._masks = layer.choice.masks + self._mask_files
        self.has_masks = bool(self._masks)
        self._outside, self.extent = area_layers(spec, self.grid)
        paths = [path for file in files for path in file.files] + [path for _, own in masks for path in own]
        self._files = tuple(dict.fromkeys(paths + ([spec.area_file.absolute()] if spec.area_file else [])))
        self.notes = (*(note for file in files for note in file.notes), *layer.choice.notes, *notes)
        if layer.partial:
            self.notes += (
                Message(
                    "The files differ in pixel size or extent. All are read on the grid of {name}, "
                    "{width} x {height} pixels, by nearest neighbour.",
                    name=next(file.path.name for file in files if file.grid is self.grid),
                    width=self.grid.width,
                    height=self.grid.height,
                ),
            )
        if not self._has_valid_pixels():
            self.close()
            raise QuadratError(
                "{path} has no valid pixels: all are nodata in some band, masked, or outside the area. "
                "Leave out the bands with gaps, or check the masks and the area.",
                path=files[0].path,
            )

    def with_spec(self, spec: SceneSpec) -> "RasterScene":
        return RasterScene(spec, self._band_files, self._file_notes)

    @property
    def files(self) -> tuple[Path, ...]:
        return self._files

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(self.stored)

    @cached_property
    def limits_digest(self) -> str:
        digests = [content_digest(mask) for mask in (*self._mask_files, *self._outside)]
        return " ".join(sorted(digests))

    def read(self, window: Window, step: int = 1, bands: Sequence[int] | None = None) -> Block:
        if window.clipped(self.grid.window) != window:
            raise ValueError(f"{window} is not inside the image")
        bands = self._used if bands is None else list(bands)
        shape = len(bands), -(-window.height // step), -(-window.width // step)
        if not window.clipped(self.extent).size:
            return Block(np.zeros(shape, self.stored.dtype), np.zeros(shape[1:], bool))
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
        budget = _SAMPLE_DECODE_BYTES if self.stored.is_compressed else _SAMPLE_FETCH_BYTES
        for _ in range(_SAMPLE_ROUNDS):
            if wanted <= 0 or len(tried) == self.extent.size:
                break
            windows = affordable_chunks(self.stored, self.extent, budget, random) or [self.extent]
            draw = min(int(wanted / share * 1.1) + 16, largest_draw)
            # In a small scene many draws repeat earlier ones.
            repeats = len(tried) if self.extent.size < _SAMPLE_ROUNDS * largest_draw else 0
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

    def _has_valid_pixels(self) -> bool:
        """A scene too large to search is given the benefit of the doubt."""
        if not self.extent.size:
            return False
        middle = Window(
            self.extent.row + self.extent.height // 2, self.extent.column + self.extent.width // 2, 1, 1
        )
        return bool(
            self.read(middle).valid.any()
            or len(self.sample(1).pixels)
            or self.extent.size * len(self._used) > _LONGEST_SEARCH_VALUES
            or any(self.read(window).valid.any() for window in scan_windows(self.stored, self.extent))
        )

    def area_counts(self, progress: Progress = no_progress) -> AreaCounts:
        inside = with_data = valid = done = 0
        for window in scan_windows(self.stored, self.extent) if self.extent.size else ():
            place = WindowPlace(window)
            kept = without(np.ones(window[2:], bool), self._outside, place)
            inside += int(np.count_nonzero(kept))
            kept &= self._layer.read(place, self._used).valid
            with_data += int(np.count_nonzero(kept))
            valid += int(np.count_nonzero(without(kept, self._masks, place)))
            done += window.size
            progress(done / self.extent.size)
        return AreaCounts(valid, with_data - valid, self.grid.window.size - inside, inside - with_data)

    def close(self) -> None:
        self._layer.close()
        for mask in (*self._masks, *self._outside):
            mask.source.close()

    def _read(self, place: Place, bands: list[int]) -> Block:
        values, valid = self._layer.read(place, bands)
        return Block(values, without(valid, self._masks + self._outside, place))
