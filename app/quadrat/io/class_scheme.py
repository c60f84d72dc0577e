"""A reusable list of classes, as a table or as another program's legend."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from quadrat.io.backgrounds import is_no_class
from quadrat.io.delimited import is_missing, read_sheet
from quadrat.io.labels.coordinates import has_positions
from quadrat.io.labels.label_set import LabelClass, distinct_classes
from quadrat.io.labels.vector_style import qgis_categories
from quadrat.io.legends import LEGEND_SUFFIXES, PICTURE_SUFFIXES, colour_map, qgis_legend
from quadrat.io.offline import local_file
from quadrat.io.outputs import from_spreadsheet_text, spreadsheet_text, staged
from quadrat.io.text import WHOLE_NUMBER, read_text
from quadrat.legend import MapClass, hex_colour, name_key
from quadrat.messages import QuadratError

_HEADINGS = {
    "name": ("name", "class", "label", "class_name"),
    "code": ("code", "value", "id"),
    "colour": ("colour", "color"),
    "left out": ("left out", "left_out"),
}
_LEVELS = (("r", "g", "b"), ("red", "green", "blue"))
_TOOLS_LISTS = ("labelmap.txt", "label_colors.txt", "class_dict.csv", "label_names.txt", "class_names.txt")
_RGB = r"(?P<r>\d{1,3})[\s,]+(?P<g>\d{1,3})[\s,]+(?P<b>\d{1,3})"
_COLOUR_LINES = (re.compile(rf"(?P<name>[^:]+):\s*{_RGB}\s*(:.*)?"), re.compile(rf"{_RGB}\s+(?P<name>\D.*)"))


def write_scheme(path: Path, classes: Sequence[MapClass], inputs: Iterable[Path] = ()) -> None:
    with staged(path, inputs=inputs) as [draft], draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["code", "name", "colour", "left_out"])
        for entry in classes:
            writer.writerow(
                [entry.value, spreadsheet_text(entry.name), entry.colour, "yes" if entry.left_out else "no"]
            )


def read_scheme(path: Path) -> tuple[Sequence[LabelClass], set[str]]:
    """The classes, and the name keys of those to leave out of the map. Only the names are required."""
    path = local_file(path)
    entries, left_out = _listed(path)
    return distinct_classes(path, entries)[0], left_out


def read_legend_classes(path: Path) -> Sequence[LabelClass]:
    """Every entry of a scheme, also where several values share a name."""
    return _listed(local_file(path))[0]


def scheme_beside(mask: Path) -> Path | None:
    """The list of classes that an annotation tool writes beside a mask, or above its folder of masks."""
    if mask.suffix.lower() not in PICTURE_SUFFIXES:
        return None
    candidates = (folder / name for folder in mask.parents[:2] for name in _TOOLS_LISTS)
    return next((file for file in candidates if file.is_file()), None)


def _listed(path: Path) -> tuple[list[LabelClass], set[str]]:
    if _is_legend(path):
        return _listed_in_legend(path), set()
    if path.suffix.lower() == ".txt" and (entries := _listed_by_tool(path)):
        return entries, set()
    return _listed_in_table(path)


def _listed_by_tool(path: Path) -> list[LabelClass]:
    """CVAT's `name:r,g,b::`, CamVid's `r g b name`, or LabelMe's names alone; empty for any other text."""
    lines = [line.strip() for line in read_text(path).splitlines()]
    lines = [line for line in lines if line and not line.startswith("#")]
    found = [next(filter(None, (each.fullmatch(line) for each in _COLOUR_LINES)), None) for line in lines]
    is_from_tool = path.name.lower() in _TOOLS_LISTS
    if any(found) or (is_from_tool and any(":" in line for line in lines)):
        if None in found:
            raise QuadratError(
                "{path}: “{line}” gives no class and colour. Write it as water:0,0,255, or remove it.",
                path=path,
                line=lines[found.index(None)][:60],
            )
        return [
            LabelClass(each["name"].strip(), hex_colour(min(int(level), 255) for level in each.group(*"rgb")))
            for each in filter(None, found)
        ]
    if not is_from_tool:
        return []
    names = [line for line in lines if line != "__ignore__"]
    return [LabelClass(name, value=value) for value, name in enumerate(names)]


def _is_legend(path: Path) -> bool:
    """QGIS exports a colour map as text."""
    suffix = path.suffix.lower()
    return suffix in LEGEND_SUFFIXES or (suffix == ".txt" and "INTERPOLATION:" in read_text(path))


def _listed_in_legend(path: Path) -> list[LabelClass]:
    is_style = path.suffix.lower() == ".qml"
    legend = qgis_legend(path) if is_style else colour_map(path)
    entries = (qgis_categories(path)[1] if is_style else []) or [
        LabelClass(legend.names.get(value, str(value)), legend.colours.get(value), value)
        for value in sorted({*legend.names, *legend.colours})
        if value or not is_no_class(legend.names.get(value, ""), 0)
    ]
    if not entries:
        raise QuadratError(
            "{path} lists no classes. Save a style with a colour for each value, paletted or categorised.",
            path=path,
        )
    return entries


def _listed_in_table(path: Path) -> tuple[list[LabelClass], set[str]]:
    sheet = read_sheet(path, is_wanted=lambda sheet: not has_positions(sheet))
    found = {
        meaning: next((heading for heading in sheet.columns if name_key(heading) in headings), None)
        for meaning, headings in _HEADINGS.items()
    }
    if found["name"] is None:
        raise QuadratError("{path} has no column of class names. Head that column “name”.", path=path)
    names, codes, colours, left_out = (
        [str(cell).strip() for cell in sheet.columns[heading]] if heading else [""] * len(sheet.lines)
        for heading in found.values()
    )
    names = [from_spreadsheet_text(name) for name in names]
    headings = {name_key(heading): heading for heading in sheet.columns}
    for levels in _LEVELS:
        if not found["colour"] and set(levels) <= headings.keys():
            rgb = np.column_stack([sheet.numbers(headings[level]) for level in levels])
            colours = [hex_colour(row.clip(0, 255)) if np.isfinite(row).all() else "" for row in rgb]
    numbers = [WHOLE_NUMBER.fullmatch(code) for code in codes]
    for line, code, number, colour in zip(sheet.lines, codes, numbers, colours, strict=True):
        if not (number or is_missing(code)):
            raise QuadratError(
                "Line {line} of {path} has the code “{code}”. Write a whole number, or leave it empty.",
                line=line,
                path=path,
                code=code,
            )
        if not re.fullmatch("(#[0-9a-fA-F]{6})?", colour):
            raise QuadratError(
                "Line {line} of {path} has the colour “{colour}”. Write it as #rrggbb, or leave it empty.",
                line=line,
                path=path,
                colour=colour,
            )
    entries = (
        LabelClass(name, colour.lower() or None, int(number[1]) if number else None)
        for name, number, colour in zip(names, numbers, colours, strict=True)
        if name
    )
    flagged = (
        name for name, flag in zip(names, left_out, strict=True) if flag.lower() in ("yes", "true", "1")
    )
    return list(entries), set(map(name_key, flagged))
