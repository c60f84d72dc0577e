"""Objects from the file of a map, and to the file of a layer."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from quadrat.arrays import Array
from quadrat.io.class_map import ClassMap, ConfidenceMap
from quadrat.io.exports.geopackage import on_map
from quadrat.io.exports.layer_style import write_class_style
from quadrat.io.exports.vector_file import staged_vector, write_features
from quadrat.legend import value_table
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.workflow.class_matching import class_named
from quadrat.workflow.objects.finding import ObjectOptions, Objects, find_objects
from quadrat.workflow.objects.snapping import Snapping

_LAYER = "objects"
MAPPED_AREA = "MAPPED_AREA"
"""The key under which a GeoPackage of objects records the extent of their map, as WKT."""


def objects_of_file(
    map_path: Path,
    class_name: str | None,
    options: ObjectOptions,
    confidence_path: Path | None = None,
    zero_is_class: bool | None = None,
    progress: Progress = no_progress,
    snapping: Snapping | None = None,
) -> Objects:
    """The class is given by its name or its value. With none, the whole map is drawn."""
    if zero_is_class is None and class_name is not None and class_name.strip().isdecimal():
        # Asking for the value 0 makes it a class, and to any other class its meaning matters little.
        zero_is_class = True
    class_map = ClassMap(map_path, part(progress, 0, 0.05), zero_is_class)
    target = None if class_name is None else class_named(class_map.classes, class_name, map_path)
    notes = class_map.notes
    if confidence_path is None and (confidence_path := confidence_beside(class_map)):
        notes.append(Message("The confidence is that of {path}.", path=confidence_path))
    confidence = ConfidenceMap(confidence_path, class_map.grid) if confidence_path else None
    found = find_objects(class_map, target, options, confidence, part(progress, 0.05, 1), snapping)
    if not found.in_metres:
        notes.append(Message("The map has no coordinate system, so areas and lengths are in pixels."))
    return replace(found, notes=(*found.notes, *notes))


def confidence_beside(class_map: ClassMap) -> Path | None:
    """The confidence that an export, a batch or the usual naming has put beside a map, on its grid."""
    path = class_map.path
    names = [f"{path.stem}{joint}confidence.tif" for joint in "._- "] + ["confidence.tif"] * (
        path.stem == "map"
    )
    for beside in filter(Path.is_file, map(path.with_name, names)):
        with suppress(QuadratError):
            return ConfidenceMap(beside, class_map.grid).path
    return None


def object_fields(objects: Objects) -> dict[str, Array]:
    """The fields of an exported layer, each with a value for every object."""
    names = np.empty(256, object)
    for entry in objects.classes:
        names[entry.code] = entry.name
    area, perimeter = ("area_m2", "perimeter_m") if objects.in_metres else ("area_px", "perimeter_px")
    return {
        "id": np.arange(1, objects.count + 1),
        "code": value_table(objects.classes)[objects.codes].astype(np.int64),
        "class": names[objects.codes],
        area: objects.areas.round(6),
        perimeter: objects.perimeters.round(4),
        "confidence": objects.confidence.round(1),
    }


def write_objects(path: Path, objects: Objects, inputs: Iterable[Path] = ()) -> None:
    """As a GeoPackage, a Shapefile or GeoJSON, by the name's ending."""
    with staged_vector(path, inputs) as draft:
        grid = objects.grid
        wkb = shapely.to_wkb(on_map(objects.shapes, grid))
        [extent] = on_map(np.array([shapely.box(0, 0, grid.width, grid.height)]), grid)
        write_features(
            draft,
            _LAYER,
            object_fields(objects),
            grid.crs,
            "Polygon",
            wkb,
            metadata={MAPPED_AREA: extent.wkt},
        )
        write_class_style(draft, _LAYER, objects.classes, filled=len(objects.classes) > 1)
