"""Small models on Indian Pines, for the tests of prediction and of model files."""

from functools import cache

import numpy as np
import rasterio
from affine import Affine

from quadrat.examples import INDIAN_PINES
from quadrat.features.context import ContextFilter
from quadrat.features.scaling import Scaling
from quadrat.features.statistics import signal_components, standard_scaling
from quadrat.io.images.image import ImageSpec
from quadrat.io.images.opening import open_image
from quadrat.learning.model import Model
from quadrat.learning.svm import train_svm
from quadrat.legend import MapClass
from quadrat.workflow.maps.tile_features import TileFeatures

CLASSES = [MapClass(code, name, "#336699") for code, name in enumerate(INDIAN_PINES.class_names, 1)]


@cache
def pines_arrays():
    """The (bands, rows, columns) cube and the (rows, columns) truth."""
    image, truth = (open_image(ImageSpec((path,))) for path in (*INDIAN_PINES.images, INDIAN_PINES.truth))
    return image.read(image.grid.window).values, truth.read(truth.grid.window).values[0]


def labelled_pixels(count, seed=0):
    return np.random.default_rng(seed).choice(np.flatnonzero(pines_arrays()[1]), count, replace=False)


def train_model(image, with_context=False, count=200, projected=False):
    """`image` has Indian Pines in its upper left corner."""
    rows, columns = np.divmod(labelled_pixels(count), 145)
    pixels = rows * image.grid.width + columns
    _, spectra, valid = image.read_pixels(pixels)
    standard = signal_components(spectra[valid]) if projected else standard_scaling(spectra[valid])
    scaling = Scaling(
        standard.offset, standard.factor / standard.apply(spectra[valid]).var(axis=0).sum() ** 0.5
    )
    context = ContextFilter.fit(spectra[valid], [image.read(image.grid.window)]) if with_context else None
    weights = np.full(context.feature_count, 0.15, np.float32) if context else None
    features = Model(scaling, context, weights, None).features(TileFeatures(image, context).at(pixels[valid]))
    return Model(
        scaling, context, weights, train_svm(features, pines_arrays()[1][rows, columns][valid], 100, 0.5)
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
