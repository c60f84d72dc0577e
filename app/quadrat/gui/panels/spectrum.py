"""A pixel's spectrum over the class means."""

from itertools import groupby
from typing import Any

import numpy as np
import pyqtgraph
from PySide6.QtGui import QColor, QResizeEvent

from quadrat.arrays import Array
from quadrat.gui.panels.plot import Plot
from quadrat.gui.theme import figure_theme
from quadrat.gui.widgets import SMALL, TIGHT, label, tooltip
from quadrat.legend import MapClass
from quadrat.messages import tr
from quadrat.scene.scene import Scene

_FEW_BANDS = 16
_GAP = 4
"""Times the usual spacing of bands; across a wider gap, no line is drawn."""
_MOST_MEANS = 16
"""Of more classes, only so many are drawn: those most like the pixel."""


class SpectrumPlot(Plot):
    def __init__(self, scene: Scene) -> None:
        self._own = pyqtgraph.PlotCurveItem(antialias=True)
        self._dots = pyqtgraph.ScatterPlotItem(size=5, pen=None)
        super().__init__(tr("The pixel's spectrum over the class means"))
        self.setToolTip(
            tooltip(tr("Turn the wheel to zoom, drag to move, and double-click to see all of it."))
        )
        self.canvas.setMouseEnabled(True, False)
        self.canvas.setAutoVisible(y=True)
        used = scene.used_bands
        by_wavelength = all(scene.bands[index].wavelength for index in used)
        places = np.array(
            [
                (band.wavelength or np.nan) if by_wavelength else number
                for number, band in enumerate(scene.bands, 1)
            ]
        )
        self._order = np.argsort(places[used], kind="stable")
        self._x = places[used][self._order]
        steps = np.diff(self._x, append=self._x[-1])
        is_dense = len(used) > _FEW_BANDS and steps.any()
        self._joined = steps < _GAP * np.median(steps[steps > 0]) if is_dense else "all"
        self._unit = label(tr("nm") if by_wavelength else tr("Band"), muted=True, scale=SMALL)
        self._unit.setParent(self)
        if is_dense:
            self._shade_left_out(scene, places)
        elif not by_wavelength:
            self.canvas.getAxis("bottom").setTicks([[(place, f"{place:g}") for place in self._x]])
        slack = 0.03 * np.ptp(self._x) or 1
        self._whole = self._x[0] - slack, self._x[-1] + slack
        self.canvas.setLimits(xMin=self._whole[0], xMax=self._whole[1], minXRange=slack)
        self.show_whole()
        self.canvas.scene().sigMouseClicked.connect(self._follow_click)
        self._spectrum: Array | None = None
        self._means: dict[MapClass, Array] = {}
        self._stressed: int | None = None
        self._curves = [pyqtgraph.PlotCurveItem(antialias=True) for _ in range(_MOST_MEANS)]
        for item in (*self._curves, self._own, self._dots):
            self.canvas.addItem(item)
        for item in (self._own, self._dots):
            item.setZValue(2)

    def apply_theme(self) -> None:
        super().apply_theme()
        self._own.setPen(figure_theme().text, width=2)
        self._dots.setBrush(figure_theme().text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._unit.adjustSize()
        self._unit.move(TIGHT, self.height() - self._unit.height() - 2)

    def show_whole(self) -> None:
        self.canvas.setXRange(*self._whole, padding=0)

    def show_pixel(self, spectrum: Array | None) -> None:
        self._own.setVisible(spectrum is not None)
        self._dots.setVisible(spectrum is not None and len(spectrum) <= _FEW_BANDS)
        if spectrum is not None:
            self._spectrum, ordered = spectrum, spectrum[self._order]
            self._own.setData(self._x, ordered, connect=self._joined)
            self._dots.setData(self._x[:_FEW_BANDS], ordered[:_FEW_BANDS])
            if len(self._means) > _MOST_MEANS:
                self._draw_means()

    def show_means(self, means: dict[MapClass, Array]) -> None:
        self._means = means
        self._draw_means()

    def stress(self, code: int | None) -> None:
        """One class's mean stands out from the rest."""
        if code != self._stressed:
            self._stressed = code
            self._draw_means()

    def _draw_means(self) -> None:
        drawn, own = list(self._means), self._spectrum
        if len(drawn) > _MOST_MEANS and own is not None:
            drawn.sort(
                key=lambda entry: (entry.code != self._stressed, np.abs(self._means[entry] - own).sum())
            )
        any_stressed = any(entry.code == self._stressed for entry in drawn)
        for position, curve in enumerate(self._curves):
            curve.setVisible(position < len(drawn))
        for curve, entry in zip(self._curves, drawn, strict=False):
            colour, is_stressed = QColor(entry.colour), entry.code == self._stressed
            colour.setAlpha(255 if is_stressed else 50 if any_stressed else 200)
            pen = pyqtgraph.mkPen(colour, width=2 if is_stressed else 1)
            curve.setData(self._x, self._means[entry][self._order], connect=self._joined, pen=pen)
            curve.setZValue(is_stressed)

    def _follow_click(self, event: Any) -> None:
        if event.double():
            self.show_whole()

    def _shade_left_out(self, scene: Scene, places: Array) -> None:
        half_step = np.nanmedian(np.abs(np.diff(places))) / 2
        for left_out, run in groupby(
            range(len(places)), lambda index: scene.bands[index].left_out is not None
        ):
            span = places[list(run)]
            if left_out and np.isfinite(span).all():
                edges = (span.min() - half_step, span.max() + half_step)
                shade = pyqtgraph.LinearRegionItem(
                    edges, movable=False, brush=QColor(128, 128, 128, 50), pen=(0, 0, 0, 0)
                )
                self.canvas.addItem(shade, ignoreBounds=True)
