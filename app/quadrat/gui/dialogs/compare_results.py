"""The results of a comparison: curves, tables, matrices and maps."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from PySide6.QtWidgets import QTabWidget

from quadrat.arrays import Array
from quadrat.gui.figure_view import FigureView, TextTable
from quadrat.gui.widgets import STRETCH, Item, choice, column, label, panel, row, scrolling
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.messages import tr
from quadrat.render.comparison_writer import curve_chart
from quadrat.render.heat_map import HeatMap
from quadrat.render.map_sheet import MapSheet
from quadrat.workflow.experiments import comparison_tables as tables
from quadrat.workflow.experiments.comparison import MEASURES, Comparison

_SMALLEST_CELL = 16

Value = TypeVar("Value")


class CompareResults(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.comparison: Comparison | None = None
        self._titled: Comparison | None = None
        self.maps: Mapping[str, Array] = {}
        self.measure = choice(tr("Measure"), ((title, key) for key, title in MEASURES.items()))
        self.strategy = choice(tr("Strategy"), ())
        self.strategy.setSizeAdjustPolicy(self.strategy.SizeAdjustPolicy.AdjustToContents)
        self.curves, self.matrix = FigureView(tr("Learning curves")), FigureView(tr("Confusion matrix"))
        self.map_sheet = FigureView(tr("Maps"))
        self.summary, self.duels = TextTable(tr("Summary")), TextTable(tr("Wins and losses"))
        for table in (self.summary, self.duels):
            table.horizontalHeader().setMinimumSectionSize(6 * self.fontMetrics().height())
        self._summary_caption, self._duel_caption = label(wrap=True, muted=True), label(wrap=True, muted=True)
        bands = label(tr("Means over the seeds, in bands of one standard deviation."), muted=True)
        summed = label(tr("At the end of the budget, summed over the seeds."), muted=True)
        pages: dict[str, tuple[Item, Item]] = {
            tr("Learning curves"): (row(self.measure, bands, STRETCH), self.curves),
            tr("Summary"): (self._summary_caption, self.summary),
            tr("Wins and losses"): (self._duel_caption, self.duels),
            tr("Confusion matrices"): (row(self.strategy, summed, STRETCH), scrolling(self.matrix)),
            tr("Maps"): (
                label(tr("At the end of the budget, from the first seed."), muted=True),
                self.map_sheet,
            ),
        }
        for title, items in pages.items():
            layout = column(*items, margin=8)
            layout.setStretch(1, 1)
            self.addTab(panel(layout), title)
        self.measure.currentIndexChanged.connect(self._show_chosen)
        self.strategy.currentIndexChanged.connect(self._show_chosen)
        for view in (self.curves, self.matrix, self.map_sheet):
            view.show_figure(
                None, tr("Choose strategies and press Compare. The truth answers their questions.")
            )

    def show_comparison(self, comparison: Comparison, maps: Mapping[str, Array]) -> None:
        """The exported files keep the strategies' short names; here they go by their titles."""
        self.comparison, self.maps = comparison, maps
        self._titled = None
        comparison, maps = replace(comparison, runs=_titled(comparison.runs)), _titled(maps)
        self.strategy.clear()
        self.strategy.addItems(list(comparison.runs))
        self._titled = comparison
        self.summary.show_rows(*tables.summary_table(comparison))
        self.duels.show_rows(*tables.duel_table(comparison))
        self._summary_caption.setText(tables.summary_caption(comparison))
        self._duel_caption.setText(tables.duel_caption(comparison))
        self.map_sheet.show_figure(
            MapSheet(maps, comparison.classes) if maps else None, tr("A table has no map.")
        )
        self._show_chosen()

    def _show_chosen(self) -> None:
        if self._titled is not None:
            self.curves.show_figure(curve_chart(self._titled, self.measure.currentData()))
            matrix = self._titled.matrix(self.strategy.currentText())
            self.matrix.show_figure(HeatMap(matrix, self._titled.classes))
            self.matrix.setMinimumSize(*[_SMALLEST_CELL * (len(matrix.codes) + 10)] * 2)


def _titled(by_name: Mapping[str, Value]) -> dict[str, Value]:
    return {
        str(STRATEGIES[name].title) if name in STRATEGIES else name: each for name, each in by_name.items()
    }
