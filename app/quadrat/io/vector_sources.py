"""How other programs pack their shapes: in archives, in folders, and beside fields for display."""

import json
import re
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import ParseError

import numpy as np
from defusedxml.ElementTree import fromstring

from quadrat.arrays import Array
from quadrat.io.text import read_text
from quadrat.messages import QuadratError

KML_SUFFIXES = frozenset({".kml", ".kmz"})
ARCHIVE_SUFFIXES = frozenset({".zip", ".scp", ".scpx"})
_KML_DISPLAY = frozenset({"altitudeMode", "tessellate", "extrude", "visibility", "drawOrder", "icon"})
_KML_UNNAMED = re.compile(r"untitled (polygon|placemark|path)|未命名的?(多边形|地标|路径)", re.I)


def gdal_name(path: Path) -> str:
    """GDAL looks for a Shapefile only at the top of an archive, and people zip whole folders."""
    if path.suffix.lower() in ARCHIVE_SUFFIXES:
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            members = [name for name in archive.namelist() if not name.startswith("__MACOSX/")]
            folders = {name.rpartition("/")[0] for name in members if name.lower().endswith(".shp")}
            places = folders or {name for name in members if name.lower().endswith(".gpkg")}
            if len(places) == 1:
                return f"/vsizip/{{{path}}}/{places.pop()}"
    return str(path)


def kml_fields(folders: Sequence[tuple[str, int, Mapping[str, Array]]]) -> dict[str, Array]:
    """One table from each folder's name, number of placemarks and fields. The name is the field `folder`."""
    fields = {}
    if len(folders) > 1:
        # GDAL numbers folders that share a name.
        titles = np.array([re.sub(r" \(#\d+\)$", "", title) for title, _, _ in folders], object)
        fields["folder"] = titles.repeat([count for _, count, _ in folders])
    for name in dict.fromkeys(name for *_, own in folders for name in own if name not in _KML_DISPLAY):
        parts = [own.get(name, np.full(count, None)) for _, count, own in folders]
        fields[name] = np.concatenate(
            parts, dtype=None if len({part.dtype for part in parts}) == 1 else object
        )
    if "Name" in fields:
        fields["Name"][[bool(_KML_UNNAMED.fullmatch(str(name))) for name in fields["Name"]]] = None
    return fields


def scp_fields(path: Path, fields: Mapping[str, Array]) -> dict[str, Array]:
    """Version 8 of the Semi-Automatic Classification Plugin keeps names and colours apart from the shapes."""
    renamed = {"macroclass_id": "MC_ID", "class_id": "C_ID"}
    fields = {renamed.get(name, name): values for name, values in fields.items()}
    # Without the list, the classes are still their numbers.
    with suppress(KeyError, ParseError, ValueError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        listed = {entry.get("id"): entry.attrib for entry in fromstring(archive.read("macroclasses.xml"))}
        codes = fields["MC_ID"].astype(str).tolist()
        for field, key in (("MC_name", "name"), ("colour", "color")):
            fields[field] = np.array([listed.get(code, {}).get(key, code) for code in codes], object)
    return fields


def check_all_features_read(path: Path, count: int, encoding: str | None) -> None:
    """GDAL passes over an entry of a GeoJSON file whose type is missing or misspelt, and says nothing."""
    try:
        # Each feature is dropped as soon as it is parsed.
        entries = json.loads(read_text(path, encoding), object_hook=lambda members: members.get("features"))
    except ValueError:
        return
    if isinstance(entries, list) and len(entries) > count:
        raise QuadratError(
            "{path} lists {listed:,} features, and only {count:,} can be read. "
            'Give each of them "type": "Feature", in exactly these letters.',
            path=path,
            listed=len(entries),
            count=count,
        )
