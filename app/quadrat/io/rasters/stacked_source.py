"""The bands of several sources of one size, one after another."""

from collections.abc import Callable, Sequence

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.rasters.source import Placed, Source
from quadrat.tiles import Window


class Stack(Source):
    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self.origins = [
            (number, band) for number, source in enumerate(sources) for band in range(source.shape[0])
        ]
        """For each band, its source and its position there."""
        self.shape = (len(self.origins), *sources[0].shape[1:])
        self.dtype = np.result_type(*{source.dtype for source in sources})
        self.is_compressed = any(source.is_compressed for source in sources)
        self.chunk = next(
            (source.chunk for source in sorted(sources, key=_is_resampled) if source.chunk), None
        )

    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        return self._joined(bands, lambda source, own: source.read(window, step, own))

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        return self._joined(bands, lambda source, own: source.read_pixels(rows, columns, own))

    def beyond_extent(self, rows: Array, columns: Array) -> Mask:
        """(bands, pixels): where a band's file does not reach."""
        beyond = np.zeros((len(self.sources), len(rows)), bool)
        for number, source in enumerate(self.sources):
            if isinstance(source, Placed):
                beyond[number] = ~source.covers(rows, columns)
        return beyond[[number for number, _ in self.origins]]

    def coarse(self) -> Source:
        return Stack([source.coarse() for source in self.sources])

    def close(self) -> None:
        for source in self.sources:
            source.close()

    def _joined(self, bands: Sequence[int], read: Callable[[Source, list[int]], Array]) -> Array:
        positions: dict[int, list[int]] = {}
        for position, band in enumerate(bands):
            positions.setdefault(self.origins[band][0], []).append(position)
        out = None
        for number, places in positions.items():
            values = read(self.sources[number], [self.origins[bands[place]][1] for place in places])
            if len(positions) == 1:
                return values.astype(self.dtype, copy=False)
            if out is None:
                out = np.empty((len(bands), *values.shape[1:]), self.dtype)
            out[places] = values
        assert out is not None, "at least one band must be asked for"
        return out


def _is_resampled(source: Source) -> bool:
    return isinstance(source, Placed)
