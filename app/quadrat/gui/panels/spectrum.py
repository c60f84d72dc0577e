"""A pixel's spectrum over the class means."""

from itertools import groupby

import numpy as np
import pyqtgraph
from PySide6.QtGui import QColor

from quadrat.arrays import Array
from quadrat.gui.panels.plot import Plot
from quadrat.gui.theme import theme_of
from quadrat.messages import tr
from quadrat.scene.scene import Scene

_FEW_BANDS = 16
_GAP = 4
"""Times the usual spacing of bands; across a wider gap, no line is drawn."""


class SpectrumPlot(Plot):
    def __init__(self, scene: Scene) -> None:
        self._own = pyqtgraph.PlotCurveItem(antialias=True)
        self._dots = pyqtgraph.ScatterPlotItem(size=5, pen=None)
        super().__init__(tr("The pixel's spectrum over the class means"))
        self.canvas.setMouseEnabled(False, False)
        used = scene.used_bands
        by_wavelength = all(scene.bands[index].wavelength for index in used)
        places = np.array(
            [
                (band.wavelength or np.nan) if by_wavelength else number
                for number, band in enumerate(scene.bands, 1)
            ]
        )
        self._x = places[used]
        steps = np.diff(self._x, append=self._x[-1])
        self._joined = (steps > 0) & (steps < _GAP * np.median(steps)) if len(used) > _FEW_BANDS else "all"
        self.canvas.setLabel("bottom", tr("Wavelength (nm)") if by_wavelength else tr("Band"))
        if len(used) > _FEW_BANDS:
            self._shade_left_out(scene, places)
        self._means: list[pyqtgraph.PlotCurveItem] = []
        for item in (self._own, self._dots):
            item.setZValue(1)
            self.canvas.addItem(item)

    def apply_theme(self) -> None:
        super().apply_theme()
        self._own.setPen(theme_of(self).text, width=2)
        self._dots.setBrush(theme_of(self).text)

    def show_pixel(self, spectrum: Array | None) -> None:
        self._own.setVisible(spectrum is not None)
        self._dots.setVisible(spectrum is not None and len(spectrum) <= _FEW_BANDS)
        if spectrum is not None:
            self._own.setData(self._x, spectrum, connect=self._joined)
            self._dots.setData(self._x[:_FEW_BANDS], spectrum[:_FEW_BANDS])

    def show_means(self, means: list[tuple[str, Array]]) -> None:
        """Each is a colour and a spectrum."""
        while len(self._means) < len(means):
            self._means.append(pyqtgraph.PlotCurveItem(antialias=True))
            self.canvas.addItem(self._means[-1])
        for position, curve in enumerate(self._means):
            curve.setVisible(position < len(means))
        for curve, (colour, spectrum) in zip(self._means, means, strict=False):
            curve.setData(self._x, spectrum, connect=self._joined, pen=colour)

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
