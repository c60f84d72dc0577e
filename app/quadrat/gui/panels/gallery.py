"""The round's questions as close-ups, grouped by the model's guess, to confirm several at once."""

from collections import defaultdict
from functools import partial

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from quadrat.arrays import Array
from quadrat.gui.map.layers import Layers
from quadrat.gui.map.spans import Spans
from quadrat.gui.panels.close_up import CloseUp
from quadrat.gui.panels.lazy_panel import LazyPanel
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import (
    GAP,
    MARGIN,
    STRETCH,
    TIGHT,
    button,
    caption,
    check_box,
    column,
    note,
    scrolling,
    styled,
    swatch,
    tooltip,
)
from quadrat.legend import MapClass
from quadrat.messages import tr

_SMALLEST, _LARGEST = 96, 300
_SCROLL_BAR = 12

Card = tuple[CloseUp, QCheckBox]


class Gallery(LazyPanel):
    def __init__(self, state: ProjectState, layers: Layers) -> None:
        super().__init__(state)
        self._layers, self._span = layers, Spans.suiting(state.session.scene).between
        self._sheet = QWidget()
        self._area = scrolling(self._sheet)
        self._hint = note()
        self.setLayout(column(self._hint, self._area, spacing=GAP))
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

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _show_groups(self, questions: list[int], guesses: Array) -> None:
        self._hint.setText(tr("Untick those that are something else, then confirm the rest of the group."))
        groups = defaultdict(list)
        for pixel, code in zip(questions, guesses.tolist(), strict=True):
            groups[code].append(pixel)
        # The button that was just clicked is among the old widgets, so they must outlive this call.
        self._area.takeWidget().deleteLater()
        self._sheet, self.buttons, self.cards = styled(QWidget(), "clear"), {}, {}
        guessed = [entry for entry in self.state.session.classes if entry.code in groups]
        for entry in sorted(guessed, key=lambda entry: -len(groups[entry.code])):
            self._add_group(entry, groups[entry.code])
        self._area.setWidget(self._sheet)
        self._arrange()

    def _add_group(self, entry: MapClass, pixels: list[int]) -> None:
        cards = self.cards[entry.code] = []
        for pixel in pixels:
            viewer = f"gallery {self.state.question.waiting.index(pixel)}"
            close_up = CloseUp(self._layers, self.state.session.scene.grid.window, viewer, self._span)
            close_up.setParent(self._sheet)
            close_up.show_pixel(pixel)
            box = check_box("", pixel not in self._unticked)
            box.setAccessibleName(tr("This pixel is {name}", name=entry.name))
            box.toggled.connect(partial(self._tick, pixel))
            close_up.clicked.connect(box.toggle)
            close_up.setLayout(column(box, STRETCH, margin=TIGHT))
            cards.append((close_up, box))
        confirm = self.buttons[entry.code] = styled(button("", partial(self._confirm, entry.code)), "keyed")
        confirm.setParent(self._sheet)
        confirm.setIcon(swatch(entry.colour))
        confirm.setAccessibleName(tr("Confirm {name}", name=entry.name))
        confirm.setToolTip(tooltip(confirm.accessibleName()))

    def _arrange(self) -> None:
        """With the largest pictures that let all be seen at once."""
        width = self._area.width() - _SCROLL_BAR
        most = max((width + GAP) // (_SMALLEST + GAP), 1)
        for across in range(min(-(-width // _LARGEST), most), most + 1):
            places, height = self._places(max(across, 1), width)
            if height <= self._area.height():
                break
        for widget, place in places.items():
            widget.setGeometry(place)
        self._sheet.setMinimumHeight(height)
        for code, confirm in self.buttons.items():
            metrics, room, text = confirm.fontMetrics(), confirm.width() - 44, confirm.accessibleName()
            if metrics.horizontalAdvance(text) > room and (entry := self.state.session.class_of(code)):
                text = metrics.elidedText(entry.name, Qt.TextElideMode.ElideMiddle, room)
            confirm.setText(caption(text))

    def _places(self, across: int, width: int) -> tuple[dict[QWidget, QRect], int]:
        """Groups follow each other like words in lines, each with its button under its pictures."""
        places: dict[QWidget, QRect] = {}
        pitch = (width + GAP) // across
        taken = top = bottom = 0
        for code, cards in self.cards.items():
            columns = min(len(cards), across)
            if taken + columns > across:
                taken, top = 0, bottom + MARGIN
            for position, (close_up, _) in enumerate(cards):
                down, along = divmod(position, columns)
                places[close_up] = QRect(
                    (taken + along) * pitch, top + down * pitch, pitch - GAP, pitch - GAP
                )
            confirm, under = self.buttons[code], top + -(-len(cards) // columns) * pitch - TIGHT
            places[confirm] = QRect(taken * pitch, under, columns * pitch - GAP, confirm.sizeHint().height())
            taken, bottom = taken + columns, max(bottom, places[confirm].bottom() + 1)
        return places, bottom

    def _tick(self, pixel: int, ticked: bool) -> None:
        self._unticked = self._unticked - {pixel} if ticked else self._unticked | {pixel}

    def _confirm(self, code: int) -> None:
        """Nothing is accepted unseen: a close-up that is out of sight or still loading stays a question."""
        seen = [close_up.pixel for close_up, box in self.cards[code] if box.isChecked() and close_up.was_seen]
        if pixels := [pixel for pixel in self.state.question.waiting if pixel in seen]:
            self.state.answer_all(pixels, [code] * len(pixels))
