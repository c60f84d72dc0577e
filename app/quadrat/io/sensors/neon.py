"""NEON's airborne reflectance files, whose rows GDAL would take for bands."""

from pathlib import Path
from typing import Any

import h5py
import numpy as np
from affine import Affine
from rasterio.crs import CRS

from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.band_metadata import FileBand, nanometres
from quadrat.io.rasters.hdf5_source import hdf5_cube, number_of, text_of
from quadrat.io.rasters.units import Quantity, declared

_CUBE = "Reflectance/Reflectance_Data"
# Water vapour leaves only noise here. Whole files state these limits; crops often lose them.
_VAPOUR_WINDOWS = {"Band_Window_1_Nanometers": (1340, 1445), "Band_Window_2_Nanometers": (1790, 1955)}


def read(path: Path, file: Any) -> BandFile | None:
    sites = [site for site in file.values() if isinstance(site, h5py.Group) and _CUBE in site]
    if len(sites) != 1:
        return None
    cube, metadata = sites[0][_CUBE], sites[0]["Reflectance/Metadata"]
    wavelengths = nanometres(np.ravel(metadata["Spectral_Data/Wavelength"]).tolist())
    source = hdf5_cube(path, cube, "rcb", len(wavelengths))
    nodata = number_of(cube, "Data_Ignore_Value")
    windows = [np.ravel(cube.parent.attrs.get(name, usual)) for name, usual in _VAPOUR_WINDOWS.items()]
    units = declared(1 / (number_of(cube, "Scale_Factor") or 1), 0)
    bands = tuple(
        FileBand(
            "", nm, nodata, any(low <= (nm or 0) <= high for low, high in windows), units, Quantity.SURFACE
        )
        for nm in wavelengths
    )
    grid = _grid(metadata["Coordinate_System"], source.shape[2], source.shape[1])
    return BandFile(path, grid, source, bands, (path,))


def _grid(system: Any, width: int, height: int) -> Grid:
    """`Map_Info` is ENVI's entry of that name."""
    items = text_of(system["Map_Info"][()]).split(",")
    column, row, x, y, pixel_width, pixel_height = map(float, items[1:7])
    transform = Affine(
        pixel_width, 0, x - (column - 1) * pixel_width, 0, -pixel_height, y + (row - 1) * pixel_height
    )
    return Grid(width, height, transform, CRS.from_epsg(int(np.ravel(system["EPSG Code"][()])[0])))
