"""A pixel and its setting, with nothing but imagery in the pictures."""

from collections.abc import Hashable
from enum import Enum, auto

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from quadrat.gui.map import marks
from quadrat.gui.map.imagery import hatching
from quadrat.gui.map.layers import Layers, ViewLayer
from quadrat.gui.map.parcel_marks import framing, paint_subject
from quadrat.gui.map.shadows import Spot
from quadrat.gui.map.spans import Spans
from quadrat.gui.map.viewport import Viewport
from quadrat.gui.theme import colours
from quadrat.gui.widgets import SMALL, TIGHT, sized, tooltip
from quadrat.messages import tr
from quadrat.scene.scene import Scene

_INSET = 0.36
"""Of the setting's shorter side, so that the inset stays clear of the frame in the middle."""
_INSET_ZOOM = 1.6
_SMOOTH_BELOW = 4
"""Screen points a pixel. Larger pixels are drawn as the squares that they are."""


class Showing(Enum):
    """Which imagery a close-up shows."""

    BOTH = auto()
    """The sharper image, if there is one, lies over the image as it does on the map."""
    IMAGE = auto()
    SHARPER_IMAGE = auto()


def paint_imagery(
    painter: QPainter,
    layers: Layers,
    viewport: Viewport,
    viewer: Hashable,
    *,
    smooth: bool,
    showing: Showing = Showing.BOTH,
) -> None:
    """Fills a close-up, and leaves the painter ready for its marks."""
    # Beyond the image's edge, a plain dark ground would pass for shadow.
    painter.fillRect(QRect(QPoint(), viewport.size), hatching())
    painter.fillRect(viewport.rectangle(viewport.visible), QColor(colours().canvas))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    if showing is Showing.SHARPER_IMAGE:
        painter.fillRect(viewport.rectangle(viewport.visible), hatching())
        layers[ViewLayer.REFERENCE].paint(painter, viewport, viewer)
    else:
        without = ViewLayer.REFERENCE if showing is Showing.IMAGE else ""
        layers.paint(painter, viewport, viewer, imagery=True, without=without)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


class CloseUp(QWidget):
    def __init__(self, layers: Layers, scene: Scene, viewer: Hashable, span: float) -> None:
        super().__init__()
        self.setAccessibleName(tr("Close-up"))
        self._layers, self._scene, self._viewer, self.span = layers, scene, viewer, span
        self.pixel: int | None = None
        self.framed: CloseUp | None = None
        """A closer picture, whose place is marked instead of the pixel."""
        self.is_inset = False
        self.showing = Showing.BOTH
        layers.changed.connect(self.redraw)

    @property
    def scale(self) -> float:
        span = self.span / (_INSET_ZOOM if self.is_inset else 1)
        if self.pixel is not None:
            span = framing(self._scene, self.pixel, span)[1]
        return max(min(self.width(), self.height()), 1) / span

    def show_pixel(self, pixel: int | None) -> None:
        self.pixel = pixel
        self.update()

    def redraw(self) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().canvas))
            if self.pixel is None:
                return
            middle = framing(self._scene, self.pixel, self.span)[0]
            viewport = Viewport.around(middle, self._scene.grid, self.size(), self.scale)
            is_smooth = self.framed is not None and self.scale < _SMOOTH_BELOW
            paint_imagery(
                painter, self._layers, viewport, self._viewer, smooth=is_smooth, showing=self.showing
            )
            if self.framed is None or self._scene.parcels:
                paint_subject(painter, viewport, self._scene, self.pixel, ticks=True)
            else:
                frame = QRectF(QPointF(), self.framed.size().toSizeF() * (self.scale / self.framed.scale))
                frame.moveCenter(QRectF(self.rect()).center())
                marks.paint_corners(painter, frame)
            if self.is_inset:
                for edge in (QRect(0, 0, self.width(), 2), QRect(0, 0, 2, self.height())):
                    painter.fillRect(edge, QColor(colours().window))
            if self.framed and self.showing is Showing.SHARPER_IMAGE:
                self._paint_caption(painter, tr("Sharper image"))

    def _paint_caption(self, painter: QPainter, text: str) -> None:
        painter.setFont(sized(self.font(), SMALL))
        box = QRect(QPoint(), painter.fontMetrics().size(0, text)).adjusted(0, 0, 2 * TIGHT, 2)
        painter.fillRect(box, QColor(0, 0, 0, 150))
        painter.setPen(Qt.GlobalColor.white)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class CloseUpPair(QWidget):
    """The setting and the detail: side by side, one over the other, or in a square with the detail inset."""

    zoomed = Signal(float, float)
    """The new spans of the setting and of the detail, in pixels of the image."""

    def __init__(self, layers: Layers, scene: Scene, name: str = "close-up") -> None:
        """`name` tells its orders for tiles from those of another pair."""
        super().__init__()
        spans = Spans.suiting(scene)
        self.setting = CloseUp(layers, scene, f"{name} setting", spans.setting)
        self.detail = self.setting.framed = CloseUp(layers, scene, Spot(name), spans.detail)
        self.setToolTip(
            tooltip(tr("The pixel's setting, and the pixel itself. Turn the wheel over either to zoom."))
        )
        for picture in (self.setting, self.detail):
            picture.setParent(self)

    def show_pixel(self, pixel: int | None) -> None:
        for picture in (self.setting, self.detail):
            picture.show_pixel(pixel)

    def show_imagery(self, showing: Showing) -> None:
        self.setting.showing = self.detail.showing = showing
        self.update()

    def set_spans(self, setting: float, detail: float) -> None:
        self.setting.span, self.detail.span = setting, detail
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        width, height = self.width(), self.height()
        if width > 1.4 * height:
            setting = QRect(0, 0, (width - TIGHT) // 2, height)
            detail = setting.translated(width - setting.width(), 0)
        elif height > 1.25 * width:
            setting = QRect(0, 0, width, round(0.6 * height))
            detail = self.rect().adjusted(0, setting.height() + TIGHT, 0, 0)
        else:
            setting, side = self.rect(), round(_INSET * min(width, height))
            detail = QRect(width - side, height - side, side, side)
        self.setting.setGeometry(setting)
        self.detail.setGeometry(detail)
        self.detail.is_inset = setting.intersects(detail)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if isinstance(picture := self.childAt(event.position()), CloseUp):
            picture.span = min(max(picture.span / 1.25 ** (event.angleDelta().y() / 120), 5), 1000)
            self.update()
            self.zoomed.emit(self.setting.span, self.detail.span)
