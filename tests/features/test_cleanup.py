from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from class_maps import patch_numbers
from maps import land_cover
from quadrat.features.cleanup import Cleanup, commonest
from quadrat.messages import QuadratError
from quadrat.tiles import Window


@pytest.fixture(scope="module")
def speckled(carolina):
    codes = land_cover(carolina)[:250, :300]
    random = np.random.default_rng(0)
    return np.where(random.random(codes.shape) < 0.15, random.integers(0, 8, codes.shape, np.uint8), codes)


@given(
    seed=st.integers(0, 1000),
    size=st.sampled_from([3, 5, 15]),
    codes=st.sets(st.integers(0, 255), min_size=1),
)
def test_majority_takes_the_commonest_class_and_keeps_its_own_in_a_tie(seed, size, codes):
    codes = np.random.default_rng(seed).choice(sorted(codes)[:4], (16, 17)).astype(np.uint8)
    result = Cleanup(majority_size=size).apply(codes)
    for (row, column), own in np.ndenumerate(codes):
        near = codes[Window(row, column, 1, 1).grown(size // 2).clipped(Window(0, 0, 16, 17)).slices]
        votes = Counter(near[near > 0].tolist())
        assert result[row, column] == (own and min(votes, key=lambda code: (-votes[code], code != own, code)))


@given(
    size=st.sampled_from([0, 3, 7]),
    minimum=st.sampled_from([0, 2, 9, 60]),
    tile=st.builds(Window, st.integers(0, 200), st.integers(0, 250), st.integers(1, 50), st.integers(1, 50)),
)
def test_a_tile_with_its_halo_equals_the_whole(speckled, size, minimum, tile):
    cleanup = Cleanup(size, minimum)
    grown = tile.grown(cleanup.halo).clipped(Window(0, 0, *speckled.shape))
    alone = cleanup.apply(speckled[grown.slices])[tile.relative_to(grown).slices]
    assert np.array_equal(alone, cleanup.apply(speckled)[tile.slices])


def test_only_small_patches_change_and_none_is_left_beside_a_large_one(speckled):
    before = speckled.copy()
    result = Cleanup(minimum_pixels=12).apply(speckled)
    assert np.array_equal(speckled, before)
    assert np.array_equal(result == 0, speckled == 0)
    patches = patch_numbers(speckled)
    large = np.bincount(patches.ravel())[patches] >= 12
    assert np.array_equal(result[large], speckled[large])
    patches, islands = patch_numbers(result), patch_numbers(result > 0)
    mainland = np.bincount(islands.ravel())[islands] > 1000
    assert np.bincount(patches.ravel())[patches][mainland].min() >= 12


def test_a_patch_of_exactly_the_unit_stays_and_so_does_an_island():
    row = np.array([[1, 1, 1, 2, 2, 1, 1, 1, 3, 3, 3, 0, 4]], np.uint8)
    assert Cleanup(minimum_pixels=3).apply(row).tolist() == [[1] * 8 + [3, 3, 3, 0, 4]]


@pytest.mark.parametrize("minimum", [40, 250])
def test_no_small_patch_stays_where_no_large_one_is_near(minimum):
    noise, cleanup = np.random.default_rng(0).integers(1, 6, (700, 700), np.uint8), Cleanup(0, minimum)
    result = cleanup.apply(noise)
    assert np.bincount(patch_numbers(result).ravel())[1:].min() >= minimum
    corner = cleanup.apply(noise[: 200 + cleanup.halo, : 200 + cleanup.halo])
    assert np.array_equal(corner[:200, :200], result[:200, :200])


def test_commonest_of_four_ignores_nodata():
    quarters = np.indices((4, 4, 4, 4), np.uint8).reshape(4, -1)
    for winner, four in zip(commonest(*quarters), quarters.T, strict=True):
        votes = Counter(four[four > 0].tolist())
        assert votes[winner] == max(votes.values(), default=0)


@pytest.mark.parametrize("settings", [(2, 0), (-3, 0), (17, 0), (0, -1), (0, 1001)])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(QuadratError, match="Choose"):
        Cleanup(*settings)
