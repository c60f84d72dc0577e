"""On Windows the netCDF library opens a netCDF-4 file only under a name in ASCII."""

import ctypes
import sys
from pathlib import Path

from quadrat.messages import QuadratError


def name_for_gdal(path: Path, first_bytes: bytes) -> str:
    """Failing there, GDAL would read the file as plain HDF5, with no coordinate system, units or dates."""
    is_netcdf_4 = path.suffix.lower() in (".nc", ".nc4") and first_bytes.startswith(b"\x89HDF")
    if sys.platform != "win32" or not is_netcdf_4 or str(path).isascii():
        return str(path)
    if (short := _short_name(path)).isascii():
        return short
    raise QuadratError(
        "{path} cannot be read under this name: on Windows, the netCDF library needs plain English letters. "
        "Rename the file and its folders, or move it.",
        path=path,
    )


def _short_name(path: Path) -> str:
    """The old 8.3 name, on a drive that keeps them."""
    name = ctypes.create_unicode_buffer(2**15)
    if sys.platform == "win32":
        ctypes.windll.kernel32.GetShortPathNameW(str(path), name, len(name))
    return name.value or str(path)
