"""Harmonized Landsat and Sentinel-2 band files, whose factors and fill a copy easily loses."""

import re
from dataclasses import replace

import numpy as np

from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.units import Quantity, Units

_BAND_FILE = re.compile(r"HLS\.([LS])30\..*\.B(\d\d|8A)$", re.IGNORECASE)


def describe(file: BandFile) -> BandFile:
    found = _BAND_FILE.search(file.path.stem)
    if not found or len(file.bands) > 1 or file.source.dtype != np.int16:
        return file
    [band] = file.bands
    is_thermal = found[1].upper() == "L" and found[2] in ("10", "11")
    band = replace(
        band,
        nodata=-9999 if band.nodata is None else band.nodata,
        units=band.units or Units(0.01 if is_thermal else 1e-4),
        quantity=Quantity.SURFACE,
    )
    return replace(file, bands=(band,))
