import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quadrat.learning.sites import find_sites, merged

GROUND = np.random.default_rng(1).uniform(0, 1000, (1000, 2))
SPREAD = np.random.default_rng(0).uniform(0, 1000, (100, 2))


def test_labels_spread_like_the_map_stand_alone():
    sites = find_sites(SPREAD, np.arange(100) % 5, GROUND)
    assert sites.near_share == 1 and len(np.unique(sites.numbers)) == 100
    assert sites.weights.mean() > 0.9 and len(sites.near_rows) > 90


def test_labels_that_crowd_in_a_few_fields_are_one_site_a_field():
    random, field = np.random.default_rng(0), np.repeat(np.arange(12), 10)
    sites = find_sites(SPREAD[field] + random.normal(0, 2, (120, 2)), field % 3, GROUND)
    assert np.ptp(sites.numbers.reshape(12, 10), axis=1).max() == 0 and len(np.unique(sites.numbers)) >= 6
    assert sites.near_share < 0.05


def test_a_crowded_corner_has_no_more_say_than_its_ground():
    places = np.vstack([SPREAD, np.random.default_rng(2).uniform(0, 100, (900, 2))])
    sites = find_sites(places, np.arange(1000) % 2, GROUND)
    assert sites.near_share == 1 and np.mean(sites.near_rows >= 100) < 0.2
    assert sites.weights[100:].sum() < 0.1 * sites.weights[:100].sum()


def test_specks_weigh_as_much_as_the_same_area_of_a_field():
    places = np.argwhere(np.ones((50, 50)))
    is_speck = (places % 5 == 2).all(axis=1)
    weights = find_sites(places, 1 + is_speck, np.floor(GROUND / 20)).weights
    assert weights[is_speck].sum() / weights.sum() == pytest.approx(is_speck.mean(), rel=0.1)


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=60))
def test_a_fold_never_splits_a_group_or_a_site_and_never_joins_classes(labels):
    groups, places = np.array(labels)[:, 0], np.array(labels)[:, 1:]
    sites = find_sites(places, groups % 3, GROUND).numbers
    folds = merged(groups, sites)
    assert all(len(set(zip(each, folds, strict=True))) == len(set(each)) for each in (groups, sites))
    assert len(set(zip(groups % 3, folds, strict=True))) == len(set(folds))
