"""What the model sees, as a picture: a bar for each feature family's share."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFont, QPainter

from quadrat.gui.theme import colours
from quadrat.render.painting import RIGHT, Theme, draw_label, line_height, saved, text_width

_PITCH = 1.25
"""In lines."""


@dataclass(frozen=True)
class FeatureChart:
    shares: Sequence[tuple[str, float]]

    def height(self, width: float, font: QFont) -> float:
        return _PITCH * line_height(font) * len(self.shares)

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        pitch, figures = _PITCH * line_height(painter.font()), text_width(painter.font(), " 100%")
        bars = 3 * pitch
        with saved(painter):
            for position, (title, share) in enumerate(sorted(self.shares, key=lambda each: -each[1])):
                line = QRectF(area.left(), area.top() + position * pitch, area.width(), pitch)
                draw_label(painter, line.adjusted(0, 0, -bars - figures, 0), title, theme.text)
                draw_label(painter, line, f"{share:.0%}", theme.muted, RIGHT)
                track = QRectF(line.right() - bars - figures, line.center().y() - 3, bars, 6)
                painter.fillRect(track, QColor(colours().line))
                painter.fillRect(track.adjusted(0, 0, (share - 1) * bars, 0), QColor(colours().accent))
