"""`--pixel-size`: working on a coarser grid than the image's."""

import numpy as np
import pytest
import rasterio
from affine import Affine

import quadrat as api
from command_line import quadrat, quadrat_json
from trained_models import pines_arrays, write_image


def read(path):
    with rasterio.open(path) as dataset:
        return dataset.read(1), dataset.transform


@pytest.fixture
def files(tmp_path, monkeypatch):
    """An image of 5 m pixels that are alike in blocks of 20 m, its lone labels, and the same two at 20 m."""
    monkeypatch.chdir(tmp_path)
    cube, truth = pines_arrays()[0][5::50, :60, :70], pines_arrays()[1][None, :60, :70]
    labels = truth * (np.random.default_rng(0).random(truth.shape) < 0.04)
    lone = np.zeros((1, 240, 280), labels.dtype)
    lone[:, 1::4, 3::4] = labels
    for name, fine, coarse in (("image", cube.repeat(4, 1).repeat(4, 2), cube), ("labels", lone, labels)):
        write_image(f"coarse_{name}.tif", coarse)
        with rasterio.open(write_image(f"{name}.tif", fine), "r+") as dataset:
            dataset.transform *= Affine.scale(0.25)
    return lone[0]


def test_it_maps_as_the_coarser_image_would_and_its_model_does_so_again(files):
    learning = ("--features", "bands,smoothing", "--c", 10, "--gamma", 1)
    own = quadrat_json(
        "classify", "coarse_image.tif", "--labels", "coarse_labels.tif", *learning, "--out", "a.tif"
    )
    coarsened = quadrat_json(
        "classify",
        "image.tif",
        "--labels",
        "labels.tif",
        *learning,
        "--pixel-size",
        20,
        "--out",
        "b.tif",
        "--save-model",
        "m.qmodel",
    )
    (expected, transform), (found, own_transform) = read("a.tif"), read("b.tif")
    assert coarsened["classes"] == own["classes"] and own_transform == transform
    assert (found == expected).mean() > 0.95
    for image in ("image.tif", "coarse_image.tif"):
        quadrat_json("apply", "m.qmodel", image, "--out", "c.tif", "--overwrite")
        assert (read("c.tif")[0] == found).all()
    quadrat_json("apply", "m.qmodel", "image.tif", "--pixel-size", 5, "--out", "d.tif")
    assert (read("d.tif")[0] == found.repeat(4, 0).repeat(4, 1)).all()


def test_an_array_of_labels_may_have_either_grid(files):
    scene = api.open_scene("image.tif", pixel_size=20)
    first, second = (api.train(scene, labels, context="off") for labels in (files, files[1::4, 3::4]))
    assert (first.predict(scene) == second.predict(scene)).all()


@pytest.mark.parametrize("metres", [2, 0, -20, "nan", 5000])
def test_a_size_that_cannot_be_had_is_refused(files, metres):
    outcome = quadrat("info", "image.tif", "--pixel-size", metres)
    assert outcome.status == 2 and "from its own 5 m" in outcome.err


def test_an_image_with_no_coordinates_has_no_metres(pines):
    assert "no coordinate system" in quadrat("info", pines / "image.tif", "--pixel-size", 40).err
