"""The report's figures and tables, shown in the window."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from quadrat.gui.theme import figure_theme
from quadrat.gui.widgets import style_table, swatch
from quadrat.render.painting import LEFT, RIGHT, Figure

_MARGIN = 6


class FigureView(QWidget):
    clicked = Signal(QPointF)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(140, 90)
        self.figure: Figure | None = None
        self._placeholder = ""

    @property
    def area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)

    def show_figure(self, figure: Figure | None, placeholder: str = "") -> None:
        self.figure, self._placeholder = figure, placeholder
        self.update()

    def fit_height(self) -> None:
        """For a figure that gains nothing from more room."""
        lines = 2 * self.fontMetrics().height()
        height = self.figure.height(self.width(), self.font()) if self.figure else lines
        self.setFixedHeight(round(height) + 2 * _MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = figure_theme()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.background)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.figure is None:
                painter.setPen(theme.muted)
                painter.drawText(
                    self.area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._placeholder
                )
            else:
                self.figure.paint(painter, self.area, theme)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(event.position())


class TextTable(QTableWidget):
    """Read-only, with names on the left and figures to their right."""

    def __init__(self, name: str, *, has_figures: bool = True) -> None:
        super().__init__()
        self._has_figures = has_figures
        self.setAccessibleName(name)
        style_table(self)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)

    def show_rows(
        self, headings: Sequence[str], rows: Sequence[Sequence[str]], colours: Sequence[str | None] = ()
    ) -> None:
        self.setColumnCount(len(headings))
        self.setRowCount(len(rows))
        self.setHorizontalHeaderLabels(list(headings))
        self.horizontalHeader().setDefaultAlignment(LEFT)
        for down, cells in enumerate(rows):
            for across, text in enumerate(cells):
                item = QTableWidgetItem(text)
                if self._has_figures and across and not text[:1].isalpha():
                    item.setTextAlignment(RIGHT)
                    if text and (heading := self.horizontalHeaderItem(across)):
                        heading.setTextAlignment(RIGHT)
                elif colours and not across and (colour := colours[down]):
                    item.setIcon(swatch(colour))
                self.setItem(down, across, item)
        self.resizeColumnsToContents()
