"""A batch's table: a row for each scene with the area of each class, and their total."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont

from quadrat.gui.theme import colours
from quadrat.gui.widgets import swatch, tooltip
from quadrat.legend import MapClass
from quadrat.messages import paragraph, tr
from quadrat.render.painting import RIGHT
from quadrat.workflow.batch.batch import SceneResult, total_areas
from quadrat.workflow.maps.class_areas import ClassArea

Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_LEADING = 2
"""Columns before the classes."""


class BatchTable(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.names: Sequence[str] = ()
        self.results: dict[str, SceneResult] = {}
        self._classes: Sequence[MapClass] = ()
        self._totals: Sequence[ClassArea] = ()

    def begin(self, names: Sequence[str], classes: Sequence[MapClass]) -> None:
        self.beginResetModel()
        self.names, self.results, self._totals = names, {}, ()
        self._classes = sorted((each for each in classes if not each.left_out), key=lambda each: each.value)
        self.endResetModel()

    def add(self, results: Sequence[SceneResult]) -> None:
        self.results.update({result.name: result for result in results})
        self._totals = total_areas(list(self.results.values()))
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

    @property
    def in_hectares(self) -> bool:
        return all(area.hectares is not None for area in self._totals)

    def details(self, row: int) -> str:
        """Why the scene was not mapped, or what was noticed in it."""
        result = self.results.get(self.names[row]) if 0 <= row < len(self.names) else None
        return "" if result is None else result.problem or paragraph(*result.notes)

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() or not self.names else len(self.names) + 1

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else _LEADING + len(self._classes)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is not Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return [tr("Scene"), tr("Status"), *(each.name for each in self._classes)][section]
        if role == Qt.ItemDataRole.DecorationRole and section >= _LEADING:
            return swatch(self._classes[section - _LEADING].colour)
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        row, column = index.row(), index.column()
        is_total = row == len(self.names)
        result = None if is_total else self.results.get(self.names[row])
        areas = self._totals if is_total else result.areas if result else ()
        match role:
            case Qt.ItemDataRole.DisplayRole if column == 0:
                return tr("Total") if is_total else self.names[row]
            case Qt.ItemDataRole.DisplayRole if column == 1:
                return tr("Failed") if result and result.problem else result.status if result else ""
            case Qt.ItemDataRole.DisplayRole if areas:
                area = areas[column - _LEADING]
                return f"{area.hectares:,.2f}" if self.in_hectares else f"{area.pixels:,}"
            case Qt.ItemDataRole.TextAlignmentRole if column >= _LEADING:
                return RIGHT
            case Qt.ItemDataRole.ForegroundRole if result and result.problem:
                return QColor(colours().warning)
            case Qt.ItemDataRole.FontRole if is_total:
                font = QFont()
                font.setBold(True)
                return font
            case Qt.ItemDataRole.ToolTipRole if not is_total:
                return tooltip(self.details(row) or self.names[row])
        return None
