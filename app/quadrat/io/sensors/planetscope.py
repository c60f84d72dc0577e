"""PlanetScope's analytic scenes, whose colour tags have red and blue swapped, and their masks."""

import re
from dataclasses import replace
from glob import escape
from pathlib import Path

import numpy as np

from quadrat.io.rasters.band_file import BandFile, raster_file
from quadrat.io.rasters.derived_sources import flagged
from quadrat.io.rasters.source import Source
from quadrat.io.rasters.units import Quantity, Units

_PRODUCT = re.compile(r"_[13][AB]_Analytic|AnalyticMS|_BGRN_", re.I)
_BANDS = {
    4: {"blue": 485, "green": 545, "red": 630, "nir": 820},
    8: {
        "coastal_blue": 442, "blue": 490, "green_i": 531, "green": 565, "yellow": 610, "red": 665,
        "rededge": 705, "nir": 865,
    },
}  # fmt: skip
_MASK = re.compile(r"_udm2?(?![a-z\d])", re.I)
# Of UDM2's bands: shadow, heavy haze and cloud. The ground shows through light haze.
_UDM2_HIDDEN = (2, 4, 5)
# Of the older mask's bits: fill, cloud, and a fault in some band.
_UDM_HIDDEN = 0b1111111


def describe(file: BandFile) -> BandFile:
    name = file.path.stem
    if _MASK.search(name) or len(file.bands) not in _BANDS:
        return file
    # An order's composite is told only by its mask.
    if not (_PRODUCT.search(name) or file.path.with_stem(f"{name}_udm2").is_file()):
        return file
    is_as_delivered = file.source.dtype == np.uint16 and "_DN" not in name and _PRODUCT.search(name)
    level = re.search(r"_(SR|toar|TOAR)(?![A-Za-z\d])", name)
    quantity = Quantity.RADIANCE if _PRODUCT.search(name) else None
    if level:
        # An order's `toar` tool multiplies reflectance by 10,000, unless it is told otherwise.
        quantity = Quantity.SURFACE if level[1] == "SR" else Quantity.TOP_OF_ATMOSPHERE
    bands = tuple(
        replace(
            band,
            name=colour,
            wavelength=band.wavelength or wavelength,
            units=band.units or (Units(1e-4 if level else 0.01) if is_as_delivered else None),
            quantity=quantity,
        )
        for band, (colour, wavelength) in zip(file.bands, _BANDS[len(file.bands)].items(), strict=True)
    )
    file = replace(file, bands=bands)
    for mask in map(raster_file, _masks_beside(file.path)):
        if file.grid.same_pixels_as(mask.grid) and (clouds := cloud_flags(mask)):
            return replace(file, clouds=clouds, files=file.files + mask.files)
    return file


def cloud_flags(mask: BandFile) -> Source | None:
    if not _MASK.search(mask.path.stem) or mask.source.dtype.kind == "f":
        return None
    if len(mask.bands) == 8:
        return flagged(mask.source, _UDM2_HIDDEN, lambda flags: (flags == 1).any(axis=0))
    return (
        flagged(mask.source, [0], lambda bits: bits[0] & _UDM_HIDDEN != 0) if len(mask.bands) == 1 else None
    )


def _masks_beside(image: Path) -> list[Path]:
    """UDM2 first. Only their grids tell the masks of a clip and of the whole scene apart."""
    found = _PRODUCT.search(image.stem)
    scene = image.stem[: found.start()] if found else image.stem
    masks = image.parent.glob(f"{escape(scene.rstrip('_'))}_*udm*.tif")
    return sorted(masks, key=lambda path: ("udm2" not in path.name, path.name))
