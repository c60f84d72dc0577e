"""The icon in the forms that Linux, Windows and macOS ask for."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_SIDE = 1024
_MACOS_MARGIN = 100
"""Icons in the Dock leave this much of their square empty."""


def write_icons(drawing: Path, folder: Path) -> None:
    """As quadrat.png, quadrat.ico and quadrat.icns."""
    _render(drawing, 0).save(folder / "quadrat.ico")
    _render(drawing, 0).resize((256, 256)).save(folder / "quadrat.png")
    _render(drawing, _MACOS_MARGIN).save(folder / "quadrat.icns")


def _render(drawing: Path, margin: int) -> Image.Image:
    image = QImage(_SIDE, _SIDE, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(drawing)).render(painter, image.rect().adjusted(margin, margin, -margin, -margin))
    return Image.frombytes("RGBA", (_SIDE, _SIDE), bytes(image.constBits()))
