"""An accuracy in full: its kind, its figures, its classes and its matrix."""

from itertools import zip_longest

from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from quadrat.gui.dialogs.reference_source import SourceQuestion
from quadrat.gui.figure_view import FigureView, TextTable
from quadrat.gui.panels.lazy_panel import LazyPanel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import (
    GAP,
    STRETCH,
    column,
    heading,
    label,
    note,
    panel,
    scrolling,
)
from quadrat.legend import MapClass
from quadrat.messages import paragraph, tr
from quadrat.render.heat_map import HeatMap
from quadrat.workflow.reporting.assessment import Accuracy
from quadrat.workflow.reporting.report_tables import area_table, class_tables, headline, summary_table


class AccuracyView(QWidget):
    """As tall as it needs to be, for a scroll area."""

    cell_clicked = Signal(int, int)
    """The map's code and the reference's."""

    def __init__(self) -> None:
        super().__init__()
        self.headline, self._remarks = heading(), label(wrap=True, muted=True)
        self.headline.setWordWrap(True)
        self.matrix = FigureView(tr("Confusion matrix"))
        self._room = QSize(640, 480)
        self.matrix.clicked.connect(self._find_cell)
        by_class = tr("Accuracy by class"), tr("Producer's accuracy"), tr("IoU and F1 by class")
        self._tables = [TextTable(name) for name in (tr("Summary"), *by_class, tr("Areas"))]
        for table in self._tables:
            table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.headline, self.matrix, self._remarks, *self._tables, spacing=GAP))

    def show_accuracy(
        self, accuracy: Accuracy | None, classes: tuple[MapClass, ...], chosen: tuple[int, int] | None = None
    ) -> None:
        self.setVisible(accuracy is not None)
        if accuracy is None:
            return
        self.headline.setText(headline(accuracy))
        weighing = tr("The percentages in the margins are weighted, so they are not ratios of the counts.")
        notes = [weighing] if accuracy.figures is not accuracy.matrix else []
        if accuracy.estimates:
            notes.append(tr("Under each is its 95% interval."))
        self._remarks.setText(
            paragraph(
                *notes, accuracy.explanation, *filter(None, [accuracy.about_reference]), *accuracy.remarks
            )
        )
        self.matrix.show_figure(HeatMap.of(accuracy, classes, chosen))
        self._fit_matrix()
        tables = [summary_table(accuracy), *class_tables(accuracy, classes, narrow=True)]
        if accuracy.estimates:
            tables.append(area_table(accuracy, classes))
        for view, table in zip_longest(self._tables, tables):
            view.setVisible(table is not None)
            if table is not None:
                view.show_rows(*table)
                view.setFixedHeight(
                    view.horizontalHeader().sizeHint().height() + view.verticalHeader().length() + 20
                )

    def fit_into(self, room: QSize) -> None:
        self._room = room
        self._fit_matrix()

    def _fit_matrix(self) -> None:
        """Whole in view, if that leaves it legible."""
        if isinstance(figure := self.matrix.figure, HeatMap):
            line = self.fontMetrics().height()
            legible, best = (
                line * (len(figure.entries) + 11),
                figure.height(self._room.width() - 40, self.font()),
            )
            self.matrix.setFixedHeight(round(min(best + 12, max(self._room.height() - 3 * line, legible))))

    def _find_cell(self, point: QPointF) -> None:
        figure = self.matrix.figure
        if isinstance(figure, HeatMap) and (
            cell := figure.cell_at(point, self.matrix.area, self.matrix.font())
        ):
            self.cell_clicked.emit(*cell)


class _PanelWithAccuracy(LazyPanel):
    def __init__(self, state: ProjectState) -> None:
        super().__init__(state)
        self.view = AccuracyView()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view.fit_into(event.size())


class AccuracyPanel(_PanelWithAccuracy):
    def __init__(self, state: ProjectState) -> None:
        super().__init__(state)
        self.view.cell_clicked.connect(self._show_cell)
        self.view.matrix.setToolTip(tr("Click a cell to see its pixels on the map."))
        self._nothing = label(
            tr(
                "An accuracy needs a reference set, or at least two labels or regions in each of two classes."
            ),
            wrap=True,
            muted=True,
        )
        self.source = SourceQuestion(state)
        self.setLayout(column(scrolling(panel(column(self._nothing, self.view, self.source, STRETCH)))))
        state.learner.scored.connect(self.invalidate)

    def refresh(self) -> None:
        accuracy = self.state.learner.accuracy
        self._nothing.setVisible(accuracy is None)
        self.view.show_accuracy(accuracy, self.state.session.classes)
        self.source.ask_about(accuracy)

    def _show_cell(self, mapped: int, true: int) -> None:
        if self.state.learner.score:
            self.state.question.highlight(self.state.learner.score.pixels_in_cell(mapped, true))


class EstimatesPanel(_PanelWithAccuracy):
    def __init__(self, state: ProjectState) -> None:
        super().__init__(state)
        self._chosen: tuple[int, int] | None = None
        self.view.matrix.setToolTip(tr("Click a cell to review its pixels."))
        state.question.highlighted.connect(self._forget_cell)
        self._nothing = note(tr("The estimates appear here once the sample is answered."))
        self.setLayout(column(scrolling(panel(column(self._nothing, self.view, STRETCH)))))
        for signal in (state.changed, state.learner.scored):
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        accuracy = None if self.state.step.is_blind else self.state.learner.validated
        self._nothing.setVisible(accuracy is None)
        self.view.show_accuracy(accuracy, self.state.session.classes, self._chosen)

    def outline(self, cell: tuple[int, int] | None) -> None:
        if cell != self._chosen:
            self._chosen = cell
            self.invalidate()

    def _forget_cell(self) -> None:
        self.outline(None)
