"""Rounds of questions in a project: what is open, when to stop, and the training between two rounds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from quadrat.arrays import Array
from quadrat.labels import UNASKED, Labels, Role
from quadrat.messages import Message
from quadrat.progress import Progress, part
from quadrat.project.documents import Attachment, Round, RoundLog, StoredModel
from quadrat.project.history import StepSource
from quadrat.project.model_file import model_from_bytes, model_to_bytes
from quadrat.project.signatures import training_signature
from quadrat.workflow.loop.loop import LabellingLoop, Questions
from quadrat.workflow.loop.parcel_labels import by_parcel
from quadrat.workflow.loop.parcel_loop import ParcelLoop, loop_for
from quadrat.workflow.loop.scene_features import SceneFeatures
from quadrat.workflow.loop.training import Training
from quadrat.workflow.maps.lattice import Lattice
from quadrat.workflow.session.session import Session
from quadrat.workflow.session.source_labels import Novelty, SourceLabels, transferred_labels


@dataclass(frozen=True)
class TrainingInputs:
    """All that a model depends on. Two of these are equal only if they hold the very same tables."""

    loop: LabellingLoop
    labels: Labels
    sources: tuple[SourceLabels, ...]

    @property
    def digest(self) -> str:
        """The same for the same content, in any process."""
        tables = self.labels, *(entry.labels for entry in self.sources)
        if isinstance(self.loop, ParcelLoop):
            # Its "can't tell" takes a declaration out of training, and so counts here too.
            tables += (self.loop.declarations[~self.labels.holds(self.loop.declarations.pixels)],)
        return training_signature(self.loop.settings, self.loop.scene, tables)


@dataclass(frozen=True)
class RoundResult:
    inputs: TrainingInputs
    stored: StoredModel
    training: Training
    model_bytes: bytes
    questions: Questions | None
    novelty: Novelty | None
    lattice: Lattice
    """It has the model's features."""


class Rounds:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.result: RoundResult | None = None
        self.prepared: SceneFeatures | None = None
        """Features that were computed ahead, for settings that are about to be chosen."""
        self._loop: LabellingLoop | None = None
        self._loop_inputs: object = None

    @property
    def loop(self) -> LabellingLoop:
        session = self.session
        inputs = (session.settings.loop, session.sample, session.labels(Role.DECLARED))
        if self._loop is None or inputs != self._loop_inputs:
            self._loop = loop_for(
                session.scene,
                session.settings.loop,
                excluded=session.validation_pixels,
                shared=self.prepared or (self._loop.features if self._loop else None),
                declarations=session.labels(Role.DECLARED),
            )
            self._loop_inputs, self.prepared = inputs, None
        return self._loop

    @property
    def asked(self) -> int:
        """The questions answered so far, "can't tell" included."""
        return sum(scene_id == self.session.scene_id for scene_id, _ in self.session.state.answered)

    @property
    def open_questions(self) -> list[int]:
        session = self.session
        waiting = [
            pixel
            for batch in self._log.rounds[self._log.first_open :]
            for pixel in batch.pixels
            if (session.scene_id, pixel) not in session.state.answered
        ]
        settled = session.labels().holds(waiting) | np.isin(waiting, session.validation_pixels)
        left = [pixel for pixel, done in zip(waiting, settled, strict=True) if not done]
        budget = session.settings.budget
        return left if budget is None else left[: max(budget - self.asked, 0)]

    @property
    def is_partly_answered(self) -> bool:
        waiting = self.open_questions
        return bool(waiting) and bool(self.session.labels().holds(self.place_of(waiting[0])[1]).any())

    def place_of(self, pixel: int) -> tuple[int, list[int]]:
        """The number and the questions of the round that asked about a pixel."""
        numbered = reversed(list(enumerate(self._log.rounds)))
        return next((number, batch.pixels) for number, batch in numbered if pixel in batch.pixels)

    def answer(
        self, pixels: Sequence[int], codes: Iterable[int], source: StepSource = StepSource.QUESTION
    ) -> None:
        """Labels pixels, whether or not they are open questions."""
        waiting = self.open_questions
        rounds = [self.place_of(pixel)[0] if pixel in waiting else UNASKED for pixel in pixels]
        asked = any(number != UNASKED for number in rounds)
        self.session.label(pixels, list(codes), source if asked else StepSource.CLICK, rounds=rounds)

    def truth_at(self, pixels: Sequence[int]) -> Array:
        """The hidden answers of a practice project; "can't tell" where there is none."""
        truth, parcels = self.session.labels(Role.TRUTH), self.session.scene.parcels
        return (by_parcel(parcels, truth)[0] if parcels else truth).codes_at(pixels).clip(0)

    def drop_open_questions(self) -> None:
        self.session.project.store(replace(self._log, first_open=len(self._log.rounds)))

    def stop_reason(self, accuracy: float | None) -> Message | None:
        settings = self.session.settings
        if settings.budget is not None and self.asked >= settings.budget:
            return Message("The budget of {budget} questions is spent.", budget=settings.budget)
        if settings.target is not None and accuracy is not None and accuracy >= settings.target:
            return Message("The target accuracy of {target:.0%} is reached.", target=settings.target)
        return None

    @property
    def is_current(self) -> bool:
        """Whether the model has seen every label."""
        return self.result is not None and self.result.inputs == self._inputs()

    def job(self, ask: bool, hurried: bool = False) -> Callable[[Progress], RoundResult]:
        """Training, and the next questions if wanted, on frozen inputs: any thread may run it.

        `hurried` is as for `LabellingLoop.ask`.
        """
        session, inputs = self.session, self._inputs()
        declared = tuple(
            entry.code for entry in session.classes if entry.code not in session.state.validation_only
        )
        log, stored = self._log, session.project.document(StoredModel)
        stored_bytes, typical = session.project.attachment(Attachment.MODEL) or b"", session.typical.values

        def learn(progress: Progress) -> RoundResult:
            loop, digest = inputs.loop, inputs.digest
            transferred, novelty = transferred_labels(inputs.sources, inputs.labels, loop.scene, typical)
            unchanged = bool(stored_bytes) and stored.digest == digest
            state = stored.state if unchanged and not ask else log.state
            training = loop.train(
                inputs.labels, state, part(progress, 0, 0.6 if ask else 1), declared, transferred
            )
            questions = loop.ask(training, len(log.rounds), part(progress, 0.6, 1), hurried) if ask else None
            if unchanged:
                # The same labels keep the very same map, even where another machine would round differently.
                training, source, content = (
                    training.with_stored(model_from_bytes(stored_bytes)),
                    stored,
                    stored_bytes,
                )
            else:
                source, content = (
                    StoredModel(digest, state),
                    model_to_bytes(training.model) if training.model else b"",
                )
            lattice = loop.features.lattice_for((training.model or training).space)
            return RoundResult(inputs, source, training, content, questions, novelty, lattice)

        return learn

    def accept(self, result: RoundResult) -> None:
        log = self._log
        if result.questions is not None and len(result.questions.pixels):
            grid = self.session.scene.grid
            # Image by image, so that the view of a collection moves as seldom as it can.
            pixels = sorted(
                result.questions.pixels.tolist(), key=lambda pixel: grid.frame_at(pixel // grid.width)
            )
            latest = Round(pixels, result.inputs.loop.settings.strategy)
            log = replace(log, rounds=(*log.rounds, latest), state=result.questions.state)
        self.session.project.store(result.stored, log, attachments={Attachment.MODEL: result.model_bytes})
        self.result = result

    @property
    def _log(self) -> RoundLog:
        return self.session.project.document(RoundLog, self.session.scene_id)

    def _inputs(self) -> TrainingInputs:
        return TrainingInputs(self.loop, self.session.labels(), self.session.source_labels(Role.TRAINING))
