"""The labelling loop with parcels as its unit, and the check of their declared classes."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from quadrat.arrays import Array
from quadrat.features.extractor import Extractor
from quadrat.features.samples import LabelledSamples
from quadrat.labels import Labels
from quadrat.learning.model import Model
from quadrat.learning.reduction import random_order
from quadrat.learning.selection import Choice
from quadrat.learning.settings import LearnerState, LoopSettings
from quadrat.learning.sites import Sites
from quadrat.learning.strategies.protocol import LabelledFeatures
from quadrat.legend import MAX_CLASSES
from quadrat.messages import tr
from quadrat.progress import Progress, no_progress, part
from quadrat.scene.scene import Scene
from quadrat.workflow.loop.loop import LabellingLoop, Questions
from quadrat.workflow.loop.parcel_features import ParcelFeatures
from quadrat.workflow.loop.parcel_labels import by_parcel, own_answers
from quadrat.workflow.loop.scene_features import SceneFeatures
from quadrat.workflow.loop.training import Training
from quadrat.workflow.maps.parcel_map import ParcelClasses, chances_of
from quadrat.workflow.maps.parcel_store import ParcelStore

_FOLDS, _FEWER_FOLDS_FROM = 10, 1000
# With fewer parcels of a class, the model cannot know the class when one of them is left out.
_FEWEST_OF_A_CLASS = 4
_SURE = 100
_NO_LABELS = Labels()


@dataclass(frozen=True, kw_only=True)
class ParcelTraining(Training):
    """Its `answers` are one for each labelled parcel, on its anchor, the declared ones included."""

    checked: Labels
    """The analyst's answers about parcels, "can't tell" included."""
    digest: str
    """Of the declarations and those answers, on which the parcels' classes depend beside the model."""
    classify: Callable[["ParcelTraining"], ParcelClasses]

    @property
    def choice(self) -> str:
        if self.model is None or self.model.space.spatial:
            return super().choice
        return tr("The map is made from each parcel's mean spectrum.")

    @cached_property
    def parcel_classes(self) -> ParcelClasses:
        """Needs a model. With declarations, its first use trains the folds."""
        return self.classify(self)


def loop_for(
    scene: Scene,
    settings: LoopSettings,
    candidates: Array | None = None,
    excluded: Array | None = None,
    shared: SceneFeatures | None = None,
    declarations: Labels = _NO_LABELS,
) -> LabellingLoop:
    """The loop for the scene's own unit, which is the pixel or the parcel."""
    if scene.spec.parcels is None:
        return LabellingLoop(scene, settings, candidates, excluded, shared)
    return ParcelLoop(scene, settings, candidates, excluded, shared, declarations)


class ParcelLoop(LabellingLoop):
    """It takes labels on any pixels, and asks about anchors. `declarations` are labels on anchors too."""

    def __init__(
        self,
        scene: Scene,
        settings: LoopSettings,
        candidates: Array | None,
        excluded: Array | None,
        shared: SceneFeatures | None,
        declarations: Labels,
    ) -> None:
        assert scene.parcels is not None
        self.parcels, self.declarations = scene.parcels, declarations
        anchors = self.parcels.anchors[self.parcels.sizes > 0]
        excluded = None if excluded is None else self.parcels.anchored(excluded)
        if shared is None or not shared.suits(settings):
            shared = ParcelFeatures(scene, settings)
        super().__init__(scene, settings, anchors if candidates is None else candidates, excluded, shared)

    @property
    def store(self) -> ParcelStore:
        assert isinstance(self.features.store, ParcelStore)
        return self.features.store

    def train(
        self,
        answers: Labels,
        state: LearnerState | None = None,
        progress: Progress = no_progress,
        declared: Sequence[int] = (),
        transferred: LabelledSamples | None = None,
    ) -> ParcelTraining:
        # The components are fitted to the mean spectra, so those come first.
        self.store.means((), part(progress, 0, 0.4))
        self.store.means(self.features.lattice.extractors, part(progress, 0.4, 0.8))
        given, notes = by_parcel(self.parcels, answers)
        checked, labels = own_answers(self.parcels, answers), self.declarations.updated([given])
        labels = labels[self.store.usable[self.parcels.at(labels.pixels)]]
        training = super().train(labels, state, part(progress, 0.8, 1), declared, transferred)
        parts = {field.name: getattr(training, field.name) for field in fields(training)}
        parts["notes"] = [*notes, *training.notes]
        columns = (column for own in (self.declarations, checked) for column in (own.pixels, own.codes))
        digest = hashlib.sha256(b"|".join(column.astype("<i8").tobytes() for column in columns)).hexdigest()
        return ParcelTraining(**parts, checked=checked, digest=digest, classify=self._classified)

    def ask(
        self, training: Training, round_number: int, progress: Progress = no_progress, hurried: bool = False
    ) -> Questions:
        """Parcels that differ from their declarations come first, the surest before the rest."""
        assert isinstance(training, ParcelTraining)
        if len(self.declarations) and training.model:
            pixels = self.parcels.anchors[training.parcel_classes.differing]
            pixels = pixels[~training.checked.holds(pixels) & ~np.isin(pixels, self._excluded)]
            if len(pixels):
                return Questions(pixels[: self.settings.batch], training.state)
        return super().ask(training, round_number, progress, hurried)

    def _choose(
        self, labels: LabelledSamples, sites: Sites, extractors: Sequence[Extractor], progress: Progress
    ) -> Choice:
        """Whichever parcel is to be classified, it is a field with no label, however near the labels lie."""
        return super()._choose(labels, Sites(np.arange(len(labels)), sites.weights), extractors, progress)

    def _classified(self, training: ParcelTraining) -> ParcelClasses:
        """An answer stands as it was given. No other parcel is predicted from its own declaration."""
        assert training.model is not None
        parcels = self.parcels
        declared, is_checked = np.zeros(len(parcels), np.int16), np.zeros(len(parcels), bool)
        declared[parcels.at(self.declarations.pixels)] = self.declarations.codes
        found = ParcelClasses.predicted(self.store, training.model, declared)
        self._predict_held_out(training, training.model, found)
        answers = training.checked.named
        answers = answers[self.store.usable[parcels.at(answers.pixels)]]
        numbers = parcels.at(answers.pixels)
        found.codes[numbers], found.confidence[numbers], is_checked[numbers] = answers.codes, _SURE, True
        found.percent[numbers] = _SURE * (found.known == answers.codes[:, None])
        is_rare = np.bincount(training.labels.codes, minlength=MAX_CLASSES + 1) < _FEWEST_OF_A_CLASS
        is_untestable = is_rare[declared] & (declared > 0) & ~is_checked
        return replace(found, is_untestable=is_untestable, is_checked=is_checked)

    def _predict_held_out(self, training: Training, model: Model, found: ParcelClasses) -> None:
        """Overwrites the declared parcels that were trained on, each from a model that has not seen it."""
        labels = training.labels
        is_declared = self.declarations.codes_at(labels.pixels) == labels.codes
        features = model.space.features(labels.samples)
        # By place alone: folds that were dealt by class would let a declaration choose its own judges.
        count = _FOLDS if len(labels) < _FEWER_FOLDS_FROM else _FOLDS // 2
        # An answer then moves no other parcel to another fold, so the list keeps still during a review.
        turns = np.argsort(random_order(self.declarations.pixels))
        folds = Labels.of(self.declarations.pixels, turns % count).codes_at(labels.pixels)
        for fold in np.unique(folds[is_declared]):
            is_held = is_declared & (folds == fold)
            rest, numbers = labels[~is_held], self.parcels.at(labels.pixels[is_held])
            if not len(rest):
                continue
            shown = LabelledFeatures(
                *rest.columns,
                features=features[~is_held],
                weights=rest.weights,
                roughness=rest.weights * np.nan,
            )
            costs = self._strategy.training_weights(shown)
            judge = Model(model.space, self._fit(shown.features, rest.codes, costs, training.parameters))
            codes, confidence, percent = judge.predict_with_probabilities(
                labels.samples[is_held], np.ones(len(numbers), bool)
            )
            found.codes[numbers], found.confidence[numbers] = codes, confidence
            found.declared_chance[numbers] = chances_of(judge, labels.samples[is_held], labels.codes[is_held])
            found.percent[numbers] = percent @ (judge.classifier.codes[:, None] == found.known)
