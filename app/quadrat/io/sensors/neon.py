"""NEON's airborne reflectance files, whose rows GDAL would take for bands."""

from pathlib import Path
from typing import Any

import h5py
import numpy as np
from affine import Affine
from rasterio.crs import CRS

from quadrat.io.grid import Grid
from quadrat.io.rasters.array_reading import reading_arrays
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.band_metadata import FileBand, nanometres
from quadrat.io.rasters.datasets import axes_in_doubt
from quadrat.io.rasters.hdf5_source import hdf5_source
from quadrat.io.rasters.limits import check_size
from quadrat.io.rasters.units import Quantity, declared

_CUBE = "Reflectance/Reflectance_Data"
# Water vapour leaves only noise here. Whole files state these limits; crops often lose them.
_VAPOUR_WINDOWS = {"Band_Window_1_Nanometers": (1340, 1445), "Band_Window_2_Nanometers": (1790, 1955)}


def neon_file(path: Path) -> BandFile | None:
    """None if the file is not laid out as NEON's are."""
    if not h5py.is_hdf5(path):
        return None
    with reading_arrays(path), h5py.File(path, "r", locking=False) as file:
        sites = [site for site in file.values() if isinstance(site, h5py.Group) and _CUBE in site]
        if len(sites) != 1:
            return None
        cube, metadata = sites[0][_CUBE], sites[0]["Reflectance/Metadata"]
        wavelengths = nanometres(np.ravel(metadata["Spectral_Data/Wavelength"]).tolist())
        if cube.ndim != 3 or cube.shape[2] != len(wavelengths) or not cube.size:
            raise axes_in_doubt(path)
        height, width, count = cube.shape
        check_size(path, count, height, width)
        ignored = cube.attrs.get("Data_Ignore_Value")
        nodata = None if ignored is None else float(np.ravel(ignored)[0])
        windows = [np.ravel(cube.parent.attrs.get(name, usual)) for name, usual in _VAPOUR_WINDOWS.items()]
        units = declared(1 / (float(np.ravel(cube.attrs.get("Scale_Factor", 1))[0]) or 1), 0)
        bands = tuple(
            FileBand(
                "",
                wavelength,
                nodata,
                any(low <= (wavelength or 0) <= high for low, high in windows),
                units,
                Quantity.SURFACE,
            )
            for wavelength in wavelengths
        )
        grid = _grid(metadata["Coordinate_System"], width, height)
        return BandFile(path, grid, hdf5_source(path, cube.name, "rcb"), bands, (path,))


def _grid(system: Any, width: int, height: int) -> Grid:
    """`Map_Info` is ENVI's entry of that name."""
    items = np.ravel(system["Map_Info"][()]).astype("S")[0].decode().split(",")
    column, row, x, y, pixel_width, pixel_height = map(float, items[1:7])
    transform = Affine(
        pixel_width, 0, x - (column - 1) * pixel_width, 0, -pixel_height, y + (row - 1) * pixel_height
    )
    return Grid(width, height, transform, CRS.from_epsg(int(np.ravel(system["EPSG Code"][()])[0])))
