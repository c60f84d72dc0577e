import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from quadrat.learning.spatial_folds import spatial_folds

GROUND = np.random.default_rng(1).uniform(0, 1000, (500, 2))


def folds_of(places, codes, groups=None):
    groups = np.arange(len(codes)) if groups is None else groups
    return spatial_folds(places, codes, groups, np.ones(len(codes)), GROUND)


def test_labels_spread_like_the_map_are_held_out_nearly_one_by_one():
    places = np.random.default_rng(0).uniform(0, 1000, (100, 2))
    assert len(np.unique(folds_of(places, np.arange(100) % 5))) > 70


def test_labels_that_crowd_in_a_few_fields_are_held_out_field_by_field():
    random, field = np.random.default_rng(0), np.repeat(np.arange(12), 10)
    places = random.uniform(0, 1000, (12, 2))[field] + random.normal(0, 2, (120, 2))
    folds = folds_of(places, field % 3)
    assert np.ptp(folds.reshape(12, 10), axis=1).max() == 0 and len(np.unique(folds)) >= 6


def test_labels_in_one_corner_still_leave_each_class_something_to_learn_from():
    codes = np.arange(100) % 4
    folds = folds_of(np.random.default_rng(0).uniform(0, 100, (100, 2)), codes)
    assert all(len(set(folds[codes == code])) > 1 for code in range(4))


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=60))
def test_a_group_is_never_split_and_classes_are_never_joined(labels):
    groups, places = np.array(labels)[:, 0], np.array(labels)[:, 1:]
    folds = folds_of(places, groups % 3, groups)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert len(set(zip(groups % 3, folds, strict=True))) == len(set(folds))
