"""The objects of a class map."""

from collections.abc import Sequence
from pathlib import Path

from quadrat.api.keywords import File, Shapes, public
from quadrat.api.scenes import Image, as_scene, paths_of
from quadrat.api.tables import as_path
from quadrat.io.exports.outline_style import Outline
from quadrat.io.exports.vector_file import check_vector_output
from quadrat.io.labels.label_set import LabelOptions
from quadrat.progress import Progress, no_progress, part
from quadrat.render.composite import Composite, presets
from quadrat.workflow.objects import assessing
from quadrat.workflow.objects.assessing import ObjectAssessment
from quadrat.workflow.objects.finding import ObjectOptions, Objects
from quadrat.workflow.objects.object_files import objects_of_file, write_objects
from quadrat.workflow.objects.snapping import Snapping


@public
def objects(
    class_map: File,
    class_name: str | int | None = None,
    out: File | None = None,
    *,
    outline: str = "smooth",
    min_area: float | None = None,
    split: bool | None = None,
    snap_to: Image | None = None,
    confidence: File | None = None,
    zero_is_class: bool | None = None,
    overwrite: bool = True,
    progress: Progress = no_progress,
) -> Objects:
    """One polygon for each object of a class, which is given by its name or its value in any class raster.

    With no class, every patch of the map is drawn, with no gap or overlap. `out` is a .gpkg, .shp or .geojson
    to write. The keywords are the options of `quadrat objects`, and `min_area` is in square metres.
    `snap_to` is the scene that the map was made from, or its files.
    """
    options = ObjectOptions(Outline.named(outline), min_area, split)
    map_path, confidence_path = Path(class_map), Path(confidence) if confidence else None
    inputs = list(filter(None, [map_path, confidence_path]))
    snapping = None
    if snap_to is not None:
        scene = as_scene(snap_to)
        picture = Composite.fit(scene, scene.typical.values, presets(scene)[0][1])
        snapping, inputs = Snapping(picture.rgba, scene.grid), [*inputs, *scene.files]
    if out is not None:
        check_vector_output(Path(out), inputs, overwrite)
    name = None if class_name is None else str(class_name)
    found = objects_of_file(
        map_path, name, options, confidence_path, zero_is_class, part(progress, 0, 0.9), snapping
    )
    if out is not None:
        write_objects(Path(out), found, inputs)
    progress(1)
    return found


@public
def assess_objects(
    layer: File | Shapes,
    reference: File | Shapes | Sequence[File],
    *,
    field: str | None = None,
    within: File | Shapes | None = None,
) -> ObjectAssessment:
    """Matches a layer of objects with footprints. The result's `objects` holds the scores."""
    area = None if within is None else as_path(within)
    return assessing.assess_objects(as_path(layer), paths_of(reference), LabelOptions(field), area)
