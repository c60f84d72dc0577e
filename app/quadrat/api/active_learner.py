"""The window's own loop, for a program to answer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from quadrat.api.keywords import AskingKeywords, File, listed, public
from quadrat.api.label_sources import Answer, class_of, pixels_of, places_of
from quadrat.api.models import TrainedModel
from quadrat.api.parcels import ParcelLayer, declared_labels, parcel_source, with_parcels
from quadrat.api.project_saving import save_project
from quadrat.api.scenes import Image, Images, as_collection, opened_images
from quadrat.api.training import loop_settings
from quadrat.arrays import Array, PixelIndices
from quadrat.io.collection_grid import renumbered
from quadrat.io.labels.label_set import LabelClass
from quadrat.labels import UNASKED, Labels, Role
from quadrat.legend import NO_CLASS, MapClass, name_key
from quadrat.messages import QuadratError
from quadrat.project.documents import Round, RoundLog, Settings, StoredModel
from quadrat.project.model_bands import ModelBands
from quadrat.project.model_file import SavedModel, model_to_bytes
from quadrat.project.renumbering import renumbered_rounds
from quadrat.workflow.batch.records import file_digest
from quadrat.workflow.class_matching import adopt_classes
from quadrat.workflow.collection_opening import enlarged, members_of
from quadrat.workflow.loop.parcel_loop import loop_for
from quadrat.workflow.loop.training import Training
from quadrat.workflow.maps.training_ground import training_ground
from quadrat.workflow.session.rounds import Rounds, TrainingInputs
from quadrat.workflow.session.session import Session


class ActiveLearner:
    @public
    def __init__(
        self,
        scene: Images,
        *,
        classes: Sequence[str] | Mapping[int, str] = (),
        parcels: ParcelLayer | None = None,
        declared: str | None = None,
        **asking: Unpack[AskingKeywords],
    ) -> None:
        """`batch` is the number of questions in a round. The other keywords are those of `train`.

        `classes` may name the classes in advance: in a list, which numbers them from 1, or by their values.
        An answer may then be either the name or the value. With `parcels`, a question is the middle of a
        parcel, and any pixel of a parcel labels it. Their field `declared` labels them in advance, and
        those that differ from it are then asked first.
        """
        self.scene = with_parcels(as_collection(scene), parcel_source(parcels, declared))
        self._classes, declarations = declared_labels(self.scene, _declared(classes))
        self._loop = loop_for(self.scene, loop_settings(asking), declarations=declarations)
        self._valued = {entry.code for entry in self._classes}
        """The classes whose values the caller chose."""
        self._answers, self._log, self._finishing = Labels(), RoundLog(), Settings()
        self._training: Training | None = None
        self._model: TrainedModel | None = None
        self._saved: dict[Path, str] = {}

    @classmethod
    def resuming(cls, session: Session) -> Self:
        """With a project's classes, labels and settings. It never asks about the validation sample."""
        if session.source_labels(Role.TRAINING):
            raise QuadratError(
                "{path} has labels from other images or files of spectra, which a learner cannot carry. Go "
                "on in the window, or teach a new learner the project's labels.",
                path=session.project.path,
            )
        learner = cls(session.scene)
        learner._loop, learner._finishing = Rounds(session).loop, session.settings
        learner._classes, learner._valued = list(session.classes), {entry.code for entry in session.classes}
        learner._answers, learner._log = session.labels(), session.project.document(RoundLog)
        return learner

    @property
    def classes(self) -> tuple[MapClass, ...]:
        return tuple(self._classes)

    @public
    def query(self) -> Array:
        """The next round's questions, as (questions, 2) rows and columns; none when no pixel is left.

        In a collection they are (questions, 3): the image, counted from 0, the row and the column.
        """
        earlier = self._log.rounds
        pixels, state = self._loop.ask(self._trained(), len(earlier))
        self._log = RoundLog(
            (*earlier, Round(pixels.tolist(), self._loop.settings.strategy)), len(earlier), state
        )
        return places_of(pixels, self.scene.grid)

    def teach(self, places: ArrayLike, classes: Answer | Iterable[Answer]) -> None:
        """Labels any places, each with a class's name or value, or all with one. None or 0 is "can't tell".

        `places` are (places, 2) rows and columns, or what `np.nonzero` gives, or a mask of the image's shape.
        In a collection they are (places, 3), as `query` gives them. A call that is refused teaches nothing.
        """
        pixels = pixels_of(places, self.scene.grid)
        if parcels := self.scene.parcels:
            pixels = parcels.anchors[self._parcels_of(pixels)]
        if isinstance(classes, set | frozenset):
            raise QuadratError("A set has no order. Give the classes as a list, in the order of the places.")
        is_one = isinstance(classes, str) or not isinstance(classes, Iterable)
        answers = (
            [classes] * len(pixels)
            if is_one
            else np.ma.ravel(classes).tolist()
            if isinstance(classes, np.ndarray)
            else listed(classes)
        )
        if len(answers) != len(pixels):
            raise QuadratError(
                "There are {places:,} places and {answers:,} classes. Give one class for each place.",
                places=len(pixels),
                answers=len(answers),
            )
        known, valued, codes = self._adopted([class_of(answer) for answer in answers])
        rounds = np.full(len(pixels), UNASKED)
        for number, asked in enumerate(self._log.rounds):
            rounds[np.isin(pixels, asked.pixels)] = number
        given = Labels.of(pixels, codes, rounds=rounds)
        if (clashes := given.codes_at(pixels) != codes).any():
            raise QuadratError(
                "The place {place} is given two classes at once. Give it one.",
                place=tuple(places_of(pixels[clashes], self.scene.grid)[0].tolist()),
            )
        self._classes, self._valued, self._answers = known, valued, self._answers.updated([given])
        self._training = self._model = None

    @public
    def add_image(self, *images: Image) -> None:
        """Adds images to the scene, which is then a collection. The labels stay, and these are asked next."""
        members, scenes = opened_images(images, members_of(self.scene))
        collection = enlarged(self.scene, members, scenes, are_new=bool(len(self._answers)))
        grids = self.scene.grid, collection.grid
        self._answers = replace(self._answers, pixels=renumbered(self._answers.pixels, *grids))
        self.scene, self._loop = collection, self._loop.on_collection(collection)
        self._log, self._training, self._model = renumbered_rounds(self._log, *grids), None, None

    def parcels_at(self, places: ArrayLike) -> Array:
        """For each place, such as a question, the position of its parcel in their layer, counted from 0."""
        return self._parcels_of(pixels_of(places, self.scene.grid))

    def _parcels_of(self, pixels: PixelIndices) -> Array:
        numbers = self.scene.parcels.at(pixels) if self.scene.parcels else np.full(len(pixels), -1)
        if (numbers < 0).any():
            place = divmod(int(pixels[numbers < 0][0]), self.scene.grid.width)
            raise QuadratError("The place {place} lies in no parcel. Give a pixel inside one.", place=place)
        return numbers

    def _adopted(self, entries: Sequence[LabelClass | None]) -> tuple[list[MapClass], set[int], Array]:
        """The classes and `_valued` as they would be with these answers, and each answer's code."""
        known, valued, codes = self._classes, set(self._valued), dict[LabelClass | None, int]()
        # Numbers come first, so that a new name does not take the value of one of them.
        for entry in sorted(filter(None, dict.fromkeys(entries)), key=lambda entry: entry.value is None):
            count = len(known)
            known, [code] = adopt_classes(known, [entry])
            if entry.value is not None and len(known) == count and code not in valued:
                raise QuadratError(
                    "The answer {value} may be a new class, or may mean “{name}”, which was given that "
                    "value. Answer with names alone, or declare the values first, as in classes={{{value}: "
                    "'{name}'}}.",
                    value=entry.value,
                    name=next(other.name for other in known if other.code == code),
                )
            codes[entry] = int(code)
            valued |= {int(code)} if entry.value is not None else set()
        return known, valued, np.array([codes.get(entry, NO_CLASS) for entry in entries], np.int64)

    @property
    @public
    def model(self) -> TrainedModel:
        """Trained on every answer so far."""
        training = self._trained()
        if training.model is None or len(training.model.classifier.codes) < 2:
            raise QuadratError(
                "There is no model until two classes have labels, since one class would cover the whole "
                "image. An answer of 0 means “can't tell”, and {count:,} answers were that. If 0 is a class, "
                "answer with names, or with 1 and 2.",
                count=int(self._answers.counts[NO_CLASS]),
            )
        if self._model is None:
            features = self._loop.features
            ground = training_ground(
                features.store, training.model.space, training.labels, features.pipeline.values()
            )
            saved = SavedModel(
                training.model,
                self.classes,
                ModelBands.of(self.scene),
                self._finishing.decision,
                self._finishing.cleanup,
                ground,
            )
            self._model = TrainedModel(saved, self.scene.files, training, tuple(training.notes), self.scene)
        return self._model

    @property
    @public
    def settled(self) -> bool:
        """More labels are unlikely to help."""
        return self._trained().settled

    @public
    def save(self, path: File, *, overwrite: bool = False) -> None:
        """Writes a project that the window opens, with the labels, the model and the open questions.

        An array is written beside it as a GeoTIFF. A project holds somebody's labels, so one that exists is
        replaced only with `overwrite`, or if this learner wrote it and it has not changed since.
        """
        path = Path(path).absolute()
        if path.is_file() and not overwrite and self._saved.get(path) != file_digest(path):
            raise QuadratError(
                "{path} already exists, and may hold other labels. Choose another name, or give "
                "overwrite=True.",
                path=path,
            )
        model, digest = self._trained().model, TrainingInputs(self._loop, self._answers, ()).digest
        documents = [
            replace(self._finishing, loop=self._loop.settings),
            self._log,
            StoredModel(digest, self._log.state),
        ]
        save_project(
            path, self.scene, self.classes, self._answers, documents, model_to_bytes(model) if model else b""
        )
        self._saved[path] = file_digest(path)

    def _trained(self) -> Training:
        if self._training is None:
            declared = [entry.code for entry in self._classes]
            self._training = self._loop.train(self._answers, self._log.state, declared=declared)
        return self._training


def _declared(classes: Sequence[str] | Mapping[int, str]) -> list[MapClass]:
    numbered = classes.items() if isinstance(classes, Mapping) else enumerate(listed(classes), 1)
    entries = []
    for value, name in numbered:
        number, named = class_of(value), class_of(name)
        if not (number and number.value and named):
            raise QuadratError(
                "A class has a name and a value from 1, and {pair} has not.", pair=(value, name)
            )
        entries.append(replace(named, value=named.value or number.value))
    if len({name_key(entry.name) for entry in entries}) < len(entries):
        raise QuadratError("Two of the classes have the same name. Give each its own.")
    return adopt_classes([], entries)[0]
