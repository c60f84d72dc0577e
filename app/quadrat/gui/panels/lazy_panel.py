"""A panel that does no work while it is out of sight."""

from functools import cached_property

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from quadrat.gui.jobs import JobQueue
from quadrat.gui.state.project_state import ProjectState


class LazyPanel(QWidget):
    def __init__(self, state: ProjectState) -> None:
        super().__init__()
        self.state = state
        self._is_stale = True

    @cached_property
    def queue(self) -> JobQueue:
        return JobQueue(self.state)

    def invalidate(self) -> None:
        self._is_stale = not self.isVisible()
        if not self._is_stale:
            self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self.invalidate()
