"""Lines over two axes: spectra, learning curves and comparisons of strategies."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPolygonF

from quadrat.arrays import Array
from quadrat.render.legend_box import LegendBox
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

_MOST_MARKED_POINTS = 16


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    colour: str
    x: ArrayLike
    y: ArrayLike
    """NaN breaks the line."""
    spread: ArrayLike | None = None
    """The half-width of a band around the line."""

    def points(self) -> Array:
        """Rows of x, y and spread."""
        spread = 0 if self.spread is None else np.nan_to_num(self.spread)
        return np.column_stack(np.broadcast_arrays(self.x, self.y, spread)).astype(float)


@dataclass(frozen=True)
class LineChart:
    series: Sequence[Series]
    x_title: str
    y_title: str
    percent: bool = False
    """The values are fractions."""

    def height(self, width: float, font: QFont) -> float:
        return min(0.45 * width, 18 * line_height(font)) + LegendBox(self.series).height(width, font)

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        points = np.concatenate([np.empty((0, 3)), *(series.points() for series in self.series)])
        x, y, spread = points[np.isfinite(points).all(axis=1)].T
        if not len(x):
            return
        font = painter.font()
        unit = line_height(font)
        legend = LegendBox(self.series)
        legend_height = legend.height(area.width(), font)
        if legend_height > 0.7 * area.height() or not any(series.name for series in self.series):
            legend, legend_height = LegendBox(()), 0

        plot = area.adjusted(0, 0.5 * unit, -1.2 * unit, -2.8 * unit - legend_height)
        low, high = (y - spread).min(), (y + spread).max()
        if self.percent:
            low, high = max(min(low, high - 0.04), 0), min(max(high, 0.04), 1)
        y_ticks = ticks(low, high, plot.height() / (2.2 * unit))
        y_labels = [f"{100 * tick:g}%" if self.percent else f"{tick:,.8g}" for tick in y_ticks]
        plot.setLeft(area.left() + 1.8 * unit + max(text_width(font, label) for label in y_labels))
        slack = 0.02 * np.ptp(x) or 1
        first, last = x.min() - slack, x.max() + slack
        x_ticks = ticks(first, last, plot.width() / (3.2 * unit), whole=bool((x == x.round()).all()))

        def place(x: float, y: float) -> QPointF:
            across = (x - first) / (last - first)
            up = (y - y_ticks[0]) / (y_ticks[-1] - y_ticks[0])
            return QPointF(plot.left() + across * plot.width(), plot.bottom() - up * plot.height())

        with saved(painter):
            for tick, label in zip(y_ticks, y_labels, strict=True):
                level = place(0, tick).y()
                painter.setPen(QPen(theme.muted if tick == y_ticks[0] else theme.faint, 0.8))
                painter.drawLine(QLineF(plot.left(), level, plot.right(), level))
                room = QRectF(area.left(), level - unit / 2, plot.left() - area.left() - 0.4 * unit, unit)
                draw_label(painter, room, label, theme.muted, RIGHT)
            for tick in (tick for tick in x_ticks if first <= tick <= last):
                foot = place(tick, y_ticks[0])
                painter.setPen(QPen(theme.muted, 0.8))
                painter.drawLine(foot, foot + QPointF(0, 0.25 * unit))
                room = QRectF(foot.x() - 3 * unit, foot.y() + 0.3 * unit, 6 * unit, unit)
                draw_label(painter, room, f"{tick:,.8g}", theme.muted, CENTRE)
            below = QRectF(plot.left(), plot.bottom() + 1.4 * unit, plot.width(), unit)
            draw_label(painter, below, self.x_title, theme.text, CENTRE)
            beside = QRectF(area.left(), area.top(), unit, plot.height() + unit)
            draw_upright_label(painter, beside, self.y_title, theme.text)
            for series in self.series:
                _draw_series(painter, series, place, (y_ticks[0], y_ticks[-1]))
        legend.paint(painter, area.adjusted(0, area.height() - legend_height, 0, 0), theme)


def ticks(low: float, high: float, most: float, whole: bool = False) -> list[float]:
    """Round values that enclose a range, in about `most` steps or fewer."""
    if math.isclose(low, high):
        low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    rough = max((high - low) / max(most, 2), float(whole))
    power = 10.0 ** math.floor(math.log10(rough))
    step = power * next((factor for factor in (1, 2, 5) if factor * power >= rough), 10)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [index * step for index in range(first, max(last, first + 1) + 1)]


def _draw_series(
    painter: QPainter, series: Series, place: Callable[[float, float], QPointF], bounds: tuple[float, float]
) -> None:
    points = series.points()
    known = np.isfinite(points).all(axis=1)
    colour, band = QColor(series.colour), QColor(series.colour)
    band.setAlphaF(0.18)
    for run in np.split(points, np.flatnonzero(~known)):
        x, y, spread = run[np.isfinite(run).all(axis=1)].T
        if spread.any():
            edge = np.clip(np.concatenate([y + spread, (y - spread)[::-1]]), *bounds)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(band)
            painter.drawPolygon(QPolygonF(list(map(place, np.concatenate([x, x[::-1]]), edge))))
        line = list(map(place, x, y))
        painter.setPen(QPen(colour, 1.5, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(QPolygonF(line))
        if known.sum() <= _MOST_MARKED_POINTS or len(line) == 1:
            painter.setBrush(colour)
            for point in line:
                painter.drawEllipse(point, 1.8, 1.8)
