"""One file's share of an image."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rasterio.enums import ColorInterp, MaskFlags

from quadrat.io.grid import Grid
from quadrat.io.rasters.band_metadata import FileBand, raster_bands
from quadrat.io.rasters.chunked_source import CACHE_BYTES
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
        """A part for each step of its time axis, and one for the bands that have none; or itself."""
        if not any(band.date for band in self.bands):
            return [self]
        steps: dict[tuple[datetime.date | None, int], list[int]] = defaultdict(list)
        seen: Counter[object] = Counter()
        for at, band in enumerate(self.bands):
            # Neighbouring tiles of one day are separate steps.
            seen[band.date, band.name, band.wavelength] += 1
            steps[band.date, seen[band.date, band.name, band.wavelength] if band.date else at].append(at)
        return [replace(self.with_bands(own), date=day) for (day, _), own in steps.items()]


def raster_file(
    path: Path, variable: str | None = None, encoding: str | None = None, cache_bytes: int = CACHE_BYTES // 32
) -> BandFile:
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
