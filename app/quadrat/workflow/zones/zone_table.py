"""Each zone's area of each class, and the fields that state it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely

from quadrat.arrays import Array
from quadrat.io.areas import SQUARE_METRES_A_HECTARE, ShapeMeasures
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.layer_writer import write_layer
from quadrat.io.exports.vector_file import unused_name
from quadrat.io.grid import Grid
from quadrat.io.polygon_layer import PolygonLayer
from quadrat.legend import MapClass, name_key
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.workflow.class_matching import class_named
from quadrat.workflow.zones.coverage import covered_areas

# A point on the border of two zones is moved by this much of a pixel, so that exactly one of them has it.
_NUDGE = (1.3e-6, 0.7e-6)
_GAP_WORTH_A_NOTE = 0.005


class ClassGroup(NamedTuple):
    name: str
    codes: tuple[int, ...]


class NamedAreas(NamedTuple):
    """A class or a group of classes, and its area in each zone."""

    name: str
    areas: Array


@dataclass(frozen=True)
class ZoneTable:
    """Each array has an entry for each zone. Areas are in hectares, or in pixels on a map with no CRS."""

    layer: PolygonLayer
    grid: Grid
    shapes: Array
    """With x as the column and y as the row; empty for a feature that is no polygon."""
    legend: tuple[MapClass, ...]
    classes: tuple[NamedAreas, ...]
    """In the order of the legend."""
    no_class: Array
    """Nodata, unclassified and left-out ground, and all that lies beyond the map."""
    in_hectares: bool
    groups: tuple[NamedAreas, ...] = ()
    of_mapped: bool = False
    """Whether shares are of a zone's classified ground. If not, they are of the whole zone."""
    objects: Array | None = None
    """The number in each zone, if they were counted."""
    notes: tuple[Message, ...] = ()

    @cached_property
    def mapped(self) -> Array:
        """The area of each zone that has a class."""
        return np.asarray(sum((each.areas for each in self.classes), np.zeros(len(self.shapes))))

    @property
    def areas(self) -> Array:
        """The whole area of each zone."""
        return np.asarray(self.mapped + self.no_class)

    @cached_property
    def leading(self) -> Array:
        """The position in `classes` of the class with the most ground; -1 in a zone that has none."""
        areas = [np.zeros(len(self.shapes)), *(each.areas for each in self.classes)]
        return np.asarray(np.argmax(areas, axis=0) - 1)

    def shares(self, areas: Array) -> Array:
        """From 0 to 1; NaN where there is no ground to take a share of."""
        return _ratio(areas, self.mapped if self.of_mapped else self.areas)

    @cached_property
    def fields(self) -> dict[str, Array]:
        """Those that are added to the zones' own."""
        unit, names = "ha" if self.in_hectares else "px", [each.name for each in self.classes]
        largest = np.max([each.areas for each in self.classes], axis=0)
        fields = {
            "class": np.array([*names, None], object)[self.leading],
            "share": np.where(self.leading < 0, np.nan, self.shares(largest)).round(6),
        }
        # Nothing is known of a feature that is no polygon, so its areas are null and not 0.
        unknown = np.where(shapely.is_empty(self.shapes), np.nan, 0)
        if self.objects is not None:
            fields["objects"] = self.objects
        for name, areas in (*self.groups, *self.classes):
            fields[unused_name(f"{name}_{unit}", fields)] = _rounded(areas) + unknown
            fields[unused_name(f"{name}_percent", fields)] = (100 * self.shares(areas)).round(4)
        fields[unused_name(f"no_class_{unit}", fields)] = _rounded(self.no_class) + unknown
        fields[unused_name("no_class_percent", fields)] = (100 * _ratio(self.no_class, self.areas)).round(4)
        fields[unused_name(f"zone_{unit}", fields)] = _rounded(self.areas) + unknown
        return fields

    def grouped(self, groups: Sequence[ClassGroup], of_mapped: bool) -> "ZoneTable":
        """With these sums of classes in place of its own, and its shares taken in this way."""
        check_groups(groups, self.legend)
        of_code = {entry.code: each.areas for entry, each in zip(self.legend, self.classes, strict=True)}
        sums = (
            NamedAreas(name, np.sum([of_code[code] for code in {*codes}], axis=0)) for name, codes in groups
        )
        return replace(self, groups=tuple(sums), of_mapped=of_mapped)

    def counting(self, objects: Array) -> "ZoneTable":
        """With a count of these shapes in pixel space. Each counts whole, where a point inside it lies."""
        points = shapely.transform(shapely.point_on_surface(objects), lambda xy: np.add(xy, _NUDGE))
        zones, _ = shapely.STRtree(points).query(self.shapes, "intersects")
        return replace(self, objects=np.bincount(zones, minlength=len(self.shapes)))

    def write(self, path: Path, inputs: Iterable[Path] = ()) -> tuple[Message, ...]:
        """As .gpkg, .shp, .geojson, .csv or .xlsx. Returns notes on fields whose names had to change."""
        return write_layer(path, self.layer, self.fields, inputs)


def tabulate(
    class_map: ClassMap,
    layer: PolygonLayer,
    groups: Sequence[ClassGroup] = (),
    of_mapped: bool = False,
    progress: Progress = no_progress,
) -> ZoneTable:
    grid, legend, measures = class_map.grid, tuple(class_map.classes), ShapeMeasures(class_map.grid)
    check_groups(groups, legend)
    shapes, notes = layer.on_grid(grid)
    areas = covered_areas(class_map, shapes, part(progress, 0.1, 0.95))
    if not areas[:, 1:].any():
        raise QuadratError(
            "No zone of {zones} lies on ground that the map gives a class. Check their coordinate systems.",
            zones=layer.path,
        )
    no_class = areas[:, 0] + _beyond_the_map(shapes, grid, measures)
    classes = tuple(NamedAreas(entry.name, areas[:, column]) for column, entry in enumerate(legend, 1))
    table = ZoneTable(layer, grid, shapes, legend, classes, no_class, measures.in_metres).grouped(
        groups, of_mapped
    )
    progress(1)
    return replace(table, notes=(*notes, *_notes(table)))


def parse_group(text: str, classes: Sequence[MapClass], path: Path) -> ClassGroup:
    """From `NAME=A+B`, where A and B are names or values of classes of the map at `path`."""
    name, _, members = text.partition("=")
    if not (name.strip() and members.strip()):
        raise QuadratError(
            "“{text}” is no group. Write its name and its classes, as in sealed=building+paved.", text=text
        )
    known, words, codes = {name_key(entry.name) for entry in classes}, members.split("+"), []
    while words:
        # A class's own name may hold a plus sign, so the longest name that fits is taken.
        taken = next((n for n in range(len(words), 1, -1) if name_key("+".join(words[:n])) in known), 1)
        codes.append(class_named(classes, "+".join(words[:taken]), path).code)
        del words[:taken]
    return ClassGroup(name.strip(), tuple(codes))


def check_groups(groups: Sequence[ClassGroup], classes: Sequence[MapClass]) -> None:
    taken = {name_key(entry.name) for entry in classes}
    for group in groups:
        if name_key(group.name) in taken:
            raise QuadratError(
                "“{name}” is the name of a class or of another group. Give the group a name of its own.",
                name=group.name,
            )
        taken.add(name_key(group.name))


def _beyond_the_map(shapes: Array, grid: Grid, measures: ShapeMeasures) -> Array:
    """The area of each zone that lies off the map, in the table's unit."""
    left, top, right, bottom = shapely.bounds(shapes).T
    reaching = np.flatnonzero(np.max([-left, -top, right - grid.width, bottom - grid.height], axis=0) > 1e-7)
    beyond = shapely.difference(shapes[reaching], shapely.box(0, 0, grid.width, grid.height))
    parts, owners = shapely.get_parts(beyond, return_index=True)
    has_area = shapely.area(parts) > 0
    areas = measures.of(parts[has_area])[0] / (SQUARE_METRES_A_HECTARE if measures.in_metres else 1)
    return np.bincount(reaching[owners[has_area]], areas, len(shapes))


def _notes(table: ZoneTable) -> list[Message]:
    notes = []
    if not table.in_hectares:
        notes.append(Message("The map has no coordinate system, so areas and lengths are in pixels."))
    if blank := np.count_nonzero((table.mapped == 0) & (table.no_class > 0)):
        notes.append(Message("Zones in which the map gives no class at all: {count:,}.", count=blank))
    if partly := np.count_nonzero((table.mapped > 0) & (table.no_class > _GAP_WORTH_A_NOTE * table.areas)):
        notes.append(
            Message("Zones of which a part is off the map or has no class: {count:,}.", count=partly)
        )
    return notes


def _ratio(parts: Array, wholes: Array) -> Array:
    return np.asarray(np.divide(parts, wholes, out=np.full(len(wholes), np.nan), where=wholes > 0))


def _rounded(areas: Array) -> Array:
    """To ten significant digits, so that a table shows 0.09 and not 0.09000000000000001."""
    scale = 10.0 ** (9 - np.floor(np.log10(areas, out=np.zeros(len(areas)), where=areas > 0)))
    return np.asarray(np.rint(areas * scale) / scale)
