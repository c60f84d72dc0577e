"""What is drawn over the rasters: labels, question rings, the focused pixel, the scale bar."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from quadrat.arrays import Array, PixelIndices
from quadrat.gui.map.layers import indexed_picture
from quadrat.gui.map.outline_view import paint_as_outlines
from quadrat.gui.map.viewport import Viewport
from quadrat.io.labels.placing import lattice_steps
from quadrat.labels import ALONE, Labels
from quadrat.legend import NO_CLASS, QUESTION_COLOUR, MapClass
from quadrat.render.scale_bar import ScaleBar
from quadrat.tiles import Window

HIGHLIGHT = QColor(QUESTION_COLOUR)
_CASING = QColor(0, 0, 0, 200)
_MOST_DOTS = 800
_THINNED_SPACING = 10
"""In screen points."""
_MOST_RASTERISED = 250_000


def cased_pens(colour: QColor | Qt.GlobalColor, width: float = 1.6) -> tuple[QPen, QPen]:
    """Draw with both in turn: a dark casing keeps a line visible on any ground."""
    return QPen(_CASING, width + 1.4), QPen(QColor(colour), width)


def paint_labels(
    painter: QPainter, viewport: Viewport, labels: Labels, classes: Iterable[MapClass], *, outlined: bool
) -> None:
    colours = {entry.code: QColor(entry.colour) for entry in classes} | {NO_CLASS: QColor(0, 0, 0, 0)}
    rows = _rows_in_view(viewport, labels.pixels)
    # A thinned region is shown as an open grid of dots, since its own would flicker against the screen's.
    spacing = 2 ** max(math.ceil(math.log2(_THINNED_SPACING / viewport.scale)), 0)
    is_shown = np.bitwise_or(*np.divmod(labels.pixels[rows], viewport.grid.width)) % spacing == 0
    rows = rows[is_shown | ~_is_thinned(labels, viewport.grid.width)[rows]]
    alone = labels.groups[rows] == ALONE
    dots, areas = (rows[alone], rows[~alone]) if alone.sum() <= _MOST_DOTS else (rows[:0], rows)
    table = [colours[code].rgba() if code in colours else 0 for code in range(256)]
    _paint_pixels(painter, viewport, labels.pixels[areas], labels.codes[areas], table, outlined)
    radius = min(max(viewport.scale * 0.35, 3 if viewport.size.height() > 240 else 1.8), 5)
    painter.setPen(QPen(Qt.GlobalColor.white, 1.1))
    for pixel, code in zip(labels.pixels[dots].tolist(), labels.codes[dots].tolist(), strict=True):
        painter.setBrush(colours[code])
        size = radius if code != NO_CLASS else radius * 0.6
        painter.drawEllipse(viewport.to_screen(viewport.centre_of(pixel)), size, size)


@lru_cache(maxsize=1)
def _is_thinned(labels: Labels, width: int) -> Array:
    return lattice_steps(labels.pixels, labels.distinct_groups, width) > 1


def paint_highlights(painter: QPainter, viewport: Viewport, pixels: PixelIndices) -> None:
    """`pixels` are sorted."""
    pixels = pixels[_rows_in_view(viewport, pixels)]
    if len(pixels) > _MOST_DOTS:
        _paint_pixels(painter, viewport, pixels, np.ones(len(pixels)), [0, HIGHLIGHT.rgba()])
        return
    _outline(painter, [_at_least(viewport.pixel_rectangle(pixel), 5) for pixel in pixels.tolist()], 1.2)


def paint_rings(painter: QPainter, viewport: Viewport, pixels: Sequence[int]) -> None:
    radius = max(viewport.scale * 0.9, 7)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in cased_pens(Qt.GlobalColor.white):
        painter.setPen(pen)
        for pixel in pixels:
            painter.drawEllipse(viewport.to_screen(viewport.centre_of(pixel)), radius, radius)


def paint_focus(painter: QPainter, viewport: Viewport, pixel: int) -> None:
    """An outline and cross-hairs that leave the pixel itself clear."""
    box = _at_least(viewport.pixel_rectangle(pixel), 6).adjusted(-1.5, -1.5, 1.5, 1.5)
    _outline(painter, [box], 2)
    reach = box.width() / 2
    for pen in cased_pens(HIGHLIGHT, 2.4):
        painter.setPen(pen)
        for direction in (QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)):
            painter.drawLine(box.center() + direction * (reach + 7), box.center() + direction * (reach + 19))


def paint_pixel_outline(painter: QPainter, viewport: Viewport, pixel: int) -> None:
    """A fine line that lies wholly outside the pixel, for a close-up."""
    _outline(painter, [viewport.pixel_rectangle(pixel).adjusted(-1.5, -1.5, 1.5, 1.5)], 1.5)


def paint_corners(painter: QPainter, box: QRectF) -> None:
    """Frames a place without covering it."""
    corners = (
        (box.topLeft(), 1, 1),
        (box.topRight(), -1, 1),
        (box.bottomLeft(), 1, -1),
        (box.bottomRight(), -1, -1),
    )
    arm = min(box.width(), box.height()) / 4
    for pen in cased_pens(HIGHLIGHT):
        painter.setPen(pen)
        for corner, across, down in corners:
            painter.drawPolyline([corner + QPointF(across * arm, 0), corner, corner + QPointF(0, down * arm)])


def paint_edge_ticks(painter: QPainter, viewport: Viewport) -> None:
    """They point at the middle from the four edges, so the eye finds it with nothing drawn near it."""
    width, height, reach = viewport.size.width(), viewport.size.height(), 8
    for pen in cased_pens(HIGHLIGHT, 2):
        painter.setPen(pen)
        for start, end in ((0, reach), (width - reach, width)):
            painter.drawLine(QPointF(start, height / 2), QPointF(end, height / 2))
        for start, end in ((0, reach), (height - reach, height)):
            painter.drawLine(QPointF(width / 2, start), QPointF(width / 2, end))


def paint_notice(painter: QPainter, viewport: Viewport, text: str) -> None:
    flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
    room = QRectF(60, 14, viewport.size.width() - 120, viewport.size.height())
    painter.setPen(Qt.GlobalColor.white)
    box = painter.boundingRect(room, flags, text)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_CASING)
    painter.drawRoundedRect(box.adjusted(-12, -6, 12, 6), 6, 6)
    painter.setPen(Qt.GlobalColor.white)
    painter.drawText(room, flags, text)


def paint_path(painter: QPainter, viewport: Viewport, corners: Sequence[QPointF]) -> None:
    path = QPainterPath()
    path.addPolygon(QPolygonF([viewport.to_screen(corner) for corner in corners]))
    path.closeSubpath()
    paint_shape(painter, path)


def paint_shape(painter: QPainter, path: QPainterPath) -> None:
    """`path` is in screen points."""
    for pen in cased_pens(HIGHLIGHT):
        painter.strokePath(path, pen)


def paint_scale_bar(painter: QPainter, viewport: Viewport, metres_per_pixel: float | None) -> None:
    bar = ScaleBar((metres_per_pixel or 1) / viewport.scale, in_metres=metres_per_pixel is not None)
    length = bar.length(120)
    text, width = bar.label(length), length / bar.ground_per_unit
    box = QRectF(
        8, viewport.size.height() - 38, max(width, painter.fontMetrics().horizontalAdvance(text)) + 16, 30
    )
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(0, 0, 0, 150))
    painter.drawRoundedRect(box, 4, 4)
    painter.fillRect(QRectF(box.center().x() - width / 2, box.bottom() - 8, width, 3), Qt.GlobalColor.white)
    painter.setPen(Qt.GlobalColor.white)
    painter.drawText(box.adjusted(0, 1, 0, -9), Qt.AlignmentFlag.AlignCenter, text)


def _outline(painter: QPainter, boxes: Sequence[QRectF], width: float) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in cased_pens(HIGHLIGHT, width):
        painter.setPen(pen)
        for box in boxes:
            painter.drawRect(box)


def _at_least(box: QRectF, side: float) -> QRectF:
    margin = max(side - box.width(), 0) / 2
    return box.adjusted(-margin, -margin, margin, margin)


def _rows_in_view(viewport: Viewport, pixels: PixelIndices) -> Array:
    """Positions in the sorted `pixels`, thinned where there are more than the screen could show."""
    visible, width = viewport.visible, viewport.grid.width
    first, last = np.searchsorted(pixels, [visible.row * width, (visible.row + visible.height) * width])
    columns = pixels[first:last] % width
    rows = first + np.flatnonzero((columns >= visible.column) & (columns < visible.column + visible.width))
    return np.asarray(rows[:: max(len(rows) // _MOST_RASTERISED, 1) if viewport.scale < 1 else 1])


def _paint_pixels(
    painter: QPainter,
    viewport: Viewport,
    pixels: PixelIndices,
    values: Array,
    table: list[int],
    outlined: bool = False,
) -> None:
    if not len(pixels):
        return
    visible, step = viewport.visible, math.ceil(1 / viewport.scale)
    rows, columns = np.divmod(pixels, viewport.grid.width)
    raster = np.zeros((-(-visible.height // step), -(-visible.width // step)), np.uint8)
    raster[(rows - visible.row) // step, (columns - visible.column) // step] = values
    covered = Window(visible.row, visible.column, raster.shape[0] * step, raster.shape[1] * step)
    area = viewport.rectangle(covered)
    silhouette = indexed_picture(raster, [0] + [QColor("white").rgba()] * 255)
    if outlined:
        # In white, or a region could not be told from the map's own outline around it.
        paint_as_outlines(painter, viewport.size, lambda filling: filling.drawImage(area, silhouette))
        return
    # A white rim, or a region would vanish into the map of its own class.
    for across, down in ((-1, -1), (1, -1), (-1, 1), (1, 1)):
        painter.drawImage(area.translated(across, down), silhouette)
    painter.drawImage(area, indexed_picture(raster, table))
