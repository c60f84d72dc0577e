"""A curve of the pixel in question over those of the classes, whatever the axes are."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph
from PySide6.QtGui import QColor

from quadrat.arrays import Array, Mask
from quadrat.gui.panels.plot import Plot
from quadrat.gui.theme import figure_theme
from quadrat.gui.widgets import tooltip
from quadrat.legend import MapClass
from quadrat.messages import tr

_MOST_MEANS = 16
"""Of more classes, only so many are drawn: those most like the pixel."""
_VALUES_FOR_A_SCALE, _PERCENT_OFF_SCALE = 50_000, 0.2


class PixelCurvePlot(Plot):
    def __init__(self, name: str, typical: Array) -> None:
        """`typical` is (pixels, used bands): a sample of the scene, which sets the scale."""
        self._typical = typical[: _VALUES_FOR_A_SCALE // typical.shape[1]]
        self._own = pyqtgraph.PlotCurveItem(antialias=True)
        self.dots = pyqtgraph.ScatterPlotItem(size=5, pen=None)
        super().__init__(name)
        self.setToolTip(
            tooltip(tr("Turn the wheel to zoom, drag to move, and double-click to see all of it."))
        )
        self.canvas.setMouseEnabled(True, False)
        self.canvas.setAutoVisible(y=True)
        self.canvas.scene().sigMouseClicked.connect(self._follow_click)
        self._spectrum: Array | None = None
        self._means: dict[MapClass, Array] = {}
        self._stressed: int | None = None
        self._curves: list[pyqtgraph.PlotCurveItem] = []
        for item in (self._own, self.dots):
            self.canvas.addItem(item)
            item.setZValue(2)

    def set_curve(
        self, x: Array, measure: Callable[[Array], Array], joined: Mask | None = None, dotted: bool = True
    ) -> None:
        """`measure` turns the values of the used bands into one for each `x`, which rise."""
        self._x, self._measure, self._is_dotted = x, measure, dotted
        self._joined = "all" if joined is None else joined
        usual = measure(self._typical.T) if len(self._typical) else np.arange(2)
        self._scale = np.percentile(usual, [_PERCENT_OFF_SCALE, 100 - _PERCENT_OFF_SCALE])
        slack = np.ptp(x) * (0.03 if len(x) > 2 else 0.3) or 1
        self._whole = x[0] - slack, x[-1] + slack
        self.canvas.setLimits(xMin=self._whole[0], xMax=self._whole[1], minXRange=slack)
        self.show_whole()
        self.show_pixel(self._spectrum if self._own.isVisible() else None)
        self._draw_means()

    def apply_theme(self) -> None:
        super().apply_theme()
        self._own.setPen(figure_theme().text, width=2)
        self.dots.setBrush(figure_theme().text)

    def show_whole(self) -> None:
        self.canvas.setXRange(*self._whole, padding=0)

    def show_pixel(self, spectrum: Array | None) -> None:
        """Draws one pixel's value in each used band, or no pixel for None."""
        self._own.setVisible(spectrum is not None)
        self.dots.setVisible(spectrum is not None and self._is_dotted)
        if spectrum is not None:
            self._spectrum, y = spectrum, self._measure(spectrum)
            self._own.setData(self._x, y, connect=self._joined)
            self.dots.setData(*((self._x, y) if self._is_dotted else ((), ())))
            if len(self._means) > _MOST_MEANS:
                self._draw_means()
        self._set_scale()

    def show_means(self, means: dict[MapClass, Array]) -> None:
        """Draws each class's mean value in each used band."""
        self._means = means
        self._draw_means()
        self._set_scale()

    def stress(self, code: int | None) -> None:
        """One class's mean stands out from the rest."""
        if code != self._stressed:
            self._stressed = code
            self._draw_means()

    def _set_scale(self) -> None:
        """With no class to compare with, as in validation, only a fixed scale tells dark from bright."""
        if self._means:
            self.canvas.enableAutoRange(y=True)
            return
        low, high = self._scale
        margin = 0.1 * (high - low) or 1
        # Only a pixel that would leave the plot widens it.
        ends = [low - margin, high + margin, *(self._own.getData()[1] if self._own.isVisible() else ())]
        self.canvas.setYRange(min(ends), max(ends), padding=0.02)

    def _draw_means(self) -> None:
        means = {entry: self._measure(mean) for entry, mean in self._means.items()}
        drawn = list(means)
        if len(drawn) > _MOST_MEANS and self._spectrum is not None:
            own = self._measure(self._spectrum)
            drawn.sort(key=lambda entry: (entry.code != self._stressed, np.abs(means[entry] - own).sum()))
        any_stressed = any(entry.code == self._stressed for entry in drawn)
        while len(self._curves) < min(len(drawn), _MOST_MEANS):
            self._curves.append(pyqtgraph.PlotCurveItem(antialias=True))
            self.canvas.addItem(self._curves[-1])
        for position, curve in enumerate(self._curves):
            curve.setVisible(position < len(drawn))
        for curve, entry in zip(self._curves, drawn, strict=False):
            colour, is_stressed = QColor(entry.colour), entry.code == self._stressed
            colour.setAlpha(255 if is_stressed else 50 if any_stressed else 200)
            pen = pyqtgraph.mkPen(colour, width=2 if is_stressed else 1)
            curve.setData(self._x, means[entry], connect=self._joined, pen=pen)
            curve.setZValue(is_stressed)

    def _follow_click(self, event: Any) -> None:
        if event.double():
            self.show_whole()
