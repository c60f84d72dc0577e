"""Zoomed-out views and samples of a compressed file, kept on disk. Each decodes far more than it holds."""

import hashlib
import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.io.array_cache import ArrayCache
from quadrat.io.folders import cache_folder
from quadrat.io.rasters.source import Source
from quadrat.tiles import Window

_MOST_BYTES = 1024**3
_LEAST_STEP = 4
# Less than this is decoded as quickly as a file is fetched.
_LEAST_BYTES = 2 * 1024**2
_LEAST_FILE_BYTES = 16 * 1024**2
# So few bands are all kept, since the next composite will want others.
_FEW_BANDS = 16
_LEAST_SAMPLE, _MOST_SAMPLED_VALUES = 1000, 4_000_000


class DiskCache(Source):
    def __init__(self, stored: Source, identity: str, interleaved: bool) -> None:
        self._stored, self._identity, self._interleaved = stored, identity, interleaved
        self.shape, self.dtype, self.chunk, self.is_compressed = (
            stored.shape,
            stored.dtype,
            stored.chunk,
            True,
        )

    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        if step < _LEAST_STEP or window.size * self.shape[0] * self.dtype.itemsize < _LEAST_BYTES:
            return self._stored.read(window, step, bands)
        kept = list(range(self.shape[0]) if self._interleaved and self.shape[0] <= _FEW_BANDS else bands)
        values = self._kept(
            f"{[*map(int, window)]} {step} {kept}", lambda: self._stored.read(window, step, kept)
        )
        return values if kept == list(bands) else values[list(bands)]

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        """The samples that opening takes are seeded, so the same ones are asked for each time."""
        if len(rows) < _LEAST_SAMPLE or len(rows) * len(bands) > _MOST_SAMPLED_VALUES:
            return self._stored.read_pixels(rows, columns, bands)
        places = hashlib.sha256(np.array([rows, columns], np.int64).data).hexdigest()
        return self._kept(
            f"{places} {[*map(int, bands)]}", lambda: self._stored.read_pixels(rows, columns, bands)
        )

    def close(self) -> None:
        self._stored.close()

    def _kept(self, request: str, read: Callable[[], Array]) -> Array:
        key = hashlib.sha256(os.fsencode(f"{self._identity} {request}")).hexdigest()
        disk = _views_in(cache_folder())
        if (values := disk.get(key)) is None:
            disk.put(key, values := read())
        return values


def remembering(source: Source, name: str, files: Sequence[Path], interleaved: bool) -> Source:
    """`name` tells it from other rasters in the same `files`, a change to which makes it another."""
    if source.shape[0] * source.shape[1] * source.shape[2] * source.dtype.itemsize < _LEAST_FILE_BYTES:
        return source
    states = [(str(path), (status := path.stat()).st_size, status.st_mtime_ns) for path in files]
    return DiskCache(source, f"{name} {states} {source.shape} {source.dtype}", interleaved)


@cache
def _views_in(folder: Path) -> ArrayCache:
    return ArrayCache(folder / "views", _MOST_BYTES)
