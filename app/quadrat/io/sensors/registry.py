"""Opens a file of bands, with all that its format and its sensor say about them."""

from dataclasses import replace
from pathlib import Path

from quadrat.io.rasters.array_cube import array_file
from quadrat.io.rasters.array_files import ARRAY_SUFFIXES
from quadrat.io.rasters.array_reading import reading_arrays
from quadrat.io.rasters.band_file import BandFile, raster_file
from quadrat.io.rasters.chunked_source import CACHE_BYTES
from quadrat.io.rasters.source import Source
from quadrat.io.rasters.unsupported import refuse_enmap_level_1b, refuse_radar_geometry
from quadrat.io.sensors import desis, enmap, hls, landsat, planetscope, sentinel2, snap, wyvern
from quadrat.io.sensors.dates import date_in_tags, date_of_path
from quadrat.io.sensors.netcdf import netcdf_file

SENSORS = (
    snap.describe,
    landsat.describe,
    sentinel2.describe,
    sentinel2.day_on_aws,
    hls.describe,
    planetscope.describe,
    enmap.describe,
    desis.describe,
    wyvern.describe,
)
"""Each is shown every raster, and returns it as it is unless it knows it."""
_NETCDF_SUFFIXES = (".nc", ".nc4")
_HDF5_SUFFIXES = (".h5", ".he5", ".hdf5", *_NETCDF_SUFFIXES)


def open_band_file(
    path: Path,
    variable: str | None = None,
    encoding: str | None = None,
    cache_bytes: int = CACHE_BYTES,
    as_stored: bool = False,
) -> BandFile:
    """With `as_stored`, the file is read as projects in format 2 were labelled on it: see `raster_file`."""
    if not as_stored:
        refuse_enmap_level_1b(path, [path.name])
    file = _undated(path, variable, encoding, cache_bytes, as_stored)
    if not as_stored:
        refuse_radar_geometry(path, file.grid, file.tags)
    return replace(file, date=file.date or date_in_tags(file.tags) or date_of_path(path))


def cloud_flags(mask: BandFile) -> Source | None:
    """Not 0 under cloud, if the file is a mask that some product has beside its image."""
    if mask.path.suffix.lower() in _HDF5_SUFFIXES:
        from quadrat.io.sensors import emit

        return emit.cloud_flags(mask)
    return planetscope.cloud_flags(mask)


def _undated(
    path: Path, variable: str | None, encoding: str | None, cache_bytes: int, as_stored: bool
) -> BandFile:
    suffix = path.suffix.lower()
    if suffix in ARRAY_SUFFIXES:
        return array_file(path, variable)
    if suffix in _HDF5_SUFFIXES and (file := _hdf5_product(path)):
        return file
    file = (netcdf_file if suffix in _NETCDF_SUFFIXES else raster_file)(
        path, variable, encoding, cache_bytes, as_stored
    )
    for describe in SENSORS:
        file = describe(file)
    return file


def _hdf5_product(path: Path) -> BandFile | None:
    """GDAL would take the rows of these cubes for bands, and finds no place for them on the map."""
    import h5py

    from quadrat.io.sensors import emit, neon, pace, prisma, tanager

    if not h5py.is_hdf5(path):
        return None
    with reading_arrays(path), h5py.File(path, "r", locking=False) as file:
        found = (sensor.read(path, file) for sensor in (neon, emit, prisma, tanager, pace))
        return next(filter(None, found), None)
