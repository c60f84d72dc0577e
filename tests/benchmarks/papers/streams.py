"""The five streams of the three-way paper. The generators' settings are ours: the paper's are lost."""

import numpy as np
from river.datasets import synth

from papers.common import table

ROWS = 20_000


def _arrays(pairs):
    samples, classes = zip(*pairs, strict=True)
    return np.array([list(sample.values()) for sample in samples]), np.array(classes, np.uint8) + 1


def _rbf():
    return _arrays(synth.RandomRBFDrift(1, 1, change_speed=0.0001).take(ROWS))


def _sea():
    return _arrays(pair for block in range(4) for pair in synth.SEA(block, seed=block).take(ROWS // 4))


def _hyperplane():
    return _arrays(synth.Hyperplane(1, n_drift_features=10, mag_change=0.001, noise_percentage=0).take(ROWS))


def _real(name):
    features, classes = table(name)
    return features, (classes + 1).astype(np.uint8)


STREAMS = {
    "electricity": lambda: _real("electricity"),
    "covertype": lambda: _real("covertype_first15120"),
    "RBF": _rbf,
    "SEA": _sea,
    "hyperplane": _hyperplane,
}
