"""Chooses among sets of feature families by how small forests fare on held-out labels."""

from collections.abc import Mapping, Sequence

import numpy as np

from quadrat.arrays import Array
from quadrat.learning.cross_validation import grouped_folds
from quadrat.progress import Progress

_FOLDS, _TREES = 3, 16
# Small forests are noisy judges. As a share of the loss.
_GAIN_TO_CHANGE = 0.05


def best_for_forest(
    parts: Mapping[str, Array],
    codes: Array,
    groups: Array,
    weights: Array,
    sets: Sequence[Mapping[str, float]],
    current: int | None,
    progress: Progress,
) -> int:
    """The position of the set with the lowest Brier score."""
    from sklearn.ensemble import ExtraTreesClassifier

    folds, classes, losses = grouped_folds(codes, groups) % _FOLDS, np.unique(codes), np.zeros(len(sets))
    for number, names in enumerate(sets if len(sets) > 1 else ()):
        features = np.hstack([parts[name] for name in names])
        for fold in np.unique(folds):
            progress(number / len(sets))
            held = folds == fold
            forest = ExtraTreesClassifier(_TREES, random_state=0).fit(
                features[~held], codes[~held], weights[~held]
            )
            misses = -(codes[held, None] == classes).astype(float)
            misses[:, np.searchsorted(classes, forest.classes_)] += forest.predict_proba(features[held])
            losses[number] += np.square(misses).sum(axis=1) @ weights[held]
    losses[current or 0] *= 1 - _GAIN_TO_CHANGE
    return int(losses.argmin())
