"""What stands around a map: coordinates along its edges, and a north arrow."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from quadrat.io.areas import pixel_size
from quadrat.io.grid import Grid, reproject_points
from quadrat.render.line_chart import ticks
from quadrat.render.painting import (
    CENTRE,
    RIGHT,
    Theme,
    draw_label,
    draw_upright_label,
    line_height,
    saved,
    text_width,
)

_PROBES = 65


def edge_ticks(grid: Grid, along_bottom: bool, count: float) -> list[tuple[float, str]]:
    """Round coordinates on the bottom or the left edge, each with its place along it from 0 to 1."""
    places = np.linspace(0, 1, _PROBES)
    x, y = (
        grid.to_map(grid.height, places * grid.width)
        if along_bottom
        else grid.to_map(places * grid.height, 0)
    )
    is_x = bool(np.ptp(x) > np.ptp(y))
    values = x if is_x else y
    order = np.argsort(values)
    return [
        (float(np.interp(tick, values[order], places[order])), _coordinate(tick, is_x, grid))
        for tick in ticks(values.min(), values.max(), count)
        if values.min() <= tick <= values.max()
    ]


def north_angle(grid: Grid) -> float | None:
    """True north at the map's centre, in degrees clockwise from up; None if the map is not on the globe."""
    if not (grid.is_georeferenced and grid.crs and (grid.crs.is_projected or grid.crs.is_geographic)):
        return None
    longitude, latitude = reproject_points(
        *grid.to_map([grid.height / 2], [grid.width / 2]), grid.crs, "EPSG:4326"
    )
    rows, columns = grid.to_pixel(longitude[[0, 0]], latitude + np.array([0, 1e-4]), "EPSG:4326")
    across, down = pixel_size(grid) or (1, 1)
    angle = math.degrees(math.atan2(across * (columns[1] - columns[0]), down * (rows[0] - rows[1])))
    return angle if math.isfinite(angle) else None


def paint_coordinates(painter: QPainter, frame: QRectF, grid: Grid, theme: Theme) -> None:
    """Within a line and a half of the frame's left and bottom."""
    unit = line_height(painter.font())
    with saved(painter):
        font = painter.font()
        font.setPixelSize(round(0.58 * unit))
        painter.setFont(font)
        for place, text in edge_ticks(grid, True, frame.width() / (8 * unit)):
            x, half = frame.left() + place * frame.width(), text_width(font, text) / 2 + 1
            painter.setPen(QPen(theme.muted, 0.7))
            painter.drawLine(QLineF(x, frame.bottom(), x, frame.bottom() + 0.3 * unit))
            left = min(x, frame.right() - half) - half
            draw_label(
                painter, QRectF(left, frame.bottom() + 0.3 * unit, 2 * half, unit), text, theme.muted, CENTRE
            )
        for place, text in edge_ticks(grid, False, frame.height() / (8 * unit)):
            y, half = frame.top() + place * frame.height(), text_width(font, text) / 2 + 1
            painter.setPen(QPen(theme.muted, 0.7))
            painter.drawLine(QLineF(frame.left() - 0.3 * unit, y, frame.left(), y))
            top = max(y, frame.top() + half) - half
            draw_upright_label(
                painter, QRectF(frame.left() - 1.3 * unit, top, unit, 2 * half), text, theme.muted
            )


def paint_north_arrow(painter: QPainter, centre: QPointF, angle: float, theme: Theme) -> None:
    """Two lines high, with its letter to the left."""
    unit = line_height(painter.font())
    with saved(painter):
        painter.translate(centre)
        draw_label(painter, QRectF(-2 * unit, -unit / 2, unit, unit), "N", theme.text, RIGHT)
        painter.rotate(angle)
        painter.setPen(QPen(QColor(theme.text), 0.7))
        for side, fill in ((-1, theme.text), (1, theme.background)):
            painter.setBrush(QColor(fill))
            corners = (0, -0.85), (0.4 * side, 0.75), (0, 0.4)
            painter.drawPolygon(QPolygonF([QPointF(x * unit, y * unit) for x, y in corners]))


def _coordinate(value: float, is_x: bool, grid: Grid) -> str:
    if grid.crs and grid.crs.is_geographic:
        value = (value + 180) % 360 - 180 if abs(value) > 180 else value
        return f"{abs(round(value, 7)):.10g}° {('NS', 'EW')[is_x][value < 0]}"
    return f"{round(value, 4):,.12g} {'NE'[is_x]}"
