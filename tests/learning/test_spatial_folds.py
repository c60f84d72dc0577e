import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from quadrat.learning.spatial_folds import spatial_folds

GROUND = np.random.default_rng(1).uniform(0, 1000, (500, 2))


def test_labels_spread_like_the_map_are_held_out_nearly_one_by_one():
    places = np.random.default_rng(0).uniform(0, 1000, (100, 2))
    assert len(np.unique(spatial_folds(places, np.arange(100), np.ones(100), GROUND))) > 70


def test_labels_that_crowd_in_a_few_fields_are_held_out_field_by_field():
    random, field = np.random.default_rng(0), np.repeat(np.arange(12), 10)
    places = random.uniform(0, 1000, (12, 2))[field] + random.normal(0, 2, (120, 2))
    folds = spatial_folds(places, np.arange(120), np.ones(120), GROUND)
    assert np.ptp(folds.reshape(12, 10), axis=1).max() == 0 and len(np.unique(folds)) >= 6


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=60))
def test_a_group_is_never_split(labels):
    groups, places = np.array(labels)[:, 0], np.array(labels)[:, 1:]
    folds = spatial_folds(places, groups, np.ones(len(groups)), GROUND)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert np.ptp(folds) or not np.ptp(groups)
