"""A small real image with its truth, in memory and on disk."""

import numpy as np
import pytest

import quadrat
from trained_models import pines_arrays, write_image


@pytest.fixture(scope="session")
def cube():
    return np.ascontiguousarray(pines_arrays()[0][5::33, :90, :120])


@pytest.fixture(scope="session")
def truth():
    """The four commonest classes, under their own values: 2, 10, 11 and 15."""
    values = pines_arrays()[1][:90, :120]
    return values * np.isin(values, (2, 10, 11, 15))


@pytest.fixture(scope="session")
def sparse(truth):
    return truth * (np.random.default_rng(0).random(truth.shape) < 0.03)


@pytest.fixture(scope="session")
def image(cube, tmp_path_factory):
    return write_image(tmp_path_factory.mktemp("image") / "pines.tif", cube)


@pytest.fixture(scope="session")
def scene(image):
    return quadrat.open_scene(image)


@pytest.fixture(scope="session")
def model(scene, sparse):
    return quadrat.train(scene, sparse, context="off")
