"""Models for speed benchmarks: 16 classes and about 400 support vectors."""

from dataclasses import dataclass

import numpy as np

from quadrat.examples import INDIAN_PINES
from quadrat.features.space import FeatureSpace
from quadrat.learning.classifiers.svm import train_svm
from quadrat.learning.model import Model
from quadrat.learning.settings import LoopSettings
from quadrat.legend import MapClass, free_colour
from quadrat.workflow.loop.scene_features import SceneFeatures

C, GAMMA = 100, 0.5
WEIGHTS = {
    "bands": {"bands": 1},
    "components": {"components": 1},
    "context": {"components": 1, "smoothing": 1},
}
KINDS = tuple(WEIGHTS)
"""What the SVM sees: every band, up to 20 components of them, or those and their context."""


@dataclass(frozen=True)
class Trained:
    model: Model
    pixels: np.ndarray
    features: np.ndarray
    codes: np.ndarray


def classes():
    made = []
    for code, name in enumerate(INDIAN_PINES.class_names, 1):
        made.append(MapClass(code, name, free_colour([entry.colour for entry in made])))
    return made


def train(ground, scene, kind="bands", support_vectors=400):
    """On labels from the scene's first 580 x 580 pixels: as many as give about that many support vectors."""
    corner = type(ground)(ground.name, 580, ground.bands)
    pixels, codes = corner.labels(2500)
    pixels = pixels // corner.side * ground.side + pixels % corner.side
    pipeline = SceneFeatures(scene, LoopSettings(context="on" if kind == "context" else "off"))
    space = FeatureSpace.of(pipeline.pipeline, WEIGHTS[kind])
    features = space.features(pipeline.store.at(pixels, space.spatial)[0])
    for count in range(support_vectors, len(pixels), 10):
        svm = train_svm(features[:count], codes[:count], C, GAMMA)
        if len(svm.vectors) >= support_vectors:
            break
    return Trained(Model(space, svm), pixels[:count], features[:count], codes[:count])
