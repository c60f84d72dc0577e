"""Showing what a question is about, which is a pixel or the whole parcel that it lies in."""

import numpy as np
import shapely
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from quadrat.gui.map import marks
from quadrat.gui.map.viewport import Viewport
from quadrat.scene.scene import Scene

# A picture shows this many times the parcel's length, so that its neighbours can be compared with it.
_ROOM = 1.35


def framing(scene: Scene, pixel: int, span: float) -> tuple[int, float]:
    """The pixel to centre a picture on, and how many pixels it shows: `span`, or enough for the parcel."""
    if (shape := _parcel_at(scene, pixel)) is None:
        return pixel, span
    grid = scene.grid
    left, top, right, bottom = np.clip(shape.bounds, 0, (grid.width, grid.height) * 2).tolist()
    middle = int((top + bottom) / 2) * grid.width + int((left + right) / 2)
    return middle, max(span, _ROOM * max(right - left, bottom - top))


def paint_subject(
    painter: QPainter, viewport: Viewport, scene: Scene, pixel: int, *, ticks: bool = False
) -> None:
    """For a close-up. With `ticks`, marks at the picture's edges point at a pixel."""
    if not paint_parcel(painter, viewport, scene, pixel, 1.5):
        marks.paint_pixel_outline(painter, viewport, pixel)
        if ticks:
            marks.paint_edge_ticks(painter, viewport)


def paint_parcel(painter: QPainter, viewport: Viewport, scene: Scene, pixel: int, width: float) -> bool:
    """Outlines the pixel's parcel, and says whether it has one."""
    if (shape := _parcel_at(scene, pixel)) is None:
        return False
    corner = viewport.to_screen(QPointF())
    rings = [
        shapely.get_coordinates(ring) * viewport.scale + (corner.x(), corner.y())
        for ring in shapely.get_rings(shapely.get_parts(shapely.simplify(shape, 0.3 / viewport.scale)))
    ]
    outlines = [QPolygonF([QPointF(x, y) for x, y in ring.tolist()]) for ring in rings]
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in marks.cased_pens(marks.HIGHLIGHT, width):
        painter.setPen(pen)
        for outline in outlines:
            painter.drawPolygon(outline)
    return True


def next_pixel(scene: Scene, pixel: int, across: int, down: int) -> int:
    """One step on; or with parcels, the first pixel of another parcel in that direction, if there is one."""
    grid, (row, column) = scene.grid, divmod(pixel, scene.grid.width)
    steps = np.arange(1, max(grid.width, grid.height) if scene.parcels else 2)
    ahead = (row + down * steps).clip(0, grid.height - 1) * grid.width + (column + across * steps).clip(
        0, grid.width - 1
    )
    if scene.parcels:
        numbers = scene.parcels.at(np.r_[pixel, ahead])
        ahead = ahead[(numbers[1:] != numbers[0]) & (numbers[1:] >= 0)]
    return int(next(iter(ahead), pixel))


def _parcel_at(scene: Scene, pixel: int) -> shapely.Geometry | None:
    return scene.parcels.shape_at(pixel) if scene.parcels else None
