"""A validation sample's trip to the field and back."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import numpy as np

from quadrat.accuracy.design import MAX_SAMPLE_SIZE
from quadrat.accuracy.kinds import ReferenceSource
from quadrat.accuracy.sample import ValidationSample
from quadrat.arrays import Array, PixelIndices
from quadrat.io.exports.label_writer import read_points, write_points
from quadrat.io.exports.map_writer import GEOTIFF_SUFFIXES
from quadrat.io.grid import Grid
from quadrat.io.labels.fields import find_field
from quadrat.io.labels.formats import Format, format_of, label_file
from quadrat.io.labels.label_set import LabelOptions
from quadrat.legend import NO_CLASS, MapClass, name_key
from quadrat.messages import QuadratError
from quadrat.workflow.reporting.design_record import ALLOCATIONS, SOURCES, DesignRecord, Ground, is_record

# Data, so never translated: the file must read back in any language.
_NUMBER_FIELD, _CLASS_FIELD, _UNSURE_FIELD, _CANT_TELL = "number", "class", "unsure", "can't tell"
_STRATA_FIELD, _MAP_FIELD, _DESIGN_FIELD = "strata", "drawn_from", "design"
_NO = ("", "0", "no", "n", "false", "否")
STRATA_FILE = "validation_strata.tif"
"""What an export calls the strata of a project's sample."""


def means_cant_tell(name: str) -> bool:
    return name_key(name).replace("’", "'") in (_CANT_TELL, "cant tell", "cannot tell", "无法判断", "?", "？")


@dataclass(frozen=True)
class SampleOrigin:
    """What a sample's file says of the map that it was drawn from, and of its answers."""

    map_name: str
    source: ReferenceSource = ReferenceSource.UNSTATED
    strata_file: str = STRATA_FILE
    zero_is_class: bool = False


def write_sample(
    path: Path,
    sample: ValidationSample,
    grid: Grid,
    classes: Sequence[MapClass],
    origin: SampleOrigin,
    answers: Mapping[int, int] | None = None,
    inputs: Iterable[Path] = (),
    unsure: Collection[int] = (),
) -> None:
    """A point a pixel, as .gpkg or .csv, with the answers so far.

    Each point carries the sample's design, so that `assess` can weigh it with no other file. Nothing that
    can be read in it tells the map's class.
    """
    names = {entry.code: entry.name for entry in classes} | {NO_CLASS: _CANT_TELL}
    given = {pixel: names.get(code) for pixel, code in (answers or {}).items()}
    fields = {
        _NUMBER_FIELD: np.arange(1, len(sample) + 1, dtype=np.int32),
        _CLASS_FIELD: np.array([given.get(pixel) for pixel in sample.pixels], object),
        _UNSURE_FIELD: np.array(["yes" if pixel in unsure else None for pixel in sample.pixels], object),
    }
    if sample.frame.by_confidence:
        fields[_STRATA_FIELD] = np.full(len(sample), origin.strata_file, object)
    fields[_MAP_FIELD] = np.full(len(sample), origin.map_name, object)
    records = _records(sample, grid, classes, origin, given)
    fields[_DESIGN_FIELD] = np.array([record.encode() for record in records], object)
    write_points(path, grid, np.array(sample.pixels, np.int64), fields, inputs)


def _records(
    sample: ValidationSample,
    grid: Grid,
    classes: Sequence[MapClass],
    origin: SampleOrigin,
    answered: Collection[int],
) -> Iterator[DesignRecord]:
    design, frame, class_sizes = sample.design, sample.frame, sample.frame.by_class().sizes
    frame_pixels, frame_area = sum(class_sizes.values()), frame.area
    grounds = {entry.code: Ground.LEFT_OUT for entry in classes if entry.left_out}
    grounds[NO_CLASS] = Ground.UNCLASSIFIED
    points = zip(sample.pixels, sample.strata, sample.mapped.tolist(), sample.pixel_areas, strict=True)
    for number, (pixel, stratum, code, pixel_area) in enumerate(points, 1):
        yield DesignRecord(
            number=number,
            size=len(sample),
            seed=design.seed % 2**64,
            allocation=ALLOCATIONS.index(design.allocation),
            minimum=int(np.clip(design.minimum, 0, MAX_SAMPLE_SIZE)),
            width=grid.width,
            height=grid.height,
            frame_pixels=frame_pixels,
            frame_area=frame_area,
            in_hectares=frame.in_hectares,
            zero_is_class=origin.zero_is_class,
            stratum=stratum,
            code=code,
            ground=grounds.get(code, Ground.CLASSIFIED),
            class_pixels=class_sizes[code],
            stratum_pixels=frame.strata[stratum].pixels,
            stratum_area=frame.strata[stratum].area,
            doubt=frame.strata[stratum].doubt or 0,
            pixel_area=pixel_area,
            source=SOURCES.index(origin.source if pixel in answered else ReferenceSource.UNSTATED),
            of_parcels=frame.of_parcels,
        )


@dataclass(frozen=True)
class SampleFile:
    """The rows of a file that Quadrat wrote a sample to, answered or not."""

    path: Path
    pixels: PixelIndices
    fields: dict[str, Array]
    """All but those that describe the design."""
    designs: list[str]
    """Each row's record. It is empty for a file of version 0.2, or one that has lost that field."""
    drawn_from: str
    strata_file: str | None
    """The name of the strata's raster, if they are not just the map's classes."""

    @property
    def has_answers(self) -> bool:
        """Whether anything was entered, in the field for the class or in one that the interpreter added."""
        given = set(map(name_key, self.fields)) - {_NUMBER_FIELD, _UNSURE_FIELD, "row", "column"}
        return any(any(_texts(self.fields, name)) for name in given)

    @property
    def unsure(self) -> Array:
        return _marked_unsure(self.fields, len(self.pixels))


def read_sample_file(path: Path, grid: Grid, options: LabelOptions) -> SampleFile | None:
    """None for any other label file. What is wrong with one is left for the reader of labels to explain."""
    with suppress(QuadratError):
        path = label_file(path)
        if format_of(path) not in (Format.VECTOR, Format.DELIMITED):
            return None
        pixels, fields = read_points(path, grid, options)
        designs = _texts(fields, _DESIGN_FIELD)
        designs = designs if any(map(is_record, designs)) else []
        rasters = (name for name in _texts(fields, _STRATA_FIELD) if name.lower().endswith(GEOTIFF_SUFFIXES))
        strata_file = next((PureWindowsPath(name).name for name in rasters), None)
        if designs or strata_file or (_texts(fields, _NUMBER_FIELD) and _texts(fields, _UNSURE_FIELD)):
            drawn_from = next(filter(None, _texts(fields, _MAP_FIELD)), "")
            own = (_STRATA_FIELD, _MAP_FIELD, _DESIGN_FIELD)
            others = {name: values for name, values in fields.items() if name_key(name) not in own}
            return SampleFile(path, pixels, others, designs, drawn_from, strata_file)
    return None


def read_unsure(path: Path, grid: Grid) -> set[int]:
    """The pixels whose answers are marked as best guesses."""
    pixels, fields = read_points(path, grid)
    return set(pixels[_marked_unsure(fields, len(pixels))].tolist())


def _marked_unsure(fields: Mapping[str, Array], rows: int) -> Array:
    return np.array(
        [name_key(mark) not in _NO for mark in _texts(fields, _UNSURE_FIELD) or [""] * rows], bool
    )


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
        raise no_answers(path)
    return answers


def no_answers(path: Path) -> QuadratError:
    return QuadratError(
        "{path} holds no answers. Enter each point's class in the field “class”, and save the file.",
        path=path,
    )


def _texts(fields: Mapping[str, Array], wanted: str) -> list[str]:
    """The cells of the field of that name, in any letter case; none if there is no such field."""
    columns = [values for name, values in fields.items() if name_key(name) == wanted]
    return [_text(cell) for cell in columns[0].tolist()] if columns else []


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return "" if np.isnan(cell) else f"{cell:.12g}"
    return "" if cell is None else str(cell).strip()
