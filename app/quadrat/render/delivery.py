"""One Export: the map and its companions, the labels, the sample, tables and the report, in one folder."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from quadrat.io.class_map import ClassMap
from quadrat.io.exports.outlines import write_edits
from quadrat.io.exports.sidecars import geopackage_sidecars, raster_sidecars
from quadrat.io.geometry import vector_layers
from quadrat.io.outputs import output_folder, staged
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.project.model_file import MODEL_SUFFIX
from quadrat.render.map_figure import write_map_png
from quadrat.render.report_writer import write_report
from quadrat.workflow.maps.recipe import MapOutputs
from quadrat.workflow.reporting import csv_tables
from quadrat.workflow.reporting.assessment import frame_of
from quadrat.workflow.reporting.report import ReportContent
from quadrat.workflow.reporting.validation_file import STRATA_FILE, SampleOrigin, write_sample
from quadrat.workflow.session.products import NO_PRODUCTS, MapFiles, Products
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
OBJECTS, ZONES = "objects.gpkg", ("table_by_zone.gpkg", "table_by_zone.csv", "table_by_zone.xlsx")
_ALWAYS = (MAP, PICTURE, HTML, PDF, AREAS)
_WHERE_THERE_IS_ONE = (CONFIDENCE, PROBABILITIES, MODEL, LABELS, EDITS, SAMPLE, STRATA_FILE, MATRIX, ACCURACY)


def replaced_files(folder: Path, inputs: Iterable[Path] = (), products: Products = NO_PRODUCTS) -> list[Path]:
    """What an export into this folder would replace. It is refused if one of them is an input."""
    names = *_ALWAYS, *_WHERE_THERE_IS_ONE, *_files_of(products)
    found = [folder / name for name in names if (folder / name).exists()]
    if taken := {path.resolve() for path in found} & {path.resolve() for path in inputs}:
        raise QuadratError(
            "An export would replace {path}, which the project has read from. Choose another folder.",
            path=min(taken),
        )
    return found


def deliver(
    results: Results, folder: Path, progress: Progress = no_progress, products: Products = NO_PRODUCTS
) -> list[Path]:
    """All the files or none, so that a folder never mixes two maps. Returns those written."""
    replaced_files(folder, results.inputs, products)
    if products.zones.path:
        # Zones that have been moved since are missed now, and not after the map is made.
        vector_layers(products.zones.path)
    sidecars = [folder / name for name in (*_WHERE_THERE_IS_ONE, *_files_of(products))]
    sidecars += [
        path
        for name in (MAP, CONFIDENCE, PROBABILITIES, STRATA_FILE)
        for path in raster_sidecars(folder / name)
    ]
    layers = LABELS, EDITS, SAMPLE, *(name for name in _files_of(products) if name.endswith(".gpkg"))
    sidecars += [path for name in layers for path in geopackage_sidecars(folder / name)]
    with (
        output_folder(folder),
        staged(*(folder / name for name in _ALWAYS), sidecars=sidecars, inputs=results.inputs) as drafts,
    ):
        _write_all(results, products, drafts[0].parent, progress)
    return replaced_files(folder, products=products)


def _files_of(products: Products) -> list[str]:
    """Files of these names are touched only when they are written, since commands may have made them."""
    return [OBJECTS] * bool(products.objects.code) + [*ZONES] * bool(products.zones.path)


def _with_products(
    content: ReportContent, products: Products, files: MapFiles, progress: Progress
) -> ReportContent:
    """Writes the objects and the table by zone beside the map, and adds them to the report."""
    from quadrat.workflow.objects.object_files import write_objects

    objects, zones = products.made_from(files, progress)
    if objects:
        write_objects(content.map_path.with_name(OBJECTS), objects)
    if zones:
        for name in ZONES:
            zones.write(content.map_path.with_name(name))
    return replace(content, objects=objects, zones=zones)


def _write_all(results: Results, products: Products, folder: Path, progress: Progress) -> None:
    grid, classes, has_model = results.scene.grid, results.classes, results.has_model
    confidence = folder / CONFIDENCE if has_model else None
    probabilities = folder / PROBABILITIES if has_model and results.details.probabilities else None
    mapped = 0.55 if _files_of(products) else 0.8
    results.map.write(MapOutputs(folder / MAP, confidence, probabilities), progress=part(progress, 0, mapped))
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
    content = results.report(folder / MAP, part(progress, mapped, mapped + 0.05), confidence)
    if _files_of(products):
        files = MapFiles.at(folder / MAP, confidence, classes)
        content = _with_products(content, products, files, part(progress, 0.6, 0.85))
    best = next(iter(content.ranked_accuracies), None)
    if best:
        csv_tables.write_matrix_csv(folder / MATRIX, best.matrix, classes)
        csv_tables.write_accuracy_csv(folder / ACCURACY, best, classes)
    csv_tables.write_areas_csv(folder / AREAS, frame_of(ClassMap(folder / MAP, known=classes)), best, classes)
    write_map_png(folder / MAP, folder / PICTURE, (), classes, content.confidence_path)
    write_report(content, folder / HTML, folder / PDF, progress=part(progress, 0.9, 1))
    progress(1)
