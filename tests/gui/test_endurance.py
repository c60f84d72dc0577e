"""Short runs of what tests/benchmarks/endurance.py does at length."""

from kills import survive_kills
from random_walk import Walk


def test_a_random_walk_breaks_nothing_and_loses_nothing(analyst, tmp_path):
    walk = Walk(analyst, tmp_path, seed=2)
    for number in range(200):
        walk.step()
        if number % 20 == 0:
            walk.check()
    assert walk.recorded


def test_answers_and_the_open_question_survive_a_kill():
    assert survive_kills(2, seed=0)[0] > 0
