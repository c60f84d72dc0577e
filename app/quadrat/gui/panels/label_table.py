"""Every label, to sort, jump to and correct."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from quadrat.arrays import Array
from quadrat.gui.panels.lazy_panel import LazyPanel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import GAP, check_box, column, note, style_table, swatch, tooltip
from quadrat.io.collection_grid import CollectionGrid, Places
from quadrat.io.grid import Grid
from quadrat.labels import ALONE, UNASKED, Labels
from quadrat.legend import MAX_CLASSES, MapClass, name_key
from quadrat.messages import tr

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_CLASS, _IMAGE, _ROW, _COLUMN, _PIXELS, _ROUND, _LIKELIER = range(7)


class LabelModel(QAbstractTableModel):
    """A region is one row, unless one of its pixels is suspect."""

    def __init__(self, parent: QObject, grid: Grid) -> None:
        super().__init__(parent)
        # A single image is a collection of one.
        self._grid = grid if isinstance(grid, CollectionGrid) else CollectionGrid.of([grid], [""])
        self._cells: Array = np.empty((0, 7), np.int64)
        self._classes: dict[int, MapClass] = {}
        self._order = (_ROUND, Qt.SortOrder.DescendingOrder)
        self._headings = (
            tr("Class"),
            tr("Image"),
            tr("Row"),
            tr("Column"),
            tr("Pixels"),
            tr("Round"),
            tr("Looks more like"),
        )

    def show_labels(
        self, labels: Labels, classes: tuple[MapClass, ...], likelier: dict[int, int], suspects_only: bool
    ) -> None:
        sizes, shown = np.ones(len(labels), np.int64), labels.groups == ALONE
        grouped = np.flatnonzero(~shown)
        _, first, counts = np.unique(labels.groups[grouped], return_index=True, return_counts=True)
        shown[grouped[first]], sizes[grouped[first]] = True, counts
        suspect = np.isin(labels.pixels, list(likelier))
        shown = suspect if suspects_only else shown | suspect
        labels = labels[shown]
        rivals = Labels.of(list(likelier), list(likelier.values())).codes_at(labels.pixels).clip(0)
        self._cells = np.column_stack(
            [labels.codes, *self._grid.places(labels.pixels), sizes[shown], labels.rounds, rivals]
        )
        self._classes = {entry.code: entry for entry in classes}
        self.sort(*self._order)

    def pixel_in(self, position: int) -> int:
        return int(self._grid.pixels(Places(*self._cells[position, [_IMAGE, _ROW, _COLUMN]])))

    def is_region(self, position: int) -> bool:
        return bool(self._cells[position, _PIXELS] > 1)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order, keys = (column, order), self._cells[:, column]
        if column in (_CLASS, _LIKELIER):
            ranks = np.full(MAX_CLASSES + 1, MAX_CLASSES)
            ranks[sorted(self._classes, key=lambda code: name_key(self._classes[code].name))] = range(
                len(self._classes)
            )
            keys = ranks[keys]
        self.beginResetModel()
        self._cells = self._cells[
            np.argsort(keys if order == Qt.SortOrder.AscendingOrder else -keys, kind="stable")
        ]
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._cells)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._headings)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self._headings[section]
        return None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole and (text := self.data(index)):
            return tooltip(text)
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.DecorationRole):
            return None
        which, value = index.column(), int(self._cells[index.row(), index.column()])
        entry = self._classes.get(value) if which in (_CLASS, _LIKELIER) else None
        if role == Qt.ItemDataRole.DecorationRole:
            return swatch(entry.colour if entry else "transparent") if entry or which == _CLASS else None
        if which in (_CLASS, _LIKELIER):
            return entry.name if entry else tr("Can't tell") if which == _CLASS else ""
        if which == _ROUND:
            return "" if value == UNASKED else str(value + 1)
        return self._grid.names[value] if which == _IMAGE else str(value)


class LabelTable(LazyPanel):
    def __init__(self, state: ProjectState, show_pixel: Callable[[int, bool], None]) -> None:
        super().__init__(state)
        self._show_pixel = show_pixel
        self.model = LabelModel(self, state.session.scene.grid)
        self.table = QTableView()
        self.table.setAccessibleName(tr("Labels"))
        self.table.setModel(self.model)
        style_table(self.table)
        header = self.table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        for figures in (_ROW, _COLUMN, _PIXELS, _ROUND):
            texts = "0000", self.model.headerData(figures, Qt.Orientation.Horizontal)
            header.resizeSection(figures, max(map(self.fontMetrics().horizontalAdvance, texts)) + 20)
        self.table.setColumnHidden(_IMAGE, not isinstance(state.session.scene.grid, CollectionGrid))
        for names in (_CLASS, _IMAGE, _LIKELIER):
            header.setSectionResizeMode(names, QHeaderView.ResizeMode.Stretch)
        self.table.sortByColumn(_ROUND, Qt.SortOrder.DescendingOrder)
        self.table.setSortingEnabled(True)
        self.table.selectionModel().selectionChanged.connect(self._jump)
        self.suspects_only = check_box(tr("Only those worth a second look"))
        hint = note(tr("Click a row to see the pixel, then give it another class."))
        self._empty = note()
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.table.viewport().setLayout(column(self._empty, margin=GAP))
        self.setLayout(column(hint, self.suspects_only, self.table, spacing=GAP))
        for signal in (state.changed, state.learner.scored, self.suspects_only.toggled):
            signal.connect(self.invalidate)
        self._shown: object = None

    def refresh(self) -> None:
        session, score = self.state.session, self.state.learner.score
        labels = session.labels()
        likelier = {
            suspect.pixel: suspect.likelier_code
            for suspect in (score.suspects if score else [])
            if labels.codes_at(suspect.pixel) == suspect.code
        }
        if self._shown != (shown := (labels, session.classes, likelier, self.suspects_only.isChecked())):
            self._shown = shown
            self.model.show_labels(*shown)
        self.table.setColumnHidden(_LIKELIER, not likelier)
        self.table.setColumnHidden(_ROUND, bool((labels.rounds == UNASKED).all()))
        self.table.setColumnHidden(_PIXELS, bool((labels.groups == ALONE).all()))
        self._empty.setVisible(not self.model.rowCount())
        self._empty.setText(
            tr("No label looks wrong to the model.")
            if len(labels)
            else tr("No labels yet. Answer a question, draw a region or import a file.")
        )

    def _jump(self) -> None:
        for index in self.table.selectionModel().selectedRows():
            self._show_pixel(self.model.pixel_in(index.row()), self.model.is_region(index.row()))
