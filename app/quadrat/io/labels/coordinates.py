"""Labels from a CSV file of positions: map coordinates, longitude and latitude, or rows and columns."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.io.delimited import Sheet
from quadrat.io.grid import Grid
from quadrat.io.labels.fields import UNLABELLED, read_classes
from quadrat.io.labels.label_set import LabelOptions
from quadrat.io.labels.placing import OUTSIDE, Marks, most_inside, pixels_at
from quadrat.io.outputs import from_spreadsheet_text
from quadrat.messages import Message, QuadratError

_DEGREES = "EPSG:4326"
_MAP = (
    "(map|point|utm|coord)?x(coord(inate)?)?|east(ing)?m?",
    "(map|point|utm|coord)?y(coord(inate)?)?|north(ing)?m?",
)
_GLOBE = ("(decimal)?(lon|long|lng|longitude)(dd)?|经度", "(decimal)?(lat|latitude)(dd)?|纬度")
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


def other_fields(sheet: Sheet) -> dict[str, Array]:
    """All the columns but the positions, with text that was guarded against spreadsheets restored."""
    positions = PositionColumns.among(sheet.columns).headings
    return {
        name: np.array([from_spreadsheet_text(cell) for cell in cells], object)
        if "'" in "".join(cells)
        else cells
        for name, cells in sheet.columns.items()
        if name not in positions
    }


def read_coordinates(sheet: Sheet, grid: Grid | None, options: LabelOptions) -> Marks:
    column = read_classes(sheet.path, other_fields(sheet), options.field)
    labelled = column.class_indices != UNLABELLED
    if grid is None:
        for heading in PositionColumns.among(sheet.columns).headings:
            sheet.numbers(heading)
        return Marks(column.classes, column.class_indices[labelled], notes=column.notes, unit="rows")
    pixels, notes = locate(sheet, grid, options.crs)
    return Marks(
        column.classes,
        column.class_indices[labelled],
        pixels[labelled],
        None if column.groups is None else column.groups[labelled],
        unanswered=int(np.count_nonzero(~labelled)),
        notes=(*column.notes, *notes),
    )


def locate(sheet: Sheet, grid: Grid, crs: str | None = None) -> tuple[Array, tuple[Message, ...]]:
    """Each row's pixel, or OUTSIDE."""
    found = PositionColumns.among(sheet.columns)

    def numbers(heading: str) -> Array:
        values = sheet.numbers(heading)
        return np.where(np.isinf(values), np.nan, values)

    on_map, on_globe, in_file = (pair and (numbers(pair[0]), numbers(pair[1])) for pair in found)
    readings: list[tuple[Array, tuple[Message, ...]]] = []
    if in_file and not (grid.is_georeferenced and (on_map or (on_globe and grid.crs))):
        return pixels_at(grid, in_file[1], in_file[0]), ()
    if in_file and on_map and np.allclose(grid.to_map(in_file[1] + 0.5, in_file[0] + 0.5), on_map, 1e-11, 0):
        return pixels_at(grid, in_file[1], in_file[0]), ()
    if on_map and not grid.is_georeferenced:
        return pixels_at(grid, -on_map[1] if grid.hangs_below_axis(on_map[1]) else on_map[1], on_map[0]), ()
    if on_map:
        readings.append((pixels_at(grid, *grid.to_pixel(*on_map, crs)), ()))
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
