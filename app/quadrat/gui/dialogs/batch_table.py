"""A batch's table: a row for each scene, with how far to trust it and its classes' areas, and their total."""

import math
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont

from quadrat.gui.theme import colours
from quadrat.gui.widgets import swatch, tooltip
from quadrat.io.areas import SQUARE_METRES_A_HECTARE, is_small_map
from quadrat.legend import MapClass
from quadrat.messages import paragraph, tr
from quadrat.render.painting import RIGHT
from quadrat.workflow.batch.batch import SceneResult, ranked, total_areas
from quadrat.workflow.batch.spot_check import SpotCheck
from quadrat.workflow.maps.class_areas import ClassArea

Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_NAME, _STATUS, _DOUBT, _UNFAMILIAR, _CHECK = range(5)
_LEADING = 5
"""Columns before the classes."""


class BatchTable(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.names: Sequence[str] = ()
        self.results: dict[str, SceneResult] = {}
        self._classes: Sequence[MapClass] = ()
        self._totals: Sequence[ClassArea] = ()
        self.in_square_metres = False
        """The scenes are so small, on average, that hectares would hide their classes."""

    def begin(self, names: Sequence[str], classes: Sequence[MapClass]) -> None:
        self.beginResetModel()
        self.names, self.results, self._totals = names, {}, ()
        self._classes = sorted((each for each in classes if not each.left_out), key=lambda each: each.value)
        self.endResetModel()

    def add(self, results: Sequence[SceneResult]) -> None:
        self.results.update({result.name: result for result in results})
        self._totals = total_areas(list(self.results.values()))
        mapped = sum(bool(result.areas) for result in self.results.values()) or 1
        hectares = sum(area.hectares or 0 for area in self._totals)
        self.in_square_metres = self.in_hectares and is_small_map(hectares / mapped)
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

    def rank(self) -> None:
        """The scenes that most need a look go to the top."""
        done = [result.name for result in ranked(list(self.results.values()))]
        self._reorder([*done, *(name for name in self.names if name not in self.results)])

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        def key(name: str) -> tuple[float, str]:
            if column == _NAME or (result := self.results.get(name)) is None:
                return -1, name
            if column >= _LEADING:
                return (result.areas[column - _LEADING].pixels if result.areas else -1), name
            error = 1 - result.check.bounds[1] if result.check else None
            figure = (None, bool(result.problem), result.doubt, result.unfamiliar, error)[column]
            return (-1 if figure is None else figure), name

        if column >= 0:
            self._reorder(sorted(self.names, key=key, reverse=order == Qt.SortOrder.DescendingOrder))

    def _reorder(self, names: Sequence[str]) -> None:
        self.beginResetModel()
        self.names = names
        self.endResetModel()

    def result_in(self, row: int) -> SceneResult | None:
        return self.results.get(self.names[row]) if 0 <= row < len(self.names) else None

    @property
    def in_hectares(self) -> bool:
        return all(area.hectares is not None for area in self._totals)

    def details(self, row: int) -> str:
        """Why the scene was not mapped, or what was noticed in it."""
        if (result := self.result_in(row)) is None:
            return ""
        return result.problem or paragraph(*([_about(result.check)] if result.check else []), *result.notes)

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() or not self.names else len(self.names) + 1

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else _LEADING + len(self._classes)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is not Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            leading = tr("Scene"), tr("Status"), tr("Doubt"), tr("Unfamiliar"), tr("Spot check")
            return [*leading, *(each.name for each in self._classes)][section]
        if role == Qt.ItemDataRole.ToolTipRole and section in (_DOUBT, _UNFAMILIAR):
            return tooltip(tr("This says where to look first. Only a spot check says how good a map is."))
        if role == Qt.ItemDataRole.DecorationRole and section >= _LEADING:
            return swatch(self._classes[section - _LEADING].colour)
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        row, column = index.row(), index.column()
        is_total = row == len(self.names)
        result = None if is_total else self.results.get(self.names[row])
        areas = self._totals if is_total else result.areas if result else ()
        match role:
            case Qt.ItemDataRole.DisplayRole if column == _NAME:
                return tr("Total") if is_total else self.names[row]
            case Qt.ItemDataRole.DisplayRole if column == _STATUS:
                return tr("Failed") if result and result.problem else result.status if result else ""
            case Qt.ItemDataRole.DisplayRole if column in (_DOUBT, _UNFAMILIAR):
                share = (result.doubt if column == _DOUBT else result.unfamiliar) if result else None
                return "" if share is None else f"{share:.0%}"
            case Qt.ItemDataRole.DisplayRole if column == _CHECK:
                if not (result and (check := result.check)):
                    return ""
                return f"{check.verdict.caption} ({_bounds(check)})"
            case Qt.ItemDataRole.DisplayRole if areas:
                area = areas[column - _LEADING]
                if self.in_square_metres:
                    return f"{(area.hectares or 0) * SQUARE_METRES_A_HECTARE:,.0f}"
                return f"{area.hectares:,.2f}" if self.in_hectares else f"{area.pixels:,}"
            case Qt.ItemDataRole.TextAlignmentRole if column not in (_NAME, _STATUS, _CHECK):
                return RIGHT
            case Qt.ItemDataRole.ForegroundRole if result and result.has_failed:
                return QColor(colours().warning)
            case Qt.ItemDataRole.FontRole if is_total:
                font = QFont()
                font.setBold(True)
                return font
            case Qt.ItemDataRole.ToolTipRole if not is_total:
                return tooltip(self.details(row) or self.names[row])
        return None


def _bounds(check: SpotCheck) -> str:
    """Rounded outward, so that the figures never claim more than the answers do."""
    low, high = check.bounds
    return f"{math.floor(100 * low)}–{math.ceil(100 * high)}%"


def _about(check: SpotCheck) -> str:
    return tr(
        "The map agrees with {agreed} of {asked} blind answers, so {bounds} of it is right, at 95% "
        "confidence. The target is {target:.0%}.",
        agreed=check.agreed,
        asked=check.asked,
        bounds=_bounds(check),
        target=check.target,
    )
