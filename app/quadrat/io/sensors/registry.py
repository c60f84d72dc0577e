"""Opens a file of bands, with all that its format and its sensor say about them."""

from dataclasses import replace
from pathlib import Path

from quadrat.io.rasters.array_cube import array_file
from quadrat.io.rasters.array_files import ARRAY_SUFFIXES
from quadrat.io.rasters.band_file import BandFile, raster_file
from quadrat.io.rasters.chunked_source import CACHE_BYTES
from quadrat.io.sensors import landsat, planetscope, sentinel2
from quadrat.io.sensors.dates import date_in_tags, date_of_path

SENSORS = (landsat.describe, sentinel2.describe, planetscope.describe)
"""Each is shown every raster, and returns it as it is unless it knows it."""


def open_band_file(
    path: Path, variable: str | None = None, encoding: str | None = None, cache_bytes: int = CACHE_BYTES
) -> BandFile:
    file = _undated(path, variable, encoding, cache_bytes)
    return replace(file, date=file.date or date_in_tags(file.tags) or date_of_path(path))


def _undated(path: Path, variable: str | None, encoding: str | None, cache_bytes: int) -> BandFile:
    if path.suffix.lower() in ARRAY_SUFFIXES:
        return array_file(path, variable)
    if path.suffix.lower() == ".h5":
        from quadrat.io.sensors.neon import neon_file

        if file := neon_file(path):
            return file
    file = raster_file(path, variable, encoding, cache_bytes)
    for describe in SENSORS:
        file = describe(file)
    return file
