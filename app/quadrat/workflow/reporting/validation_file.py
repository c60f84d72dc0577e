"""A validation sample's trip to the field and back."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath

import numpy as np

from quadrat.accuracy.sample import ValidationSample
from quadrat.arrays import Array
from quadrat.io.exports.label_writer import read_points, write_points
from quadrat.io.exports.map_writer import GEOTIFF_SUFFIXES
from quadrat.io.grid import Grid
from quadrat.io.labels.fields import find_field
from quadrat.legend import NO_CLASS, MapClass, name_key
from quadrat.messages import QuadratError

# Data, so never translated: the file must read back in any language.
_CLASS_FIELD, _UNSURE_FIELD, _STRATA_FIELD, _CANT_TELL = "class", "unsure", "strata", "can't tell"
_NO = ("", "0", "no", "n", "false", "否")
STRATA_FILE = "validation_strata.tif"
"""What an export calls the strata of a project's sample."""


def means_cant_tell(name: str) -> bool:
    return name_key(name).replace("’", "'") in (_CANT_TELL, "cant tell", "cannot tell", "无法判断", "?", "？")


def write_sample(
    path: Path,
    sample: ValidationSample,
    grid: Grid,
    classes: Sequence[MapClass],
    answers: Mapping[int, int] | None = None,
    inputs: Iterable[Path] = (),
    unsure: Collection[int] = (),
    strata_file: str = STRATA_FILE,
) -> None:
    """A point a pixel, as .gpkg or .csv, with the answers so far. Nothing in it tells the map's class.

    If the strata are not the map's classes it names their raster, so that they cannot be forgotten.
    """
    names = {entry.code: entry.name for entry in classes} | {NO_CLASS: _CANT_TELL}
    given = {pixel: names.get(code) for pixel, code in (answers or {}).items()}
    fields = {
        "number": np.arange(1, len(sample) + 1, dtype=np.int32),
        _CLASS_FIELD: np.array([given.get(pixel) for pixel in sample.pixels], object),
        _UNSURE_FIELD: np.array(["yes" if pixel in unsure else None for pixel in sample.pixels], object),
    }
    if sample.frame.by_confidence:
        fields[_STRATA_FIELD] = np.full(len(sample), strata_file, object)
    write_points(path, grid, np.array(sample.pixels, np.int64), fields, inputs)


def strata_named_in(path: Path, grid: Grid) -> str | None:
    """The file name of the strata, if this is a sample that Quadrat drew from other strata than classes."""
    if path.suffix.lower() not in (".gpkg", ".csv", ".shp", ".geojson"):
        return None
    # Any other label file may be anything that this reader refuses.
    with suppress(QuadratError):
        names = {_text(cell) for cell in _column(read_points(path, grid)[1], _STRATA_FIELD)}
        return next(
            (PureWindowsPath(name).name for name in names if name.lower().endswith(GEOTIFF_SUFFIXES)), None
        )
    return None


def read_unsure(path: Path, grid: Grid) -> set[int]:
    """The pixels whose answers are marked as best guesses."""
    pixels, fields = read_points(path, grid)
    marks = zip(pixels.tolist(), _column(fields, _UNSURE_FIELD), strict=False)
    return {pixel for pixel, mark in marks if name_key(_text(mark)) not in _NO}


def read_answers(
    path: Path, sample: ValidationSample, grid: Grid, classes: Sequence[MapClass]
) -> dict[int, int]:
    """Codes by pixel, with 0 for "can't tell". A class may be given by its name or its code."""
    pixels, fields = read_points(path, grid)
    cells = fields[find_field(path, fields, _CLASS_FIELD)].tolist()
    codes = {str(entry.value): entry.code for entry in classes}
    codes |= {name_key(entry.name): entry.code for entry in classes}
    in_sample = set(sample.pixels)
    answers: dict[int, int] = {}
    for number, (pixel, cell) in enumerate(zip(pixels.tolist(), cells, strict=True), 1):
        if not (text := _text(cell)):
            continue
        code = codes.get(name_key(text), NO_CLASS if means_cant_tell(text) else None)
        if code is None:
            raise QuadratError(
                "Point {number} of {path} has the class “{name}”, which the project lacks. "
                "Correct its spelling, or add that class to the project first.",
                number=number,
                path=path,
                name=text[:80],
            )
        if pixel not in in_sample:
            raise QuadratError(
                "Point {number} of {path} does not lie on a pixel of this validation sample. Check that it "
                "is this sample's file. If the point was moved or added, move it back or clear its class.",
                number=number,
                path=path,
            )
        if answers.setdefault(pixel, code) != code:
            raise QuadratError(
                "Point {number} of {path} repeats an earlier point with another class. Delete one of them.",
                number=number,
                path=path,
            )
    if not answers:
        raise QuadratError(
            "{path} holds no answers. Enter each point's class in the field “class”, and save the file.",
            path=path,
        )
    return answers


def _column(fields: Mapping[str, Array], wanted: str) -> list[object]:
    return next((values.tolist() for name, values in fields.items() if name_key(name) == wanted), [])


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return "" if np.isnan(cell) else f"{cell:.12g}"
    return "" if cell is None else str(cell).strip()
