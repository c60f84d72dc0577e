"""The strip under the map: a few figures, a sentence on what to do next, and the tabs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QWidget

from quadrat.gui.theme import colours
from quadrat.gui.widgets import (
    APART,
    FIGURE,
    MARGIN,
    SMALL,
    STRETCH,
    TIGHT,
    column,
    heading,
    label,
    panel,
    row,
    styled,
    tooltip,
    yielding,
)
from quadrat.messages import tr

_MOST_READINGS = 3


class Readout(NamedTuple):
    figure: str
    caption: str
    meaning: str = ""


@dataclass(frozen=True)
class Glance:
    advice: str
    readings: Sequence[Readout] = ()
    curve: Sequence[float] = ()


class Sparkline(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Learning curve"))
        self.setToolTip(tr("Learning curve"))
        self.setFixedSize(64, 32)
        self._values: Sequence[float] = ()

    def show_values(self, values: Sequence[float]) -> None:
        self._values = values
        self.setVisible(len(values) > 1)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area, values = QRectF(self.rect()).adjusted(3, 3, -3, -3), self._values
        # A curve that has hardly moved must look flat.
        high = max(values)
        low = min(*values, high - 0.1)
        line = [
            QPointF(
                area.left() + area.width() * position / (len(values) - 1),
                area.bottom() - area.height() * (value - low) / (high - low),
            )
            for position, value in enumerate(values)
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours().accent), 1.5))
            painter.drawPolyline(line)
            painter.setBrush(QColor(colours().accent))
            painter.drawEllipse(line[-1], 1.8, 1.8)


class GlanceStrip(QFrame):
    def __init__(self, tabs: QWidget) -> None:
        super().__init__()
        styled(self, "bottom bar")
        self.readings = [
            (heading(scale=FIGURE), label(muted=True, scale=SMALL)) for _ in range(_MOST_READINGS)
        ]
        self._tiles = [panel(column(STRETCH, *labels, STRETCH, spacing=0)) for labels in self.readings]
        self._curve, self.advice = Sparkline(), yielding(label(wrap=True))
        layout = row(*self._tiles, self._curve, self.advice, tabs, spacing=APART)
        layout.setContentsMargins(MARGIN, 2, TIGHT, 1)
        layout.setStretch(_MOST_READINGS + 1, 1)
        self.setLayout(layout)
        self.setFixedHeight(3 * self.fontMetrics().height() + TIGHT)

    def show_glance(self, glance: Glance) -> None:
        self.advice.setText(glance.advice)
        self._curve.show_values(glance.curve)
        for position, tile in enumerate(self._tiles):
            tile.setVisible(position < len(glance.readings))
        for tile, (figure, caption), reading in zip(
            self._tiles, self.readings, glance.readings, strict=False
        ):
            figure.setText(reading.figure)
            caption.setText(reading.caption)
            tile.setToolTip(tooltip(reading.meaning) if reading.meaning else "")
