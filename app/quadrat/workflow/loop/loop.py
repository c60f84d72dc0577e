"""The one labelling loop that the window, the API, `classify` and `simulate` drive.

It keeps caches but no state. All that it must remember passes through a `LearnerState`, which the project
stores, so reopening, undoing and merging classes need nothing special.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cache, cached_property
from threading import RLock
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, ClassCodes, FeatureRows, PixelIndices
from quadrat.features.extractor import Extractor
from quadrat.features.roughness import Roughness
from quadrat.features.samples import LabelledSamples
from quadrat.features.space import FeatureSpace
from quadrat.io.collection_grid import renumbered
from quadrat.labels import UNASKED, Labels
from quadrat.learning import selection, stopping
from quadrat.learning.classifiers.protocol import Classifier
from quadrat.learning.classifiers.trainers import TRAINERS, Parameters
from quadrat.learning.cross_validation import HeldOut, has_other_groups, hold_out
from quadrat.learning.model import Model
from quadrat.learning.selection import Choice
from quadrat.learning.settings import LearnerState, LoopSettings
from quadrat.learning.sites import Sites, halved, merged
from quadrat.learning.stopping import WatchedRound
from quadrat.learning.strategies.protocol import LabelledFeatures, Pool, QueryContext
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.legend import NO_CLASS
from quadrat.progress import Progress, no_progress, part
from quadrat.scene.collection import Collection
from quadrat.scene.scene import Scene
from quadrat.workflow.loop.pool import QuestionPool
from quadrat.workflow.loop.scene_features import SceneFeatures
from quadrat.workflow.loop.training import Training
from quadrat.workflow.loop.training_set import gather


class Questions(NamedTuple):
    pixels: PixelIndices
    state: LearnerState


class LabellingLoop:
    """Cheap to build. Any thread may call it; calls take turns."""

    def __init__(
        self,
        scene: Scene,
        settings: LoopSettings,
        candidates: Array | None = None,
        excluded: Array | None = None,
        shared: SceneFeatures | None = None,
    ) -> None:
        """Only `candidates` are asked, if given, and never `excluded` pixels. `shared` is another loop's."""
        self.scene, self.settings, self._candidates = scene, settings, candidates
        self.features = shared if shared and shared.suits(settings) else SceneFeatures(scene, settings)
        self._excluded = np.empty(0, np.int64) if excluded is None else excluded
        self._strategy = STRATEGIES[settings.strategy].strategy
        self._lock = RLock()

    def on_collection(self, collection: Collection) -> "LabellingLoop":
        """The same loop once images have been added to its scene."""
        excluded = renumbered(self._excluded, self.scene.grid, collection.grid)
        return LabellingLoop(collection, self.settings, excluded=excluded)

    def train(
        self,
        answers: Labels,
        state: LearnerState | None = None,
        progress: Progress = no_progress,
        declared: Sequence[int] = (),
        transferred: LabelledSamples | None = None,
    ) -> Training:
        """`declared` are the codes of all the analyst's classes, with labels or without."""
        with self._lock:
            progress(0)
            state = state or LearnerState()
            labels, sites, extractors, notes = gather(
                self.features, answers, transferred, part(progress, 0, 0.6)
            )
            choice = self._choose(labels, sites, extractors, part(progress, 0.6, 0.9))
            space = FeatureSpace.of(self.features.pipeline, choice.weights)
            totals = (answers.counts + (transferred.counts if transferred else 0)).tolist()
            counts = {code: total for code, total in enumerate(totals) if total and code != NO_CLASS}
            missing = tuple(code for code in declared if code not in counts)
            untrained = Training(
                answers, labels, space, choice, replace(state, history=()), counts, missing, notes
            )
            if not len(labels):
                return untrained
            features = space.features(labels.samples)
            standardised = _labelled(labels, self.features.statistics.standard.apply(labels.samples.spectra))
            kept = self._strategy.training_rows(
                standardised, state.strategies.get(self.settings.strategy, {})
            )
            costs = self._strategy.training_weights(standardised)

            for_confidence, for_accuracy = _held_out_together(labels, sites)

            def train_on(rows: Array) -> Classifier:
                return self._fit(
                    features[rows], labels.codes[rows], costs[rows], choice, for_confidence[rows]
                )

            @cache
            def held_out(together: tuple[int, ...]) -> HeldOut | None:
                return hold_out(features, labels.codes, np.array(together), train_on)

            def check(as_the_map: bool) -> HeldOut | None:
                # Unless the labels crowd, both ways give the same folds, which are then trained once.
                together = for_accuracy if as_the_map else labels.groups
                return held_out(tuple(np.unique(together, return_inverse=True)[1].tolist()))

            model = Model(space, train_on(kept))
            progress(1)
            return replace(
                untrained,
                model=model,
                state=replace(state, history=self._watch(model, answers, state)),
                training_size=len(kept),
                check=check,
            )

    def ask(
        self, training: Training, round_number: int, progress: Progress = no_progress, hurried: bool = False
    ) -> Questions:
        """The next batch, the best first; shorter or empty when the pixels run out.

        A `hurried` caller fills the lattice in the background, and does not wait long for the rest of it.
        """
        with self._lock:
            state, answers, labels, space = (
                deepcopy(training.state),
                training.answers,
                training.labels,
                training.space,
            )
            random = np.random.default_rng([self.settings.seed, round_number])
            store, extractors = self.features.store, self.features.lattice.extractors
            barred = np.sort(np.r_[answers.pixels, self._excluded])
            pixels, offered = self._pool.offer(
                barred,
                answers.pixels[answers.rounds != UNASKED],
                round_number,
                hurried,
                random,
                part(progress, 0, 0.7),
            )
            if not len(pixels):
                return Questions(pixels, state)
            unanswered = answers.pixels[(answers.codes == NO_CLASS) & (answers.rounds != UNASKED)]
            unknown, valid = store.labelled(unanswered, extractors)
            labelled = _labelled(labels, space.features(labels.samples))
            asked = labels.rounds != UNASKED
            labelled.roughness[asked] = Roughness.of(store.labelled(labels.pixels[asked], extractors)[0])
            query = QueryContext(
                Pool(space.features(offered), pixels, Roughness.of(offered)),
                labelled,
                Pool(space.features(unknown[valid]), unanswered[valid], Roughness.of(unknown)[valid]),
                None if training.model is None else training.model.classifier,
                lambda rows, codes: self._fit(rows, codes, np.ones(len(codes)), training.parameters),
                bool(training.missing),
                round_number,
                random,
                state.strategies.setdefault(self.settings.strategy, {}),
                part(progress, 0.7, 1),
            )
            rows = self._strategy.choose(query, min(self.settings.batch, len(pixels)))
            store.remember(pixels[rows], offered[rows], extractors)
            return Questions(pixels[rows], state)

    def _watch(self, model: Model, answers: Labels, state: LearnerState) -> tuple[WatchedRound, ...]:
        if not (asked := int(np.count_nonzero(answers.rounds != UNASKED))):
            return ()
        samples, valid = self._pool.watched()
        codes, margins = np.zeros(len(valid), np.uint8), np.zeros(len(valid))
        for rows, features in model.batches(samples, valid):
            codes[rows], margins[rows] = (
                model.classifier.predict(features),
                model.classifier.margins(features),
            )
        return stopping.watch(state.history, codes, margins, asked, int(answers.rounds.max()))

    def _fit(
        self,
        features: FeatureRows,
        codes: ClassCodes,
        weights: Array,
        choice: Choice,
        groups: Array | None = None,
    ) -> Classifier:
        parameters = Parameters(choice.c, choice.gamma, self.settings.seed, groups)
        return TRAINERS[self.settings.classifier].train(features, codes, weights, parameters)

    def _choose(
        self, labels: LabelledSamples, sites: Sites, extractors: Sequence[Extractor], progress: Progress
    ) -> Choice:
        def features_of(name: str, rows: Array) -> Array:
            return FeatureSpace.of(self.features.pipeline, {name: 1}).features(labels.samples[rows])

        mixes = selection.candidate_mixes(extractors, self.settings, self.features.statistics.shows_objects)
        return selection.choose(features_of, labels, sites, mixes, self.settings, progress)

    @cached_property
    def _pool(self) -> QuestionPool:
        return QuestionPool(self.features.lattice, self._candidates, self.settings.seed)


def _held_out_together(labels: Labels, sites: Sites) -> tuple[Array, Array]:
    """Two groupings of the labels: one to calibrate the confidence, and one to cross-validate.

    Labels are held out as most of the map will meet them.
    """
    codes, alone = labels.codes, np.arange(len(labels))
    places = sites.numbers if sites.near_share < 0.5 else alone
    # Labels from elsewhere have no place here by which their site could be cut.
    uncut = merged(labels.groups, np.where(labels.pixels < 0, -1 - places, alone))
    # A class in one place stays whole, and so out of the calibration, which its halves would make too sure.
    for_confidence = np.where(has_other_groups(codes, places), halved(places, codes, uncut), 2 * places)
    return for_confidence, halved(merged(uncut, places), codes, uncut)


def _labelled(labels: LabelledSamples, features: FeatureRows) -> LabelledFeatures:
    roughness = np.full(len(labels), np.nan, np.float32)
    return LabelledFeatures(*labels.columns, features=features, weights=labels.weights, roughness=roughness)
