"""What the loop learns about a scene before any label, and what it has read about single pixels since."""

from collections.abc import Iterator

import numpy as np
from cachetools import LRUCache

from quadrat.arrays import Array, Mask
from quadrat.features.context import ContextFilter
from quadrat.features.roughness import REACH, roughness
from quadrat.features.samples import Samples
from quadrat.features.statistics import standard_scaling, whitened_components
from quadrat.io.images.image import Image
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.tiles import Window
from quadrat.workflow.tile_features import TileFeatures

_SAMPLE = 10_000
_COMPONENTS = 20
_BLOCKS, _BLOCK_SIZE = 12, 48
_REMEMBERED = 12_000


class Survey:
    def __init__(self, image: Image, context_filter: ContextFilter | None, with_context: bool) -> None:
        self.image = image
        self.sample = image.sample(_SAMPLE)
        if not len(self.sample.pixels):
            raise QuadratError(
                "The image has no valid pixel. Check its nodata value, its masks and the area of interest."
            )
        self.bands = standard_scaling(self.sample.values)
        self.components = whitened_components(self.sample.values, _COMPONENTS)
        self._edges = None
        if image.has_neighbours:
            self._edges = context_filter or ContextFilter.fit(self.sample.values, self._blocks())
        self.context_filter = self._edges if with_context else None
        self.features = TileFeatures(image, self.context_filter)
        self._roughness: LRUCache[int, Array] = LRUCache(128)
        self._known: LRUCache[int, tuple[Array, Array | None]] = LRUCache(_REMEMBERED)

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
        return max(2, int(effort * 1e8 / (self.features.tile_size**2 * (len(self.image.used_bands) + 150))))

    def samples(self, pixels: Array, context: bool, progress: Progress = no_progress) -> Samples:
        """Of labelled pixels, which come up round after round, long after their tiles are dropped."""
        context = context and self.context_filter is not None
        if not len(pixels):
            return self.samples(self.sample.pixels[:1], False)[:0]
        found = {pixel: self._known.get(pixel) for pixel in pixels.tolist()}
        new = [pixel for pixel, entry in found.items() if entry is None or (context and entry[1] is None)]
        if new:
            found |= self.remember(np.array(new), self.features.at(np.array(new), context, progress))
        rows = [entry for pixel in pixels.tolist() if (entry := found[pixel]) is not None]
        return Samples(
            np.array([spectrum for spectrum, _ in rows]),
            np.array([around for _, around in rows]) if context else None,
        )

    def remember(self, pixels: Array, samples: Samples) -> dict[int, tuple[Array, Array | None]]:
        entries = {
            pixel: (
                samples.spectra[row].astype(np.float32),
                None if samples.context is None else samples.context[row].copy(),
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
