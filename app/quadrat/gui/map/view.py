"""The map widget: panning, zooming, and handing the mouse to a tool."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from quadrat.gui.map.tools import Tool
from quadrat.gui.map.viewport import Viewport
from quadrat.gui.widgets import GAP
from quadrat.io.grid import Grid
from quadrat.messages import tr

_CLOSEST = 64
_MARK_REACH = 28
"""How far a question's mark reaches from its pixel, in points of the screen."""
_ZOOM_STEP = 2**0.5
_PAN_STEP = 80
_CLEAR_SCALE = 3
"""Screen points a pixel, at which one pixel can be told from the next."""
_LEGIBLE_SCALE = 0.45
"""An image that fits the view at this scale is not zoomed into for its questions."""
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class MapView(QWidget):
    moved = Signal()
    image_changed = Signal()
    hovered = Signal(object)
    """The pixel under the pointer, or None."""
    nudged = Signal(int, int)
    """An arrow key: columns and rows."""

    def __init__(self, grid: Grid, paint: Callable[[QPainter, Viewport], None]) -> None:
        super().__init__()
        self.setAccessibleName(tr("Map view"))
        self.setMouseTracking(True)
        self.setMinimumSize(320, 130)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.viewport = Viewport.fitting(grid.frames[0], grid, self.size())
        self._grid, self.image = grid, 0
        """The number of the image on show, in a collection."""
        self.tool = Tool()
        self._paint = paint
        self._fitted, self._is_scale_chosen = True, False
        self._pressed_at: QPointF | None = None
        self._panning = False
        self._floating: dict[QWidget, Qt.Corner | None] = {}

    def float_over(self, widget: QWidget, corner: Qt.Corner | None) -> None:
        """Keeps a widget in a corner, or else in the middle of the foot. Its clicks do not reach the map."""
        widget.setParent(self)
        widget.setCursor(Qt.CursorShape.ArrowCursor)
        widget.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self._floating[widget] = corner
        self.place_floating()

    def place_floating(self) -> None:
        room = self.rect().adjusted(GAP, GAP, -GAP, -GAP)
        for widget, corner in self._floating.items():
            widget.adjustSize()
            is_left = corner in (Qt.Corner.TopLeftCorner, Qt.Corner.BottomLeftCorner)
            is_top = corner in (Qt.Corner.TopLeftCorner, Qt.Corner.TopRightCorner)
            spare = room.width() - widget.width()
            widget.move(
                room.left() + (0 if is_left else spare // 2 if corner is None else spare),
                room.top() if is_top else room.bottom() + 1 - widget.height(),
            )

    def set_tool(self, tool: Tool) -> None:
        self.tool.cancel()
        self.tool = tool
        self.update()

    def fit(self) -> None:
        self._is_scale_chosen = True
        self._show_whole()

    def zoom(self, steps: float, anchor: QPointF | None = None) -> None:
        self.zoom_to(self.viewport.scale * _ZOOM_STEP**steps, anchor)

    def zoom_to(self, scale: float, anchor: QPointF | None = None) -> None:
        self._is_scale_chosen = True
        whole = self.viewport.whole(self.size()).scale
        scale = min(max(scale, min(whole / 2, 1)), max(_CLOSEST, whole))
        self._show(self.viewport.zoomed(scale, QRectF(self.rect()).center() if anchor is None else anchor))

    def centre_on(self, position: QPointF) -> None:
        self._show(replace(self.viewport, centre=position))

    def show_image(self, image: int, keeps_scale: bool = False) -> None:
        """Another image of a collection: the whole of it, unless the view `keeps_scale`."""
        if image != self.image:
            self.tool.cancel()
            self.image, self.viewport = image, replace(self.viewport, extent=self._grid.frames[image])
            if keeps_scale:
                self.centre_on(self.viewport.whole(self.size()).centre)
            else:
                self._show_whole()
            self.image_changed.emit()

    def _show_image_of(self, pixel: int) -> None:
        image = self._grid.frames.index(self._grid.frame_at(pixel // self._grid.width))
        self.show_image(image, keeps_scale=self._is_scale_chosen and not self._fitted)

    def go_to(self, pixel: int) -> None:
        """Moves no more than it takes to show the pixel clearly, so the analyst keeps their bearings."""
        self._show_image_of(pixel)
        if not (self._fitted and self.viewport.scale >= _CLEAR_SCALE * 0.6):
            self._bring_in(pixel, max(self.viewport.scale, _CLEAR_SCALE))

    def follow(self, pixel: int, span: float) -> None:
        """For a question. The analyst's own scale is kept; else `span` pixels fill the shorter side."""
        self._show_image_of(pixel)
        if not (self._is_scale_chosen or self.viewport.scale >= _LEGIBLE_SCALE):
            self._bring_in(pixel, max(min(self.width(), self.height()) / span, 1))
        elif self.viewport.visible != self.viewport.extent:
            self._bring_in(pixel, self.viewport.scale)
        self._uncover(pixel)

    def _uncover(self, pixel: int) -> None:
        """Moves the map up just enough that nothing floating at its foot hides the pixel's mark."""
        viewport = self.viewport
        mark = viewport.to_screen(viewport.centre_of(pixel)).toPoint()
        for widget in (widget for widget, corner in self._floating.items() if corner is None):
            taken = widget.geometry().adjusted(-_MARK_REACH, -_MARK_REACH, _MARK_REACH, _MARK_REACH)
            if taken.contains(mark):
                self.centre_on(viewport.centre + QPointF(0, (mark.y() - taken.top() + 1) / viewport.scale))

    def _bring_in(self, pixel: int, scale: float) -> None:
        viewport, position = self.viewport, self.viewport.centre_of(pixel)
        margin = min(self.width(), self.height()) / 6
        comfortable = QRectF(self.rect()).adjusted(margin, margin, -margin, -margin)
        if viewport.scale != scale or not comfortable.contains(viewport.to_screen(position)):
            self._show(replace(viewport, centre=position, scale=scale))

    def _show_whole(self) -> None:
        self._show(self.viewport.whole(self.size()))
        self._fitted = True

    def _show(self, viewport: Viewport) -> None:
        extent, centre = viewport.extent, viewport.centre
        inside = QPointF(
            min(max(centre.x(), 0), extent.width),
            min(max(centre.y(), extent.row), extent.row + extent.height),
        )
        self.viewport = replace(viewport, centre=inside, size=self.size())
        self._fitted = False
        self.update()
        self.moved.emit()

    def _pan(self, offset: QPointF) -> None:
        self.centre_on(self.viewport.centre - offset / self.viewport.scale)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint(painter, self.viewport)
            self.tool.paint(painter, self.viewport)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.place_floating()
        if self._fitted:
            self._show_whole()
        else:
            self._show(self.viewport)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(event.angleDelta().y() / 120, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at, self._panning = event.position(), False
        self.tool.modifiers = event.modifiers()
        if self._paints(event.buttons()):
            self.tool.drag(self.viewport.to_image(event.position()))
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._pressed_at is not None and self._paints(event.buttons()):
            self.tool.drag(self.viewport.to_image(point))
        elif self._pressed_at is not None:
            offset = point - self._pressed_at
            if self._panning or offset.manhattanLength() >= QApplication.startDragDistance():
                self._pressed_at, self._panning = point, True
                self._pan(offset)
        self.tool.pointer = self.viewport.to_image(point)
        self.hovered.emit(self.viewport.pixel_at(point))
        if type(self.tool) is not Tool:
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed_at = self._pressed_at is not None, None
        if not pressed or self._panning:
            return
        if self._paints(event.button()):
            self.tool.finish(self.viewport)
        elif event.button() == Qt.MouseButton.RightButton:
            self.tool.right_click(event.position(), self.viewport)
        elif event.button() == Qt.MouseButton.LeftButton:
            self.tool.click(event.position(), self.viewport)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.tool.drag_pans:
            self.tool.finish(self.viewport)
            self.update()
        else:
            self.mousePressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.tool.pointer = None
        self.hovered.emit(None)
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _ARROWS:
            super().keyPressEvent(event)
            return
        across, down = _ARROWS[Qt.Key(event.key())]
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._pan(QPointF(across, down) * -_PAN_STEP)
        else:
            self.nudged.emit(across, down)

    def _paints(self, buttons: Qt.MouseButton) -> bool:
        return bool(buttons & Qt.MouseButton.LeftButton) and not self.tool.drag_pans
