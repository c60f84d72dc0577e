import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import label, maximum_filter

from made_scenes import fields, painted, truth_of
from quadrat.workflow.experiments.simulation import Plan, mean_curve, simulate
from quadrat.workflow.experiments.simulation_splits import SPATIAL_SPLITS

TRUTH = fields(40, 10)


def one_run(truth=TRUTH, test=None, budget=35, **plan):
    return simulate(painted(TRUTH), truth_of(truth), Plan(("random",), budget, 1, **plan), test)["random"][0]


@given(st.integers(0, 1000))
def test_block_tests_are_exactly_the_pixels_over_three_from_the_pool(seed):
    board, pixels = SPATIAL_SPLITS["blocks"](None, 70, np.random.default_rng(seed)), np.arange(60 * 70)
    near = maximum_filter(board.may_be_asked(pixels).reshape(60, 70), 7)
    assert np.array_equal(board.may_test(pixels).reshape(60, 70)[3:-3, 3:-3], ~near[3:-3, 3:-3])


@given(st.integers(0, 1000))
def test_no_field_is_both_asked_about_and_tested_and_every_class_of_two_is_both(seed):
    truth = truth_of(TRUTH)
    split = SPATIAL_SPLITS["fields"](truth, 40, np.random.default_rng(seed))
    asked, tested = (side(truth.pixels).reshape(TRUTH.shape) for side in split)
    for code in np.unique(TRUTH):
        patch, count = label(code == TRUTH, np.ones((3, 3)))
        assert not {*patch[asked]} & {*patch[tested]} - {0}
        assert code in TRUTH[asked] and (code in TRUTH[tested]) == (count > 1)


@given(st.integers(0, 1000))
def test_halves_lie_apart(seed):
    truth = truth_of(TRUTH)
    split = SPATIAL_SPLITS["halves"](truth, 40, np.random.default_rng(seed))
    asked, tested = (side(truth.pixels).reshape(TRUTH.shape) for side in split)
    assert asked.mean() == 0.5 and tested.mean() > 0.4 and not (maximum_filter(asked, 7) & tested).any()


def test_the_budget_is_kept_and_half_of_the_truth_is_tested():
    run = one_run()
    assert [point["asked"] for point in mean_curve([run])] == [10, 20, 30, 35]
    assert {point.matrix.total for point in run.checkpoints} == {TRUTH.size // 2}


def test_a_scene_pool_counts_cannot_tell_and_tests_what_was_never_asked():
    truth = TRUTH * (TRUTH > 2)
    last = one_run(truth, pool="scene").checkpoints[-1]
    assert last.asked == 35 > last.unanswered > 0
    assert last.matrix.total == np.count_nonzero(truth) - (last.asked - last.unanswered)


def test_a_test_set_is_never_asked_about():
    test = truth_of(TRUTH[:30])
    run = one_run(test=test)
    assert not np.isin(run.answers.pixels, test.pixels).any()
    assert run.checkpoints[-1].matrix.total == len(test.pixels)


def test_label_noise_spoils_its_share_of_answers():
    answers = one_run(budget=200, label_noise=0.3).answers
    assert 0.2 < np.mean(answers.codes != TRUTH.ravel()[answers.pixels]) < 0.4
