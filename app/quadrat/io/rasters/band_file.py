"""One file's share of an image."""

from dataclasses import dataclass
from pathlib import Path

from rasterio.enums import ColorInterp, MaskFlags

from quadrat.io.grid import Grid
from quadrat.io.rasters.band_metadata import FileBand, raster_bands
from quadrat.io.rasters.datasets import check_dataset, find_raster, grid_of, reading
from quadrat.io.rasters.gdal_source import GdalSource, raster_source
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


def raster_file(path: Path, variable: str | None, encoding: str | None, cache_bytes: int) -> BandFile:
    raster = find_raster(path, encoding).chosen(variable)
    with reading(raster.path), raster.open() as dataset:
        check_dataset(raster.path, dataset)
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
        )
