"""The scene's recipe as two tables, of its files and of its bands, in which the analyst can correct it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from quadrat.gui.widgets import (
    STRETCH,
    button,
    choice,
    column,
    heading,
    label,
    note,
    row,
    style_table,
    styled,
    tooltip,
)
from quadrat.io.rasters.units import Units
from quadrat.io.sensors.dates import parse_date
from quadrat.messages import QuadratError, tr
from quadrat.scene.recipe import STATED_ROLES, FileRole, file_keys
from quadrat.scene.scene import Scene
from quadrat.scene.spec import Correction, SceneSpec
from quadrat.scene.statements import parse_codes, parse_units, parse_wavelengths

FILE, ROLE, DATE, CODES, UNITS, WHY = range(6)
NAME, WAVELENGTH = 1, 2
_ORDER = (FileRole.IMAGERY, FileRole.MASK, FileRole.LAYER, FileRole.UNUSED, FileRole.AREA, FileRole.METADATA)
_AS_SHOWN = Qt.ItemDataRole.UserRole
Index = QModelIndex | QPersistentModelIndex


class EditableTable(QTableWidget):
    """What is typed in one cell goes to that column of every selected row. Changed cells are bold."""

    def __init__(self, name: str, headings: Sequence[str]) -> None:
        super().__init__(0, len(headings))
        self.setAccessibleName(name)
        style_table(self)
        triggers = QAbstractItemView.EditTrigger
        self.setEditTriggers(triggers.DoubleClicked | triggers.SelectedClicked | triggers.EditKeyPressed)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalHeaderLabels(list(headings))
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setStretchLastSection(True)
        self.itemChanged.connect(self._spread)

    def add_row(self, texts: Sequence[str], editable: Sequence[int], tip: str = "") -> None:
        self.insertRow(at := self.rowCount())
        for position, text in enumerate(texts):
            item = QTableWidgetItem(text)
            item.setData(_AS_SHOWN, text)
            item.setToolTip(tip)
            if position not in editable:
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
            self.blockSignals(True)
            self.setItem(at, position, item)
            self.blockSignals(False)

    def changes(self) -> Iterator[tuple[int, int, str]]:
        """The row, the column and the text of each cell that differs from what it showed."""
        for at in range(self.rowCount()):
            for position in range(self.columnCount()):
                if (item := self.item(at, position)) and item.text() != item.data(_AS_SHOWN):
                    yield at, position, item.text().strip()

    def _spread(self, changed: QTableWidgetItem) -> None:
        self.blockSignals(True)
        alike = [item for item in self.selectedItems() if item.column() == changed.column()]
        for item in alike if changed in alike else [changed]:
            if item.flags() & Qt.ItemFlag.ItemIsEditable:
                item.setText(changed.text())
                font = item.font()
                font.setBold(item.text() != item.data(_AS_SHOWN))
                item.setFont(font)
        self.blockSignals(False)


class _RoleDelegate(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, _option: QStyleOptionViewItem, _index: Index) -> QWidget:
        box = choice(tr("Role"), [(role.description, role) for role in STATED_ROLES])
        box.setParent(parent)
        box.activated.connect(lambda: self.commitData.emit(box))
        return box

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        editor.setCurrentText(index.data())

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        model.setData(index, editor.currentText())


class RecipePage(QWidget):
    def __init__(self, scene: Scene, bands_are_fixed: bool, then: Callable[[SceneSpec], object]) -> None:
        super().__init__()
        self._scene, self._then = scene, then
        self.files = EditableTable(
            tr("Files"), [tr("File"), tr("Role"), tr("Date"), tr("Hides"), tr("Units"), tr("Why")]
        )
        if units := self.files.horizontalHeaderItem(UNITS):
            units.setToolTip(tooltip(tr("A scale, and perhaps an offset, as in 0.0001, -0.1")))
        self.files.setItemDelegateForColumn(ROLE, _RoleDelegate(self))
        self.bands = EditableTable(tr("Bands"), [tr("Band"), tr("Name"), tr("Wavelength (nm)")])
        self._keys = self._show_files(bands_are_fixed)
        self._show_bands()
        self.problem = styled(label(wrap=True), "problem")
        self.problem.hide()
        self.apply_button = button(tr("Apply"), self._apply)
        self.apply_button.setEnabled(False)
        for table in (self.files, self.bands):
            table.itemChanged.connect(lambda: self.apply_button.setEnabled(True))
        plain = _without_corrections(scene.spec)
        forget = button(tr("Forget my corrections"), lambda: then(plain))
        forget.setEnabled(plain != scene.spec and not bands_are_fixed)
        about = tr(
            "Double-click a cell to correct it, or select several rows and press F2. "
            "A mask hides values such as “3,8-10”, “not 4,5” or “bits 1-3”."
        )
        layout = column(
            note(about),
            self.files,
            heading(tr("The bands of each date") if len(scene.images) > 1 else tr("Bands")),
            self.bands,
            self.problem,
            row(forget, STRETCH, self.apply_button),
        )
        layout.setStretchFactor(self.files, 3)
        layout.setStretchFactor(self.bands, 2)
        self.setLayout(layout)

    def _show_files(self, bands_are_fixed: bool) -> list[str]:
        """Returns what a correction calls the file of each row."""
        recipe, paths = self._scene.recipe, self._scene.recipe_paths
        keys = file_keys(paths)
        units = {
            band.file: band.conversion.then(band.units or Units())
            for band in reversed(recipe.bands)
            if not band.codes and (band.units or not band.conversion.is_identity)
        }
        numbers = sorted(range(len(paths)), key=lambda at: _ORDER.index(recipe.files[at].role))
        for at in numbers:
            file, why = recipe.files[at], recipe.files[at].reason.description
            scale = "{:.6g}, {:.6g}".format(*units[at]).removesuffix(", 0") if at in units else ""
            texts = keys[at], file.role.description, file.date or "", file.codes or "", scale, why
            editable = [CODES, UNITS] if bands_are_fixed else [ROLE, DATE, CODES, UNITS]
            if file.role is FileRole.UNUSED:
                # The reason is all that there is to know, so it stands where it is seen without scrolling.
                self.files.add_row(
                    [keys[at], str(texts[ROLE]), str(why)],
                    editable[:1] * (not bands_are_fixed),
                    tooltip(paths[at], why),
                )
                self.files.setSpan(self.files.rowCount() - 1, DATE, 1, WHY - ROLE)
            else:
                self.files.add_row(
                    list(map(str, texts)), editable * (file.role in STATED_ROLES), tooltip(paths[at], why)
                )
        self.files.resizeColumnsToContents()
        letter = self.fontMetrics().horizontalAdvance("0")
        self.files.setColumnWidth(FILE, min(self.files.columnWidth(FILE), 26 * letter))
        for position, letters in ((ROLE, 12), (DATE, 11), (CODES, 10), (UNITS, 12)):
            self.files.setColumnWidth(position, letters * letter)
        return [keys[at] for at in numbers]

    def _show_bands(self) -> None:
        measured = [band for band in self._scene.recipe.images[0].granules[0].bands if not band.codes]
        for number, band in enumerate(measured, 1):
            texts = [str(number), band.name, f"{band.wavelength:g}" if band.wavelength else ""]
            self.bands.add_row(texts, (NAME, WAVELENGTH))
        header = self.bands.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)

    def _apply(self) -> None:
        try:
            spec = self._corrected()
        except QuadratError as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            self.problem.hide()
            self._then(spec)

    def _corrected(self) -> SceneSpec:
        # A cell that is still being typed in counts.
        for table in (self.files, self.bands):
            table.setCurrentCell(-1, -1)
        spec, count = self._scene.spec, self.bands.rowCount()
        roles = {str(role.description): role for role in STATED_ROLES}
        fields: dict[int, tuple[str, Callable[[str], Any]]] = {
            ROLE: ("role", roles.get),
            DATE: ("date", parse_date),
            CODES: ("codes", parse_codes),
            UNITS: ("units", parse_units),
        }
        for at, position, text in self.files.changes():
            name, parse = fields[position]
            spec = spec.corrected(Correction(self._keys[at], **{name: parse(text)}))
        names, wavelengths = list(spec.band_names or [""] * count), list(spec.wavelengths or [None] * count)
        for at, position, text in self.bands.changes():
            if position == NAME:
                names[at] = text
            else:
                # A comma is a decimal one here, since a cell holds one number.
                wavelengths[at] = parse_wavelengths(text.replace(",", "."))[0]
        return replace(
            spec,
            band_names=tuple(names) if any(names) else (),
            wavelengths=tuple(wavelengths) if any(wavelengths) else (),
        )


def _without_corrections(spec: SceneSpec) -> SceneSpec:
    return replace(
        spec, corrections=(), dates=(), date_order=None, mask_codes=None, band_names=(), wavelengths=()
    )
