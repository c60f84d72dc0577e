"""What the loop learns about a scene before any label, and what it has read about single pixels since."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from quadrat.arrays import Array, Mask
from quadrat.features.context import ContextFilter
from quadrat.features.roughness import REACH, roughness
from quadrat.features.samples import Samples
from quadrat.features.statistics import signal_components, standard_scaling
from quadrat.io.images.image import Image
from quadrat.learning.space import Space
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.tiles import Window
from quadrat.workflow.maps.tile_features import TileFeatures

_SAMPLE = 10_000
_BLOCKS, _BLOCK_SIZE = 12, 48
_REMEMBERED = 12_000


class _Known(NamedTuple):
    spectrum: Array
    context: Array | None
    valid: bool


class Survey:
    def __init__(self, image: Image, context_filter: ContextFilter | None, with_context: bool) -> None:
        self.image = image
        self.sample = image.sample(_SAMPLE)
        if not len(self.sample.pixels):
            raise QuadratError(
                "The image has no valid pixel. Check its nodata value, its masks and the area of interest."
            )
        self._edges = None
        if image.has_neighbours:
            self._edges = context_filter or ContextFilter.fit(self.sample.values, self._blocks())
        spectra = self.sample.values
        components = self._edges.components if self._edges else signal_components(spectra)
        self.space = Space.fit(standard_scaling(spectra), components, spectra)
        self.context_filter = self._edges if with_context else None
        self.features = TileFeatures(image, self.context_filter)
        self._roughness: LRUCache[int, Array] = LRUCache(128)
        self._known: LRUCache[int, _Known] = LRUCache(_REMEMBERED)

    def tile_numbers(self, pixels: Array) -> Array:
        """A tile's number is its first pixel."""
        size, width = self.features.tile_size, self.image.grid.width
        rows, columns = np.divmod(pixels, width)
        numbers: Array = rows // size * size * width + columns // size * size
        return numbers

    def window(self, tile_number: int) -> Window:
        size, grid = self.features.tile_size, self.image.grid
        return Window(*divmod(tile_number, grid.width), size, size).clipped(grid.window)

    def tiles_within(self, effort: float) -> int:
        """How many tiles' context costs about this many seconds on one ordinary core."""
        return max(2, int(effort * 2.5e8 / (self.features.tile_size**2 * (len(self.image.used_bands) + 150))))

    def samples(self, pixels: Array, context: bool, progress: Progress = no_progress) -> tuple[Samples, Mask]:
        """Of labelled pixels, with which are valid. They come up every round, long after their tiles go."""
        context = context and self.context_filter is not None
        if not len(pixels):
            return Samples(self.sample.values[:0]), np.zeros(0, bool)
        found = {pixel: self._known[pixel] for pixel in pixels.tolist() if pixel in self._known}
        usable = [pixel for pixel, entry in found.items() if not context or entry.context is not None]
        if len(new := np.setdiff1d(pixels, usable)):
            read = self.image.read_pixels(new)
            samples = self.features.at(new, progress=progress) if context else Samples(read.values)
            found |= self.remember(new, samples, read.valid)
        spectra, contexts, valid = zip(*(found[pixel] for pixel in pixels.tolist()), strict=True)
        return Samples(np.array(spectra), np.array(contexts) if context else None), np.array(valid)

    def remember(self, pixels: Array, samples: Samples, valid: Mask) -> dict[int, _Known]:
        entries = {
            pixel: _Known(
                samples.spectra[row].astype(np.float32),
                None if samples.context is None else samples.context[row].copy(),
                bool(valid[row]),
            )
            for row, pixel in enumerate(pixels.tolist())
        }
        self._known.update(entries)
        return entries

    def roughness(self, pixels: Array) -> Array:
        values = np.full(len(pixels), 0.5, np.float32)
        if self._edges is None:
            return values
        numbers = self.tile_numbers(pixels)
        for number in np.unique(numbers).tolist():
            window = self.window(number)
            if number not in self._roughness:
                outer = window.grown(REACH + 1).clipped(self.image.grid.window)
                block = self.image.read(outer)
                rough = roughness(self._edges.guide(*block), block.valid)
                self._roughness[number] = rough[window.relative_to(outer).slices].astype(np.float16)
            rows, columns = np.divmod(pixels[numbers == number], self.image.grid.width)
            values[numbers == number] = self._roughness[number][rows - window.row, columns - window.column]
        return values

    def _blocks(self) -> Iterator[tuple[Array, Mask]]:
        grid = self.image.grid
        for pixel in np.random.default_rng(0).choice(self.sample.pixels, _BLOCKS).tolist():
            centre = Window(pixel // grid.width, pixel % grid.width, 0, 0)
            yield self.image.read(centre.grown(_BLOCK_SIZE // 2).clipped(grid.window))
