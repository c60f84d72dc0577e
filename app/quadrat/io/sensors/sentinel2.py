"""Sentinel-2 band files: their fill, and the offset that came with processing baseline 04.00."""

import re
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.limits import MAX_HEADER_BYTES
from quadrat.io.rasters.units import Quantity, Units
from quadrat.io.sensors.band_names import band_code, is_sentinel_2
from quadrat.io.sensors.dates import date_in
from quadrat.io.text import read_text

_BANDS = ("1", "2", "3", "4", "5", "6", "7", "8", "8A", "9", "10", "11", "12")
_LEVEL = re.compile(r"(?:MSI|(?<![A-Z\d]))L(1C|2A)(?![A-Z\d])")
_BASELINE = re.compile(r"_N(\d{4})(?![A-Z\d])")
_PRODUCT = re.compile(r"S2[A-D]_MSIL(1C|2A)_\d{8}T\d{6}_N\d{4}")
_ESA_NAME = re.compile(r"T\d\d[A-Z]{3}_\d{8}T\d{6}_B")
_BASELINE_4_SINCE = date(2022, 1, 25)
_BARE_NAME = re.compile(r"B\d\d|B8A|SCL")
_OFFSET_APPLIED = re.compile(r'boa_offset_applied"\s*:\s*true')
# From a band file up to the top of a SAFE folder.
_DEPTH = 5


def describe(file: BandFile) -> BandFile:
    code = band_code(file.path.stem)
    if len(file.bands) > 1 or file.source.dtype != np.uint16 or code not in _BANDS:
        return file
    folders = list(file.path.parents)[:_DEPTH]
    metadata = next((path for folder in folders for path in _metadata_in(folder, file.path)), None)
    if not (metadata or is_sentinel_2(file.path)):
        return file
    units = _units(read_text(metadata, limit=MAX_HEADER_BYTES), _BANDS.index(code)) if metadata else None
    level = _LEVEL.search(metadata.name if metadata else _names_of(file.path))
    [band] = file.bands
    band = replace(
        band,
        nodata=0 if band.nodata is None else band.nodata,
        units=band.units or units,
        quantity=level and (Quantity.SURFACE if level[1] == "2A" else Quantity.TOP_OF_ATMOSPHERE),
    )
    return replace(file, bands=(band,), files=(*file.files, *filter(None, [metadata])))


def presumed_units(file: BandFile, day: date | None) -> Units | None:
    """What the names suggest for a band file without its metadata: by its baseline, or else by its `day`."""
    is_band = len(file.bands) == 1 and file.source.dtype == np.uint16 and band_code(file.path.stem) in _BANDS
    if not (is_band and is_sentinel_2(file.path)):
        return None
    if baseline := _BASELINE.search(_names_of(file.path)):
        # Earth Search takes the offset out of some of its copies, and does not always say so.
        has_offset = int(baseline[1]) >= 400 and not _OFFSET_APPLIED.search(_listing_of(file.path))
    elif day and _ESA_NAME.search(file.path.name):
        has_offset = day >= _BASELINE_4_SINCE
    else:
        return None
    return Units(1e-4, -0.1 if has_offset else 0.0)


def _names_of(band_file: Path) -> str:
    """Of its product, if a listing gives that, then of the file and of its folders."""
    names = [path.name for path in (band_file, *list(band_file.parents)[:_DEPTH])]
    product = _PRODUCT.search(_listing_of(band_file))
    return " ".join([product[0], *names] if product else names).upper()


def day_on_aws(file: BandFile) -> BandFile:
    """There the names of a tile's files, its `SCL` too, say nothing but the band."""
    is_bare = _BARE_NAME.fullmatch(file.path.stem)
    product = _PRODUCT.search(_listing_of(file.path)) if is_bare else None
    return replace(file, date=date_in(product[0])) if product else file


def _listing_of(band_file: Path) -> str:
    """AWS's description of the tile, or its STAC item."""
    folder = band_file.parent
    folder = folder.parent if re.fullmatch(r"R\d\dm", folder.name) else folder
    paths = (folder / "tileInfo.json", folder / f"{folder.name}.json", folder / "tileinfo_metadata.json")
    return next((read_text(path, limit=MAX_HEADER_BYTES) for path in paths if path.is_file()), "")


def _metadata_in(folder: Path, band_file: Path) -> list[Path]:
    """Metadata in a folder of downloads further up says nothing of this file."""
    is_own = folder == band_file.parent or band_file.is_relative_to(folder / "GRANULE")
    return [path for level in ("2A", "1C") if is_own and (path := folder / f"MTD_MSIL{level}.xml").is_file()]


def _units(metadata: str, band_id: int) -> Units:
    steps = re.search(r"<(?:L2A_)?(?:BOA_)?QUANTIFICATION_VALUE(?: [^>]*)?>\s*([1-9]\d*)", metadata)
    offset = re.search(rf'<(?:BOA|RADIO)_ADD_OFFSET band_id="{band_id}">\s*(-?\d+)', metadata)
    scale = 1 / int(steps[1]) if steps else 1e-4
    return Units(scale, int(offset[1]) * scale if offset else 0.0)
