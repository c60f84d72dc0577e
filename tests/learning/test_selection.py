import numpy as np
import pytest

from quadrat.learning.held_out_loss import HeldOutLoss
from quadrat.learning.selection import Options, choose
from quadrat.progress import no_progress

MIXED = Options(({"own": 0.3, "around": 0.7}, {"own": 1.0}), {}, frozenset({"own"}), None, None, "svm", False)


def chosen(parts, codes, groups, options=MIXED, previous=None):
    return choose(parts, codes, groups, lambda rows: groups[rows], options, previous, no_progress)


def polygons(seed=0):
    """Spectra that tell the class roughly, and surroundings that only tell one polygon from another."""
    random, groups = np.random.default_rng(seed), np.repeat(np.arange(24), 10)
    codes = (groups % 2 + 1).astype(np.uint8)
    own = (codes[:, None] + 0.7 * random.normal(size=(240, 2))) / 1.2
    return {"own": own, "around": random.normal(size=(24, 20))[groups] / 20**0.5}, codes, groups


@pytest.mark.parametrize("classifier", ["svm", "forest"])
@pytest.mark.parametrize("seed", range(2))
def test_pixels_of_one_polygon_do_not_vouch_for_its_surroundings(seed, classifier):
    parts, codes, groups = polygons(seed)
    options = MIXED._replace(classifier=classifier)
    assert chosen(parts, codes, np.arange(240), options).weights["around"] > 0.5
    assert chosen(parts, codes, groups, options).weights.get("around", 0) < 0.5


def test_a_few_more_labels_leave_the_choice_alone():
    parts, codes, groups = polygons()
    first = chosen({name: part[:220] for name, part in parts.items()}, codes[:220], groups[:220])
    assert chosen(parts, codes, groups, previous=first) == first


def test_one_polygon_a_class_leaves_the_usual_choice():
    parts, codes, _ = polygons()
    assert chosen(parts, codes, codes) == MIXED.usual


def test_a_costly_family_is_taken_only_where_it_clearly_helps():
    random, codes = np.random.default_rng(0), np.tile(np.uint8([1, 2]), 60)
    telling, noise = (codes[:, None] + 0.2 * random.normal(size=(120, 2)) for _ in range(2))
    noise -= codes[:, None]
    options = MIXED._replace(starts=({"own": 0.9, "costly": 0.1},), tolls={"costly": 4})
    for own, costly, is_taken in ((telling, telling, False), (3 * noise, telling, True)):
        choice = chosen({"own": own, "costly": costly}, codes, np.arange(120), options)
        assert ("costly" in choice.weights) == is_taken


def test_labels_along_a_noisy_boundary_do_not_lead_to_a_kernel_that_predicts_nothing():
    random = np.random.default_rng(0)
    spectra = np.repeat(random.normal(size=(50, 8)), 2, axis=0) + 0.7 * random.normal(size=(100, 8))
    codes, options = np.tile(np.uint8([1, 2]), 50), MIXED._replace(starts=({"own": 1.0},))
    for previous in (None, options.usual._replace(gamma=32.0)):
        assert chosen({"own": spectra / 3.5}, codes, np.arange(100), options, previous).gamma <= 2


@pytest.mark.parametrize("is_linear", [False, True])
def test_the_slopes_of_the_loss_are_its_derivatives(is_linear):
    parts, codes, groups = polygons()
    loss = HeldOutLoss(parts, codes, groups, np.random.default_rng(0).uniform(0.2, 1, 240), is_linear)
    scales, step = {"own": 0.3, "around": 0.4}, 1e-6
    here = loss(scales, 0.5)
    moved = [loss(scales | {name: scale + step}, 0.5).loss for name, scale in scales.items()]
    assert here.by_scale == pytest.approx((np.array(moved) - here.loss) / step, rel=1e-3)
    assert here.by_log_ridge == pytest.approx(
        (loss(scales, 0.5 + step / 2).loss - here.loss) / step, rel=1e-3
    )
