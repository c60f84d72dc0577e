"""Band names, wavelengths and bad bands, from all the places where files keep them."""

import datetime
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rasterio.enums import ColorInterp
from rasterio.io import DatasetReader

from quadrat.io.rasters.datasets import RasterFile
from quadrat.io.rasters.envi_header import split_list
from quadrat.io.rasters.mask_codes import MaskCodes
from quadrat.io.rasters.units import Quantity, Units, declared
from quadrat.messages import Message

_WAVELENGTH_IN_NAME = re.compile(
    r"(?<![\d.,])(\d++(?:[.,]\d++)?) ?(nm|nanomet(?:er|re)s?|[uµμ]m|micromet(?:er|re)s?|microns?)\b",
    re.IGNORECASE,
)
_NANOMETRES_IN = {
    "nm": 1,
    "nano": 1,
    "um": 1e3,
    "µm": 1e3,
    "μm": 1e3,
    "micr": 1e3,
    "mm": 1e6,
    "milli": 1e6,
    "ang": 0.1,
}
_NOT_LENGTHS = ("index", "ghz", "mhz")


@dataclass(frozen=True)
class FileBand:
    name: str = ""
    wavelength: float | None = None
    nodata: float | None = None
    bad: bool = False
    units: Units | None = None
    quantity: Quantity | None = None
    date: datetime.date | None = None
    """In a file that has a time axis."""
    codes: MaskCodes | None = None
    """How to read it, if it is a quality band. Only a recipe says so."""


def nanometres(values: Sequence[float | None], units: str = "") -> list[float | None]:
    """Without units, values under 100 are micrometres."""
    units = units.strip().lower()
    if units.startswith(_NOT_LENGTHS):
        return [None] * len(values)
    factor = next((factor for start, factor in _NANOMETRES_IN.items() if units.startswith(start)), None)

    def convert(value: float) -> float:
        return (
            1e7 / value if units.startswith("wavenumber") else value * (factor or (1e3 if value < 100 else 1))
        )

    return [round(convert(value), 6) if value and 0 < value < math.inf else None for value in values]


def raster_bands(
    raster: RasterFile, dataset: DatasetReader
) -> tuple[tuple[FileBand, ...], tuple[Message, ...]]:
    notes: list[Message] = []
    names, wavelengths, flags, gains, offsets = (
        _header_list(raster.header, key, dataset.count, raster.path, notes)
        for key in ("band names", "wavelength", "bbl", "data gain values", "data offset values")
    )
    steps = _number(raster.header.get("reflectance scale factor"))
    scales, shifts = dataset.scales, dataset.offsets
    in_header = nanometres([_number(text) for text in wavelengths], raster.header.get("wavelength units", ""))
    units = _lower_keys(dataset.tags()).get("wavelength_units", "")
    descriptions, nodata, colours = dataset.descriptions, dataset.nodatavals, dataset.colorinterp
    bands = []
    for index in range(dataset.count):
        tags = _lower_keys(dataset.tags(index + 1))
        name = names[index] or descriptions[index] or ""
        if not name and colours[index] in (ColorInterp.red, ColorInterp.green, ColorInterp.blue):
            name = colours[index].name.capitalize()
        wavelength = (
            in_header[index] or _tagged_wavelength(dataset, index, tags, units) or _named_wavelength(name)
        )
        calibration = (
            declared(scales[index], shifts[index])
            or declared(_number(gains[index]), _number(offsets[index]))
            or declared(steps and 1 / steps, 0)
        )
        is_bad = _number(flags[index] or tags.get("bbl")) == 0
        bands.append(FileBand(name, wavelength, nodata[index], is_bad, calibration))
    return tuple(bands), tuple(notes)


def _header_list(header: dict[str, str], key: str, count: int, path: Path, notes: list[Message]) -> list[str]:
    value = header.get(key, "")
    # Numbers may have been saved with semicolons, spaces or decimal commas.
    readings = [split_list(value), re.split(r";|,\s", value), value.split()][
        : 1 if key == "band names" else 3
    ]
    for items in readings:
        if len(items) == count and (key == "band names" or None not in map(_number, items)):
            return items
    if value:
        notes.append(
            Message(
                "The header of {path} does not give one “{key}” value for each of {count} bands, "
                "so that list was not used.",
                path=path,
                key=key,
                count=count,
            )
        )
    return [""] * count


def _tagged_wavelength(dataset: DatasetReader, index: int, tags: dict[str, str], units: str) -> float | None:
    for key in ("wavelength", "central_wavelength", "center_wavelength"):
        if value := _number(tags.get(key)):
            return nanometres([value], tags.get("wavelength_units") or tags.get("wavelength_unit") or units)[
                0
            ]
    return nanometres([_number(dataset.tags(index + 1, ns="IMAGERY").get("CENTRAL_WAVELENGTH_UM"))], "um")[0]


def _named_wavelength(name: str) -> float | None:
    if found := _WAVELENGTH_IN_NAME.search(name):
        return nanometres([_number(found[1])], found[2])[0]
    return nanometres([_number(name)])[0] if re.fullmatch(r"\d+\.\d+", name) else None


def _lower_keys(tags: dict[str, str]) -> dict[str, str]:
    return {key.lower(): value for key, value in tags.items()}


def _number(text: str | None) -> float | None:
    try:
        return float((text or "").replace(",", "."))
    except ValueError:
        return None
