import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from quadrat.learning.cross_validation import grouped_folds
from quadrat.learning.reduction import fair_rows, spread_rows
from quadrat.learning.sites import halved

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


@given(REGIONS, st.integers(1, 12))
def test_no_site_takes_more_of_its_class_than_a_half_and_half_a_group(regions, groups_a_site):
    codes, groups = laid_out(regions)
    sites = groups // groups_a_site * 6 + codes
    halves = halved(sites, codes, groups)
    assert len(set(zip(groups, halves, strict=True))) == len(regions)
    for code in np.unique(codes):
        own = codes == code
        assert np.bincount(halves[own]).max() <= (own.sum() + np.bincount(groups[own]).max()) / 2
        if np.bincount(sites[own]).max() <= own.sum() / 2:
            assert np.array_equal(halves[own], 2 * sites[own])


@given(st.integers(0, 99), st.integers(100, 1000))
def test_spreading_keeps_lone_points_and_every_class_and_thins_regions_by_their_area(seed, limit):
    codes = np.zeros((600, 600), np.uint8)
    codes[:200, :300], codes[:200, 300:400], codes[100, 100:103], codes[300::100, seed::100] = 1, 2, 3, 4
    pixels = np.flatnonzero(codes)
    counts = np.bincount(codes.ravel()[pixels[spread_rows(pixels, codes.ravel()[pixels], 600, limit)]])
    assert limit <= counts.sum() <= limit + 30 and counts[3:].tolist() == [3, 18]
    assert 1.8 < counts[1] / counts[2] < 4


def test_one_more_label_leaves_the_rest_of_the_spread_alone():
    pixels, codes = np.arange(40_001), np.ones(40_001, np.uint8)
    before, after = (spread_rows(pixels[:count], codes[:count], 200, 500) for count in (40_000, 40_001))
    assert len(np.setxor1d(before, after)) <= 2
