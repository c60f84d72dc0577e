"""The models of an open project, and the analyst's edits that move them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from quadrat.arrays import Array, PixelIndices
from quadrat.gui.jobs import JobQueue
from quadrat.gui.state.areas import AreasModel
from quadrat.gui.state.learner import LearnerModel
from quadrat.gui.state.picture import PictureModel
from quadrat.gui.state.question import QuestionModel
from quadrat.gui.state.step import StepModel, WorkStep
from quadrat.labels import ALONE, Role
from quadrat.legend import NO_CLASS, MapClass
from quadrat.messages import tr
from quadrat.progress import Progress
from quadrat.project.documents import Settings, View
from quadrat.project.history import AddEdit, RemoveEdits, SetGivenMap, SetLabels, Step, StepSource
from quadrat.workflow.session.finishing import offered_rest
from quadrat.workflow.session.session import Session


class ProjectState(QObject):
    """A panel follows the narrowest signal that serves it. Those about the model are on `learner`."""

    changed = Signal()
    """Classes, labels, questions, settings or the step. A new model alone does not count."""
    step_changed = Signal()
    """The step, or whether validation answers are being given blind."""
    classes_changed = Signal()
    """The legend: a class was added, removed, renamed, recoloured or left out."""
    said = Signal(str)
    announced = Signal(str, object)
    """A text that stays, and the buttons to offer with it."""
    relinked = Signal()
    """The analyst has shown where an overlay or another linked file went."""

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self.session, self.step, self.question = session, StepModel(session), QuestionModel(self)
        self.learner = LearnerModel(self, session, self.step)
        self.rounds, self.areas = self.learner.rounds, AreasModel(self, self.learner, self.step)
        self.picture = PictureModel(self, session, self.question)
        self.drawing, self.tasks = JobQueue(self), JobQueue(self)
        """In these two, no job gives way to a later one."""
        self.counting = JobQueue(self)
        self._last_step: object = None
        self._last_classes: object = None
        self._last_round: object = None
        self.learner.trained.connect(self._follow_round)
        self.learner.stop_changed.connect(self.edited)

    @property
    def slow_queues(self) -> tuple[JobQueue, ...]:
        """Those worth a progress bar, the most pressing first."""
        learner = self.learner
        return (
            self.tasks,
            self.drawing,
            learner.learning,
            self.counting,
            learner.refining,
            learner.filling,
            learner.scoring,
        )

    @property
    def class_choices(self) -> tuple[MapClass, ...]:
        """The classes, and "Something else" while labelling with only one."""
        rest = offered_rest(self.session) if self.step.current is WorkStep.LABEL else None
        return (*self.session.classes, rest) if rest else self.session.classes

    @property
    def unfinished_task(self) -> str | None:
        """The title of an export or the like that is running, or of the training that one waits for."""
        jobs = self.tasks.jobs or (self.learner.learning.jobs if self.learner.awaited_by else [])
        return jobs[0].title if jobs else None

    def cancel_tasks(self) -> None:
        self.learner.awaited_by.clear()
        self.tasks.cancel()

    def edited(self) -> None:
        """Call after any change to the session."""
        self.learner.is_dry = False
        self._refresh()
        self.learner.update()

    def answer(self, code: int) -> None:
        question = self.question
        if question.picked is not None and len(question.region):
            self.session.label(question.region, code, StepSource.REGION)
            self.ask_afresh()
        elif len(question.selected) > 1:
            self.answer_seen(dict.fromkeys(question.selected, code))
        elif question.focus is not None:
            self.answer_all([question.focus], [code])

    def answer_seen(self, codes: Mapping[int, int]) -> None:
        """Gives pixels of the Gallery their codes, as one undo step. A card that was not seen gets none."""
        seen = {pixel: code for pixel, code in codes.items() if self.question.was_seen(pixel)}
        if seen:
            self.answer_all(list(seen), list(seen.values()))
        if unseen := len(codes) - len(seen):
            self.said.emit(
                tr("Close-ups left unanswered, since you have not seen them yet: {count}.", count=unseen)
            )

    def offer_sheet(self, sheet: dict[int, int]) -> None:
        """The Gallery's pixels and guesses. It is empty when the Gallery shows no open round."""
        question = self.question
        if sheet != question.sheet:
            question.sheet, question.selected, question.seen_since = sheet, [], {}
            self._refresh()

    def select(self, pixels: Sequence[int]) -> None:
        """Cards of the Gallery, in place of the open question or a picked pixel."""
        self.question.picked = None
        self.question.selected = [pixel for pixel in pixels if pixel in self.question.sheet]
        self._refresh()

    def answer_all(
        self, pixels: Sequence[int], codes: Sequence[int], source: StepSource = StepSource.QUESTION
    ) -> None:
        if self.step.is_blind:
            self.session.label(pixels, codes, source, role=Role.VALIDATION, unsure=self.question.is_unsure)
        else:
            self.rounds.answer(pixels, codes, source)
        self._back_to_question()

    def label_region(
        self, find: Callable[[Progress], Array], code: int, outline: bytes | None = None
    ) -> None:
        """Labels the pixels that `find` returns in the background. `outline` is the drawn shape's WKB."""
        self.drawing.add(
            tr("Labelling the region"), find, lambda pixels: self.record_region(pixels, code, outline)
        )

    def record_region(self, pixels: PixelIndices, code: int, outline: bytes | None) -> None:
        """One undo step. `outline` is the WKB of the shape that was drawn."""
        if not len(pixels):
            self.said.emit(tr("No pixel there has data, so nothing was changed."))
        elif code <= NO_CLASS or self.session.class_of(code):
            before = self.session.labels().codes_at(pixels)
            self.session.label(pixels, code, StepSource.REGION, outline=outline)
            # The open questions were chosen by a model that had not seen this ground.
            self.rounds.drop_open_questions()
            self.edited()
            if changed := np.count_nonzero((before > NO_CLASS) & (before != code)):
                self.said.emit(tr("Earlier labels that this changed: {count:,}.", count=changed))

    def pick(self, pixel: int | None, with_region: bool = False) -> None:
        """Any pixel, in place of the open question; None returns to the question."""
        if not self.step.is_blind:
            labels, parcels = self.session.labels(), self.session.scene.parcels
            if parcels and pixel is not None and not with_region:
                pixel = int(parcels.anchored(np.array([pixel]))[0])
            groups = labels.groups[(labels.pixels == pixel) & (labels.groups != ALONE)] if with_region else []
            self.question.picked, self.question.region = pixel, labels.pixels[np.isin(labels.groups, groups)]
            self.question.selected = []
            self._refresh()

    def is_in_view(self, step: Step | None) -> bool:
        """Only what the analyst can see may be undone: nothing of the other role, or on another image."""
        session = self.session
        if step and step.source in (StepSource.MERGE, StepSource.SETTLE):
            return not self.step.is_validating
        if step and any(
            self.step.is_blind or change.scene_id != session.scene_id
            for change in step.changes
            if isinstance(change, AddEdit | RemoveEdits | SetGivenMap)
        ):
            return False
        return step is not None and all(
            (change.role is Role.VALIDATION) == self.step.is_validating
            and (
                change.scene_id == session.scene_id or not session.project.scenes[change.scene_id].fingerprint
            )
            for change in step.changes
            if isinstance(change, SetLabels)
        )

    def undo(self) -> None:
        if step := self.session.project.log.last:
            self.session.project.log.undo()
            self._back_to_question()
            match step:
                case Step(
                    StepSource.CLICK | StepSource.QUESTION,
                    (SetLabels(self.session.scene_id, Role.TRAINING, labels),),
                ):
                    if len(labels) == 1 and self.question.focus != labels.pixels[0]:
                        self.pick(int(labels.pixels[0]))
            self.said.emit(tr("Undone: {step}", step=_step_name(step.source)))

    def redo(self) -> None:
        if step := self.session.project.log.next:
            self.session.project.log.redo()
            self._back_to_question()
            self.said.emit(tr("Redone: {step}", step=_step_name(step.source)))

    def ask_afresh(self) -> None:
        self.rounds.drop_open_questions()
        self._back_to_question()

    def set_settings(self, settings: Settings) -> None:
        before = self.session.settings
        self.session.project.store(settings)
        if settings.loop != before.loop:
            self.rounds.drop_open_questions()
        self.edited()

    def go_on_past_stop(self) -> None:
        settings = self.session.settings
        spent = settings.budget is not None and self.rounds.asked >= settings.budget
        self.set_settings(replace(settings, budget=None) if spent else replace(settings, target=None))

    def remember_view(self, **choices: Any) -> None:
        self.session.project.store(replace(self.session.project.document(View), **choices))

    def go_to_step(self, step: WorkStep) -> None:
        self.remember_view(step=step.value)
        self.step.current = step
        self.question.highlight(np.empty(0, np.int64))
        self._back_to_question()
        self.areas.update()

    def stop(self) -> None:
        """Ends all background work, but a region that was drawn is still recorded."""
        self.drawing.finish()
        # The Gallery withdraws its sheet when it is hidden, which must start no work after this.
        self.question.sheet = {}
        for queue in self.findChildren(JobQueue):
            queue.close()

    def _back_to_question(self) -> None:
        self.question.picked, self.question.selected = None, []
        self.edited()

    @property
    def _round(self) -> object:
        """What a training can change, apart from the model."""
        return self.rounds.open_questions, self.learner.is_dry, self.learner.stop_reason is None

    def _follow_round(self) -> None:
        if self._round != self._last_round:
            self._refresh()

    def _refresh(self) -> None:
        self.step.refresh()
        is_asking = self.step.current is WorkStep.LABEL and not self.learner.stop_reason
        self.question.set_waiting(self.rounds.open_questions if is_asking else self.step.unanswered)
        self._last_round = self._round
        if (step := (self.step.current, self.step.is_blind)) != self._last_step:
            self._last_step = step
            self.step_changed.emit()
        if self.session.classes != self._last_classes:
            self._last_classes = self.session.classes
            self.classes_changed.emit()
        self.changed.emit()
        self.question.announce()


def _step_name(source: StepSource) -> str:
    names = {
        StepSource.REGION: tr("a drawn region"),
        StepSource.IMPORT: tr("an import"),
        StepSource.EDIT: tr("an edit of the map"),
        StepSource.REVIEW: tr("a correction"),
        StepSource.MERGE: tr("a merge"),
        StepSource.SETTLE: tr("a settled disagreement"),
        StepSource.CLASSES: tr("a change to the classes"),
    }
    return names.get(source, tr("an answer"))
