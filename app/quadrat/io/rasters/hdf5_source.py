"""An HDF5 dataset whose axes are known."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from quadrat.arrays import Array
from quadrat.io.rasters.array_reading import raw_array, reading_arrays
from quadrat.io.rasters.chunked_source import CACHE_BYTES, ChunkedSource
from quadrat.io.rasters.gdal_source import DatasetPool
from quadrat.io.rasters.source import Source
from quadrat.tiles import Window


def hdf5_source(path: Path, name: str, axes: str) -> Source:
    """`axes` names the dataset's axes by the initials of band, row and column."""
    with h5py.File(path, "r", locking=False) as file:
        dataset = file[name]
        if (offset := dataset.id.get_offset()) is not None and dataset.file == file:
            return raw_array(path, offset, dataset.dtype, axes, dataset.shape)
        return _Hdf5Chunks(path, name, axes, dataset)


class _Hdf5Chunks(ChunkedSource):
    def __init__(self, path: Path, name: str, axes: str, dataset: Any) -> None:
        sizes = {"b": 1} | dict(zip(axes, dataset.shape, strict=True))
        block = dict(zip(axes, dataset.chunks or (1,) * len(axes), strict=True))
        shape = sizes["b"], sizes["r"], sizes["c"]
        super().__init__(shape, dataset.dtype.newbyteorder("="), (block["r"], block["c"]), True, CACHE_BYTES)
        self._path, self._name, self._axes = path, name, axes
        self._files = DatasetPool(path, lambda: h5py.File(path, "r", locking=False), 1)

    def _decode(self, window: Window, bands: Sequence[int]) -> Array:
        parts = dict(zip("brc", (slice(None), *window.slices), strict=True))
        with self._files.borrowed() as file, reading_arrays(self._path):
            values = file[self._name][tuple(parts[axis] for axis in self._axes)].astype(
                self.dtype, copy=False
            )
        ordered: Array = np.einsum(
            f"{self._axes.rjust(3, 'b')}->brc", values if values.ndim == 3 else values[None]
        )
        return ordered

    def close(self) -> None:
        super().close()
        self._files.close()
