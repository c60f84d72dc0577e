"""Landsat band files: their fill, and the factors in the `_MTL` file beside them."""

import math
import re
from dataclasses import replace
from pathlib import Path

from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.limits import MAX_HEADER_BYTES
from quadrat.io.rasters.units import Quantity, Units, declared
from quadrat.io.sensors.band_names import wavelengths_by_name
from quadrat.io.text import read_text

_BAND_FILE = re.compile(r"(L[CEOTM]0\d_L([12])\w\w_\d{6}_\d{8}_\d{8}_(\d\d)_\w\w)_(S[RT]_)?B(\d\w*)", re.I)
_LEVEL_2_BAND = re.compile(r"(?<![A-Z\d])(S[RT])_B\d", re.I)
_LEVEL_2_FILE = re.compile(r"(L[CET]0?[45789]|LANDSAT).*(?<![A-Z\d])L2(S[PR])?(?![A-Z\d])", re.I)
# Collection 2 gives every Level 2 product the same.
_SURFACE, _TEMPERATURE = Units(2.75e-05, -0.2), Units(0.00341802, 149.0)


def describe(file: BandFile) -> BandFile:
    found = _BAND_FILE.search(file.path.stem)
    # A file that kept the name but not the type has been converted by somebody already.
    if not found or len(file.bands) > 1 or file.source.dtype.kind != "u":
        return file
    product, level, collection, kind, number = found.groups()
    [band], files = file.bands, file.files
    if level == "2":
        units = None if collection != "02" else _TEMPERATURE if kind and kind.upper() == "ST_" else _SURFACE
    else:
        paths = (file.path.with_name(f"{product}_MTL.{ending}") for ending in ("txt", "xml", "json"))
        metadata = next(filter(Path.is_file, paths), None)
        units = (
            _level_1_units(read_text(metadata, limit=MAX_HEADER_BYTES), number.upper()) if metadata else None
        )
        files += (metadata,) if metadata else ()
    band = replace(
        band,
        nodata=0 if band.nodata is None else band.nodata,
        units=band.units or units,
        quantity=Quantity.SURFACE if level == "2" or kind else Quantity.TOP_OF_ATMOSPHERE,
    )
    return replace(file, bands=(band,), files=files)


def presumed_units(path: Path, band_name: str) -> Units | None:
    """Those of Collection 2's Level 2, for a band that was exported or renamed but is still named as one."""
    if found := _LEVEL_2_BAND.search(band_name):
        return _TEMPERATURE if found[1].upper() == "ST" else _SURFACE
    wavelength = wavelengths_by_name([band_name], path, [])[0] if _LEVEL_2_FILE.search(path.name) else None
    return None if not wavelength else _TEMPERATURE if wavelength > 3000 else _SURFACE


def _level_1_units(metadata: str, band: str) -> Units | None:
    """Reflectance under the scene's sun; radiance for a thermal band. It reads text, XML and JSON."""

    def entry(name: str) -> float | None:
        found = re.search(rf'\b{name}\b["=:>\s]+([-+]?\d[\d.]*(?:[eE][-+]?\d+)?)', metadata)
        return float(found[1]) if found else None

    if scale := entry(f"REFLECTANCE_MULT_BAND_{band}"):
        sun = max(math.sin(math.radians(entry("SUN_ELEVATION") or 90)), 0.05)
        return Units(scale / sun, (entry(f"REFLECTANCE_ADD_BAND_{band}") or 0) / sun)
    return declared(entry(f"RADIANCE_MULT_BAND_{band}"), entry(f"RADIANCE_ADD_BAND_{band}"))
