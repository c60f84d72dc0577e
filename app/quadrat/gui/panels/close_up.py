"""A few dozen pixels around one, with nothing but imagery in it."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from quadrat.gui.map.layers import Layers
from quadrat.gui.map.marks import paint_focus
from quadrat.gui.map.viewport import Viewport
from quadrat.messages import tr
from quadrat.tiles import Window


class CloseUp(QWidget):
    def __init__(self, layers: Layers, extent: Window, viewer: str, scale: float = 7) -> None:
        super().__init__()
        self.setAccessibleName(tr("Close-up"))
        self._layers, self._extent, self._viewer, self._scale = layers, extent, viewer, scale
        self.pixel: int | None = None
        self.was_seen = False
        """The pixel has been on screen, with its imagery."""
        layers.changed.connect(self.redraw)

    def show_pixel(self, pixel: int | None) -> None:
        self.pixel, self.was_seen = pixel, False
        self.update()

    def redraw(self) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.pixel is None:
                return
            painter.fillRect(self.rect(), self.palette().base())
            row, column = divmod(self.pixel, self._extent.width)
            viewport = Viewport(self._extent, self.size(), QPointF(column + 0.5, row + 0.5), self._scale)
            self._layers.paint_imagery(painter, viewport, self._viewer)
            paint_focus(painter, viewport, self.pixel)
        self.was_seen |= event.region().contains(self.rect().center()) and self._layers.has_imagery(
            self._viewer
        )

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._scale = min(max(self._scale * 1.25 ** (event.angleDelta().y() / 120), 2), 48)
        self.update()
