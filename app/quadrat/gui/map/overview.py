"""The whole scene in a corner of the map, with the view's place on it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from quadrat.gui.map.layers import Layers
from quadrat.gui.map.marks import HIGHLIGHT, cased_pens
from quadrat.gui.map.view import MapView
from quadrat.gui.theme import colours
from quadrat.messages import tr

_SIDE = 104


class Overview(QWidget):
    def __init__(self, view: MapView, layers: Layers) -> None:
        super().__init__()
        self._view, self._layers = view, layers
        self.setAccessibleName(tr("Overview map"))
        view.float_over(self, Qt.Corner.BottomRightCorner)
        self._follow_image()
        view.image_changed.connect(self._follow_image)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.hide()
        view.moved.connect(self._follow_view)

    def _follow_image(self) -> None:
        extent = self._view.viewport.extent
        size = QSize(extent.width, extent.height).scaled(_SIDE, _SIDE, Qt.AspectRatioMode.KeepAspectRatio)
        self.setFixedSize(size.expandedTo(QSize(12, 12)))
        self._whole = self._view.viewport.whole(self.size())
        self._view.place_floating()

    def _follow_view(self) -> None:
        viewport = self._view.viewport
        self.setVisible(viewport.visible.size < 0.7 * viewport.extent.size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().canvas))
            self._layers.paint(painter, self._whole, "overview", imagery=True)
            for pen in cased_pens(HIGHLIGHT, 1):
                painter.setPen(pen)
                painter.drawRect(self._whole.rectangle(self._view.viewport.visible))
            painter.setPen(Qt.GlobalColor.white)
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._view.centre_on(self._whole.to_image(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.mousePressEvent(event)
