import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from quadrat.kernels import compiler
from quadrat.learning.classifiers import svm as svm_module
from quadrat.learning.classifiers.svm import from_arrays, train_svm
from trained_models import labelled_pixels, pines_arrays


def pines(band_step):
    cube, truth = pines_arrays()
    spectra = cube[::band_step].reshape(-1, truth.size).T
    features = (spectra - spectra.mean(axis=0)) / spectra.std(axis=0) / spectra.shape[1] ** 0.5
    return features.astype(np.float32), truth.ravel()


def blobs(classes, width, seed, count=60):
    random = np.random.default_rng(seed)
    codes = np.arange(count) % classes
    return (random.normal(size=(classes, width))[codes] + random.normal(size=(count, width))), 3 * codes + 2


@pytest.mark.parametrize(("band_step", "c", "gamma"), [(1, 100, 0.5), (20, 100, 0.5), (20, 1000, 0.1)])
def test_it_predicts_what_libsvm_official_trains_and_predicts(band_step, c, gamma):
    svmutil = pytest.importorskip("libsvm.svmutil")
    from scipy.sparse import csr_matrix

    features, truth = pines(band_step)
    # LIBSVM numbers the classes as it meets them, and breaks a tied vote by that order.
    training = np.array(sorted(labelled_pixels(300), key=truth.__getitem__))
    rows, tested = csr_matrix(features[training].astype(float)), features[:: 10 if band_step == 1 else 2]
    with threadpool_limits(1, "openmp"):
        reference = svmutil.svm_train(truth[training].astype(float), rows, f"-q -c {c} -g {gamma}")
        expected, _, decisions = svmutil.svm_predict([], csr_matrix(tested.astype(float)), reference, "-q")
    svm = train_svm(features[training], truth[training], c, gamma)
    # Two trainings stop within LIBSVM's tolerance of each other; the exported model's test is the exact one.
    np.testing.assert_allclose(svm.decisions(tested), decisions, atol=0.05)
    assert np.mean(svm.predict(tested) == expected) > 0.998


@given(st.integers(2, 9), st.integers(1, 40), st.integers(0, 100), st.integers(0, 99))
def test_decisions_and_margins_are_scikit_learns_at_any_size(classes, width, count, seed):
    features, codes = blobs(classes, width, seed)
    weights = 1 + np.arange(len(codes)) % 3
    svm = train_svm(features, codes, 10, 0.5 / width, weights)
    tested = blobs(classes, width, seed, 101)[0]
    reference = SVC(C=10, gamma=0.5 / width, decision_function_shape="ovo").fit(features, codes, weights)
    decisions = reference.decision_function(tested).reshape(101, -1)[:count] * (-1 if classes == 2 else 1)
    tested = tested[:count]
    np.testing.assert_allclose(svm.decisions(tested), decisions, atol=0.02)
    leads = svm.leads(svm.decisions(tested))
    winners = np.searchsorted(svm.codes, svm.predict(tested))
    assert winners.tolist() == (leads > 0).sum(axis=2).argmax(axis=1).tolist()
    own = np.abs(leads[np.arange(count), winners])
    np.testing.assert_allclose(svm.margins(tested), np.sort(own, axis=1)[:, 1])
    np.testing.assert_array_equal(svm.vectors, features[svm.support].astype(np.float32))


def test_a_sample_gets_the_same_bits_in_any_layout_and_any_company():
    features, truth = pines(20)
    training = labelled_pixels(200)
    svm = train_svm(features[training], truth[training], 100, 0.5)
    expected = np.array(svm.predict_with_confidence(np.ascontiguousarray(features)))
    np.testing.assert_array_equal(svm.predict_with_confidence(np.asfortranarray(features)), expected)
    np.testing.assert_array_equal(svm.predict_with_confidence(features[77:5:-3]), expected[:, 77:5:-3])
    np.testing.assert_array_equal(svm.predict(features), expected[0])


def test_the_loop_for_processors_without_avx512_decides_the_same(monkeypatch):
    features, codes = blobs(5, 7, 0)
    expected = train_svm(features, codes, 10, 0.1).decisions(features)
    monkeypatch.setattr(compiler, "register_block", lambda: (16, 6))
    np.testing.assert_allclose(train_svm(features, codes, 10, 0.1).decisions(features), expected, atol=1e-4)


@pytest.mark.parametrize("band_step", [1, 20])
def test_confidence_is_the_share_of_unseen_pixels_that_are_right(band_step):
    features, truth = pines(band_step)
    training, tested = np.split(labelled_pixels(5400), [400])
    svm = train_svm(features[training], truth[training], 100, 0.5)
    codes, confidence = svm.predict_with_confidence(features[tested])
    is_right = codes == truth[tested]
    gaps = np.bincount((confidence * 5).astype(int), confidence - is_right)
    assert np.abs(gaps).sum() / len(tested) < 0.08
    assert is_right[confidence > 0.8].mean() > 0.8 > 0.5 > is_right[confidence < 0.4].mean()
    probabilities = svm.probabilities(features[tested])
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    coupled = 1 / np.exp(-svm.slope * svm.leads(svm.decisions(features[tested])).astype(float)).sum(axis=2)
    agreed = svm.codes[coupled.argmax(axis=1)] == codes
    assert 0.95 < agreed.mean() < 1
    expected = coupled / coupled.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(probabilities[agreed], expected[agreed], atol=5e-4)
    for together, alone in zip(
        svm.predict_with_probabilities(features[tested]), (codes, confidence, probabilities), strict=True
    ):
        np.testing.assert_allclose(together, alone, atol=1e-6)
    assert np.array_equal(svm.codes[probabilities.argmax(axis=1)], codes)


def test_copies_within_a_polygon_do_not_inflate_confidence():
    random = np.random.default_rng(0)
    groups, unseen = np.arange(40).repeat(10), np.random.default_rng(1).normal(size=(500, 5))
    features = random.normal(size=(40, 5))[groups] + random.normal(scale=0.01, size=(400, 5))
    # The classes have nothing to do with the features, so on new ground half the answers are wrong.
    grouped, ungrouped = (
        train_svm(features, 1 + groups % 2, 100, 0.5, groups=each).predict_with_confidence(unseen)[1].mean()
        for each in (groups, None)
    )
    assert grouped < 0.7 < 0.85 < ungrouped


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("features", "codes", "expected"),
    [
        ([[1, 2]], [7], [7]),
        ([[1, 2], [3, 4]], [255, 255], [255, 255]),
        ([[0, 0], [0, 1], [5, 5]], [1, 1, 9], [1, 1, 9]),
        ([[1, 1]] * 4, [2, 2, 2, 5], [2] * 4),
        ([[1, 1]] * 2, [2, 5], [5, 5]),
        ([[code, 0] for code in range(1, 256)], range(1, 256), range(1, 256)),
    ],
    ids=["one label", "one class", "a class of one", "identical pixels", "a dead heat", "255 classes of one"],
)
def test_degenerate_training_sets(features, codes, expected):
    features = np.array(features)
    svm = from_arrays(train_svm(features, np.array(codes), 100, 1).to_arrays())
    found, confidence = svm.predict_with_confidence(features)
    assert found.tolist() == list(expected)
    assert ((confidence > 0) & (confidence <= 1)).all()
    assert (svm.margins(features) >= 0).all()
    np.testing.assert_allclose(svm.probabilities(features).sum(axis=1), 1)


def test_weightless_samples_are_ignored_and_support_still_names_the_right_rows():
    features, codes = blobs(3, 4, 0)
    svm = train_svm(features, codes, 10, 0.2, codes != 2)
    assert svm.codes.tolist() == [5, 8]
    np.testing.assert_array_equal(svm.vectors, features[svm.support].astype(np.float32))


def test_large_training_sets_give_the_same_svm_without_a_kernel_matrix(monkeypatch):
    features, codes = blobs(4, 6, 0)
    expected = train_svm(features, codes, 10, 0.1).decisions(features)
    monkeypatch.setattr(svm_module, "_MOST_PRECOMPUTED", 10)
    np.testing.assert_allclose(train_svm(features, codes, 10, 0.1).decisions(features), expected, atol=0.01)


def test_absurd_values_get_a_class_and_the_wrong_width_is_refused():
    svm = train_svm(*blobs(3, 2, 0), 10, 0.5)
    codes, confidence = svm.predict_with_confidence(np.array([[1e3, 0], [3e38, -3e38], [np.nan, 0]]))
    assert len(set(codes)) == len(set(confidence)) == 1
    with pytest.raises(ValueError, match="2 features"):
        svm.predict(np.ones((5, 3)))
