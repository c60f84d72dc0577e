"""The File menu's exports. Each runs in the background, on the model that has seen every label."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMessageBox, QWidget

from quadrat.gui.actions import Actions
from quadrat.gui.dialogs.dialog import choose_folder, choose_output, tell
from quadrat.gui.dialogs.zones import ZonesDialog
from quadrat.gui.flows.object_export import ObjectExportDialog
from quadrat.gui.flows.other_image_flow import OtherImageFlow
from quadrat.gui.state.project_state import ProjectState
from quadrat.io.exports.vector_file import check_vector_output
from quadrat.legend import NO_CLASS
from quadrat.messages import Message, paragraph, tr
from quadrat.progress import Progress, part
from quadrat.project import drafts
from quadrat.project.documents import ObjectChoice
from quadrat.render import delivery
from quadrat.render.map_figure import write_map_png
from quadrat.scene.collection import Collection
from quadrat.workflow.maps.libsvm_export import export_libsvm
from quadrat.workflow.maps.live_map import LiveMap
from quadrat.workflow.maps.recipe import MapOutputs
from quadrat.workflow.objects.snapping import Snapping
from quadrat.workflow.reporting.collection_maps import image_outputs, table_path
from quadrat.workflow.reporting.csv_tables import write_matrix_csv
from quadrat.workflow.session.products import Products, written
from quadrat.workflow.session.results import LabelExport, Results

_MOST_NAMES = 20
Writer = Callable[[Results, Path, Progress], object]


class Remarks(tuple[Message, ...]):
    """A writer may return these, to be said with the news of its file."""


def choose_labels_file(parent: QWidget, name: str, then: Callable[[Path], object]) -> None:
    kinds = [tr("GeoPackage (*.gpkg)"), tr("CSV (*.csv)"), tr("ENVI ASCII ROI (*.txt)")]
    choose_output(parent, tr("Export the labels"), f"{name} labels", kinds, then)


class ExportFlow:
    def __init__(self, parent: QWidget, state: ProjectState, actions: Actions) -> None:
        self._parent, self._state = parent, state
        session = state.session
        pictures = [] if isinstance(session.scene, Collection) else [tr("Picture with a legend (*.png)")]
        actions.bind(
            lambda: state.learner.live_map,
            export=lambda: choose_folder(parent, tr("Export everything to a folder"), self.to_folder),
            export_map=lambda: self._choose_maps(
                tr("Export the map"), [*_map_kinds(), *pictures], _write_map
            ),
        )
        actions.bind(
            lambda: state.learner.live_map and session.scene.is_one_image and not state.step.is_blind,
            export_objects=lambda: ObjectExportDialog(parent, state, self._choose_objects_file),
            export_zones=lambda: ZonesDialog(parent, state, self._choose_zones_file),
        )
        actions.bind(
            lambda: isinstance(state.learner.live_map, LiveMap),
            export_probabilities=lambda: self._choose_maps(
                tr("Export the probabilities"), _map_kinds()[:1], _write_probabilities, "probabilities"
            ),
            export_model=lambda: self._choose(
                tr("Export the model"), [tr("Quadrat model (*.qmodel)")], _write_model
            ),
            export_libsvm=lambda: self._choose(
                tr("Export the model for LIBSVM"), [tr("LIBSVM model (*.model)")], _write_libsvm
            ),
            apply_model=OtherImageFlow(parent, state, _map_kinds).start,
        )
        actions.bind(
            lambda: (state.learner.validated or state.learner.accuracy) and not state.step.is_blind,
            export_matrix=self._choose_matrix_file,
        )
        actions.bind(
            lambda: len(session.labels()),
            export_labels=lambda: choose_labels_file(
                parent, drafts.title_of(session.project.path), self._write_labels
            ),
        )

    def to_folder(self, folder: Path) -> None:
        session = self._state.session
        products = Products.of(session.project)
        replaced = delivery.replaced_files(folder, session.inputs, products, session.scene.grid)
        self._unless_declined(
            folder, replaced, partial(self._run, partial(delivery.deliver, products=products), folder)
        )

    def _unless_declined(self, folder: Path, replaced: Sequence[Path], start: Callable[[], object]) -> None:
        if replaced:
            names = [path.name for path in replaced[:_MOST_NAMES]] + ["…"] * (len(replaced) > _MOST_NAMES)
            text = tr("{folder} already holds {names}. Replace them?", folder=folder, names=", ".join(names))
            tell(self._parent, text, {tr("Replace"): start}, QMessageBox.Icon.Question)
        else:
            start()

    def _choose_objects_file(self, chosen: ObjectChoice, snapping: Snapping | None) -> None:
        target = self._state.session.class_of(chosen.code or NO_CLASS)
        name = re.sub(r"\W+", " ", target.name).strip() if target else ""
        self._choose(tr("Export objects"), _layer_kinds(), partial(_write_objects, chosen, snapping), name)

    def _choose_zones_file(self) -> None:
        products = Products.of(self._state.session.project)
        kinds = [_layer_kinds()[0], tr("Excel (*.xlsx)"), tr("CSV (*.csv)"), *_layer_kinds()[1:]]
        self._choose(tr("Table by zone"), kinds, partial(_write_zones, products), "table_by_zone")

    def _choose_maps(self, title: str, kinds: Sequence[str], write: Writer, name: str = "") -> None:
        """The images of a collection add their names to the chosen one, so the dialog cannot see a clash."""
        session = self._state.session
        if not isinstance(collection := session.scene, Collection):
            self._choose(title, kinds, write, name)
            return

        def confirm(path: Path) -> None:
            outputs = MapOutputs(path)
            paths = [*(image_outputs(outputs, own).map for own in collection.grid.names), table_path(outputs)]
            self._unless_declined(
                path.parent, [each for each in paths if each.exists()], partial(self._run, write, path)
            )

        choose_output(self._parent, title, name or drafts.title_of(session.project.path), kinds, confirm)

    def _choose(self, title: str, kinds: Sequence[str], write: Writer, name: str = "") -> None:
        choose_output(
            self._parent,
            title,
            name or drafts.title_of(self._state.session.project.path),
            kinds,
            partial(self._run, write),
        )

    def _run(self, write: Writer, path: Path) -> None:
        state = self._state
        state.learner.when_trained(
            lambda result: self._start(partial(write, Results.of(state.session, result), path), path)
        )

    def _start(self, work: Callable[[Progress], object], path: Path) -> None:
        self._state.tasks.add(tr("Exporting"), work, partial(self._announce, path))

    def _write_labels(self, path: Path) -> None:
        session = self._state.session
        labels = LabelExport.of(session.project, session.scene)
        self._start(lambda _progress: labels.write(path, session.scene), path)

    def _choose_matrix_file(self) -> None:
        session, best = self._state.session, self._state.learner.validated or self._state.learner.accuracy
        assert best is not None

        def write(path: Path) -> None:
            write_matrix_csv(path, best.matrix, session.classes, session.inputs)
            self._announce(path)

        choose_output(
            self._parent,
            tr("Export the confusion matrix"),
            f"matrix {best.kind.value}",
            [tr("CSV (*.csv)")],
            write,
        )

    def _announce(self, path: Path, result: object = None) -> None:
        # Not a box: it would take the keys of an analyst who has gone back to answering.
        folder = QUrl.fromLocalFile(path if path.is_dir() else path.parent)
        self._state.announced.emit(
            paragraph(
                *(result if isinstance(result, Remarks) else ()),
                tr("Exported to {path}", path=path if path.exists() else path.parent),
            ),
            {tr("Show the folder"): lambda: QDesktopServices.openUrl(folder)},
        )


def _map_kinds() -> list[str]:
    return [
        tr("GeoTIFF (*.tif *.tiff)"),
        tr("ENVI classification (*.img *.dat *.hdr)"),
        tr("Polygons (*.gpkg *.shp *.geojson)"),
    ]


def _layer_kinds() -> list[str]:
    return [tr("GeoPackage (*.gpkg)"), tr("Shapefile (*.shp)"), tr("GeoJSON (*.geojson)")]


def _write_objects(
    chosen: ObjectChoice, snapping: Snapping | None, results: Results, path: Path, progress: Progress
) -> Remarks:
    from quadrat.workflow.objects.object_files import write_objects

    check_vector_output(path, results.inputs)
    mapped = 0.1 if snapping else 0.5
    with written(results.map, part(progress, 0, mapped)) as files:
        found = files.objects(chosen, part(progress, mapped, 0.95), snapping)
    write_objects(path, found, results.inputs)
    return Remarks(found.summary)


def _write_zones(products: Products, results: Results, path: Path, progress: Progress) -> Remarks:
    from quadrat.io.exports.layer_writer import check_layer_output

    check_layer_output(path, results.inputs)
    with written(results.map, part(progress, 0, 0.5)) as files:
        _, table = products.made_from(files, part(progress, 0.5, 0.95))
    assert table is not None
    return Remarks(table.write(path, results.inputs))


def _write_map(results: Results, path: Path, progress: Progress) -> None:
    if path.suffix.lower() != ".png":
        results.write_map(path, progress=progress)
        return
    with TemporaryDirectory() as folder:
        classes = Path(folder) / "map.tif"
        confidence = Path(folder) / "confidence.tif" if results.map.decision.floor else None
        results.write_map(classes, confidence, progress)
        write_map_png(classes, path, results.inputs, results.classes, confidence)


def _write_probabilities(results: Results, path: Path, progress: Progress) -> None:
    with TemporaryDirectory() as folder:
        results.map.write(MapOutputs(Path(folder) / "map.tif", probabilities=path), results.inputs, progress)


def _write_model(results: Results, path: Path, _progress: Progress) -> None:
    results.saved_model().save(path, results.inputs)


def _write_libsvm(results: Results, path: Path, _progress: Progress) -> None:
    export_libsvm(path, results.model, results.classes, results.scene.used_bands, results.inputs)
