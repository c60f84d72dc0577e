"""A gap is filled only where the pixel was seen on two other dates."""

from dataclasses import replace

import numpy as np
import pytest

import quadrat
from quadrat.project.model_bands import ModelBands
from trained_models import pines_arrays, write_image

DAYS = ["2024-05-01", "2024-06-01", "2024-07-01", "2024-08-01"]


def series(folder, *images):
    return quadrat.open_scene(
        [write_image(folder / f"{day}.tif", each) for day, each in zip(DAYS, images, strict=False)]
    )


def valid_of(scene):
    valid = scene.read(scene.grid.window).valid
    assert (scene.read_pixels(np.arange(valid.size)).valid == valid.ravel()).all()
    return valid


@pytest.fixture
def cube():
    return pines_arrays()[0][5::70, :30, :40].astype(np.float32)


def clouded(cube, columns):
    return np.where(np.arange(40) < columns, np.float32(np.nan), cube)


def test_two_dates_are_never_filled(cube, tmp_path):
    assert (valid_of(series(tmp_path, cube, clouded(cube, 10))) == (np.arange(40) >= 10)).all()
    narrower = series(tmp_path, cube[..., :25], cube)
    assert (valid_of(narrower) == (np.arange(40) < 25)).all()
    of_format_2 = replace(ModelBands.of(narrower), recipe=None)
    assert valid_of(of_format_2.matching(narrower)).all()


def test_a_longer_series_is_filled_where_two_dates_were_seen(cube, tmp_path):
    scene = series(tmp_path, cube, clouded(cube, 30), clouded(cube, 20), clouded(cube, 10))
    assert (valid_of(scene) == (np.arange(40) >= 10)).all()
    np.testing.assert_allclose(scene.read(scene.grid.window).values[3:6, :, 10:], cube[..., 10:])
