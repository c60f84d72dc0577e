"""The report on A4 pages, with text and charts as vectors.

Qt's QTextDocument would part a heading from its figure, and cannot shrink a figure to fit its page.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QBuffer, QIODevice, QLineF, QMarginsF, QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPageSize, QPainter, QPdfWriter, QPen, QTextLayout

from quadrat.messages import tr
from quadrat.render.pagination import Strip, paginate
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


def report_pdf(title: str, blocks: Sequence[ReportBlock]) -> bytes:
    strips: list[Strip] = []
    for block in blocks:
        if strips and isinstance(block, Text) and block.style == "note":
            strips[-1] = replace(strips[-1], with_next=True)
        strips += _strips(block)
    pages = paginate(strips, _BODY.height())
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


def _strips(block: ReportBlock) -> Iterator[Strip]:
    match block:
        case Text(style, text):
            size, bold, colour, space_above, with_next = _STYLES[style]
            layout = _wrapped(text, paper_font(size, bold), _BODY.width())
            count = layout.lineCount()
            for line in range(count):
                holds_on = with_next or (line < count - 1 and (count < 6 or line in (0, count - 2)))
                paint_line = partial(_paint_line, layout, line, colour)
                yield Strip(_leading(layout.font()), paint_line, space_above * (line == 0), holds_on)
        case KeyFigures(entries):
            yield Strip(64, partial(_paint_key_figures, entries), 14)
        case Picture(figure, _):
            height = figure.height(_BODY.width(), paper_font())

            def paint(painter: QPainter, area: QRectF) -> None:
                scale = area.height() / height if height else 1
                painter.translate(area.left() + area.width() * (1 - scale) / 2, area.top())
                painter.scale(scale, scale)
                painter.setFont(paper_font())
                figure.paint(painter, QRectF(0, 0, area.width(), height), PAPER)

            yield Strip(min(height, _TALLEST_FIGURE), paint, 12, shrinks=True)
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
    small, gap = paper_font(11), 8
    for size in range(21, 11, -1):
        large = paper_font(size, bold=True)
        needs = [max(text_width(large, value), text_width(small, name)) + 24 for value, name in entries]
        if (spare := (area.width() - sum(needs) - gap * (len(entries) - 1)) / len(entries)) >= 0:
            break
    left = area.left()
    for (value, name), need in zip(entries, needs, strict=True):
        card = QRectF(left, area.top(), need + spare, area.height())
        painter.fillRect(card, PAPER.tint(ACCENT, 0.07))
        painter.setFont(large)
        draw_label(painter, card.adjusted(12, 8, -4, -26), value, ACCENT)
        painter.setFont(small)
        draw_label(painter, card.adjusted(12, 38, -4, -8), name, _MUTED)
        left += card.width() + gap


def _table_strips(table: Table) -> Iterator[Strip]:
    plain, bold = paper_font(11), paper_font(11, bold=True)
    widths = _column_widths(table, plain, bold)

    def row_strip(cells: Sequence[str], font: QFont, colour: str | None, rule: QColor) -> Strip:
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

        return Strip(min(max(layout.lineCount() for layout in layouts), 4) * _TABLE_LINE + 7, paint)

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
