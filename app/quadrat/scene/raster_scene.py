"""The image that files make: their bands on one grid, judged by one rule of validity."""

from collections.abc import Sequence
from contextlib import closing
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from quadrat.accuracy.intervals import wilson_bounds
from quadrat.arrays import Array, Mask, PixelIndices
from quadrat.features.statistics import is_inlier
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.limits import check_size
from quadrat.io.rasters.units import converted
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.scene.assembly import FileOpener, assemble, declared_digest, opened_files, recipe_notes
from quadrat.scene.extra_layer import ExtraLayer
from quadrat.scene.fingerprint import fingerprint_of
from quadrat.scene.imagery import Imagery
from quadrat.scene.indices import SpectralIndex, indices_of, reflectance_units
from quadrat.scene.mask_layers import MaskLayer, PixelPlace, Place, WindowPlace, without
from quadrat.scene.masks import LiesElsewhere, area_layers, content_digest, mask_layer
from quadrat.scene.recipe import SceneRecipe, readable_path
from quadrat.scene.resampled_scene import at_chosen_pixel_size
from quadrat.scene.resolving.reflectance import reflectance_scale
from quadrat.scene.resolving.resolve import resolve
from quadrat.scene.sampling import affordable_chunks, blocks_to_count, draw_pixels, scan_windows
from quadrat.scene.scene import AreaCounts, AreaEstimate, Block, Scene, Spectra
from quadrat.scene.spec import SceneSpec
from quadrat.threads import core_count, in_parallel
from quadrat.tiles import Window

_SAMPLE_DECODE_BYTES = 192 * 1024**2
_SAMPLE_FETCH_BYTES = 3 * 1024**3
_SHARES_OF_A_COLLECTION = 16
# A mask gets the cache of one file among this many.
_MASKS_SHARE = 8
_VALIDITY_STRIPS = 12
_SAMPLE_ROUNDS = 6
_SAMPLE_BATCH_PIXELS = 200_000
_SAMPLE_BATCH_VALUES = 16_000_000
_LONGEST_SEARCH_VALUES = 2 * 10**9


class NoValidPixels(QuadratError):
    """Among the images of a collection, such an image is passed over."""


class RasterScene(Scene):
    def __init__(
        self,
        spec: SceneSpec,
        recipe: SceneRecipe | None = None,
        array: BandFile | None = None,
        opener: FileOpener | None = None,
    ) -> None:
        """Executes `recipe`, or else the one that `spec` resolves to. An `array` takes the place of files."""
        self._array, self._opener = array, opener or FileOpener.of(spec)
        recipe = recipe or resolve(spec, self._opener, array)
        self._opened = opened_files(recipe, spec, self._opener) | ({0: array} if array else {})
        if recipe.reflectance_scale is None:
            recipe = replace(recipe, reflectance_scale=reflectance_scale(recipe, spec, self._opened))
        assembly = assemble(recipe, self._opened)
        self.spec, self.recipe, self.grid = spec, recipe, assembly.grid
        self.is_outdated = any(
            recipe.files[at].declared != declared_digest(file) for at, file in self._opened.items()
        )
        self._imagery = imagery = Imagery(spec, assembly, recipe.mask_band_codes)
        files = [file for _, own in assembly.images for file in own]
        self._first = self._opened[recipe.images[0].granules[0].bands[0].file]
        self.stored_type = self._first.source.dtype
        self.stored = imagery.stack
        """Every band of the imagery as its file holds it."""
        self.stored_by_rows = self.stored.chunk is not None and self.stored.chunk[1] >= self.grid.width
        self.bands, self.costly_bands = imagery.bands, imagery.layers[0].choice.costly
        self.images, self.fill_values = imagery.images, imagery.fill_values
        self._used = self.used_bands
        if not self._used:
            raise NoValidPixels(
                "{path} has no valid pixels to work with: every band is empty, marked as bad or left out. "
                "Check the file, or leave out fewer bands.",
                path=files[0].path,
            )
        paths = [path for file in files for path in file.files] + self._add_masks()
        self._outside, self.extent = area_layers(spec, self.grid)
        self.extras = [ExtraLayer(file, self.grid, is_elevation) for file, is_elevation in assembly.layers]
        paths += [path for extra in self.extras for path in extra.file.files]
        paths += [path.absolute() for path in spec.inputs if path.is_file()]
        paths += [spec.parcels.path.absolute()] if spec.parcels else []
        self._files = tuple(dict.fromkeys(paths))
        own_notes = {str(note): note for file in files for note in file.notes}.values()
        self.notes = (
            *own_notes,
            *recipe_notes(recipe, [path.name for path in self.recipe_paths]),
            *imagery.notes,
        )
        self.notes += tuple(note for extra in self.extras for note in extra.notes)
        self._extra_bands: dict[int, tuple[ExtraLayer, int]] = {}
        self._indices: dict[int, SpectralIndex] = {}
        if not self._has_valid_pixels():
            self.close()
            raise NoValidPixels(
                "{path} has no valid pixels: all are nodata in some band, masked, or outside the area. "
                "Leave out the bands with gaps, or check the masks and the area.",
                path=files[0].path,
            )
        self._add_bands()

    def _add_masks(self) -> list[Path]:
        """A mask that has the date of one image of a series hides that date alone. Returns their files."""
        layers = {layer.date: layer for layer in self._imagery.layers if self._imagery.is_series}
        self._masks: list[MaskLayer] = []
        self._mask_files: list[MaskLayer] = []
        files: list[Path] = []
        for entry in (self.recipe.files[number] for number in self.recipe.masks):
            path = readable_path(self.spec.inputs[entry.origin], entry.inner)
            file = self._opener.open(path, _MASKS_SHARE, False) if entry.declared else None
            try:
                mask, layer = mask_layer(path, file, entry.codes, self.grid), layers.get(entry.date)
            except LiesElsewhere:
                if self.spec.is_one_of_many:
                    continue
                raise
            (layer.masks if layer else self._masks).append(mask)
            self._mask_files.append(mask)
            files += file.files if file else [path]
        self.has_masks = bool(self._masks) or any(layer.masks for layer in self._imagery.layers)
        return files

    def _add_bands(self) -> None:
        """Those of the extra layers and of the indices."""
        spec, bands = self.spec, list(self.bands)
        for extra in self.extras:
            self._extra_bands |= {len(bands) + own: (extra, own) for own in range(len(extra.bands))}
            bands += extra.bands
        units = reflectance_units(self, self.recipe.reflectance_scale)
        for index in (each for name in spec.indices for each in indices_of(name, self.bands, units)):
            if index not in self._indices.values():
                self._indices[len(bands)] = index
                bands.append(index.band(self._imagery.is_series))
        check_size(self._first.path, len(bands), self.grid.height, self.grid.width)
        for band in (*spec.left_out_bands, *spec.mask_bands, *(spec.used_bands or ())):
            if band not in range(len(bands)):
                raise QuadratError(
                    "{path} has {count} bands, so there is no band {number}. Choose among those that it has.",
                    path=self._first.path,
                    count=len(bands),
                    number=band + 1,
                )
        for at in range(len(self.bands), len(bands)):
            if spec.used_bands is not None and at not in spec.used_bands:
                bands[at] = replace(bands[at], left_out=Message("Not used by the model"))
            elif spec.used_bands is None and at in spec.left_out_bands:
                bands[at] = replace(bands[at], left_out=Message("Left out by you"))
        self.bands = tuple(bands)
        self._used = self.used_bands

    def with_spec(self, spec: SceneSpec) -> Scene:
        recipe = replace(self.recipe, reflectance_scale=None) if spec.resolves_like(self.spec) else None
        opener = self._opener if self._opener == FileOpener.of(spec) else None
        return at_chosen_pixel_size(RasterScene(spec, recipe, self._array, opener))

    @property
    def files(self) -> tuple[Path, ...]:
        return self._files

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(self.stored)

    @cached_property
    def limits_digest(self) -> str:
        return " ".join(sorted(content_digest(mask) for mask in (*self._mask_files, *self._outside)))

    @cached_property
    def extras_digest(self) -> str:
        return " ".join(fingerprint_of(extra.file.source) for extra in self.extras)

    @cached_property
    def validity_digest(self) -> str:
        sources = dict.fromkeys(
            mask.source
            for layer in self._imagery.layers
            for mask in (*layer.gaps, *layer.masks)
            if mask.source is not layer.stack and mask not in self._mask_files
        )
        return str((self.fill_values, sorted(fingerprint_of(source, _VALIDITY_STRIPS) for source in sources)))

    def read(self, window: Window, step: int = 1, bands: Sequence[int] | None = None) -> Block:
        return self._read_window(window, step, self._used if bands is None else list(bands))

    def read_observed(self, window: Window, step: int, bands: Sequence[int]) -> Block:
        return self._read_window(window, step, list(bands), as_observed=True)

    @property
    def without_area(self) -> Scene:
        if not self._outside:
            return self
        whole = copy(self)
        whole._outside, whole.extent = [], self.grid.window
        return whole

    def _read_window(self, window: Window, step: int, bands: list[int], as_observed: bool = False) -> Block:
        if window.clipped(self.grid.window) != window:
            raise ValueError(f"{window} is not inside the image")
        shape = len(bands), -(-window.height // step), -(-window.width // step)
        if not window.clipped(self.extent).size:
            is_as_stored = not self.spec.conversions and max(bands) < self.stored.shape[0]
            return Block(
                np.zeros(shape, self.stored.dtype if is_as_stored else np.float32), np.zeros(shape[1:], bool)
            )
        return self._read(WindowPlace(window, step), bands, as_observed)

    def clear_dates(self, pixels: PixelIndices) -> Mask:
        place = PixelPlace(*divmod(np.asarray(pixels, np.int64), self.grid.width))
        used = [band for band in self._used if band < self.stored.shape[0]]
        dates = [[band for band in used if self.bands[band].date == day] for day in self.dates]
        return np.array([self._imagery.observed(place, own).valid for own in dates]).reshape(-1, len(pixels))

    def read_pixels(self, pixels: PixelIndices) -> Spectra:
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
        budget //= _SHARES_OF_A_COLLECTION if self.spec.is_one_of_many else 1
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
        # An extra layer or a ratio may well have a long tail.
        imagery = values[:, : np.searchsorted(self._used, self.stored.shape[0])]
        inliers = is_inlier(imagery, imagery)
        return Spectra(pixels[inliers], values[inliers], valid[inliers])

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
        totals, windows = np.zeros(4, np.int64), scan_windows(self.stored, self.extent)
        with closing(in_parallel(self._count, windows if self.extent.size else (), core_count())) as counted:
            for counts in counted:
                totals += counts
                progress(totals.sum() / self.extent.size)
        return self._with_rest_of_grid(totals)

    def area_estimate(self) -> AreaEstimate | None:
        if (blocks := blocks_to_count(self.stored, self.extent)) is None:
            return None
        counts = np.array(list(in_parallel(self._count, blocks, core_count())))
        if not counts[:, 0].any():
            # The image may be nearly empty, and then it matters whether it holds anything at all.
            return None
        shares = (counts / counts.sum(axis=1, keepdims=True)).mean(axis=0)
        figures = (shares, *wilson_bounds(shares, len(blocks)))
        estimate, low, high = (self._with_rest_of_grid(np.rint(each * self.extent.size)) for each in figures)
        return AreaEstimate(estimate, low, high, len(blocks))

    def _count(self, window: Window) -> AreaCounts:
        place = WindowPlace(window)
        kept = without(np.ones(window[2:], bool), self._outside, place)
        reading = self._imagery.read(place, [band for band in self._used if band < self.stored.shape[0]])
        masks = kept, kept & reading.has_data, without(kept & reading.valid, self._masks, place)
        inside, with_data, valid = (int(np.count_nonzero(mask)) for mask in masks)
        return AreaCounts(valid, with_data - valid, window.size - inside, inside - with_data)

    def _with_rest_of_grid(self, in_extent: Array) -> AreaCounts:
        counts = AreaCounts(*map(int, in_extent))
        return counts._replace(outside_area=counts.outside_area + self.grid.window.size - self.extent.size)

    def close(self) -> None:
        self._imagery.close()
        for extra in self.extras:
            extra.close()
        for mask in (*self._masks, *self._outside):
            mask.source.close()

    def _read(self, place: Place, bands: list[int], as_observed: bool = False) -> Block:
        count = self.stored.shape[0]
        if max(bands) < count:
            return self._read_imagery(place, bands, as_observed)
        inputs = [band for at in bands if at in self._indices for band in self._indices[at].inputs.values()]
        needed = sorted({*inputs, *(band for band in bands if band < count)})
        values = np.empty((len(bands), *place.shape), np.float32)
        if needed:
            imagery, valid = self._read_imagery(place, needed, as_observed)
        else:
            valid = without(np.ones(place.shape, bool), self._masks + self._outside, place)
        for extra in self.extras:
            rows = [row for row, at in enumerate(bands) if self._extra_bands.get(at, [None])[0] is extra]
            if own := [self._extra_bands[bands[row]][1] for row in rows]:
                values[rows] = extra.observed(place, own) if as_observed else extra.read(place, own)
                if as_observed:
                    valid &= ~np.isnan(values[rows]).any(axis=0)
        for row, band in enumerate(bands):
            if band < count:
                values[row] = imagery[needed.index(band)]
            elif band in self._indices:
                values[row] = self._indices[band].of(imagery, needed)
        return Block(values, valid)

    def _read_imagery(self, place: Place, bands: list[int], as_observed: bool) -> Block:
        if as_observed and self._imagery.is_series:
            values, _, valid = self._imagery.observed(place, bands)
        else:
            values, _, valid = self._imagery.read(place, bands)
        if self.spec.conversions:
            values = converted(values, [self.spec.conversions[band] for band in bands])
        return Block(values, without(valid, self._masks + self._outside, place))
