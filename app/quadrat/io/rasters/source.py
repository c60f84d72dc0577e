"""Bands as one file stores them, before anything is known of their meaning."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.tiles import Window


class Source(ABC):
    """Any thread may read it. What it returns is the caller's to keep and change."""

    shape: tuple[int, int, int]
    """Bands, rows, columns."""
    dtype: np.dtype[Any]
    chunk: tuple[int, int] | None = None
    """The rows and columns that must be fetched to get at one pixel; None if all are in memory."""
    is_compressed: bool = False

    @abstractmethod
    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        """(bands, rows, columns), in whatever memory order is cheapest."""

    @abstractmethod
    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        """(bands, pixels)."""

    def coarse(self) -> "Source":
        """The same grid with approximate values, if small overviews make those much cheaper to sample."""
        return self

    def close(self) -> None:
        """Let go of files and caches, if any are held."""
        return


class Placed(Source):
    """A source seen on another grid. Beyond its own extent it repeats its edge."""

    @abstractmethod
    def covers(self, rows: Array, columns: Array) -> Mask:
        """Which of these pixels lie within its extent."""


class ArraySource(Source):
    def __init__(self, values: Array) -> None:
        self._values = values
        self.shape, self.dtype = values.shape, values.dtype.newbyteorder("=")

    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        rows, columns = window.slices
        return self._values[:, rows, columns][list(bands), ::step, ::step].astype(self.dtype, copy=False)

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        return self._values[:, rows, columns][list(bands)].astype(self.dtype, copy=False)


class Transposed(Source):
    """A source that is stored column by column, as MATLAB does."""

    def __init__(self, stored: Source) -> None:
        self._stored = stored
        self.shape, self.dtype = (stored.shape[0], stored.shape[2], stored.shape[1]), stored.dtype
        self.chunk = stored.chunk and (stored.chunk[1], stored.chunk[0])
        self.is_compressed = stored.is_compressed

    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        turned = Window(window.column, window.row, window.width, window.height)
        return self._stored.read(turned, step, bands).swapaxes(1, 2)

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        return self._stored.read_pixels(columns, rows, bands)

    def coarse(self) -> Source:
        return Transposed(self._stored.coarse())

    def close(self) -> None:
        self._stored.close()


def stepped(window: Window, step: int) -> tuple[Array, Array]:
    """The rows and the columns that a decimated read returns."""
    return (
        np.arange(window.row, window.row + window.height, step),
        np.arange(window.column, window.column + window.width, step),
    )


def runs(keys: Array) -> Iterator[tuple[int, slice]]:
    """Each stretch of equal keys, with its place."""
    starts = [0, *(np.flatnonzero(np.diff(keys)) + 1).tolist()] if len(keys) else []
    for start, stop in zip(starts, [*starts[1:], len(keys)], strict=False):
        yield int(keys[start]), slice(start, stop)


def band_selector(bands: Sequence[int]) -> slice | list[int]:
    """A slice where one will do, since it selects without a copy."""
    whole = range(bands[0], bands[-1] + 1)
    return slice(whole.start, whole.stop) if list(bands) == list(whole) else list(bands)
