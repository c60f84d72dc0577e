"""Names beside their colours, in as many columns as fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QPainter

from quadrat.render.painting import Theme, draw_label, draw_swatch, line_height, saved, text_width

_WIDEST_NAME = 18
"""In line heights; longer names take a second line."""


class Entry(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def colour(self) -> str: ...


@dataclass(frozen=True)
class Legend:
    entries: Sequence[Entry]

    def height(self, width: float, font: QFont) -> float:
        rows, _, row_height = self._layout(width, font)
        return rows * row_height

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        unit = line_height(painter.font())
        rows, column_width, row_height = self._layout(area.width(), painter.font())
        with saved(painter):
            for index, entry in enumerate(self.entries):
                column, row = divmod(index, rows)
                left, top = area.left() + column * column_width, area.top() + row * row_height
                centre = QPointF(left + 0.4 * unit, top + row_height / 2)
                draw_swatch(painter, centre, 0.75 * unit, entry.colour, theme)
                room = QRectF(left + 1.15 * unit, top, column_width - 1.5 * unit, row_height)
                draw_label(painter, room, entry.name, theme.text)

    def _layout(self, width: float, font: QFont) -> tuple[int, float, float]:
        """The number of rows, a column's width and a row's height."""
        if not self.entries:
            return 0, 0, 0
        unit = line_height(font)
        widest = max(text_width(font, entry.name) for entry in self.entries)
        most_columns = max(int(width / (min(widest, _WIDEST_NAME * unit) + 2 * unit)), 1)
        rows = math.ceil(len(self.entries) / most_columns)
        column_width = min(width / math.ceil(len(self.entries) / rows), widest + 3 * unit)
        wraps = widest > column_width - 1.5 * unit
        return rows, column_width, unit * (2.2 if wraps else 1.25)
