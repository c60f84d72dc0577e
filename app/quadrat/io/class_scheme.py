"""A reusable list of classes, as CSV."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from quadrat.io.delimited import is_missing, read_sheet
from quadrat.io.labels.label_set import LabelClass, distinct_classes
from quadrat.io.outputs import from_spreadsheet_text, spreadsheet_text, staged
from quadrat.io.text import WHOLE_NUMBER
from quadrat.legend import MapClass, name_key
from quadrat.messages import QuadratError

_HEADINGS = {
    "name": ("name", "class", "label"),
    "code": ("code", "value", "id"),
    "colour": ("colour", "color"),
    "left out": ("left out", "left_out"),
}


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
    sheet = read_sheet(path)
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
    return distinct_classes(path, entries)[0], set(map(name_key, flagged))
