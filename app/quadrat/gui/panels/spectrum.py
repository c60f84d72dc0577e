"""A pixel's spectrum over the class means."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pyqtgraph
from PySide6.QtGui import QColor, QResizeEvent

from quadrat.arrays import Array, Mask
from quadrat.gui.display_bar import band_title
from quadrat.gui.panels.pixel_curve import PixelCurvePlot
from quadrat.gui.widgets import SMALL, TIGHT, label
from quadrat.messages import tr
from quadrat.scene.radar import are_decibels, polarisations, to_decibels
from quadrat.scene.scene import Band, BandRole, Scene
from quadrat.scene.series import spectrum_bands

FEW_BANDS = 16
_GAP = 4
"""Times the usual spacing of bands; across a wider gap, no line is drawn."""


def joined_bands(x: Array) -> Mask:
    """Whether a line goes on from each of these rising places."""
    steps = np.diff(x, append=x[-1])
    is_dense = len(x) > FEW_BANDS and steps.any()
    return steps < (_GAP * np.median(steps[steps > 0]) if is_dense else np.inf)


class SpectrumPlot(PixelCurvePlot):
    def __init__(self, scene: Scene) -> None:
        super().__init__(tr("The pixel's spectrum over the class means"), scene.typical.values)
        radar = polarisations(scene, None)
        # Earth Engine's angle of incidence does not belong on an axis of decibels.
        shown = list(radar.bands) if radar and len(spectrum_bands(scene)) <= 3 else spectrum_bands(scene)
        bands = [band for band in scene.bands if band.role is BandRole.IMAGERY]
        by_wavelength = all(bands[index].wavelength for index in shown)
        places = np.array(
            [(band.wavelength or np.nan) if by_wavelength else number for number, band in enumerate(bands, 1)]
        )
        order = np.array(shown)[np.argsort(places[shown], kind="stable")]
        x, columns = places[order], np.searchsorted(scene.used_bands, order)
        is_radar = radar is not None and len(shown) == 2
        is_power = is_radar and not are_decibels(scene.typical.values[:, columns])
        unit = tr("dB") if is_radar else tr("nm") if by_wavelength else tr("Band")
        self._unit = label(unit, muted=True, scale=SMALL)
        self._unit.setParent(self)
        if len(x) > FEW_BANDS:
            self._shade_left_out(bands, places)
        elif is_radar:
            ticks = [(places[at], band_title(scene, at)) for at in order]
            self.canvas.getAxis("bottom").setTicks([ticks])
        elif not by_wavelength:
            self.canvas.getAxis("bottom").setTicks([[(place, f"{place:g}") for place in x]])

        def measure(spectrum: Array) -> Array:
            return to_decibels(spectrum[columns]) if is_power else spectrum[columns]

        self.set_curve(x, measure, joined_bands(x), len(x) <= FEW_BANDS)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._unit.adjustSize()
        self._unit.move(TIGHT, self.height() - self._unit.height() - 2)

    def _shade_left_out(self, bands: Sequence[Band], places: Array) -> None:
        half_step = np.nanmedian(np.abs(np.diff(places))) / 2
        for left_out, run in groupby(range(len(places)), lambda index: bands[index].left_out is not None):
            span = places[list(run)]
            if left_out and np.isfinite(span).all():
                edges = (span.min() - half_step, span.max() + half_step)
                shade = pyqtgraph.LinearRegionItem(
                    edges, movable=False, brush=QColor(128, 128, 128, 50), pen=(0, 0, 0, 0)
                )
                self.canvas.addItem(shade, ignoreBounds=True)
