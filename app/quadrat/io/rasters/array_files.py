"""The numeric arrays in MATLAB and NumPy files, as the public benchmark scenes circulate."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from quadrat.arrays import Array
from quadrat.io.offline import local_file
from quadrat.io.rasters.array_reading import raw_array, reading_arrays
from quadrat.io.rasters.limits import check_complete
from quadrat.io.rasters.source import ArraySource, Source
from quadrat.messages import QuadratError
from quadrat.tiles import Window

ARRAY_SUFFIXES = frozenset({".mat", ".npy", ".npz"})
MAX_LOADED_VALUES = 2**30
_MATLAB_NUMBERS = ("double", "single", "int", "uint", "logical")


@dataclass(frozen=True)
class StoredArray:
    path: Path
    name: str
    shape: tuple[int, ...]
    """As MATLAB or NumPy shows it."""
    _open: Callable[[str], Source]

    def source(self, axes: str) -> Source:
        """`axes` names the array's axes by the initials of band, row and column, such as rc or rcb."""
        with reading_arrays(self.path):
            return self._open(axes)

    def load(self) -> Array:
        """The whole of an array of two axes."""
        _check_loadable(self.path, self.shape)
        source = self.source("rc")
        try:
            values: Array = source.read(Window(0, 0, *source.shape[1:]), 1, [0])[0]
            return values
        finally:
            source.close()


def stored_arrays(path: Path) -> list[StoredArray]:
    """Those of two or three axes, none of them empty. No values are read."""
    path = local_file(path)
    lister = {".npy": _npy_arrays, ".npz": _npz_arrays, ".mat": _matlab_arrays}[path.suffix.lower()]
    with reading_arrays(path):
        return [array for array in lister(path) if len(array.shape) in (2, 3) and min(array.shape) > 0]


def _npy_header(file: Any) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    first_version = np.lib.format.read_magic(file) == (1, 0)
    return (np.lib.format.read_array_header_1_0 if first_version else np.lib.format.read_array_header_2_0)(
        file
    )


def _npy_arrays(path: Path) -> list[StoredArray]:
    with path.open("rb") as file:
        shape, by_column, dtype = _npy_header(file)
        offset = file.tell()
    if dtype.kind not in "biuf":
        return []
    check_complete(path, offset + math.prod(shape) * dtype.itemsize)
    order = -1 if by_column else 1
    return [
        StoredArray(
            path, path.stem, shape, lambda axes: raw_array(path, offset, dtype, axes[::order], shape[::order])
        )
    ]


def _npz_arrays(path: Path) -> list[StoredArray]:
    def load(member: str) -> Array:
        with ZipFile(path) as archive, archive.open(member) as file:
            return np.lib.format.read_array(file, allow_pickle=False)

    arrays = []
    with ZipFile(path) as archive:
        for member in archive.namelist():
            with archive.open(member) as file:
                shape, _, dtype = _npy_header(file)
            if dtype.kind in "biuf":
                arrays.append(_loaded_whole(path, member.removesuffix(".npy"), shape, partial(load, member)))
    return arrays


def _matlab_arrays(path: Path) -> list[StoredArray]:
    import h5py

    if h5py.is_hdf5(path):
        from quadrat.io.rasters.hdf5_source import hdf5_source

        def open_variable(name: str, axes: str) -> Source:
            # MATLAB stores by column, so HDF5 shows the axes reversed.
            return hdf5_source(path, name, axes[::-1])

        with h5py.File(path, "r", locking=False) as file:
            return [
                StoredArray(path, name, item.shape[::-1], partial(open_variable, name))
                for name, item in file.items()
                if isinstance(item, h5py.Dataset) and item.dtype.kind in "iuf"
                if item.attrs.get("MATLAB_class") != b"char"
            ]
    from scipy.io import loadmat, whosmat
    from scipy.io.matlab import MatReadError

    def load(name: str) -> Array:
        with reading_arrays(path, MatReadError):
            values: Array = loadmat(path, appendmat=False, variable_names=[name])[name]
        return values

    with reading_arrays(path, MatReadError):
        listed = whosmat(path, appendmat=False)
    return [
        _loaded_whole(path, name, shape, partial(load, name))
        for name, shape, kind in listed
        if kind.startswith(_MATLAB_NUMBERS)
    ]


def _loaded_whole(path: Path, name: str, shape: tuple[int, ...], load: Callable[[], Array]) -> StoredArray:
    """MATLAB before 7.3 and .npz compress an array as one stream, which cannot be read by window."""

    def open_source(axes: str) -> Source:
        _check_loadable(path, shape)
        values = np.asarray(load())
        if values.dtype.kind not in "biuf":
            raise QuadratError(
                "In {path}, {name} does not hold real numbers. Save it as a full, real array.",
                path=path,
                name=name,
            )
        values = values.view(np.uint8) if values.dtype.kind == "b" else values
        return ArraySource(
            np.einsum(f"{axes.rjust(3, 'b')}->brc", values if values.ndim == 3 else values[None])
        )

    return StoredArray(path, name, shape, open_source)


def _check_loadable(path: Path, shape: tuple[int, ...]) -> None:
    if math.prod(shape) > MAX_LOADED_VALUES:
        raise QuadratError(
            "{path} holds {count:,} values that must be read at once, and the limit is {limit:,}. "
            "Save them as a GeoTIFF.",
            path=path,
            count=math.prod(shape),
            limit=MAX_LOADED_VALUES,
        )
