"""Scenes with a known truth, and a labeller who answers from it."""

import msgspec
import numpy as np
import rasterio

from array_scene import ArrayScene
from quadrat.examples import INDIAN_PINES
from quadrat.features.space import spatial_among
from quadrat.labels import ALONE, Labels
from quadrat.learning.settings import LearnerState


def pines_arrays():
    with rasterio.open(INDIAN_PINES.images[0]) as scene, rasterio.open(INDIAN_PINES.truth) as truth:
        return scene.read(), truth.read(1)


def shuffled(values, truth, patch=1):
    """The same pixels with their squares of `patch` dealt out anew, so that smoothing only harms."""
    down, across = np.array(truth.shape) // patch
    pixels = np.arange(truth.size).reshape(truth.shape)[: down * patch, : across * patch]
    squares = pixels.reshape(down, patch, across, patch).swapaxes(1, 2).reshape(-1, patch, patch)
    squares = np.random.default_rng(0).permutation(squares).reshape(down, across, patch, patch)
    pixels = squares.swapaxes(1, 2).reshape(down * patch, across * patch)
    return values.reshape(len(values), -1)[:, pixels], truth.ravel()[pixels]


def fields(side=60, width=15, classes=4):
    """The truth of a patchwork of square fields."""
    rows, columns = np.indices((side, side)) // width
    return ((rows + 2 * columns + rows // 2) % classes + 1).astype(np.uint8)


def painted(truth, noise=0.3, bands=5):
    """An image in which each class has its own spectrum."""
    random = np.random.default_rng(0)
    spectra = random.normal(size=(bands, 256)).astype(np.float32)
    return ArrayScene(
        10 + spectra[:, truth] + noise * random.standard_normal((bands, *truth.shape), np.float32)
    )


def truth_of(codes):
    pixels = np.flatnonzero(codes)
    return Labels.of(pixels, codes.ravel()[pixels])


def free_labels(pixels, truth, groups=None):
    return Labels.of(pixels, truth.ravel()[pixels], ALONE if groups is None else groups)


def answer_rounds(loop, truth, count, answers=None, state=None, declared=()):
    """The answers and the last training. The state goes through JSON, as it does in a project."""
    answers = answers or Labels()
    training = loop.train(answers, state, declared=declared)
    first = int(answers.rounds.max(initial=-1)) + 1
    for number in range(first, first + count):
        asked, state = loop.ask(training, number)
        answers = answers.updated([Labels.of(asked, truth.ravel()[asked], rounds=number)])
        training = loop.train(
            answers, msgspec.json.decode(msgspec.json.encode(state), type=LearnerState), declared=declared
        )
    return answers, training


def samples_at(loop, pixels):
    return loop.features.store.at(pixels, spatial_among(loop.features.pipeline.values()))[0]


def accuracy(loop, training, truth):
    pixels = np.flatnonzero(truth)
    return np.mean(training.model.predict(samples_at(loop, pixels), False).codes == truth.ravel()[pixels])
