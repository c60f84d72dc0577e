"""The confusion matrix as a heat map, with the map down the side and the reference along the top."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from quadrat.accuracy.confusion import ConfusionMatrix, ratio
from quadrat.accuracy.estimators import Estimates
from quadrat.accuracy.intervals import Interval
from quadrat.legend import MapClass
from quadrat.messages import tr
from quadrat.render.painting import (
    CENTRE,
    LEFT,
    RIGHT,
    Theme,
    draw_label,
    draw_swatch,
    draw_upright_label,
    line_height,
    saved,
    text_width,
)
from quadrat.workflow.reporting.assessment import Accuracy
from quadrat.workflow.reporting.report_tables import percent

_AGREEMENT, _CONFUSION = "#0b6aa2", "#c8500a"
_SMALLEST_TEXT = 0.55
_MARGINS = 2
_INTERVAL_TEXT = 0.8


class Cell(NamedTuple):
    text: str
    fill: QColor
    ink: QColor
    interval: str = ""
    """Where `text` is an estimate. It may be shown without the estimate, but never the other way round."""


class _Layout(NamedTuple):
    left: float
    top: float
    cell_width: float
    cell_height: float
    upright: bool
    """The columns' names are turned, being too wide for them."""
    named: bool = True
    """Otherwise there is room for the classes' colours only."""


@dataclass(frozen=True)
class HeatMap:
    matrix: ConfusionMatrix
    classes: Sequence[MapClass]
    as_shares: bool = False
    """Shows percentages of the whole in place of counts, and no margins."""
    figures: ConfusionMatrix | None = None
    """The matrix that the accuracies in the margins are read from, if the counts would misstate them."""
    chosen: tuple[int, int] | None = None
    """The map's and the reference's code of a cell to outline."""
    estimates: Estimates | None = None
    """The intervals of the percentages, if they come from a probability sample."""

    @staticmethod
    def of(
        accuracy: Accuracy, classes: Sequence[MapClass], chosen: tuple[int, int] | None = None
    ) -> "HeatMap":
        return HeatMap(accuracy.matrix, classes, False, accuracy.figures, chosen, accuracy.estimates)

    @staticmethod
    def of_areas(estimates: Estimates, classes: Sequence[MapClass]) -> "HeatMap":
        return HeatMap(estimates.area_matrix, classes, as_shares=True, estimates=estimates)

    @property
    def margins(self) -> int:
        """How many rows, and as many columns, follow those of the classes."""
        return 0 if self.as_shares else _MARGINS

    @property
    def entries(self) -> list[MapClass]:
        return self.matrix.classes_among(self.classes)

    @property
    def margin_titles(self) -> tuple[tuple[str, str], tuple[str, str]]:
        """Of the last two columns, and of the last two rows."""
        return (tr("Total"), tr("User's")), (tr("Total"), tr("Producer's"))

    def cells(self, theme: Theme) -> list[list[Cell]]:
        """With the margins. Shaded by share of the row, so that small classes show."""
        counts, codes, estimates = self.matrix.counts, self.matrix.codes.tolist(), self.estimates
        # The root brings out slight confusion.
        strengths = np.sqrt(np.nan_to_num(ratio(counts, counts.sum(axis=1, keepdims=True))))
        values = 100 * self.matrix.shares if self.as_shares else counts

        def cell(row: int, column: int) -> Cell:
            value = values[row, column]
            if not value > 0:
                return Cell(
                    "" if self.as_shares else "0", theme.tint(theme.text, 0.035), theme.tint(theme.text, 0.35)
                )
            fill = theme.tint(
                _AGREEMENT if row == column else _CONFUSION, 0.06 + 0.94 * strengths[row, column]
            )
            brightness = 0.3 * fill.redF() + 0.59 * fill.greenF() + 0.11 * fill.blueF()
            text = ("<0.1" if value < 0.05 else f"{value:.1f}") if self.as_shares else f"{value:,}"
            share = estimates.cell_share(codes[row], codes[column]) if estimates and self.as_shares else None
            return Cell(text, fill, QColor("#ffffff" if brightness < 0.54 else "#11181c"), _bounds(share))

        def margin(text: str, interval: Interval | None = None) -> Cell:
            return Cell(
                text, theme.tint(theme.text, 0.09 * bool(text)), QColor(theme.text), _bounds(interval)
            )

        figures, places = self.figures or self.matrix, range(len(counts))
        rows = [[cell(row, column) for column in places] for row in places]
        if not self.margins:
            return rows
        users, producers = (estimates.users, estimates.producers) if estimates else ({}, {})
        for row, total, share, code in zip(rows, counts.sum(axis=1), figures.users, codes, strict=True):
            row += [margin(f"{total:,}"), margin(percent(share), users.get(code))]
        totals = [margin(f"{total:,}") for total in (*counts.sum(axis=0), counts.sum())]
        found = [
            margin(percent(share), producers.get(code))
            for share, code in zip(figures.producers, codes, strict=True)
        ]
        overall = margin(percent(figures.overall_accuracy), estimates.overall if estimates else None)
        return [*rows, [*totals, margin("")], [*found, margin(""), overall]]

    def height(self, width: float, font: QFont) -> float:
        if not len(self.matrix.codes):
            return 0
        layout = self._layout(width, np.inf, font)
        return layout.top + (len(self.matrix.codes) + self.margins) * layout.cell_height

    def cell_at(self, point: QPointF, area: QRectF, font: QFont) -> tuple[int, int] | None:
        """The map's and the reference's code under a point of the figure as painted in `area`."""
        codes = self.matrix.codes.tolist()
        if not codes:
            return None
        layout = self._layout(area.width(), area.height(), font)
        row = int((point.y() - area.top() - layout.top) // layout.cell_height)
        column = int((point.x() - area.left() - layout.left) // layout.cell_width)
        return (codes[row], codes[column]) if 0 <= row < len(codes) and 0 <= column < len(codes) else None

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        entries, font = self.entries, painter.font()
        if not entries:
            return
        unit = line_height(font)
        left, top, width, height, upright, named = self._layout(area.width(), area.height(), font)
        grid = QRectF(left, top, width * len(entries), height * len(entries))
        with saved(painter):
            painter.translate(area.topLeft())
            bold = QFont(font)
            bold.setBold(True)
            painter.setFont(bold)
            draw_label(painter, QRectF(left, 0, grid.width(), unit), tr("Reference"), theme.text, CENTRE)
            draw_upright_label(painter, QRectF(0, top, unit, grid.height()), tr("Map"), theme.text)

            painter.setFont(_scaled(font, min(height, width) / unit))
            swatch = min(0.6 * unit, 0.8 * height, 0.8 * width)
            for index, entry in enumerate(entries):
                x, y = left + index * width, top + index * height
                draw_swatch(painter, QPointF(left - 0.55 * unit, y + height / 2), swatch, entry.colour, theme)
                draw_swatch(painter, QPointF(x + width / 2, top - 0.55 * unit), swatch, entry.colour, theme)
                if not named:
                    continue
                beside = QRectF(1.4 * unit, y, left - 2.5 * unit, height)
                draw_label(painter, beside, entry.name, theme.text, RIGHT)
                above = QRectF(x, 1.2 * unit, width, top - 2.3 * unit)
                if upright:
                    draw_upright_label(painter, above, entry.name, theme.text, LEFT)
                else:
                    draw_label(painter, above, entry.name, theme.text, CENTRE)
            for index, (column, row) in enumerate(
                zip(*self.margin_titles, strict=True) if named and self.margins else (), len(entries)
            ):
                draw_label(
                    painter,
                    QRectF(0, top + index * height, left - 0.2 * unit, height),
                    row,
                    theme.muted,
                    RIGHT,
                )
                above = QRectF(left + index * width, 1.2 * unit, width, top - 1.3 * unit)
                if upright:
                    draw_upright_label(painter, above, column, theme.muted, LEFT)
                else:
                    draw_label(painter, above.adjusted(0, 0, 0, -unit), column, theme.muted, CENTRE)
            self._paint_cells(
                painter, grid.adjusted(0, 0, self.margins * width, self.margins * height), font, theme
            )
            if self.chosen and set(self.chosen) <= set(self.matrix.codes.tolist()):
                down, across = np.searchsorted(self.matrix.codes, self.chosen).tolist()
                painter.setPen(QPen(QColor(theme.text), 2))
                painter.drawRect(QRectF(left + across * width, top + down * height, width, height))

    def _paint_cells(self, painter: QPainter, grid: QRectF, font: QFont, theme: Theme) -> None:
        cells = self.cells(theme)
        width, height = grid.width() / len(cells), grid.height() / len(cells)
        fit_of_most = min(0.88 * width / text_width(font, "000"), height / line_height(font))
        gap = min(0.5, height / 20)
        for down, row in enumerate(cells):
            for across, cell in enumerate(row):
                box = QRectF(grid.left() + across * width, grid.top() + down * height, width, height)
                painter.fillRect(box.adjusted(gap, gap, -gap, -gap), cell.fill)
                if cell.interval:
                    _paint_estimate(painter, box, cell, font)
                elif fit_of_most >= _SMALLEST_TEXT and (text := fitting(cell.text, font, 0.9 * width)):
                    painter.setFont(_scaled(font, min(fit_of_most, 0.9 * width / text_width(font, text))))
                    # A number is never wrapped, even where a small font's rounding makes it too wide.
                    draw_label(painter, box.adjusted(-width, 0, width, 0), text, cell.ink, CENTRE)

    def _layout(self, width: float, height: float, font: QFont) -> _Layout:
        unit, count = line_height(font), len(self.matrix.codes) + self.margins
        widest = (
            max(
                text_width(font, name)
                for name in (*(entry.name for entry in self.entries), self.margin_titles[0][1])
            )
            + 1
        )
        left = min(max(widest + 2.5 * unit, text_width(font, self.margin_titles[1][1]) + unit), 0.36 * width)
        cell_width = min((width - left) / count, max(5 * unit, min(widest + unit, 12 * unit)))
        lines = widest / (cell_width - 4)
        upright = lines > 1 and (cell_width < 6 * unit or lines > 2.4)
        names = (
            min(widest, 12 * unit, 0.25 * height)
            if upright
            else unit * (1 if lines <= 1 else 2.1 if lines < 1.8 else 3.2)
        )
        top = names + 2.3 * unit
        roomy = count <= 8 or widest + 2.5 * unit > left
        lines_high = 2 if self.estimates else 1.8 if roomy else 1.5
        cell_height = min((height - top) / count, unit * lines_high, 1.5 * cell_width)
        if min(cell_height, cell_width) >= _SMALLEST_TEXT * unit:
            return _Layout(left, top, cell_width, cell_height, upright)
        edge = 2.2 * unit
        cell_width, cell_height = (max(room - edge, 1) / count for room in (width, min(height, width)))
        return _Layout(edge, edge, cell_width, cell_height, upright, named=False)


def _bounds(interval: Interval | None) -> str:
    """In percent, rounded outward; to whole numbers if it is wide enough to bear that."""
    if interval is None or math.isnan(interval.estimate):
        return ""
    decimals = int(interval.high - interval.low < 0.05)
    low, high = (round(bound * 10 ** (2 + decimals), 6) for bound in (interval.low, interval.high))
    return f"{math.floor(low) / 10**decimals:.{decimals}f}–{math.ceil(high) / 10**decimals:.{decimals}f}"


def _paint_estimate(painter: QPainter, box: QRectF, cell: Cell, font: QFont) -> None:
    """The estimate above its interval; in a low cell the interval alone, and in a narrow one nothing."""

    def scale(lines: Sequence[str]) -> float:
        widest = max(text_width(font, line) for line in lines)
        return min(0.86 * box.width() / widest, box.height() / (len(lines) * 0.9 * line_height(font)))

    forms = ([cell.text, cell.interval], [cell.interval])
    lines = next((form for form in forms if scale(form) >= _SMALLEST_TEXT), [])
    for place, line in enumerate(lines):
        own = _scaled(font, min(scale(lines), _INTERVAL_TEXT if place else 1))
        painter.setFont(own)
        height = min(box.height() / len(lines), line_height(font))
        top = box.center().y() + (place - len(lines) / 2) * height
        draw_label(
            painter, QRectF(box.left() - box.width(), top, 3 * box.width(), height), line, cell.ink, CENTRE
        )


def fitting(text: str, font: QFont, width: float) -> str:
    """A cell's figure, rounded as far as it takes to fit at the smallest size; empty if nothing does."""
    forms = [text]
    if re.fullmatch(r"\d+\.\d%?", text):
        whole = f"{float(text.rstrip('%')):.0f}"
        forms += [whole + "%" * text.endswith("%"), whole]
    elif re.fullmatch(r"\d+(,\d{3})+", text):
        count = int(text.replace(",", ""))
        value, unit = (count / 1e6, "M") if count >= 1e6 else (count / 1e3, "k")
        forms += [f"{value:.1f}{unit}", f"{value:.0f}{unit}"]
    return next((form for form in forms if _SMALLEST_TEXT * text_width(font, form) <= width), "")


def _scaled(font: QFont, factor: float) -> QFont:
    """Never larger than `font`."""
    smaller, factor = QFont(font), min(max(factor, _SMALLEST_TEXT), 1)
    if font.pixelSize() > 0:
        smaller.setPixelSize(int(font.pixelSize() * factor))
    else:
        smaller.setPointSizeF(font.pointSizeF() * factor)
    return smaller
