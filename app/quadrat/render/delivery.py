"""One Export: the map and its companions, the labels, the sample, tables and the report, in one folder."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from quadrat.edits import edits_within
from quadrat.io.class_map import ClassMap
from quadrat.io.collection_grid import CollectionGrid
from quadrat.io.exports.outlines import write_edits
from quadrat.io.exports.sidecars import geopackage_sidecars, raster_sidecars
from quadrat.io.geometry import vector_layers
from quadrat.io.grid import Grid
from quadrat.io.outputs import output_folder, staged
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.project.model_file import MODEL_SUFFIX
from quadrat.render.map_figure import write_map_png
from quadrat.render.report_writer import write_report
from quadrat.workflow.maps.recipe import MapOutputs
from quadrat.workflow.reporting import csv_tables
from quadrat.workflow.reporting.assessment import frame_of
from quadrat.workflow.reporting.collection_maps import image_outputs, table_path, write_joined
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
BY_IMAGE = table_path(MapOutputs(Path(MAP))).name
PARCELS, PARCEL_TABLE, DIFFERING = (
    "classified_parcels.gpkg",
    "classified_parcels.csv",
    "differing_parcels.csv",
)
_ALWAYS = (HTML, PDF, AREAS)
_WHERE_THERE_IS_ONE = (
    MAP,
    PICTURE,
    BY_IMAGE,
    CONFIDENCE,
    PROBABILITIES,
    MODEL,
    LABELS,
    EDITS,
    SAMPLE,
    STRATA_FILE,
    MATRIX,
    ACCURACY,
    PARCELS, PARCEL_TABLE, DIFFERING,
)  # fmt: skip


def replaced_files(
    folder: Path, inputs: Iterable[Path] = (), products: Products = NO_PRODUCTS, grid: Grid | None = None
) -> list[Path]:
    """What an export into this folder would replace. It is refused if one of them is an input.

    `grid` is the project's, which names the images of a collection.
    """
    names = dict.fromkeys([*_ALWAYS, *_WHERE_THERE_IS_ONE, *_files_of(products), *_image_files(grid)])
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
    grid = results.scene.grid
    replaced_files(folder, results.inputs, products, grid)
    if products.zones.path:
        # Zones that have been moved since are missed now, and not after the map is made.
        vector_layers(products.zones.path)
    sidecars = [folder / name for name in (*_WHERE_THERE_IS_ONE, *_files_of(products), *_image_files(grid))]
    sidecars += [
        path
        for name in (MAP, CONFIDENCE, PROBABILITIES, STRATA_FILE, *_image_files(grid))
        if name.endswith(".tif")
        for path in raster_sidecars(folder / name)
    ]
    layers = LABELS, EDITS, SAMPLE, PARCELS, *(name for name in _files_of(products) if name.endswith(".gpkg"))
    sidecars += [path for name in layers for path in geopackage_sidecars(folder / name)]
    with (
        output_folder(folder),
        staged(*(folder / name for name in _ALWAYS), sidecars=sidecars, inputs=results.inputs) as drafts,
    ):
        _write_all(results, products, drafts[0].parent, progress)
    return replaced_files(folder, products=products, grid=grid)


def _image_files(grid: Grid | None) -> list[str]:
    """Those that the images of a collection may get."""
    names = grid.names if isinstance(grid, CollectionGrid) else ()
    return [_of_image(file, name) for name in names for file in (MAP, CONFIDENCE, PROBABILITIES, EDITS)]


def _of_image(file: str, name: str) -> str:
    return image_outputs(MapOutputs(Path(file)), name).map.name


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
    outputs = MapOutputs(
        folder / MAP,
        folder / CONFIDENCE if has_model else None,
        folder / PROBABILITIES if has_model and results.details.probabilities else None,
    )
    if isinstance(grid, CollectionGrid):
        content = _write_image_maps(results, grid, outputs, part(progress, 0, 0.85))
    else:
        content = _write_map(results, products, outputs, part(progress, 0, 0.85))
    if has_model:
        results.saved_model().save(folder / MODEL)
    if results.map.of_parcels:
        for name in (PARCELS, PARCEL_TABLE):
            results.map.write(MapOutputs(folder / name))
        if (found := results.map.parcel_classes()).declared.any():
            found.write_differing(folder / DIFFERING, classes)
    if len(results.labels.labels):
        results.labels.write(folder / LABELS)
    if validation := results.validation:
        origin = SampleOrigin(results.details.title, validation.source)
        write_sample(
            folder / SAMPLE,
            validation.sample,
            grid,
            classes,
            origin,
            validation.answers,
            unsure=validation.unsure,
        )
    best = next(iter(content.ranked_accuracies), None)
    if best:
        csv_tables.write_matrix_csv(folder / MATRIX, best.matrix, classes)
        csv_tables.write_accuracy_csv(folder / ACCURACY, best, classes)
    mapped = frame_of(ClassMap(content.map_path, known=classes, grid=grid))
    csv_tables.write_areas_csv(folder / AREAS, mapped, best, classes)
    write_report(content, folder / HTML, folder / PDF, progress=part(progress, 0.9, 1))
    progress(1)


def _write_map(
    results: Results, products: Products, outputs: MapOutputs, progress: Progress
) -> ReportContent:
    """The map and all that lies on its grid. Returns what the report is to say of it."""
    path, classes, mapped = outputs.map, results.classes, 0.65 if _files_of(products) else 0.95
    results.map.write(outputs, progress=part(progress, 0, mapped))
    if results.map.edits:
        write_edits(path.with_name(EDITS), results.map.edits, results.scene.grid, classes)
    if results.frozen:
        results.frozen.write(path.with_name(STRATA_FILE))
    content = results.report(path, part(progress, mapped, mapped + 0.05), outputs.confidence)
    if _files_of(products):
        files = MapFiles.at(path, outputs.confidence, classes)
        content = _with_products(content, products, files, part(progress, 0.7, 1))
    write_map_png(path, path.with_name(PICTURE), (), classes, content.confidence_path)
    return content


def _write_image_maps(
    results: Results, grid: CollectionGrid, outputs: MapOutputs, progress: Progress
) -> ReportContent:
    """As `_write_map`, for each image of a collection. The report's figures are those of them all."""
    made = results.map.write_images(outputs, progress=part(progress, 0, 0.85))
    for name, frame, own in zip(grid.names, grid.frames, grid.grids, strict=True):
        if edits := edits_within(results.map.edits, frame):
            write_edits(outputs.map.with_name(_of_image(EDITS, name)), edits, own, results.classes)
    # The folder of drafts may hold scratch files.
    (scratch := outputs.map.with_name("joined")).mkdir()
    confidence = write_joined(scratch / MAP, made, grid, results.classes, part(progress, 0.85, 0.95))
    return replace(results.report(scratch / MAP, part(progress, 0.95, 1), confidence), images=made)
