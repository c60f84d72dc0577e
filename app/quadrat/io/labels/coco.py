"""COCO annotations, as CVAT, Label Studio and Roboflow export them: polygons, boxes and run-length masks."""

import re
from pathlib import Path, PureWindowsPath

import msgspec
import numpy as np
import shapely

from quadrat.io.grid import Grid
from quadrat.io.labels.annotations import (
    Annotations,
    malformed,
    marks_of_annotations,
    outline_of,
    picture_key,
)
from quadrat.io.labels.label_set import LabelClass, LabelOptions, PictureNeeded
from quadrat.io.labels.placing import Marks
from quadrat.io.text import read_text
from quadrat.messages import Message
from quadrat.progress import Progress

# Roboflow renames photo.jpg to photo_jpg.rf.<hash>.jpg.
_ROBOFLOW_ENDING = re.compile(r"_[a-z]{3,4}\.rf\.\w+$")
_MOST_NAMES = 8


class _Picture(msgspec.Struct):
    id: int | str
    file_name: str = ""
    width: int | None = None
    height: int | None = None


class _Category(msgspec.Struct):
    id: int
    name: str


class _RunLengths(msgspec.Struct):
    size: tuple[int, int]
    """Rows and columns."""
    counts: list[int] | str
    """The lengths of runs down the columns, outside and inside the shape by turns."""


class _Annotation(msgspec.Struct):
    image_id: int | str
    category_id: int
    segmentation: list[list[float] | float] | _RunLengths | None = None
    bbox: list[float] | None = None


class _File(msgspec.Struct):
    images: list[_Picture]
    annotations: list[_Annotation]
    categories: list[_Category]


def read_coco(path: Path, grid: Grid | None, options: LabelOptions, progress: Progress) -> Marks:
    """The shapes of the picture that `options.layer` names, or else of the one with the image's name."""
    file = _decoded(path, options)
    is_survey = grid is None and not options.layer and len(file.images) != 1
    picture = _Picture("") if is_survey else _chosen(path, file.images, options)
    own = [each for each in file.annotations if is_survey or str(each.image_id) == str(picture.id)]
    classes = {
        each.id: LabelClass(each.name.strip() or str(each.id), value=each.id) for each in file.categories
    }
    try:
        drawn = [
            (classes.get(each.category_id, LabelClass(str(each.category_id))), _geometry(each, picture))
            for each in sorted(own, key=lambda each: each.category_id)
        ]
    except (ValueError, TypeError, OverflowError, shapely.errors.GEOSException) as error:
        raise malformed(path, "COCO", error) from error
    boxes = sum(not each.segmentation for each in own)
    note = Message(
        "Shapes that are only boxes, and so label the ground around their object too: {n:,}.", n=boxes
    )
    size = (picture.width, picture.height) if picture.width and picture.height else None
    found = Annotations(picture.file_name, size, drawn, (note,) * bool(boxes))
    return marks_of_annotations(path, found, grid, options, progress)


def picture_keys(path: Path, options: LabelOptions) -> set[str]:
    """The `picture_key` of every picture that the file labels."""
    return {key for picture in _decoded(path, options).images for key in _keys_of(picture)}


def _decoded(path: Path, options: LabelOptions) -> _File:
    try:
        return msgspec.json.decode(read_text(path, options.encoding), type=_File, strict=False)
    except msgspec.MsgspecError as error:
        raise malformed(path, "COCO", error) from error


def _keys_of(picture: _Picture) -> set[str]:
    return {key := picture_key(picture.file_name), _ROBOFLOW_ENDING.sub("", key)}


def _chosen(path: Path, pictures: list[_Picture], options: LabelOptions) -> _Picture:
    if len(pictures) == 1 and not options.layer:
        return pictures[0]
    wanted = [options.layer] if options.layer else options.image_names
    keys = set(map(picture_key, wanted))
    # The surest reading of a name comes first: the whole of it, then without its folder or its ending.
    for matching in (
        [each for each in pictures if each.file_name in wanted],
        [each for each in pictures if PureWindowsPath(each.file_name).name in wanted],
        [each for each in pictures if _keys_of(each) & keys],
    ):
        if len(matching) == 1:
            return matching[0]
    names = [each.file_name for each in matching or pictures]
    raise PictureNeeded(
        "{path} labels {count:,} pictures, and their names do not show which is this image. "
        "Name it (--layer) as the file does: {names}.",
        path=path,
        count=len(pictures),
        names=", ".join(names[:_MOST_NAMES] + ["…"] * (len(names) > _MOST_NAMES)),
    ).offering(names)


def _geometry(annotation: _Annotation, picture: _Picture) -> shapely.Geometry:
    segmentation = annotation.segmentation
    if isinstance(segmentation, _RunLengths):
        return _outline_of_runs(segmentation, picture)
    if segmentation:
        # Some tools write a single polygon without the list around it.
        rings = segmentation if isinstance(segmentation[0], list) else [segmentation]
        corners = [np.array(ring, float).reshape(-1, 2) for ring in rings]
        return shapely.GeometryCollection(
            [shapely.Polygon(each) if len(each) > 2 else shapely.MultiPoint(each) for each in corners]
        )
    left, top, width, height = annotation.bbox or []
    return shapely.box(left, top, left + width, top + height)


def _outline_of_runs(runs: _RunLengths, picture: _Picture) -> shapely.Geometry:
    height, width = runs.size
    lengths = np.array(_unpacked(runs.counts) if isinstance(runs.counts, str) else runs.counts, np.int64)
    if lengths.sum() != height * width or lengths.min() < 0 or (picture.height or height) != height:
        raise ValueError(f"counts ≠ {picture.height or height} x {picture.width or width}")
    ends = np.cumsum(lengths)[: len(lengths) // 2 * 2]
    if not len(ends) or ends[0] == ends[-1]:
        return shapely.MultiPolygon()
    # Only the columns that the shape reaches are unpacked.
    first, beyond = ends[0] // height, -(-ends[-1] // height)
    spans = np.diff(ends, prepend=first * height, append=beyond * height)
    columns = np.repeat(np.arange(len(spans)) % 2 == 1, spans).reshape(-1, height)
    return outline_of(np.ascontiguousarray(columns.T), 0, int(first))


def _unpacked(text: str) -> list[int]:
    """The run lengths of COCO's compressed form.

    Each character, less 48, holds five bits of a signed number, the lowest first, and a sixth if more follow.
    From the fourth on, a number is the difference from the length two before it.
    """
    lengths: list[int] = []
    for word in re.findall(r"[P-o]*[0-O]", text):
        groups = [(ord(character) - 48) % 32 for character in word]
        number = sum(group * 32**place for place, group in enumerate(groups))
        number -= 32 ** len(groups) if groups[-1] >= 16 else 0
        lengths.append(number + lengths[-2] if len(lengths) > 2 else number)
    return lengths
