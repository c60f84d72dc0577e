"""Choosing the layer of parcels, and the field that holds their declared classes."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from quadrat.gui.dialogs.dialog import Dialog, form
from quadrat.gui.dialogs.file_field import FileField
from quadrat.gui.jobs import JobQueue
from quadrat.gui.widgets import choice, label, note
from quadrat.io.geometry import vector_layers
from quadrat.io.parcels import class_fields_of, declared_classes
from quadrat.io.polygon_layer import read_polygon_layer
from quadrat.messages import QuadratError, tr
from quadrat.scene.spec import ParcelSource, SceneSpec

_NAMES_SHOWN = 4


class _Survey(NamedTuple):
    layers: list[str]
    layer: str
    size: int
    classes: dict[str, list[str]]
    """The names in each field that could hold classes."""


class ParcelsDialog(Dialog):
    def __init__(
        self, parent: QWidget, spec: SceneSpec, then: Callable[[SceneSpec], object], path: Path | None = None
    ) -> None:
        """`path` is a file that has been chosen already."""
        super().__init__(parent, tr("Parcels"))
        self._spec, self._then = spec, then
        self._found: _Survey | QuadratError | None = None
        self.file = FileField(tr("Parcels"), tr("None: the pixel is the unit"))
        self.layer, self.declared = choice(tr("Layer"), []), choice(tr("Declared classes"), [])
        self.outcome = note()
        self.outcome.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self._fields = form(self.file, self.layer, self.declared)
        self.queue = JobQueue(self)
        self.finished.connect(self.queue.close)
        about = tr(
            "With parcels, each question is about a whole parcel, and the result is your own layer with a "
            "class for each. Your labels are kept, and count for the parcels that they lie in."
        )
        self.present(label(about, wrap=True), self._fields, self.outcome, confirm_text=tr("Apply"), width=480)
        self.file.set_paths([spec.parcels.path] if spec.parcels else [])
        self._read(spec.parcels.layer if spec.parcels else None)
        self.file.changed.connect(lambda: self._read(None))
        self.layer.activated.connect(lambda: self._read(self.layer.currentText()))
        self.declared.currentIndexChanged.connect(self._describe)
        if path:
            self.file.set_paths([path])

    def confirm(self) -> None:
        source = None
        if self.file.path:
            if not isinstance(self._found, _Survey):
                raise self._found or QuadratError("The parcels are still being read. Try again in a moment.")
            layer = self._found.layer if len(self._found.layers) > 1 else None
            source = replace(self._source(self.file.path), layer=layer, declared=self.declared.currentData())
        if source != self._spec.parcels:
            self._then(replace(self._spec, parcels=source))

    def _source(self, path: Path) -> ParcelSource:
        """The present one if it is of this file, with whatever else was said about it."""
        known = self._spec.parcels
        return known if known and known.path == path else ParcelSource(path)

    def _read(self, layer: str | None) -> None:
        self.queue.cancel()
        self._show(None)
        if path := self.file.path:
            source = replace(self._source(path), layer=layer)
            self.queue.replace("", lambda _progress: _survey(source), self._show)

    def _show(self, found: _Survey | QuadratError | None) -> None:
        self._found = found
        survey = found if isinstance(found, _Survey) else _Survey([], "", 0, {})
        with QSignalBlocker(self.declared):
            self.declared.clear()
            self.declared.addItem(tr("None: ask me about the parcels"), None)
            for name in survey.classes:
                self.declared.addItem(name, name)
            known = self._source(self.file.path).declared if self.file.path else None
            self.declared.setCurrentIndex(max(self.declared.findData(known), 0))
        self.declared.setEnabled(bool(survey.classes))
        if isinstance(found, _Survey) or not self.file.path:
            self.layer.clear()
            self.layer.addItems(survey.layers)
            self.layer.setCurrentText(survey.layer)
        self._fields.setRowVisible(self.layer, self.layer.count() > 1)
        self.show_problem(found if isinstance(found, QuadratError) else "")
        self._describe()

    def _describe(self) -> None:
        if not isinstance(found := self._found, _Survey):
            text = tr("Reading…") if self.file.path and found is None else ""
        elif names := found.classes.get(self.declared.currentData()):
            text = tr(
                "{count:,} parcels in {classes} classes ({names}). Each is predicted without its own "
                "declaration, and those that differ are put to you, the surest first.",
                count=found.size,
                classes=len(names),
                names=", ".join(names[:_NAMES_SHOWN] + ["…"] * (len(names) > _NAMES_SHOWN)),
            )
        else:
            text = tr(
                "{count:,} parcels. To check what was declared for them, choose its field.", count=found.size
            )
        self.outcome.setText(text)


def _survey(source: ParcelSource) -> _Survey | QuadratError:
    """Of a file with several layers, the first that holds polygons, unless one is named."""
    problem = None
    try:
        layers = vector_layers(source.path)
        for name in [source.layer] if source.layer or not layers else layers:
            try:
                layer = read_polygon_layer(source.path, name, source.encoding)
            except QuadratError as error:
                problem = problem or error
                continue
            classes = {
                field: [entry.name for entry in declared_classes(layer, field).classes]
                for field in class_fields_of(layer)
            }
            return _Survey(layers, layer.name, len(layer), classes)
    except QuadratError as error:
        problem = error
    assert problem is not None
    return problem
