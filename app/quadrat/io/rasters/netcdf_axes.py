"""Places a netCDF variable by its own coordinates, where GDAL would misplace it or not place it at all.

GDAL takes the last axis for x, whatever it is called. Xee and R store (time, longitude, latitude).
"""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from affine import Affine

from quadrat.arrays import Array
from quadrat.io.rasters.array_reading import reading_arrays
from quadrat.io.rasters.orientation import Orientation

_X = re.compile(r"x|lon|long|longitude|rlon|easting", re.IGNORECASE)
_Y = re.compile(r"y|lat|latitude|rlat|northing", re.IGNORECASE)


class Axes(NamedTuple):
    orientation: Orientation
    """From the array as it is stored to north up."""
    transform: Affine | None
    """Of the upright image; None if its coordinates are missing or uneven."""
    in_degrees: bool


def netcdf_axes(path: Path, variable: str) -> Axes | None:
    """None unless the variable's last two axes are named as x and y, in either order."""
    with reading_arrays(path):
        axes = _last_two_axes(path, variable)
    if len(axes) < 2:
        return None
    is_swapped = bool(_X.fullmatch(axes[0][0]))
    (y_name, y), (x_name, x) = axes[::-1] if is_swapped else axes
    if not (_X.fullmatch(x_name) and _Y.fullmatch(y_name)):
        return None
    across, down = _spacing(x), _spacing(y)
    if not (across and down):
        return Axes(Orientation(is_swapped), None, False)
    width, height = abs(across), abs(down)
    transform = Affine(width, 0, float(x.min()) - width / 2, 0, -height, float(y.max()) + height / 2)
    in_degrees = x_name.lower().startswith("lon") and np.abs(y).max() <= 90
    return Axes(Orientation(is_swapped, down > 0, across < 0), transform, bool(in_degrees))


def _spacing(centres: Array) -> float | None:
    """The signed distance between pixel centres, if it is even to within a tenth of a pixel."""
    if len(centres) < 2:
        return None
    step = float(centres[-1] - centres[0]) / (len(centres) - 1)
    is_even = np.abs(centres - centres[0] - step * np.arange(len(centres))).max() <= abs(step) / 10
    return step if is_even else None


def _last_two_axes(path: Path, variable: str) -> list[tuple[str, Array]]:
    """Each with its name and its coordinates, which are empty if the file has none."""
    import h5py

    if h5py.is_hdf5(path):
        with h5py.File(path, "r", locking=False) as file:
            scales = [axis[0] for axis in list(file[variable].dims)[-2:] if len(axis)]
            return [(scale.name.rpartition("/")[2], np.asarray(scale, float)) for scale in scales]
    from scipy.io import netcdf_file

    with path.open("rb") as stream:
        # SciPy reads the two older kinds of classic file, and not CDF-5.
        if stream.read(4) not in (b"CDF\x01", b"CDF\x02"):
            return []
    with netcdf_file(path) as classic:
        return [
            (name, np.array(classic.variables[name][:] if name in classic.variables else [], float))
            for name in classic.variables[variable].dimensions[-2:]
        ]
