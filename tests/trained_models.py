"""Small models on Indian Pines, for the tests of prediction and of model files."""

from functools import cache

import numpy as np
import rasterio
from affine import Affine

from quadrat.examples import INDIAN_PINES
from quadrat.features.bands import Bands
from quadrat.features.components import Components
from quadrat.features.smoothing import Smoothing
from quadrat.features.space import FeatureSpace
from quadrat.learning.classifiers.svm import train_svm
from quadrat.learning.model import Model
from quadrat.legend import MapClass
from quadrat.project.model_bands import ModelBands
from quadrat.project.model_file import SavedModel
from quadrat.scene.opening import open_scene
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.maps.feature_store import FeatureStore
from quadrat.workflow.maps.scene_sampling import statistics_of

CLASSES = [MapClass(code, name, "#336699") for code, name in enumerate(INDIAN_PINES.class_names, 1)]


@cache
def pines_arrays():
    """The (bands, rows, columns) cube and the (rows, columns) truth."""
    scene, truth = (open_scene(SceneSpec((path,))) for path in (*INDIAN_PINES.images, INDIAN_PINES.truth))
    return scene.read(scene.grid.window).values, truth.read(truth.grid.window).values[0]


def labelled_pixels(count, seed=0):
    return np.random.default_rng(seed).choice(np.flatnonzero(pines_arrays()[1]), count, replace=False)


def train_model(scene, with_context=False, count=200, projected=False):
    """`scene` has Indian Pines in its upper left corner."""
    rows, columns = np.divmod(labelled_pixels(count), 145)
    pixels = rows * scene.grid.width + columns
    statistics = statistics_of(scene)
    families = [Components if projected else Bands, *[Smoothing] * with_context]
    space = FeatureSpace(
        tuple(each.fit(statistics) for each in families), {each.name: 1.0 for each in families}
    )
    samples, valid = FeatureStore(scene).at(pixels, space.spatial)
    return Model(
        space, train_svm(space.features(samples[valid]), pines_arrays()[1][rows, columns][valid], 100, 0.5)
    )


def write_image(path, values, wavelengths=None, names=None, **options):
    count, height, width = values.shape
    place = {"crs": "EPSG:32616", "transform": Affine(20, 0, 500_000, 0, -20, 4_480_000)}
    with rasterio.open(
        path, "w", "GTiff", width, height, count, dtype=values.dtype, **place, **options
    ) as dataset:
        dataset.write(values)
        for band, wavelength in enumerate(wavelengths or (), 1):
            dataset.update_tags(band, wavelength=wavelength, wavelength_units="Nanometers")
        if names:
            dataset.descriptions = names
    return path


def save_model(path, model, classes, scene):
    """With no record of its ground, so that it maps whatever has its bands."""
    SavedModel(model, tuple(classes), ModelBands.of(scene)).save(path, scene.files)
