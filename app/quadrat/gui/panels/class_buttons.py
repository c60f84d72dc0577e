"""One button and one key for each class."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from quadrat.gui.actions import CLASS_KEYS
from quadrat.gui.widgets import button, caption, swatch, tooltip
from quadrat.legend import MapClass

_ONE_COLUMN_UP_TO = 5
_ICON_AND_PADDING = 38


class ClassButtons(QWidget):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[int, QPushButton] = {}
        self._classes: tuple[MapClass, ...] = ()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(2)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        for position, key in enumerate(CLASS_KEYS):
            shortcut = QShortcut(QKeySequence(key), self)
            shortcut.setAutoRepeat(False)
            shortcut.activated.connect(partial(self._choose_position, position))

    def show_classes(self, classes: tuple[MapClass, ...]) -> None:
        if classes == self._classes:
            return
        self._classes = classes
        for old in self.buttons.values():
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.buttons = {}
        for position, entry in enumerate(classes):
            widget = self.buttons[entry.code] = button("", partial(self.chosen.emit, entry.code))
            widget.setIcon(swatch(entry.colour))
            widget.setToolTip(tooltip(entry.name))
            widget.setAccessibleName(entry.name)
            widget.setStyleSheet("QPushButton { text-align: left; padding: 3px 5px }")
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._grid.addWidget(widget, *divmod(position, self._columns))
        self._fit_names()

    @property
    def full_height(self) -> int:
        rows = -(-len(self.buttons) // self._columns)
        return rows * max(
            (widget.sizeHint().height() + self._grid.spacing() for widget in self.buttons.values()), default=0
        )

    def mark(self, code: int | None) -> None:
        """Shows one button as pressed."""
        for own, widget in self.buttons.items():
            widget.setCheckable(own == code)
            widget.setChecked(own == code)
            font = widget.font()
            font.setBold(own == code)
            widget.setFont(font)
        self._fit_names()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_names()

    @property
    def _columns(self) -> int:
        return 1 if len(self._classes) <= _ONE_COLUMN_UP_TO else 2

    def _fit_names(self) -> None:
        room = self.width() // self._columns - _ICON_AND_PADDING
        for position, entry in enumerate(self._classes):
            widget, text = self.buttons[entry.code], f"{CLASS_KEYS[position : position + 1]}  {entry.name}"
            widget.setText(caption(widget.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room)))

    def _choose_position(self, position: int) -> None:
        if position < len(self._classes):
            self.chosen.emit(self._classes[position].code)
