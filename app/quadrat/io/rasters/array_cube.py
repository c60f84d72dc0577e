"""The cube in a MATLAB or NumPy file: which array it is, and which of its axes holds the bands."""

from pathlib import Path

import numpy as np

from quadrat.io.grid import Grid
from quadrat.io.rasters.array_files import StoredArray, stored_arrays
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.band_metadata import FileBand, nanometres
from quadrat.io.rasters.limits import MAX_BANDS, check_size
from quadrat.messages import Message, QuadratError
from quadrat.tiles import Window

_WAVELENGTH_NAMES = ("wavelength", "wavelengths", "wl", "lambda")
_FEW_BANDS = 16
_CLEAR_RATIO = 5


def array_file(path: Path, variable: str | None) -> BandFile:
    arrays = stored_arrays(path)
    cube = _choose_cube(path, arrays, variable)
    axes = _axes(cube, arrays)
    sizes = {"b": 1} | dict(zip(axes, cube.shape, strict=True))
    count, height, width = sizes["b"], sizes["r"], sizes["c"]
    check_size(path, count, height, width)
    wavelengths: list[float | None] = [None] * count
    for array in arrays:
        if array.name.lower() in _WAVELENGTH_NAMES and sorted(array.shape) == [1, count]:
            wavelengths = nanometres(array.load().ravel().tolist())
    note = Message(
        "The array {name} was read as {height} rows, {width} columns and {count} bands.",
        name=cube.name,
        height=height,
        width=width,
        count=count,
    )
    bands = tuple(FileBand("", wavelength) for wavelength in wavelengths)
    return BandFile(path, Grid(width, height), cube.source(axes), bands, (path,), notes=(note,))


def _choose_cube(path: Path, arrays: list[StoredArray], variable: str | None) -> StoredArray:
    if not arrays:
        raise QuadratError(
            "{path} holds no numeric array of rows and columns. Choose another file.", path=path
        )
    if variable is not None and path.suffix.lower() != ".npy":
        candidates = [array for array in arrays if array.name == variable]
    else:
        candidates = [array for array in arrays if len(array.shape) == 3]
        candidates = candidates or [array for array in arrays if min(array.shape) > 1]
    if len(candidates) != 1:
        raise QuadratError(
            "{path} holds these arrays: {arrays}. Choose the image (--variable), or save it alone.",
            path=path,
            arrays=", ".join(f"{array.name} ({' x '.join(map(str, array.shape))})" for array in arrays),
        ).offering([array.name for array in candidates or arrays])
    return candidates[0]


def _axes(cube: StoredArray, arrays: list[StoredArray]) -> str:
    """Bands come last by custom, but first in arrays that were saved from a raster library."""
    if len(cube.shape) == 2:
        return "rc"
    first, middle, last = cube.shape
    planes = {array.shape for array in arrays}
    if (first, middle) in planes or (first == middle and last <= MAX_BANDS):
        return "rcb"
    if (middle, last) in planes or middle == last or last > MAX_BANDS:
        return "brc"
    by_size = "brc" if first < min(middle, last) else "rcb"
    if min(first, last) <= _FEW_BANDS:
        return by_size
    if cube.path.suffix.lower() == ".mat" or first > MAX_BANDS:
        return "rcb"
    # Bands differ from each other in their mean far more than rows or columns do.
    step = max(min(first, middle) // 32, 1)
    values = cube.source("rcb").read(Window(0, 0, first, middle), step, range(0, last, max(last // 64, 1)))
    values = np.nan_to_num(values.astype(float), posinf=0, neginf=0).clip(-1e30, 1e30)
    along_last, along_first = values.mean(axis=(1, 2)).std(), values.mean(axis=(0, 2)).std()
    if max(along_last, along_first) <= _CLEAR_RATIO * min(along_last, along_first):
        return by_size
    return "rcb" if along_last > along_first else "brc"
