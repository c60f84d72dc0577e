"""A bar of round length that shows a map's scale."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from quadrat.messages import tr
from quadrat.render.painting import Theme, draw_label, line_height, saved


@dataclass(frozen=True)
class ScaleBar:
    ground_per_unit: float
    """What one drawing unit covers: metres, or the image's pixels."""
    in_metres: bool = True

    def height(self, width: float, font: QFont) -> float:
        return 1.2 * line_height(font)

    def length(self, room: float) -> float:
        """The longest of 1, 2 and 5 times a power of ten that fits, on the ground."""
        longest = room * self.ground_per_unit
        power = 10.0 ** math.floor(math.log10(longest))
        return power * next((step for step in (5, 2) if step * power <= longest), 1)

    def label(self, length: float) -> str:
        if not self.in_metres:
            return tr("1 pixel") if length == 1 else tr("{length:,g} pixels", length=length)
        if length >= 1000:
            return tr("{length:,g} km", length=length / 1000)
        return tr("{length:g} m", length=length)

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        """The bar takes up to half of the width, and its label stands to its right."""
        unit = line_height(painter.font())
        length = self.length(area.width() / 2)
        bar = QRectF(area.left(), area.center().y() - 0.17 * unit, length / self.ground_per_unit, 0.34 * unit)
        with saved(painter):
            painter.setPen(QPen(QColor(theme.text), 1))
            painter.setBrush(QColor(theme.background))
            painter.drawRect(bar)
            painter.fillRect(bar.adjusted(0, 0, -bar.width() / 2, 0), QColor(theme.text))
            beside = area.adjusted(bar.width() + 0.4 * unit, 0, 0, 0)
            draw_label(painter, beside, self.label(length), theme.text)
