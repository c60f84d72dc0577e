"""Asking how the reference classes were found, which the report states beside every accuracy."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QWidget

from quadrat.accuracy.kinds import AccuracyKind, ReferenceSource
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import TIGHT, choice, column, label, yielding
from quadrat.messages import tr
from quadrat.project.documents import ReferenceSources
from quadrat.workflow.reporting.assessment import Accuracy


def source_choice(name: str, current: ReferenceSource) -> QComboBox:
    return choice(name, [(source.choice, source) for source in ReferenceSource], current)


def state_source(state: ProjectState, kind: AccuracyKind, source: ReferenceSource) -> None:
    """Keeps the source of the validation answers, or of the reference set, and retitles the accuracy."""
    stored = state.session.project.document(ReferenceSources)
    is_sample = kind is AccuracyKind.DESIGN_BASED
    state.session.project.store(
        replace(stored, sample=source) if is_sample else replace(stored, reference_set=source)
    )
    state.edited()


class SourceQuestion(QWidget):
    """The question for the accuracy that is on show. It is hidden for one that has no reference."""

    def __init__(self, state: ProjectState) -> None:
        super().__init__()
        self._state, self._kind = state, AccuracyKind.DESIGN_BASED
        question = tr("How were the reference classes found?")
        self.choice = yielding(source_choice(question, ReferenceSource.UNSTATED))
        self.choice.activated.connect(self._keep)
        self.setLayout(column(label(question, wrap=True), self.choice, spacing=TIGHT))

    def ask_about(self, accuracy: Accuracy | None) -> None:
        self.setVisible(bool(accuracy and accuracy.about_reference))
        if accuracy:
            self._kind = accuracy.kind
            self.choice.setCurrentIndex(list(ReferenceSource).index(accuracy.source))

    def _keep(self) -> None:
        state_source(self._state, self._kind, ReferenceSource(self.choice.currentData()))
