"""Chooses the blend of features and the SVM's parameters from the labels."""

from typing import NamedTuple

from quadrat.arrays import Array
from quadrat.learning.space import Blend
from quadrat.progress import Progress

SPECTRA = Blend(1, 0, 0)
CONTEXT = Blend(0, 0.03, 0.97)


class Choice(NamedTuple):
    blend: Blend
    gamma: float
    c: float


class Limits(NamedTuple):
    """What the analyst has fixed."""

    context: str
    gamma: float | None
    c: float | None


def first_choice(limits: Limits) -> Choice:
    return Choice(SPECTRA if limits.context == "off" else CONTEXT, limits.gamma or 0.5, limits.c or 100)


def choose(
    parts: list[Array],
    codes: Array,
    groups: Array,
    limits: Limits,
    previous: Choice | None,
    progress: Progress,
) -> Choice:
    """Kernel ridge regression stands in for the SVM, since its held-out error has a closed form."""
    import numpy as np

    from quadrat.learning.distances import squared_distances

    targets = (codes[:, None] == np.unique(codes)).astype(np.float64)
    if len(codes) < 30 or targets.shape[1] < 2:
        return first_choice(limits)
    squares = [squared_distances(part, part) for part in parts]

    def loss(choice: Choice) -> float:
        progress(0)
        kernel = np.exp(-choice.gamma * sum(s * d for s, d in zip(choice.blend, squares, strict=False)))
        inverse = np.linalg.inv(kernel + np.eye(len(codes)) * 3 / choice.c)
        return float(np.square(inverse @ targets / inverse.diagonal()[:, None]).sum())

    blends = {"off": [SPECTRA], "on": [CONTEXT], "auto": [SPECTRA, CONTEXT]}[limits.context]
    costs = [limits.c] if limits.c else [10.0, 100.0]
    return min((Choice(blend, limits.gamma or 0.5, c) for blend in blends for c in costs), key=loss)
