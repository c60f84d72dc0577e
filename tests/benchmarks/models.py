"""Models for speed benchmarks: 16 classes and about 400 support vectors."""

from dataclasses import dataclass

import numpy as np

from quadrat.examples import INDIAN_PINES
from quadrat.features.context import ContextFilter
from quadrat.features.samples import Samples
from quadrat.features.scaling import Scaling
from quadrat.features.statistics import signal_components, standard_scaling
from quadrat.learning.model import Model
from quadrat.learning.svm import train_svm
from quadrat.legend import MapClass, free_colour
from quadrat.tiles import Window
from quadrat.workflow.maps.tile_features import TileFeatures

C, GAMMA = 100, 0.5
KINDS = ("bands", "components", "context")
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


def train(scene, image, kind="bands", support_vectors=400):
    """On labels from the scene's first 580 x 580 pixels: as many as give about that many support vectors."""
    corner = type(scene)(scene.name, 580, scene.bands)
    pixels, codes = corner.labels(2500)
    pixels = pixels // corner.side * scene.side + pixels % corner.side
    spectra = image.read_pixels(pixels).values
    own = standard_scaling(spectra) if kind == "bands" else signal_components(spectra)
    scaling = Scaling(own.offset, own.factor / own.apply(spectra).var(axis=0).sum() ** 0.5)
    context = weights = None
    samples = Samples(spectra)
    if kind == "context":
        context = ContextFilter.fit(spectra, [image.read(Window(0, 0, 145, 145))])
        samples = TileFeatures(image, context).at(pixels)
        weights = 1 / samples.context.std(axis=0) / context.feature_count**0.5
    features = Model(scaling, context, weights, None).features(samples)
    for count in range(support_vectors, len(pixels), 10):
        svm = train_svm(features[:count], codes[:count], C, GAMMA)
        if len(svm.vectors) >= support_vectors:
            break
    return Trained(Model(scaling, context, weights, svm), pixels[:count], features[:count], codes[:count])
