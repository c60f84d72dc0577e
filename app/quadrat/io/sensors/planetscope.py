"""PlanetScope's analytic scenes, whose colour tags say red, green and blue for blue, green and red."""

import re
from dataclasses import replace

import numpy as np

from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.units import Quantity, Units

_PRODUCT = re.compile(r"_[13][AB]_Analytic|AnalyticMS|_BGRN_", re.I)
_BANDS = {
    4: {"blue": 485, "green": 545, "red": 630, "nir": 820},
    8: {
        "coastal_blue": 442, "blue": 490, "green_i": 531, "green": 565, "yellow": 610, "red": 665,
        "rededge": 705, "nir": 865,
    },
}  # fmt: skip


def describe(file: BandFile) -> BandFile:
    name = file.path.stem
    if not _PRODUCT.search(name) or "udm" in name.lower() or len(file.bands) not in _BANDS:
        return file
    is_surface = re.search(r"_SR(?![A-Za-z\d])", name) is not None
    is_as_delivered = file.source.dtype == np.uint16 and "_DN" not in name
    bands = tuple(
        replace(
            band,
            name=colour,
            wavelength=band.wavelength or wavelength,
            units=band.units or (Units(1e-4 if is_surface else 0.01) if is_as_delivered else None),
            quantity=Quantity.SURFACE if is_surface else Quantity.RADIANCE,
        )
        for band, (colour, wavelength) in zip(file.bands, _BANDS[len(file.bands)].items(), strict=True)
    )
    return replace(file, bands=bands)
