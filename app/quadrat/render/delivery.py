"""One Export: the map and its companions, the labels, the sample, tables and the report, in one folder."""

from collections.abc import Iterable
from pathlib import Path

from quadrat.io.class_map import ClassMap
from quadrat.io.exports.outlines import write_edits
from quadrat.io.exports.sidecars import geopackage_sidecars, raster_sidecars
from quadrat.io.outputs import output_folder, staged
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.project.model_file import MODEL_SUFFIX
from quadrat.render.map_figure import write_map_png
from quadrat.render.report_writer import write_report
from quadrat.workflow.maps.recipe import MapOutputs
from quadrat.workflow.reporting import csv_tables
from quadrat.workflow.reporting.assessment import frame_of
from quadrat.workflow.reporting.validation_file import STRATA_FILE, SampleOrigin, write_sample
from quadrat.workflow.session.results import Results

MAP, CONFIDENCE, PICTURE, MODEL = "map.tif", "confidence.tif", "map.png", f"model{MODEL_SUFFIX}"
HTML, PDF = "report.html", "report.pdf"
LABELS, EDITS, SAMPLE, PROBABILITIES = (
    "labels.gpkg",
    "edits.gpkg",
    "validation_sample.gpkg",
    "probabilities.tif",
)
MATRIX, ACCURACY, AREAS = "matrix.csv", "accuracy.csv", "areas.csv"
_ALWAYS = (MAP, PICTURE, HTML, PDF, AREAS)
_WHERE_THERE_IS_ONE = (CONFIDENCE, PROBABILITIES, MODEL, LABELS, EDITS, SAMPLE, STRATA_FILE, MATRIX, ACCURACY)


def replaced_files(folder: Path, inputs: Iterable[Path] = ()) -> list[Path]:
    """What an export into this folder would replace. It is refused if one of them is an input."""
    found = [folder / name for name in (*_ALWAYS, *_WHERE_THERE_IS_ONE) if (folder / name).exists()]
    if taken := {path.resolve() for path in found} & {path.resolve() for path in inputs}:
        raise QuadratError(
            "An export would replace {path}, which the project has read from. Choose another folder.",
            path=min(taken),
        )
    return found


def deliver(results: Results, folder: Path, progress: Progress = no_progress) -> list[Path]:
    """All the files or none, so that a folder never mixes two maps. Returns those written."""
    replaced_files(folder, results.inputs)
    sidecars = [folder / name for name in _WHERE_THERE_IS_ONE]
    sidecars += [
        path
        for name in (MAP, CONFIDENCE, PROBABILITIES, STRATA_FILE)
        for path in raster_sidecars(folder / name)
    ]
    sidecars += [path for name in (LABELS, EDITS, SAMPLE) for path in geopackage_sidecars(folder / name)]
    with (
        output_folder(folder),
        staged(*(folder / name for name in _ALWAYS), sidecars=sidecars, inputs=results.inputs) as drafts,
    ):
        _write_all(results, drafts[0].parent, progress)
    return replaced_files(folder)


def _write_all(results: Results, folder: Path, progress: Progress) -> None:
    grid, classes, has_model = results.scene.grid, results.classes, results.has_model
    confidence = folder / CONFIDENCE if has_model else None
    probabilities = folder / PROBABILITIES if has_model and results.details.probabilities else None
    results.map.write(MapOutputs(folder / MAP, confidence, probabilities), progress=part(progress, 0, 0.8))
    if has_model:
        results.saved_model().save(folder / MODEL)
    if len(results.labels.labels):
        results.labels.write(folder / LABELS)
    if results.map.edits:
        write_edits(folder / EDITS, results.map.edits, grid, classes)
    if evidence := results.evidence:
        origin = SampleOrigin(results.details.title, evidence.source)
        write_sample(
            folder / SAMPLE, evidence.sample, grid, classes, origin, evidence.answers, unsure=evidence.unsure
        )
    if results.frozen:
        results.frozen.write(folder / STRATA_FILE)
    content = results.report(folder / MAP, part(progress, 0.8, 0.85), confidence)
    best = next(iter(content.ranked_accuracies), None)
    if best:
        csv_tables.write_matrix_csv(folder / MATRIX, best.matrix, classes)
        csv_tables.write_accuracy_csv(folder / ACCURACY, best, classes)
    csv_tables.write_areas_csv(folder / AREAS, frame_of(ClassMap(folder / MAP, known=classes)), best, classes)
    write_map_png(folder / MAP, folder / PICTURE, (), classes, content.confidence_path)
    write_report(content, folder / HTML, folder / PDF, progress=part(progress, 0.9, 1))
    progress(1)
