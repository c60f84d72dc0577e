"""Scoring a class map."""

from collections.abc import Sequence
from pathlib import Path

from quadrat.api.scenes import File, paths_of
from quadrat.io.labels.formats import Format, format_of, label_file
from quadrat.io.labels.label_set import LabelOptions
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.workflow.reporting.assessment_of_files import Assessment, AssessmentRequest, assess_map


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
        Path(class_map), paths_of(reference), options, paths_of(exclude), stratified, pairs, unclassified
    )
    return assess_map(request, progress)
