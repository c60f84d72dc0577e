"""One file's share of an image."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rasterio.enums import ColorInterp, MaskFlags

from quadrat.io.grid import Grid
from quadrat.io.rasters.band_metadata import FileBand, raster_bands
from quadrat.io.rasters.datasets import check_dataset, find_raster, grid_of, reading
from quadrat.io.rasters.derived_sources import some_bands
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
    date: datetime.date | None = None
    clouds: Source | None = None
    """From its product's quality files: not 0 under cloud."""
    tags: Mapping[str, str] = field(default_factory=dict)

    def with_bands(self, chosen: Sequence[int]) -> "BandFile":
        if list(chosen) == list(range(len(self.bands))):
            return self
        bands = tuple(self.bands[at] for at in chosen)
        alpha = chosen.index(self.alpha) if self.alpha in chosen else None
        return replace(self, source=some_bands(self.source, chosen), bands=bands, alpha=alpha)

    def by_date(self) -> list["BandFile"]:
        """A part for each step of its time axis; or itself."""
        days = [band.date for band in self.bands]
        if None in days:
            return [self]
        return [
            replace(self.with_bands([at for at, own in enumerate(days) if own == day]), date=day)
            for day in dict.fromkeys(days)
        ]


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
            tags=dataset.tags() | dataset.tags(ns="IMAGERY") | raster.header,
        )
