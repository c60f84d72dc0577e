"""A form's field for files or a folder."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from quadrat.gui.dialogs.dialog import choose_files, choose_folder
from quadrat.gui.widgets import button, line_edit, row, tooltip
from quadrat.messages import tr


class FileField(QWidget):
    changed = Signal()

    def __init__(
        self,
        title: str,
        placeholder: str,
        several: bool = False,
        *,
        folder: bool = False,
        kinds: tuple[str, ...] = (),
    ) -> None:
        super().__init__()
        self.paths: list[Path] = []
        self.setAccessibleName(title)
        self._shown = line_edit(title, hint=placeholder)
        self._shown.setReadOnly(True)

        def browse() -> None:
            if folder:
                choose_folder(self, title, lambda path: self.set_paths([path]))
            else:
                choose_files(self, title, kinds, self.set_paths, several=several)

        self.browse, clear = button("…", browse), button("×", lambda: self.set_paths([]))
        for each, name in ((self.browse, tr("Browse")), (clear, tr("Clear"))):
            each.setFixedWidth(2 * self.fontMetrics().height())
            each.setStyleSheet("padding: 4px 0")
            each.setAccessibleName(name)
            each.setToolTip(name)
        self.setLayout(row(self._shown, self.browse, clear))

    @property
    def path(self) -> Path | None:
        return next(iter(self.paths), None)

    def set_paths(self, paths: list[Path]) -> None:
        self.paths = paths
        self._shown.setText(", ".join(path.name or str(path) for path in paths))
        self._shown.setToolTip(tooltip(", ".join(map(str, paths))) if paths else "")
        self._shown.setCursorPosition(0)
        self.changed.emit()
