"""Answering: what may be answered, what Enter would say, and the words and buttons that go with that."""

import time
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from quadrat.arrays import Mask
from quadrat.features.samples import Samples
from quadrat.gui.actions import Actions
from quadrat.gui.dialogs.classes import FindClassDialog
from quadrat.gui.dialogs.dialog import NameDialog
from quadrat.gui.jobs import JobQueue
from quadrat.gui.map.map_panel import MapPanel
from quadrat.gui.panels.parcel_words import parcel_question, picked_parcel_words
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.state.question import has_been_read
from quadrat.gui.state.review import Review
from quadrat.gui.widgets import CommandButton, button, panel, row, yielding
from quadrat.io.exports.map_writer import OVERRULED_CONFIDENCE
from quadrat.labels import ERASED, Role
from quadrat.legend import NO_CLASS
from quadrat.messages import paragraph, tr
from quadrat.project.history import StepSource
from quadrat.workflow.session.finishing import add_the_rest, offered_rest


class Guess(NamedTuple):
    code: int
    confidence: int


class Answering(QObject):
    changed = Signal()
    """The words, or the class that is marked."""
    spectrum_read = Signal(object)
    """That of the pixel in question, or None."""

    def __init__(self, state: ProjectState, actions: Actions, map_panel: MapPanel) -> None:
        super().__init__(state)
        self._state, self._map_panel, self.reading = state, map_panel, JobQueue(state)
        self.review, self._guessing, self._is_revealed = Review(state), JobQueue(state), False
        self._shown_guess: Guess | None = None
        self._guessed_at = 0.0
        """When the class of the guess appeared."""
        self._replaces_a_read_guess = False
        self._is_valid: bool | None = None
        self._bind(actions)
        state.question.moved.connect(self._follow_focus)
        state.learner.map_changed.connect(self._ask_model)
        for signal in (
            state.changed,
            state.learner.learning.changed,
            map_panel.tool_changed,
            map_panel.words_changed,
        ):
            signal.connect(self.changed)

    @property
    def words(self) -> tuple[str, str]:
        """A title and a hint."""
        if self.review.pixel is not None:
            return self.review.words
        return self._map_panel.tool.words() if self._map_panel.is_painting else self._words()

    @property
    def place(self) -> tuple[int, int] | None:
        """The open question's number, and how many its round or sample has."""
        state, pixel = self._state, self._state.question.focus
        if pixel is None or pixel not in state.question.waiting:
            return None
        if state.step.is_blind:
            total = len(state.session.validation_pixels)
            return total - len(state.question.waiting) + 1, total
        sheet = state.question.sheet
        batch = list(sheet) if pixel in sheet else state.rounds.place_of(pixel)[1]
        return batch.index(pixel) + 1, len(batch)

    @property
    def is_aside(self) -> bool:
        """The analyst has left the questions, for pixels or a tool of their own choice."""
        question = self._state.question
        return question.picked is not None or bool(question.selected) or self._map_panel.is_painting

    @property
    def marked(self) -> int | None:
        """The class that the tool draws, that Enter would give, or that was given in validation."""
        if self.review.pixel is not None:
            return self.review.answer
        if self._map_panel.is_painting:
            return self._map_panel.paint_class
        return self._suggested() if self._state.step.takes_answers else None

    @property
    def _is_question(self) -> bool:
        question = self._state.question
        return question.focus in question.waiting or bool(question.selected)

    @property
    def _can_answer(self) -> bool:
        state = self._state
        is_usable = self._is_valid or self._is_question
        is_open = state.step.takes_answers and not self._map_panel.is_painting
        return is_open and state.question.focus is not None and is_usable

    @property
    def _guess(self) -> Guess | None:
        guess = None if self._state.step.hides_map else self._shown_guess
        return guess if guess and self._state.session.class_of(guess.code) else None

    @property
    def has_truth(self) -> bool:
        return len(self._state.session.labels(Role.TRUTH)) > 0

    def _bind(self, actions: Actions) -> None:
        state = self._state
        actions.bind(
            lambda: state.step.takes_answers or self._map_panel.is_painting, new_class=self._new_class
        )
        actions.bind(
            lambda: state.session.classes,
            find_class=lambda: FindClassDialog(
                self._map_panel, tr("Find a class"), state.session.classes, self.choose
            ),
        )
        actions.bind(
            lambda: self._can_answer and self._is_question,
            cant_tell=lambda: state.answer(NO_CLASS),
        )
        actions.bind(
            lambda: (
                state.step.takes_answers
                and state.question.picked is not None
                and state.session.labels().holds(state.question.picked)
            ),
            erase=lambda: state.answer(ERASED),
        )
        actions.bind(
            lambda: self.has_truth and state.step.takes_answers and state.question.focus is not None,
            reveal=self._reveal,
        )
        actions.bind(lambda: self.has_truth and state.question.waiting, truth_round=self._let_truth_answer)

    def choose(self, code: int) -> None:
        if (rest := offered_rest(self._state.session)) and rest.code == code:
            code = add_the_rest(self._state.session).code
            self._state.edited()
        if self.review.pixel is not None:
            self.review.correct(code)
        elif self._map_panel.is_painting:
            self._map_panel.set_paint_class(code)
        elif self._can_answer:
            self._state.answer(code)
        elif not self._state.step.takes_answers:
            self._state.said.emit(tr("To give a pixel a class, go to Label."))

    def accept(self) -> None:
        state = self._state
        if not self._can_answer:
            return
        if len(state.question.selected) > 1:
            self.confirm(state.question.selected)
        elif (code := self._suggested()) is None:
            return
        elif self._is_from_model and self._replaces_a_read_guess and not has_been_read(self._guessed_at):
            state.said.emit(tr("The guess has just changed. Press Enter again to accept the new one."))
        else:
            state.answer(code)

    def confirm(self, pixels: Sequence[int]) -> None:
        """Gives each of these cards of the Gallery the guess that is printed on it, if it has no answer."""
        question = self._state.question
        open_pixels = (pixel for pixel in pixels if pixel in question.waiting)
        self._state.answer_seen({pixel: code for pixel in open_pixels if (code := question.sheet.get(pixel))})

    @property
    def _is_from_model(self) -> bool:
        """Whether Enter gives the present model's guess, and not the truth or the guess on a card."""
        return not self._is_revealed and self._state.question.focus not in self._state.question.sheet

    def _suggested(self) -> int | None:
        state = self._state
        if len(state.question.selected) > 1:
            return None
        if self._is_revealed and state.question.focus is not None:
            truth = int(state.rounds.truth_at([state.question.focus])[0])
            return truth if truth != NO_CLASS or state.question.focus in state.question.waiting else None
        if (pixel := state.question.focus) in state.question.sheet:
            return state.question.sheet[pixel] or None if pixel in state.question.waiting else None
        return self._guess.code if self._guess else None

    def _new_class(self) -> None:
        state, asked_about = self._state, self._state.question.focus

        def add(name: str) -> None:
            code = state.session.add_class(name, state.step.role).code
            state.edited()
            # A question that came up while the name was being typed has not been seen.
            if state.question.focus == asked_about or self._map_panel.is_painting:
                self.choose(code)

        NameDialog(self._map_panel, tr("New class"), tr("Name of the class:"), add)

    def _reveal(self) -> None:
        self._is_revealed = True
        self.changed.emit()

    def _let_truth_answer(self) -> None:
        state = self._state
        state.answer_all(
            state.question.waiting, state.rounds.truth_at(state.question.waiting).tolist(), StepSource.TRUTH
        )

    def _follow_focus(self) -> None:
        state, pixel = self._state, self._state.question.focus
        self._is_revealed, self._is_valid, self._shown_guess = False, None, None
        self.spectrum_read.emit(None)
        if pixel is None:
            self.reading.cancel()
        else:
            store = state.rounds.loop.features.store
            self.reading.replace("", partial(store.at, np.array([pixel]), ()), self._show_spectrum)
        self._ask_model()
        self.changed.emit()

    def _ask_model(self) -> None:
        question, live_map = self._state.question, self._state.learner.live_map
        if (pixel := question.focus) is None or live_map is None or self._state.step.is_blind:
            self._guessing.cancel()
        else:
            self._guessing.replace("", lambda _progress: Guess(*live_map.at(pixel)), self._show_guess)

    def _show_guess(self, guess: Guess) -> None:
        if self._shown_guess is None or guess.code != self._shown_guess.code:
            self._replaces_a_read_guess = self._shown_guess is not None and (
                self._replaces_a_read_guess or has_been_read(self._guessed_at)
            )
            self._guessed_at = time.monotonic()
        self._shown_guess = guess
        self.changed.emit()

    def _show_spectrum(self, found: tuple[Samples, Mask]) -> None:
        samples, valid = found
        self._is_valid = bool(valid[0])
        self.spectrum_read.emit(samples.spectra[0] if self._is_valid else None)
        self.changed.emit()

    def _words(self) -> tuple[str, str]:
        state, pixel = self._state, self._state.question.focus
        if pixel is None:
            return self._idle_words()
        if (count := len(state.question.selected)) > 1:
            return tr("{count} close-ups selected", count=count), tr(
                "Choose a class for all of them. Enter confirms the guess on each."
            )
        has_parcels = state.session.scene.parcels is not None
        if place := self.place:
            if state.step.is_blind:
                title = tr("Validation {number} of {total}", number=place[0], total=place[1])
                hidden = tr("What is this pixel? The map is hidden, so that it cannot sway you.")
                if state.session.sample and state.session.sample.frame.of_parcels:
                    hidden = tr("What is this parcel? The map is hidden, so that it cannot sway you.")
                return title, self._suggestion() or hidden
            title = tr("Question {number} of {total}", number=place[0], total=place[1])
            asked = parcel_question(state, pixel) if has_parcels else tr("What is the outlined pixel?")
            if not state.session.classes:
                if has_parcels:
                    return title, asked + "\n" + tr("Press N and name its class.")
                return title, tr("What is the outlined pixel? Press N and name its class.")
            if offered_rest(state.session) and not self._is_revealed:
                return title, tr(
                    "Is this {name}, or something else? To map more classes than one, press N.",
                    name=state.session.classes[0].name,
                )
            return title, asked + "\n" + self._suggestion()
        if has_parcels and not len(state.question.region):
            return picked_parcel_words(state, pixel, self._suggestion())
        title = str(state.session.scene.grid.place_of(pixel))
        if size := len(state.question.region):
            title = tr("A region of {size:,} pixels", size=size)
        if self._is_valid is False:
            return title, tr(
                "This pixel has no data, is masked or is outside the area, so it takes no label."
            )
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
        if not self._is_from_model:
            entry = session.class_of(self._suggested() or NO_CLASS)
            return tr("Enter accepts {name}.", name=entry.name) if entry else ""
        if (guess := self._guess) and (entry := session.class_of(guess.code)):
            if guess.confidence == OVERRULED_CONFIDENCE:
                return tr("Enter accepts the class that clean-up gave it: {name}.", name=entry.name)
            return tr(
                "Enter accepts {name} ({confidence}%).",
                name=entry.name,
                confidence=guess.confidence,
            )
        return ""

    def _idle_words(self) -> tuple[str, str]:
        state = self._state
        if reason := state.learner.stop_reason:
            return tr("The rounds have stopped"), paragraph(
                reason, tr("Next, validate the map or export it.")
            )
        if state.learner.learning.busy:
            is_first = state.rounds.result is None
            looking = tr(
                "Quadrat is studying the imagery. Meanwhile you can look around, or add your classes."
            )
            return tr("Choosing questions…"), looking if is_first else ""
        if state.learner.is_dry and state.session.scene.parcels:
            return tr("Nothing is left to ask"), tr(
                "Every parcel is answered or agrees with its declaration."
            )
        if state.learner.is_dry:
            return tr("Nothing is left to ask"), tr(
                "Every pixel has an answer. Next, import a reference set from the File menu, or export."
            )
        return tr("Paused"), tr("Press F5 for new questions.")


class AnswerButtons(QWidget):
    """The answers that are no class. It keeps its height, so the classes never move under the pointer."""

    def __init__(self, state: ProjectState, actions: Actions, answering: Answering) -> None:
        super().__init__()
        self._state = state
        self._cant_tell, self._erase = CommandButton(actions["cant_tell"]), CommandButton(actions["erase"])
        self._go_on = button(tr("Go on asking"), state.go_on_past_stop)
        first = panel(row(self._cant_tell, self._erase, self._go_on))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(6)
        names = ("new_class", "reveal", "truth_round") if answering.has_truth else ("new_class",)
        for position, widget in enumerate((first, *(CommandButton(actions[name]) for name in names))):
            grid.addWidget(yielding(widget), *divmod(position, 2))
        state.changed.connect(self._refresh)

    def _refresh(self) -> None:
        state = self._state
        if state.question.picked is not None and state.question.picked not in state.question.waiting:
            shown: QWidget = self._erase
        elif state.question.focus is None and state.learner.stop_reason:
            shown = self._go_on
        else:
            shown = self._cant_tell
        for each in (self._cant_tell, self._erase, self._go_on):
            each.setVisible(each is shown)
