"""Each method from the literature asks what its paper says that it asks."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import LocalOutlierFactor

from quadrat.learning import density
from quadrat.learning.classifiers.logistic import train_logistic
from quadrat.learning.classifiers.trainers import TRAINERS, Parameters
from quadrat.learning.probabilities import entropy
from quadrat.learning.strategies.bsde import density_entropy
from quadrat.learning.strategies.error_reduction import expected_losses
from quadrat.learning.strategies.protocol import LabelledFeatures, Pool, QueryContext
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.learning.strategies.started import highest_unalike
from quadrat.learning.three_regions import ask_by_region
from quadrat.progress import Cancelled, no_progress

NAMES = ["margin", "entropy", "bsde", "gal", "aleerie", "eer-random", "three-way"]
CENTRES = np.array([[-1.0, 0], [1, 0], [0, 4]])


def blobs(count, classes=2, seed=0):
    positions = np.arange(count) % classes
    features = CENTRES[positions] + np.random.default_rng(seed).normal(0, 0.4, (count, 2))
    return features.astype(np.float32), (positions + 1).astype(np.uint8)


def query(pool, classifier="logistic", classes=2, carried=lambda codes: False, progress=no_progress):
    features, codes = blobs(60, classes, seed=1)

    def retrain(features, codes):
        return TRAINERS[classifier].train(features, codes, np.ones(len(codes)), Parameters(10, 1, 0))

    def pool_of(rows):
        return Pool(rows, np.arange(len(rows)), np.full(len(rows), 0.5))

    return QueryContext(
        pool=pool_of(pool),
        labelled=LabelledFeatures(
            np.where(carried(codes), -1, np.arange(60)),
            codes,
            np.arange(60),
            np.zeros(60),
            features=features,
            weights=np.ones(60),
            roughness=np.full(60, 0.5),
        ),
        unanswered=pool_of(pool[:0]),
        classifier=retrain(features, codes),
        retrain=retrain,
        class_missing=False,
        round_number=6,
        random=np.random.default_rng(0),
        state={},
        progress=progress,
    )


def chosen(name, pool, count, **options):
    return STRATEGIES[name].strategy.choose(query(pool, **options), count)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("size", "count"), [(1, 1), (2, 2), (6, 5), (300, 45)])
@pytest.mark.parametrize("identical", [False, True])
def test_any_pool_gives_distinct_rows(name, size, count, identical):
    rows = chosen(name, blobs(size)[0] * (not identical), count)
    assert rows.dtype.kind == "i" and len(rows) == len(set(rows) & set(range(size))) == count


@pytest.mark.parametrize("classifier", TRAINERS)
@pytest.mark.parametrize("name", ["margin", "entropy", "bsde"])
def test_doubt_leads_to_the_border_between_classes(name, classifier):
    pool = blobs(600)[0]
    assert abs(pool[chosen(name, pool, 3, classifier=classifier)[0], 0]) < 0.2


@pytest.mark.parametrize("classifier", TRAINERS)
def test_aleerie_asks_only_among_the_most_doubtful(classifier):
    given = query(blobs(200)[0], classifier)
    entropies = entropy(given.classifier.probabilities(given.pool.features))
    assert entropies[STRATEGIES["aleerie"].strategy.choose(given, 3)].min() >= np.sort(entropies)[-20]


@pytest.mark.parametrize("name", NAMES)
def test_ground_that_met_cant_tell_is_left_alone(name):
    fog = blobs(100)[0] / 4 + np.float32([0, 3])
    given = query(np.vstack([fog[20:], blobs(200)[0]]))
    given = replace(given, unanswered=Pool(fog[:20], np.arange(900, 920), np.full(20, 0.5)))
    assert STRATEGIES[name].strategy.choose(given, 5).min() >= 80


def test_gal_asks_on_the_rims():
    pool, codes = blobs(600)
    assert np.linalg.norm(pool - CENTRES[codes - 1], axis=1)[chosen("gal", pool, 10)].min() > 0.5


def test_bsde_passes_over_a_doubtful_outlier():
    model = query(blobs(1)[0]).classifier
    across, up = model.coefficients[1]
    on_the_border = np.float32([(4 * up - model.intercepts[1]) / across, -4])
    pool = np.vstack([blobs(400)[0], on_the_border])
    assert 400 in chosen("entropy", pool, 10)
    assert 400 not in chosen("bsde", pool, 10)


def test_bsde_clusters_no_more_of_a_large_pool(monkeypatch):
    sizes, between = [], density.squared_distances
    monkeypatch.setattr(density, "squared_distances", lambda a, b: sizes.append(len(a)) or between(a, b))
    chosen("bsde", blobs(50_000)[0], 10)
    assert sizes == [2000]


def test_density_peaks_find_the_clusters_and_their_rims():
    features, codes = blobs(600, 3)
    peaks = density.density_peaks(features, 3)
    assert sum(np.bincount(codes[peaks.clusters == cluster]).max() for cluster in range(3)) > 580
    rim = density.boundary_samples(peaks, np.argsort(peaks.density))
    radii = np.linalg.norm(features - CENTRES[codes - 1], axis=1)
    assert 0.33 < rim.mean() <= 0.35
    assert radii[rim].mean() > 1.8 * radii[~rim].mean()


def test_the_papers_formulas():
    scores = density_entropy(np.full((2, 2), 0.5), np.array([0, 1024]))
    np.testing.assert_allclose(scores, [0, 2 * np.log(2) ** 0.9])
    lengths = density.transfer_lengths(np.array([[0.0], [1], [3]]))
    np.testing.assert_allclose(lengths, [(1 + 9) / 4, (1 + 4) / 3, (9 + 4) / 5])
    losses = np.array([[1.0, 2, 3], [4, 5, 6]])
    probabilities = np.array([[0.5, 0.3, 0.2], [0.1, 0.3, 0.6]])
    np.testing.assert_allclose(expected_losses(probabilities, 3, lambda *pair: losses[pair]), [1.7, 5.5])
    np.testing.assert_allclose(
        expected_losses(probabilities, 2, lambda *pair: losses[pair]), [1.1 / 0.8, 5.1 / 0.9]
    )


def test_error_reduction_agrees_with_retraining_by_hand():
    pool = blobs(20)[0]
    given = query(pool)
    features, codes = given.labelled.features, given.labelled.codes

    def loss_after(row, code):
        return entropy(train_logistic(np.vstack([features, row]), np.r_[codes, code], 10).probabilities(pool))

    after = [[loss_after(row, code).mean() for code in (1, 2)] for row in pool]
    expected = (given.classifier.probabilities(pool) * after).sum(axis=1)
    assert chosen("aleerie", pool, 1).tolist() == [expected.argmin()]


def test_error_reduction_can_be_cancelled():
    def cancel(done):
        raise Cancelled

    with pytest.raises(Cancelled):
        chosen("aleerie", blobs(100)[0], 5, progress=cancel)


def test_a_batch_passes_over_twins():
    features = np.repeat(np.arange(100.0), 10)[:, None] ** 2
    rows = highest_unalike(features, features[:, 0], 5, np.random.default_rng(0))
    assert sorted(rows // 10) == [95, 96, 97, 98, 99]


def test_outliers_are_among_scikit_learns():
    features = np.vstack([blobs(200)[0], [[6, 6], [-7, 2]]])
    stray = density.outliers(features)
    assert stray[-2:].all()
    assert (LocalOutlierFactor(10).fit_predict(features)[stray] == -1).all()


def test_three_regions_get_their_shares_and_an_outlier_none():
    features = np.vstack([[9, 9], np.random.default_rng(0).random((199, 2))])
    rows = ask_by_region(features, np.linspace(1, 0, 200), 20, np.random.default_rng(0))
    assert np.histogram(rows, [0, 1, 11, 106, 200])[0].tolist() == [0, 10, 7, 3]


@given(st.integers(1, 60), st.floats(0, 1), st.integers(0, 9))
def test_three_regions_fill_any_count(size, share, seed):
    random, count = np.random.default_rng(seed), max(1, int(share * size))
    rows = ask_by_region(random.standard_cauchy((size, 2)), random.random(size).round(1), count, random)
    assert len(rows) == len(set(rows)) == count


def test_three_way_checks_a_class_that_only_carried_labels_show():
    pool, codes = blobs(3000, 3)
    assert codes[chosen("three-way", pool, 5, classes=3, carried=lambda codes: codes == 3)[0]] == 3
