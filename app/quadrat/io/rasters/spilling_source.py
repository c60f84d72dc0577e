"""Compressed strips that are too wide for the cache, decoded once however they are then cut into tiles.

Every tile of a row needs the same strips. Decoded again for each, the time would grow with the square of the
width, so decoded rows wait in a scratch file, from which a tile takes only its own columns.
"""

import shutil
import tempfile
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar

import numpy as np

from quadrat.arrays import Array
from quadrat.io.folders import cache_folder
from quadrat.io.rasters.chunked_source import ChunkedSource
from quadrat.io.rasters.source import Source, band_selector, stepped
from quadrat.tiles import Window

MOST_BYTES = 8 * 1024**3
_TURNS = 16


class _Ring:
    """One nameless file for the whole process, in which the newest rows overwrite the oldest."""

    _shared: ClassVar["weakref.WeakSet[_Ring]"] = weakref.WeakSet()
    _lock = threading.Lock()

    def __init__(self) -> None:
        # Not the system's folder for such files, which may be held in memory.
        cache_folder().mkdir(parents=True, exist_ok=True)
        self._file = tempfile.TemporaryFile(dir=cache_folder(), buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._size, self._head = min(MOST_BYTES, shutil.disk_usage(cache_folder()).free // 4), 0

    @classmethod
    def shared(cls) -> "_Ring":
        with cls._lock:
            cls._shared.add(ring := next(iter(cls._shared), None) or cls())
            return ring

    def put(self, values: Array) -> int:
        """Returns their position, or -1."""
        with self._lock, suppress(OSError):
            if values.nbytes < self._size:
                room = self._size - self._head % self._size
                start = self._head + (room if room < values.nbytes else 0)
                self._head = start + values.nbytes
                self._file.seek(start % self._size)
                if self._file.write(values.data) == values.nbytes:
                    return start
        return -1

    def take(self, position: int, offset: int, out: Array) -> bool:
        with self._lock, suppress(OSError):
            if position >= max(self._head - self._size, 0):
                self._file.seek(position % self._size + offset)
                return self._file.readinto(out.data) == out.nbytes
        return False


class Spilling(Source):
    def __init__(self, strips: ChunkedSource) -> None:
        self._strips = strips
        self.shape, self.dtype, self.chunk, self.is_compressed = (
            strips.shape,
            strips.dtype,
            strips.chunk,
            True,
        )
        self._ring: _Ring | None = None
        self._positions: dict[int, int] = {}
        self._turns = [threading.Lock() for _ in range(_TURNS)]

    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        is_whole = 2 * window.width > self.shape[2]
        if is_whole or self._strips.holds_swath(len(bands)) or not (ring := self._opened_ring()):
            return self._strips.read(window, step, bands)
        rows, columns = stepped(window, step)
        out = np.empty((len(rows), len(columns), len(bands)), self.dtype)
        line, selector = np.empty((window.width, self.shape[0]), self.dtype), band_selector(bands)
        offset, put_off = window.column * line.strides[0], []
        # Rows that another thread is decoding come last, so that the threads share the work.
        for at, row in enumerate(rows.tolist()):
            if self._fetch(ring, row, offset, line, wait=False):
                out[at] = line[::step, selector]
            else:
                put_off.append((at, row))
        for at, row in put_off:
            self._fetch(ring, row, offset, line, wait=True)
            out[at] = line[::step, selector]
        return out.transpose(2, 0, 1)

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        return self._strips.read_pixels(rows, columns, bands)

    def close(self) -> None:
        self._ring, self._positions = None, {}
        self._strips.close()

    def _opened_ring(self) -> _Ring | None:
        with suppress(OSError):
            self._ring = self._ring or _Ring.shared()
        return self._ring

    def _fetch(self, ring: _Ring, row: int, offset: int, line: Array, wait: bool) -> bool:
        positions, height = self._positions, self._strips.chunk[0]
        if ring.take(positions.get(row, -1), offset, line):
            return True
        turn = self._turns[row // height % _TURNS]
        if not turn.acquire(wait):
            return False
        try:
            if not ring.take(positions.get(row, -1), offset, line):
                strip = Window(row - row % height, 0, height, self.shape[2]).clipped(
                    Window(0, 0, *self.shape[1:])
                )
                values = np.ascontiguousarray(self._strips.decoded(strip).transpose(1, 2, 0))
                positions |= {strip.row + at: ring.put(own) for at, own in enumerate(values)}
                line[...] = values[row - strip.row, offset // line.strides[0] :][: len(line)]
        finally:
            turn.release()
        return True


def without_rereading(source: ChunkedSource) -> Source:
    is_striped = source.chunk[1] >= source.shape[2]
    return Spilling(source) if is_striped and not source.holds_swath(source.shape[0]) else source
