"""LabelMe's JSON file, which AnyLabeling and others also write: the shapes drawn on one picture."""

import math
from pathlib import Path

import msgspec
import numpy as np
import shapely
from rasterio.errors import RasterioError
from rasterio.io import MemoryFile

from quadrat.io.grid import Grid
from quadrat.io.labels.annotations import Annotations, malformed, marks_of_annotations, outline_of
from quadrat.io.labels.label_set import LabelClass, LabelOptions
from quadrat.io.labels.placing import Marks
from quadrat.io.text import read_text
from quadrat.messages import Message
from quadrat.progress import Progress

_IGNORED = ("__ignore__", "")


class _Shape(msgspec.Struct):
    label: str
    points: list[tuple[float, float]]
    shape_type: str | None = None
    mask: bytes | None = None
    """A PNG file, which covers the box between the two points."""


class _File(msgspec.Struct, rename="camel"):
    shapes: list[_Shape]
    image_path: str | None = None
    image_width: int | None = None
    image_height: int | None = None


def read_labelme(path: Path, grid: Grid | None, options: LabelOptions, progress: Progress) -> Marks:
    try:
        file = msgspec.json.decode(read_text(path, options.encoding), type=_File, strict=False)
        geometries = _uncovered([_geometry(shape) for shape in file.shapes])
    except (msgspec.MsgspecError, ValueError, RasterioError, shapely.errors.GEOSException) as error:
        raise malformed(path, "LabelMe", error) from error
    drawn = [
        (LabelClass(shape.label.strip()), geometry)
        for shape, geometry in zip(file.shapes, geometries, strict=True)
        if shape.label.strip() not in _IGNORED and not geometry.is_empty
    ]
    note = Message(
        "Shapes left out because they are to be ignored, empty or wholly covered: {n:,}.",
        n=len(file.shapes) - len(drawn),
    )
    size = (file.image_width, file.image_height) if file.image_width and file.image_height else None
    found = Annotations(file.image_path or "", size, drawn, (note,) * (len(drawn) < len(file.shapes)))
    return marks_of_annotations(path, found, grid, options, progress)


def _geometry(shape: _Shape) -> shapely.Geometry:
    points = shape.points
    match shape.shape_type or "polygon":
        case "rectangle" if points:
            return shapely.box(*np.min(points, axis=0), *np.max(points, axis=0))
        case "circle":
            centre, rim = points
            return shapely.Point(centre).buffer(math.dist(centre, rim), quad_segs=32)
        case "mask" if shape.mask and points:
            with MemoryFile(shape.mask) as file, file.open(driver="PNG") as picture:
                return outline_of(picture.read(1) > 0, int(points[0][1]), int(points[0][0]))
        case "line" | "linestrip" if len(points) > 1:
            return shapely.LineString(points)
        case "polygon" | "rotation" | "oriented_rectangle" | "quadrilateral" if len(points) > 2:
            return shapely.make_valid(shapely.Polygon(points), method="structure")
        case "point" | "points" | "polygon" | "line" | "linestrip":
            return shapely.MultiPoint(points)
        case kind:
            raise ValueError(f"{shape.label}: shape_type = {kind}")


def _uncovered(geometries: list[shapely.Geometry]) -> list[shapely.Geometry]:
    """LabelMe paints in order, so a car that is drawn on a road takes its pixels from the road."""
    areas = np.array([each if each.area else None for each in geometries], object)
    tree = shapely.STRtree(areas)
    visible = []
    for position, geometry in enumerate(geometries):
        near = tree.query(geometry)
        visible.append(geometry.difference(shapely.union_all(areas[near[near > position]])))
    return visible
