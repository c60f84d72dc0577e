"""An image's spectra and context, on the one grid of tiles that the view, the labels and the export share."""

import threading
from contextlib import closing

import numpy as np
from cachetools import LRUCache

from quadrat.arrays import Array, Mask
from quadrat.features.context import ContextFilter
from quadrat.features.samples import Samples
from quadrat.io.images.image import Block, Image
from quadrat.progress import Progress, no_progress
from quadrat.tiles import Window
from quadrat.workflow.maps.threads import core_count, in_parallel, keep_blas_to_one_thread

_CACHE_BYTES = 160 * 2**20
_WORKING_BYTES = 2 * 2**30

# The view, the learner and an export each have workers. All at once they would only take more memory.
_ONE_A_CORE = threading.Semaphore(core_count())

_Cache = LRUCache[tuple[Window, int], Block]


class TileFeatures:
    """The context filter reaches past any halo, so a pixel's context is defined as that within its tile.

    Any thread may call any method.
    """

    def __init__(
        self, image: Image, context_filter: ContextFilter | None, cache_bytes: int = _CACHE_BYTES
    ) -> None:
        self.image, self.context_filter = image, context_filter
        self._band_count = len(image.used_bands)
        self.tile_size = 512 if self._band_count <= 32 else 256 if self._band_count <= 512 else 128
        self._cache_bytes = cache_bytes
        self._spectra: _Cache = LRUCache(cache_bytes, _size)
        self._context: _Cache = LRUCache(cache_bytes * 7 // 8, _size)
        self._lock = threading.Lock()

    @property
    def workers(self) -> int:
        """How many tiles to work on at once: one a core, as far as memory allows."""
        side, numbers = self.tile_size, self._band_count
        if self.context_filter:
            side += 2 * self.context_filter.halo
            numbers += 3 * self.context_filter.feature_count
        return min(core_count(), max(1, _WORKING_BYTES // (4 * numbers * side**2)))

    def tile(self, window: Window, step: int = 1, context: bool = True) -> tuple[Samples, Mask]:
        """Every pixel of the window row by row, valid or not, and the (rows, columns) mask of the valid."""
        keep_blas_to_one_thread()
        wanted = context and self.context_filter is not None
        smoothed = self._recall(self._context, window, step) if wanted else None
        if wanted and smoothed is None:
            (values, valid), smoothed = self._with_context(window, step)
            spectra = self._remember(self._spectra, window, step, Block(values.copy(order="K"), valid))
        else:
            spectra = self._recall(self._spectra, window, step) or self._remember(
                self._spectra, window, step, self.image.read(window, step)
            )
        if smoothed is None:
            return Samples(_by_pixel(spectra)), spectra.valid
        return Samples(_by_pixel(spectra), _by_pixel(smoothed)), smoothed.valid

    def at(self, pixels: Array, context: bool = True, progress: Progress = no_progress) -> Samples:
        """In the order given. With context, each tile that holds one of them is computed."""
        spectra = self.image.read_pixels(pixels).values
        if not context or self.context_filter is None:
            return Samples(spectra)
        keep_blas_to_one_thread()
        found = np.empty((len(pixels), self.context_filter.feature_count), np.float32)
        grid, size = self.image.grid, self.tile_size
        rows, columns = np.divmod(pixels, grid.width)
        corners = rows // size * size * grid.width + columns // size * size
        order = np.argsort(corners, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(corners[order])) + 1) if len(pixels) else []

        def fill(group: Array) -> None:
            window = Window(*divmod(int(corners[group[0]]), grid.width), size, size).clipped(grid.window)
            smoothed = self._recall(self._context, window, 1) or self._with_context(window, 1)[1]
            found[group] = smoothed.values[:, rows[group] % size, columns[group] % size].T

        with closing(in_parallel(fill, groups, self.workers)) as filled:
            for done, _ in enumerate(filled, 1):
                progress(done / len(groups))
        return Samples(spectra, found)

    def _with_context(self, window: Window, step: int) -> tuple[Block, Block]:
        """The window's spectra, as a view that holds on to the halo too, and its context."""
        assert self.context_filter is not None
        halo = -(-self.context_filter.halo // step)
        # Whole steps only, so that the same pixels are picked with the halo as without.
        above, left = min(halo, window.row // step), min(halo, window.column // step)
        height, width = -(-window.height // step), -(-window.width // step)
        grown = Window(
            window.row - above * step,
            window.column - left * step,
            (above + height + halo) * step,
            (left + width + halo) * step,
        )
        core = Window(above, left, height, width)
        with _ONE_A_CORE:
            values, valid = self.image.read(grown.clipped(self.image.grid.window), step)
            spectra = Block(values[:, *core.slices], valid[core.slices].copy())
            if spectra.valid.any():
                smoothed = self.context_filter.features(values, valid, step, core).transpose(2, 0, 1)
            else:
                smoothed = np.zeros((self.context_filter.feature_count, height, width), np.float32)
        return spectra, self._remember(self._context, window, step, Block(smoothed, spectra.valid))

    def _recall(self, cache: _Cache, window: Window, step: int) -> Block | None:
        with self._lock:
            return cache.get((window, step))

    def _remember(self, cache: _Cache, window: Window, step: int, block: Block) -> Block:
        with self._lock:
            if _size(block) <= cache.maxsize:
                cache[window, step] = block
            # Spectra make room for context, which costs far more to get again.
            while self._spectra.currsize + self._context.currsize > self._cache_bytes:
                self._spectra.popitem()
        return block


def _by_pixel(block: Block) -> Array:
    return block.values.reshape(len(block.values), -1).T


def _size(block: Block) -> int:
    return block.values.nbytes + block.valid.nbytes
