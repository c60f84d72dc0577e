from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from quadrat.accuracy.allocation import allocate, expected_margin, proposed_size
from quadrat.accuracy.design import Allocation, Design, draw
from quadrat.accuracy.strata import PERCENTS, Frame, Stratum, confidence_strata, support
from quadrat.messages import QuadratError


def frame(sizes):
    return Frame({code: Stratum(size, size, code) for code, size in sizes.items() if size}, False)


SIZES = frame({1: 900_000, 2: 90_000, 3: 10_000, 4: 5})
stratum_sizes = st.dictionaries(st.integers(1, 255), st.integers(1, 50) | st.integers(1, 10**10), min_size=1)


@pytest.mark.parametrize(
    ("allocation", "expected"),
    [
        (Allocation.PROPORTIONAL, [543, 54, 6, 2]),
        (Allocation.EQUAL, [200, 200, 200, 5]),
        (Allocation.MINIMUM, [518, 52, 30, 5]),
    ],
)
def test_allocations(allocation, expected):
    assert list(allocate(SIZES, Design(605, allocation)).values()) == expected


@given(stratum_sizes, st.integers(1, 3000), st.integers(0, 3000), st.sampled_from(Allocation))
def test_allocation_adds_up_and_never_takes_back(sizes, size, more, allocation):
    first = allocate(frame(sizes), Design(size, allocation))
    fewest = sum(min(2, pixels) for pixels in sizes.values())
    assert sum(first.values()) == min(max(size, fewest), sum(sizes.values()))
    second = allocate(frame(sizes), Design(size + more, allocation), first)
    assert all(min(2, sizes[code]) <= first[code] <= second[code] <= sizes[code] for code in sizes)


def test_the_proposed_size_is_cochrans():
    assert proposed_size(frame({1: 10**9}), margin=0.05, expected_accuracy=0.8) == 246


@pytest.mark.parametrize("allocation", Allocation)
def test_the_proposed_size_is_just_enough(allocation):
    size = proposed_size(SIZES, 0.03, allocation)
    margins = [expected_margin(SIZES, Design(count, allocation)) for count in (size, size - 1)]
    assert margins[0] <= 0.03 < margins[1]


def test_the_proposed_size_keeps_the_minimum():
    sizes = frame({1: 5000, 2: 5000, 3: 100, 4: 5})
    counts = allocate(sizes, Design(proposed_size(sizes, margin=0.3)))
    assert counts == {1: 30, 2: 30, 3: 30, 4: 5}


@pytest.mark.parametrize(
    ("sizes", "size"), [(frame({}), 10), (frame({0: 9}), 10), (SIZES, 0), (SIZES, 10**9)]
)
def test_impossible_designs_are_refused(sizes, size):
    with pytest.raises(QuadratError):
        allocate(sizes, Design(size))


def test_an_empty_map_has_no_proposed_size():
    with pytest.raises(QuadratError, match="no classified pixel"):
        proposed_size(frame({}))


def test_the_draw_does_not_depend_on_how_the_map_is_cut():
    pixels = np.arange(5000) + 2**33
    codes = (pixels % 3).astype(np.uint8)
    sizes, wanted = Counter(codes.tolist()), {1: 20, 2: 7}
    whole = draw([(pixels, codes)], sizes, wanted, seed=4)
    pieces = [(pixels[start::7], codes[start::7]) for start in range(7)]
    assert np.array_equal(whole, draw(pieces, sizes, wanted, seed=4))
    assert Counter(whole[1].tolist()) == wanted
    assert np.array_equal(whole[0] % 3, whole[1])
    assert not np.array_equal(whole, draw(pieces, sizes, wanted, seed=5))


def test_every_pixel_is_as_likely_and_the_order_hides_the_strata():
    pixels = np.arange(1100)
    codes = np.where(pixels < 1000, 1, 2)
    draws = [draw([(pixels, codes)], {1: 1000, 2: 100}, {1: 20, 2: 20}, seed) for seed in range(600)]
    hits = np.bincount(np.concatenate([chosen for chosen, _ in draws]), minlength=1100)
    assert chisquare(hits[:1000]).pvalue > 0.01
    assert np.mean([strata[:10] == 1 for _, strata in draws]) == pytest.approx(0.5, abs=0.03)


def test_doubtful_strata_get_more_answers_and_the_sample_is_smaller():
    strata = {
        1: Stratum(8000, 1, 1, 0.02),
        2: Stratum(2000, 1, 1, 0.5),
        3: Stratum(50, 1, 2, 0.1),
        4: Stratum(50, 1, 2, 0.4),
    }
    split = Frame(strata, False)
    counts = allocate(split, Design(300))
    assert counts[2] / 2000 > 1.5 * counts[1] / 8000
    assert counts[3] + counts[4] == 30
    assert proposed_size(split) < 0.75 * proposed_size(split.by_class())


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_support_is_the_neighbours_confidence_in_the_same_class(seed):
    random = np.random.default_rng(seed)
    codes = random.integers(0, 3, (25, 31), np.uint8)
    confidence = random.integers(1, 101, codes.shape, np.uint8) * (random.random(codes.shape) < 0.9)
    found = support(codes, confidence)
    assert np.array_equal(found > 0, confidence > 0)
    for row, column in np.argwhere(confidence)[::37]:
        squares = (np.s_[max(row - r, 0) : row + r + 1, max(column - r, 0) : column + r + 1] for r in (2, 10))
        means = [
            (confidence * (codes == codes[row, column]))[s].sum() / np.count_nonzero(confidence[s])
            for s in squares
        ]
        assert found[row, column] == pytest.approx(max(np.mean(means), 1), abs=0.501)


@settings(max_examples=8)
@given(st.integers(0, 1000), st.sampled_from([1, 5, 100]))
def test_every_pixel_with_data_lies_in_one_stratum_of_its_own_class(seed, classes):
    random, counts = np.random.default_rng(seed), np.zeros((256, PERCENTS), int)
    counts[: classes + 1, 1:] = random.integers(0, 40, (classes + 1, 100)) * (
        random.random((classes + 1, 100)) < 0.3
    )
    table, described = confidence_strata(counts)
    assert len(described) <= 255
    assert all(described[table[code, percent]][0] == code for code, percent in np.argwhere(counts))
    assert table[0, 0] == 0
