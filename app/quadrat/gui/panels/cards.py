"""The Gallery's grid: a card for each question, with its close-up over its guess or its answer."""

import time

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QRect,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QFrame, QListView, QStyledItemDelegate, QStyleOptionViewItem

from quadrat.gui.map import marks
from quadrat.gui.map.layers import Layers
from quadrat.gui.map.parcel_marks import framing, paint_subject
from quadrat.gui.map.shadows import Spot
from quadrat.gui.map.spans import Spans
from quadrat.gui.map.viewport import Viewport
from quadrat.gui.panels.class_list import Index
from quadrat.gui.panels.close_up import paint_imagery
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.theme import colours
from quadrat.gui.widgets import SMALL, TIGHT, ink_on, sized, swatch
from quadrat.legend import NO_CLASS
from quadrat.messages import tr
from quadrat.render.painting import LEFT, saved

_SMALLEST, _LARGEST = 100, 300
"""The width of a card's cell, in screen points."""
_RIM = 4
"""Around a card, for the frame that shows it selected."""
_LEAST_SCALE = 1.5
"""Screen points a pixel. A small card shows less ground rather than ground too small to read."""
_SCROLL_BAR = 16
_VIEWER = Spot("gallery")


class CardView(QListView):
    """It shows the question model's sheet. A click, Ctrl, Shift, a drag and the arrow keys select."""

    selected = Signal(list)
    """The pixels, with the one that was selected last at the end."""

    def __init__(self, state: ProjectState, layers: Layers) -> None:
        super().__init__()
        self._state, self._question, self._layers = state, state.question, layers
        self._span = Spans.suiting(state.session.scene).between
        self._sheet: dict[int, int] = {}
        self.pixels: list[int] = []
        self._is_following = False
        self._waiting: list[int] = []
        self._rows = QStringListModel(self)
        self.setAccessibleName(tr("Gallery"))
        self.setModel(self._rows)
        self.setItemDelegate(_CardPainter(self))
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setStyleSheet("QListView { border: none }")
        self.setFont(sized(self.font(), SMALL))
        layers.changed.connect(self.viewport().update)

    @property
    def open_in_view(self) -> list[int]:
        """The unanswered pixels whose cards are wholly in view, with their captions."""
        view = self.viewport().rect().adjusted(-_RIM, -_RIM, _RIM, _RIM)
        return [
            pixel
            for pixel in self._question.waiting
            if pixel in self._sheet and view.contains(self.place_of(pixel))
        ]

    def place_of(self, pixel: int) -> QRect:
        return self.visualRect(self._index_of(pixel))

    def follow_question(self) -> None:
        question, self._is_following = self._question, True
        if question.sheet:
            self._sheet = question.sheet
            if list(self._sheet) != self.pixels:
                self.pixels = list(self._sheet)
                numbers = range(1, len(self.pixels) + 1)
                self._rows.setStringList([tr("Close-up") + f" {number}" for number in numbers])
                self._fit_cards()
                self.scrollToTop()
        if set(question.selected) != set(self._selected_pixels()):
            self._mark_selected(question.selected)
        if question.sheet and question.waiting != self._waiting:
            self._waiting = question.waiting
            self._turn_page()
        self._is_following = False
        self.viewport().update()

    def selectAll(self) -> None:
        """Only the unanswered cards, so that "all the rest are this" undoes no answer."""
        self._mark_selected([pixel for pixel in self._question.waiting if pixel in self._sheet])

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._is_following:
            now = self._selected_pixels()
            kept = [pixel for pixel in self._question.selected if pixel in now]
            self.selected.emit(list(dict.fromkeys(kept + now)))

    def currentChanged(self, current: Index, previous: Index) -> None:
        """A click must not scroll a half-hidden card from under the pointer, so only the keys scroll."""

    def moveCursor(self, action: QListView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        self.scrollTo(index := super().moveCursor(action, modifiers))
        return index

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_cards()
        super().resizeEvent(event)

    def _index_of(self, pixel: int) -> QModelIndex:
        return self._rows.index(self.pixels.index(pixel))

    def _selected_pixels(self) -> list[int]:
        return [self.pixels[index.row()] for index in self.selectedIndexes()]

    def _mark_selected(self, pixels: list[int]) -> None:
        selection = QItemSelection()
        for index in map(self._index_of, pixels):
            selection.select(index, index)
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _turn_page(self) -> None:
        """The sheet scrolls by itself only when no open question is left in view."""
        if self._waiting and self._waiting[0] in self._sheet:
            first = self._index_of(self._waiting[0])
            self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
            if not self.open_in_view:
                self.scrollTo(first, QListView.ScrollHint.PositionAtTop)

    def _fit_cards(self) -> None:
        """The largest cards that let the whole round be seen at once."""
        width, foot = self.width() - _SCROLL_BAR, self._caption_height
        most = max(width // _SMALLEST, 1)
        for across in range(min(max(-(-width // _LARGEST), 1), most), most + 1):
            if -(-len(self.pixels) // across) * (width // across + foot) <= self.height():
                break
        self.setGridSize(QSize(width // across, width // across + foot))
        self.verticalScrollBar().setSingleStep(self.gridSize().height() // 3)

    @property
    def _caption_height(self) -> int:
        return self.fontMetrics().height() + 6

    def paint_card(self, painter: QPainter, cell: QRect, pixel: int) -> None:
        question, card = self._question, cell.adjusted(_RIM, _RIM, -_RIM, -_RIM)
        picture = card.adjusted(0, 0, 0, -self._caption_height)
        foot = card.adjusted(0, picture.height(), 0, 0)
        if pixel in question.selected:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours().accent))
            painter.drawRoundedRect(QRectF(cell).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        elif pixel == question.focus:
            painter.setPen(QPen(marks.HIGHLIGHT, 3))
            painter.drawRoundedRect(QRectF(cell).adjusted(2, 2, -2, -2), 3, 3)
        self._paint_picture(painter, picture, pixel)
        self._paint_caption(painter, foot, pixel)
        in_view = self.viewport().rect()
        is_in_view = in_view.contains(picture.center()) and in_view.contains(foot.center())
        if is_in_view and pixel in question.sheet and self._layers.has_imagery(_VIEWER):
            question.seen_since.setdefault(pixel, time.monotonic())

    def _paint_picture(self, painter: QPainter, place: QRect, pixel: int) -> None:
        scene = self._state.session.scene
        middle, span = framing(scene, pixel, min(self._span, place.width() / _LEAST_SCALE))
        viewport = Viewport.around(middle, scene.grid, place.size(), place.width() / span)
        with saved(painter):
            painter.setClipRect(place, Qt.ClipOperation.IntersectClip)
            painter.translate(place.topLeft())
            paint_imagery(painter, self._layers, viewport, _VIEWER, smooth=False)
            paint_subject(painter, viewport, scene, pixel, ticks=True)

    def _paint_caption(self, painter: QPainter, foot: QRect, pixel: int) -> None:
        """An answer fills the caption with its class's colour. A guess has only a swatch."""
        session, room = self._state.session, foot.adjusted(TIGHT, 0, -2, 0)
        code = int(session.labels().codes_at(pixel))
        ground, ink, form, name = QColor(colours().hover), QColor(colours().text), "{}", ""
        if answer := session.class_of(code):
            ground, ink, form, name = QColor(answer.colour), ink_on(answer.colour), "✓ {}", answer.name
        elif code == NO_CLASS:
            ink, form, name = QColor(colours().muted), "✓ {}", tr("Can't tell")
        painter.fillRect(foot, ground)
        if not name and (guess := session.class_of(self._sheet[pixel])):
            swatch(guess.colour).paint(painter, QRect(foot.left() + 3, foot.top(), 14, foot.height()))
            form, name, room = "{}?", guess.name, room.adjusted(16, 0, 0, 0)
        metrics = self.fontMetrics()
        width = room.width() - metrics.horizontalAdvance(form.format(""))
        painter.setPen(ink)
        painter.drawText(
            room, LEFT, form.format(metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, width))
        )


class _CardPainter(QStyledItemDelegate):
    def __init__(self, view: CardView) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        with saved(painter):
            self._view.paint_card(painter, option.rect, self._view.pixels[index.row()])
