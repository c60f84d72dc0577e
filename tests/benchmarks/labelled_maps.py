"""Maps of the shared scenes as an analyst would make them, with their truth, for studies of validation.

Each comes from 120 questions of the default loop, answered from the truth. QUADRAT_TEST_DATA must be set.
"""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np

import quadrat
from quadrat.io.class_map import ClassMap
from quadrat.labels import Labels
from quadrat.learning.settings import LoopSettings
from quadrat.workflow.loop.loop import LabellingLoop
from quadrat.workflow.maps.feature_store import FeatureStore

SCENES = (
    "nc_landsat7", "flood_spain_s2", "flood_spain_s1", "isprs_potsdam", "dubai_tile1", "loveda_0",
    "loveda_1", "enmap_potsdam", "houston2018_rgb",
)  # fmt: skip
QUESTIONS = 120


class LabelledMap(NamedTuple):
    """Arrays of (rows, columns), 0 wherever the truth or the image has nothing."""

    codes: np.ndarray
    confidence: np.ndarray
    truth: np.ndarray
    probabilities: np.ndarray
    """(rows, columns, codes), in percent."""


def labelled_map(name, cache):
    """Kept in the folder `cache`, which is to be emptied when the model changes."""
    path = Path(cache) / f"{name}.npz"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(path, *_made(Path(os.environ["QUADRAT_TEST_DATA"]) / "data" / name))
    return LabelledMap(*np.load(path).values())


def _made(folder):
    scene = quadrat.open_scene(*sorted(folder.glob("lsat*.tif")) or [folder / "image.tif"])
    truth = ClassMap(next(folder.glob("strata.tif"), folder / "truth.tif")).overview(10_000)
    truth *= scene.read(scene.grid.window).valid
    loop, answers, state = LabellingLoop(scene, LoopSettings(), np.flatnonzero(truth)), Labels(), None
    for number in range(QUESTIONS):
        training = loop.train(answers, state)
        if len(answers) >= QUESTIONS:
            break
        pixels, state = loop.ask(training, number)
        answers = answers.updated([Labels.of(pixels, truth.ravel()[pixels], rounds=number)])
    model, store = training.model, FeatureStore(scene)
    codes, confidence = np.zeros((2, *truth.shape), np.uint8)
    probabilities = np.zeros((*truth.shape, truth.max() + 1), np.uint8)
    for window in store.tiles_in(scene.grid.window):
        samples, known = store.tile(window, model.space.spatial)[0], truth[window.slices] > 0
        features = model.space.features(samples[known.ravel()])
        codes[window.slices][known], confidence[window.slices][known] = model.predict(samples[known.ravel()])
        percent = np.zeros((len(features), truth.max() + 1), np.uint8)
        percent[:, model.classifier.codes] = np.rint(100 * model.classifier.probabilities(features))
        probabilities[window.slices][known] = percent
    return codes, confidence, truth, probabilities
