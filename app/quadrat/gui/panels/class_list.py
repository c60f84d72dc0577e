"""The one list of classes: a click or a key answers, each row counts its labels, and its menu edits it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFontMetrics,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QShortcut,
)
from PySide6.QtWidgets import (
    QHeaderView,
    QMenu,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from quadrat.gui.actions import CLASS_KEYS, Actions
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.state.step import WorkStep
from quadrat.gui.theme import colours, icon
from quadrat.gui.widgets import (
    GAP,
    SMALL,
    STRETCH,
    TIGHT,
    action_button,
    column,
    heading,
    ink_on,
    note,
    row,
    sized,
    style_table,
    tooltip,
)
from quadrat.legend import NO_CLASS, MapClass
from quadrat.messages import tr
from quadrat.render.painting import CENTRE, LEFT, RIGHT, saved

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_FEWEST_ROWS = 4
"""Room for these is kept from the start, so that the first classes do not push the list about."""
_SHARE_OF_PANEL = 0.33
_MENU_WIDTH, _BAR_WIDTH = 24, 48


class Figures(NamedTuple):
    """What a row shows after the name."""

    counted: str = ""
    share: float = 0
    """How full the bar before `counted` is."""
    aside: str = ""


class ClassModel(QAbstractTableModel):
    """The classes in reading order, over one or two columns."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.classes: tuple[MapClass, ...] = ()
        self.columns = 1

    def show_classes(self, classes: tuple[MapClass, ...], columns: int) -> None:
        if (classes, columns) != (self.classes, self.columns):
            self.beginResetModel()
            self.classes, self.columns = classes, columns
            self.endResetModel()

    def position_of(self, index: Index) -> int | None:
        position = index.row() * self.columns + index.column()
        return position if index.isValid() and position < len(self.classes) else None

    def class_at(self, index: Index) -> MapClass | None:
        return None if (position := self.position_of(index)) is None else self.classes[position]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else -(-len(self.classes) // self.columns)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self.columns

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if (entry := self.class_at(index)) is None:
            return None
        name = tr("{name} (left out)", name=entry.name) if entry.left_out else entry.name
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(
                name, tr("The figures are its area on the map and its labels. Right-click to edit it.")
            )
        return name if role == Qt.ItemDataRole.DisplayRole else None


class ClassTable(QTableView):
    """It paints only the rows in view, so 255 classes cost what a dozen do."""

    chosen = Signal(int)
    hovered = Signal(object)
    """A class's code, or None."""
    menu_wanted = Signal(object, QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Classes"))
        self.classes = ClassModel(self)
        self.setModel(self.classes)
        self.setItemDelegate(_RowPainter(self))
        style_table(self)
        self.setAlternatingRowColors(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.figures: Mapping[int, Figures] = {}
        self.widths = 0, 0
        """Of the widest `counted` and `aside`, so that the rows line up."""
        self.marked: int | None = None
        self.under_pointer: MapClass | None = None
        self._pressed: MapClass | None = None

    def show_figures(self, figures: Mapping[int, Figures]) -> None:
        """By code."""
        width = QFontMetrics(sized(self.font(), SMALL)).horizontalAdvance
        self.figures = figures
        self.widths = (
            max(map(width, {"00", *(each.counted for each in figures.values())})),
            max(map(width, {"", *(each.aside for each in figures.values())})),
        )
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._class_at(event.pos()) if event.button() == Qt.MouseButton.LeftButton else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second half of a double click would answer the next question unseen."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        entry, self._pressed = self._pressed, None
        if entry is None or entry != self._class_at(event.pos()):
            return
        cell = self.visualRect(self.indexAt(event.pos()))
        if event.pos().x() > cell.right() - _MENU_WIDTH:
            self.menu_wanted.emit(entry, event.globalPosition().toPoint())
        else:
            self.chosen.emit(entry.code)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._class_at(event.pos()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if entry := self._class_at(event.pos()):
            self.menu_wanted.emit(entry, event.globalPos())

    def _class_at(self, point: QPoint) -> MapClass | None:
        return self.classes.class_at(self.indexAt(point))

    def _hover(self, entry: MapClass | None) -> None:
        if entry != self.under_pointer:
            self.under_pointer = entry
            self.viewport().update()
            self.hovered.emit(entry and entry.code)


class _RowPainter(QStyledItemDelegate):
    def __init__(self, table: ClassTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, now = self._table, colours()
        if (position := table.classes.position_of(index)) is None:
            return
        entry, cell = table.classes.classes[position], QRectF(option.rect).adjusted(1, 0.5, -1, -0.5)
        is_marked, is_hovered = entry.code == table.marked, entry == table.under_pointer
        with saved(painter):
            if is_marked or is_hovered:
                painter.setPen(QColor(now.accent) if is_marked else Qt.PenStyle.NoPen)
                painter.setBrush(QColor(now.chosen if is_marked else now.hover))
                painter.drawRoundedRect(cell, 4, 4)
            cap = QRectF(cell.left() + 3, cell.top() + 2.5, cell.height() - 5, cell.height() - 5)
            self._paint_key(painter, cap, entry, CLASS_KEYS[position : position + 1])
            rest = cell.adjusted(cap.width() + 9, 0, -TIGHT, 0)
            rest.setRight(self._paint_figures(painter, rest, entry))
            font = table.font()
            font.setStrikeOut(entry.left_out)
            painter.setFont(font)
            painter.setPen(QColor(now.muted if entry.left_out else now.text))
            name = painter.fontMetrics().elidedText(
                entry.name, Qt.TextElideMode.ElideMiddle, int(rest.width())
            )
            painter.drawText(rest, LEFT, name)

    def _paint_figures(self, painter: QPainter, room: QRectF, entry: MapClass) -> float:
        """From the right. Returns where the name must end."""
        table, figures = self._table, self._table.figures.get(entry.code, Figures())
        painter.setFont(sized(table.font(), SMALL))
        painter.setPen(QColor(colours().muted))
        if is_hovered := entry == table.under_pointer:
            dots = QRect(int(room.right()) - 16, int(room.top()), 16, int(room.height()))
            icon("dots-horizontal").paint(painter, dots)
        else:
            painter.drawText(room, RIGHT, figures.counted)
        if table.classes.columns > 1 or not figures.counted:
            return (
                room.right()
                - (16 if is_hovered else painter.fontMetrics().horizontalAdvance(figures.counted))
                - 3
            )
        left = room.right() - table.widths[0] - GAP - _BAR_WIDTH
        painter.drawText(room.adjusted(0, 0, left - GAP - room.right(), 0), RIGHT, figures.aside)
        self._paint_bar(painter, QRectF(left, room.center().y() - 3, _BAR_WIDTH, 6), entry, figures.share)
        return left - table.widths[1] - 2 * GAP

    def _paint_bar(self, painter: QPainter, track: QRectF, entry: MapClass, share: float) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, length in ((colours().line, 1), (entry.colour, share and max(share, 0.1))):
            painter.setBrush(QColor(colour))
            painter.drawRoundedRect(track.adjusted(0, 0, (length - 1) * track.width(), 0), 3, 3)

    def _paint_key(self, painter: QPainter, cap: QRectF, entry: MapClass, key: str) -> None:
        """The class's colour, with its key on it."""
        painter.setPen(QColor(128, 128, 128, 110))
        painter.setBrush(QColor(entry.colour))
        painter.drawRoundedRect(cap, 4, 4)
        painter.setFont(sized(self._table.font(), SMALL, bold=True))
        painter.setPen(ink_on(entry.colour))
        painter.drawText(cap, CENTRE, key)


class ClassList(QWidget):
    chosen = Signal(int)

    def __init__(self, state: ProjectState, actions: Actions, menu_for: Callable[[MapClass], QMenu]) -> None:
        super().__init__()
        self._state, self._menu_for, self._room = state, menu_for, 0
        self.table = ClassTable()
        self.table.chosen.connect(self.chosen)
        self.table.menu_wanted.connect(self._show_menu)
        self.empty = note(tr("No classes yet. Press N to name the class of the outlined pixel."))
        self.empty.setAlignment(CENTRE)
        self.table.viewport().setLayout(column(self.empty, margin=GAP))
        tools = (action_button(actions[name]) for name in ("find_class", "add_class"))
        self.setLayout(column(row(heading(tr("Classes")), STRETCH, *tools, spacing=0), self.table, spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        # A hidden widget's shortcuts are off, so the keys work only where the list is seen.
        for position, key in enumerate(CLASS_KEYS):
            shortcut = QShortcut(QKeySequence(key), self)
            shortcut.setAutoRepeat(False)
            shortcut.activated.connect(partial(self._choose_position, position))
        state.changed.connect(self._refresh)
        state.areas.changed.connect(self._refresh)

    def fit_into(self, panel_height: int) -> None:
        self._room = round(_SHARE_OF_PANEL * panel_height)
        self._refresh()

    def mark(self, code: int | None) -> None:
        """The list does not scroll to it, or rows would move under the pointer."""
        if code != self.table.marked:
            self.table.marked = code
            self.table.viewport().update()

    def _refresh(self) -> None:
        classes = self._state.class_choices
        line = self.table.verticalHeader().defaultSectionSize()
        most_rows = max(self._room // line, _FEWEST_ROWS)
        self.table.classes.show_classes(classes, 1 if len(classes) <= most_rows else 2)
        rows = min(max(self.table.classes.rowCount(), _FEWEST_ROWS), most_rows)
        self.table.setFixedHeight(rows * line + 2 * self.table.frameWidth())
        self.empty.setVisible(not classes)
        self.table.show_figures({} if self._state.step.is_blind else self._figures())

    def _figures(self) -> dict[int, Figures]:
        """Labels while labelling, with the mapped area if there is room; afterwards the area alone."""
        state, counts, areas = self._state, self._state.session.label_counts, self._state.areas.by_code
        is_labelling = state.step.current is WorkStep.LABEL
        bars = counts if is_labelling or areas is None else areas
        largest, figures = bars[NO_CLASS + 1 :].max() or 1, {}
        for entry in state.session.classes:
            area = "" if areas is None else state.areas.text(areas[entry.code])
            counted, aside = (f"{counts[entry.code]:,}", area) if bars is counts else (area, "")
            figures[entry.code] = Figures(counted, bars[entry.code] / largest, aside)
        return figures

    def _choose_position(self, position: int) -> None:
        if position < len(classes := self.table.classes.classes):
            self.chosen.emit(classes[position].code)

    def _show_menu(self, entry: MapClass, point: QPoint) -> None:
        if entry in self._state.session.classes:
            self._menu_for(entry).popup(point)
