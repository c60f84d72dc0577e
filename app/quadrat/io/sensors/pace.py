"""PACE OCI's Level 2 swaths of reflectance."""

from pathlib import Path
from typing import Any

from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.band_metadata import FileBand
from quadrat.io.rasters.hdf5_source import hdf5_cube, number_of
from quadrat.io.rasters.swath import nearest_lookup, on_map
from quadrat.io.rasters.units import declared

_CUBES = ("geophysical_data/Rrs", "geophysical_data/rhos")
_WAVELENGTHS = "sensor_band_parameters/wavelength_3d"


def read(path: Path, file: Any) -> BandFile | None:
    cube = next((file[name] for name in _CUBES if name in file), None)
    if cube is None or _WAVELENGTHS not in file:
        return None
    units = declared(number_of(cube, "scale_factor"), number_of(cube, "add_offset"))
    nodata = number_of(cube, "_FillValue")
    bands = tuple(FileBand("", float(nm), nodata, units=units) for nm in file[_WAVELENGTHS][()])
    source = hdf5_cube(path, cube, "rcb", len(bands))
    swath = BandFile(path, Grid(source.shape[2], source.shape[1]), source, bands, (path,))
    places = (file[f"navigation_data/{name}"][()] for name in ("latitude", "longitude"))
    return on_map(swath, nearest_lookup(path, *places))
