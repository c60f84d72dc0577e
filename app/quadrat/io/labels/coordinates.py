"""Labels from a table of positions: map coordinates, longitude and latitude, or rows and columns."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.io.delimited import Sheet, is_missing, read_sheet
from quadrat.io.grid import Grid
from quadrat.io.labels.angles import degrees_in
from quadrat.io.labels.fields import UNLABELLED, read_classes
from quadrat.io.labels.image_field import rows_of_image
from quadrat.io.labels.label_set import LabelOptions
from quadrat.io.labels.periods import current_samples
from quadrat.io.labels.placing import OUTSIDE, Marks, most_inside, pixels_at
from quadrat.io.outputs import from_spreadsheet_text
from quadrat.io.text import WHOLE_NUMBER
from quadrat.messages import Message, QuadratError

_DEGREES = "EPSG:4326"
_OF = "(map|point|plot|sample|location|cent(er|re)|gps|utm|coord|decimal)?"
_MAP = (
    f"{_OF}(x(coord(inate)?)?|east(ing)?m?)|utme|x坐标",
    f"{_OF}(y(coord(inate)?)?|north(ing)?m?)|utmn|y坐标",
)
_GLOBE = (f"{_OF}(lon|long|lng|longitude)(dd|dms)?|经度|东经", f"{_OF}(lat|latitude)(dd|dms)?|纬度|北纬")
_CRS_HEADING = re.compile(r"(location_)?(srs|crs|epsg)", re.I)
_SHAPE_HEADING = re.compile(r"\.geo|wkt(_geom)?|(the_|sample_)?geom(etry)?", re.I)
_SHAPE = re.compile(
    r'\s*(\{.*"coordinates"\s*:[\s\[]*-?\d|(multi)?(point|linestring|polygon)[ zm]*\()', re.I | re.S
)
_FILE = ("col|column|sample|(file|pixel|image)x|列", "row|line|(file|pixel|image)y|行")


class PositionColumns(NamedTuple):
    """The headings of each pair, the one that runs across first."""

    map: tuple[str, str] | None
    globe: tuple[str, str] | None
    file: tuple[str, str] | None

    @classmethod
    def among(cls, headings: Iterable[str]) -> "PositionColumns":
        keys = {re.sub(r"[(\[].*|[\W_]", "", heading.lower()): heading for heading in headings}

        def pair(patterns: tuple[str, str]) -> tuple[str, str] | None:
            across, down = ([keys[key] for key in keys if re.fullmatch(word, key)] for word in patterns)
            return (across[0], down[0]) if across and down else None

        return cls(pair(_MAP), pair(_GLOBE), pair(_FILE))

    @property
    def headings(self) -> set[str]:
        return {heading for pair in self if pair for heading in pair}


def shape_column(sheet: Sheet) -> str | None:
    """The heading of a column of GeoJSON or WKT. Earth Engine writes one even with no shapes in it."""
    headings = filter(_SHAPE_HEADING.fullmatch, sheet.columns)
    return next((name for name in headings if any(map(_SHAPE.match, sheet.columns[name]))), None)


def has_positions(sheet: Sheet) -> bool:
    return any(PositionColumns.among(sheet.columns)) or shape_column(sheet) is not None


def read_label_sheet(path: Path, options: LabelOptions) -> Sheet:
    return read_sheet(path, options.encoding, options.layer, has_positions)


def other_fields(sheet: Sheet) -> dict[str, Array]:
    """All the columns but the positions, with text that was guarded against spreadsheets restored."""
    positions = PositionColumns.among(sheet.columns).headings | {
        ".geo",
        shape_column(sheet),
        _crs_column(sheet),
    }
    return {
        name: np.array([from_spreadsheet_text(cell) for cell in cells], object)
        if "'" in "".join(cells)
        else cells
        for name, cells in sheet.columns.items()
        if name not in positions
    }


def read_coordinates(sheet: Sheet, grid: Grid | None, options: LabelOptions) -> Marks:
    fields = other_fields(sheet)
    column = read_classes(sheet.path, fields, options.field)
    labelled = column.class_indices != UNLABELLED
    if grid is None:
        _positions(sheet)
        return Marks(column.classes, column.class_indices[labelled], notes=column.notes, unit="rows")
    pixels, notes = locate(sheet, grid, options.crs)
    # Points outside the image do not share a place.
    places = np.where(pixels == OUTSIDE, -np.arange(1, len(pixels) + 1), pixels)
    current, of_other_dates = current_samples(sheet.path, fields, places, options)
    current = current & rows_of_image(fields, options.among_images, len(current))
    used = labelled & current
    return Marks(
        column.classes,
        column.class_indices[used],
        pixels[used],
        None if column.groups is None else column.groups[used],
        unanswered=int(np.count_nonzero(~labelled & current)),
        notes=(*column.notes, *notes, *of_other_dates),
    )


def locate(sheet: Sheet, grid: Grid, crs: str | None = None) -> tuple[Array, tuple[Message, ...]]:
    """Each row's pixel, or OUTSIDE."""
    on_map, on_globe, in_file = _positions(sheet)
    readings: list[tuple[Array, tuple[Message, ...]]] = []
    if in_file and not (grid.is_georeferenced and (on_map or (on_globe and grid.crs))):
        return pixels_at(grid, in_file[1], in_file[0]), ()
    if in_file and on_map and np.allclose(grid.to_map(in_file[1] + 0.5, in_file[0] + 0.5), on_map, 1e-11, 0):
        return pixels_at(grid, in_file[1], in_file[0]), ()
    if on_map and not grid.is_georeferenced:
        return pixels_at(grid, -on_map[1] if grid.hangs_below_axis(on_map[1]) else on_map[1], on_map[0]), ()
    if on_map:
        readings.append((_pixels_by_system(sheet, grid, *on_map, crs), ()))
    if on_globe and grid.crs:
        degrees = pixels_at(grid, *grid.to_pixel(*on_globe, _DEGREES if on_map else crs or _DEGREES))
        readings.append((degrees, ()))
    elif on_map and grid.crs and grid.crs.is_projected and not crs and not (np.abs(on_map) > 360).any():
        note = Message("The x and y columns were read as longitude and latitude (WGS 84).")
        readings.append((pixels_at(grid, *grid.to_pixel(*on_map, _DEGREES)), (note,)))
    if not readings:
        raise QuadratError(
            "{path} gives longitude and latitude, but the image has no coordinate system. "
            "Georeference the image, or give positions in columns named “row” and “column”.",
            path=sheet.path,
        )
    pixels, notes = readings[most_inside([pixels for pixels, _ in readings])]
    if (pixels == OUTSIDE).all():
        raise QuadratError(
            "All the points in {path} lie outside the image. Check that x and y are not swapped, and name "
            "their coordinate system (--crs). Pixel positions go in columns named “row” and “column”.",
            path=sheet.path,
        )
    return pixels, notes


def _positions(sheet: Sheet) -> list[tuple[Array, Array] | None]:
    """The numbers in each of the `PositionColumns`."""
    found = PositionColumns.among(sheet.columns)

    def numbers(heading: str, hemispheres: str) -> Array:
        is_angle = heading in (found.globe or ()) or "°" in "".join(sheet.columns[heading][:100])
        values = degrees_in(sheet, heading, hemispheres) if is_angle else sheet.numbers(heading)
        return np.where(np.isinf(values), np.nan, values)

    return [pair and (numbers(pair[0], "EW"), numbers(pair[1], "NS")) for pair in found]


def _crs_column(sheet: Sheet) -> str | None:
    return next(filter(_CRS_HEADING.fullmatch, sheet.columns), None)


def _pixels_by_system(sheet: Sheet, grid: Grid, x: Array, y: Array, crs: str | None) -> Array:
    """Collect Earth names a coordinate system in each row."""
    if crs or (heading := _crs_column(sheet)) is None:
        return pixels_at(grid, *grid.to_pixel(x, y, crs))
    pixels = np.full(len(x), OUTSIDE, np.int64)
    for cell in set(sheet.columns[heading]):
        rows, system = sheet.columns[heading] == cell, None if is_missing(cell) else cell.strip()
        if system:
            system = f"EPSG:{code[1]}" if (code := WHOLE_NUMBER.fullmatch(system)) else system
            if not is_crs(system):
                raise QuadratError(
                    "{path}, line {line}: “{value}” is not a known coordinate system. "
                    "Write its code, such as EPSG:4326, or name one for the whole file (--crs).",
                    path=sheet.path,
                    line=sheet.lines[rows][0],
                    value=cell[:60],
                )
        pixels[rows] = pixels_at(grid, *grid.to_pixel(x[rows], y[rows], system))
    return pixels


def is_crs(text: str) -> bool:
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    try:
        CRS.from_user_input(text)
    except CRSError:
        return False
    return True
