"""The window's own loop, for a program to answer."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from quadrat.api.models import TrainedModel, on_own_threads
from quadrat.arrays import Array
from quadrat.io.labels.label_set import LabelClass
from quadrat.io.labels.placing import OUTSIDE, pixels_at
from quadrat.labels import UNASKED, Labels
from quadrat.learning.settings import LearnerState, LoopSettings
from quadrat.legend import NO_CLASS, MapClass
from quadrat.messages import QuadratError
from quadrat.project.model_bands import ModelBands
from quadrat.project.model_file import SavedModel
from quadrat.scene.scene import Scene
from quadrat.workflow.class_matching import adopt_classes
from quadrat.workflow.loop.loop import LabellingLoop
from quadrat.workflow.loop.training import Training


class ActiveLearner:
    """`settings` are the fields of `LoopSettings`, such as `strategy`, `batch` and `seed`."""

    def __init__(self, scene: Scene, **settings: Any) -> None:
        self.scene, self._loop = scene, LabellingLoop(scene, LoopSettings(**settings))
        self._answers, self._state, self._classes = Labels(), LearnerState(), list[MapClass]()
        self._training: Training | None = None
        self._rounds: list[Array] = []

    @on_own_threads
    def query(self) -> Array:
        """The next round's questions, as (questions, 2) rows and columns; none when no pixel is left."""
        pixels, self._state = self._loop.ask(self._trained(), len(self._rounds))
        self._rounds.append(pixels)
        return np.column_stack(np.divmod(pixels, self.scene.grid.width))

    def teach(self, places: ArrayLike, classes: Iterable[str | int | None]) -> None:
        """Labels any rows and columns, each with a class's name or value. None or 0 is "can't tell"."""
        rows, columns = np.reshape(places, (-1, 2)).T
        pixels, classes = pixels_at(self.scene.grid, rows, columns), list(classes)
        if len(classes) != len(pixels) or (pixels == OUTSIDE).any():
            raise QuadratError("Give one class for each place, and only places that lie on the image.")
        named = {
            each: LabelClass(each) if isinstance(each, str) else LabelClass(str(int(each)), value=int(each))
            for each in classes
            if each
        }
        codes: dict[object, int] = {}
        for each, entry in named.items():
            self._classes, [codes[each]] = adopt_classes(self._classes, [entry])
        rounds = np.full(len(pixels), UNASKED)
        for number, asked in enumerate(self._rounds):
            rounds[np.isin(pixels, asked)] = number
        given = Labels.of(pixels, [codes.get(each, NO_CLASS) for each in classes], rounds=rounds)
        self._answers, self._training = self._answers.updated([given]), None

    @property
    def model(self) -> TrainedModel:
        """Trained on every answer so far."""
        training = self._trained()
        if training.model is None:
            raise QuadratError("There is no model until a pixel has a label.")
        saved = SavedModel(training.model, tuple(self._classes), ModelBands.of(self.scene))
        return TrainedModel(saved, self.scene.files, training, tuple(training.notes), self.scene)

    @property
    def settled(self) -> bool:
        """More labels are unlikely to help."""
        return self._trained().settled

    @on_own_threads
    def _trained(self) -> Training:
        self._training = self._training or self._loop.train(self._answers, self._state)
        return self._training
