"""Scenes with a known truth, and a labeller who answers from it."""

import json

import numpy as np
import rasterio

from array_image import ArrayImage
from quadrat.examples import INDIAN_PINES
from quadrat.workflow.experiments.simulation import Truth
from quadrat.workflow.loop.loop import Answers


def pines_arrays():
    with rasterio.open(INDIAN_PINES.images[0]) as image, rasterio.open(INDIAN_PINES.truth) as truth:
        return image.read(), truth.read(1)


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
    return ArrayImage(
        10 + spectra[:, truth] + noise * random.standard_normal((bands, *truth.shape), np.float32)
    )


def truth_of(codes):
    pixels = np.flatnonzero(codes)
    return Truth(pixels, codes.ravel()[pixels])


def free_labels(pixels, truth, groups=None):
    pixels = np.asarray(pixels)
    groups = np.arange(len(pixels)) if groups is None else groups
    return Answers(pixels, truth.ravel()[pixels], groups, np.full(len(pixels), -1))


def answer_rounds(loop, truth, count, answers=None, memory=None, declared=()):
    """The answers and the last training. Memory goes through JSON, as it does in a project."""
    answers = answers or Answers.none()
    training = loop.train(answers, memory or {})
    first = int(answers.rounds.max(initial=-1)) + 1
    for number in range(first, first + count):
        asked, memory = loop.ask(answers, training, number)
        pixels = np.r_[answers.pixels, asked]
        answers = Answers(
            pixels,
            np.r_[answers.codes, truth.ravel()[asked]],
            np.r_[answers.groups, len(answers.pixels) + np.arange(len(asked))],
            np.r_[answers.rounds, np.full(len(asked), number)],
            declared,
        )
        training = loop.train(answers, json.loads(json.dumps(memory, allow_nan=False)))
    return answers, training


def accuracy(loop, training, truth):
    pixels = np.flatnonzero(truth)
    return np.mean(training.model.predict(loop.features.at(pixels), False).codes == truth.ravel()[pixels])
