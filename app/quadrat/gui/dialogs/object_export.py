"""Which polygons to write: the objects of a class, or the whole map."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from quadrat.gui.dialogs.dialog import Dialog
from quadrat.gui.panels.objects import ObjectFields
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import note
from quadrat.io.exports.outline_style import Outline
from quadrat.legend import sole_target
from quadrat.messages import QuadratError, tr
from quadrat.project.documents import ObjectChoice
from quadrat.workflow.session.products import Products


class ObjectExportDialog(Dialog):
    def __init__(self, parent: QWidget, state: ProjectState, then: Callable[[ObjectChoice], object]) -> None:
        super().__init__(parent, tr("Export objects"))
        self._state, self._then, session = state, then, state.session
        self.fields = ObjectFields(session, tr("The whole map, with no gaps"), means_whole_map=True)
        chosen, target = Products.of(session.project).objects, sole_target(session.classes)
        self.fields.show_choice(replace(chosen, code=chosen.code or (target.code if target else None)))
        about = tr(
            "One polygon for each object, with its area, its perimeter and the map's confidence in it."
        )
        self.present(note(about), self.fields, confirm_text=tr("Save…"))

    def confirm(self) -> None:
        chosen = self.fields.chosen
        if chosen.code:
            self._state.session.project.store(chosen)
            self._state.edited()
        elif chosen.outline is Outline.SQUARE:
            raise QuadratError("Only the objects of one class can be split or squared. Choose the class.")
        self._then(chosen if chosen.code else replace(chosen, split=False))
