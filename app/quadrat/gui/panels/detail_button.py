"""One click from quick detail to fine. Labelling goes on while the networks take their closer look."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import OnceButton, tooltip
from quadrat.messages import tr
from quadrat.workflow.loop.fine_detail import prepare_fine_detail, seconds_for_fine_detail
from quadrat.workflow.loop.scene_features import SceneFeatures


class DetailButton(OnceButton):
    """It shows only where fine detail can be had."""

    def __init__(self, state: ProjectState) -> None:
        super().__init__()
        self._state, self._queue = state, state.learner.refining
        self._timed: SceneFeatures | None = None
        self.seconds: float | None = None
        self.setToolTip(
            tooltip(
                tr("Fine detail gives sharper outlines, and finds smaller things."),
                tr("It is computed once, in the background, while you go on labelling."),
            )
        )
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self._switch)
        state.learner.trained.connect(self._time)
        self._queue.changed.connect(self._show)

    @property
    def _is_fine(self) -> bool:
        return self._state.session.settings.loop.detail == "fine"

    @property
    def _is_preparing(self) -> bool:
        return any(job.then == self._take_features for job in self._queue.jobs)

    def _time(self) -> None:
        loop = self._state.rounds.loop
        if loop.features is not self._timed:
            self._timed = loop.features
            self._queue.add(
                tr("Looking at the whole scene"), lambda _: seconds_for_fine_detail(loop), self._take
            )

    def _take(self, seconds: float | None) -> None:
        self.seconds = seconds
        self._state.changed.emit()

    def _show(self) -> None:
        if self._is_fine:
            self.setText(tr("Back to quick detail"))
        elif self._is_preparing:
            self.setText(tr("Stop preparing fine detail"))
        elif (seconds := self.seconds or 0) < 55:
            self.setText(tr("Fine detail (about {seconds} s)", seconds=5 * math.ceil(seconds / 5)))
        else:
            self.setText(tr("Fine detail (about {minutes:,.0f} min)", minutes=seconds / 60))

    def _switch(self) -> None:
        state = self._state
        if self._is_fine:
            self._use("quick")
        elif self._is_preparing:
            self._queue.cancel()
        else:
            job = partial(prepare_fine_detail, state.rounds.loop, state.session.labels())
            self._queue.add(tr("Preparing fine detail"), job, self._take_features)

    def _take_features(self, features: SceneFeatures) -> None:
        self._state.rounds.prepared = features
        # A map that is being validated must hold still. What was computed is cached for the next click.
        if self._state.session.settings.loop.allows_fine_detail and not self._state.step.is_validating:
            self._use("fine")

    def _use(self, detail: str) -> None:
        settings = self._state.session.settings
        self._state.set_settings(replace(settings, loop=replace(settings.loop, detail=detail)))
        self._show()
