import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oracles
from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.accuracy.estimators import Stratum, stratified_estimates
from quadrat.accuracy.intervals import Z_95

pytestmark = pytest.mark.filterwarnings("error")


def strata_of(sizes, area=1):
    return {code: Stratum(size, size * area) for code, size in enumerate(sizes, 1)}


def from_counts(counts, sizes, area=1):
    mapped, reference = oracles.pixels_of(counts)
    strata = strata_of(sizes, area)
    return stratified_estimates(strata, mapped, mapped, reference, codes=strata)


def test_olofsson_2014():
    found = from_counts(oracles.COUNTS, oracles.MAPPED_PIXELS, oracles.HECTARES_A_PIXEL)
    assert found.overall == pytest.approx(oracles.OVERALL, abs=5e-5)
    # The finite population correction takes a hectare or less off each margin.
    np.testing.assert_allclose(list(found.areas.values()), oracles.AREAS, atol=1.5, rtol=0)
    np.testing.assert_allclose(list(found.users.values()), oracles.USERS, atol=5.1e-4)
    np.testing.assert_allclose(list(found.producers.values()), oracles.PRODUCERS, atol=5.1e-4)
    assert found.area_matrix.kappa == pytest.approx(0.8888, abs=5e-5)
    counted = ConfusionMatrix.of(*oracles.pixels_of(oracles.COUNTS))
    assert (counted.overall_accuracy, counted.kappa) == pytest.approx((0.9172, 0.8700), abs=5e-5)


def test_stehman_2014_where_strata_are_not_the_classes():
    mapped, reference = (
        np.array([" ABCD".index(letter) for letter in letters])
        for letters in (
            "AAAAAAABBBABBBBBBBBBBBCCCCCCBBDDDDDDDDDD",
            "AAAAACBABCABBBBBAABBCCCCCDDBBADDDDDDDCCB",
        )
    )
    strata = strata_of([40_000, 30_000, 20_000, 10_000], area=1e-5)
    found = stratified_estimates(strata, np.repeat([1, 2, 3, 4], 10), mapped, reference)
    intervals = np.array([found.overall, found.areas[1], found.users[2], found.producers[2]])
    expected = [(0.63, 0.0846), (0.35, 0.0822), (0.5745, 0.1248), (0.7941, 0.1165)]
    np.testing.assert_allclose(intervals / [1, Z_95], expected, atol=5.1e-5)


def test_no_errors_is_not_certainty():
    found = from_counts([[50, 0], [0, 50]], [10**6, 10**6])
    assert found.overall.estimate == 1
    # By the rule of three, 100 answers with no error still allow 3% of errors.
    assert 0.03 <= found.overall.margin < 0.05
    assert 0.06 <= found.users[1].margin < 0.09
    assert found.producers[1].margin >= 0.06
    assert found.areas[1].margin > 0.03 * 10**6


@pytest.mark.parametrize("row", [[1, 0], [0, 1]])
def test_one_answer_says_little_of_its_stratum(row):
    found = from_counts([row, [10, 90]], [10**6, 10**6])
    assert found.users[1].margin > 0.75
    assert found.overall.margin > 0.4


def test_a_stratum_with_no_answer_widens_the_intervals_to_its_worst_case():
    found = from_counts([[900, 100], [0, 0]], [7000, 3000])
    assert found.unanswered_share == 0.3
    assert found.overall.estimate == pytest.approx(0.9)
    assert found.overall.estimate - found.overall.margin < 0.9 * 0.7
    assert found.areas[2].margin > 3000
    assert found.users[1].margin < 0.02
    assert math.isnan(found.users[2].estimate)


def test_a_census_is_certain():
    found = from_counts([[8, 2], [0, 5]], [10, 5])
    assert found.overall == pytest.approx((13 / 15, 0))
    assert found.users[2] == (1, 0)
    assert found.area_ranges[2] == pytest.approx((7, 7))


def test_larger_pixels_weigh_more():
    ones = np.ones(4, int)
    found = stratified_estimates(
        {1: Stratum(4, 8)}, ones, ones, np.array([1, 1, 1, 2]), np.array([1, 1, 1, 5])
    )
    assert (found.overall.estimate, found.areas[2].estimate) == pytest.approx((3 / 8, 5))


answers = st.lists(
    st.tuples(st.integers(1, 3), st.integers(0, 4), st.integers(1, 4)), min_size=1, max_size=40
)


@given(answers)
def test_a_sample_never_claims_certainty(answers):
    drawn_from, mapped, reference = np.array([(1, 1, 1), *answers]).T
    found = stratified_estimates(strata_of([900, 5000, 70]), drawn_from, mapped, reference)
    for interval in (found.overall, *found.users.values(), *found.producers.values()):
        assert math.isnan(interval.estimate) or (0 <= interval.estimate <= 1 and 1e-4 < interval.margin <= 1)
    for code, area in found.areas.items():
        low, high = found.area_ranges[code]
        assert area.margin > 0.1
        assert 0 <= low <= area.estimate <= high + 1e-9
    assert found.area_matrix.overall_accuracy == pytest.approx(found.overall.estimate)
