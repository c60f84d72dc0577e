"""The open questions, and the pixel that an answer would label."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from quadrat.arrays import Array


class QuestionModel(QObject):
    moved = Signal()
    highlighted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.waiting: list[int] = []
        self.picked: int | None = None
        """Any pixel, in place of the open question."""
        self.region: Array = np.empty(0, np.int64)
        """All the pixels of the picked one's region, if an answer is to go to the whole of it."""
        self.highlights: Array = np.empty(0, np.int64)
        self.is_unsure = False
        """The next validation answer is a best guess."""
        self._announced: int | None = None

    @property
    def focus(self) -> int | None:
        return self.picked if self.picked is not None else next(iter(self.waiting), None)

    def announce(self) -> None:
        before, self._announced = self._announced, self.focus
        if self._announced != before:
            self.is_unsure = False
            self.moved.emit()

    def highlight(self, pixels: Array) -> None:
        self.highlights = pixels
        self.highlighted.emit()
