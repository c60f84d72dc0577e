"""What dialogs share, and the plain ones: a message, a question, a name, a file."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QMessageBox,
    QWidget,
)

from quadrat.examples import RESOURCES
from quadrat.gui.preferences import remember, remembered
from quadrat.gui.widgets import APART, MARGIN, Item, caption, column, label, line_edit, styled
from quadrat.messages import QuadratError, tr

_TITLE_BAR = 32


class Dialog(QDialog):
    """If `confirm` raises our error, the dialog shows it and stays open, so nothing typed is lost."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.problem = styled(label(wrap=True), "problem")
        self.buttons = QDialogButtonBox()
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def present(
        self, *items: Item, confirm_text: str | None, width: int = 420, height: int = 0, modal: bool = True
    ) -> None:
        """With no `confirm_text`, there is only a button to close it."""
        self.setLayout(column(*items, self.problem, self.buttons, margin=APART, spacing=MARGIN))
        if confirm_text is None:
            self.buttons.addButton(tr("Close"), QDialogButtonBox.ButtonRole.RejectRole)
        else:
            self.buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
            self.confirm_button = self.buttons.addButton(confirm_text, QDialogButtonBox.ButtonRole.AcceptRole)
            self.confirm_button.setDefault(True)
        self.problem.hide()
        best = self.heightForWidth(width) if self.hasHeightForWidth() else self.sizeHint().height()
        self.resize(QSize(width, height or best).boundedTo(self._room.size()))
        self.setWindowModality(Qt.WindowModality.WindowModal if modal else Qt.WindowModality.NonModal)
        self.show()

    def confirm(self) -> None:
        """Does what the dialog is for."""

    def show_problem(self, text: object) -> None:
        """The dialog grows upward, so that its buttons stay under the pointer."""
        place = self.geometry()
        self.problem.setText(str(text))
        self.problem.setVisible(bool(text))
        place.setTop(place.bottom() + 1 - max(place.height(), self.heightForWidth(place.width())))
        self._put(place)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._put(self.geometry())

    @property
    def _room(self) -> QRect:
        return self.screen().availableGeometry().adjusted(0, _TITLE_BAR, 0, 0)

    def _put(self, place: QRect) -> None:
        room = self._room
        place.moveLeft(max(min(place.left(), room.right() + 1 - place.width()), room.left()))
        place.moveTop(max(min(place.top(), room.bottom() + 1 - place.height()), room.top()))
        if place != self.geometry():
            self.setGeometry(place)

    def accept(self) -> None:
        try:
            self.confirm()
        except QuadratError as error:
            self.show_problem(error)
        else:
            super().accept()


class NameDialog(Dialog):
    def __init__(
        self, parent: QWidget, title: str, prompt: str, then: Callable[[str], object], text: str = ""
    ) -> None:
        super().__init__(parent, title)
        self._then = then
        self.edit = line_edit(prompt, text)
        self.edit.selectAll()
        self.present(label(prompt, wrap=True), self.edit, confirm_text=tr("OK"), width=360)

    def confirm(self) -> None:
        self._then(self.edit.text())


def form(*fields: QWidget) -> QFormLayout:
    """Each field is headed by its accessible name."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(MARGIN)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for widget in fields:
        name = label(caption(widget.accessibleName()))
        name.setBuddy(widget)
        if name.text():
            # Qt sets a label level with the top of a tall field, not with the text in it.
            name.setMinimumHeight(min(widget.sizeHint().height(), 2 * name.fontMetrics().height()))
        layout.addRow(name, widget)
    return layout


def tell(
    parent: QWidget | None,
    text: object,
    choices: Mapping[str, Callable[[], object]] = {},
    icon: QMessageBox.Icon = QMessageBox.Icon.Information,
    *,
    dismiss: str | None = None,
) -> QMessageBox:
    """A message, or with `choices` a question whose first choice is the default."""
    box = QMessageBox(icon, "Quadrat", "", parent=parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(str(text))
    handlers = {
        box.addButton(caption(name), QMessageBox.ButtonRole.AcceptRole): then
        for name, then in choices.items()
    }
    escape = box.addButton(
        dismiss or (tr("Cancel") if choices else tr("OK")), QMessageBox.ButtonRole.RejectRole
    )
    box.setDefaultButton(next(iter(handlers), escape))
    for each in handlers:
        each.setMinimumWidth(each.sizeHint().width())
    box.finished.connect(
        lambda: next((then for each, then in handlers.items() if each is box.clickedButton()), int)()
    )
    box.open()
    return box


def choose_files(
    parent: QWidget,
    title: str,
    kinds: Sequence[str],
    then: Callable[[list[Path]], object],
    *,
    several: bool = False,
    folder: Path | None = None,
) -> None:
    """The dialog starts in `folder`, or else where the last file was chosen."""
    dialog = _file_dialog(parent, title, [*kinds, tr("All files (*)")], then)
    if folder:
        dialog.setDirectory(str(folder))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile)
    dialog.open()


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, [], lambda paths: then(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def choose_output(
    parent: QWidget, title: str, name: str, kinds: Sequence[str], then: Callable[[Path], object]
) -> None:
    """Each kind reads like "GeoTIFF (*.tif)". A name that ends like none gets the chosen one's ending."""

    def complete(paths: list[Path]) -> None:
        known = re.findall(r"\*(\.\w+)", " ".join(kinds))
        path = paths[0]
        if path.suffix.lower() not in known:
            path = path.with_name(path.name + re.findall(r"\*(\.\w+)", dialog.selectedNameFilter())[0])
        if path != paths[0] and path.exists():
            text = tr("{path} already exists. Replace it?", path=path)
            tell(parent, text, {tr("Replace"): lambda: then(path)}, QMessageBox.Icon.Question)
        else:
            then(path)

    dialog = _file_dialog(parent, title, kinds, complete)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(name)
    dialog.open()


def _file_dialog(
    parent: QWidget, title: str, kinds: Sequence[str], then: Callable[[list[Path]], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(remembered("folder", str(Path.home()))))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setSupportedSchemes(["file"])
    # Qt's own Chinese catalogue lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("&Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of &type:"))
    if kinds:
        dialog.setNameFilters(list(kinds))

    def chosen() -> None:
        paths = [Path(name) for name in dialog.selectedFiles()]
        # After a file of an example, the next export must not be offered Quadrat's own folder.
        if not paths[0].is_relative_to(RESOURCES):
            remember("folder", str(paths[0].parent))
        then(paths)

    dialog.accepted.connect(chosen)
    return dialog
