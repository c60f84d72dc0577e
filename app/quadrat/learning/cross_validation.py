"""How each label fares under a model that has seen neither it nor its group."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, ClassCodes, FeatureRows
from quadrat.learning.classifiers.protocol import Classifier
from quadrat.learning.distances import squared_distances

_FOLDS = 10
_FEWER_FOLDS_FROM = 1000
_SUSPECT_ODDS = 10
# A right answer about unfamiliar ground surprises the model too. A wrong one also lies this many times
# further from its own class than from the likelier one.
_SUSPECT_DISTANCE = 1.6


class HeldOut(NamedTuple):
    predicted: Array
    suspect_rows: Array
    """The least believable first."""


def grouped_folds(codes: ClassCodes, groups: Array) -> Array:
    """A fold for each label. Groups stay whole, and those of one class are dealt out in turn."""
    _, first_rows, group_of = np.unique(groups, return_index=True, return_inverse=True)
    turns = np.argsort(np.argsort(codes[first_rows], kind="stable"))
    folds: Array = turns[group_of] % (_FOLDS if len(codes) < _FEWER_FOLDS_FROM else _FOLDS // 2)
    return folds


def hold_out(
    features: FeatureRows, codes: ClassCodes, groups: Array, train: Callable[[Array], Classifier]
) -> HeldOut | None:
    """`train` takes rows. None with too few labels."""
    folds = grouped_folds(codes, groups)
    if len(np.unique(codes)) < 2 or len(np.unique(folds)) < 3:
        return None
    predicted, odds = np.zeros(len(codes), np.uint8), np.zeros(len(codes))
    for fold in np.unique(folds):
        held, rest = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        classifier = train(rest)
        predicted[held] = classifier.predict(features[held])
        if len(wrong := held[(predicted[held] != codes[held]) & np.isin(codes[held], codes[rest])]):
            probabilities = classifier.probabilities(features[wrong]) + 1e-9
            squares = squared_distances(features[wrong], features[rest])
            given, guessed = codes[wrong, None], predicted[wrong, None]
            to_given, to_guessed = (
                squares.min(axis=1, where=codes[rest] == own, initial=np.inf) for own in (given, guessed)
            )
            against = probabilities[classifier.codes == guessed] / probabilities[classifier.codes == given]
            odds[wrong] = against * (to_given > _SUSPECT_DISTANCE**2 * to_guessed)
    suspects = np.flatnonzero(odds >= _SUSPECT_ODDS)
    return HeldOut(predicted, suspects[np.argsort(-odds[suspects], kind="stable")])


def has_other_groups(codes: ClassCodes, groups: Array) -> Array:
    """Which labels have another group of their class to be predicted from."""
    classes = np.unique(np.c_[codes, groups], axis=0)[:, 0]
    return np.asarray(np.bincount(classes)[codes] > 1)
