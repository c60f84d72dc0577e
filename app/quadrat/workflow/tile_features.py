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
from quadrat.workflow.threads import core_count, in_parallel, keep_blas_to_one_thread

_CACHE_BYTES = 256 * 2**20
_WORKING_BYTES = 512 * 2**20
_MANY_BANDS = 32


class TileFeatures:
    """The context filter reaches past any halo, so a pixel's context is defined as that within its tile.

    Any thread may call any method.
    """

    def __init__(
        self, image: Image, context_filter: ContextFilter | None, cache_bytes: int = _CACHE_BYTES
    ) -> None:
        self.image, self.context_filter = image, context_filter
        self._band_count = len(image.used_bands)
        self.tile_size = 256 if self._band_count > _MANY_BANDS else 512
        self._cache: LRUCache[tuple[str, Window, int], tuple[Array, Mask]] = LRUCache(cache_bytes, _size)
        self._lock = threading.Lock()

    @property
    def workers(self) -> int:
        """How many tiles to work on at once: one a core, as far as memory allows."""
        side, numbers = self.tile_size, self._band_count
        if self.context_filter:
            side, numbers = side + 2 * self.context_filter.halo, numbers + self.context_filter.feature_count
        return min(core_count(), max(2, _WORKING_BYTES // (4 * numbers * side**2)))

    def tile(self, window: Window, step: int = 1, context: bool = True) -> tuple[Samples, Mask]:
        """Every pixel of the window row by row, valid or not, and the (rows, columns) mask of the valid."""
        keep_blas_to_one_thread()
        wanted = context and self.context_filter is not None
        smoothed = self._recall("context", window, step) if wanted else None
        if wanted and smoothed is None:
            (values, valid), smoothed = self._with_context(window, step)
        elif (known := self._recall("spectra", window, step)) is not None:
            values, valid = known
        else:
            values, valid = self._remember("spectra", window, step, *self.image.read(window, step))
        spectra = values.reshape(len(values), -1).T
        return (Samples(spectra), valid) if smoothed is None else (Samples(spectra, smoothed[0]), smoothed[1])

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
            smoothed, _ = self._recall("context", window, 1) or self._with_context(window, 1)[1]
            found[group] = smoothed[rows[group] % size * window.width + columns[group] % size]

        with closing(in_parallel(fill, groups, self.workers)) as filled:
            for done, _ in enumerate(filled, 1):
                progress(done / len(groups))
        return Samples(spectra, found)

    def _with_context(self, window: Window, step: int) -> tuple[Block, tuple[Array, Mask]]:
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
        values, valid = self.image.read(grown.clipped(self.image.grid.window), step)
        core = Window(above, left, height, width)
        if valid[core.slices].any():
            smoothed = self.context_filter.features(values, valid, step)[core.slices]
        else:
            smoothed = np.zeros((height, width, self.context_filter.feature_count), np.float32)
        values, valid = values[:, *core.slices].copy(order="K"), valid[core.slices].copy()
        self._remember("spectra", window, step, values, valid)
        return Block(values, valid), self._remember(
            "context", window, step, smoothed.reshape(core.size, -1), valid
        )

    def _recall(self, kind: str, window: Window, step: int) -> tuple[Array, Mask] | None:
        with self._lock:
            return self._cache.get((kind, window, step))

    def _remember(
        self, kind: str, window: Window, step: int, values: Array, valid: Mask
    ) -> tuple[Array, Mask]:
        with self._lock:
            if _size((values, valid)) <= self._cache.maxsize:
                self._cache[kind, window, step] = values, valid
        return values, valid


def _size(entry: tuple[Array, Mask]) -> int:
    return entry[0].nbytes + entry[1].nbytes
