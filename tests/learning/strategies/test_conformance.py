"""What the loop relies on, for every registered strategy."""

import numpy as np
import pytest

from array_scene import ArrayScene
from made_scenes import accuracy, answer_rounds, fields, painted
from quadrat.learning.settings import LoopSettings
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.workflow.loop.loop import LabellingLoop

TRUTH = fields(24, 6)


@pytest.fixture(params=STRATEGIES)
def loop_on(request):
    def build(scene, batch=10, **limits):
        return LabellingLoop(scene, LoopSettings(request.param, batch=batch), **limits)

    return build


def test_asks_full_batches_of_new_allowed_pixels_and_learns(loop_on):
    candidates, excluded = np.arange(0, TRUTH.size, 2), np.arange(0, TRUTH.size, 10)
    loop = loop_on(painted(TRUTH), candidates=candidates, excluded=excluded)
    answers, training = answer_rounds(loop, TRUTH, 6)
    assert len(set(answers.pixels)) == 60
    assert set(answers.pixels) <= set(candidates) - set(excluded)
    assert accuracy(loop, training, TRUTH) > 0.9


def test_a_reopened_loop_goes_on_as_the_first_would_have(loop_on):
    first = loop_on(painted(TRUTH, noise=1))
    answers, training = answer_rounds(first, TRUTH, 5)
    reopened = loop_on(painted(TRUTH, noise=1))
    again = reopened.train(answers, training.state)
    assert np.array_equal(reopened.ask(again, 5).pixels, first.ask(training, 5).pixels)


@pytest.mark.parametrize(
    "truth", [0 * TRUTH, 0 * TRUTH + 7, TRUTH * (TRUTH > 2)], ids=["none", "one", "half"]
)
def test_goes_on_when_answers_are_cannot_tell_or_one_class(loop_on, truth):
    answers, training = answer_rounds(loop_on(painted(TRUTH)), truth, 5)
    assert len(set(answers.pixels)) == 50
    assert (training.model is not None) == truth.any()


def test_uses_up_a_small_pool_of_twins_and_then_asks_nothing(loop_on):
    values = np.ones((3, 8, 8), np.float32)
    values[:, 3:5] = 2
    truth = np.random.default_rng(0).integers(1, 4, (8, 8), np.uint8)
    answers, _ = answer_rounds(loop_on(ArrayScene(values), batch=9), truth, 9)
    assert sorted(answers.pixels) == list(range(64))
