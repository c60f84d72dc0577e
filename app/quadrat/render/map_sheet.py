"""Several maps of one scene side by side, over one legend."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QImage, QPainter, QPen

from quadrat.arrays import Array
from quadrat.legend import MapClass, colour_table
from quadrat.render.legend_box import LegendBox
from quadrat.render.painting import CENTRE, Theme, draw_label, line_height, saved

# In line heights.
_TITLE, _GAP = 1.4, 0.7
_MOST_ACROSS = 4


@dataclass(frozen=True)
class MapSheet:
    maps: Mapping[str, Array]
    """Codes of one shape, by title."""
    classes: Sequence[MapClass]

    def height(self, width: float, font: QFont) -> float:
        rows = math.ceil(len(self.maps) / _MOST_ACROSS)
        tall, wide = self._shape
        each = width / math.ceil(len(self.maps) / rows) * min(tall / wide, 2)
        return rows * (each + _TITLE * line_height(font)) + LegendBox(self.classes).height(width, font)

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        unit, (tall, wide), legend = line_height(painter.font()), self._shape, LegendBox(self.classes)
        legend_height = legend.height(area.width(), painter.font())
        if legend_height > area.height() / 2:
            legend, legend_height = LegendBox(()), 0

        def zoom_with(across: int) -> float:
            down = math.ceil(len(self.maps) / across)
            room = (area.height() - legend_height) / down - (_TITLE + _GAP) * unit
            return min((area.width() / across - _GAP * unit) / wide, room / tall)

        across = max(range(1, len(self.maps) + 1), key=zoom_with)
        width, height = (side * max(zoom_with(across), 0) for side in (wide, tall))
        left = area.center().x() - (across * (width + _GAP * unit) - _GAP * unit) / 2
        colours = colour_table(self.classes)
        with saved(painter):
            for position, (title, codes) in enumerate(self.maps.items()):
                x = left + position % across * (width + _GAP * unit)
                y = area.top() + position // across * (height + (_TITLE + _GAP) * unit)
                draw_label(painter, QRectF(x, y, width, _TITLE * unit), title, theme.text, CENTRE)
                frame, rgba = (
                    QRectF(x, y + _TITLE * unit, width, height),
                    np.ascontiguousarray(colours[codes]),
                )
                painter.drawImage(
                    frame, QImage(rgba.data, wide, tall, 4 * wide, QImage.Format.Format_RGBA8888)
                )
                painter.setPen(QPen(theme.muted, 0.6))
                painter.drawRect(frame)
        legend.paint(painter, area.adjusted(0, frame.bottom() + _GAP * unit - area.top(), 0, 0), theme)

    @property
    def _shape(self) -> tuple[int, ...]:
        return next(iter(self.maps.values())).shape
