"""Choosing a class by typing part of its name."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from quadrat.gui.dialogs.dialog import Dialog
from quadrat.gui.widgets import line_edit, swatch
from quadrat.legend import MapClass, name_key
from quadrat.messages import QuadratError, tr


class FindClassDialog(Dialog):
    def __init__(
        self, parent: QWidget, title: str, classes: Sequence[MapClass], then: Callable[[int], object]
    ) -> None:
        super().__init__(parent, title)
        self._classes, self._then = classes, then
        self.edit = line_edit(tr("Class"), hint=tr("Type part of the name"))
        self.edit.textChanged.connect(self._list_matches)
        self._list = QListWidget()
        self._list.setAccessibleName(tr("Classes"))
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.itemDoubleClicked.connect(self.accept)
        self._list_matches()
        self.present(self.edit, self._list, confirm_text=tr("OK"), width=320)

    def _list_matches(self) -> None:
        typed = name_key(self.edit.text())
        matches = [entry for entry in self._classes if typed in name_key(entry.name)]
        matches.sort(
            key=lambda entry: (name_key(entry.name) != typed, not name_key(entry.name).startswith(typed))
        )
        self._list.clear()
        for entry in matches:
            QListWidgetItem(swatch(entry.colour), entry.name, self._list).setData(
                Qt.ItemDataRole.UserRole, entry.code
            )
        self._list.setCurrentRow(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self._list.setCurrentRow((self._list.currentRow() + step) % max(self._list.count(), 1))
        else:
            super().keyPressEvent(event)

    def confirm(self) -> None:
        if not self._list.count():
            raise QuadratError("No class has that in its name. Type less of it.")
        self._then(self._list.currentItem().data(Qt.ItemDataRole.UserRole))
