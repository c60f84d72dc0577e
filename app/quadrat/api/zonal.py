"""A class map summed by zone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from quadrat.api.keywords import File, Shapes, public
from quadrat.api.scenes import paths_of
from quadrat.api.tables import as_path
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.layer_writer import check_layer_output
from quadrat.io.geometry import read_features
from quadrat.io.polygon_layer import read_polygon_layer
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.workflow.class_matching import class_named
from quadrat.workflow.zones.zone_table import ClassGroup, ZoneTable, parse_group, tabulate

Groups = Mapping[str, Sequence[str | int]] | Sequence[str]


@public
def zonal(
    class_map: File,
    zones: File | Shapes,
    out: File | Sequence[File] = (),
    *,
    groups: Groups = (),
    objects: File | Shapes | None = None,
    count: str | int | None = None,
    of_mapped: bool = False,
    layer: str | None = None,
    encoding: str | None = None,
    zero_is_class: bool | None = None,
    overwrite: bool = True,
    progress: Progress = no_progress,
) -> ZoneTable:
    """The area of each class of any class raster in each polygon of `zones`, which keep their own fields.

    `out` is one or more of .gpkg, .shp, .geojson, .csv and .xlsx to write. `groups` is like
    `{"sealed": ["building", "paved"]}` or `["sealed=building+paved"]`. The other keywords are the options of
    `quadrat zonal`. The result's `fields` are the added fields, and `layer.fields` the zones' own.
    """
    map_path, zones_path, counted, outputs = Path(class_map), as_path(zones), paths_of(objects), paths_of(out)
    inputs = [map_path, zones_path, *counted]
    if counted and count is not None:
        raise QuadratError("Count either the objects of a file or those of a class, not both.")
    for path in outputs:
        check_layer_output(path, inputs, overwrite)
    polygons = read_polygon_layer(zones_path, layer, encoding)
    source = ClassMap(map_path, part(progress, 0, 0.1), zero_is_class)
    target = None if count is None else class_named(source.classes, str(count), map_path)
    summed = 0.4 if target else 0.8
    table = tabulate(source, polygons, _groups(groups, source), of_mapped, part(progress, 0.1, summed))
    notes = [*source.notes, *table.notes]
    if target:
        from quadrat.workflow.objects.finding import ObjectOptions, find_objects

        found = find_objects(source, target, ObjectOptions(), None, part(progress, summed, 0.8))
        table = table.counting(found.shapes)
        notes += found.summary
    elif counted:
        features = read_features(counted[0], source.grid)
        table = table.counting(features.geometries)
        notes += features.notes
    for path in outputs:
        notes += table.write(path, inputs)
    progress(1)
    return replace(table, notes=tuple({str(note): note for note in notes}.values()))


def _groups(groups: Groups, source: ClassMap) -> list[ClassGroup]:
    if isinstance(groups, Mapping):
        groups = [
            f"{name}={members if isinstance(members, str | int) else '+'.join(map(str, members))}"
            for name, members in groups.items()
        ]
    texts = [groups] if isinstance(groups, str) else groups
    return [parse_group(text, source.classes, source.path) for text in texts]
