"""The objects of one class: how they are drawn, their count, and their outlines over the map."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from quadrat.gui.dialogs.dialog import form
from quadrat.gui.map.layers import Layers, MapLayer
from quadrat.gui.map.overlays import linework_layer, take_off
from quadrat.gui.panels.class_choice import ClassChoice
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.state.step import WorkStep
from quadrat.gui.widgets import TIGHT, check_box, choice, column, heading, note, tooltip
from quadrat.io.areas import pixel_size
from quadrat.io.exports.outline_style import Outline
from quadrat.io.linework import Linework
from quadrat.messages import QuadratError, paragraph, tr
from quadrat.progress import Progress, part
from quadrat.project.documents import ObjectChoice
from quadrat.workflow.session.products import Products, written
from quadrat.workflow.session.project_map import ProjectMap
from quadrat.workflow.session.session import Session

if TYPE_CHECKING:
    from quadrat.workflow.objects.finding import Objects

_AUTOMATIC = -1
_OUTLINE_COLOUR = "#ffffff"


class ObjectFields(QWidget):
    """`none_text` names the choice of no class. If that `means_whole_map`, it too has an outline."""

    changed = Signal()

    def __init__(self, session: Session, none_text: str, means_whole_map: bool = False) -> None:
        super().__init__()
        self._session, self._means_whole_map = session, means_whole_map
        self.target = ClassChoice(tr("Class"), none_text)
        outlines = [
            (tr("Smooth"), Outline.SMOOTH),
            (tr("Squared"), Outline.SQUARE),
            (tr("Pixels"), Outline.PIXELS),
        ]
        self.outline = choice(tr("Outline"), outlines)
        self.outline.setToolTip(tooltip(tr("Squared gives buildings straight walls at right angles.")))
        self.least = QDoubleSpinBox(minimum=_AUTOMATIC, maximum=1e9, decimals=2)
        self.least.setKeyboardTracking(False)
        self.least.setAccessibleName(tr("Least area"))
        self.least.setSpecialValueText(tr("Automatic"))
        self.least.setSuffix(" " + tr("m²") if pixel_size(session.scene.grid) else tr(" px"))
        self.least.setToolTip(
            tooltip(tr("Automatic drops the specks of a speckled map. 0 keeps every patch."))
        )
        self.split = check_box(tr("Part objects that touch"))
        self._form = form(self.target, self.outline, self.least)
        self.setLayout(column(self._form, self.split, spacing=TIGHT))
        for signal in (self.target.currentIndexChanged, self.outline.currentIndexChanged):
            signal.connect(self._note_change)
        self.least.valueChanged.connect(self._note_change)
        self.split.toggled.connect(self._note_change)

    @property
    def chosen(self) -> ObjectChoice:
        least = None if self.least.value() < 0 else self.least.value()
        return ObjectChoice(
            self.target.code, Outline(self.outline.currentData()), least, self.split.isChecked()
        )

    def show_choice(self, chosen: ObjectChoice) -> None:
        """Emits nothing."""
        self.target.show_classes(
            [entry for entry in self._session.classes if not entry.left_out], chosen.code
        )
        if chosen != self.chosen:
            with QSignalBlocker(self.outline), QSignalBlocker(self.least), QSignalBlocker(self.split):
                self.outline.setCurrentIndex(self.outline.findData(chosen.outline))
                self.least.setValue(_AUTOMATIC if chosen.min_area is None else chosen.min_area)
                self.split.setChecked(chosen.split)
        self._show_what_applies()

    def _note_change(self) -> None:
        self._show_what_applies()
        self.changed.emit()

    def _show_what_applies(self) -> None:
        has_class = self.target.code is not None
        for field in (self.outline, self.least):
            self._form.setRowVisible(field, has_class or self._means_whole_map)
        self.split.setVisible(has_class or self._means_whole_map)
        self.split.setEnabled(has_class)


class ObjectPanel(QWidget):
    """In the Finish and Export steps it keeps the count and the outlines current, in the background."""

    counted = Signal()

    def __init__(self, state: ProjectState, layers: Layers) -> None:
        super().__init__()
        self._state, self._layers, self._queue = state, layers, state.counting
        self.found: Objects | None = None
        """None while the count is not that of the present map."""
        self._wanted: object = None
        self._layer: MapLayer | None = None
        self.fields, self.summary = ObjectFields(state.session, tr("None")), note()
        self.summary.hide()
        self.setLayout(column(heading(tr("Objects")), self.fields, self.summary, spacing=TIGHT))
        self.fields.changed.connect(self._keep)
        self._queue.changed.connect(self._note_stopped)
        state.changed.connect(self._follow)
        state.learner.map_changed.connect(self._follow)
        self._follow()

    def _keep(self) -> None:
        self._state.session.project.store(self.fields.chosen)
        self._state.edited()

    def _note_stopped(self) -> None:
        if self._wanted and not self._queue.busy and self.summary.text() == tr("Counting…"):
            self._show(None)

    def _follow(self) -> None:
        state = self._state
        chosen, result = Products.of(state.session.project).objects, state.rounds.result
        self.fields.show_choice(chosen)
        is_shown = chosen.code and state.step.current in (WorkStep.FINISH, WorkStep.EXPORT)
        current = ProjectMap.of(state.session, result) if is_shown and result else None
        if (wanted := current and (current.signature, chosen)) == self._wanted:
            return
        self._wanted = wanted
        if current is None:
            self._queue.cancel()
            self._show(None)
            return

        def find(progress: Progress) -> "tuple[Objects, Linework] | QuadratError":
            try:
                with written(current, part(progress, 0, 0.5)) as files:
                    found = files.objects(chosen, part(progress, 0.5, 1))
            except QuadratError as error:
                return error
            return found, Linework.of(Path(), found.shapes)

        # The old outlines stay until the new ones come, so that an edit does not make them blink.
        self.found = None
        self.summary.setText(tr("Counting…"))
        self.summary.show()
        self._queue.replace(tr("Counting"), find, self._show)
        self.counted.emit()

    def _show(self, result: "tuple[Objects, Linework] | QuadratError | None") -> None:
        earlier, self._layer, self.found = self._layer, None, None
        take_off(self._layers, earlier)
        if isinstance(result, tuple):
            self.found, outlines = result
            meaning = tr("The outlines that Export writes")
            layer = linework_layer(self._layers, "objects", tr("Objects"), meaning, outlines, _OUTLINE_COLOUR)
            self._layer = replace(layer, shown=earlier.shown, opacity=earlier.opacity) if earlier else layer
            self._layers.offer(self._layer)
        self.summary.setText(paragraph(*self.found.summary) if self.found else str(result or ""))
        self.summary.setVisible(result is not None)
        self.counted.emit()
