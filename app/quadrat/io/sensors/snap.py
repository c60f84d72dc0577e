"""SNAP's BEAM-DIMAP products: a `.dim` file that describes a folder of ENVI files, one a band."""

import re
from dataclasses import replace
from datetime import date
from pathlib import Path, PureWindowsPath
from xml.etree.ElementTree import Element

from quadrat.io.offline import local_file
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.envi_header import data_beside
from quadrat.io.rasters.units import declared
from quadrat.io.sensors.metadata_xml import number_in, read_xml
from quadrat.io.sensors.quality import mask_schemes
from quadrat.messages import QuadratError

_MONTHS = "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC"
_GEOMETRY = re.compile(r"zenith|azimuth|incidenceangle|latitude|longitude|flags$|^quality_", re.IGNORECASE)


def band_files(dim: Path) -> list[Path]:
    """Of an optical product, its spectral bands and its scene classification; of any other, all its bands."""
    entries = _entries(dim)
    if not entries:
        # SPOT's first format has this ending too, and GDAL reads it.
        return [dim]
    quality = [name for name in entries if len(mask_schemes(Path(name).stem)) == 1]
    measured = [name for name in entries if not _GEOMETRY.search(Path(name).stem)] or list(entries)
    spectral = [name for name in measured if number_in(entries[name], "band_wavelen")]
    folder = dim.with_suffix(".data")
    if not folder.is_dir():
        raise QuadratError(
            "{path} keeps its bands in the folder {folder}, which is missing. Copy that too.",
            path=dim,
            folder=folder.name,
        )
    return [data_beside(local_file(folder / name)) for name in (spectral or measured) + quality]


def describe(file: BandFile) -> BandFile:
    folder = file.path.parent
    if folder.suffix != ".data" or len(file.bands) > 1 or not (dim := folder.with_suffix(".dim")).is_file():
        return file
    if (entry := _entries(dim).get(f"{file.path.stem}.hdr")) is None:
        return file
    [band] = file.bands
    has_nodata = entry.findtext("no_data_value_used", "").strip() == "true"
    band = replace(
        band,
        name=file.path.stem,
        wavelength=number_in(entry, "band_wavelen") or band.wavelength,
        nodata=number_in(entry, "no_data_value") if has_nodata else band.nodata,
        units=declared(number_in(entry, "scaling_factor"), number_in(entry, "scaling_offset")) or band.units,
    )
    day = _day(read_xml(dim).findtext("production/product_scene_raster_start_time", ""))
    return replace(file, bands=(band,), files=(*file.files, dim), date=day)


def _entries(dim: Path) -> dict[str, Element]:
    """By the name of their header. A virtual band has none."""
    root = read_xml(dim)
    described = {
        entry.findtext("band_index"): entry
        for entry in root.iterfind("image_interpretation/spectral_band_info")
    }
    names = {
        entry.findtext("band_index"): PureWindowsPath(path.get("href", "")).name
        for entry in root.iterfind("data_access/data_file")
        for path in entry.iterfind("data_file_path")
    }
    undescribed = Element("spectral_band_info")
    return {name: described.get(index, undescribed) for index, name in names.items() if name.endswith(".hdr")}


def _day(text: str) -> date | None:
    """From 12-JAN-2020, whatever the language of this computer."""
    try:
        day, month, year = text.strip()[:11].upper().split("-")
        return date(int(year), _MONTHS.index(month) // 3 + 1, int(day))
    except ValueError:
        return None
