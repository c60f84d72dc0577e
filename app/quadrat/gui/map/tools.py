"""What the left mouse button does on the map. Positions are in image coordinates."""

from collections.abc import Callable

import shapely
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from quadrat.gui.map.marks import cased_pens, paint_path
from quadrat.gui.map.viewport import Viewport

Finished = Callable[[shapely.Geometry], object]
_CLOSING_REACH = 8
"""Screen points from the first corner within which a click closes a polygon."""


class Tool:
    """By itself, a tool that acts on a clicked pixel and lets a drag pan the map."""

    drag_pans = True

    def __init__(self, clicked: Callable[[int], object] = lambda _pixel: None) -> None:
        self._clicked = clicked
        self.pointer: QPointF | None = None
        self.modifiers = Qt.KeyboardModifier.NoModifier
        """The keys that were held when the button last went down."""

    def click(self, point: QPointF, viewport: Viewport) -> None:
        if (pixel := viewport.pixel_at(point)) is not None:
            self._clicked(pixel)

    def drag(self, position: QPointF) -> None:
        """The button is down, and the tool does not pan."""

    def finish(self, viewport: Viewport) -> None:
        """A drag ended, or there was a double click, a right click or Enter."""

    def right_click(self, point: QPointF, viewport: Viewport) -> None:
        self.finish(viewport)

    def cancel(self) -> bool:
        """Whether there was anything to cancel."""
        return False

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        """Draws the work in progress."""


class ShapeTool(Tool):
    def __init__(self, finished: Finished) -> None:
        super().__init__()
        self._finished = finished
        self.points: list[QPointF] = []

    def cancel(self) -> bool:
        return bool(self._take_points())

    def _deliver(self, shape: shapely.Polygon, viewport: Viewport) -> None:
        """In a collection, a shape that runs far off the image on show must not reach one that is not."""
        if len(viewport.grid.frames) > 1:
            top, _, height, width = viewport.extent
            shape = shapely.make_valid(shape).intersection(shapely.box(0, top, width, top + height))
        self._finished(shape)

    def _take_points(self) -> list[tuple[float, float]]:
        points, self.points = self.points, []
        return [(point.x(), point.y()) for point in points]


class PolygonTool(ShapeTool):
    def __init__(self, finished: Finished, may_finish: Callable[[], object] = lambda: True) -> None:
        super().__init__(finished)
        self._may_finish = may_finish

    def click(self, point: QPointF, viewport: Viewport) -> None:
        if (
            len(self.points) > 2
            and (viewport.to_screen(self.points[0]) - point).manhattanLength() < _CLOSING_REACH
        ):
            self.finish(viewport)
        else:
            self.points.append(viewport.to_image(point))

    def finish(self, viewport: Viewport) -> None:
        if len(self.points) > 2 and self._may_finish():
            self._deliver(shapely.Polygon(self._take_points()), viewport)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if self.points:
            paint_path(painter, viewport, self.points + ([] if self.pointer is None else [self.pointer]))


class BrushTool(ShapeTool):
    drag_pans = False

    def __init__(self, finished: Finished, diameter: Callable[[], int], colour: Callable[[], str]) -> None:
        """`diameter` is in image pixels."""
        super().__init__(finished)
        self._diameter, self._colour = diameter, colour

    def drag(self, position: QPointF) -> None:
        # From pixel centre to pixel centre, so that even the finest brush paints what it touches.
        centre = QPointF(position.x() // 1 + 0.5, position.y() // 1 + 0.5)
        if self.points[-1:] != [centre]:
            self.points.append(centre)

    def finish(self, viewport: Viewport) -> None:
        if points := self._take_points():
            self._deliver(
                shapely.LineString([points[0], *points]).buffer(self._diameter() / 2 + 0.01), viewport
            )

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        width = max(self._diameter() * viewport.scale, 2)
        if self.points:
            ink = QColor(self._colour())
            ink.setAlpha(170)
            painter.setPen(QPen(ink, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            line = [viewport.to_screen(point) for point in self.points]
            painter.drawPolyline(QPolygonF([line[0] + QPointF(0.01, 0), *line]))
        if self.pointer is not None:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for pen in cased_pens(Qt.GlobalColor.white, 1):
                painter.setPen(pen)
                painter.drawEllipse(viewport.to_screen(self.pointer), width / 2, width / 2)
