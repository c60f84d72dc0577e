"""Sampling a class map, and scoring it."""

from collections.abc import Sequence
from pathlib import Path

from quadrat.accuracy.allocation import USUAL_MARGIN
from quadrat.accuracy.design import USUAL_MINIMUM, Allocation, Design
from quadrat.api.scenes import File, paths_of
from quadrat.io.labels.formats import Format, format_of, label_file
from quadrat.io.labels.label_set import LabelOptions
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.workflow.reporting.assessment_of_files import Assessment, AssessmentRequest, assess_map
from quadrat.workflow.reporting.sampling_of_files import DrawnSample, SampleRequest, sample_map


def assess(
    class_map: File,
    reference: File | Sequence[File],
    *,
    field: str | None = None,
    label_options: LabelOptions | None = None,
    exclude: File | Sequence[File] = (),
    stratified: bool = False,
    pairs: Sequence[str] = (),
    unclassified: Sequence[str] = (),
    strata: File | None = None,
    progress: Progress = no_progress,
) -> Assessment:
    """Any one-band class raster against any label files. The keywords are the options of `quadrat assess`."""
    if format_of(label_file(Path(class_map))) is not Format.RASTER:
        raise QuadratError(
            "{path} is not a raster. Give the map as a GeoTIFF or an ENVI image, and labels as --reference.",
            path=class_map,
        )
    options = label_options or LabelOptions(field)
    request = AssessmentRequest(
        Path(class_map),
        paths_of(reference),
        options,
        paths_of(exclude),
        stratified,
        pairs,
        unclassified,
        Path(strata) if strata else None,
    )
    return assess_map(request, progress)


def sample(
    class_map: File,
    path: File,
    *,
    size: int | None = None,
    margin: float = USUAL_MARGIN,
    allocation: str = Allocation.MINIMUM,
    minimum: int = USUAL_MINIMUM,
    strata: File | None = None,
    confidence: File | None = None,
    zero_is_class: bool | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
) -> DrawnSample:
    """Writes a blind sample. The keywords are the options of `quadrat sample`; `margin` is a fraction."""
    path = Path(path)
    strata = strata or (path.with_name(f"{path.stem}_strata.tif") if confidence else None)
    rasters = [Path(file) if file else None for file in (strata, confidence)]
    design = Design(0, Allocation(allocation), minimum, seed)
    return sample_map(
        SampleRequest(Path(class_map), path, design, size, margin, rasters[0], rasters[1], zero_is_class),
        progress,
    )
