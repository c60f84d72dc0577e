"""The parcels in a list: those that differ from their declarations, those with a remark, or all."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtWidgets import QTableView

from quadrat.arrays import Array
from quadrat.gui.panels.label_table import Index
from quadrat.gui.panels.lazy_panel import LazyPanel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import GAP, choice, column, note, style_table, swatch, tooltip
from quadrat.legend import MapClass
from quadrat.messages import paragraph, tr
from quadrat.workflow.maps.live_parcel_map import LiveParcelMap
from quadrat.workflow.maps.parcel_map import ParcelClasses
from quadrat.workflow.maps.parcel_store import Status

_ROOT = QModelIndex()
_NAME, _DECLARED, _CLASS, _CONFIDENCE, _ODDS, _REMARK = range(6)
_LONGEST_ODDS, _NAMES_MEASURED = 999, 50
_WIDEST_CLASS, _SWATCH_ROOM = 90, 32


class _Listing(NamedTuple):
    found: ParcelClasses
    names: Array
    classes: dict[int, MapClass]


class ParcelModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.numbers: Array = np.empty(0, np.int64)
        """The parcel in each row."""
        self._listing: _Listing | None = None
        self._headings = tr("Parcel"), tr("Declared"), tr("Class"), tr("Sure"), tr("Odds"), tr("Remark")

    def show_parcels(self, listing: _Listing | None, numbers: Array) -> None:
        self.beginResetModel()
        self._listing, self.numbers = listing, numbers
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.numbers)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._headings)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self._headings[section]
        if role == Qt.ItemDataRole.ToolTipRole and section == _ODDS:
            return tooltip(tr("How many times as likely the class is as the declared one."))
        return None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole and (text := self.data(index)):
            return tooltip(text)
        if self._listing is None or role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.DecorationRole):
            return None
        (found, names, classes), number, which = self._listing, self.numbers[index.row()], index.column()
        codes = {_DECLARED: found.declared, _CLASS: found.codes}.get(which)
        entry = None if codes is None else classes.get(int(codes[number]))
        if role == Qt.ItemDataRole.DecorationRole:
            return swatch(entry.colour) if entry else None
        if which == _NAME:
            return str(names[number])
        if which == _CONFIDENCE:
            return f"{found.confidence[number]}%" if found.codes[number] else ""
        if which == _ODDS:
            odds, is_judged = (
                found.odds[number],
                not (found.is_checked[number] or found.is_untestable[number]),
            )
            text = f">{_LONGEST_ODDS}" if odds > _LONGEST_ODDS else f"{odds:.0f}"
            return f"{text}:1" if found.differs[number] and is_judged else ""
        if which == _REMARK:
            return _remark(found, number)
        return entry.name if entry else ""


def _remark(found: ParcelClasses, number: int) -> str:
    if found.is_checked[number]:
        return tr("Checked")
    if status := Status(found.status[number]):
        return tr("Two crops?") if status is Status.TWO_CROPS else str(status.title)
    return tr("Rare class") if found.is_untestable[number] else ""


class ParcelTable(LazyPanel):
    def __init__(self, state: ProjectState, show_pixel: Callable[[int], None]) -> None:
        super().__init__(state)
        self._show_pixel, self._is_following = show_pixel, False
        self._listing: _Listing | None = None
        self._listed_map: object = None
        self.model, self.table = ParcelModel(self), QTableView()
        self.table.setAccessibleName(tr("Parcels"))
        self.table.setModel(self.model)
        style_table(self.table)
        header = self.table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setStretchLastSection(True)
        for narrow, text in (
            (_CONFIDENCE, "100%"),
            (_ODDS, ">999:1"),
            (_REMARK, tr("Two crops?")),
        ):
            header.resizeSection(narrow, self.fontMetrics().horizontalAdvance(text) + 16)
        parcels = state.session.scene.parcels
        is_declared = bool(parcels and parcels.declared)
        for of_declarations in (_DECLARED, _ODDS):
            self.table.setColumnHidden(of_declarations, not is_declared)
        kinds: list[tuple[str, Callable[[ParcelClasses], Array]]] = [
            (tr("Differing from their declaration, the surest first"), lambda found: found.differing),
            (tr("All, the least sure first"), _least_sure_first),
            (tr("Seeming to hold two crops"), lambda found: np.flatnonzero(found.status == Status.TWO_CROPS)),
            (tr("With no class"), lambda found: np.flatnonzero(found.codes == 0)),
        ][not is_declared :]
        self._lists = [rows for _, rows in kinds]
        self.kind, self.summary = choice(tr("Which parcels"), [(title, title) for title, _ in kinds]), note()
        hint = note(tr("Click a row or use the arrow keys to see a parcel. A class's key labels it."))
        self.setLayout(column(self.summary, self.kind, self.table, hint, spacing=GAP))
        self.table.selectionModel().selectionChanged.connect(self._jump)
        self.kind.currentIndexChanged.connect(self._show)
        self.kind.activated.connect(lambda: self.table.setFocus())
        for signal in (state.changed, state.learner.map_changed):
            signal.connect(self.invalidate)
        state.question.moved.connect(self._follow_focus)

    def refresh(self) -> None:
        live_map, classes = self.state.learner.live_map, self.state.session.classes
        if self._listed_map == (live_map, classes):
            return
        self._listed_map = live_map, classes
        # In a narrow drawer the table scrolls, since a class that is cut to one letter says nothing.
        names = (tr("Declared"), *(entry.name for entry in classes))
        widest = min(max(map(self.fontMetrics().horizontalAdvance, names)), _WIDEST_CLASS)
        for of_classes in (_DECLARED, _CLASS):
            self.table.setColumnWidth(of_classes, widest + _SWATCH_ROOM)
        if isinstance(live_map, LiveParcelMap):
            by_code = {entry.code: entry for entry in classes}
            self.queue.replace(
                "", lambda _: _Listing(live_map.found, live_map.found.parcels.names, by_code), self._take
            )
        else:
            self.queue.cancel()
            self._take(None)

    def _take(self, listing: _Listing | None) -> None:
        self._listing = listing
        waiting = tr("The parcels are listed once there is a map of them.")
        self.summary.setText(paragraph(*listing.found.summary()) if listing else waiting)
        if listing and len(rows := listing.names[:_NAMES_MEASURED]):
            longest = max(self.fontMetrics().horizontalAdvance(str(name)) for name in (*rows, tr("Parcel")))
            self.table.setColumnWidth(_NAME, min(longest + 16, self.width() // 4))
        self._show()

    def _show(self) -> None:
        listing, scrolled = self._listing, self.table.verticalScrollBar().value()
        rows = self._lists[self.kind.currentIndex()](listing.found) if listing else np.empty(0, np.int64)
        self.model.show_parcels(listing, rows)
        self.table.verticalScrollBar().setValue(scrolled)
        self._follow_focus()

    def _follow_focus(self) -> None:
        """The row of the parcel in question is marked, so the arrow keys go on from it."""
        if self._listing and (pixel := self.state.question.focus) is not None and not self._is_following:
            rows = np.flatnonzero(self._listing.found.parcels.anchors[self.model.numbers] == pixel)
            self._is_following = True
            self.table.selectRow(int(rows[0])) if len(rows) else self.table.clearSelection()
            self._is_following = False

    def _jump(self) -> None:
        if self._listing is None or self._is_following:
            return
        for index in self.table.selectionModel().selectedRows():
            parcels, number = self._listing.found.parcels, self.model.numbers[index.row()]
            if parcels.anchors[number] >= 0:
                self._show_pixel(int(parcels.anchors[number]))
            else:
                self.state.said.emit(tr("This parcel has no pixel of its own on the image."))


def _least_sure_first(found: ParcelClasses) -> Array:
    return np.lexsort((found.confidence, found.confidence == 0))
