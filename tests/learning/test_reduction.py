import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quadrat.learning.cross_validation import grouped_folds
from quadrat.learning.reduction import fair_rows, random_rows, region_weights

REGIONS = st.lists(st.tuples(st.integers(1, 5), st.integers(1, 200)), min_size=1, max_size=12)


def laid_out(regions):
    codes, sizes = np.array(regions).T
    return np.repeat(codes, sizes).astype(np.uint8), np.repeat(np.arange(len(sizes)), sizes)


@given(REGIONS, st.integers(60, 400))
def test_reduction_keeps_every_region_and_thins_only_the_largest_classes(regions, limit):
    codes, groups = laid_out(regions)
    rows = fair_rows(codes, groups, limit, np.random.default_rng(0))
    assert len(set(rows)) == min(limit, len(codes))
    assert set(groups[rows]) == set(groups)
    before, after = np.bincount(codes), np.bincount(codes[rows])
    assert (after[after < before] >= after.max() - 1).all()


@given(REGIONS)
def test_folds_keep_groups_whole(regions):
    codes, groups = laid_out(regions)
    assert len(set(zip(groups, grouped_folds(codes, groups), strict=True))) == len(regions)


def test_a_region_weighs_the_root_of_its_size_up_to_a_limit():
    codes, groups = laid_out([(1, 1), (1, 100), (2, 100_000)])
    assert np.allclose(np.bincount(groups, region_weights(codes, groups)), [1, 10 / 3, 10])


def test_a_random_reduction_keeps_the_class_shares_and_every_class():
    codes = np.repeat([1, 2, 3], [9000, 990, 10])
    rows, weights = random_rows(codes, 100, np.random.default_rng(0))
    assert np.bincount(codes[rows]).tolist() == [0, 90, 10, 10]
    assert np.bincount(codes[rows], weights) == pytest.approx([0, 90, 9.9, 0.1])
