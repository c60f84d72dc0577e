from dataclasses import replace

import numpy as np
import pytest

from array_scene import ArrayScene
from made_scenes import (
    accuracy,
    answer_rounds,
    fields,
    free_labels,
    painted,
    pines_arrays,
    samples_at,
    shuffled,
)
from quadrat.features.samples import LabelledSamples
from quadrat.labels import Labels
from quadrat.learning.settings import LoopSettings
from quadrat.messages import QuadratError
from quadrat.progress import Cancelled
from quadrat.workflow.loop.loop import LabellingLoop

TRUTH = fields()


def loop_on(scene, **settings):
    return LabellingLoop(scene, LoopSettings(**settings))


@pytest.fixture(scope="module")
def pines_run():
    values, truth = pines_arrays()
    loop = LabellingLoop(ArrayScene(values), LoopSettings(), np.flatnonzero(truth))
    return loop, truth, *answer_rounds(loop, truth, 12)


def test_context_is_chosen_for_farmland(pines_run):
    loop, truth, _, training = pines_run
    assert training.model.space.spatial
    assert accuracy(loop, training, truth) > 0.96
    assert training.changed_share < 0.05 < training.changed_shares[0]


def test_wrong_answers_are_listed_and_few_right_ones(pines_run):
    loop, _, answers, training = pines_run
    assert len(training.suspects) <= 4
    rows = [np.flatnonzero(answers.codes == code)[0] for code in (2, 11, 14)]
    codes = answers.codes.copy()
    codes[rows] = [8, 6, 12]
    listed = loop.train(replace(answers, codes=codes), training.state).suspects
    assert len({suspect.pixel for suspect in listed} & set(answers.pixels[rows])) >= 2
    assert len(listed) <= 7


def test_wrong_answers_soften_the_margin(pines_run):
    loop, _, answers, training = pines_run
    codes = answers.codes.copy()
    codes[::10] = codes[::10] % 16 + 1
    assert loop.train(replace(answers, codes=codes)).parameters.c < 0.75 * training.parameters.c


@pytest.mark.parametrize("patch", [1, 2])
def test_context_is_dropped_where_smoothing_harms(patch):
    values, truth = shuffled(*pines_arrays(), patch)
    loop = LabellingLoop(ArrayScene(values), LoopSettings(), np.flatnonzero(truth))
    assert answer_rounds(loop, truth, 12)[1].model.space.spatial == ()


@pytest.mark.parametrize("as_polygons", [True, False])
def test_neighbours_do_not_leak_across_folds(as_polygons):
    """Classes dealt at random to patches of noise: only a neighbour could tell a label's class."""
    scene = ArrayScene(np.random.default_rng(0).normal(size=(4, 96, 96)).astype(np.float32))
    rows, columns = np.indices((96, 96))
    patches = rows // 12 * 8 + columns // 12
    truth = np.random.default_rng(1).integers(1, 3, 64, np.uint8)[patches]
    pixels = np.flatnonzero((rows % 12 < 3) & (columns % 12 < 3))
    answers = free_labels(pixels, truth, patches.ravel()[pixels] if as_polygons else None)
    training = loop_on(scene).train(answers)
    assert np.mean(training.labels.codes == training.cross_validation) < 0.7


def test_widely_scattered_labels_keep_their_surroundings():
    truth = fields(2600, 50)[:20]
    answers = free_labels(np.arange(0, truth.size, 173), truth)
    training = loop_on(painted(truth, noise=2)).train(answers)
    assert training.training_size == len(answers) and training.model.space.spatial


@pytest.mark.parametrize("pixels", [[0], [0, 1, 2], [0, 1, 2, 20]])
def test_one_label_one_class_and_a_class_of_one_train(pixels):
    loop = loop_on(painted(TRUTH, noise=0.05))
    training = loop.train(free_labels(pixels, TRUTH))
    mapped = training.model.predict(samples_at(loop, np.array(pixels))).codes
    assert np.array_equal(mapped, TRUTH.ravel()[pixels])
    assert training.cross_validation is None and not training.settled


def test_a_huge_region_is_reduced_and_does_not_drown_single_answers():
    truth = np.ones((200, 200), np.uint8)
    truth[180:, :100], truth[180:, 100:] = 2, 3
    pixels = np.r_[np.arange(170 * 200), 190 * 200 + np.array([20, 60, 130, 170])]
    loop = loop_on(painted(truth, noise=0.7))
    training = loop.train(free_labels(pixels, truth, np.maximum(pixels, 170 * 200)))
    assert training.training_size == 3000
    assert "3,000 of the 34,004" in str(training.notes[0])
    assert training.class_counts == {1: 34_000, 2: 2, 3: 2}
    assert accuracy(loop, training, truth * (truth > 1)) > 0.85


def test_labels_under_a_mask_are_left_out():
    scene = painted(TRUTH)
    masked = ArrayScene(scene.read(scene.grid.window).values, valid=TRUTH != 2)
    training = loop_on(masked).train(free_labels(np.arange(0, TRUTH.size, 37), TRUTH))
    assert training.model.classifier.codes.tolist() == [1, 3, 4]
    assert "masked" in str(training.notes[0])


def test_with_every_label_masked_there_is_no_model_but_there_are_questions():
    scene = painted(TRUTH)
    loop = loop_on(ArrayScene(scene.read(scene.grid.window).values, valid=TRUTH != 1))
    answers = free_labels([0], TRUTH)
    training = loop.train(answers)
    assert training.model is None
    assert len(loop.ask(training, 0).pixels) == 10


def test_spectra_with_no_positions_train_beside_answers():
    scene, pixels = painted(TRUTH), np.arange(0, TRUTH.size, 37)
    spectra = LabelledSamples.transferred(scene.read_pixels(pixels).values, TRUTH.ravel()[pixels], pixels)
    loop = loop_on(scene)
    training = loop.train(Labels(), transferred=spectra)
    assert training.model.space.spatial == ()
    assert accuracy(loop, training, TRUTH) > 0.95
    assert len(loop.ask(training, 0).pixels) == 10


def test_a_small_class_anywhere_in_the_scene_is_found():
    truth = fields(1100, 100)
    truth[1040:1080, 600:640] = 9
    assert 9 in answer_rounds(loop_on(painted(truth), context="off"), truth, 8)[0].codes


def test_fixed_parameters_and_per_band_scaling_are_kept(pines_run):
    loop, _, answers, training = pines_run
    settings = LoopSettings(context="off", c=7, gamma=0.3, per_band=True)
    training = LabellingLoop(loop.scene, settings).train(answers, training.state)
    assert (training.parameters.c, training.model.classifier.gamma) == (7, 0.3)
    assert training.model.space.weights == {"bands": 1}


def test_a_cancelled_loop_can_be_used_again():
    def cancel(done):
        if done > 0.5:
            raise Cancelled

    loop, answers = loop_on(painted(TRUTH)), free_labels(np.arange(0, TRUTH.size, 37), TRUTH)
    with pytest.raises(Cancelled):
        loop.train(answers, None, cancel)
    assert accuracy(loop, loop.train(answers), TRUTH) > 0.95


def test_no_candidates_give_a_model_and_no_questions():
    loop = LabellingLoop(painted(TRUTH), LoopSettings(), np.empty(0, np.int64))
    answers, training = answer_rounds(loop, TRUTH, 1, free_labels([0, 20], TRUTH))
    assert training.model is not None and len(answers.pixels) == 2


@pytest.mark.parametrize(
    "wrong", [{"strategy": "x"}, {"context": "yes"}, {"batch": 0}, {"c": np.nan}, {"batch": 10**6}]
)
def test_wrong_settings_are_refused(wrong):
    with pytest.raises(QuadratError):
        LoopSettings(**wrong)
