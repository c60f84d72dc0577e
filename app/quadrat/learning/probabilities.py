"""How sure a classifier is, read from its (samples, classes) probabilities."""

import numpy as np

from quadrat.arrays import Array


def entropy(probabilities: Array) -> Array:
    """In nats, over the last axis."""
    nats: Array = -(probabilities * np.log(np.maximum(probabilities, 1e-30))).sum(axis=-1)
    return np.maximum(nats, 0)


def lead(scores: Array) -> Array:
    """The best class's score less the runner-up's; 1 where there is no rival."""
    if scores.shape[1] == 1:
        return np.ones(len(scores))
    best = np.partition(scores, -2, axis=1)
    gap: Array = best[:, -1] - best[:, -2]
    return gap
