"""An HDF5 dataset whose axes are known."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from quadrat.arrays import Array
from quadrat.io.rasters.array_reading import raw_array, reading_arrays
from quadrat.io.rasters.chunked_source import CACHE_BYTES, ChunkedSource
from quadrat.io.rasters.datasets import axes_in_doubt
from quadrat.io.rasters.disk_cache import remembering
from quadrat.io.rasters.gdal_source import DatasetPool
from quadrat.io.rasters.limits import check_size
from quadrat.io.rasters.source import Source
from quadrat.io.rasters.spilling_source import without_rereading
from quadrat.tiles import Window


def hdf5_source(path: Path, name: str, axes: str) -> Source:
    """`axes` names the dataset's axes by the initials of band, row and column."""
    with h5py.File(path, "r", locking=False) as file:
        dataset = file[name]
        if (offset := dataset.id.get_offset()) is not None and dataset.file == file:
            return raw_array(path, offset, dataset.dtype, axes, dataset.shape)
        chunks = without_rereading(_Hdf5Chunks(path, name, axes, dataset))
        return remembering(chunks, f"{name} {axes}", [path], interleaved=True)


def hdf5_cube(path: Path, dataset: Any, axes: str, count: int) -> Source:
    """Of a product that describes `count` bands."""
    if dataset.ndim != 3 or dataset.shape[axes.index("b")] != count or not dataset.size:
        raise axes_in_doubt(path)
    check_size(path, *(dataset.shape[axes.index(axis)] for axis in "brc"))
    return hdf5_source(path, dataset.name, axes)


def number_of(item: Any, attribute: str) -> float | None:
    return float(np.ravel(item.attrs[attribute])[0]) if attribute in item.attrs else None


def text_of(value: Any) -> str:
    """Of an attribute or a dataset's value, in whichever of HDF5's ways it is stored."""
    first = np.ravel(value)[0]
    return first.decode(errors="replace") if isinstance(first, bytes) else str(first)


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
