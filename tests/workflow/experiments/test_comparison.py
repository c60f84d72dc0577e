import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_rel

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.messages import QuadratError
from quadrat.workflow.experiments import comparison_tables as tables
from quadrat.workflow.experiments.comparison import Comparison, paired_p_value
from quadrat.workflow.experiments.simulation import RoundScore, Run


def run(*percents, first=10, codes=(1, 2)):
    """It trains on half of what it asks."""
    points = []
    for asked, right in zip(range(first, 999, 10), percents, strict=False):
        matrix = ConfusionMatrix(np.array(codes), np.array([[right, 0], [100 - right, 0]]))
        points.append(RoundScore(asked, 0, asked // 2, matrix, False, None, False))
    return Run(0, points, None, None)


RUNS = {
    "good": [run(50, 80, 90), run(60, 81, 92), run(40, 79, 88)],
    "poor": [run(55, 60, 80), run(50, 62, 82), run(45, 58, 79)],
}


def test_area_utilisation_and_duel():
    comparison = Comparison.of(RUNS, [])
    np.testing.assert_allclose(comparison.areas("good"), [0.75, 0.785, 0.715])
    assert comparison.target == pytest.approx(0.80333, abs=1e-5)
    assert comparison.utilisation("poor") == (15, 30)
    assert Comparison.of(RUNS, [], 0.75).utilisation("good") == (10, 20)
    assert Comparison.of(RUNS, [], 0.85).utilisation("poor") is None
    assert comparison.duel("good", "poor")[:3] == (2, 1, 0)
    assert comparison.duel("poor", "good")[:3] == (0, 1, 2)
    assert comparison.duel("good", "good") == (0, 3, 0, 0, 1)
    assert tables.summary_table(comparison).rows[0][1] == "90.0% ± 1.6"


@given(st.integers(2, 20), st.integers(0, 99))
def test_the_paired_test_is_scipys(count, seed):
    first, second = np.random.default_rng(seed).random((2, count))
    assert paired_p_value(first - second) == pytest.approx(ttest_rel(first, second).pvalue)


def test_one_seed_wins_nothing_and_undefined_figures_are_null():
    comparison = Comparison.of({"good": [run(100)], "poor": [run(10)]}, [])
    [duel] = tables.duel_records(comparison)
    assert (duel["wins"], duel["draws"], duel["area_p_value"]) == (0, 1, None)
    records = tables.summary_records(comparison)
    assert json.loads(json.dumps(records, allow_nan=False))[0]["kappa"] is None


def test_runs_are_compared_only_where_all_have_a_model():
    comparison = Comparison.of({"a": [run(1, 2, 3)], "b": [run(5, 6, 7, first=20)]}, [])
    assert comparison.asked.tolist() == [20, 30]
    assert comparison.figures("b").tolist() == [[0.05, 0.06]]
    with pytest.raises(QuadratError, match="Raise the budget"):
        Comparison.of({"a": [run(1)], "b": [run()]}, [])


def test_matrices_with_other_classes_add_up_by_class():
    matrix = Comparison.of({"a": [run(70), run(40, codes=(2, 5))]}, []).matrix("a")
    assert matrix.codes.tolist() == [1, 2, 5]
    assert matrix.counts.tolist() == [[70, 0, 0], [30, 40, 0], [0, 60, 0]]
