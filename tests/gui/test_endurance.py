"""Short runs of what tests/benchmarks/endurance.py does at length."""

from random_walk import Walk, survive_kills


def test_a_random_walk_breaks_nothing_and_loses_nothing(analyst, tmp_path):
    walk = Walk(analyst, tmp_path, seed=1)
    for number in range(300):
        walk.step()
        if number % 20 == 0:
            walk.check()


def test_answers_and_the_open_question_survive_a_kill():
    assert survive_kills(3, seed=0) > 0
