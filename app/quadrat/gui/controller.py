"""The state of an open project as the window sees it, and the background work that keeps it current."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from quadrat.arrays import Array
from quadrat.gui.jobs import Lane
from quadrat.legend import NO_CLASS
from quadrat.messages import Message, tr
from quadrat.progress import Progress
from quadrat.project.history import SetLabels, Source, Step
from quadrat.project.labels import ALONE, Role
from quadrat.workflow.loop.training import Training
from quadrat.workflow.maps.live_map import LiveMap
from quadrat.workflow.reporting.assessment import Accuracy
from quadrat.workflow.session import validating
from quadrat.workflow.session.rounds import Outcome, Rounds
from quadrat.workflow.session.scoring import Score, extend_curve, scoring_job
from quadrat.workflow.session.session import Session
from quadrat.workflow.session.settings import Settings


class Controller(QObject):
    changed = Signal()
    """Classes, labels, questions, settings or the step."""
    focus_moved = Signal()
    map_changed = Signal()
    scored = Signal()
    highlighted = Signal()
    said = Signal(str)
    announced = Signal(str, object)
    """A text that stays, and the buttons to offer with it."""

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self.session, self.rounds = session, Rounds(session)
        self.learning, self.scoring, self.reading_ahead = Lane(self), Lane(self), Lane(self)
        self.reading, self.guessing = Lane(self), Lane(self)
        """For the focused pixel, and for the tab that is on show."""
        self.drawing, self.tasks = Lane(self), Lane(self)
        """In these two, no job gives way to a later one."""
        self.lanes = self.findChildren(Lane)
        self.questions: list[int] = []
        self.focus: int | None = None
        """The pixel that an answer would label."""
        self.picked: int | None = None
        self.picked_region: Array = np.empty(0, np.int64)
        """All the pixels of the picked one's region, if an answer is to go to the whole of it."""
        self.highlights: Array = np.empty(0, np.int64)
        self.live_map: LiveMap | None = None
        self.score: Score | None = None
        self.validated: Accuracy | None = None
        self.is_validating = bool(session.document("validating"))
        self.is_blind = False
        """Validation answers are being given, so nothing on screen may hint at a class."""
        self.is_dry = False
        """No pixel is left to ask about."""
        self._is_asking = False
        self._map_inputs: object = None
        self._waiting: list[Callable[[Outcome], object]] = []
        self.learning.changed.connect(self._note_learning_stopped)

    @property
    def training(self) -> Training | None:
        return self.rounds.outcome.training if self.rounds.outcome else None

    @property
    def accuracy(self) -> Accuracy | None:
        return self.score.accuracy if self.score else None

    @property
    def stop_reason(self) -> Message | None:
        return self.rounds.stop_reason(self.score.toward_target if self.score else None)

    @property
    def unfinished_task(self) -> str | None:
        """The title of an export or the like that is running, or of the training that one waits for."""
        jobs = self.tasks.jobs or (self.learning.jobs if self._waiting else [])
        return jobs[0].title if jobs else None

    def cancel_tasks(self) -> None:
        self._waiting.clear()
        self.tasks.cancel()

    @property
    def role(self) -> Role:
        return Role.VALIDATION if self.is_blind else Role.TRAINING

    def edited(self) -> None:
        """Call after any change to the session. The map follows every label, so it is what Export writes."""
        self.is_dry = False
        self._refresh()
        ask = not (self.is_validating or self.rounds.open_questions or self.stop_reason)
        if ask or self._is_asking or not self.rounds.is_current:
            self._learn(ask)
        else:
            self._show_map()

    def answer(self, code: int) -> None:
        if self.picked is not None and len(self.picked_region):
            self.session.label(self.picked_region, code, Source.REGION)
            self.pick(None)
            self.edited()
        elif self.focus is not None:
            self.answer_all([self.focus], [code])

    def answer_all(
        self, pixels: Sequence[int], codes: Sequence[int], source: Source = Source.QUESTION
    ) -> None:
        if self.is_blind:
            self.session.label(pixels, codes, source, role=Role.VALIDATION)
        else:
            self.rounds.answer(pixels, codes, source)
        self.picked = None
        self.edited()

    def label_region(self, find: Callable[[Progress], Array], code: int) -> None:
        def record(pixels: Array) -> None:
            if not len(pixels):
                self.said.emit(tr("No pixel there has data, so nothing was changed."))
            elif code <= NO_CLASS or self.session.class_of(code):
                before = self.session.labels().codes_at(pixels)
                self.session.label(pixels, code, Source.REGION)
                self.edited()
                if changed := np.count_nonzero((before > NO_CLASS) & (before != code)):
                    self.said.emit(tr("Earlier labels that this changed: {count:,}.", count=changed))

        self.drawing.add(tr("Labelling the region"), find, record)

    def pick(self, pixel: int | None, with_region: bool = False) -> None:
        """Any pixel, in place of the open question; None returns to the question."""
        if not self.is_blind:
            labels = self.session.labels()
            groups = labels.groups[(labels.pixels == pixel) & (labels.groups != ALONE)] if with_region else []
            self.picked, self.picked_region = pixel, labels.pixels[np.isin(labels.groups, groups)]
            self._refresh()

    def highlight(self, pixels: Array) -> None:
        self.highlights = pixels
        self.highlighted.emit()

    def is_in_view(self, step: Step | None) -> bool:
        """Only what the analyst can see may be undone: nothing across the wall, or on another image."""
        session = self.session
        return step is not None and all(
            (change.role is Role.VALIDATION) == self.is_validating
            and (change.scene == session.scene or not session.project.scenes[change.scene].fingerprint)
            for change in step.changes
            if isinstance(change, SetLabels)
        )

    def undo(self) -> None:
        if step := self.session.project.log.last:
            self.session.project.log.undo()
            self._after_history(step)
            self.said.emit(tr("Undone: {step}", step=_step_name(step.source)))

    def redo(self) -> None:
        if step := self.session.project.log.next:
            self.session.project.log.redo()
            self._after_history(None)
            self.said.emit(tr("Redone: {step}", step=_step_name(step.source)))

    def ask_afresh(self) -> None:
        self.rounds.drop_open_questions()
        self.picked = None
        self.edited()

    def set_settings(self, settings: Settings) -> None:
        before = self.session.settings
        self.session.set_settings(settings)
        if settings.loop != before.loop:
            self.rounds.drop_open_questions()
        self.edited()

    def go_on_past_stop(self) -> None:
        settings = self.session.settings
        spent = settings.budget is not None and self.rounds.asked >= settings.budget
        self.set_settings(replace(settings, budget=None) if spent else replace(settings, target=None))

    def set_validating(self, validating_now: bool) -> None:
        self.session.store({"validating": validating_now})
        self.is_validating, self.picked = validating_now, None
        self.edited()

    def when_trained(self, then: Callable[[Outcome], object]) -> None:
        """Calls back once the model has seen every label."""
        if self.rounds.is_current and self.rounds.outcome:
            then(self.rounds.outcome)
        else:
            self._waiting.append(then)
            self._learn(self._is_asking)

    def stop(self) -> None:
        """Ends all background work, but a region that was drawn is still recorded."""
        self.drawing.finish()
        for lane in self.lanes:
            lane.close()

    def _after_history(self, undone: Step | None) -> None:
        self.picked = None
        self.edited()
        match undone:
            case Step(
                Source.CLICK | Source.QUESTION, (SetLabels(self.session.scene, Role.TRAINING, labels),)
            ):
                if len(labels) == 1 and self.focus != labels.pixels[0]:
                    self.pick(int(labels.pixels[0]))

    def _refresh(self) -> None:
        waiting = validating.unanswered(self.session) if self.is_validating else []
        self.is_blind = bool(waiting)
        self.questions = waiting or ([] if self.stop_reason else self.rounds.open_questions)
        if self.is_validating and not waiting:
            self.questions = []
        before, self.focus = (
            self.focus,
            self.picked if self.picked is not None else next(iter(self.questions), None),
        )
        self.changed.emit()
        if self.focus != before:
            self.focus_moved.emit()

    def _learn(self, ask: bool) -> None:
        title = tr("Choosing questions") if ask else tr("Training")
        self.learning.replace(title, self.rounds.job(ask), self._accept)
        self._is_asking = ask

    def _note_learning_stopped(self) -> None:
        if not self.learning.busy:
            self._is_asking = False
            self._waiting.clear()

    def _accept(self, outcome: Outcome) -> None:
        self._is_asking = False
        self.rounds.accept(outcome)
        if outcome.questions is not None:
            self.is_dry = not len(outcome.questions.pixels)
        self._refresh()
        self._show_map()
        if outcome.questions is not None:
            self.reading_ahead.replace("", self.rounds.read_ahead_job(), lambda _nothing: None)
        waiting, self._waiting = self._waiting, []
        for then in waiting:
            self.when_trained(then)

    def _show_map(self) -> None:
        outcome, session = self.rounds.outcome, self.session
        if outcome is None:
            return
        model, inputs = (
            outcome.training.model,
            (outcome.lesson.loop, validating.map_signature(session, outcome)),
        )
        if inputs != self._map_inputs:
            self._map_inputs = inputs
            self.live_map = (
                None
                if model is None
                else LiveMap(outcome.features, model, session.classes, session.settings.cleanup)
            )
            self.map_changed.emit()
        self.scoring.cancel()
        if self.live_map is None:
            self.score = self.validated = None
            self.scored.emit()
            return
        self.scoring.add(
            tr("Checking accuracy"), scoring_job(session, outcome, self.live_map), self._take_score
        )
        evidence = validating.Evidence.of(session, outcome)
        # A changed map has to be computed wherever the sample lies, so that waits until it is asked for.
        if evidence and (self.is_validating or not evidence.map_changed):
            self.scoring.add(tr("Estimating accuracy"), evidence.job(self.live_map), self._take_estimate)
        else:
            self._take_estimate(None)

    def _take_score(self, score: Score) -> None:
        was_stopped = self.stop_reason is not None
        self.score = score
        if not self.rounds.is_partly_answered:
            extend_curve(self.session, score)
        self.scored.emit()
        if was_stopped != (self.stop_reason is not None):
            self.edited()

    def _take_estimate(self, accuracy: Accuracy | None) -> None:
        self.validated = accuracy
        self.scored.emit()


def _step_name(source: Source) -> str:
    names = {
        Source.REGION: tr("a drawn region"),
        Source.IMPORT: tr("an import"),
        Source.CLASSES: tr("a change to the classes"),
    }
    return names.get(source, tr("an answer"))
