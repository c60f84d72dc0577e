"""Sources made of another's bands or values."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from quadrat.arrays import Array
from quadrat.io.rasters.nodata import Nodata, missing
from quadrat.io.rasters.source import Source
from quadrat.io.rasters.units import Units, converted
from quadrat.tiles import Window


class Derived(Source):
    """Each pixel is made of the same pixel of `stored`."""

    def __init__(
        self,
        stored: Source,
        count: int,
        dtype: np.dtype[Any],
        make: Callable[[Callable[[Sequence[int]], Array], Sequence[int]], Array],
    ) -> None:
        """`make` is given a reader of the stored bands, and the bands that are wanted."""
        self._stored, self._make = stored, make
        self.shape, self.dtype = (count, *stored.shape[1:]), dtype
        self.chunk, self.is_compressed = stored.chunk, stored.is_compressed

    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        return self._make(lambda own: self._stored.read(window, step, own), bands)

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        return self._make(lambda own: self._stored.read_pixels(rows, columns, own), bands)

    def coarse(self) -> Source:
        return Derived(self._stored.coarse(), self.shape[0], self.dtype, self._make)

    def close(self) -> None:
        self._stored.close()


def some_bands(source: Source, chosen: Sequence[int]) -> Source:
    return Derived(source, len(chosen), source.dtype, lambda read, bands: read([chosen[at] for at in bands]))


def rescaled(source: Source, conversions: Sequence[Units], nodata: Sequence[Nodata]) -> Source:
    """In float32, with NaN where there is no data."""

    def make(read: Callable[[Sequence[int]], Array], bands: Sequence[int]) -> Array:
        stored = read(bands)
        values = converted(stored, [conversions[band] for band in bands])
        values[missing(stored, [nodata[band] for band in bands])] = np.nan
        return values

    return Derived(source, source.shape[0], np.dtype(np.float32), make)


def flagged(source: Source, bands: Sequence[int], test: Callable[[Array], Any]) -> Source:
    """One band that is 1 where `test`, shown these bands, holds."""
    return Derived(source, 1, np.dtype(np.uint8), lambda read, _: test(read(bands))[None].astype(np.uint8))
