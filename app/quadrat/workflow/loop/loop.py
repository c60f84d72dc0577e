"""The one labelling loop that the window, `classify` and `simulate` drive.

It keeps caches but no state. All that it must remember passes through `memory`, plain JSON that the project
stores, so reopening, undoing and merging classes need nothing special.
"""

from copy import deepcopy
from functools import cached_property
from threading import RLock
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.features.context import ContextFilter
from quadrat.features.samples import Samples
from quadrat.features.statistics import COMPONENTS
from quadrat.io.images.image import Image
from quadrat.learning import settling, tuning
from quadrat.learning.checking import hold_out
from quadrat.learning.classifier import Classifier
from quadrat.learning.model import Model
from quadrat.learning.space import Blend, Space
from quadrat.learning.strategies.protocol import Labelled, Memory, Pool, Situation
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.learning.trainers import TRAINERS, Parameters
from quadrat.legend import NO_CLASS
from quadrat.progress import Progress, no_progress, part
from quadrat.workflow.loop.inputs import Answers, Carried, LoopSettings
from quadrat.workflow.loop.pool import ScenePool, joined
from quadrat.workflow.loop.survey import Survey
from quadrat.workflow.loop.training import Training
from quadrat.workflow.loop.training_set import TrainingSet, gather
from quadrat.workflow.maps.tile_features import TileFeatures

__all__ = ["Answers", "Carried", "LabellingLoop", "LoopSettings", "Memory", "Questions", "Training"]

_WATCHED = 2000
_RENEWALS_WHEN_DRY = 20


class Questions(NamedTuple):
    pixels: Array
    memory: Memory


class LabellingLoop:
    """Cheap to build. Any thread may call it; calls take turns."""

    def __init__(
        self,
        image: Image,
        settings: LoopSettings,
        candidates: Array | None = None,
        excluded: Array | None = None,
        context_filter: ContextFilter | None = None,
    ) -> None:
        """Only `candidates` are asked, if given, and never `excluded` pixels."""
        self.image, self.settings = image, settings
        self._candidates, self._context_filter = candidates, context_filter
        self._excluded = np.empty(0, np.int64) if excluded is None else excluded
        self._strategy = STRATEGIES[settings.strategy].strategy
        self._lock = RLock()

    def variant(self, settings: LoopSettings, candidates: Array | None = None) -> "LabellingLoop":
        """Another loop on this image that shares what has been read. Use the two from one thread."""
        other = LabellingLoop(self.image, settings, candidates, self._excluded, self._context_filter)
        if (settings.context == "off") == (self.settings.context == "off"):
            other._survey = self._survey
        return other

    @property
    def features(self) -> TileFeatures:
        # Once it is there, tiles are drawn without waiting for a training to end.
        if "_survey" not in vars(self):
            with self._lock:
                return self._survey.features
        return self._survey.features

    def prepare(self, progress: Progress = no_progress, memory: Memory | None = None) -> None:
        """Does the heavy reading now. Given the last questions' memory, it reads ahead for the next round."""
        with self._lock:
            progress(0)
            anchors = (memory or {}).get("pool", self._pool.first_anchors)
            for drawn in self._pool.draw(anchors, progress):
                self._survey.roughness(drawn.pixels)

    def train(self, answers: Answers, memory: Memory, progress: Progress = no_progress) -> Training:
        with self._lock:
            progress(0)
            memory = deepcopy(memory)
            labels = gather(self._survey, answers, self.settings.context, part(progress, 0, 0.6))
            choice = self._choose(labels, memory, part(progress, 0.6, 0.9))
            carried = answers.carried.codes if answers.carried else labels.codes[:0]
            totals = np.bincount(np.r_[answers.codes, carried].astype(np.int64)).tolist()
            counts = {code: total for code, total in enumerate(totals) if total and code != NO_CLASS}
            missing = tuple(code for code in answers.declared if code not in counts)
            if not len(labels.codes):
                memory.pop("watch", None)
                return Training(None, memory, labels, choice, 0, counts, missing, lambda: None)
            space = self._space(choice.blend.context > 0)
            features = space.features(labels.samples, choice.blend)
            standardised = _labelled(labels, space.bands.apply(labels.samples.spectra))
            kept = self._strategy.training_rows(standardised, memory.get(self.settings.strategy, {}))
            costs = self._strategy.training_weights(standardised)

            def train_on(rows: Array) -> Classifier:
                return self._fit(features[rows], labels.codes[rows], costs[rows], choice, labels.groups[rows])

            weights = space.weights(choice.blend)
            context = None if weights is None else self._survey.context_filter
            model = Model(space.scaling(choice.blend), context, weights, train_on(kept))
            self._watch(model, answers, memory)
            progress(1)
            return Training(
                model,
                memory,
                labels,
                choice,
                len(kept),
                counts,
                missing,
                lambda: hold_out(features, labels.codes, labels.groups, train_on),
            )

    def ask(
        self, answers: Answers, training: Training, round_number: int, progress: Progress = no_progress
    ) -> Questions:
        """The next batch, the best first; shorter or empty when the pixels run out."""
        with self._lock:
            memory, survey, labels = deepcopy(training.memory), self._survey, training.labels
            random = np.random.default_rng([self.settings.seed, round_number])
            barred = np.sort(np.r_[answers.pixels, self._excluded])
            blend = training.parameters.blend
            unanswered = answers.pixels[(answers.codes == NO_CLASS) & (answers.rounds >= 0)]
            unknown, valid = survey.samples(unanswered, blend.context > 0)
            unknown, unanswered = unknown[valid], unanswered[valid]
            seen = joined([labels.samples, unknown])
            anchors = memory.get("pool", self._pool.first_anchors)
            for attempt in range(_RENEWALS_WHEN_DRY):
                offered = self._pool.offer(anchors, barred, random, part(progress, 0, 0.7))
                anchors = self._pool.renewed(anchors, round_number + attempt, barred, seen)
                if offered is not None:
                    break
            memory["pool"] = anchors
            if offered is None:
                return Questions(np.empty(0, np.int64), memory)
            space = self._space(blend.context > 0)
            features = space.features(offered.samples, blend)

            def features_of(samples: Samples) -> Array:
                return space.features(samples, blend) if len(samples) else features[:0]

            roughness = np.full(len(labels.codes), np.nan, np.float32)
            roughness[labels.rounds >= 0] = survey.roughness(labels.pixels[labels.rounds >= 0])
            situation = Situation(
                Pool(features, offered.pixels, survey.roughness(offered.pixels)),
                _labelled(labels, features_of(labels.samples)),
                Pool(features_of(unknown), unanswered, survey.roughness(unanswered)),
                roughness,
                None if training.model is None else training.model.classifier,
                lambda rows, codes: self._fit(rows, codes, np.ones(len(codes)), training.parameters),
                bool(training.missing),
                round_number,
                random,
                memory.setdefault(self.settings.strategy, {}),
                part(progress, 0.7, 1),
            )
            rows = self._strategy.choose(situation, min(self.settings.batch, len(features)))
            survey.remember(offered.pixels[rows], offered.samples[rows], np.ones(len(rows), bool))
            return Questions(offered.pixels[rows], memory)

    def _watch(self, model: Model, answers: Answers, memory: Memory) -> None:
        if not (asked := int(np.count_nonzero(answers.rounds >= 0))):
            memory.pop("watch", None)
            return
        features = model.features(self._watched)
        codes, margins = model.classifier.predict(features), model.classifier.margins(features)
        memory["watch"] = settling.watch(memory, codes, margins, asked, int(answers.rounds.max()))

    def _fit(
        self,
        features: Array,
        codes: Array,
        weights: Array,
        choice: tuning.Choice,
        groups: Array | None = None,
    ) -> Classifier:
        parameters = Parameters(choice.c, choice.gamma, self.settings.seed, groups)
        return TRAINERS[self.settings.classifier].train(features, codes, weights, parameters)

    def _choose(self, labels: TrainingSet, memory: Memory, progress: Progress) -> tuning.Choice:
        settings = self.settings
        has_context = labels.samples.context is not None if len(labels.codes) else self.image.has_neighbours
        context = settings.context if has_context else "off"
        many_bands = self.image.has_neighbours and len(self.image.used_bands) > COMPONENTS
        options = tuning.Options.of(context, settings.per_band, many_bands, settings.gamma, settings.c)
        if not len(labels.codes):
            return options.usual
        previous = None
        if "choice" in memory:
            shares, gamma, c = memory["choice"]
            previous = tuning.Choice(Blend(*shares), gamma, c)
        parts = self._space(context != "off").parts(labels.samples)
        choice = tuning.choose(parts, labels.codes, labels.groups, options, previous, progress)
        memory["choice"] = [list(choice.blend), choice.gamma, choice.c]
        return choice

    def _space(self, with_context: bool) -> Space:
        return self._space_with_context if with_context else self._survey.space

    @cached_property
    def _space_with_context(self) -> Space:
        assert self._watched.context is not None
        return self._survey.space.with_context(self._watched.context)

    @cached_property
    def _survey(self) -> Survey:
        return Survey(self.image, self._context_filter, self.settings.context != "off")

    @cached_property
    def _pool(self) -> ScenePool:
        return ScenePool(self._survey, self._candidates, self.settings.seed)

    @cached_property
    def _watched(self) -> Samples:
        """A fixed sample of the scene."""
        draws = self._pool.draw(self._pool.first_anchors, no_progress)
        samples = joined(
            [drawn.samples for drawn in draws] or [self.features.at(self._survey.sample.pixels[:1])]
        )
        return samples[np.random.default_rng(0).permutation(len(samples))[:_WATCHED]]


def _labelled(labels: TrainingSet, features: Array) -> Labelled:
    return Labelled(features, labels.codes, labels.pixels, labels.rounds, labels.weights)
