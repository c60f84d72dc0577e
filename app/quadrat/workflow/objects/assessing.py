"""Scoring a layer of objects against reference footprints."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from quadrat.accuracy.objects import ObjectAccuracy, match_objects
from quadrat.arrays import Array
from quadrat.io.exports.geopackage import on_map
from quadrat.io.exports.outline_style import Outline
from quadrat.io.geometry import VECTOR_SUFFIXES
from quadrat.io.grid import reproject_points
from quadrat.io.labels.label_set import LabelOptions
from quadrat.io.polygon_layer import PolygonLayer, read_polygon_layer, valid_polygons
from quadrat.legend import name_key
from quadrat.messages import Message, QuadratError
from quadrat.workflow.objects.finding import ObjectOptions
from quadrat.workflow.objects.object_files import MAPPED_AREA, objects_of_file

_MOST_NAMES = 20


@dataclass(frozen=True)
class ObjectAssessment:
    objects: ObjectAccuracy
    notes: tuple[Message, ...]


def assess_objects(
    path: Path, references: Sequence[Path], options: LabelOptions, within: Path | None = None
) -> ObjectAssessment:
    """Matches objects and footprints one to one. A reference is a layer of polygons or a class raster.

    Only shapes that lie mostly in the polygons of `within` count. Footprints off the map do not count either,
    where the layer records the map's extent.
    """
    layer = read_polygon_layer(path, may_be_empty=True)
    mapped, crs, notes = _polygons(layer.geometries), layer.crs, list[Message]()
    names = set(layer.fields["class"].tolist()) if "class" in layer.fields else set()
    if len(names) > 1:
        raise QuadratError(
            "{path} holds several classes, and objects are scored one class at a time. Write one with "
            "`quadrat objects --class`, or give the map as a raster to score its pixels.",
            path=path,
        )
    footprints = np.concatenate([_footprints(each, layer, options, notes) for each in references])
    if MAPPED_AREA in layer.metadata:
        area = shapely.from_wkt(layer.metadata[MAPPED_AREA], on_invalid="ignore")
        # A GIS that reprojects the layer copies this record as it is.
        if area is not None and area.is_valid and area.intersects(mapped).all():
            # The map's edge has cut the objects, so it cuts the footprints too.
            cut = _polygons(shapely.intersection(footprints, area))
            notes += _left_out(len(footprints) - len(cut), 0)
            footprints = cut
    if within is not None:
        zones = read_polygon_layer(within)
        area = shapely.union_all(_moved(zones.geometries, zones.crs, crs))
        before = len(footprints), len(mapped)
        footprints, mapped = _mostly_inside(footprints, area), _mostly_inside(mapped, area)
        notes += _left_out(before[0] - len(footprints), before[1] - len(mapped))
    ours, theirs = (shapely.envelope(shapely.geometrycollections(each)) for each in (mapped, footprints))
    if not len(footprints) or (len(mapped) and not ours.intersects(theirs)):
        raise QuadratError(
            "No footprint of {reference} lies on the ground of {path}. Check their coordinate systems.",
            reference=references[0],
            path=path,
        )
    if within is None and len(mapped) and ours.intersection(theirs).area < 0.5 * ours.union(theirs).area:
        notes.append(
            Message(
                "The objects and the footprints cover different ground, and each counts against the other "
                "there. Give the ground that both cover as --within."
            )
        )
    return ObjectAssessment(match_objects(mapped, footprints), tuple(notes))


def _footprints(path: Path, objects: PolygonLayer, options: LabelOptions, notes: list[Message]) -> Array:
    """In the objects' coordinate system. Of a reference with several classes, those of the objects' class."""
    name, code = (
        str(objects.fields[key][0]) if key in objects.fields and len(objects) else None
        for key in ("class", "code")
    )
    if path.suffix.lower() not in VECTOR_SUFFIXES:
        if name is None:
            raise QuadratError("{path} is no layer of polygons. Give the footprints as polygons.", path=path)
        as_they_are = ObjectOptions(Outline.PIXELS, min_area=0)
        try:
            found = objects_of_file(path, name, as_they_are, zero_is_class=code == "0")
        except QuadratError:
            found = objects_of_file(path, code or name, as_they_are, zero_is_class=code == "0")
            notes.append(
                Message(
                    "{name} was paired with the value {value} of {path}.", name=name, value=code, path=path
                )
            )
        return _moved(on_map(found.shapes, found.grid), found.grid.crs, objects.crs)
    layer = read_polygon_layer(path, options.layer, options.encoding)
    shapes = _of_class(layer, options.field, name, code, notes)
    if count := len(shapes) - len(_polygons(shapes)):
        notes.append(
            Message(
                "{path} has features that are no polygons, or cannot be placed: {count:,}.",
                path=path,
                count=count,
            )
        )
    return _moved(shapes, options.crs or layer.crs, objects.crs)


def _of_class(
    layer: PolygonLayer, field: str | None, name: str | None, code: str | None, notes: list[Message]
) -> Array:
    """Only the field `class` is read unasked: OpenStreetMap's "roof" or "house" is one kind of building."""
    if field and field not in layer.fields:
        raise QuadratError(
            "{path} has no field “{name}”. Its fields are: {names}.",
            path=layer.path,
            name=field,
            names=", ".join(layer.fields),
        )
    values = [str(value) for value in np.ma.asarray(layer.fields.get(field or "class", [])).tolist()]
    wanted = {name_key(each) for each in (name, code) if each}
    is_own = np.array([name_key(value) in wanted for value in values], bool)
    if is_own.all() or not (field or is_own.any()):
        return layer.geometries
    if not is_own.any():
        raise QuadratError(
            "{path} has no class “{name}”. Its classes are: {names}.",
            path=layer.path,
            name=name,
            names=", ".join(sorted(set(values))[:_MOST_NAMES]),
        )
    notes.append(
        Message("Only the footprints whose “{field}” is {name} were used.", field=field or "class", name=name)
    )
    return np.asarray(layer.geometries[is_own])


def _polygons(geometries: Array) -> Array:
    shapes = valid_polygons(shapely.force_2d(geometries))
    return np.asarray(shapes[~shapely.is_empty(shapes)])


def _moved(shapes: Array, source: Any, target: Any) -> Array:
    if source and target:
        shapes = shapely.transform(
            shapes, lambda x, y: reproject_points(x, y, source, target), interleaved=False
        )
    return _polygons(shapes[np.isfinite(shapely.bounds(shapes)).all(axis=1)])


def _mostly_inside(shapes: Array, area: shapely.Geometry) -> Array:
    shapely.prepare(area)
    inside = area.covers(shapes)
    across = area.intersects(shapes) & ~inside
    inside[across] = 2 * shapely.area(area.intersection(shapes[across])) >= shapely.area(shapes[across])
    return np.asarray(shapes[inside])


def _left_out(footprints: int, objects: int) -> list[Message]:
    note = Message(
        "Outside the ground that is scored, and left out: {footprints:,} footprints and {objects:,} objects.",
        footprints=footprints,
        objects=objects,
    )
    return [note] if footprints or objects else []
