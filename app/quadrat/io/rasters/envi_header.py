"""ENVI headers: finding them and reading their entries."""

import os
import re
from pathlib import Path

from quadrat.io.offline import unreadable
from quadrat.io.outputs import ENVI_DATA_SUFFIXES
from quadrat.io.rasters.limits import MAX_HEADER_BYTES
from quadrat.io.text import read_text
from quadrat.messages import QuadratError

DESCRIBED_SUFFIXES = frozenset({".tif", ".tiff", ".gtif", ".jp2", ".png", ".jpg", ".jpeg", ".bmp"})
"""Formats that describe themselves; a header beside one adds only wavelengths and names."""
_OTHER_SUFFIXES = frozenset({
    ".hdr", ".sta", ".enp", ".ovr", ".aux", ".xml", ".roi", ".txt", ".csv", ".json", ".geojson", ".gpkg",
    ".shp", ".shx", ".dbf", ".prj", ".cpg", ".qml", ".vrt", ".tfw", ".kml", ".kmz", ".pdf", ".html", ".log",
    ".md", ".zip", ".mat", ".npy", ".h5", ".nc", ".asc", ".bak", ".quadrat", ".qmodel", ".qgz", ".xls",
    ".xlsx", ".doc", ".docx",
})  # fmt: skip
_ENTRY = re.compile(r"^[^\S\n]*+([^=;\n][^=\n]*+)=[^\S\n]*+(?:\s*+(\{)|(.*))", re.MULTILINE)
_BRACE = re.compile(r"[{}]")
_SIGNATURE = re.compile(r"^[^\w\n]*+ENVI\b", re.MULTILINE | re.IGNORECASE)
_LIST_ITEM = re.compile(r"""\s*+(?:"([^"]*+)"\s*+|'([^']*+)'\s*+|([^,]*+))(?:,|\Z)""")
_LAYOUT_KEYS = ("samples", "lines", "bands", "data type", "interleave", "byte order", "header offset")


def read_header(path: Path, encoding: str | None = None) -> dict[str, str]:
    """Entries by lower-case name, without their braces. Empty if the header is another format's."""
    return parse_header(read_text(path, encoding, MAX_HEADER_BYTES), path)


def parse_header(text: str, path: Path) -> dict[str, str]:
    if not text.strip():
        raise QuadratError("{path} is empty. Copy the header again, or remove it.", path=path)
    text = re.sub(r"\r\n?", "\n", text)
    header: dict[str, str] = {}
    signature = _SIGNATURE.search(text)
    position = signature.end() if signature else 0
    while entry := _ENTRY.search(text, position):
        key = " ".join(entry[1].lower().replace("_", " ").split())
        value, position = entry[3], entry.end()
        if entry[2]:
            end = _closing_brace(text, position)
            if end is None:
                raise QuadratError(
                    "In {path}, the list “{key}” has no closing brace. The header is cut short or was "
                    "edited wrongly: restore it.",
                    path=path,
                    key=key[:80],
                )
            value, position = text[position:end], end + 1
        value = value.strip()
        if key in _LAYOUT_KEYS and header.get(key, value).lower() != value.lower():
            raise QuadratError(
                "{path} gives two values for “{key}”. Remove the wrong one.", path=path, key=key
            )
        header[key] = value
    return header if signature or {"samples", "lines", "data type"} <= header.keys() else {}


def _closing_brace(text: str, start: int) -> int | None:
    depth = 1
    for brace in _BRACE.finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.start()
    return None


def split_list(value: str) -> list[str]:
    """The items of an entry, without quotes. A line break within an item is a space."""
    items = [item[1] or item[2] or item[3] or "" for item in _LIST_ITEM.finditer(value) if item[0].strip()]
    return [" ".join(line.strip() for line in item.strip().split("\n")) for item in items]


def header_beside(path: Path) -> Path | None:
    """The `.hdr` of a data file, in either naming and any letter case."""
    if path.suffix.lower() == ".hdr":
        return path
    if path.suffix.lower() in _OTHER_SUFFIXES:
        return None
    names = _names_in(path.parent)
    present = {name.lower(): name for name in names}
    for wanted in (f"{path.name}.hdr", f"{path.stem}.hdr"):
        if wanted.lower() in present:
            return path.parent / (wanted if wanted in names else present[wanted.lower()])
    return None


def _names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 (many times quicker in a folder of thousands of bands)
    except OSError as error:
        raise unreadable(folder, error) from error


def data_beside(header: Path) -> Path:
    """The data file of a header, with any extension or none."""
    stem = header.stem.lower()
    files = [
        file
        for file in map(header.parent.joinpath, sorted(_names_in(header.parent)))
        if stem in (file.name.lower(), file.stem.lower())
        if file.suffix.lower() not in _OTHER_SUFFIXES and file.is_file()
    ]
    likeliest = (
        [file for file in files if file.name.lower() == stem]
        or [file for file in files if file.suffix.lower() in ENVI_DATA_SUFFIXES]
        or [file for file in files if file.suffix.lower() not in DESCRIBED_SUFFIXES]
        or files
    )
    if not likeliest:
        raise QuadratError(
            "{path} is only a header, and its data file is not beside it. "
            "Put the file named {stem}, with any extension or none, in the same folder.",
            path=header,
            stem=header.stem,
        )
    if len(likeliest) > 1:
        raise QuadratError(
            "{path} could be the header of any of {names}. Open the data file itself.",
            path=header,
            names=", ".join(file.name for file in likeliest),
        )
    return likeliest[0]
