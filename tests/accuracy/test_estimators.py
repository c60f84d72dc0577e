import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

import oracles
from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.accuracy.estimators import stratified_estimates
from quadrat.accuracy.intervals import Z_95
from quadrat.accuracy.strata import Stratum

pytestmark = pytest.mark.filterwarnings("error")


def strata_of(sizes, area=1, are_classes=False):
    return {
        code: Stratum(size, size * area, code if are_classes else None) for code, size in enumerate(sizes, 1)
    }


def from_counts(counts, sizes, area=1):
    mapped, reference = oracles.pixels_of(counts)
    strata = strata_of(sizes, area, are_classes=True)
    return stratified_estimates(strata, mapped, mapped, reference, codes=strata)


def test_olofsson_2014():
    found = from_counts(oracles.COUNTS, oracles.MAPPED_PIXELS, oracles.HECTARES_A_PIXEL)
    assert found.overall[:2] == pytest.approx(oracles.OVERALL, abs=5e-5)
    # The finite population correction takes a hectare or less off each margin.
    np.testing.assert_allclose([each[:2] for each in found.areas.values()], oracles.AREAS, atol=1.5, rtol=0)
    np.testing.assert_allclose([each[:2] for each in found.users.values()], oracles.USERS, atol=5.1e-4)
    np.testing.assert_allclose(
        [each[:2] for each in found.producers.values()], oracles.PRODUCERS, atol=5.1e-4
    )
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
    intervals = np.array([found.overall, found.areas[1], found.users[2], found.producers[2]])[:, :2]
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
    assert found.overall == pytest.approx((13 / 15, 0, 13 / 15, 13 / 15))
    assert found.users[2] == pytest.approx((1, 0, 1, 1))
    assert found.areas[2][2:] == pytest.approx((7, 7))


def test_larger_pixels_weigh_more():
    ones = np.ones(4, int)
    found = stratified_estimates(
        {1: Stratum(4, 8)}, ones, ones, np.array([1, 1, 1, 2]), np.array([1, 1, 1, 5])
    )
    assert (found.overall.estimate, found.areas[2].estimate) == pytest.approx((3 / 8, 5))


answers = st.lists(
    st.tuples(st.integers(1, 3), st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=40
)


@given(answers)
def test_a_sample_never_claims_certainty(answers):
    drawn_from, mapped, reference = np.array([(1, 1, 1), *answers]).T
    found = stratified_estimates(strata_of([900, 5000, 70]), drawn_from, mapped, reference)
    for interval in (found.overall, *found.users.values(), *found.producers.values()):
        assert math.isnan(interval.estimate) or (0 <= interval.estimate <= 1 and 1e-4 < interval.margin <= 1)
        assert (
            math.isnan(interval.estimate)
            or 0 <= interval.low <= interval.estimate <= interval.high + 1e-9 < 1.01
        )
    for interval in (found.overall, *found.users.values(), *found.producers.values(), *found.iou.values()):
        assert not interval.high - interval.low < 1e-4
    for area in found.areas.values():
        assert area.margin > 0.1
        assert 0 <= area.low <= area.estimate <= area.high + 1e-9
    assert found.area_matrix.overall_accuracy == pytest.approx(found.overall.estimate)


@pytest.mark.parametrize("right", [0, 1, 7, 50, 97, 100])
def test_with_equal_weights_the_interval_is_the_binomials_mid_p(right):
    found = from_counts([[right, 100 - right], [0, 5]], [10**9, 5]).users[1]

    def tail(share):
        return binom.sf(right, 100, share) + binom.pmf(right, 100, share) / 2

    assert right == 0 or tail(found.low) == pytest.approx(0.025, abs=0.004)
    assert right == 100 or tail(found.high) == pytest.approx(0.975, abs=0.004)


def test_a_class_that_neither_map_nor_sample_has_still_gets_an_interval():
    ones = np.ones(200, int)
    found = stratified_estimates(strata_of([10**6]), ones, ones, ones, codes=[1, 2]).areas[2]
    assert (found.estimate, found.low) == (0, 0)
    assert found.high == pytest.approx(3 / 200 * 10**6, rel=0.03)


def test_a_class_that_clean_up_made_rare_may_still_be_found_somewhere():
    drawn_from = np.repeat([1, 2], 50)
    strata, cleaned = strata_of([9000, 1000], are_classes=True), np.ones(100, int)
    found = stratified_estimates(strata, drawn_from, cleaned, drawn_from)
    assert found.producers[2].estimate == found.iou[2].estimate == 0
    assert found.producers[2].high > 0.02 and found.iou[2].high > 0.02


def test_a_class_that_the_sampled_map_lacks_is_certainly_never_found():
    ones = np.ones(100, int)
    found = stratified_estimates(strata_of([9000], are_classes=True), ones, ones, np.repeat([1, 2], 50))
    assert found.producers[2].high == 0


def test_the_area_of_a_rare_class_hidden_in_a_large_one_is_covered():
    random, strata = np.random.default_rng(0), strata_of([990_000, 10_000], are_classes=True)
    mapped = np.repeat([1, 2], [250, 30])
    for hidden in (0.003, 0.008, 0.013):
        covered = []
        for _ in range(120):
            reference = 1 + (random.random(280) < np.where(mapped == 1, hidden, 0.8))
            found = stratified_estimates(strata, mapped, mapped, reference).areas[2]
            covered.append(0 <= found.low <= 990_000 * hidden + 8000 <= found.high)
        assert np.mean(covered) >= 0.9


def test_cant_tell_leaves_the_estimate_and_widens_the_interval():
    mapped, reference = oracles.pixels_of([[90, 10], [10, 90]])
    strata = strata_of([10**6, 10**6], are_classes=True)
    plain = stratified_estimates(strata, mapped, mapped, reference)
    mapped, reference = np.r_[mapped, [1] * 25, [2] * 25], np.r_[reference, [0] * 50]
    found = stratified_estimates(strata, mapped, mapped, reference)
    assert found.overall[:2] == plain.overall[:2]
    # A fifth is unknown, and may be right half as often as 90%, or wrong half as often as 10%.
    assert (found.overall.low, found.overall.high) == pytest.approx(
        (plain.overall.low - 0.09, plain.overall.high + 0.01)
    )
    assert found.areas[1].low < plain.areas[1].low < plain.areas[1].high < found.areas[1].high


def test_an_unanswered_stratum_joins_another_of_its_class():
    strata = {1: Stratum(100, 100, 7), 2: Stratum(900, 900, 7), 3: Stratum(1000, 1000, 9)}
    mapped = np.repeat([7, 9], 20)
    found = stratified_estimates(strata, np.repeat([2, 3], 20), mapped, mapped)
    assert (found.unanswered_share, found.areas[7].estimate) == pytest.approx((0, 1000))


def test_unclassified_ground_counts_in_areas_and_in_no_accuracy():
    strata = {1: Stratum(800, 800, 1), 2: Stratum(200, 200, 0)}
    mapped, reference = np.repeat([1, 0], 10), np.repeat([1, 2], [15, 5])
    found = stratified_estimates(strata, np.repeat([1, 2], 10), mapped, reference)
    assert found.overall.estimate == found.producers[1].estimate == 1
    assert [found.areas[code].estimate for code in (1, 2)] == pytest.approx([900, 100])


def test_iou_and_f1_follow_from_the_users_and_the_producers_accuracy():
    estimates = from_counts(oracles.COUNTS, oracles.MAPPED_PIXELS)
    for code, (users, _), (producers, _) in zip(estimates.iou, oracles.USERS, oracles.PRODUCERS, strict=True):
        assert estimates.f1[code].estimate == pytest.approx(2 / (1 / users + 1 / producers), abs=1e-3)
        assert estimates.iou[code].estimate == pytest.approx(1 / (1 / users + 1 / producers - 1), abs=1e-3)
    assert estimates.mean_iou.estimate == pytest.approx(estimates.area_matrix.mean_iou)


@pytest.mark.parametrize(
    "population",
    [
        [[6000, 3500], [2500, 488_000]],
        [[300_000, 9000, 20_000], [4000, 12_000, 1000], [30_000, 3000, 150_000]],
    ],
)
def test_the_intervals_of_iou_and_of_the_summary_figures_hold(population):
    population, random = np.array(population), np.random.default_rng(0)
    true, sizes = ConfusionMatrix(np.arange(len(population)) + 1, population), population.sum(axis=1)
    values = [*true.iou, true.mean_iou, true.average_accuracy, true.kappa, true.shares[0, 1]]
    values += [true.quantity_disagreement, true.allocation_disagreement]
    held = []
    for _ in range(100):
        counts = [random.multivariate_hypergeometric(row, 50 + row.sum() // 2000) for row in population]
        found = from_counts(counts, sizes.tolist())
        intervals = [*found.iou.values(), found.mean_iou, found.average_accuracy, found.kappa]
        intervals += [found.cell_share(1, 2), *found.disagreements]
        held.append([each.low <= value <= each.high for each, value in zip(intervals, values, strict=True)])
    assert np.mean(held, axis=0).min() >= 0.9
