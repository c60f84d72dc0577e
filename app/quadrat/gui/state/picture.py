"""How the imagery is shown: which bands, index or layer, on which date, under what stretch."""

from dataclasses import replace
from datetime import date

import numpy as np
from PySide6.QtCore import QObject, Signal

from quadrat.arrays import Array, Mask
from quadrat.gui.jobs import JobQueue
from quadrat.gui.state.question import QuestionModel
from quadrat.project.documents import View
from quadrat.render.composite import DEFAULT_CLIP, Composite, presets
from quadrat.render.ramped import Ramped
from quadrat.scene.indices import COMMON, indices_in, possible_indices
from quadrat.scene.scene import BandRole
from quadrat.scene.series import clearest_date, imagery_bands
from quadrat.tiles import Window
from quadrat.workflow.session.session import Session

Picture = Composite | Ramped
Look = tuple[int, ...] | str
"""The bands of a composite, or the name of an index or of an extra layer's band."""
_VEIL, _VEIL_STRENGTH = np.array([44, 48, 58]), 0.62
"""Slate grey, since ground that was only darkened would pass for shadow."""


def with_surroundings(picture: Picture, window: Window, step: int = 1) -> Array:
    """The picture's (rows, columns, 4) RGBA, with the ground outside the area of interest dimmed."""
    rgba, whole = picture.rgba(window, step), picture.scene.without_area
    if whole is not picture.scene and not rgba[..., 3].all():
        around = replace(picture, scene=whole).rgba(window, step)
        outside = around[..., 3] > rgba[..., 3]
        rgba[outside, :3] = around[outside, :3] * (1 - _VEIL_STRENGTH) + _VEIL * _VEIL_STRENGTH
        rgba[outside, 3] = 255
    return rgba


class PictureModel(QObject):
    restyled = Signal()
    """The look or the stretch."""
    date_changed = Signal()
    clear_read = Signal()

    def __init__(self, parent: QObject, session: Session, question: QuestionModel) -> None:
        super().__init__(parent)
        self._question, self._reading = question, JobQueue(parent)
        self.scene = scene = session.scene
        self.dates = scene.dates if len(scene.dates) > 1 else []
        self.presets = presets(scene)
        learnt = [band.channel for band in scene.bands if band.role is BandRole.INDEX]
        possible = [] if scene.is_table else possible_indices(scene.bands)
        self.indices = [name for name in possible if name in (*COMMON, *learnt)]
        self.layers = {
            scene.bands[at].name: at for at in scene.used_bands if scene.bands[at].role is BandRole.EXTRA
        }
        stored = session.project.document(View)
        self.look: Look = self.presets[0][1]
        if stored.quantity and stored.quantity in (*self.indices, *self.layers):
            self.look = stored.quantity
        elif stored.bands is not None and set(stored.bands) <= set(imagery_bands(scene, None)):
            self.look = stored.bands
        self.clip = stored.clip
        """The percentage that the stretch cuts at each end, or None for what suits the imagery."""
        self.date = self.chosen_date = next(
            (day for day in self.dates if str(day) == stored.date), clearest_date(scene)
        )
        """The one on show is the chosen one, unless that hides the question under cloud."""
        self.clear: Mask | None = None
        """For each date, whether the pixel in question was seen on it."""
        self._spectra = scene.typical.values
        self._pictures: dict[date | None, Picture] = {}
        if self.dates:
            question.moved.connect(self._follow_focus)

    def on(self, day: date | None) -> Picture:
        if not self._pictures:
            self._pictures = self._fitted()
        return self._pictures.get(day) or next(iter(self._pictures.values()))

    def restyle(self, look: Look, clip: float | None, spectra: Array | None = None) -> None:
        """The stretch is that of `spectra`, by default of the same ones as before."""
        self.look, self.clip, self._pictures = look, clip, {}
        self._spectra = self._spectra if spectra is None else spectra
        self.restyled.emit()

    def choose_date(self, day: date) -> None:
        self.chosen_date = day
        self._show_date(day)

    def step_date(self, steps: int) -> None:
        """Round and round, so that one key flicks between two dates."""
        if self.date:
            self.choose_date(self.dates[(self.dates.index(self.date) + steps) % len(self.dates)])

    def _show_date(self, day: date | None) -> None:
        if day != self.date:
            self.date = day
            self.date_changed.emit()

    def _fitted(self) -> dict[date | None, Picture]:
        scene, look, spectra, clip = self.scene, self.look, self._spectra, self.clip
        if isinstance(look, str):
            clip = DEFAULT_CLIP if clip is None else clip
            if look in self.layers:
                return {None: Ramped.of_band(scene, spectra, self.layers[look], clip)}
            return {**Ramped.of_index(scene, spectra, indices_in(scene, look), clip)}
        # Two images in digital numbers differ mostly by sun and sensor. A series shows the seasons.
        if len(self.dates) == 2 and not scene.bands[scene.used_bands[0]].units:
            return {day: Composite.fit(scene, spectra, look, clip, [day]).on(day) for day in self.dates}
        shared = Composite.fit(scene, spectra, look, clip, self.dates)
        return {day: shared.on(day) for day in self.dates} or {None: shared}

    def _follow_focus(self) -> None:
        scene, pixel = self.scene, self._question.focus
        self.clear = None
        if pixel is None:
            self._reading.cancel()
        else:
            self._reading.replace("", lambda _: scene.clear_dates(np.array([pixel]))[:, 0], self._take_clear)

    def _take_clear(self, clear: Mask) -> None:
        self.clear, chosen = clear, self.chosen_date
        seen = [day for day, is_clear in zip(self.dates, clear, strict=True) if is_clear]
        if chosen and self._question.picked is None:
            self._show_date(min(seen, key=lambda day: abs(day - chosen), default=chosen))
        self.clear_read.emit()
