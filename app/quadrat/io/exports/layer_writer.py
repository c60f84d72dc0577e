"""Giving a user's polygons back with more fields: as a layer for a GIS, or as a table."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, timedelta, timezone
from pathlib import Path

import numpy as np
import shapely

from quadrat.arrays import Array
from quadrat.io.exports.vector_file import (
    SHAPEFILE,
    VECTOR_OUTPUTS,
    shapefile_names,
    unused_name,
    vector_sidecars,
    write_features,
)
from quadrat.io.outputs import check_outputs, spreadsheet_text, staged
from quadrat.io.polygon_layer import UTC_FLAG, PolygonLayer, valid_polygons
from quadrat.messages import Message, QuadratError

CSV, EXCEL = ".csv", ".xlsx"
_MOST_FIELDS = {".gpkg": 1998, SHAPEFILE: 255, EXCEL: 16_384}
_EXCEL_ROWS, _EXCEL_LARGEST_INTEGER, _EXCEL_FIRST_YEAR = 1_048_575, 10**15, 1900
_ROWS_AT_ONCE = 4096


def check_layer_output(path: Path, inputs: Iterable[Path] = (), overwrite: bool = True) -> None:
    """Refuses, before any long work, what `write_layer` could not or must not write."""
    check_outputs([path], _sidecars(path), inputs, overwrite)


def write_layer(
    path: Path, layer: PolygonLayer, added: Mapping[str, Array], inputs: Iterable[Path] = ()
) -> tuple[Message, ...]:
    """Writes the layer's features and fields, then the `added` fields, in which masked or NaN is null.

    The ending chooses the format: .gpkg, .shp, .geojson, or without the shapes .csv or .xlsx. An added field
    never replaces one of the user's: it is numbered instead. Returns notes on the names that had to change.
    """
    fields: dict[str, Array] = {}
    renamed, notes = [], []
    for name, values in (*layer.fields.items(), *added.items()):
        fields[free := unused_name(name, fields)] = values
        renamed += [f"{name} → {free}"] * (free != name)
    if renamed:
        notes.append(
            Message("Fields whose names were taken are numbered: {names}.", names=", ".join(renamed))
        )
    suffix = path.suffix.lower()
    if len(fields) > _MOST_FIELDS.get(suffix, len(fields)) or (suffix == EXCEL and len(layer) > _EXCEL_ROWS):
        raise QuadratError(
            "{path} cannot hold {rows:,} rows of {fields:,} fields. Write a CSV file instead.",
            path=path,
            rows=len(layer),
            fields=len(fields),
        )
    if suffix == SHAPEFILE:
        cut = [
            f"{old} → {new}" for old, new in zip(fields, shapefile_names(fields), strict=True) if old != new
        ]
        if cut:
            notes.append(Message("A Shapefile's field names are short: {names}.", names=", ".join(cut)))
    with staged(path, sidecars=_sidecars(path), inputs=(layer.path, *inputs)) as [draft]:
        if suffix == CSV:
            _write_csv(draft, fields, layer)
        elif suffix == EXCEL:
            _write_excel(draft, fields, layer)
        else:
            _write_shapes(draft, fields, layer)
    return tuple(notes)


def _sidecars(path: Path) -> list[Path]:
    if path.suffix.lower() in VECTOR_OUTPUTS:
        return vector_sidecars(path)
    if path.suffix.lower() in (CSV, EXCEL):
        return []
    raise QuadratError(
        "The name {path} does not say what to write. End it with .gpkg, .shp or .geojson for a layer, or "
        "with .csv or .xlsx for a table.",
        path=path,
    )


def _write_shapes(path: Path, fields: Mapping[str, Array], layer: PolygonLayer) -> None:
    shapes = layer.geometries
    kinds = set(shapely.get_type_id(shapes).tolist()) - {shapely.GeometryType.MISSING}
    if kinds <= {shapely.GeometryType.POLYGON}:
        kind = "Polygon"
    elif kinds <= {shapely.GeometryType.POLYGON, shapely.GeometryType.MULTIPOLYGON}:
        kind = "MultiPolygon"
    elif path.suffix.lower() == SHAPEFILE:
        kind, shapes = "MultiPolygon", valid_polygons(shapes)
    else:
        kind = "Unknown"
    kind += " Z" * (kind != "Unknown" and bool(shapely.has_z(shapes).any()))
    # A GeoPackage reserves some names, and must have a letter or a digit first.
    name = path.stem if re.match(r"(?!gpkg|sqlite_)\w", path.stem, re.I) else f"layer {path.stem}"
    wkb = shapely.to_wkb(shapes, flavor="iso")
    write_features(
        path, name, fields, layer.crs, kind, wkb, id_field=layer.id_field, time_zones=layer.time_zones
    )


def _rows(fields: Mapping[str, Array], layer: PolygonLayer) -> Iterator[tuple[object, ...]]:
    """Python's own values, with None for null. A time that has a zone is text, which alone can state it."""
    for start in range(0, len(layer), _ROWS_AT_ONCE):
        some, columns = slice(start, start + _ROWS_AT_ONCE), []
        for name, values in fields.items():
            own = values[some]
            if own.dtype == np.float32:
                # By way of its shortest text, 0.1 does not turn into 0.10000000149.
                own = own.astype(str).astype(float)
            cells = (np.ma.masked_invalid(own) if own.dtype.kind == "f" else own).tolist()
            if name in layer.time_zones:
                cells = list(map(_zoned, cells, layer.time_zones[name][some].tolist()))
            columns.append(cells)
        yield from zip(*columns, strict=True)


def _zoned(time: datetime | None, flag: int) -> object:
    if time is None or not flag:
        return time
    return time.replace(tzinfo=timezone(timedelta(minutes=15 * (flag - UTC_FLAG)))).isoformat()


def _write_csv(path: Path, fields: Mapping[str, Array], layer: PolygonLayer) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(spreadsheet_text, fields))
        for row in _rows(fields, layer):
            writer.writerow([spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row])


def _write_excel(path: Path, fields: Mapping[str, Array], layer: PolygonLayer) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    book = Workbook(path, {"constant_memory": True, "tmpdir": path.parent})
    sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
    formats = {
        date: book.add_format({"num_format": "yyyy-mm-dd"}),
        datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
    }
    for column, (name, values) in enumerate(fields.items()):
        sheet.set_column(column, column, max(len(name) + 4, 20 if values.dtype.kind in "OM" else 10))
        sheet.write_string(0, column, name, bold)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(layer), len(fields) - 1)
    for number, row in enumerate(_rows(fields, layer), 1):
        for column, cell in enumerate(row):
            if isinstance(cell, bool):
                sheet.write_boolean(number, column, cell)
            elif isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < _EXCEL_LARGEST_INTEGER):
                sheet.write_number(number, column, cell)
            elif isinstance(cell, date) and cell.year > _EXCEL_FIRST_YEAR:
                sheet.write_datetime(number, column, cell, formats[type(cell)])
            elif cell is not None:
                # Text is never read as a formula, and an identifier that Excel would round is kept as text.
                sheet.write_string(number, column, str(cell))
    try:
        book.close()
    except FileCreateError as error:
        raise OSError(str(error)) from error
