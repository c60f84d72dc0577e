"""How each label fares under a model that has seen neither it nor its group."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.learning.classifier import Classifier

_FOLDS = 10
_FEWER_FOLDS_FROM = 1000
_SUSPECT_ODDS = 10


class HeldOut(NamedTuple):
    predicted: Array
    doubt: Array
    """The odds of the predicted class against the given one; 0 if no other fold has the given class."""

    @property
    def suspect_rows(self) -> Array:
        """The least believable first."""
        rows = np.flatnonzero(self.doubt >= _SUSPECT_ODDS)
        return rows[np.argsort(-self.doubt[rows], kind="stable")]


def grouped_folds(codes: Array, groups: Array) -> Array:
    """A fold for each label. Groups stay whole, and those of one class are dealt out in turn."""
    _, first_rows, group_of = np.unique(groups, return_index=True, return_inverse=True)
    turns = np.argsort(np.argsort(codes[first_rows], kind="stable"))
    folds: Array = turns[group_of] % (_FOLDS if len(codes) < _FEWER_FOLDS_FROM else _FOLDS // 2)
    return folds


def hold_out(
    features: Array, codes: Array, groups: Array, train: Callable[[Array], Classifier]
) -> HeldOut | None:
    """`train` takes rows. None if the labels are too few to tell anything."""
    folds = grouped_folds(codes, groups)
    if len(np.unique(codes)) < 2 or len(np.unique(folds)) < 3:
        return None
    predicted, doubt = np.zeros(len(codes), np.uint8), np.zeros(len(codes))
    for fold in np.unique(folds):
        held = np.flatnonzero(folds == fold)
        classifier = train(np.flatnonzero(folds != fold))
        predicted[held] = classifier.predict(features[held])
        chances = classifier.probabilities(features[held]) + 1e-9
        given, guessed = (
            (chances * (classifier.codes == wanted[held, None])).sum(axis=1) for wanted in (codes, predicted)
        )
        doubt[held] = np.divide(guessed, given, out=np.zeros(len(held)), where=given > 0)
    return HeldOut(predicted, doubt)
