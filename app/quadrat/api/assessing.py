"""Sampling a class map, scoring it, and comparing it with a later one."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, get_args

from quadrat.accuracy.allocation import USUAL_MARGIN
from quadrat.accuracy.design import USUAL_MINIMUM, Allocation, Design
from quadrat.accuracy.kinds import ReferenceSource
from quadrat.api.class_rasters import ClassRaster, is_array, map_path, raster_path
from quadrat.api.keywords import File, Shapes, listed, public
from quadrat.api.objects import assess_objects
from quadrat.api.parcels import ParcelLayer, parcel_source
from quadrat.api.scenes import paths_of
from quadrat.api.tables import as_path
from quadrat.io.grid import Grid
from quadrat.io.labels.label_set import LabelOptions
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.render.assessment_writer import AssessmentOutputs
from quadrat.workflow.change import Change, write_change
from quadrat.workflow.reporting.assessment_of_files import AssessmentRequest, assess_map
from quadrat.workflow.reporting.assessment_result import Assessment
from quadrat.workflow.reporting.sampling_of_files import DrawnSample, SampleRequest, sample_map

ClassName = str | int
"""A class, by its name or its value."""
Labels = ClassRaster | Shapes
AllocationName = Literal["minimum", "proportional", "equal"]
SourceName = Literal["same-image", "other-imagery", "field", "records"]


@public
def assess(
    class_map: ClassRaster,
    reference: Labels | Sequence[Labels],
    *,
    grid: Grid | None = None,
    field: str | None = None,
    crs: str | None = None,
    layer: str | None = None,
    label_variable: str | None = None,
    encoding: str | None = None,
    legend: File | None = None,
    label_date: str | None = None,
    zero_is_class: bool | None = None,
    one_class: str | None = None,
    labelled_area: File | Shapes | None = None,
    parcels: ParcelLayer | None = None,
    exclude: Labels | Sequence[Labels] = (),
    reference_source: SourceName | None = None,
    stratified: bool | None = None,
    strata: File | None = None,
    pairs: str | Sequence[str] | Mapping[ClassName, ClassName | None] = (),
    unclassified: ClassName | Sequence[ClassName] = (),
    report: File | Sequence[File] = (),
    png: File | None = None,
    matrix: File | None = None,
    accuracies: File | None = None,
    areas: File | None = None,
    title: str | None = None,
    author: str = "",
    notes: str = "",
    progress: Progress = no_progress,
) -> Assessment | Any:
    """Scores a one-band class raster against any labels. The keywords are the options of `quadrat assess`.

    A sample that Quadrat drew is weighed by its design, and gives estimates with intervals. `pairs` maps
    classes of the reference to those of the map, as a dictionary or as texts such as "oak=forest".
    `grid`, such as a scene's, places NumPy arrays on the ground. A layer of objects in place of the map goes
    to `assess_objects`, and gives its result.
    """
    path = map_path(class_map, grid, zero_is_class)
    references = _label_paths(reference, grid)
    if not references:
        raise QuadratError("No reference was given. Give the labels to score the map against.")
    _check_choice("reference_source", reference_source, (None, *get_args(SourceName)))
    if isinstance(pairs, Mapping):
        pairs = [f"{theirs}={'' if ours is None else ours}" for theirs, ours in pairs.items()]
    request = AssessmentRequest(
        path,
        references,
        LabelOptions(
            field,
            encoding,
            zero_is_class,
            crs,
            layer,
            label_variable,
            legend=_path(legend),
            label_date=label_date,
            one_class=one_class,
            labelled_area=None if labelled_area is None else as_path(labelled_area),
        ),
        _label_paths(exclude, grid),
        stratified,
        _names(pairs),
        _names(unclassified),
        _path(strata),
        ReferenceSource(reference_source) if reference_source else None,
        parcel_source(parcels),
    )
    tables = _path(matrix), _path(accuracies), _path(areas)
    outputs = AssessmentOutputs(paths_of(report), _path(png), *tables, title, author, notes)
    outputs.check(request)
    if request.is_of_objects:
        return assess_objects(path, references, field=field, within=request.options.labelled_area)
    assessment = assess_map(request, part(progress, 0, 0.7))
    outputs.write(request, assessment, part(progress, 0.7, 1))
    return assessment


@public
def sample(
    class_map: ClassRaster,
    out: File,
    *,
    grid: Grid | None = None,
    size: int | None = None,
    margin: float = USUAL_MARGIN,
    allocation: AllocationName = "minimum",
    minimum: int = USUAL_MINIMUM,
    strata: File | None = None,
    confidence: ClassRaster | None = None,
    zero_is_class: bool | None = None,
    parcels: ParcelLayer | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
) -> DrawnSample:
    """Writes a blind sample of a class map, as .gpkg or .csv, to be answered and given to `assess`.

    The keywords are the options of `quadrat sample`, but `margin` is a fraction: 0.05 is 5 points.
    """
    _check_choice("allocation", allocation, get_args(AllocationName))
    if not 0.001 <= margin <= 0.5:
        raise QuadratError(
            "margin is a fraction from 0.001 to 0.5, and {margin} is not. For ±5 points, give 0.05.",
            margin=margin,
        )
    for name, number in (("size", size or 0), ("minimum", minimum), ("seed", seed)):
        if not isinstance(number, Integral):
            raise QuadratError("{name} is a whole number, and {number} is not.", name=name, number=number)
    design, points = Design(0, Allocation(allocation), int(minimum), int(seed)), size and int(size)
    rasters = _path(strata), None if confidence is None else raster_path(confidence, grid)
    request = SampleRequest(
        map_path(class_map, grid, zero_is_class),
        Path(out),
        design,
        points,
        margin,
        *rasters,
        zero_is_class,
        parcels=parcel_source(parcels),
    )
    return sample_map(request, progress)


@public
def change(
    before: ClassRaster,
    after: ClassRaster,
    out: File,
    *,
    grid: Grid | None = None,
    table: File | None = None,
    unclassified: ClassName | Sequence[ClassName] = (),
    zero_is_class: bool | None = None,
    progress: Progress = no_progress,
) -> Change:
    """Writes the from-to map of two class maps, and its table. The keywords are those of `quadrat change`."""
    earlier, later = (map_path(each, grid, zero_is_class) for each in (before, after))
    return write_change(
        earlier, later, Path(out), _path(table), True, progress, zero_is_class, _names(unclassified)
    )


def _label_paths(labels: Labels | Sequence[Labels], grid: Grid | None) -> list[Path]:
    return [raster_path(each, grid) for each in ([labels] if is_array(labels) else listed(labels))]


def _path(file: File | None) -> Path | None:
    return None if file is None else Path(file)


def _names(classes: ClassName | Sequence[ClassName]) -> list[str]:
    return [str(each) for each in listed(classes)]


def _check_choice(name: str, given: object, choices: Sequence[object]) -> None:
    if given not in choices:
        raise QuadratError(
            "{name} cannot be {given!r}. Choose from: {choices}.",
            name=name,
            given=given,
            choices=", ".join(str(choice) for choice in choices if choice),
        )
