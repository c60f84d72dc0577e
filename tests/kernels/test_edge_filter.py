import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quadrat.kernels.edge_filter import smooth
from quadrat.tiles import Window

SIGMAS = [(5, 5), (40, 20)]


def as_published(values, guide, valid, spatial, tonal, passes=3):
    """Equations 11, 14 and 21 of Gastal and Oliveira 2011, with no way across a pixel that is not valid."""
    result = np.where(valid[..., None], values, 0).astype(float)
    for number in range(1, passes + 1):
        sigma = spatial * np.sqrt(3) * 2 ** (passes - number) / np.sqrt(4**passes - 1)
        for axis in (1, 0):
            lines, edges, usable = (array.swapaxes(0, axis) for array in (result, guide, valid))
            distances = 1 + spatial / tonal * np.abs(np.diff(edges, axis=0)).sum(axis=2)
            carry = np.where(usable[1:] & usable[:-1], np.exp(-np.sqrt(2) / sigma) ** distances, 0)[..., None]
            for line in range(1, len(lines)):
                lines[line] += carry[line - 1] * (lines[line - 1] - lines[line])
            for line in reversed(range(len(lines) - 1)):
                lines[line] += carry[line] * (lines[line + 1] - lines[line])
    return result


@given(st.integers(1, 40), st.integers(1, 40), st.sampled_from([1, 7, 20]), st.integers(0, 999))
def test_it_is_the_published_filter_in_any_part_of_any_block(rows, columns, channels, seed):
    random = np.random.default_rng(seed)
    values, guide = random.normal(size=(rows, columns, channels)), random.normal(size=(rows, columns, 2))
    valid = random.random((rows, columns)) > 0.1
    values[~valid] = guide[~valid] = np.nan
    expected = np.concatenate([as_published(values, guide, valid, *pair) for pair in SIGMAS], axis=2)
    whole = smooth(values, guide, valid, SIGMAS)
    np.testing.assert_allclose(whole, expected, atol=1e-5)
    keep = Window(*random.integers((rows, columns)), *random.integers(1, 30, 2))
    np.testing.assert_array_equal(smooth(values, guide, valid, SIGMAS, keep=keep), whole[keep.slices])


def test_nothing_crosses_nodata():
    values, valid = np.zeros((20, 21, 1)), np.ones((20, 21), bool)
    values[:, 10], valid[:, 10], values[:, 11:] = -9999, False, 1e6
    result = smooth(values, np.zeros((20, 21, 2)), valid, SIGMAS)
    assert not result[:, :11].any()
    np.testing.assert_allclose(result[:, 11:], 1e6, rtol=1e-5)


def test_noise_goes_and_an_edge_stays():
    clean = np.repeat([0.0, 10.0], 30)[None, :, None].repeat(60, axis=0)
    noisy = clean + np.random.default_rng(0).normal(size=clean.shape)
    result = smooth(noisy, 10 * clean.repeat(2, axis=2), np.ones((60, 60), bool), [(15, 10)])
    assert np.abs(result - clean).max() < 0.5


def test_one_overflowed_pixel_spoils_no_other():
    values = np.ones((9, 9, 1))
    values[4, 4] = np.inf
    result = smooth(values, values.repeat(2, axis=2), np.ones((9, 9), bool), SIGMAS)
    result[4, 4] = 1
    np.testing.assert_allclose(result, 1, rtol=1e-5)


def test_arrays_of_different_sizes_are_refused():
    with pytest.raises(ValueError, match="differ in size"):
        smooth(np.ones((9, 9, 1)), np.ones((9, 8, 2)), np.ones((9, 9), bool), SIGMAS)
