"""Which polygons to write: the objects of a class, or the whole map."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from quadrat.gui.dialogs.dialog import Dialog
from quadrat.gui.panels.objects import ObjectFields
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import check_box, note
from quadrat.io.exports.outline_style import Outline
from quadrat.legend import sole_target
from quadrat.messages import QuadratError, tr
from quadrat.project.documents import ObjectChoice
from quadrat.workflow.objects.snapping import Snapping
from quadrat.workflow.session.products import Products


class ObjectExportDialog(Dialog):
    def __init__(
        self, parent: QWidget, state: ProjectState, then: Callable[[ObjectChoice, Snapping | None], object]
    ) -> None:
        super().__init__(parent, tr("Export objects"))
        self._state, self._then, session = state, then, state.session
        self.fields = ObjectFields(session, tr("The whole map, with no gaps"), means_whole_map=True)
        chosen, target = Products.of(session.project).objects, sole_target(session.classes)
        self.fields.show_choice(replace(chosen, code=chosen.code or (target.code if target else None)))
        about = tr(
            "One polygon for each object, with its area, its perimeter and the map's confidence in it."
        )
        self.snap = check_box(tr("Snap the outlines to the imagery"))
        snapping = tr(
            "A pretrained network redraws each object in the picture on show. That improves rough outlines, "
            "and can spoil exact ones. It takes about two minutes for a thousand objects."
        )
        self.present(note(about), self.fields, self.snap, note(snapping), confirm_text=tr("Save…"))
        self.fields.changed.connect(self._follow_class)
        self._follow_class()

    def _follow_class(self) -> None:
        self.snap.setEnabled(self.fields.chosen.code is not None)

    def confirm(self) -> None:
        chosen, picture, snapping = self.fields.chosen, self._state.picture, None
        if chosen.code and self.snap.isChecked():
            snapping = Snapping(picture.on(picture.date).rgba, picture.scene.grid)
        if chosen.code:
            self._state.session.project.store(chosen)
            self._state.edited()
        elif chosen.outline is Outline.SQUARE:
            raise QuadratError("Only the objects of one class can be split or squared. Choose the class.")
        self._then(chosen if chosen.code else replace(chosen, split=False), snapping)
