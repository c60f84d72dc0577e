"""Labels that were drawn on a picture in an annotation tool: what LabelMe's and COCO's files share."""

from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

import numpy as np
import shapely
from affine import Affine
from rasterio.features import shapes

from quadrat.arrays import Mask
from quadrat.io.grid import Grid
from quadrat.io.labels.label_set import LabelClass, LabelOptions, distinct_classes
from quadrat.io.labels.placing import Marks
from quadrat.io.labels.shapes import mark_shapes
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress


@dataclass(frozen=True)
class Annotations:
    """Shapes on one picture, with x as the column and y as the row, from its upper left corner."""

    picture: str
    """Its file's name, as the tool recorded it."""
    size: tuple[int, int] | None
    """Its width and height."""
    shapes: list[tuple[LabelClass, shapely.Geometry]]
    notes: tuple[Message, ...] = ()


def picture_key(name: str) -> str:
    """The same for a picture in any folder and any format."""
    return PureWindowsPath(name).stem.casefold()


def outline_of(mask: Mask, row: int, column: int) -> shapely.Geometry:
    """Polygons that hold exactly the mask's pixels, when its first pixel lies at this row and column."""
    traced = shapes(mask.astype(np.uint8), mask, transform=Affine.translation(column, row))
    return shapely.MultiPolygon([shapely.geometry.shape(polygon) for polygon, _ in traced])


def marks_of_annotations(
    path: Path, drawn: Annotations, grid: Grid | None, options: LabelOptions, progress: Progress
) -> Marks:
    classes, class_indices = distinct_classes(path, (entry for entry, _ in drawn.shapes))
    if grid is None:
        return Marks(classes, class_indices, notes=drawn.notes, made_for=drawn.size, unit="shapes")
    if drawn.size and drawn.size != (grid.width, grid.height):
        raise QuadratError(
            "{path} was drawn on a picture of {width} x {height} pixels, and the image has {image_width} x "
            "{image_height}. Open the picture that it was drawn on.",
            path=path,
            width=drawn.size[0],
            height=drawn.size[1],
            image_width=grid.width,
            image_height=grid.height,
        )
    notes = list(drawn.notes)
    own_names = set(map(picture_key, options.image_names))
    if drawn.picture and own_names and picture_key(drawn.picture) not in own_names:
        notes.append(
            Message("These labels were drawn on {name}. Check that it is this image.", name=drawn.picture)
        )
    geometries = np.array([shape for _, shape in drawn.shapes], object)
    marks = mark_shapes(classes, geometries, class_indices, grid, progress, scratch=options.scratch)
    return replace(marks, notes=(*notes, *marks.notes))


def malformed(path: Path, tool: str, cause: object) -> QuadratError:
    return QuadratError(
        "{path} cannot be read as labels in the format of {tool}: {cause}. Export it again.",
        path=path,
        tool=tool,
        cause=str(cause)[:200],
    )
