"""Rounds of questions in a project: what is open, when to stop, and the training between two rounds."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module

import numpy as np

from quadrat.arrays import Array
from quadrat.io.images.image import Image
from quadrat.messages import Message
from quadrat.progress import Progress, no_progress, part
from quadrat.project.history import Source
from quadrat.project.labels import UNASKED, Labels, Role
from quadrat.project.model_file import model_from_bytes, model_to_bytes
from quadrat.workflow.loop.loop import Answers, LabellingLoop, Memory, Questions, Training
from quadrat.workflow.maps.tile_features import TileFeatures
from quadrat.workflow.session.carrying import Elsewhere, Unfamiliarity, carried_labels, labels_elsewhere
from quadrat.workflow.session.session import Session


def image_choices(image: Image) -> str:
    """The bands, masks and area, in words that stay the same when the files move."""
    spec = image.spec
    files = [path.name for path in spec.masks], spec.area_file and spec.area_file.name
    return repr((image.used_bands, files, spec.area_outline, spec.mask_bands, spec.use_quality_band))


@dataclass(frozen=True)
class Lesson:
    """All that a model depends on. Two lessons are equal only if they hold the very same tables."""

    loop: LabellingLoop
    labels: Labels
    elsewhere: tuple[Elsewhere, ...]

    @property
    def digest(self) -> str:
        """The same for the same content, in any process."""
        settings, image = self.loop.settings, self.loop.image
        choices = (
            settings.strategy,
            settings.classifier,
            settings.context,
            settings.seed,
            settings.c,
            settings.gamma,
        )
        digest = hashlib.sha256(f"{choices} {image_choices(image)}".encode())
        for labels in (self.labels, *(entry.labels for entry in self.elsewhere)):
            for column in labels.named.columns:
                digest.update(column.astype("<i8").tobytes())
        return digest.hexdigest()


@dataclass(frozen=True)
class Outcome:
    lesson: Lesson
    digest: str
    memory_before: Memory
    training: Training
    model_bytes: bytes
    questions: Questions | None
    unfamiliarity: Unfamiliarity | None

    @property
    def model_signature(self) -> str:
        return hashlib.sha256(self.model_bytes).hexdigest()

    @cached_property
    def features(self) -> TileFeatures:
        """The loop's own, with all that they have cached, unless a stored model has another filter."""
        shared, model = self.lesson.loop.features, self.training.model
        if model is None or model.context is None or model.context is shared.context_filter:
            return shared
        ours = model.context.to_arrays()
        theirs = shared.context_filter.to_arrays() if shared.context_filter else {}
        same = all(np.array_equal(array, theirs.get(name, ())) for name, array in ours.items())
        return shared if same else TileFeatures(shared.image, model.context)


class Rounds:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.outcome: Outcome | None = None
        self._loop: LabellingLoop | None = None
        self._loop_inputs: object = None

    @property
    def loop(self) -> LabellingLoop:
        session = self.session
        inputs = (session.settings.loop, session.sample)
        if self._loop is None or inputs != self._loop_inputs:
            self._loop = LabellingLoop(session.image, session.settings.loop, excluded=session.walled_off)
            self._loop_inputs = inputs
        return self._loop

    @property
    def asked(self) -> int:
        """The questions answered so far, "can't tell" included."""
        return sum(scene == self.session.scene for scene, _ in self.session.state.answered)

    @property
    def open_questions(self) -> list[int]:
        session = self.session
        waiting = [
            pixel
            for batch in self._batches[session.document("first open round", 0) :]
            for pixel in batch
            if (session.scene, pixel) not in session.state.answered
        ]
        settled = session.labels().holds(waiting) | np.isin(waiting, session.walled_off)
        left = [pixel for pixel, done in zip(waiting, settled, strict=True) if not done]
        budget = session.settings.budget
        return left if budget is None else left[: max(budget - self.asked, 0)]

    @property
    def is_partly_answered(self) -> bool:
        waiting = self.open_questions
        return bool(waiting) and waiting[0] != self.place_of(waiting[0])[1][0]

    def place_of(self, pixel: int) -> tuple[int, list[int]]:
        """The number and the questions of the round that asked about a pixel."""
        return next(
            (number, batch) for number, batch in reversed(list(enumerate(self._batches))) if pixel in batch
        )

    def answer(self, pixels: Sequence[int], codes: Iterable[int], source: Source = Source.QUESTION) -> None:
        """Labels pixels, whether or not they are open questions."""
        waiting = self.open_questions
        rounds = [self.place_of(pixel)[0] if pixel in waiting else UNASKED for pixel in pixels]
        asked = any(number != UNASKED for number in rounds)
        self.session.label(pixels, list(codes), source if asked else Source.CLICK, rounds=rounds)

    def truth_at(self, pixels: Sequence[int]) -> Array:
        """The hidden answers of a practice project; "can't tell" where there is none."""
        return self.session.labels(Role.TRUTH).codes_at(pixels).clip(0)

    def drop_open_questions(self) -> None:
        self.session.store({"first open round": len(self._batches)})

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
        return self.outcome is not None and self.outcome.lesson == self._lesson()

    def job(self, ask: bool) -> Callable[[Progress], Outcome]:
        """Training, and the next questions if wanted, on frozen inputs: any thread may run it."""
        session, lesson = self.session, self._lesson()
        declared = tuple(
            entry.code for entry in session.classes if entry.code not in session.state.validation_only
        )
        latest_memory, number = session.document("memory", {}), len(self._batches)
        stored, stored_bytes = (
            session.document("model", {}),
            session.project.attachment(session.scene, "model"),
        )
        typical_spectra = session.typical.values

        def learn(progress: Progress) -> Outcome:
            labels, digest = lesson.labels, lesson.digest
            carried, unfamiliarity = carried_labels(
                lesson.elsewhere, labels, lesson.loop.image, typical_spectra
            )
            codes = labels.codes.astype(np.uint8)
            answers = Answers(labels.pixels, codes, labels.distinct_groups, labels.rounds, declared, carried)
            unchanged = bool(stored_bytes) and stored["digest"] == digest
            memory = stored["memory"] if unchanged and not ask else latest_memory
            training = lesson.loop.train(answers, memory, part(progress, 0, 0.6 if ask else 1))
            questions = lesson.loop.ask(answers, training, number, part(progress, 0.6, 1)) if ask else None
            if unchanged and stored_bytes:
                # The same labels keep the very same map, even where another machine would round differently.
                training = replace(training, model=model_from_bytes(stored_bytes))
                memory, model_bytes = stored["memory"], stored_bytes
            else:
                model_bytes = b"" if training.model is None else model_to_bytes(training.model)
            return Outcome(lesson, digest, memory, training, model_bytes, questions, unfamiliarity)

        return learn

    def accept(self, outcome: Outcome) -> None:
        documents: dict[str, object] = {"model": {"digest": outcome.digest, "memory": outcome.memory_before}}
        if outcome.questions is not None and len(outcome.questions.pixels):
            documents["rounds"] = [*self._batches, outcome.questions.pixels.tolist()]
            strategy = outcome.lesson.loop.settings.strategy
            documents["strategies"] = [*self.session.document("strategies", []), strategy]
            documents["memory"] = outcome.questions.memory
        self.session.store(documents, {"model": outcome.model_bytes})
        self.outcome = outcome

    def advance(self, progress: Progress = no_progress) -> None:
        """Trains here and now, and asks again if nothing is open."""
        self.accept(self.job(ask=not self.open_questions)(progress))

    def read_ahead_job(self) -> Callable[[Progress], None]:
        loop, memory = self.loop, self.session.document("memory", {})

        def read_ahead(progress: Progress) -> None:
            loop.prepare(progress, memory)
            # It takes a second to load, which is better spent now than after the round's last answer.
            import_module("sklearn.svm")

        return read_ahead

    @property
    def _batches(self) -> list[list[int]]:
        return list(self.session.document("rounds", []))

    def _lesson(self) -> Lesson:
        return Lesson(self.loop, self.session.labels(), labels_elsewhere(self.session, Role.TRAINING))
