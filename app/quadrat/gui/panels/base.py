"""A panel that does no work while it is out of sight."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from quadrat.gui.controller import Controller


class LazyPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self._is_stale = True

    def invalidate(self) -> None:
        self._is_stale = not self.isVisible()
        if not self._is_stale:
            self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self.invalidate()
