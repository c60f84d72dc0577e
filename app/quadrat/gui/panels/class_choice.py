"""A drop-down list of classes."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox

from quadrat.gui.widgets import swatch
from quadrat.legend import MapClass


class ClassChoice(QComboBox):
    def __init__(self, name: str, none_text: str = "") -> None:
        """With `none_text`, the first entry stands for no class."""
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._none_text = none_text
        self._classes: tuple[MapClass, ...] | None = None

    @property
    def code(self) -> int | None:
        code: int | None = self.currentData()
        return code

    def show_classes(self, classes: Sequence[MapClass], current: int | None) -> None:
        """Emits nothing. The first entry stands in for a `current` that is gone."""
        with QSignalBlocker(self):
            if tuple(classes) != self._classes:
                self._classes = tuple(classes)
                self.clear()
                self.addItems([self._none_text] * bool(self._none_text))
                for entry in classes:
                    self.addItem(swatch(entry.colour), entry.name, entry.code)
                self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
            self.setCurrentIndex(0 if current is None else max(self.findData(current), 0))
