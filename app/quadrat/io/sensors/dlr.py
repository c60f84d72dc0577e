"""The XML file that DLR delivers with each EnMAP and DESIS image."""

import re
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.units import Quantity, declared
from quadrat.io.sensors.metadata_xml import number_in, read_xml

_IMAGE = re.compile(r"(.*[-_]L(1B|1C|2A)-.*)-SPECTRAL_IMAGE(_COG)?$", re.IGNORECASE)
_FILL = -32768
_EMPTY_MEAN = -1_000_000


def product_of(file: BandFile, mission: str) -> str | None:
    """How the names of the product's files begin, if this is the mission's image."""
    found = _IMAGE.match(file.path.stem)
    return found[1] if found and mission in found[1].upper() else None


def part_of(image: Path, product: str, part: str) -> Path | None:
    """Portals differ in letter case and in format."""
    name = re.compile(re.escape(f"{product}-{part}") + r"(_COG)?\.(xml|tiff?|bsq|jp2)", re.IGNORECASE)
    return next((path for path in sorted(image.parent.iterdir()) if name.fullmatch(path.name)), None)


def with_metadata(file: BandFile, product: str) -> BandFile:
    quantity = Quantity.SURFACE if "L2A" in product.upper() else Quantity.RADIANCE
    fill = _FILL if file.source.dtype.kind == "i" else None
    bands = [
        replace(band, quantity=quantity, nodata=fill if band.nodata is None else band.nodata)
        for band in file.bands
    ]
    if not (path := part_of(file.path, product, "METADATA")):
        return replace(file, bands=tuple(bands))
    root = read_xml(path)
    described, statistics = (_entries(root, name) for name in ("bandcharacterisation", "bandstatistics"))
    if len(described) == len(bands):
        is_as_delivered = file.source.dtype.kind != "f"
        for at, (band, entry) in enumerate(zip(bands, described, strict=True)):
            units = declared(number_in(entry, "gainofband"), number_in(entry, "offsetofband"))
            bands[at] = replace(
                band,
                wavelength=band.wavelength or number_in(entry, "wavelengthcenterofband"),
                units=band.units or (units if is_as_delivered else None),
            )
    if len(statistics) == len(bands):
        for at, entry in enumerate(statistics):
            if _EMPTY_MEAN in (number_in(entry, "mean"), number_in(entry, "meanreflectance")):
                bands[at] = replace(bands[at], bad=True)
    return replace(file, bands=tuple(bands), files=(*file.files, path))


def _entries(root: Element, name: str) -> list[Element]:
    return [entry for entry in root.iterfind(f".//{name}/*") if len(entry)]
