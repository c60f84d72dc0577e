"""Ba-AL's balance as a picture: a bar of labels for each class, from the fullest to the scarcest."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFont, QPainter

from quadrat.legend import MapClass
from quadrat.render.painting import CENTRE, LEFT, RIGHT, Theme, draw_label, line_height, saved, text_width


@dataclass(frozen=True)
class BalanceChart:
    counts: Sequence[tuple[MapClass, int]]

    def height(self, width: float, font: QFont) -> float:
        return 7 * line_height(font)

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        counts = sorted(self.counts, key=lambda each: -each[1])
        unit, largest = line_height(painter.font()), max(counts[0][1], 1)
        plot, pitch = area.adjusted(0, unit, 0, -1.2 * unit), area.width() / len(counts)
        names = QRectF(area.left(), plot.bottom() + 0.2 * unit, area.width(), unit)
        has_room_for_names = pitch > 3.2 * unit
        with saved(painter):
            for position, (entry, count) in enumerate(counts):
                slot = QRectF(area.left() + position * pitch, plot.top(), pitch, plot.height())
                inset = max(0.12 * pitch, pitch / 2 - 1.5 * unit)
                bar = slot.adjusted(inset, min(1 - count / largest, 0.98) * plot.height(), -inset, 0)
                painter.fillRect(bar, QColor(entry.colour))
                if text_width(painter.font(), f"{largest:,}") <= pitch:
                    draw_label(
                        painter,
                        QRectF(slot.left(), bar.top() - unit, pitch, unit),
                        f"{count:,}",
                        theme.muted,
                        CENTRE,
                    )
                if has_room_for_names:
                    draw_label(
                        painter,
                        QRectF(slot.left() + 2, names.top(), pitch - 4, unit),
                        entry.name,
                        theme.muted,
                        CENTRE,
                    )
            painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), theme.faint)
            if not has_room_for_names:
                half = names.width() / 2 + unit
                draw_label(painter, names.adjusted(0, 0, -half, 0), counts[0][0].name, theme.muted, LEFT)
                draw_label(painter, names.adjusted(half, 0, 0, 0), counts[-1][0].name, theme.muted, RIGHT)
