"""How the image is shown: the composite, its three bands, and the stretch."""

import math

from PySide6.QtWidgets import QComboBox, QWidget

from quadrat.arrays import Array
from quadrat.gui.actions import Actions
from quadrat.gui.dialogs.dialog import form
from quadrat.gui.map.map_panel import MapPanel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import CommandButton, choice, panel, row, section
from quadrat.messages import tr
from quadrat.progress import Progress
from quadrat.project.documents import View
from quadrat.render.composite import COMPONENTS, DEFAULT_CLIP, STRETCHES, Composite, presets
from quadrat.scene.scene import Scene

_PIXELS_FOR_A_STRETCH = 4000


def band_options(scene: Scene) -> list[tuple[str, int]]:
    return [
        (
            tr("{wavelength:.0f} nm", wavelength=wavelength)
            if (wavelength := scene.bands[index].wavelength)
            else tr("Band {number}", number=index + 1),
            index,
        )
        for index in scene.used_bands
    ]


class DisplayBar(QWidget):
    """The composite, for the top bar. Its `details` go under the list of layers."""

    def __init__(self, state: ProjectState, actions: Actions, map_panel: MapPanel) -> None:
        super().__init__()
        self._state, self._map_panel = state, map_panel
        session = state.session
        self._spectra = session.typical.values
        self._presets = presets(session.scene)
        stored = session.project.document(View)
        self._bands = self._presets[0][1] if stored.bands is None else stored.bands
        if not set(self._bands) <= set(session.scene.used_bands):
            self._bands = self._presets[0][1]
        self.preset = choice(tr("Composite"), [(title, None) for title, _ in self._presets])
        self.preset.setPlaceholderText(tr("Custom"))
        self.channels = [
            choice(name, band_options(session.scene)) for name in (tr("Red"), tr("Green"), tr("Blue"))
        ]
        self.stretch = choice(tr("Stretch"), STRETCHES, DEFAULT_CLIP if stored.clip is None else stored.clip)
        for channel in self.channels:
            channel.setMaxVisibleItems(24)
            channel.activated.connect(self._use_channels)
        self.stretch.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.details = panel(
            section(
                tr("Picture"), form(*self.channels, self.stretch), CommandButton(actions["stretch_to_view"])
            )
        )
        self.setLayout(row(self.preset))
        self.preset.activated.connect(self._use_preset)
        self.stretch.activated.connect(self._stretch_to_scene)
        actions.bind(stretch_to_view=self._stretch_to_view)
        self._show()

    def _use_preset(self, position: int) -> None:
        self._bands = self._presets[position][1]
        self._keep()

    def _use_channels(self) -> None:
        self._bands = tuple(channel.currentData() for channel in self.channels)
        self._keep()

    def _stretch_to_scene(self) -> None:
        self._spectra = self._state.session.typical.values
        self._keep()

    def _stretch_to_view(self) -> None:
        scene, visible = self._state.session.scene, self._map_panel.view.viewport.visible

        def read(_progress: Progress) -> Array:
            values, valid = scene.read(visible, math.ceil(math.sqrt(visible.size / _PIXELS_FOR_A_STRETCH)))
            return values[:, valid].T.astype("float32")

        def use(spectra: Array) -> None:
            if len(spectra):
                self._spectra = spectra
                self._show()

        if visible.size:
            self._state.drawing.add(tr("Stretching"), read, use)

    def _keep(self) -> None:
        self._show()
        self._state.remember_view(bands=self._bands, clip=self.stretch.currentData())

    def _show(self) -> None:
        known = [bands for _, bands in self._presets]
        self.preset.setCurrentIndex(known.index(self._bands) if self._bands in known else -1)
        for position, channel in enumerate(self.channels):
            channel.setEnabled(self._bands != COMPONENTS)
            channel.setCurrentIndex(channel.findData(self._bands[position]) if self._bands else -1)
        composite = Composite.fit(
            self._state.session.scene, self._spectra, self._bands, self.stretch.currentData()
        )
        self._map_panel.imagery.set_composite(composite)
