"""The files that a virtual raster draws on, found before GDAL sees it."""

import re
from pathlib import Path

from quadrat.io.offline import is_remote, local_file
from quadrat.io.rasters.limits import MAX_HEADER_BYTES
from quadrat.io.text import read_text
from quadrat.messages import QuadratError

_FILE_TAGS = ("sourcefilename", "sourcedataset")
_SUBDATASET = re.compile(r'(?:NETCDF|HDF5):"([^"]+)":[\w/ .-]+', re.IGNORECASE)


def vrt_sources(path: Path) -> list[tuple[Path, bool]]:
    """Each file named, and whether it is read as a raster rather than as raw bytes. All are local."""
    from defusedxml.ElementTree import ParseError, fromstring

    try:
        root = fromstring(read_text(path, limit=MAX_HEADER_BYTES))
    except (ParseError, ValueError) as error:
        raise QuadratError(
            "{path} is not a well-formed virtual raster: {cause}. Build it again.", path=path, cause=error
        ) from error
    sources = {}
    for parent in root.iter():
        for element in parent:
            tag = element.tag.rpartition("}")[2].lower()
            attributes = {key.lower(): value for key, value in element.attrib.items()}
            text = (element.text or "").strip()
            names = [attributes[key] for key in _FILE_TAGS if key in attributes]
            names += [text] if tag in _FILE_TAGS else []
            # Metadata may quote an address, and a description may be anything.
            checked = names if tag in ("mdi", "description") else [*names, text]
            if remote := next((name for name in checked if _is_elsewhere(name)), None):
                raise QuadratError(
                    "{path} points at {address}, and Quadrat works offline. "
                    "Download the data and build the virtual raster from the copy.",
                    path=path,
                    address=remote[:200],
                )
            is_raw = "vrtrawrasterband" in map(str.lower, parent.attrib.values())
            for name in names:
                file = subdataset[1] if (subdataset := _SUBDATASET.fullmatch(name)) else name
                relative = attributes.get("relativetovrt", "1" if is_raw else "0") != "0"
                sources[local_file(path.parent / file if relative else file)] = not is_raw
    return list(sources.items())


def _is_elsewhere(name: str) -> bool:
    return is_remote(name) or name.startswith(("\\\\", "//"))
