"""The report on A4 pages, with text and charts as vectors."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QBuffer, QIODevice, QLineF, QMarginsF, QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPageSize, QPainter, QPdfWriter, QPen, QTextLayout

from quadrat.messages import tr
from quadrat.render.painting import (
    LEFT,
    PAPER,
    RIGHT,
    draw_label,
    draw_swatch,
    paper_font,
    saved,
    text_width,
)
from quadrat.render.report_blocks import ACCENT, KeyFigures, Picture, ReportBlock, Text, colophon
from quadrat.workflow.reporting.report_tables import Table

# Lengths are in ninety-sixths of an inch.
_RESOLUTION = 96
_BODY = QRectF(60, 56, 674, 996)
_FOOTER = QRectF(60, 1070, 674, 18)
_TALLEST_FIGURE = 770
_PADDING, _SWATCH_ROOM, _TABLE_LINE = 7, 18, 15
_MOST_ROWS_KEPT_WHOLE = 8
_MOST_STRETCH = 1.8
_SQUEEZES = (1, 0.92, 0.85, 0.78)
_FULL_ENOUGH = 0.8
_MUTED = PAPER.muted.name()
# Size, boldness, colour, space above, and whether it stays on the page of what follows.
_STYLES = {
    "title": (26, True, PAPER.text, 0, True),
    "subtitle": (13, False, _MUTED, 0, True),
    "heading": (18, True, ACCENT, 26, True),
    "subheading": (14, True, PAPER.text, 20, True),
    "body": (12, False, PAPER.text, 6, False),
    "caption": (11, False, _MUTED, 3, True),
    "note": (11, False, _MUTED, 6, False),
}


@dataclass(frozen=True)
class _Strip:
    """A piece of the page's full width that is never split."""

    height: float
    paint: Callable[[QPainter, QRectF], None]
    space_above: float = 0
    with_next: bool = False
    headings: "_Strip | None" = None
    """Repeated if this strip opens a page."""


def report_pdf(title: str, blocks: Sequence[ReportBlock]) -> bytes:
    pages = _evenly_filled(blocks)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator(colophon())
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(_RESOLUTION)
    with QPainter(writer) as painter:
        for number, page in enumerate(pages, 1):
            if number > 1:
                writer.newPage()
            for top, strip in page:
                with saved(painter):
                    strip.paint(painter, QRectF(_BODY.left(), _BODY.top() + top, _BODY.width(), strip.height))
            painter.setFont(paper_font(10))
            draw_label(painter, _FOOTER, colophon(), _MUTED)
            page_number = tr("Page {number} of {pages}", number=number, pages=len(pages))
            draw_label(painter, _FOOTER, page_number, _MUTED, RIGHT)
    return bytes(buffer.data().data())


Page = list[tuple[float, _Strip]]
"""Each strip with its top."""


def _evenly_filled(blocks: Sequence[ReportBlock]) -> list[Page]:
    """Figures are squeezed, or pages ended early, as little as it takes to leave no page half empty."""
    fixed = [[] if isinstance(block, Picture) else list(_strips(block)) for block in blocks]
    layouts = []
    for squeeze in _SQUEEZES:
        strips = [
            strip
            for block, own in zip(blocks, fixed, strict=True)
            for strip in own or _strips(block, squeeze)
        ]
        layouts += [_paginate(strips, share * _BODY.height()) for share in np.linspace(1, 0.7, 11).tolist()]
    best = max(layouts, key=lambda pages: min(_FULL_ENOUGH, *map(_fill, pages)))
    return [_spread(page) for page in best]


def _fill(page: Page) -> float:
    return (page[-1][0] + page[-1][1].height) / _BODY.height()


def _spread(page: Page) -> Page:
    """With its spare room shared among the gaps before headings and figures."""
    gaps = np.array([0, *(strip.space_above * (strip.space_above >= 12) for _, strip in page[1:])])
    stretch = min((1 - _fill(page)) * _BODY.height() / max(gaps.sum(), 1), _MOST_STRETCH - 1)
    return [
        (top + shift, strip)
        for (top, strip), shift in zip(page, (stretch * gaps.cumsum()).tolist(), strict=True)
    ]


def _paginate(strips: Sequence[_Strip], room: float) -> list[Page]:
    # For each strip, the height from above it to the next place where a page may end.
    needs = [0.0] * (len(strips) + 1)
    for index, strip in reversed(list(enumerate(strips))):
        needs[index] = strip.space_above + strip.height + (needs[index + 1] if strip.with_next else 0)
    pages: list[Page] = [[]]
    top = 0.0
    for strip, need in zip(strips, needs, strict=False):
        wanted = need if need <= _BODY.height() else strip.space_above + strip.height
        if pages[-1] and top + wanted > room:
            pages.append([(0, strip.headings)] if strip.headings else [])
            top = strip.headings.height if strip.headings else 0
        top += strip.space_above if pages[-1] else 0
        pages[-1].append((top, strip))
        top += strip.height
    return pages


def _strips(block: ReportBlock, squeeze: float = 1) -> Iterator[_Strip]:
    match block:
        case Text(style, text):
            size, bold, colour, space_above, with_next = _STYLES[style]
            layout = _wrapped(text, paper_font(size, bold), _BODY.width())
            count = layout.lineCount()
            for line in range(count):
                holds_on = with_next or (line < count - 1 and (count < 6 or line in (0, count - 2)))
                paint_line = partial(_paint_line, layout, line, colour)
                yield _Strip(_leading(layout.font()), paint_line, space_above * (line == 0), holds_on)
        case KeyFigures(entries):
            yield _Strip(64, partial(_paint_key_figures, entries), 14)
        case Picture(figure, _):
            height = figure.height(_BODY.width(), paper_font())
            scale = min(_TALLEST_FIGURE / height, 1) * squeeze if height else 1

            def paint(painter: QPainter, area: QRectF) -> None:
                painter.translate(area.left() + area.width() * (1 - scale) / 2, area.top())
                painter.scale(scale, scale)
                painter.setFont(paper_font())
                figure.paint(painter, QRectF(0, 0, area.width(), height), PAPER)

            yield _Strip(height * scale, paint, 12)
        case Table():
            yield from _table_strips(block)


def _leading(font: QFont) -> float:
    return 1.5 * font.pixelSize()


def _wrapped(text: str, font: QFont, width: float) -> QTextLayout:
    layout = QTextLayout(" ".join(text.split()), font)
    option = layout.textOption()
    option.setWrapMode(option.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        # By the baseline, which a taller fallback font must not move.
        line.setPosition(
            QPointF(0, line.lineNumber() * _leading(font) + 1.1 * font.pixelSize() - line.ascent())
        )
    layout.endLayout()
    return layout


def _paint_line(layout: QTextLayout, line: int, colour: str, painter: QPainter, area: QRectF) -> None:
    painter.setPen(QColor(colour))
    layout.lineAt(line).draw(painter, area.topLeft() - QPointF(0, line * area.height()))


def _paint_key_figures(entries: Sequence[tuple[str, str]], painter: QPainter, area: QRectF) -> None:
    large, small, gap = paper_font(21, bold=True), paper_font(11), 8
    needs = [max(text_width(large, value), text_width(small, name)) + 24 for value, name in entries]
    spare = (area.width() - sum(needs) - gap * (len(entries) - 1)) / len(entries)
    left = area.left()
    for (value, name), need in zip(entries, needs, strict=True):
        card = QRectF(left, area.top(), need + spare, area.height())
        painter.fillRect(card, PAPER.tint(ACCENT, 0.07))
        painter.setFont(large)
        draw_label(painter, card.adjusted(12, 8, -4, -26), value, ACCENT)
        painter.setFont(small)
        draw_label(painter, card.adjusted(12, 38, -4, -8), name, _MUTED)
        left += card.width() + gap


def _table_strips(table: Table) -> Iterator[_Strip]:
    plain, bold = paper_font(11), paper_font(11, bold=True)
    widths = _column_widths(table, plain, bold)

    def row_strip(cells: Sequence[str], font: QFont, colour: str | None, rule: QColor) -> _Strip:
        indents = [_SWATCH_ROOM if colour else 0] + [0] * (len(cells) - 1)
        rooms = [width - 2 * _PADDING - indent for width, indent in zip(widths, indents, strict=True)]
        layouts = [_wrapped(cell, font, room) for cell, room in zip(cells, rooms, strict=True)]

        def paint(painter: QPainter, area: QRectF) -> None:
            painter.setFont(font)
            left = area.left()
            for column, cell in enumerate(cells):
                room = QRectF(left + _PADDING + indents[column], area.top(), rooms[column], area.height())
                draw_label(painter, room, cell, PAPER.text, RIGHT if column else LEFT)
                left += widths[column]
            if colour:
                draw_swatch(
                    painter, QPointF(area.left() + _PADDING + 5, area.center().y()), 10, colour, PAPER
                )
            painter.setPen(QPen(rule, 0.7))
            painter.drawLine(QLineF(area.bottomLeft(), area.bottomRight()))

        return _Strip(min(max(layout.lineCount() for layout in layouts), 4) * _TABLE_LINE + 7, paint)

    headings = row_strip(table.headings, bold, None, QColor(PAPER.text))
    yield replace(headings, space_above=8, with_next=True)
    count = len(table.rows)
    for index, cells in enumerate(table.rows):
        strip = row_strip(cells, plain, table.colours[index] if table.colours else None, PAPER.faint)
        holds_on = count <= _MOST_ROWS_KEPT_WHOLE or index < 2 or index >= count - 3
        yield replace(strip, headings=headings, with_next=holds_on and index < count - 1)


def _column_widths(table: Table, plain: QFont, bold: QFont) -> list[float]:
    """Figures never wrap; headings wrap before names do."""
    columns = list(zip(*table.rows, strict=True))
    least = [
        math.ceil(
            max(
                *(text_width(plain, cell) for cell in cells),
                *(text_width(bold, word) for word in heading.split()),
                0.62 * text_width(bold, heading),
            )
        )
        + 2 * _PADDING
        for heading, cells in zip(table.headings, columns, strict=True)
    ]
    names = min(least[0] + _SWATCH_ROOM, _BODY.width() - sum(least[1:]))
    spare = (_BODY.width() - names - sum(least[1:])) / len(least)
    return [width + spare for width in (names, *least[1:])]
