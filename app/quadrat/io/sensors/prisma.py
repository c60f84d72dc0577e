"""PRISMA's Level 2 products: two detectors' cubes, with wavelengths falling."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from affine import Affine
from rasterio.crs import CRS

from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.band_metadata import FileBand
from quadrat.io.rasters.derived_sources import flagged
from quadrat.io.rasters.hdf5_source import hdf5_cube, number_of, text_of
from quadrat.io.rasters.stacked_source import Stack
from quadrat.io.rasters.swath import nearest_lookup, on_map
from quadrat.io.rasters.units import Quantity, Units
from quadrat.io.sensors.dates import date_in

_LEVELS = {"L2D": Quantity.SURFACE, "L2C": Quantity.SURFACE, "L2B": Quantity.RADIANCE}
_STEPS = 65535
# Fill is 0 in every band. So many bands, spread over the spectrum, are never all 0 on real ground.
_PROBES = 8


def read(path: Path, file: Any) -> BandFile | None:
    level = next((level for level in _LEVELS if f"HDFEOS/SWATHS/PRS_{level}_HCO" in file), None)
    if level is None:
        return None
    swath = file[f"HDFEOS/SWATHS/PRS_{level}_HCO"]
    cubes, bands = [], []
    for detector in ("Vnir", "Swir"):
        centres = file.attrs[f"List_Cw_{detector}"].tolist()
        cubes.append(hdf5_cube(path, swath[f"Data Fields/{detector.upper()}_Cube"], "rbc", len(centres)))
        low, high = (number_of(file, f"L2Scale{detector}{end}") or 0 for end in ("Min", "Max"))
        units = Units((high - low) / _STEPS, low) if high > low else None
        bands += [FileBand("", round(nm, 3), None, False, units, _LEVELS[level]) for nm in centres]
    _, height, width = cubes[0].shape
    day = date_in(text_of(file.attrs.get("Product_StartTime", "")))
    image = BandFile(path, Grid(width, height), Stack(cubes), tuple(bands), (path,), date=day)
    image = image.with_bands(
        [at for _, at in sorted((b.wavelength, at) for at, b in enumerate(bands) if b.wavelength)]
    )
    probes = range(0, len(image.bands), len(image.bands) // _PROBES + 1)
    image = replace(image, mask=flagged(image.source, probes, lambda values: values.any(axis=0)))
    if level == "L2D":
        return replace(image, grid=_grid(file, width, height))
    places = (swath[f"Geolocation Fields/{name}"][()] for name in ("Latitude", "Longitude"))
    return on_map(image, nearest_lookup(path, *places))


def _grid(file: Any, width: int, height: int) -> Grid:
    """The corners are the centres of pixels."""
    west, north, east, south = (
        float(file.attrs[f"Product_{corner}corner_{axis}"].item())
        for corner in ("UL", "LR")
        for axis in ("easting", "northing")
    )
    across, down = (east - west) / (width - 1), (south - north) / (height - 1)
    transform = Affine(across, 0, west - across / 2, 0, down, north - down / 2)
    return Grid(width, height, transform, CRS.from_epsg(int(file.attrs["Epsg_Code"].item())))
