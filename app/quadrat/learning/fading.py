"""A learner for drifting streams. It forgets at several speeds, and trusts the one that does best."""

from dataclasses import replace

import numpy as np

from quadrat.arrays import Array, ClassCodes, FeatureRows
from quadrat.features.scaling import Scaling
from quadrat.features.statistics import standard_scaling
from quadrat.learning.classifiers.protocol import Classifier
from quadrat.learning.classifiers.svm import Svm
from quadrat.learning.classifiers.trainers import TRAINERS, Parameters

# In buffers. A label is dropped when it is four half-lives old.
_HALF_LIVES, _LIFETIME = (0.5, 3, 30), 4
_MOST_LABELS = 600
_SCALED_BY = 2000
_SCORE_KEPT = 0.9
_C, _GAMMA, _SLOPE = 10, 0.5, 2.5


class FadingLearner:
    """Its memory and its cost a buffer are bounded, however long the stream."""

    def __init__(self, classifier: str, width: int, seed: int) -> None:
        self._trainer, self._parameters = TRAINERS[classifier], Parameters(_C, _GAMMA, seed)
        self._seen = self._rows = np.empty((0, width))
        self._codes, self._ages = np.empty(0, np.uint8), np.empty(0)
        self._scaling = Scaling(np.zeros(width), np.ones(width))
        self._models: list[Classifier] = []
        self._scores = np.zeros(len(_HALF_LIVES))

    @property
    def model(self) -> Classifier | None:
        """Of models that did equally well, the one with the longest memory."""
        return self._models[::-1][self._scores[::-1].argmax()] if self._models else None

    def features(self, rows: Array) -> FeatureRows:
        return self._scaling.apply(rows)

    def learn(self, buffer: Array, asked: Array, codes: ClassCodes) -> None:
        """`codes` answer for the `asked` rows of the buffer."""
        if not len(asked):
            return
        if self._models:
            features = self.features(buffer[asked])
            self._scores = _SCORE_KEPT * self._scores + [
                np.sum(m.predict(features) == codes) for m in self._models
            ]
        order = np.argsort(asked)
        self._rows = np.vstack([self._rows, buffer[asked[order]]])[-_MOST_LABELS:]
        self._codes = np.r_[self._codes, codes[order]][-_MOST_LABELS:]
        self._ages = np.r_[self._ages + 1, 1 - (asked[order] + 1) / len(buffer)][-_MOST_LABELS:]
        self._seen = np.vstack([self._seen, buffer])[-_SCALED_BY:]
        standard = standard_scaling(self._seen)
        varying = max(1, int(np.count_nonzero(standard.factor)))
        self._scaling = Scaling(standard.offset, standard.factor / varying**0.5)
        features = self.features(self._rows)
        self._models = [self._train(features, self._ages / half_life) for half_life in _HALF_LIVES]

    def _train(self, features: FeatureRows, halvings: Array) -> Classifier:
        kept = halvings < _LIFETIME
        model = self._trainer.train(
            features[kept], self._codes[kept], np.exp2(-halvings[kept]), self._parameters
        )
        # Entropies are only ranked, so calibrating them would triple the cost for nothing.
        return replace(model, find_slope=lambda: _SLOPE) if isinstance(model, Svm) else model
