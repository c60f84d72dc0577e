"""The files beside a map from which a GIS takes its legend."""

import struct
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

from quadrat.io.geometry import VECTOR_SUFFIXES
from quadrat.io.grid import Grid
from quadrat.io.legends import RASTER_LAYERS, has_namesake
from quadrat.legend import MAX_CLASSES, MapClass

_RASTER_SIDECARS = (".aux.xml", ".vat.dbf", ".vat.cpg", ".ovr", ".ovr.aux.xml", ".msk")
_WORLD_FILES = (".tfw", ".tifw")
_VECTOR_LAYERS = (*VECTOR_SUFFIXES, ".csv", ".gpx", ".tab", ".sqlite", ".dxf")
# The attribute table's columns, with GDAL's numbers for their type and use.
_INTEGER, _REAL, _TEXT = 0, 1, 2
_COLUMNS = (
    ("Value", _INTEGER, 5),
    ("Count", _REAL, 1),
    ("Class_Name", _TEXT, 2),
    ("Red", _INTEGER, 6),
    ("Green", _INTEGER, 7),
    ("Blue", _INTEGER, 8),
    ("Alpha", _INTEGER, 9),
)
_DBF_TEXT_BYTES = 254
_DBF_WIDTHS = (10, 18, _DBF_TEXT_BYTES, 3, 3, 3)
_NOT_IN_XML = dict.fromkeys((*range(0x20), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF), " ")


def plain_text(name: str) -> str:
    """One line, without the control characters that XML forbids."""
    return name.translate(_NOT_IN_XML)


def add_element(parent: Element, tag: str, text: object, **attributes: str) -> None:
    SubElement(parent, tag, attributes).text = str(text)


def beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def raster_sidecars(path: Path) -> list[Path]:
    """All that would show an earlier raster's legend, pixels or position over a new one."""
    found = [beside(path, cased) for ending in _RASTER_SIDECARS for cased in (ending, ending.upper())]
    if path.suffix.lower() in (".tif", ".tiff"):
        found += own_by_stem(path, *_WORLD_FILES, rivals=(".tif", ".tiff"))
    return found + _qgis_style(path, unless=b"<renderer-v2", rivals=RASTER_LAYERS)


def geopackage_sidecars(path: Path) -> list[Path]:
    """An earlier database's journal would be replayed into the new one."""
    journals = [beside(path, ending) for ending in ("-wal", "-shm", "-journal")]
    return journals + _qgis_style(path, unless=b"<rasterrenderer", rivals=_VECTOR_LAYERS)


def shapefile_sidecars(path: Path) -> list[Path]:
    """Its other parts, and the indexes that a GIS would trust for the new shapes."""
    parts = own_by_stem(path, ".shx", ".dbf", ".prj", ".cpg", ".qix", ".sbn", ".sbx", ".qpj", rivals=())
    return parts + _qgis_style(path, unless=b"<rasterrenderer", rivals=_VECTOR_LAYERS)


def own_by_stem(path: Path, *endings: str, rivals: Collection[str] = RASTER_LAYERS) -> list[Path]:
    """Files named by the stem alone, unless another layer with that stem may be their owner."""
    return (
        []
        if has_namesake(path, rivals)
        else [path.with_suffix(cased) for each in endings for cased in (each, each.upper())]
    )


def _qgis_style(path: Path, unless: bytes, rivals: Collection[str]) -> list[Path]:
    """`site.tif` and `site.shp` share the name `site.qml`; `unless` marks the other kind's style."""
    styles = own_by_stem(path, ".qml", rivals=rivals)
    return [style for style in styles[:1] if style.is_file() and unless not in style.read_bytes()]


def write_legend(path: Path, grid: Grid, classes: Sequence[MapClass], counts: Mapping[int, int]) -> None:
    rows = [(entry.value, counts[entry.code], plain_text(entry.name), *entry.rgb) for entry in classes]
    _write_gdal_table(beside(path, ".aux.xml"), grid, rows)
    _write_arcgis_table(beside(path, ".vat.dbf"), rows)
    beside(path, ".vat.cpg").write_bytes(b"UTF-8")


def georeferencing(grid: Grid) -> list[Element]:
    """As virtual rasters and `.aux.xml` files state it."""
    holder = Element("Dataset")
    wkt = grid.crs.to_wkt(version="WKT2_2019") if grid.crs else ""
    if grid.transform is not None:
        if wkt:
            add_element(holder, "SRS", wkt)
        add_element(holder, "GeoTransform", ", ".join(map(str, grid.transform.to_gdal())))
    elif grid.control_points:
        points = SubElement(holder, "GCPList", Projection=wkt)
        for number, point in enumerate(grid.control_points, 1):
            place = {"Id": number, "Pixel": point.col, "Line": point.row, "X": point.x, "Y": point.y}
            SubElement(points, "GCP", {key: str(value) for key, value in place.items()}, Z=str(point.z or 0))
    if grid.rpcs:
        model = SubElement(holder, "Metadata", domain="RPC")
        for key, text in grid.rpcs.to_gdal().items():
            add_element(model, "MDI", text, key=key)
    return list(holder)


def _write_gdal_table(path: Path, grid: Grid, rows: Sequence[tuple[int | str, ...]]) -> None:
    dataset = Element("PAMDataset")
    # What the format cannot hold goes here: a CRS for which GDAL began this file, or that of ENVI's points.
    if path.exists() or grid.control_points:
        dataset.extend(georeferencing(grid))
    band = SubElement(dataset, "PAMRasterBand", band="1")
    names = {int(row[0]): row[2] for row in rows}
    if max(names, default=0) <= MAX_CLASSES:
        categories = SubElement(band, "CategoryNames")
        for number in range(max(names, default=0) + 1):
            add_element(categories, "Category", names.get(number, ""))
    table = SubElement(band, "GDALRasterAttributeTable", tableType="thematic")
    for index, column in enumerate(_COLUMNS):
        definition = SubElement(table, "FieldDefn", index=str(index))
        for tag, value in zip(("Name", "Type", "Usage"), column, strict=True):
            add_element(definition, tag, value)
    for index, row in enumerate(rows):
        cells = SubElement(table, "Row", index=str(index))
        for cell in (*row, 255):
            add_element(cells, "F", cell)
    ElementTree(dataset).write(path, "utf-8")


def _write_arcgis_table(path: Path, rows: Sequence[tuple[int | str, ...]]) -> None:
    """A dBase III table. Loading a vector library for it would take longer than writing the map."""
    today = date.today()
    sizes = (len(rows), 32 * (len(_DBF_WIDTHS) + 1) + 1, sum(_DBF_WIDTHS) + 1)
    content = struct.pack("<4BIHH20x", 3, today.year - 1900, today.month, today.day, *sizes)
    for (name, kind, _), width in zip(_COLUMNS, _DBF_WIDTHS, strict=False):
        content += struct.pack("<11sc4xB15x", name.encode(), b"C" if kind == _TEXT else b"N", width)
    content += b"\r"
    for row in rows:
        content += b" "
        for cell, width in zip(row, _DBF_WIDTHS, strict=True):
            if isinstance(cell, str):
                content += cell.encode()[:width].decode(errors="ignore").encode().ljust(width)
            else:
                content += b"%*d" % (width, cell)
    path.write_bytes(content + b"\x1a")
