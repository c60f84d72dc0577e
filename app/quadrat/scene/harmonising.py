"""Bringing the tiles of a mosaic, or the dates of a series, into the same units."""

from collections.abc import Sequence
from dataclasses import replace

from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.band_metadata import FileBand
from quadrat.io.rasters.derived_sources import rescaled
from quadrat.io.rasters.nodata import Nodata
from quadrat.io.rasters.units import Units
from quadrat.scene.stack import is_quality_file


def in_common_units(groups: Sequence[Sequence[BandFile]], same_nodata: bool = False) -> list[list[BandFile]]:
    """Groups with the same bands, each in the units of the first, wherever both declare theirs.

    With `same_nodata`, one value also stands for no data in all of them.
    """
    bands = [[band for file in files if not is_quality_file(file) for band in file.bands] for files in groups]
    wanted = [band.units for band in bands[0]]
    rewrites_all = same_nodata and (
        len({str(band.nodata) for own in bands for band in own}) > 1
        or any(not _conversion(*pair).is_identity for own in bands for pair in zip(own, wanted, strict=True))
    )
    converted = []
    for files in groups:
        targets = iter(wanted)
        converted.append(
            [
                file
                if is_quality_file(file)
                else _converted(file, [next(targets) for _ in file.bands], rewrites_all)
                for file in files
            ]
        )
    return converted


def _conversion(band: FileBand, target: Units | None) -> Units:
    return band.units.then(target.inverse) if band.units and target else Units()


def _converted(file: BandFile, targets: Sequence[Units | None], always: bool) -> BandFile:
    pairs = list(zip(file.bands, targets, strict=True))
    conversions = [_conversion(*pair) for pair in pairs]
    if not always and all(conversion.is_identity for conversion in conversions):
        return file
    nodata = [Nodata.of(file.source.dtype, band.nodata) for band in file.bands]
    return replace(
        file,
        source=rescaled(file.source, conversions, nodata),
        bands=tuple(
            replace(band, nodata=None, units=band.units and (target or band.units)) for band, target in pairs
        ),
    )
