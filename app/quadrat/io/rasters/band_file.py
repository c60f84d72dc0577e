"""One file's share of an image."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rasterio.crs import CRS
from rasterio.enums import ColorInterp, MaskFlags
from rasterio.io import DatasetReader

from quadrat.io.grid import Grid
from quadrat.io.rasters.band_metadata import FileBand, raster_bands
from quadrat.io.rasters.chunked_source import CACHE_BYTES
from quadrat.io.rasters.colour_tables import as_colours, picture_colours
from quadrat.io.rasters.datasets import RasterFile, check_dataset, find_raster, grid_of, reading
from quadrat.io.rasters.derived_sources import some_bands
from quadrat.io.rasters.gdal_source import GdalSource, raster_source
from quadrat.io.rasters.netcdf_axes import netcdf_axes
from quadrat.io.rasters.orientation import UPRIGHT, Orientation, exif_orientation
from quadrat.io.rasters.source import Source
from quadrat.messages import Message


@dataclass(frozen=True)
class BandFile:
    path: Path
    grid: Grid
    source: Source
    bands: tuple[FileBand, ...]
    files: tuple[Path, ...] = ()
    mask: Source | None = None
    """The file's own mask: 0 where it has no data."""
    alpha: int | None = None
    """The band that the file calls transparency."""
    notes: tuple[Message, ...] = ()
    date: datetime.date | None = None
    clouds: Source | None = None
    """From its product's quality files: not 0 under cloud."""
    tags: Mapping[str, str] = field(default_factory=dict)
    is_map_output: bool = False
    """Quadrat wrote it: a map, or its confidence or probabilities."""

    def with_bands(self, chosen: Sequence[int]) -> "BandFile":
        if list(chosen) == list(range(len(self.bands))):
            return self
        bands = tuple(self.bands[at] for at in chosen)
        alpha = chosen.index(self.alpha) if self.alpha in chosen else None
        return replace(self, source=some_bands(self.source, chosen), bands=bands, alpha=alpha)


def raster_file(
    path: Path,
    variable: str | None = None,
    encoding: str | None = None,
    cache_bytes: int = CACHE_BYTES // 32,
    as_stored: bool = False,
) -> BandFile:
    """Any raster that GDAL reads, as a viewer would show it: the right way up, and in its own colours.

    With `as_stored`, it has GDAL's own rows, columns and values, on which projects in format 2 were labelled.
    """
    raster = find_raster(path, encoding).chosen(variable)
    with reading(raster.path), raster.open() as dataset:
        if as_stored:
            return _stored_file(raster, dataset, cache_bytes)
        if dataset.driver == "netCDF" and dataset.count:
            return _netcdf_variable(raster, dataset, variable, cache_bytes)
        file = _in_colours(_stored_file(raster, dataset, cache_bytes), dataset)
        # Georeferencing describes the pixels as they are stored.
        if file.grid.is_georeferenced or file.grid.rpcs or (turn := exif_orientation(dataset)) == UPRIGHT:
            return file
    note = Message("{name} is turned the way that its EXIF tag says to show it.", name=path.name)
    return replace(_turned(file, turn), notes=(*file.notes, note))


def _stored_file(raster: RasterFile, dataset: DatasetReader, cache_bytes: int) -> BandFile:
    check_dataset(raster.path, dataset, raster.rows_as_stored)
    bands, notes = raster_bands(raster, dataset)
    has_mask = not raster.envi and dataset.mask_flag_enums[0] == [MaskFlags.per_dataset]
    return BandFile(
        raster.path,
        grid_of(dataset),
        raster_source(raster, dataset, cache_bytes),
        bands,
        tuple(dict.fromkeys([raster.path, *raster.companions, *map(Path, dataset.files)])),
        GdalSource(raster.path, raster.open, dataset, cache_bytes // 8, mask=True) if has_mask else None,
        dataset.count - 1 if dataset.count > 1 and dataset.colorinterp[-1] == ColorInterp.alpha else None,
        notes,
        tags=dataset.tags() | dataset.tags(ns="IMAGERY") | raster.header,
        is_map_output=dataset.descriptions[0] == "Confidence (%)"
        or any(key.startswith(("CLASS_NAME_", "CLASS_VALUE")) for key in dataset.tags(1)),
    )


def _netcdf_variable(
    raster: RasterFile, dataset: DatasetReader, name: str | None, cache_bytes: int
) -> BandFile:
    is_named = raster.gdal_name.lower().startswith("netcdf:")
    axes = netcdf_axes(raster.path, name if name and is_named else dataset.tags(1)["NETCDF_VARNAME"])
    is_misplaced = axes and (axes.orientation.swap_axes or (axes.transform and dataset.transform.is_identity))
    if axes and is_misplaced:
        raster = replace(raster, rows_as_stored=True)
        with raster.open() as unflipped:
            file = _turned(_stored_file(raster, unflipped, cache_bytes), axes.orientation)
        file = replace(
            file, grid=replace(file.grid, transform=axes.transform, crs=axes.transform and dataset.crs)
        )
    else:
        file = _stored_file(raster, dataset, cache_bytes)
    if axes and axes.in_degrees and not file.grid.crs:
        return replace(file, grid=replace(file.grid, crs=CRS.from_epsg(4326)))
    return file


def _turned(file: BandFile, orientation: Orientation) -> BandFile:
    source = orientation.applied(file.source)
    grid = Grid(source.shape[2], source.shape[1])
    return replace(file, grid=grid, source=source, mask=file.mask and orientation.applied(file.mask))


def _in_colours(file: BandFile, dataset: DatasetReader) -> BandFile:
    if (colours := picture_colours(dataset, file.source)) is None:
        return file
    picture = as_colours(file.source, colours)
    return replace(
        file,
        source=some_bands(picture, range(3)),
        bands=(FileBand("Red"), FileBand("Green"), FileBand("Blue")),
        mask=file.mask or some_bands(picture, [3]),
        alpha=None,
        notes=(
            *file.notes,
            Message("{name} is read as the colours of its colour table.", name=file.path.name),
        ),
    )
