"""Neither a few wild pixels nor very many labels may make the map worse."""

import numpy as np
import pytest

from array_scene import ArrayScene
from image_files import opened, whole
from made_scenes import accuracy, free_labels
from maps import land_cover
from quadrat.examples import NORTH_CAROLINA
from quadrat.io.labels.placing import patches
from quadrat.learning.settings import LoopSettings
from quadrat.workflow.loop.loop import LabellingLoop


@pytest.fixture(scope="module")
def ground(carolina):
    values, valid = whole(opened(*NORTH_CAROLINA.images))
    return values.astype(np.float32), valid, land_cover(carolina) * valid


def trained(values, valid, truth, count):
    loop = LabellingLoop(ArrayScene(values, valid=valid), LoopSettings())
    pixels = np.sort(np.random.default_rng(1).choice(np.flatnonzero(truth), count, replace=False))
    groups = patches(pixels, truth.ravel()[pixels], truth.shape[1])
    return accuracy(loop, loop.train(free_labels(pixels, truth, groups)), truth)


@pytest.mark.parametrize(
    ("wild", "count"), [(9.97e36, 10), (1e20, 10), (1e9, 200), (-9999, 270), (-999, 270)]
)
def test_a_handful_of_wild_values_moves_nothing(ground, wild, count):
    values, valid, truth = ground
    spoiled = values.copy()
    spoiled[2].flat[np.random.default_rng(0).choice(np.flatnonzero(valid), count)] = wild
    assert trained(spoiled, valid, truth, 300) == pytest.approx(trained(*ground, 300), abs=0.015)


def test_more_labels_do_not_hurt(ground):
    assert trained(*ground, 50_000) > trained(*ground, 3000) - 0.01
