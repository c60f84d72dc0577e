"""The names and colours that a class raster, a style or a colour map gives to values."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
import rasterio
from defusedxml.ElementTree import ParseError, fromstring
from rasterio.io import MemoryFile

from quadrat.io.rasters.datasets import colour_entries
from quadrat.io.rasters.envi_header import split_list
from quadrat.io.text import WHOLE_NUMBER, read_text
from quadrat.legend import hex_colour, name_key
from quadrat.messages import QuadratError

NAME_TAG = "CLASS_NAME_"
LEGEND_SUFFIXES = frozenset({".qml", ".clr"})
PICTURE_SUFFIXES = (".png", ".bmp", ".gif", ".jpg", ".jpeg")
"""Of the masks that annotation tools and paint programs write."""
_GAP = r"[\s,;]+"
_COLOUR_LINE = re.compile(
    rf"(-?\d{{1,18}})(?:\.0*)?{_GAP}(\d{{1,3}}){_GAP}(\d{{1,3}}){_GAP}(\d{{1,3}})(?:{_GAP}\d{{1,3}})?(?:{_GAP}(.*))?"
)
RASTER_LAYERS = (".tif", ".tiff", ".img", ".dat", ".vrt", ".jp2", ".png", ".asc", ".nc", ".bsq", ".bil")
# Attribute table columns: GDAL's numbers for their use, and the names that ArcGIS users give them.
_COLUMN_USES = {"2": "class_name", "5": "value", "6": "red", "7": "green", "8": "blue"}
_NAME_COLUMNS = ("class_name", "classname", "class_names", "name", "label", "class")


@dataclass(frozen=True)
class Legend:
    """By raster value. Either may be empty, and may list values that no pixel has."""

    names: dict[int, str] = field(default_factory=dict)
    colours: dict[int, str] = field(default_factory=dict)
    class_values: dict[int, int] = field(default_factory=dict)
    """ArcGIS numbers a map's pixels from 0, and keeps the analyst's own numbers in the column Classvalue."""


def has_namesake(path: Path, endings: Collection[str]) -> bool:
    """Whether another file differs from this one only in having one of these endings."""
    others = (path.with_suffix(cased) for ending in endings for cased in (ending, ending.upper()))
    return any(other.exists() and other.suffix.lower() != path.suffix.lower() for other in others)


def read_legend(dataset: Any) -> Legend:
    """Of an open raster's first band. Where sources differ, the one that a GIS would show wins."""
    header = {key.replace("_", " "): value.strip("{}") for key, value in dataset.tags(ns="ENVI").items()}
    # An ENVI file is opened through a virtual raster, whose own name is no path.
    name = dataset.files[-1] if header else dataset.name
    path, sidecar = Path(name), Path(name + ".aux.xml")
    tables = list(_gdal_tables(xml_element(sidecar, "PAMRasterBand[@band='1']"), sidecar))
    if dataset.driver == "HFA":
        # rasterio has no call for an attribute table inside a file, but a virtual copy spells it out.
        with MemoryFile(ext=".vrt") as copy:
            rasterio.shutil.copy(dataset, copy.name, driver="VRT")
            tables += _gdal_tables(fromstring(copy.read()).find("VRTRasterBand"), path)
    if not any(table.names for table in tables):
        tables.append(_arcgis_table(Path(name + ".vat.dbf")))
    style = qgis_legend(path.with_suffix(".qml"))
    # A style that may be another raster's only fills a void.
    is_named = any(source.names for source in (_inside(dataset), _envi(header), *tables))
    if not (is_named and has_namesake(path, RASTER_LAYERS)):
        tables.append(style)
    legend = Legend() if is_named or style.names else _colour_map_beside(path)
    for source in (_inside(dataset), _envi(header), *tables):
        legend.names.update({value: name.strip() for value, name in source.names.items() if name.strip()})
        legend.colours.update(source.colours)
        legend.class_values.update(source.class_values)
    return legend


def _inside(dataset: Any) -> Legend:
    tags = {
        key.removeprefix(NAME_TAG): name for key, name in dataset.tags(1).items() if key.startswith(NAME_TAG)
    }
    table = colour_entries(dataset)
    return Legend(
        {int(value): name for value, name in tags.items() if value.isdecimal()},
        {
            value: hex_colour(min(max(level, 0), 255) for level in colour[:3])
            for value, colour in table.items()
        },
    )


def _envi(header: Mapping[str, str]) -> Legend:
    names = split_list(header.get("class names", ""))
    levels = [
        min(int(level), 255) for level in re.findall(r"(\d{1,3})[\d.]*", header.get("class lookup", ""))
    ]
    colours = map(hex_colour, zip(levels[::3], levels[1::3], levels[2::3], strict=False))
    return Legend(dict(enumerate(names)), dict(enumerate(colours)))


def _arcgis_table(path: Path) -> Legend:
    if not path.is_file():
        return Legend()
    from pyogrio import errors, raw

    try:
        details, _, _, columns = raw.read(path, read_geometry=False)
    except (errors.DataSourceError, errors.DataLayerError, ValueError) as error:
        raise _damaged(path) from error
    return _from_table(path, dict(zip(map(name_key, details["fields"]), columns, strict=True)))


def qgis_legend(path: Path) -> Legend:
    """Of a style that gives single values their colours."""
    renderer = xml_element(path, ".//rasterrenderer")
    entries = (
        []
        if renderer is None
        else [*renderer.iter("paletteEntry"), *renderer.iterfind(".//colorrampshader/item")]
    )
    legend = Legend()
    for entry in entries:
        if number := WHOLE_NUMBER.fullmatch(entry.get("value", "")):
            value, colour = int(number[1]), entry.get("color", "").lower()
            if name := name_in_label(entry.get("label", ""), value):
                legend.names[value] = name
            if re.fullmatch("#[0-9a-f]{6}", colour):
                legend.colours[value] = colour
    return legend


def name_in_label(label: str, value: int) -> str | None:
    """A label that is just the value is no name."""
    return re.sub(rf"^{value}\s*[-:–]\s+", "", label.strip()) if re.search(r"[^\W\d]", label) else None


def colour_map(path: Path) -> Legend:
    """Lines of a value, red, green and blue, as ArcGIS writes them; QGIS adds the opacity and a name."""
    legend = Legend()
    for line in read_text(path).splitlines():
        if entry := _COLOUR_LINE.fullmatch(line.strip()):
            value = int(entry[1])
            legend.colours[value] = hex_colour(min(int(level), 255) for level in entry.group(2, 3, 4))
            if name := name_in_label((entry[5] or "").strip('#",; \t'), value):
                legend.names[value] = name
    return legend


def _colour_map_beside(path: Path) -> Legend:
    beside = (
        name for ending in (".clr", ".CLR") for name in (Path(f"{path}{ending}"), path.with_suffix(ending))
    )
    return next((colour_map(file) for file in beside if file.is_file()), Legend())


def xml_element(path: Path, place: str) -> Element | None:
    try:
        found: Element | None = fromstring(read_text(path)).find(place) if path.is_file() else None
    except (ParseError, ValueError) as error:
        raise _damaged(path) from error
    return found


def _gdal_tables(band: Element | None, path: Path) -> Iterable[Legend]:
    if band is None:
        return
    yield Legend(dict(enumerate(name.text or "" for name in band.iterfind("CategoryNames/Category"))))
    rows = [[cell.text or "" for cell in row] for row in band.iterfind("GDALRasterAttributeTable/Row")]
    headings = [
        _COLUMN_USES.get(column.findtext("Usage", "")) or name_key(column.findtext("Name", ""))
        for column in band.iterfind("GDALRasterAttributeTable/FieldDefn")
    ]
    yield _from_table(path, dict(zip(headings, zip(*rows, strict=False), strict=False)))


def _from_table(path: Path, columns: Mapping[str, Sequence[Any]]) -> Legend:
    if not columns:
        return Legend()
    try:
        # With no value column, a row stands for the value of its position.
        positions = range(len(next(iter(columns.values()))))
        values = [int(float(value)) for value in columns.get("value", positions)]
        levels = np.array([columns.get(name, ()) for name in ("red", "green", "blue")], float).T
    except (ValueError, OverflowError) as error:
        raise _damaged(path) from error
    if levels.size and levels.max() <= 1:
        levels *= 255
    # Failing the usual headings, the first column of words that differ holds the names.
    worded = [
        heading
        for heading, cells in columns.items()
        if len({cell for cell in cells if isinstance(cell, str) and re.search(r"^[^#]*[^\W\d_]{2}", cell)})
        > 1
    ]
    names = next((columns[name] for name in (*_NAME_COLUMNS, *worded) if name in columns), ())
    return Legend(
        {value: str(name) for value, name in zip(values, names, strict=False) if name is not None},
        dict(zip(values, map(hex_colour, np.nan_to_num(levels).round().clip(0, 255)), strict=False)),
        {
            value: int(number[1])
            for value, cell in zip(values, columns.get("classvalue", ()), strict=False)
            if (number := WHOLE_NUMBER.fullmatch(str(cell)))
        },
    )


def _damaged(path: Path) -> QuadratError:
    return QuadratError(
        "The legend in {path} is damaged. Restore that file, or delete it to do without its class names.",
        path=path,
    )
