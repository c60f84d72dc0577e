"""The threshold of one class and the least confidence, each with the area that it gives."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QLayout, QSlider, QWidget

from quadrat.decision import Decision
from quadrat.gui.map.layers import Layers
from quadrat.gui.map.probability_layer import RAMP, ProbabilityLayer
from quadrat.gui.panels.class_choice import ClassChoice
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.state.step import WorkStep
from quadrat.gui.widgets import (
    APART,
    GAP,
    SMALL,
    TIGHT,
    check_box,
    column,
    heading,
    label,
    note,
    panel,
    row,
    slider,
    tooltip,
    yielding,
)
from quadrat.legend import NO_CLASS
from quadrat.messages import tr
from quadrat.workflow.maps.live_map import LiveMap

_DRAGGING_MS = 250
_USUAL_FLOOR = 60


class DecisionPanel(QWidget):
    def __init__(self, state: ProjectState, layers: Layers) -> None:
        super().__init__()
        self._state, self._layer = state, ProbabilityLayer(layers)
        decision = state.session.settings.decision
        self.target = ClassChoice(tr("The class whose probability counts"))
        self.shows_probability = check_box(tr("Show its probability"))
        self.has_threshold = check_box(tr("Threshold"), decision.target is not None)
        self.has_threshold.setToolTip(
            tooltip(tr("Map this class wherever its probability reaches the threshold, and nowhere else."))
        )
        self.threshold = slider(tr("Threshold"), decision.threshold, 1, 99)
        self.has_floor = check_box(tr("Least confidence"), decision.floor > 0)
        self.has_floor.setToolTip(tooltip(tr("Leave pixels unclassified where the model is less sure.")))
        self.floor = slider(tr("Least confidence"), decision.floor or _USUAL_FLOOR, 1, 99)
        self.target_area, self.unclassified_area = yielding(note()), yielding(note())
        self._percents = {each: label() for each in (self.threshold, self.floor)}
        self._ramp = _ramp()
        showing = row(self.shows_probability, self._ramp, spacing=GAP)
        showing.setStretch(1, 1)
        self.setLayout(
            column(
                column(
                    heading(tr("One class against the rest")),
                    self.target,
                    showing,
                    self._line(self.has_threshold, self.threshold),
                    self.target_area,
                    spacing=TIGHT,
                ),
                column(
                    heading(tr("Doubtful ground")),
                    self._line(self.has_floor, self.floor),
                    self.unclassified_area,
                    spacing=TIGHT,
                ),
                spacing=APART,
            )
        )
        # The areas follow a slider at once, and the map a few times a second.
        self._dragging = QTimer(self, singleShot=True, interval=_DRAGGING_MS)
        self._dragging.timeout.connect(self._apply)
        for signal in (self.target.currentIndexChanged, self.has_threshold.toggled, self.has_floor.toggled):
            signal.connect(self._apply)
        for signal in (state.changed, state.areas.changed, self.shows_probability.toggled):
            signal.connect(self._refresh)

    @property
    def _decision(self) -> Decision:
        floor = self.floor.value() * self.has_floor.isChecked()
        if not self.has_threshold.isChecked():
            return Decision(floor=floor)
        return Decision(self.target.code, self.threshold.value(), floor)

    def _line(self, box: QCheckBox, control: QSlider) -> QLayout:
        def follow() -> None:
            with QSignalBlocker(box):
                box.setChecked(True)
            self._show_figures()
            if not control.isSliderDown():
                self._apply()
            elif not self._dragging.isActive():
                self._dragging.start()

        control.valueChanged.connect(follow)
        control.sliderReleased.connect(self._apply)
        self._percents[control].setFixedWidth(self.fontMetrics().horizontalAdvance("99% "))
        self._percents[control].setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        return row(box, control, self._percents[control])

    def _apply(self) -> None:
        self._dragging.stop()
        settings = self._state.session.settings
        if self._decision != settings.decision:
            self._state.set_settings(replace(settings, decision=self._decision))
        self._refresh()

    def _refresh(self) -> None:
        state, shown = self._state, self._state.learner.live_map
        live_map = shown if isinstance(shown, LiveMap) else None
        known = live_map.model.classifier.codes.tolist() if live_map else []
        target = state.session.settings.decision.target
        self.setEnabled(live_map is not None)
        self.target.show_classes(
            [entry for entry in state.session.classes if entry.code in known], target or self.target.code
        )
        if not self._dragging.isActive():
            with QSignalBlocker(self.has_threshold):
                self.has_threshold.setChecked(target in known)
        is_wanted = self.shows_probability.isChecked() and state.step.current is WorkStep.FINISH
        self._layer.show_class(live_map, self.target.code if is_wanted else None)
        self._ramp.setVisible(is_wanted)
        if state.step.current is WorkStep.FINISH:
            self._show_figures()

    def _show_figures(self) -> None:
        model, target = self._state.areas, self.target.code
        for control, box in ((self.threshold, self.has_threshold), (self.floor, self.has_floor)):
            self._percents[control].setText(f"{control.value()}%" if box.isChecked() else tr("Off"))
        if model.census is None or target is None:
            self.target_area.setText(" ")
            self.unclassified_area.setText(" ")
            return
        areas = model.by_code
        if areas is None or self._decision != self._state.session.settings.decision:
            areas = model.census.areas(self._decision, self._state.session.edits)

        def amount(code: int) -> str:
            share = tr("{share:.1%} of the map", share=areas[code] / areas.sum())
            return (
                f"{model.text(areas[code])} · {share}" if model.census and model.census.in_hectares else share
            )

        self.target_area.setText(tr("Mapped: {amount}", amount=amount(target)))
        self.unclassified_area.setText(
            tr("Unclassified: {amount}", amount=amount(NO_CLASS))
            if self.has_floor.isChecked()
            else tr("Every pixel gets a class.")
        )


def _ramp() -> QWidget:
    stops = ", ".join(f"stop:{place / (len(RAMP) - 1)} {colour}" for place, colour in enumerate(RAMP))
    colours = label()
    colours.setStyleSheet(f"background: qlineargradient(x1:0, x2:1, {stops})")
    colours.setFixedHeight(8)
    layout = row(label("0%", muted=True, scale=SMALL), colours, label("100%", muted=True, scale=SMALL))
    layout.setStretch(1, 1)
    return panel(layout)
