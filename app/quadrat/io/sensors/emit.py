"""EMIT's swaths, put on the map grid that their own lookup table gives."""

import re
from dataclasses import replace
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
from quadrat.io.rasters.derived_sources import flagged
from quadrat.io.rasters.hdf5_source import hdf5_cube, number_of, text_of
from quadrat.io.rasters.source import Source
from quadrat.io.rasters.swath import Lookup, on_map
from quadrat.io.rasters.units import Quantity, Units
from quadrat.io.sensors.dates import date_in

_CUBES = {"reflectance": Quantity.SURFACE, "radiance": Quantity.RADIANCE, "mask": None}
# The aggregate flag would hide water too.
_HIDING_FLAG = re.compile(r"(cloud|cirrus|spacecraft) flag", re.IGNORECASE)
_FILL = -9999


def read(path: Path, file: Any) -> BandFile | None:
    name = next((name for name in _CUBES if name in file), None)
    if name is None or "location/glt_x" not in file:
        return None
    parameters, nodata = file["sensor_band_parameters"], number_of(file[name], "_FillValue") or _FILL
    if name == "mask":
        bands = [FileBand(text_of(title), None, nodata) for title in parameters["mask_bands"][()]]
    else:
        wavelengths = nanometres(parameters["wavelengths"][()].tolist())
        good = parameters.get("good_wavelengths", np.ones(len(wavelengths)))[()]
        bands = [
            FileBand("", nm, nodata, not is_good, Units(), _CUBES[name])
            for nm, is_good in zip(wavelengths, good, strict=True)
        ]
    source = hdf5_cube(path, file[name], "rcb", len(bands))
    _, height, width = source.shape
    day = date_in(text_of(file.attrs.get("time_coverage_start", "")))
    swath = BandFile(path, Grid(width, height), source, tuple(bands), (path,), date=day)
    return _with_clouds(on_map(swath, _lookup(file, height, width)))


def cloud_flags(mask: BandFile) -> Source | None:
    flags = [at for at, band in enumerate(mask.bands) if _HIDING_FLAG.search(band.name)]
    is_own = flags and mask.path.suffix.lower() == ".nc"
    return flagged(mask.source, flags, lambda values: (values > 0).any(axis=0)) if is_own else None


def _lookup(file: Any, height: int, width: int) -> Lookup:
    """The table counts from 1, with 0 for no data."""
    rows, columns = (np.nan_to_num(file[f"location/glt_{axis}"][()]).astype(np.int32) - 1 for axis in "yx")
    found = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    transform = Affine.from_gdal(*file.attrs["geotransform"].tolist())
    grid = Grid(rows.shape[1], rows.shape[0], transform, CRS.from_wkt(text_of(file.attrs["spatial_ref"])))
    return Lookup(grid, np.where(found, rows * width + columns, -1))


def _with_clouds(image: BandFile) -> BandFile:
    """The mask is of the same moment, but may be of another version than the image."""
    found = re.search(r"EMIT_L(?:2A_RFL|1B_RAD)_\d+(_\d{8}T\d{6})", image.path.name)
    path = found and max(image.path.parent.glob(f"*EMIT_L2A_MASK_*{found[1]}*.nc"), default=None)
    if not path:
        return image
    with reading_arrays(path), h5py.File(path, "r", locking=False) as file:
        mask = read(path, file)
    if not (mask and mask.grid.same_pixels_as(image.grid)):
        return image
    return replace(image, clouds=cloud_flags(mask), files=(*image.files, path))
