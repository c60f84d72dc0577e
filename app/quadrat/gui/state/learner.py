"""The model, its map and its scores, and the background work that keeps them current."""

from collections.abc import Callable
from importlib import import_module

from PySide6.QtCore import QObject, Signal

from quadrat.gui.jobs import JobQueue
from quadrat.gui.state.step import StepModel, WorkStep
from quadrat.messages import Message, tr
from quadrat.progress import Progress
from quadrat.project.history import StepSource
from quadrat.workflow.loop.training import Training
from quadrat.workflow.maps.lattice import Lattice
from quadrat.workflow.maps.tiled_map import TiledMap
from quadrat.workflow.reporting.assessment import Accuracy
from quadrat.workflow.session import validating
from quadrat.workflow.session.project_map import ProjectMap
from quadrat.workflow.session.rounds import RoundResult, Rounds
from quadrat.workflow.session.scoring import Score, extend_curve, scoring_job
from quadrat.workflow.session.session import Session


class LearnerModel(QObject):
    trained = Signal()
    map_changed = Signal()
    scored = Signal()
    stop_changed = Signal()

    def __init__(self, parent: QObject, session: Session, step: StepModel) -> None:
        super().__init__(parent)
        self._session, self._step, self.rounds = session, step, Rounds(session)
        self.learning, self.scoring, self.filling = JobQueue(self), JobQueue(self), JobQueue(self)
        self.refining = JobQueue(self)
        self.live_map: TiledMap | None = None
        self.score: Score | None = None
        self.validated: Accuracy | None = None
        self.is_dry = False
        """No pixel is left to ask about."""
        self.awaited_by: list[Callable[[RoundResult], object]] = []
        self._is_asking = False
        self._shown: object = None
        self._filling: Lattice | None = None
        self.learning.changed.connect(self._note_learning_stopped)

    @property
    def training(self) -> Training | None:
        return self.rounds.result.training if self.rounds.result else None

    @property
    def accuracy(self) -> Accuracy | None:
        return self.score.accuracy if self.score else None

    @property
    def stop_reason(self) -> Message | None:
        return self.rounds.stop_reason(self.score.toward_target if self.score else None)

    def update(self) -> None:
        """The map follows every label, so that it is always what Export would write."""
        ask = not (self._step.is_validating or self.rounds.open_questions or self.stop_reason)
        if ask or self._is_asking or not self.rounds.is_current:
            self._learn(ask)
        else:
            self._show_map()

    def when_trained(self, then: Callable[[RoundResult], object]) -> None:
        """Calls back once the model has seen every label."""
        if self.rounds.is_current and self.rounds.result:
            then(self.rounds.result)
        else:
            self.awaited_by.append(then)
            self._learn(self._is_asking)

    def _learn(self, ask: bool) -> None:
        self.learning.replace(
            tr("Choosing questions") if ask else tr("Training"),
            self.rounds.job(ask, hurried=True),
            self._accept,
        )
        self._is_asking = ask

    def _note_learning_stopped(self) -> None:
        if not self.learning.busy:
            self._is_asking = False
            self.awaited_by.clear()

    def _accept(self, result: RoundResult) -> None:
        self._is_asking = False
        self.rounds.accept(result)
        if result.questions is not None:
            self.is_dry = not len(result.questions.pixels)
        self.trained.emit()
        self._show_map()
        self._fill(result.lattice)
        waiting, self.awaited_by = self.awaited_by, []
        for then in waiting:
            self.when_trained(then)

    def _fill(self, lattice: Lattice) -> None:
        def fill(progress: Progress) -> None:
            # It takes a second to load, which is better spent now than after the first answer.
            import_module("sklearn.svm")
            if not self._session.scene.is_table:
                lattice.fill(progress)

        if lattice is not self._filling or (lattice.share_done < 1 and not self.filling.busy):
            self._filling, was_done = lattice, lattice.share_done == 1
            self.filling.replace(
                tr("Looking at the whole scene"),
                fill,
                lambda _nothing: None if was_done else self.map_changed.emit(),
            )

    def _show_map(self) -> None:
        result, session = self.rounds.result, self._session
        if result is None:
            return
        if self._shown != (shown := (result.lattice, validating.signature_of(session, result))):
            current, self._shown = ProjectMap.of(session, result), shown
            self.live_map = current.tiled(result.lattice, self.live_map) if current else None
            self.map_changed.emit()
        self.scoring.cancel()
        if self.live_map is None:
            self.score = self.validated = None
            self.scored.emit()
            return
        if not self._can_score_later:
            job = scoring_job(session, result, self.live_map)
            self.scoring.add(tr("Checking accuracy"), job, self._take_score)
        validation = validating.ValidationData.of(session, result)
        # A changed map has to be computed wherever the sample lies, so that waits until it is asked for.
        if validation and (self._step.is_validating or not validation.map_changed):
            self.scoring.add(tr("Estimating accuracy"), validation.job(self.live_map), self._take_estimate)
        else:
            self._take_estimate(None)

    @property
    def _can_score_later(self) -> bool:
        """Cross-validation costs several trainings, and would take a core from the round's last answer."""
        last = self._session.project.log.last
        is_answering = self._step.current is WorkStep.LABEL and last and last.source is StepSource.QUESTION
        return bool(self.score and is_answering and self.rounds.is_partly_answered)

    def _take_score(self, score: Score) -> None:
        was_stopped = self.stop_reason is not None
        self.score = score
        if not self.rounds.is_partly_answered:
            extend_curve(self._session, score)
        self.scored.emit()
        if was_stopped != (self.stop_reason is not None):
            self.stop_changed.emit()

    def _take_estimate(self, accuracy: Accuracy | None) -> None:
        if accuracy is not self.validated:
            self.validated = accuracy
            self.scored.emit()
