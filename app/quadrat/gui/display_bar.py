"""The controls of the picture: the composite, index or layer, its bands and stretch, and the date."""

import math
from datetime import date
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QWidget

from quadrat.arrays import Array
from quadrat.gui.actions import Actions
from quadrat.gui.dialogs.dialog import form
from quadrat.gui.map.imagery import ImageryView
from quadrat.gui.map.map_panel import MapPanel
from quadrat.gui.state.picture import Look, PictureModel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.theme import colours
from quadrat.gui.widgets import (
    APART,
    SMALL,
    TIGHT,
    CommandButton,
    action_button,
    check_box,
    choice,
    column,
    panel,
    row,
    section,
    sized,
    tooltip,
    yielding,
)
from quadrat.io.sensors.band_names import band_kind
from quadrat.messages import tr
from quadrat.progress import Progress
from quadrat.render.composite import STRETCHES
from quadrat.render.ramped import Ramped
from quadrat.scene.backdrop import Backdrop
from quadrat.scene.indices import title_of
from quadrat.scene.scene import BandRole, Scene
from quadrat.scene.series import clearest_date, imagery_bands, on_date

_PIXELS_FOR_A_STRETCH = 4000
_LONGEST_BAND_NAME = 14


def band_title(scene: Scene, position: int, *, dated: bool = True) -> str:
    band, is_series = scene.bands[position], bool(scene.bands[position].channel)
    if band.role is not BandRole.IMAGERY:
        return band.name
    own = band.channel or band.name
    if len(own) > _LONGEST_BAND_NAME and not is_series:
        own = band_kind(own) or tr("Band {number}", number=position + 1)
    own = tr("{wavelength:.0f} nm", wavelength=band.wavelength) if band.wavelength else own
    return f"{band.date} {own}" if is_series and dated else own


def band_options(scene: Scene) -> list[tuple[str, int]]:
    return [(band_title(scene, position), position) for position in scene.used_bands]


def date_title(scene: Scene, day: date) -> str:
    share = scene.clear_shares[day]
    return str(day) if share > 0.995 else tr("{date} ({share:.0%} clear)", date=day, share=share)


class DisplayBar(QWidget):
    """For the top bar. Its `details` go under the list of layers."""

    def __init__(self, state: ProjectState, actions: Actions, map_panel: MapPanel) -> None:
        super().__init__()
        self._state, self._map_panel = state, map_panel
        self._picture = picture = state.picture
        scene = state.session.scene
        self._looks: list[Look] = [
            *(bands for _, bands in picture.presets),
            *picture.indices,
            *picture.layers,
        ]
        titles = [*(title for title, _ in picture.presets), *picture.indices, *picture.layers]
        self.preset = _narrow(choice(tr("Composite"), [(title, None) for title in titles]), 16)
        self.preset.setPlaceholderText(tr("Custom"))
        for position, name in enumerate(picture.indices, len(picture.presets)):
            self.preset.setItemData(position, tooltip(title_of(name)), Qt.ItemDataRole.ToolTipRole)
        self._listed_date = clearest_date(scene)
        bands = [(band_title(scene, at, dated=False), at) for at in imagery_bands(scene, self._listed_date)]
        self.channels = _channel_choices(bands)
        self.stretch = _narrow(choice(tr("Stretch"), STRETCHES, picture.clip))
        self.sharper = SharperImageControls(state, map_panel.imagery)
        own = section(
            tr("Picture"), form(*self.channels, self.stretch), CommandButton(actions["stretch_to_view"])
        )
        self.details = panel(column(own, self.sharper, spacing=APART))
        self.sharper.hide()
        self.ramp = RampKey(picture)
        self.date = choice(tr("Date"), [(date_title(scene, day), None) for day in picture.dates])
        self.date.setMaxVisibleItems(24)
        earlier, later = (action_button(actions[name], text=False) for name in ("earlier_date", "later_date"))
        dating = panel(row(earlier, self.date, later, spacing=0))
        self.setLayout(row(self.ramp, self.preset, dating))
        dating.setVisible(bool(picture.dates))
        self._bind(actions)
        self._show()

    def _bind(self, actions: Actions) -> None:
        picture = self._picture
        self.preset.activated.connect(self._use_preset)
        for channel in self.channels:
            channel.activated.connect(self._use_channels)
        self.stretch.activated.connect(self._stretch_to_scene)
        self.date.activated.connect(self._use_date)
        picture.restyled.connect(self._show)
        picture.date_changed.connect(self._show)
        actions.bind(stretch_to_view=self._stretch_to_view)
        actions.bind(
            lambda: picture.dates,
            earlier_date=partial(picture.step_date, -1),
            later_date=partial(picture.step_date, 1),
        )

    def _use_preset(self, position: int) -> None:
        self._keep(self._looks[position])

    def _use_channels(self) -> None:
        """Blue stays the ratio of red to green until a band is chosen for it."""
        self._keep(tuple(channel.currentData() for channel in self.channels if channel.currentIndex() >= 0))

    def _use_date(self, position: int) -> None:
        self._picture.choose_date(self._picture.dates[position])

    def _stretch_to_scene(self) -> None:
        self._keep(self._picture.look, self._state.session.typical.values)

    def _stretch_to_view(self) -> None:
        scene, visible = self._state.session.scene, self._map_panel.view.viewport.visible

        def read(_progress: Progress) -> Array:
            values, valid = scene.read(visible, math.ceil(math.sqrt(visible.size / _PIXELS_FOR_A_STRETCH)))
            return values[:, valid].T.astype("float32")

        def use(spectra: Array) -> None:
            if len(spectra):
                self._keep(self._picture.look, spectra)

        if visible.size:
            self._state.drawing.add(tr("Stretching"), read, use)

    def _keep(self, look: Look, spectra: Array | None = None) -> None:
        clip = self.stretch.currentData()
        self._picture.restyle(look, clip, spectra)
        bands, quantity = (None, look) if isinstance(look, str) else (look, None)
        self._state.remember_view(bands=bands, quantity=quantity, clip=clip)

    def _show(self) -> None:
        picture, look = self._picture, self._picture.look
        bands = () if isinstance(look, str) else tuple(on_date(picture.scene, look, self._listed_date))
        look = bands or look
        self.preset.setCurrentIndex(self._looks.index(look) if look in self._looks else -1)
        for position, channel in enumerate(self.channels):
            channel.setEnabled(bool(bands))
            channel.setPlaceholderText(tr("Ratio") if bands else "")
            channel.setCurrentIndex(
                max(channel.findData(bands[position]), 0) if position < len(bands) else -1
            )
        if picture.date:
            self.date.setCurrentIndex(picture.dates.index(picture.date))
        self.ramp.setVisible(isinstance(look, str))
        self.ramp.update()
        self._map_panel.imagery.set_picture(picture.on(picture.date))


class SharperImageControls(QWidget):
    """Chooses the sharper image's bands, and its place in the close-ups. It appears once there is one."""

    def __init__(self, state: ProjectState, imagery: ImageryView) -> None:
        super().__init__()
        self._state, self._imagery = state, imagery
        self._listed: Scene | None = None
        self.channels = _channel_choices([])
        self.beside = yielding(check_box(tr("In its own close-ups"), imagery.is_reference_beside))
        self.beside.setToolTip(
            tooltip(tr("Its close-ups stand beside those of the image. Untick this to lay it over them."))
        )
        self.setLayout(section(tr("Sharper image"), form(*self.channels), self.beside))
        self.beside.toggled.connect(imagery.set_reference_beside)
        for channel in self.channels:
            channel.activated.connect(self._use_channels)
        imagery.reference_changed.connect(self._show)

    def _show(self) -> None:
        if (reference := self._imagery.reference) is None:
            return
        scene, is_new = reference.scene, reference.scene is not self._listed
        self._listed = scene
        for position, channel in enumerate(self.channels):
            if is_new:
                channel.clear()
                for title, band in band_options(scene):
                    channel.addItem(title, band)
                _narrow(channel).setEnabled(channel.count() > 1)
            channel.setCurrentIndex(channel.findData(reference.bands[position % len(reference.bands)]))
        self.show()

    def _use_channels(self) -> None:
        reference, bands = self._imagery.reference, tuple(channel.currentData() for channel in self.channels)
        assert reference is not None

        def show(restyled: Backdrop) -> None:
            if restyled.scene is self._listed:
                self._imagery.set_reference(restyled)
                self._state.remember_view(backdrop_bands=bands)

        self._state.drawing.add(tr("Stretching"), lambda _progress: reference.with_bands(bands), show)


class RampKey(QWidget):
    """What the colours of an index or a layer stand for."""

    def __init__(self, picture: PictureModel) -> None:
        super().__init__()
        self._picture = picture
        self.setFont(sized(self.font(), SMALL))
        self.setFixedSize(110, self.fontMetrics().height() + 2 * TIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not isinstance(shown := self._picture.on(self._picture.date), Ramped):
            return
        ramp = QLinearGradient(0, 0, self.width(), 0)
        for position, colour in enumerate(shown.ramp):
            ramp.setColorAt(position / (len(shown.ramp) - 1), QColor(colour))
        with QPainter(self) as painter:
            painter.setPen(QColor(colours().outline))
            painter.setBrush(ramp)
            painter.drawRect(QRectF(0, 0, self.width() - 1, 2 * TIGHT - 1))
            painter.setPen(QColor(colours().muted))
            sides = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
            for side, value in zip(sides, (shown.low, shown.high), strict=True):
                painter.drawText(
                    self.rect(), side | Qt.AlignmentFlag.AlignBottom, f"{float(f'{value:.3g}'):g}"
                )


def _channel_choices(bands: list[tuple[str, int]]) -> list[QComboBox]:
    return [_narrow(choice(name, bands)) for name in (tr("Red"), tr("Green"), tr("Blue"))]


def _narrow(box: QComboBox, letters: int = 0) -> QComboBox:
    """A file's name among its options must not widen the window."""
    box.setMaxVisibleItems(24)
    box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 6 * TIGHT)
    box.setMinimumContentsLength(letters)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box
