"""Which part of the image a widget shows. Image coordinates are (column, row) from the top left corner."""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, QSize

from quadrat.io.grid import Grid
from quadrat.tiles import Window


@dataclass(frozen=True)
class Viewport:
    extent: Window
    """The image on show: the whole grid, or one image's frame in a collection's."""
    grid: Grid
    size: QSize
    centre: QPointF
    scale: float
    """Screen points for each image pixel."""

    @staticmethod
    def fitting(extent: Window, grid: Grid, size: QSize) -> "Viewport":
        scale = min(size.width() / extent.width, size.height() / extent.height)
        return Viewport(extent, grid, size, QPointF(extent.width / 2, extent.row + extent.height / 2), scale)

    @staticmethod
    def around(pixel: int, grid: Grid, size: QSize, scale: float) -> "Viewport":
        row, column = divmod(pixel, grid.width)
        return Viewport(grid.frame_at(row), grid, size, QPointF(column + 0.5, row + 0.5), scale)

    def whole(self, size: QSize) -> "Viewport":
        """The same image, fitted into this size."""
        return Viewport.fitting(self.extent, self.grid, size)

    def is_in_image(self, pixel: int) -> bool:
        return bool(Window(*divmod(pixel, self.grid.width), 1, 1).clipped(self.extent).size)

    def to_screen(self, position: QPointF) -> QPointF:
        return _rescaled(position, self.centre, self.scale, self._middle)

    def to_image(self, point: QPointF) -> QPointF:
        return _rescaled(point, self._middle, 1 / self.scale, self.centre)

    def pixel_at(self, point: QPointF) -> int | None:
        position = self.to_image(point)
        row, column = math.floor(position.y()), math.floor(position.x())
        return row * self.grid.width + column if Window(row, column, 1, 1).clipped(self.extent).size else None

    def centre_of(self, pixel: int) -> QPointF:
        row, column = divmod(pixel, self.grid.width)
        return QPointF(column + 0.5, row + 0.5)

    def rectangle(self, window: Window) -> QRectF:
        corner = self.to_screen(QPointF(window.column, window.row))
        return QRectF(corner.x(), corner.y(), window.width * self.scale, window.height * self.scale)

    def pixel_rectangle(self, pixel: int) -> QRectF:
        return self.rectangle(Window(*divmod(pixel, self.grid.width), 1, 1))

    @property
    def visible(self) -> Window:
        first, last = self.to_image(QPointF()), self.to_image(QPointF(self.size.width(), self.size.height()))
        row, column = math.floor(first.y()), math.floor(first.x())
        return Window(row, column, math.ceil(last.y()) - row, math.ceil(last.x()) - column).clipped(
            self.extent
        )

    def zoomed(self, scale: float, anchor: QPointF) -> "Viewport":
        """The image stays put under the screen point `anchor`."""
        return replace(self, scale=scale, centre=self.to_image(anchor) - (anchor - self._middle) / scale)

    @property
    def _middle(self) -> QPointF:
        return QPointF(self.size.width() / 2, self.size.height() / 2)


def _rescaled(point: QPointF, origin: QPointF, scale: float, new_origin: QPointF) -> QPointF:
    # Each of QPointF's own operators gives up the GIL, and would wait to get it back from the workers.
    return QPointF(
        (point.x() - origin.x()) * scale + new_origin.x(), (point.y() - origin.y()) * scale + new_origin.y()
    )
