"""Logistic regression and the random forest."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from quadrat.learning.classifiers.forest import train_forest
from quadrat.learning.classifiers.logistic import train_logistic
from quadrat.learning.classifiers.protocol import load_classifier
from quadrat.learning.classifiers.trainers import TRAINERS, Parameters

both = pytest.mark.parametrize("name", ["logistic", "forest"])


def blobs(classes, count=150, seed=0):
    random = np.random.default_rng(seed)
    positions = np.arange(count) % classes
    features = random.normal(size=(count, 6)) + 1.5 * np.eye(6)[positions]
    return features.astype(np.float32), (7 * positions + 3).astype(np.uint8)


def trained(name, features, codes):
    return TRAINERS[name].train(features, codes, np.ones(len(codes)), Parameters(10, 1, 0))


@pytest.mark.parametrize("classes", [2, 5])
def test_logistic_gives_scikit_learns_chances(classes):
    features, codes = blobs(classes)
    weights, unseen = np.linspace(0.1, 2, len(codes)), blobs(classes, seed=1)[0]
    theirs = LogisticRegression(C=3).fit(features.astype(float), codes, weights).predict_proba(unseen)
    np.testing.assert_allclose(
        train_logistic(features, codes, 3, weights).probabilities(unseen), theirs, atol=1e-6
    )


@pytest.mark.parametrize("classes", [2, 5])
def test_a_logistic_start_leads_to_the_same_model_and_is_left_alone(classes):
    features, codes = blobs(classes)
    start = train_logistic(features[:-1], codes[:-1], 3)
    before = start.coefficients.copy()
    warm, cold = (train_logistic(features, codes, 3, start=each) for each in (start, None))
    np.testing.assert_allclose(warm.probabilities(features), cold.probabilities(features), atol=0.01)
    np.testing.assert_array_equal(start.coefficients, before)


@given(st.integers(0, 300), st.sampled_from("CF"), st.integers(0, 3))
def test_the_forest_votes_as_scikit_learn_does(count, order, seed):
    features, codes = blobs(4, 60, seed)
    theirs = RandomForestClassifier(3, random_state=seed).fit(features, codes)
    unseen = np.array(blobs(4, count + 1, seed + 1)[0], order=order)
    unseen[0] = theirs.estimators_[0].tree_.threshold[0]
    ours = train_forest(features, codes, seed, tree_count=3)
    np.testing.assert_allclose(ours.probabilities(unseen), theirs.predict_proba(unseen), atol=1e-6)


@both
def test_it_is_rebuilt_from_plain_arrays(name):
    features, codes = blobs(3)
    classifier = trained(name, features, codes)
    arrays = classifier.to_arrays()
    assert all(array.dtype.kind in "iuf" for array in arrays.values())
    predicted, confidence = load_classifier(name, arrays).predict_with_confidence(features)
    np.testing.assert_array_equal(predicted, classifier.predict(features))
    np.testing.assert_allclose(confidence, classifier.probabilities(features).max(axis=1))
    assert (predicted == codes).mean() > 0.7
    assert classifier.margins(features).min() >= 0
    assert classifier.predict(features[:0]).shape == (0,)


@both
def test_one_label_maps_everything_to_its_class(name):
    features, codes = blobs(3)
    classifier = load_classifier(name, trained(name, features[:1], codes[:1]).to_arrays())
    predicted, confidence = classifier.predict_with_confidence(features)
    assert set(predicted) == {codes[0]} and set(confidence) == {1}
    assert classifier.margins(features).min() > 0


@both
def test_any_part_cut_short_is_refused(name):
    arrays = trained(name, *blobs(3)).to_arrays()
    for part, array in arrays.items():
        with pytest.raises(ValueError):
            load_classifier(name, arrays | {part: np.atleast_1d(array)[:-1]})


@pytest.mark.parametrize("part", ["roots", "depths", "columns", "children", "winners"])
def test_a_forest_that_points_outside_itself_is_refused(part):
    arrays = train_forest(*blobs(3), 0, tree_count=2).to_arrays()
    for shift in (-(10**6), 10**6):
        with pytest.raises(ValueError):
            load_classifier("forest", arrays | {part: arrays[part] + shift})
