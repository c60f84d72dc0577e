"""A pixel through time, over the classes: one index or band, or its spectra date by date."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial

import numpy as np
import pyqtgraph
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QVBoxLayout

from quadrat.arrays import Array
from quadrat.gui.display_bar import band_title
from quadrat.gui.panels.pixel_curve import PixelCurvePlot
from quadrat.gui.panels.spectrum import FEW_BANDS, SpectrumPlot, joined_bands
from quadrat.gui.state.picture import PictureModel
from quadrat.gui.theme import colours, figure_theme
from quadrat.gui.widgets import SMALL, STRETCH, choice, label, row, sized
from quadrat.messages import tr
from quadrat.scene.indices import indices_in
from quadrat.scene.series import imagery_bands, on_date, spectrum_bands

_MONTHS_APART = (1, 2, 3, 6, 12, 24, 60, 120)
_TICK_WIDTH = 72


def pixel_plot(picture: PictureModel) -> PixelCurvePlot:
    return TimeProfile(picture) if picture.dates else SpectrumPlot(picture.scene)


class TimeProfile(PixelCurvePlot):
    def __init__(self, picture: PictureModel) -> None:
        super().__init__(tr("The pixel through time, over the class means"), picture.scene.typical.values)
        self._picture, self._scene = picture, picture.scene
        self._used = picture.scene.used_bands
        self._dates: Sequence[date] = ()
        """That of each point."""
        self._is_timed = False
        options: list[tuple[str, Callable[[], None]]] = [
            *((name, partial(self._plot_index, name)) for name in picture.indices),
            *(
                (band_title(self._scene, at, dated=False), partial(self._plot_band, at))
                for at in imagery_bands(self._scene, picture.date)
            ),
        ]
        spectra: list[tuple[str, Callable[[], None]]] = [
            (tr("Spectra, date by date"), partial(self._plot_spectra, picture.dates)),
            (tr("Spectrum on this date"), self._plot_shown_spectrum),
        ]
        # A line between two points says little.
        options = spectra + options if len(picture.dates) == 2 else options + spectra
        self._plots = [plot for _, plot in options]
        self.measure = choice(tr("What to plot"), [(title, title) for title, _ in options])
        self.measure.setFont(sized(self.font(), SMALL))
        self.measure.setMaxVisibleItems(24)
        self.filled_in = label(muted=True, scale=SMALL)
        layout = self.layout()
        assert isinstance(layout, QVBoxLayout)
        layout.insertLayout(0, row(self.measure, STRETCH, self.filled_in))
        layout.setSpacing(2)
        self._today = pyqtgraph.InfiniteLine(
            pen=pyqtgraph.mkPen(colours().accent, style=Qt.PenStyle.DashLine)
        )
        self.canvas.addItem(self._today, ignoreBounds=True)
        self.measure.currentIndexChanged.connect(self._plot)
        picture.date_changed.connect(self._follow_date)
        picture.clear_read.connect(self._mark_gaps)
        self._plot()

    def show_pixel(self, spectrum: Array | None) -> None:
        super().show_pixel(spectrum)
        self._mark_gaps()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._label_axis()

    def _plot(self) -> None:
        self._plots[self.measure.currentIndex()]()
        self._label_axis()
        self._today.setVisible(self._is_timed)
        self._today.setValue((self._picture.date or date.min).toordinal())

    def _follow_date(self) -> None:
        if self._is_timed:
            self._today.setValue((self._picture.date or date.min).toordinal())
        else:
            self._plot()

    def _plot_index(self, name: str) -> None:
        """A class's curve is the index of its mean spectra."""
        indices, used = indices_in(self._scene, name), self._used
        self._through_time(
            [index.date for index in indices if index.date],
            lambda spectrum: np.array([index.of(spectrum, used) for index in indices]),
        )

    def _plot_band(self, band: int) -> None:
        dated = {day: on_date(self._scene, [band], day)[0] for day in self._picture.dates}
        dated = {day: at for day, at in dated.items() if at in self._used}
        columns = np.searchsorted(self._used, list(dated.values()))
        self._through_time(list(dated), lambda spectrum: spectrum[columns])

    def _through_time(self, dates: Sequence[date], measure: Callable[[Array], Array]) -> None:
        self._dates, self._is_timed = dates, True
        self.set_curve(np.array([day.toordinal() for day in dates], float), measure)

    def _plot_shown_spectrum(self) -> None:
        self._plot_spectra([self._picture.date or self._picture.dates[0]])

    def _plot_spectra(self, dates: Sequence[date]) -> None:
        """Each date has its own stretch of the axis."""
        bands = self._scene.bands
        own = [spectrum_bands(self._scene, day) for day in dates]
        by_wavelength = all(bands[at].wavelength for each in own for at in each)
        if by_wavelength:
            own = [sorted(each, key=lambda at: bands[at].wavelength or 0) for each in own]
        places = [
            np.array([bands[at].wavelength if by_wavelength else number for number, at in enumerate(each, 1)])
            for each in own
        ]
        pitch = 1.2 * np.ptp(np.concatenate(places)) or 1
        x = np.concatenate([each + number * pitch for number, each in enumerate(places)])
        joined = np.concatenate([np.append(joined_bands(each)[:-1], False) for each in places])
        columns = np.searchsorted(self._used, np.concatenate(own))
        self._dates, self._is_timed = [bands[at].date or date.min for each in own for at in each], False
        self.set_curve(x, lambda spectrum: spectrum[columns], joined, len(x) <= 2 * FEW_BANDS)

    def _label_axis(self) -> None:
        dates, most = self._dates, max(self.width() // _TICK_WIDTH, 2)
        days = sorted(set(dates))
        if self._is_timed:
            ticks = [(float(day.toordinal()), text) for day, text in _calendar(days, most)]
        else:
            middles = {day: self._x[np.equal(dates, day)][[0, -1]].mean() for day in days}  # type: ignore[call-overload]
            ticks = [(middles[day], str(day)) for day in days[:: -(-len(days) // (most - 1))]]
        self.canvas.getAxis("bottom").setTicks([ticks] if len(days) > 1 else None)

    def _mark_gaps(self) -> None:
        """A value that was filled in from other dates is hollow."""
        clear, theme = self._picture.clear, figure_theme()
        hidden = set() if clear is None else {self._picture.dates[at] for at in np.flatnonzero(~clear)}
        is_shown = self.dots.isVisible()
        self.filled_in.setText(tr("○ clouded, filled in") if is_shown and hidden & set(self._dates) else "")
        if is_shown:
            self.dots.setPen(theme.text)
            self.dots.setSize(6 if self._is_timed else 4)
            self.dots.setBrush([theme.background if day in hidden else theme.text for day in self._dates])


def _calendar(days: Sequence[date], most: int) -> list[tuple[date, str]]:
    """At most so many starts of months or years; within a few weeks, two days."""
    months = range(
        days[0].year * 12 + days[0].month - (days[0].day == 1), days[-1].year * 12 + days[-1].month
    )
    apart = next((step for step in _MONTHS_APART if len(months) <= step * most), _MONTHS_APART[-1])
    starts = [date(month // 12, month % 12 + 1, 1) for month in months if month % apart == 0]
    if len(starts) < 2:
        # A label at the very end of the axis would not fit, and pyqtgraph would drop it.
        margin = (days[-1] - days[0]) / 5
        return [(day, str(day)) for day in (days[0] + margin, days[-1] - margin)]
    return [(day, f"{day:%Y}" if apart >= 12 else f"{day:%Y-%m}") for day in starts]
