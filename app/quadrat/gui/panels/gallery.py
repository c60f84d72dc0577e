"""The round's questions as close-ups, grouped by the model's guess, to confirm several at once."""

from collections import defaultdict
from functools import partial

import numpy as np
from PySide6.QtWidgets import QCheckBox, QFrame, QPushButton

from quadrat.arrays import Array
from quadrat.gui.map.map_panel import MapPanel
from quadrat.gui.panels.close_up import CloseUp
from quadrat.gui.panels.lazy_panel import LazyPanel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import STRETCH, button, check_box, column, label, panel, row, scrolling, swatch
from quadrat.legend import MapClass
from quadrat.messages import tr

_SIDE = 84
Card = tuple[CloseUp, QCheckBox]


class Gallery(LazyPanel):
    def __init__(self, state: ProjectState, map_panel: MapPanel) -> None:
        super().__init__(state)
        self._layers = map_panel.layers
        self._area = scrolling(label())
        self._hint = label(muted=True)
        self._hint.setMinimumWidth(1)
        self.setLayout(column(self._hint, self._area, margin=4))
        self._shown: object = None
        self._unticked: set[int] = set()
        self.buttons: dict[int, QPushButton] = {}
        self.cards: dict[int, list[Card]] = {}
        for signal in (state.changed, state.learner.map_changed):
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        state, live_map = self.state, self.state.learner.live_map
        questions = [] if state.step.is_blind else state.question.waiting
        if self._shown == (shown := (questions, live_map, state.session.classes)):
            return
        self._shown = shown
        self._unticked &= set(questions)
        self._show_groups([], np.empty(0))
        if questions and live_map:
            work = partial(live_map.codes_at, np.array(questions))
            self.queue.replace("", work, partial(self._show_groups, questions))
        else:
            self.queue.cancel()
            self._hint.setText(
                tr("Once there is a model, each round's questions appear here, grouped by its guess.")
            )

    def _show_groups(self, questions: list[int], guesses: Array) -> None:
        self._hint.setText(tr("Untick those that are something else, then confirm the rest of the group."))
        groups = defaultdict(list)
        for pixel, code in zip(questions, guesses.tolist(), strict=True):
            groups[code].append(pixel)
        self.buttons, self.cards = {}, {}
        frames = [
            self._group(entry, groups[entry.code])
            for entry in self.state.session.classes
            if entry.code in groups
        ]
        # The button that was just clicked is among the old widgets, so they must outlive this call.
        self._area.takeWidget().deleteLater()
        self._area.setWidget(panel(column(row(*frames, STRETCH), STRETCH)))

    def _group(self, entry: MapClass, pixels: list[int]) -> QFrame:
        cards = self.cards[entry.code] = []
        for pixel in pixels:
            viewer = f"gallery {self.state.question.waiting.index(pixel)}"
            close_up = CloseUp(self._layers, self.state.session.scene.grid.window, viewer, scale=5)
            close_up.setFixedSize(_SIDE, _SIDE)
            close_up.show_pixel(pixel)
            box = check_box("", pixel not in self._unticked)
            box.setAccessibleName(tr("This pixel is {name}", name=entry.name))
            box.toggled.connect(partial(self._tick, pixel))
            close_up.setLayout(column(box, STRETCH, margin=3))
            cards.append((close_up, box))
        confirm = self.buttons[entry.code] = button(
            tr("Confirm {name}", name=entry.name), partial(self._confirm, entry.code)
        )
        confirm.setIcon(swatch(entry.colour))
        frame = QFrame(frameShape=QFrame.Shape.StyledPanel)
        frame.setLayout(
            column(row(*(close_up for close_up, _ in cards), STRETCH), row(confirm, STRETCH), margin=4)
        )
        return frame

    def _tick(self, pixel: int, ticked: bool) -> None:
        self._unticked = self._unticked - {pixel} if ticked else self._unticked | {pixel}

    def _confirm(self, code: int) -> None:
        """Nothing is accepted unseen: a close-up that is out of sight or still loading stays a question."""
        seen = [close_up.pixel for close_up, box in self.cards[code] if box.isChecked() and close_up.was_seen]
        if pixels := [pixel for pixel in self.state.question.waiting if pixel in seen]:
            self.state.answer_all(pixels, [code] * len(pixels))
