import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from quadrat.accuracy.confusion import ConfusionMatrix, cross_table, kappa_grade

pairs = st.lists(st.tuples(st.sampled_from([1, 2, 7, 255]), st.sampled_from([1, 2, 9, 255])), min_size=1)


@pytest.mark.filterwarnings("ignore")
@given(pairs)
def test_figures_agree_with_scikit_learn(pairs):
    mapped, reference = np.array(pairs, np.uint8).T
    matrix = ConfusionMatrix.of(mapped, reference)
    assert np.array_equal(matrix.counts, metrics.confusion_matrix(reference, mapped).T)
    assert matrix.kappa == pytest.approx(metrics.cohen_kappa_score(reference, mapped), nan_ok=True)
    assert matrix.average_accuracy == pytest.approx(metrics.balanced_accuracy_score(reference, mapped))
    assert matrix.weighted_f1 == pytest.approx(metrics.f1_score(reference, mapped, average="weighted"))
    disagreement = matrix.quantity_disagreement + matrix.allocation_disagreement
    assert disagreement == pytest.approx(1 - matrix.overall_accuracy)


def test_rows_are_the_map():
    matrix = ConfusionMatrix.of(np.array([1, 1, 1, 2]), np.array([1, 2, 2, 2]))
    assert matrix.users.tolist() == [1 / 3, 1]
    assert matrix.producers.tolist() == [1, 1 / 3]
    assert (matrix.quantity_disagreement, matrix.allocation_disagreement) == (0.5, 0)


def test_unclassified_pixels_are_counted_apart():
    matrix = ConfusionMatrix.of(np.array([1, 2, 0, 0, 1]), np.array([1, 2, 2, 0, 0]))
    assert (matrix.total, matrix.unclassified, matrix.overall_accuracy, matrix.kappa) == (2, 1, 1, 1)


@pytest.mark.filterwarnings("error")
def test_nothing_to_compare_leaves_every_figure_undefined():
    for codes in ((), (1, 2)):
        matrix = ConfusionMatrix.of(np.zeros(0), np.zeros(0), codes)
        assert np.isnan([matrix.overall_accuracy, matrix.average_accuracy, matrix.weighted_f1]).all()
        assert math.isnan(matrix.kappa)


def test_kappa_grades():
    grades = [str(kappa_grade(kappa)) for kappa in (-0.1, 0.2, 0.21, 0.6, 0.8, 0.81, math.nan)]
    assert grades == ["poor", "slight", "fair", "moderate", "substantial", "almost perfect", "not defined"]


@pytest.mark.parametrize("highest", [(0, 0), (7, 7), (14, 16), (15, 15), (255, 0), (0, 254), (255, 255)])
def test_the_cross_table_counts_every_pair(highest):
    random = np.random.default_rng(0)
    first, second = (random.integers(0, each + 1, 300_001, np.uint8) for each in highest)
    expected = np.bincount(first.astype(int) * 256 + second, minlength=256**2).reshape(256, 256)
    assert np.array_equal(cross_table(first, second), expected)
