"""One Export: the map, its confidence, the labels, the validation sample and the report, in one folder."""

from collections.abc import Iterable
from pathlib import Path

from quadrat.io.exports.sidecars import geopackage_sidecars, raster_sidecars
from quadrat.io.outputs import output_folder, staged
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.project.model_file import MODEL_SUFFIX, save_model
from quadrat.render.map_figure import write_map_png
from quadrat.render.report_writer import write_report
from quadrat.workflow.reporting.assessment import write_matrix_csv
from quadrat.workflow.reporting.validation_file import write_sample
from quadrat.workflow.session.results import Results

MAP, CONFIDENCE, PICTURE, MODEL = "map.tif", "confidence.tif", "map.png", f"model{MODEL_SUFFIX}"
HTML, PDF = "report.html", "report.pdf"
LABELS, SAMPLE, MATRIX = "labels.gpkg", "validation_sample.gpkg", "matrix.csv"
_ALWAYS = (MAP, CONFIDENCE, PICTURE, MODEL, HTML, PDF)
_WHERE_THERE_IS_ONE = (LABELS, SAMPLE, MATRIX)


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
    sidecars += [path for name in (MAP, CONFIDENCE) for path in raster_sidecars(folder / name)]
    sidecars += [path for name in (LABELS, SAMPLE) for path in geopackage_sidecars(folder / name)]
    with (
        output_folder(folder),
        staged(*(folder / name for name in _ALWAYS), sidecars=sidecars, inputs=results.inputs) as drafts,
    ):
        _write_all(results, drafts[0].parent, progress)
    return replaced_files(folder)


def _write_all(results: Results, folder: Path, progress: Progress) -> None:
    results.write_map(folder / MAP, folder / CONFIDENCE, part(progress, 0, 0.8))
    save_model(folder / MODEL, results.model, results.classes, results.scene)
    if len(results.labels.labels):
        results.labels.write(folder / LABELS)
    if evidence := results.evidence:
        write_sample(folder / SAMPLE, evidence.sample, results.scene.grid, results.classes, evidence.answers)
    content = results.report(folder / MAP, part(progress, 0.8, 0.85))
    if content.accuracies:
        write_matrix_csv(folder / MATRIX, content.accuracies[0].matrix, results.classes)
    write_map_png(folder / MAP, folder / PICTURE)
    write_report(content, folder / HTML, folder / PDF, progress=part(progress, 0.9, 1))
    progress(1)
