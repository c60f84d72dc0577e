import numpy as np
import pytest

from array_scene import ArrayScene
from made_scenes import answer_rounds, fields, free_labels, painted, pines_arrays, samples_at
from quadrat.labels import Labels
from quadrat.learning.settings import LoopSettings
from quadrat.learning.strategies.ba_al import BaAl
from quadrat.learning.strategies.ba_al_paper import BaAlPaper
from quadrat.learning.strategies.protocol import LabelledFeatures
from quadrat.workflow.loop.loop import LabellingLoop


@pytest.mark.parametrize("unnamed", [0, 4])
def test_a_road_one_pixel_wide_is_asked_about_and_mapped(unnamed):
    truth = fields(90, 30)
    truth[44], truth[:, 20] = 9, 9
    loop = LabellingLoop(painted(truth), LoopSettings())
    _, training = answer_rounds(loop, truth * (truth != unnamed), 6)
    mapped = training.model.predict(samples_at(loop, np.flatnonzero(truth == 9))).codes
    assert np.mean(mapped == 9) > 0.9


def test_a_declared_class_of_nine_pixels_is_reported_missing_and_then_found():
    truth = fields(90, 30)
    truth[50:53, 70:73] = 9
    loop = LabellingLoop(painted(truth), LoopSettings())
    start, declared = free_labels(np.flatnonzero(truth != 9)[::97], truth), (1, 2, 3, 4, 9)
    assert loop.train(start, declared=declared).missing == (9,)
    _, training = answer_rounds(loop, truth, 3, start, declared=declared)
    assert training.missing == ()


def test_ground_that_cannot_be_named_is_soon_left_alone():
    ground = fields(80, 20)
    truth = ground * (ground > 2)
    loops = [LabellingLoop(painted(ground, noise=0.6), LoopSettings(seed=seed)) for seed in range(2)]
    unanswered = [answer_rounds(loop, truth, 8)[0] for loop in loops]
    assert np.mean([each.codes[each.rounds >= 4] == 0 for each in unanswered]) < np.mean(truth == 0) / 2


def test_a_rare_target_is_mapped_from_one_example_and_asked_about_ten_times_its_share():
    values, crops = pines_arrays()
    truth, loop = np.where(crops == 1, 1, 2), LabellingLoop(ArrayScene(values), LoopSettings())
    answers, training = answer_rounds(loop, truth, 8, free_labels(np.flatnonzero(truth == 1)[:1], truth))
    assert np.mean(answers.codes[answers.rounds >= 0] == 1) > 10 * np.mean(truth == 1)
    assert np.mean(training.model.predict(samples_at(loop, np.flatnonzero(truth == 1))).codes == 1) > 0.8


def test_a_batch_holds_one_of_many_identical_pixels():
    truth = fields(60, 15)
    scene = painted(truth)
    values = scene.read(scene.grid.window).values.copy()
    values[:, 15:45, 10:50] = 14
    truth[15:45, 10:50] = 9
    loop = LabellingLoop(ArrayScene(values), LoopSettings(context="off"))
    answers, _ = answer_rounds(loop, truth, 1, free_labels(np.flatnonzero(truth != 9)[::61], truth))
    assert np.count_nonzero(answers.codes == 9) == 1


def labelled(codes, rounds):
    features = np.random.default_rng(0).normal(size=(len(codes), 3)).astype(np.float32)
    return LabelledFeatures(
        *Labels.of(range(len(codes)), codes, rounds=rounds).columns,
        features=features,
        weights=np.ones(len(codes)),
        roughness=None,
    )


def test_the_default_keeps_every_label_and_lifts_rare_ones_halfway():
    labels = labelled([1] * 16 + [2], [0] * 17)
    weights = BaAl().training_weights(labels)
    assert len(BaAl().training_rows(labels, {})) == 17
    assert np.allclose([weights[-1] / weights[0], weights.sum()], [4, 17])


def test_the_paper_keeps_the_start_and_only_mistakes_thinned_to_balance():
    labels = labelled([1, 2, 3, 3, 3, 1, 1, 1, 1, 1, 2], [0] * 3 + [1] * 8)
    kept = BaAlPaper().training_rows(labels, {"guesses": {str(pixel): 3 for pixel in range(3, 11)}})
    assert labels.codes[kept].tolist() == [1, 2, 3, 1, 1, 2]
