"""The status bar's left end: the place under the pointer, or else what the map is made from."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QStatusBar

from quadrat.gui.map.map_panel import MapPanel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import ElidedLabel
from quadrat.messages import tr
from quadrat.workflow.loop.training import Training
from quadrat.workflow.maps.live_map import LiveMap

_SHOWN_MS = 6000


class StatusLine(QObject):
    def __init__(self, state: ProjectState, map_panel: MapPanel, status_bar: QStatusBar) -> None:
        super().__init__(state)
        self._state, self._map_panel, self._bar = state, map_panel, status_bar
        self._pixel: int | None = None
        self.readout = ElidedLabel()
        status_bar.addWidget(self.readout, 1)
        state.said.connect(self._say)
        state.question.highlighted.connect(self._say_highlights)
        map_panel.view.hovered.connect(self._show_place)
        map_panel.view.moved.connect(self._forget_place)
        for signal in (state.changed, state.learner.map_changed):
            signal.connect(self._refresh)

    def remove(self) -> None:
        self._bar.removeWidget(self.readout)
        self.readout.deleteLater()
        self.deleteLater()

    def _say(self, text: str) -> None:
        self._bar.showMessage(text, _SHOWN_MS)

    def _say_highlights(self) -> None:
        count = len(self._state.question.highlights)
        self._say(tr("Pixels marked in yellow: {count:,}. Esc clears them.", count=count) if count else "")

    def _forget_place(self) -> None:
        self._show_place(None)

    def _refresh(self) -> None:
        self._show_place(self._pixel)

    def _show_place(self, pixel: int | None) -> None:
        self._pixel = pixel
        if pixel is None:
            learner = self._state.learner
            is_told = isinstance(learner.live_map, LiveMap) and not self._state.step.hides_map
            self.readout.set_texts(*_ingredients(learner.training) if learner.training and is_told else [""])
            return
        _, grid, row, column = self._state.session.scene.grid.place_of(pixel)
        parts = [tr("Row {row}, column {column}", row=row, column=column)]
        if grid.is_georeferenced:
            decimals = 6 if grid.crs and grid.crs.is_geographic else 1
            place = grid.to_map(row + 0.5, column + 0.5)
            parts.insert(0, ", ".join(f"{float(value):.{decimals}f}" for value in place))
        if (found := self._map_panel.class_at(pixel)) and (entry := self._state.session.class_of(found[0])):
            parts.append(tr("{name}, {confidence}% sure", name=entry.name, confidence=found[1]))
        self.readout.set_texts("     ".join(parts))


def _ingredients(training: Training) -> list[str]:
    """What the map is made from: in full, and for a narrow window by its largest part alone."""
    if training.model is None or len((space := training.model.space).extractors) == 1:
        return [training.choice]
    largest = max(space.extractors, key=lambda extractor: space.weights[extractor.name])
    return [training.choice, tr("The map leans most on {family}.", family=largest.title)]
