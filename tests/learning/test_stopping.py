import numpy as np

from quadrat.learning.stopping import is_settled, watch


def watched(maps, margin):
    state = ()
    for number, codes in enumerate(maps):
        state = watch(state, codes, np.full(len(codes), margin), 10 * number + 10, number)
    return state


def changed_shares(history):
    return [entry.changed for entry in history[1:]]


def drifting(rounds):
    return [np.where(np.arange(100) < 2 * number, 2, 1) for number in range(rounds)]


def test_a_still_map_settles_only_after_enough_questions():
    assert [is_settled(watched([np.ones(100)] * rounds, 1)) for rounds in (6, 7)] == [False, True]


def test_confident_change_keeps_the_map_unsettled_and_doubtful_change_does_not():
    assert not is_settled(watched(drifting(12), 1))
    assert is_settled(watched(drifting(12), 0.05))


def test_training_again_or_undoing_a_round_revises_the_record():
    maps = drifting(12)
    state = watched(maps, 1)
    assert changed_shares(state) == [0.02] * 11
    state = watch(state, maps[9], np.ones(100), 105, 10)
    assert changed_shares(state) == [0.02] * 9 + [0]
