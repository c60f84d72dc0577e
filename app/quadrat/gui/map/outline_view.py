"""Draws filled areas as their outlines, so that the imagery shows on both sides of an edge."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QImage, QPainter

from quadrat.arrays import Array, Mask

_LINE_POINTS = 2
_CASING = 0xA0000000
"""A translucent black line inside the coloured one, which keeps green visible on grass."""


def paint_as_outlines(painter: QPainter, size: QSize, paint_filled: Callable[[QPainter], None]) -> None:
    """The edges are found on the screen's own pixels, so they are as fine at any zoom and cross tiles."""
    picture = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    picture.fill(0)
    with QPainter(picture) as filling:
        paint_filled(filling)
    colours = np.frombuffer(picture.bits(), np.uint32).reshape(size.height(), size.width())
    colours[:] = outlines_of(colours)
    painter.drawImage(QPoint(), picture)


def outlines_of(colours: Array) -> Array:
    """Of (rows, columns) ARGB colours, where 0 is clear: each area keeps its colour only along its edge."""
    line = np.zeros(colours.shape, bool)
    down, across = colours[1:] != colours[:-1], colours[:, 1:] != colours[:, :-1]
    for own, differs in ((line[1:], down), (line[:-1], down), (line[:, 1:], across), (line[:, :-1], across)):
        own |= differs
    for _ in range(_LINE_POINTS - 1):
        line = _grown(line)
    cased = _grown(line) & (colours != 0)
    return np.where(line, colours, cased * np.uint32(_CASING))


def _grown(mask: Mask) -> Mask:
    grown = mask.copy()
    grown[1:] |= mask[:-1]
    grown[:-1] |= mask[1:]
    grown[:, 1:] |= mask[:, :-1]
    grown[:, :-1] |= mask[:, 1:]
    return grown
