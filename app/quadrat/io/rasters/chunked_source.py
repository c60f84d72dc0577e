"""Pixels that must be decoded a chunk at a time, behind a bounded cache that all threads share."""

import threading
from abc import abstractmethod
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from cachetools import LRUCache

from quadrat.arrays import Array, groups
from quadrat.io.rasters.source import Source, band_selector, runs, stepped
from quadrat.threads import core_count, in_parallel
from quadrat.tiles import Window

CACHE_BYTES = 288 * 1024**2
"""The most that the files of one image keep between them."""
_SMALLEST_CHUNK_BYTES = 512 * 1024
_SMALLEST_BAND_BYTES = 6 * 1024
_LARGEST_CHUNK_BYTES = 128 * 1024**2
# Mapping goes along a row of tiles. If a swath this tall stays cached, each chunk is decoded about once.
_SWATH_ROWS = 640
_CHUNKS_WORTH_A_THREAD = 8

_Key = tuple[int, int, tuple[int, ...]]


class ChunkedSource(Source):
    chunk: tuple[int, int]
    is_compressed = True

    def __init__(
        self,
        shape: tuple[int, int, int],
        dtype: np.dtype[Any],
        block: tuple[int, int],
        interleaved: bool,
        cache_bytes: int,
    ) -> None:
        """`interleaved`: decoding one band of a block decodes them all."""
        self.shape, self.dtype, self._interleaved = shape, dtype, interleaved
        pixel_bytes = shape[0] * dtype.itemsize
        self.chunk = _chunk_shape(block, shape, pixel_bytes)
        # A swath seldom starts where a chunk does, and the workers are some tiles apart.
        swath_rows = (-(-_SWATH_ROWS // self.chunk[0]) + 1) * self.chunk[0]
        swath = swath_rows * (shape[2] + max(self.chunk[1], 3 * _SWATH_ROWS)) * pixel_bytes
        capacity = min(max(swath, cache_bytes // 8), cache_bytes)
        self._swath_bytes = min(_SWATH_ROWS, shape[1]) * shape[2] * pixel_bytes
        self._cache: LRUCache[_Key, Array] = LRUCache(
            max(capacity, self.chunk[0] * self.chunk[1] * pixel_bytes), lambda values: values.nbytes
        )
        self._decoding: set[_Key] = set()
        self._changed = threading.Condition()

    @abstractmethod
    def _decode(self, window: Window, bands: Sequence[int]) -> Array:
        """(bands, rows, columns) of one chunk."""

    def decoded(self, window: Window) -> Array:
        """Every band, past the cache."""
        return self._decode(window, range(self.shape[0]))

    def holds_swath(self, band_count: int) -> bool:
        """Whether the cache holds all that a row of tiles needs of so many bands."""
        share = 1 if self._interleaved else band_count / self.shape[0]
        return self._swath_bytes * share <= self._cache.maxsize

    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        rows, columns = stepped(window, step)
        row_parts, column_parts = dict(runs(rows // self.chunk[0])), dict(runs(columns // self.chunk[1]))
        out = self._empty(len(bands), len(rows), len(columns))
        places = [(row, column) for row in row_parts for column in column_parts]
        selector = band_selector(bands) if self._interleaved else slice(None)
        for (row, column), values in self._chunks(places, bands):
            down, across = row_parts[row], column_parts[column]
            top, left = rows[down.start] % self.chunk[0], columns[across.start] % self.chunk[1]
            target = out[:, down, across]
            target[...] = values[:, top::step, left::step][selector, : target.shape[1], : target.shape[2]]
        return out

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        (chunk_rows, rows), (chunk_columns, columns) = (
            divmod(rows, self.chunk[0]),
            divmod(columns, self.chunk[1]),
        )
        across = self.shape[2] // self.chunk[1] + 1
        members = {divmod(key, across): found for key, found in groups(chunk_rows * across + chunk_columns)}
        out = np.empty((len(rows), len(bands)), self.dtype).T
        selector = band_selector(bands) if self._interleaved else slice(None)

        def fill(places: list[tuple[int, int]]) -> None:
            for place, values in self._chunks(places, bands):
                found = members[place]
                out[:, found] = values[:, rows[found], columns[found]][selector]

        workers = min(core_count(), len(members) // _CHUNKS_WORTH_A_THREAD)
        if workers > 1:
            list(in_parallel(fill, (list(members)[first::workers] for first in range(workers)), workers))
        else:
            fill(list(members))
        return out

    def close(self) -> None:
        with self._changed:
            self._cache.clear()

    def _empty(self, bands: int, height: int, width: int) -> Array:
        if self._interleaved:
            return np.empty((height, width, bands), self.dtype).transpose(2, 0, 1)
        return np.empty((bands, height, width), self.dtype)

    def _chunks(
        self, places: list[tuple[int, int]], bands: Sequence[int]
    ) -> Iterator[tuple[tuple[int, int], Array]]:
        """Cached chunks come first, before a miss evicts them; those that another thread decodes, last."""
        decoded = tuple(range(self.shape[0]) if self._interleaved else bands)
        with self._changed:
            keys = sorted(((*place, decoded) for place in places), key=lambda key: key not in self._cache)
        waiting = deque((key, False) for key in keys)
        while waiting:
            key, put_off = waiting.popleft()
            with self._changed:
                if key in self._decoding and not put_off:
                    waiting.append((key, True))
                    continue
                while key in self._decoding:
                    self._changed.wait()
                if (values := self._cache.get(key)) is None:
                    self._decoding.add(key)
            yield key[:2], self._decode_and_keep(key) if values is None else values

    def _decode_and_keep(self, key: _Key) -> Array:
        window = Window(key[0] * self.chunk[0], key[1] * self.chunk[1], *self.chunk)
        try:
            values = self._decode(window.clipped(Window(0, 0, *self.shape[1:])), key[2])
            with self._changed:
                if values.nbytes <= self._cache.maxsize:
                    self._cache[key] = values
            return values
        finally:
            with self._changed:
                self._decoding.remove(key)
                self._changed.notify_all()


def _chunk_shape(block: tuple[int, int], shape: tuple[int, int, int], pixel_bytes: int) -> tuple[int, int]:
    """Whole blocks, enough of them to be worth a call; or parts of a block that is too large to hold."""
    bands, height, width = shape
    smallest = max(_SMALLEST_CHUNK_BYTES, bands * _SMALLEST_BAND_BYTES)
    rows, columns = min(block[0], height), min(block[1], width)
    while rows * columns * pixel_bytes > _LARGEST_CHUNK_BYTES:
        rows, columns = (-(-rows // 2), columns) if rows > 1 else (1, -(-columns // 2))
    while rows * columns * pixel_bytes < smallest and (rows < height or columns < width):
        if columns < width and (columns <= rows or rows == height):
            columns = min(2 * columns, width)
        else:
            rows = min(2 * rows, height)
    return rows, columns
