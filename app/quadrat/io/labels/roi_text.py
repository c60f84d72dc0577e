"""ENVI's ROI text in its three layouts: Classic, Classic rearranged, and ENVI 5."""

import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.io.labels.label_set import LabelClass, distinct_classes
from quadrat.io.rasters.limits import MAX_PIXELS
from quadrat.io.text import read_text
from quadrat.legend import hex_colour
from quadrat.messages import QuadratError

SIGNATURE = re.compile(r'^[;#" \t]*(number\s+of\s+rois|roi\s+name)\s*:', re.I | re.M)

# Any line that is not a row of numbers. The leading line break lets the search skip ahead quickly.
_OTHER_LINE = re.compile(r'\n(?![ \t"]*(?:[-+]?(?:[.,]?\d|nan\b|inf\b)))([^\n]*)', re.I)
_KEY = re.compile(
    r"[;#\s]*(number\s+of\s+rois|file\s+dimensions?|roi\s+(?:name|rgb\s+value|npts|class\s+code))\s*:(.*)",
    re.I,
)
_COLUMN = re.compile(
    r"(?:file|map)[ _]?[xy]|lat(?:itude)?\b|lon(?:gitude)?\b|b(?:and ?)?\d+|\bid\b|\b[xy]\b|[^\s,;|\"]+"
)
_POSITION_COLUMNS = {"id", "x", "y", "filex", "filey", "mapx", "mapy", "lat", "lon"}
# A spreadsheet pads every line to the same number of cells.
_PADDED = re.compile(r'^[;#" \t]*roi npts\s*:\s*\d+ *"?([,;\t])', re.I | re.M)
_WHOLE_NUMBER = re.compile(r"\d{1,18}")


@dataclass(frozen=True)
class RoiText:
    classes: tuple[LabelClass, ...]
    class_indices: Array
    size: tuple[int, int] | None
    """Width and height of the image that the ROIs were drawn on."""
    positions: Array | None
    """(points, 2): column and row, from 0."""
    map_positions: Array | None
    """(points, 2): x and y of each pixel's upper-left corner."""
    degrees: Array | None
    """(points, 2): longitude and latitude."""
    spectra: Array | None


@dataclass
class _Roi:
    name: str
    colour: str | None = None
    code: int | None = None
    points: int | None = None
    rows_below: int = 0


class _Rows(NamedTuple):
    first_line: int
    text: str


def parse_roi_text(path: Path, encoding: str | None = None) -> RoiText:
    text = read_text(path, encoding).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    rois, stated, names, blocks = _split(path, f"\n{text}\n")
    _check_counts(path, rois, stated.get("number of rois"))
    classes, class_of_roi = distinct_classes(path, (LabelClass(r.name, r.colour, r.code) for r in rois))
    counts = np.array([roi.points for roi in rois])
    table = _numbers(path, blocks)
    if not names:
        raise QuadratError(
            "{path} does not name its columns. Above the first row of numbers, add a line such as "
            "“; ID X Y B1 B2”, or export the ROIs from ENVI again.",
            path=path,
        )
    placed = {name: column for column, name in enumerate(names) if name in _POSITION_COLUMNS}
    # Bands with names of their own cannot be counted from the column line, as the names may hold spaces.
    own_names = not all(map(_is_known, names)) and max(placed.values(), default=-1) < len(placed)
    if not (len(placed) < table.shape[1] if own_names else len(names) == table.shape[1]):
        raise QuadratError(
            "{path} names {named} columns, but its rows hold {found} values. Export the ROIs again.",
            path=path,
            named=len(names),
            found=table.shape[1],
        )
    if "id" in placed:
        _check_restarts(path, table[:, placed["id"]], counts)

    def pair(x: str, y: str) -> Array | None:
        return table[:, [placed[x], placed[y]]] if x in placed and y in placed else None

    size = _size(path, stated.get("file dimension"))
    positions = pair("filex", "filey")
    if positions is None and (from_one := pair("x", "y")) is not None:
        positions = from_one - 1
    with np.errstate(over="ignore"):
        spectra = np.delete(table, list(placed.values()), axis=1).astype(np.float32)
    return RoiText(
        classes,
        np.repeat(class_of_roi, counts),
        size,
        None if positions is None else _whole_positions(path, positions),
        pair("mapx", "mapy"),
        pair("lon", "lat"),
        spectra if spectra.size else None,
    )


def names_bands(start: str) -> bool:
    """Whether the start of an ROI file names any column beside the positions."""
    return any(set(_column_names(line)) - _POSITION_COLUMNS for line in start.splitlines()[:2000])


def _split(path: Path, text: str) -> tuple[list[_Roi], dict[str, str], list[str], list[_Rows]]:
    """The ROIs, the file's own statements, the column names, and the blocks of rows between comments."""
    rois: list[_Roi] = []
    stated: dict[str, str] = {}
    names: list[str] = []
    blocks: list[_Rows] = []
    padded = _PADDED.search(text, 0, 100_000)
    line_number = end = 0
    for other in _OTHER_LINE.finditer(text):
        if other.start() > end:
            rows = text.count("\n", end, other.start())
            if rois:
                blocks.append(_Rows(line_number + 1, text[end + 1 : other.start()]))
                rois[-1].rows_below += rows
            line_number += rows
        line_number, end = line_number + 1, other.end()
        line = other[1].rstrip(padded[1] + " ") if padded else other[1].strip()
        if line.startswith('"'):
            line = re.sub(r'"((?:[^"]|"")*)"', lambda cell: cell[1].replace('""', '"'), line)
        if not (entry := _KEY.match(line)):
            names = max(names, _column_names(line), key=lambda found: sum(map(_is_known, found)))
            continue
        key, value = " ".join(entry[1].lower().split()), entry[2].strip()
        numbers = [int(number) for number in _WHOLE_NUMBER.findall(value)]
        if key == "roi name":
            rois.append(_Roi(value or f"ROI {len(rois) + 1}"))
        elif not key.startswith("roi"):
            stated[key.replace("dimensions", "dimension")] = value
        elif not rois or (key == "roi npts" and rois[-1].points is not None):
            raise QuadratError(
                "{path}, line {line}: an ROI has no “ROI name” line. Add it, or export the ROIs again.",
                path=path,
                line=line_number,
            )
        elif key == "roi npts":
            rois[-1].points = _count(value)
        elif key == "roi class code":
            rois[-1].code = _count(value)
        elif len(numbers) == 3 and max(numbers) <= 255:
            rois[-1].colour = hex_colour(numbers)
    return rois, stated, names, blocks


def _count(value: str) -> int | None:
    digits = re.sub(r"[,.' ](?=\d{3}\b)", "", value)
    return int(digits) if _WHOLE_NUMBER.fullmatch(digits) else None


def _column_names(line: str) -> list[str]:
    """Empty for prose."""
    words = [re.sub("[ _]", "", word) for word in _COLUMN.findall(line.lower().lstrip("#;"))]
    names = [{"latitude": "lat", "longitude": "lon"}.get(word, word) for word in words]
    return names if all(map(_is_known, names[:2])) else []


def _is_known(name: str) -> bool:
    return name in _POSITION_COLUMNS or re.fullmatch(r"b(and)?\d+", name) is not None


def _check_counts(path: Path, rois: list[_Roi], stated: str | None) -> None:
    if stated is not None and _count(stated) != len(rois):
        raise QuadratError(
            "{path} announces {stated} ROIs but describes {found}. It is cut short or was edited: "
            "export the ROIs again.",
            path=path,
            stated=stated,
            found=len(rois),
        )
    if uncounted := [roi.name for roi in rois if roi.points is None]:
        raise QuadratError(
            "{path} does not say how many points “{name}” has. Add its “ROI npts” line, or export it again.",
            path=path,
            name=uncounted[0],
        )
    expected, found = sum(roi.points or 0 for roi in rois), sum(roi.rows_below for roi in rois)
    if expected != found:
        raise QuadratError(
            "The ROI counts in {path} do not add up: its “ROI npts” lines promise {expected:,} points, "
            "but it holds {found:,}. It is cut short or was edited: export the ROIs again.",
            path=path,
            expected=expected,
            found=found,
        )
    if not found:
        raise QuadratError("{path} holds no ROI points. Export the ROIs again, with their points.", path=path)
    if any(roi.rows_below for roi in rois[:-1]):
        for roi in rois:
            if roi.rows_below != roi.points:
                raise QuadratError(
                    "The ROI counts in {path} do not add up: “{name}” should have {expected:,} points, "
                    "but has {found:,}. Correct its “ROI npts” line, or export the ROIs again.",
                    path=path,
                    name=roi.name,
                    expected=roi.points,
                    found=roi.rows_below,
                )


def _check_restarts(path: Path, identifiers: Array, counts: Array) -> None:
    """IDs start again with each ROI, which shows up wrong counts even where their total is right."""
    restarts = np.flatnonzero(identifiers[1:] == 1) + 1
    if not np.isin(restarts, np.cumsum(counts)).all() and identifiers[0] == 1:
        raise QuadratError(
            "The ROI counts in {path} do not add up: its ID column starts again in other places than its "
            "“ROI npts” lines say. Its rows were sorted or edited: export the ROIs again.",
            path=path,
        )


def _numbers(path: Path, blocks: list[_Rows]) -> Array:
    body = "\n".join(block.text for block in blocks)
    first = body[: body.find("\n")] if "\n" in body else body
    # Commas are decimal where something else parts the values: a semicolon, a bar, or white space.
    decimal_comma = bool(re.search(r"[;|]|\d\"?\s+\"?[-+\d]|,\s+-?\d+,\d+(,\s|\s*$)", first))

    def spaced(text: str) -> str:
        if not decimal_comma and '"' in text:
            text = re.sub(r'"[^"\n]*"', lambda cell: cell[0].replace(",", "."), text)
        for mark in (";", "|", '"', ", "):
            text = text.replace(mark, " ")
        return text.replace(",", "." if decimal_comma else " ")

    try:
        return np.loadtxt(io.StringIO(spaced(body)), comments=None, ndmin=2)
    except ValueError as error:
        width = len(spaced(first).split())
        line_number, line = next(
            (number, line)
            for block in blocks
            for number, line in enumerate(block.text.split("\n"), block.first_line)
            if not _is_row(spaced(line), width)
        )
        raise QuadratError(
            "{path}, line {line}: “{text}” is not a row of {count} numbers like the first. "
            "The file is cut short or was edited: correct the line, or export the ROIs again.",
            path=path,
            line=line_number,
            text=" ".join(line.split())[:60],
            count=width,
        ) from error


def _is_row(line: str, width: int) -> bool:
    try:
        return np.loadtxt([line], comments=None).size == width
    except ValueError:
        return False


def _size(path: Path, stated: str | None) -> tuple[int, int] | None:
    if stated is None:
        return None
    sides = [_count(side.strip()) or 0 for side in re.split("[x×X]", stated)][:2]
    if len(sides) != 2 or not 0 < sides[0] * sides[1] <= MAX_PIXELS:
        raise QuadratError(
            "{path} gives its image's size as “{stated}”. Correct the “File Dimension” line to "
            "columns x rows, within the limit of {limit:,} pixels.",
            path=path,
            stated=stated,
            limit=MAX_PIXELS,
        )
    return sides[0], sides[1]


def _whole_positions(path: Path, positions: Array) -> Array:
    if not ((np.abs(positions) < MAX_PIXELS) & (positions == np.floor(positions))).all():
        raise QuadratError(
            "The X and Y columns of {path} are not whole pixel numbers. Name map coordinates "
            "“Map X” and “Map Y”, or export the ROIs again.",
            path=path,
        )
    return positions.astype(np.int64)
