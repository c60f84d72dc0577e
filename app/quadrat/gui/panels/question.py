"""The question: a close-up, a spectrum, and the answers."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from quadrat.arrays import Array
from quadrat.gui.actions import Actions
from quadrat.gui.dialogs.classes import FindClassDialog
from quadrat.gui.dialogs.dialog import NameDialog
from quadrat.gui.jobs import JobQueue
from quadrat.gui.map.map_panel import MapPanel
from quadrat.gui.panels.class_buttons import ClassButtons
from quadrat.gui.panels.close_up import CloseUp
from quadrat.gui.panels.spectrum import SpectrumPlot
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import action_button, button, column, heading, label, panel, row, scrolling
from quadrat.io.exports.map_writer import OVERRULED_CONFIDENCE
from quadrat.labels import ERASED, Role
from quadrat.legend import NO_CLASS
from quadrat.messages import paragraph, tr
from quadrat.project.history import StepSource


class Guess(NamedTuple):
    code: int
    confidence: int


class QuestionPanel(QWidget):
    def __init__(self, state: ProjectState, actions: Actions, map_panel: MapPanel) -> None:
        super().__init__()
        self._state, self._map_panel, self.reading = state, map_panel, JobQueue(state)
        scene = state.session.scene
        self.title, self.hint = heading(scale=1.25), label(wrap=True)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        # Of a fixed height, so that the answers never move under the pointer.
        self.hint.setFixedHeight(3 * self.fontMetrics().lineSpacing())
        self.hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.close_up = CloseUp(map_panel.layers, scene.grid.window, "close-up")
        self.close_up.setMinimumHeight(110)
        self.close_up.setVisible(not scene.is_table)
        self.spectrum = SpectrumPlot(scene)
        self.spectrum.setMinimumHeight(110)
        self.class_buttons = ClassButtons()
        self._answers = scrolling(self.class_buttons)
        self._go_on = button(tr("Go on asking"), state.go_on_past_stop)
        self._practice = panel(row(action_button(actions["reveal"]), action_button(actions["truth_round"])))
        self._picked = panel(row(action_button(actions["erase"]), action_button(actions["escape"])))
        cant_tell, new_class = (
            button(tr("Space  Can't tell"), actions["cant_tell"].trigger),
            button(tr("N  New class…"), actions["new_class"].trigger),
        )
        actions["cant_tell"].enabledChanged.connect(cant_tell.setEnabled)
        cant_tell.setEnabled(actions["cant_tell"].isEnabled())
        layout = column(self.title, self.hint, self.close_up, self.spectrum, self._answers, margin=8)
        for item in (panel(row(cant_tell, new_class)), self._go_on, self._practice, self._picked):
            layout.addWidget(item)
        layout.setStretch(2, 5)
        layout.setStretch(3, 4)
        layout.setSpacing(5)
        self.setLayout(layout)
        self._cant_tell, self._new = cant_tell, new_class
        self._is_revealed = False
        self._shown_guess: Guess | None = None
        self._is_valid: bool | None = None
        self._shown_means: object = None
        self._bind(actions)
        self.class_buttons.chosen.connect(self._choose)
        state.question.moved.connect(self._follow_focus)
        for signal in (state.changed, state.learner.learning.changed, map_panel.tool_changed):
            signal.connect(self._refresh)
        map_panel.layers.changed.connect(self._show_words)

    @property
    def _can_answer(self) -> bool:
        state = self._state
        is_usable = self._is_valid or state.question.focus in state.question.waiting
        return state.question.focus is not None and is_usable and not self._map_panel.is_painting

    @property
    def _guess(self) -> Guess | None:
        """Once shown it stays, or a map that arrived just before Enter would change the answer."""
        state = self._state
        found = None if state.question.focus is None else self._map_panel.class_at(state.question.focus)
        if found and not (self._shown_guess and state.question.picked is None):
            self._shown_guess = Guess(*found)
        guess = None if state.step.is_blind else self._shown_guess
        return guess if guess and state.session.class_of(guess.code) else None

    @property
    def _has_truth(self) -> bool:
        return len(self._state.session.labels(Role.TRUTH)) > 0

    def _bind(self, actions: Actions) -> None:
        state = self._state
        actions.bind(new_class=self._new_class, accept=self._accept)
        actions.bind(
            lambda: state.session.classes,
            find_class=lambda: FindClassDialog(self, tr("Find a class"), state.session.classes, self._choose),
        )
        actions.bind(
            lambda: self._can_answer and state.question.focus in state.question.waiting,
            cant_tell=lambda: state.answer(NO_CLASS),
        )
        actions.bind(
            lambda: state.question.picked is not None and state.session.labels().holds(state.question.picked),
            erase=lambda: state.answer(ERASED),
        )
        actions.bind(lambda: self._has_truth and state.question.focus is not None, reveal=self._reveal)
        actions.bind(lambda: self._has_truth and state.question.waiting, truth_round=self._let_truth_answer)

    def _choose(self, code: int) -> None:
        if self._map_panel.is_painting:
            self._map_panel.set_paint_class(code)
        elif self._can_answer:
            self._state.answer(code)
        self._refresh()

    def _accept(self) -> None:
        if (
            not self._map_panel.finish_shape()
            and self._can_answer
            and (code := self._suggested()) is not None
        ):
            self._state.answer(code)

    def _suggested(self) -> int | None:
        state = self._state
        if self._is_revealed and state.question.focus is not None:
            truth = int(state.rounds.truth_at([state.question.focus])[0])
            return truth if truth != NO_CLASS or state.question.focus in state.question.waiting else None
        return self._guess.code if self._guess else None

    def _new_class(self) -> None:
        state, asked_about = self._state, self._state.question.focus

        def add(name: str) -> None:
            code = state.session.add_class(name, state.step.role).code
            state.edited()
            # A question that came up while the name was being typed has not been seen.
            if state.question.focus == asked_about or self._map_panel.is_painting:
                self._choose(code)

        NameDialog(self, tr("New class"), tr("Name of the class:"), add)

    def _reveal(self) -> None:
        self._is_revealed = True
        self._show_words()

    def _let_truth_answer(self) -> None:
        state = self._state
        state.answer_all(
            state.question.waiting, state.rounds.truth_at(state.question.waiting).tolist(), StepSource.TRUTH
        )

    def _follow_focus(self) -> None:
        state, pixel = self._state, self._state.question.focus
        self._is_revealed, self._is_valid, self._shown_guess = False, None, None
        self.close_up.show_pixel(pixel)
        self.spectrum.show_pixel(None)
        if pixel is None:
            self.reading.cancel()
        else:
            scene = state.session.scene
            self.reading.replace(
                "", lambda _progress: scene.read_pixels(np.array([pixel])), self._show_spectrum
            )
        self._show_words()

    def _show_spectrum(self, found: tuple[Array, Array, Array]) -> None:
        _, values, valid = found
        self._is_valid = bool(valid[0])
        self.spectrum.show_pixel(values[0] if self._is_valid else None)
        self._show_words()

    def _refresh(self) -> None:
        state, classes = self._state, self._state.session.classes
        self.class_buttons.show_classes(classes)
        for earlier, later in pairwise((*self.class_buttons.buttons.values(), self._cant_tell, self._new)):
            self.setTabOrder(earlier, later)
        self._answers.setFixedHeight(min(self.class_buttons.full_height, max(self.height() * 2 // 5, 120)))
        self._picked.setVisible(state.question.picked is not None)
        is_stopped = (
            state.question.focus is None
            and state.learner.stop_reason is not None
            and not state.step.is_validating
        )
        self.class_buttons.setEnabled(
            state.question.focus is not None or state.learner.learning.busy or self._map_panel.is_painting
        )
        self._go_on.setVisible(is_stopped)
        self._practice.setVisible(self._has_truth and state.question.picked is None and not is_stopped)
        training = None if state.step.is_blind else state.learner.training
        if self._shown_means != (shown := (id(training), classes)):
            self._shown_means = shown
            means = training.class_means if training else {}
            self.spectrum.show_means(
                [(entry.colour, means[entry.code]) for entry in classes if entry.code in means]
            )
        self._show_words()

    def _show_words(self) -> None:
        painting = self._map_panel.is_painting
        title, hint = self._map_panel.tool_words() if painting else self._words()
        self.title.setText(title)
        self.hint.setText(hint)
        self.class_buttons.mark(
            self._map_panel.paint_class if painting else self._suggested() if self._is_revealed else None
        )

    def _words(self) -> tuple[str, str]:
        state, pixel = self._state, self._state.question.focus
        if pixel is None:
            return self._idle_words()
        if state.step.is_blind:
            total = len(state.session.validation_pixels)
            title = tr(
                "Validation {number} of {total}", number=total - len(state.question.waiting) + 1, total=total
            )
            return title, self._suggestion() or tr(
                "What is this pixel? The map is hidden, so that it cannot sway you."
            )
        if pixel in state.question.waiting:
            _, batch = state.rounds.place_of(pixel)
            title = tr("Question {number} of {total}", number=batch.index(pixel) + 1, total=len(batch))
            if not state.session.classes:
                return title, tr("What is the outlined pixel? Press N and name its class.")
            return title, tr("What is the outlined pixel?") + "\n" + self._suggestion()
        row_number, column_number = divmod(pixel, state.session.scene.grid.width)
        title = tr("Row {row}, column {column}", row=row_number, column=column_number)
        if size := len(state.question.region):
            title = tr("A region of {size:,} pixels", size=size)
        if self._is_valid is False:
            return title, tr("This pixel has no data or is masked, so it cannot be labelled.")
        own = state.session.class_of(int(state.session.labels().codes_at(pixel)))
        said = tr("Labelled as {name}.", name=own.name) if own else tr("Choose a class to label it.")
        return title, f"{said}\n{self._suggestion()}"

    def _suggestion(self) -> str:
        session = self._state.session
        if self._is_revealed:
            truth = session.class_of(self._suggested() or NO_CLASS)
            return (
                tr("The truth is {name}.", name=truth.name)
                if truth
                else tr("The truth does not cover this pixel.")
            )
        if (guess := self._guess) and (entry := session.class_of(guess.code)):
            if guess.confidence == OVERRULED_CONFIDENCE:
                return tr("Enter accepts the class that clean-up gave it: {name}.", name=entry.name)
            return tr(
                "Enter accepts the guess: {name}, {confidence}%.",
                name=entry.name,
                confidence=guess.confidence,
            )
        return ""

    def _idle_words(self) -> tuple[str, str]:
        state = self._state
        if state.step.is_validating:
            return tr("Validation is complete"), tr(
                "The estimates are under the map. Export writes the report."
            )
        if reason := state.learner.stop_reason:
            return tr("The rounds have stopped"), paragraph(
                reason, tr("Next, validate the map or export it.")
            )
        if state.learner.learning.busy:
            return tr("Choosing questions…"), ""
        if state.learner.is_dry:
            return tr("Nothing is left to ask"), tr(
                "Every pixel has an answer. Next, import a reference set from the File menu, or export."
            )
        return tr("Paused"), tr("Press F5 for new questions.")
