"""Which classes are hard to tell apart, and which bands, dates and features the map rests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QWidget

from quadrat.gui.figure_view import FigureView
from quadrat.gui.jobs import JobQueue
from quadrat.gui.panels.lazy_panel import LazyPanel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.theme import colours
from quadrat.gui.widgets import APART, STRETCH, TIGHT, column, heading, note, panel, scrolling
from quadrat.messages import tr
from quadrat.render.painting import LEFT, RIGHT, Theme, draw_label, line_height, text_width
from quadrat.workflow.maps.census import Census, HardPair
from quadrat.workflow.maps.importance import Importances, importances
from quadrat.workflow.maps.live_map import LiveMap

_MOST_PAIRS = 6
_NOTICEABLE = 0.02
_LINES_A_BAR = 1.3
_LEAST_FULL_BAR = 0.2
"""Slight shares must look slight."""


@dataclass(frozen=True)
class ShareBars:
    shares: Sequence[tuple[str, float]]

    def height(self, width: float, font: QFont) -> float:
        return _LINES_A_BAR * len(self.shares) * line_height(font)

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        font, pitch = painter.font(), area.height() / len(self.shares)
        names, figures = 0.55 * area.width(), text_width(font, " 100%")
        full = max(_LEAST_FULL_BAR, *(share for _, share in self.shares))
        for place, (name, share) in enumerate(self.shares):
            line = QRectF(area.left(), area.top() + place * pitch, area.width(), pitch)
            draw_label(painter, line.adjusted(0, 0, names - area.width() - 6, 0), name, theme.text, LEFT)
            bar = line.adjusted(names, 0.25 * pitch, -figures, -0.25 * pitch)
            bar.setWidth(max(bar.width() * share / full, 1))
            painter.fillRect(bar, QColor(colours().accent))
            draw_label(painter, line, f"{share:.0%}", theme.muted, RIGHT)


class _Ranking(QWidget):
    def __init__(self, title: str, meaning: str) -> None:
        super().__init__()
        self._view = FigureView(title)
        self.shares: Sequence[tuple[str, float]] = ()
        self.setLayout(column(heading(title), note(meaning), self._view, spacing=TIGHT))

    def show_shares(self, shares: Sequence[tuple[str, float]]) -> None:
        self.shares = sorted(shares, key=lambda each: -each[1])
        bars = ShareBars(self.shares)
        self.setVisible(bool(shares))
        self._view.show_figure(bars if shares else None)
        self._view.setFixedHeight(round(bars.height(0, self.font())) + 12)


class InsightPanel(LazyPanel):
    def __init__(self, state: ProjectState) -> None:
        super().__init__(state)
        self._waiting = note()
        self.pairs = _Ranking(
            tr("Hard to tell apart"),
            tr("How much of each pair's ground the model expects to have mixed up. Label more, or merge."),
        )
        alone = tr("How much of the map each gives by itself, where 0% is chance.")
        self.bands, self.dates = (
            _Ranking(tr("Bands that matter"), alone),
            _Ranking(tr("Dates that matter"), alone),
        )
        self.needed = _Ranking(
            tr("What the others cannot make up for"),
            tr("How much of a class changes when this band or date is guessed from the others."),
        )
        self.families = _Ranking(
            tr("Features that matter"), tr("How much of a class changes without those features.")
        )
        self._measured: object = None
        self._pairing, self._pairs = JobQueue(state), list[HardPair]()
        self._paired: Census | None = None
        rankings = self.pairs, self.bands, self.dates, self.needed, self.families
        self.setLayout(column(scrolling(panel(column(*rankings, self._waiting, STRETCH, spacing=APART)))))
        for signal in (state.changed, state.areas.changed):
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        shown, census = self.state.learner.live_map, self.state.areas.census
        if census is not self._paired:
            self._paired, self._pairs = census, []
            self._pairing.replace(
                "", lambda _progress: census.hard_pairs() if census else [], self._take_pairs
            )
        self._take_pairs(self._pairs)
        if not (isinstance(shown, LiveMap) and census):
            self._measured = None
            self.queue.cancel()
            self._show(Importances([], [], []), tr("This needs a map that the model has made of an image."))
        elif self._measured != (measured := (shown.lattice, shown.model.digest)):
            self._measured = measured
            self._show(Importances([], [], []), tr("Working out which bands and features matter…"))
            self.queue.replace("", partial(importances, shown.lattice, shown.model), self._show)

    def _take_pairs(self, pairs: list[HardPair]) -> None:
        self._pairs, names = (
            pairs[:_MOST_PAIRS],
            {entry.code: entry.name for entry in self.state.session.classes},
        )
        self.pairs.show_shares(
            [
                (f"{names[first]} / {names[second]}", share)
                for first, second, share in self._pairs
                if first in names and second in names
            ]
        )

    def _show(self, found: Importances, waiting: str = "") -> None:
        self._waiting.setText(waiting)
        self.bands.show_shares([(each.name, each.alone) for each in found.bands])
        self.dates.show_shares([(each.name, each.alone) for each in found.dates])
        self.needed.show_shares(
            [(each.name, each.change) for each in (*found.bands, *found.dates) if each.change >= _NOTICEABLE]
        )
        self.families.show_shares([(each.name, each.change) for each in found.families])
