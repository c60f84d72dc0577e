"""What all figures share, so that a window, a picture and a page draw them alike."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QBuffer, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QGuiApplication, QImage, QImageWriter, QPainter, QPen

from quadrat.render.language import CHINESE_FONTS

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
_WRAP = Qt.TextFlag.TextWordWrap.value
_BREAK_WORDS = Qt.TextFlag.TextWrapAnywhere.value
_FAMILIES = ["Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans", "Arial", *CHINESE_FONTS]


@dataclass(frozen=True)
class Theme:
    text: str
    background: str

    def tint(self, colour: str, strength: float) -> QColor:
        """From the background at 0 to the colour itself at 1."""
        start, end = QColor(self.background), QColor(colour)
        levels = (
            (start.red(), end.red()), (start.green(), end.green()), (start.blue(), end.blue()),
        )  # fmt: skip
        red, green, blue = (round(low + strength * (high - low)) for low, high in levels)
        return QColor(red, green, blue)

    @property
    def muted(self) -> QColor:
        return self.tint(self.text, 0.7)

    @property
    def faint(self) -> QColor:
        return self.tint(self.text, 0.14)


PAPER = Theme("#1c2529", "#ffffff")


class Figure(Protocol):
    def height(self, width: float, font: QFont) -> float:
        """The height at which it looks best."""

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        """In the painter's font. The background is the caller's to fill."""


def start_qt() -> None:
    """Fonts need an application. Where no window has started one, this one needs no display."""
    if QGuiApplication.instance() is None:
        if threading.current_thread() is not threading.main_thread():
            raise RuntimeError("Qt must be started on the main thread.")
        # Windows and macOS find their fonts only through their own platform, which is always there.
        platform = [] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]
        QGuiApplication(["quadrat", *platform])


def paper_font(size: int = 12, bold: bool = False) -> QFont:
    """Sized in drawing units and unhinted, so that text measures the same at every resolution."""
    font = QFont(_FAMILIES)
    font.setStyleHint(QFont.StyleHint.SansSerif)
    font.setPixelSize(size)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    # Local forms and ligatures have no character of their own: text copied from a PDF would lose them.
    for substitution in ("locl", "liga", "clig", "calt"):
        font.setFeature(QFont.Tag(substitution), 0)
    return font


def picture(figure: Figure, width: float, theme: Theme = PAPER, scale: float = 2, margin: int = 4) -> QImage:
    start_qt()
    area = QRectF(margin, margin, width - 2 * margin, figure.height(width - 2 * margin, paper_font()))
    image = QImage(round(width * scale), round((area.bottom() + margin) * scale), QImage.Format.Format_RGB32)
    image.fill(QColor(theme.background))
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        painter.setFont(paper_font())
        figure.paint(painter, area, theme)
    return image


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


@contextmanager
def saved(painter: QPainter) -> Iterator[None]:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    try:
        yield
    finally:
        painter.restore()


def line_height(font: QFont) -> float:
    """The unit of every figure's layout. It is never 0, even on a system with no fonts."""
    return 2 * QFontMetricsF(font).capHeight() or 1.4 * max(font.pixelSize(), font.pointSizeF())


def text_width(font: QFont, text: str) -> float:
    return QFontMetricsF(font).horizontalAdvance(text) + 1


def draw_label(
    painter: QPainter, area: QRectF, text: str, colour: QColor | str, align: Qt.AlignmentFlag = LEFT
) -> None:
    """Plain text: wrapped if it is too long and there is room for that, else shortened in the middle."""
    metrics = QFontMetricsF(painter.font())
    text = " ".join(text.split())
    painter.setPen(QColor(colour))
    if metrics.horizontalAdvance(text) > area.width():
        for wrap in (_WRAP, _BREAK_WORDS):
            needed = metrics.boundingRect(area, wrap, text)
            if needed.height() <= area.height() + 1 and needed.width() <= area.width():
                painter.drawText(area, align.value | wrap, text)
                return
        text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, area.width())
    painter.drawText(area, align.value | Qt.TextFlag.TextDontClip.value, text)


def draw_upright_label(
    painter: QPainter, area: QRectF, text: str, colour: QColor | str, align: Qt.AlignmentFlag = CENTRE
) -> None:
    """Reads from the bottom up."""
    with saved(painter):
        painter.translate(area.bottomLeft())
        painter.rotate(-90)
        draw_label(painter, QRectF(0, 0, area.height(), area.width()), text, colour, align)


def draw_swatch(painter: QPainter, centre: QPointF, side: float, colour: str, theme: Theme) -> None:
    """Outlined, so that a class in the background's colour still shows."""
    with saved(painter):
        painter.setPen(QPen(theme.tint(theme.text, 0.45), 0.5))
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side), 1.5, 1.5)
