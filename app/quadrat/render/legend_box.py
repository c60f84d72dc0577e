"""Names beside their colours, in as many columns as fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QPainter

from quadrat.render.painting import Theme, draw_label, draw_swatch, line_height, saved, text_width

# In line heights. Longer names take more lines.
_WIDEST_NAME, _SWATCH_ROOM, _GAP = 12, 1.15, 0.8
_MOST_LINES = 3


class LegendEntry(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def colour(self) -> str: ...


@dataclass(frozen=True)
class LegendBox:
    entries: Sequence[LegendEntry]

    def height(self, width: float, font: QFont) -> float:
        return max((box.bottom() for box in self._boxes(width, font)), default=0)

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        """Centred across the area."""
        unit = line_height(painter.font())
        boxes = self._boxes(area.width(), painter.font())
        spare = area.width() - max((box.right() for box in boxes), default=0)
        with saved(painter):
            painter.translate(area.left() + spare / 2, area.top())
            for entry, box in zip(self.entries, boxes, strict=True):
                centre = QPointF(box.left() + 0.4 * unit, box.center().y())
                draw_swatch(painter, centre, 0.75 * unit, entry.colour, theme)
                draw_label(painter, box.adjusted(_SWATCH_ROOM * unit, 0, 0, 0), entry.name, theme.text)

    def _boxes(self, width: float, font: QFont) -> list[QRectF]:
        """Each entry's place, down each column in turn."""
        if not self.entries:
            return []
        unit = line_height(font)
        around = (_SWATCH_ROOM + _GAP) * unit
        needs = [text_width(font, entry.name) for entry in self.entries]
        most_columns = max(int(width / (min(max(needs), _WIDEST_NAME * unit) + around)), 1)
        rows = math.ceil(len(needs) / most_columns)
        room = max(min(width / math.ceil(len(needs) / rows) - around, max(needs)), 1)
        boxes: list[QRectF] = []
        for index, need in enumerate(needs):
            column, row = divmod(index, rows)
            lines = 1 if need <= room else min(math.ceil(1.2 * need / room), _MOST_LINES)
            top = boxes[-1].bottom() if row else 0
            boxes.append(
                QRectF(column * (room + around), top, room + _SWATCH_ROOM * unit, (lines + 0.25) * unit)
            )
        return boxes
