"""Planet's Tanager products, on a UTM grid (ortho) or as a swath (basic)."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from affine import Affine
from rasterio.crs import CRS

from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.band_metadata import FileBand, nanometres
from quadrat.io.rasters.derived_sources import flagged
from quadrat.io.rasters.hdf5_source import hdf5_cube, hdf5_source, number_of, text_of
from quadrat.io.rasters.stacked_source import Stack
from quadrat.io.rasters.swath import nearest_lookup, on_map
from quadrat.io.rasters.units import Quantity, Units

_CUBES = {"surface_reflectance": Quantity.SURFACE, "toa_radiance": Quantity.RADIANCE}
_MASKS = ("beta_cloud_mask", "beta_cirrus_mask")


def read(path: Path, file: Any) -> BandFile | None:
    names = [f"HDFEOS/{kind}/HYP/Data Fields/{name}" for kind in ("GRIDS", "SWATHS") for name in _CUBES]
    if (cube := next((file[name] for name in names if name in file), None)) is None:
        return None
    wavelengths = nanometres(cube.attrs["wavelengths"].tolist())
    good = cube.attrs.get("good_wavelengths", np.ones(len(wavelengths)))
    nodata, quantity = number_of(cube, "_FillValue"), _CUBES[cube.name.rpartition("/")[2]]
    bands = tuple(
        FileBand("", nm, nodata, not is_good, Units(), quantity)
        for nm, is_good in zip(wavelengths, good, strict=True)
    )
    source = hdf5_cube(path, cube, "brc", len(bands))
    _, height, width = source.shape
    fields = cube.parent
    masks = [hdf5_source(path, fields[name].name, "rc") for name in _MASKS if name in fields]
    clouds = (
        flagged(Stack(masks), range(len(masks)), lambda flags: (flags == 1).any(axis=0)) if masks else None
    )
    image = BandFile(path, Grid(width, height), source, bands, (path,), clouds=clouds)
    if "/GRIDS/" in cube.name:
        return replace(
            image, grid=_grid(text_of(file["HDFEOS INFORMATION/StructMetadata.0"][()]), width, height)
        )
    places = (fields.parent[f"Geolocation Fields/{name}"][()] for name in ("Latitude", "Longitude"))
    return on_map(image, nearest_lookup(path, *places))


def _grid(structure: str, width: int, height: int) -> Grid:
    """HDF-EOS gives the outer corners, and a southern zone as a negative number."""
    entries = dict(re.findall(r"(\w+)\s*=\s*\(?([-+\d.,eE ]+)", structure))
    (west, north), (east, south) = (
        map(float, entries[name].split(",")) for name in ("UpperLeftPointMtrs", "LowerRightMtrs")
    )
    zone = int(entries["ZoneCode"])
    transform = Affine((east - west) / width, 0, west, 0, (south - north) / height, north)
    return Grid(width, height, transform, CRS.from_epsg((32600 if zone > 0 else 32700) + abs(zone)))
