"""netCDF as xarray and openEO write it: a variable for each band, an axis of time, or both."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from rasterio.io import DatasetReader

from quadrat.io.rasters.band_file import BandFile, raster_file
from quadrat.io.rasters.band_metadata import nanometres
from quadrat.io.rasters.datasets import find_raster, reading, subdatasets
from quadrat.io.rasters.limits import MAX_BANDS
from quadrat.io.rasters.stacked_source import Stack
from quadrat.io.sensors.band_names import band_code, is_ancillary, sentinel_2_wavelength
from quadrat.io.sensors.quality import mask_schemes

_SINCE = re.compile(r"(\w+?)s? since (\d{1,4})-(\d\d?)-(\d\d?)(?:[ T](\d\d?):(\d\d?))?")
_SECONDS = {
    "day": 86400, "hour": 3600, "minute": 60, "second": 1, "millisecond": 1e-3, "microsecond": 1e-6,
    "nanosecond": 1e-9,
}  # fmt: skip
_COORDINATES = re.compile(r"lat|lon|latitude|longitude|.*_bnds|.*_bounds", re.IGNORECASE)
# Up to four tiles meet at a place. More steps in a day are hours, and stay bands.
_MOST_STEPS_A_DAY = 4


class _Variable(NamedTuple):
    name: str
    size: tuple[int, int]
    days: list[date | None]
    """For each of its bands."""
    wavelengths: list[float | None]
    steps: int
    """Along time; 1 with no such axis."""


def netcdf_file(
    path: Path, chosen: str | None, encoding: str | None, cache_bytes: int, as_stored: bool = False
) -> BandFile:
    """`chosen` names variables, with commas between them. By default all that are bands of one image."""
    raster = find_raster(path)
    with reading(path), raster.open() as dataset:
        names, is_netcdf = list(subdatasets(dataset)), dataset.driver == "netCDF"
    wanted = [name.strip() for name in chosen.split(",")] if chosen and names else names
    if not is_netcdf or not set(wanted) <= set(names) or len(wanted) > MAX_BANDS:
        return raster_file(path, chosen, encoding, cache_bytes, as_stored)
    variables = []
    for name in wanted or [""]:
        with reading(path), raster.chosen(name or None).open() as dataset:
            variables.append(_variable(name, dataset, as_stored))
    variables = variables if chosen else _bands_among(variables)
    is_one_image = len({each.size for each in variables}) == 1 and (
        len(variables) == 1 or all(len(each.days) == each.steps for each in variables)
    )
    if not is_one_image:
        # It is refused there, with the names to choose from.
        return raster_file(path, None, encoding, cache_bytes)
    files = [
        raster_file(path, each.name or None, encoding, cache_bytes // len(variables), as_stored)
        for each in variables
    ]
    is_sentinel_2 = "Copernicus Data Space" in files[0].tags.get("NC_GLOBAL#institution", "")
    bands = []
    for file, variable in zip(files, variables, strict=True):
        name = variable.name if len(variables) > 1 else ""
        named = sentinel_2_wavelength(name) if is_sentinel_2 else None
        bands += [
            replace(
                band,
                name=name or (f"B{at % (len(file.bands) // variable.steps) + 1}" if day else band.name),
                wavelength=band.wavelength or nm or named,
                date=day,
            )
            for at, (band, day, nm) in enumerate(
                zip(file.bands, variable.days, variable.wavelengths, strict=True)
            )
        ]
    days = {band.date for band in bands} - {None}
    if len(days) < 2:
        bands = [replace(band, date=None) for band in bands]
    source = Stack([file.source for file in files])
    return replace(files[0], source=source, bands=tuple(bands), date=days.pop() if len(days) == 1 else None)


def _bands_among(variables: list[_Variable]) -> list[_Variable]:
    """Those on the largest grid, without coordinates, angles and flags; by their numbers."""
    size = max((each.size for each in variables), key=lambda size: size[0] * size[1])
    own = [each for each in variables if each.size == size and not _COORDINATES.fullmatch(each.name)]
    own = [each for each in own if not is_ancillary(each.name)] or own
    return sorted(own, key=_rank)


def _rank(variable: _Variable) -> tuple[bool, float, str]:
    code = band_code(variable.name) or ""
    return len(mask_schemes(variable.name)) == 1, float(code.rstrip("A") or "inf"), code


def _variable(name: str, dataset: DatasetReader, as_stored: bool) -> _Variable:
    tags, count = dataset.tags(), dataset.count
    days: list[date | None] = [None] * count
    wavelengths: list[float | None] = [None] * count
    steps = 1
    for axis in re.findall(r"[^{},]+", tags.get("NETCDF_DIM_EXTRA", "")):
        units = tags.get(f"{axis}#units", "")
        try:
            values = [float(dataset.tags(band)[f"NETCDF_DIM_{axis}"]) for band in dataset.indexes]
        except (KeyError, ValueError):
            continue
        calendar = tags.get(f"{axis}#calendar", "standard").lower()
        if re.match(r"wavelength|wl$|wvl", axis, re.IGNORECASE):
            wavelengths = nanometres(values, units)
        elif not (as_stored and calendar == "julian") and (found := _days(set(values), units, calendar)):
            days, steps = [found[value] for value in values], len(found)
    return _Variable(name, dataset.shape, days, wavelengths, steps)


def _days(values: set[float], units: str, calendar: str) -> dict[float, date]:
    """Empty unless the axis counts real days."""
    since = _SINCE.match(units.strip())
    # AppEEARS calls its calendar Julian. From 1901 to 2099 that has the ordinary leap years.
    if not since or not re.search("standard|gregorian|julian", calendar):
        return {}
    try:
        year, month, day, hour, minute = (int(part or 0) for part in since.groups()[1:])
        start, seconds = datetime(year, month, day, hour, minute), _SECONDS[since[1].lower()]
        days = {value: (start + timedelta(seconds=value * seconds)).date() for value in values}
    except (KeyError, ValueError, OverflowError):
        return {}
    return days if max(Counter(days.values()).values()) <= _MOST_STEPS_A_DAY else {}
