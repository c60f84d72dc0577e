"""What every feature family must do."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from array_scene import ArrayScene
from image_files import opened, whole
from made_scenes import fields, painted
from quadrat.features.networks.network import NetworkExtractor
from quadrat.features.registry import FAMILIES
from quadrat.features.roughness import Roughness
from quadrat.features.space import FeatureSpace
from quadrat.features.statistics import mnf
from quadrat.workflow.maps.feature_store import FeatureStore
from quadrat.workflow.maps.scene_sampling import statistics_of

TRUTH = fields(800, 20)[:130]
SPATIAL = [name for name, family in FAMILIES.items() if family.halo]


@pytest.fixture(scope="module")
def scene():
    return painted(TRUTH, noise=0.1)


@pytest.fixture(scope="module")
def statistics(scene):
    return statistics_of(scene)


@pytest.fixture
def fitted(request, statistics, name):
    if issubclass(FAMILIES[name], NetworkExtractor):
        request.getfixturevalue("weights")
    return _fitted(FAMILIES[name], statistics)


@cache
def _fitted(family, statistics):
    return family.fit(statistics)


def features_of(scene, extractor):
    space = FeatureSpace((extractor,), {extractor.name: 1})
    samples, valid = FeatureStore(scene).at(np.arange(TRUTH.size), space.spatial)
    return (space.features(samples) * valid[:, None]).reshape(*TRUTH.shape, -1)


@pytest.mark.parametrize("name", FAMILIES)
def test_a_family_has_unit_variance_and_survives_saving(scene, fitted, name):
    features = features_of(scene, fitted)
    assert features.var(axis=(0, 1)).sum() == pytest.approx(1, rel=0.5)
    [restored] = FeatureSpace.from_arrays(FeatureSpace((fitted,), {name: 1}).to_arrays()).extractors
    assert restored.digest == fitted.digest
    assert np.array_equal(features_of(scene, restored), features)


@pytest.mark.parametrize("name", FAMILIES)
def test_what_nodata_holds_changes_nothing(scene, fitted, name):
    values, valid = whole(scene).values, np.random.default_rng(0).random(TRUTH.shape) > 0.2
    found = [
        features_of(ArrayScene(np.where(valid, values, np.float32(fill)), valid=valid), fitted)
        for fill in (np.nan, 7, -3e38)
    ]
    assert np.array_equal(found[0], found[1]) and np.array_equal(found[0], found[2])


@pytest.mark.parametrize("name", SPATIAL)
def test_no_seam_shows_between_tiles_or_windows(scene, fitted, name):
    steps = np.linalg.norm(np.diff(features_of(scene, fitted), axis=1), axis=2).mean(axis=0)
    for seam in (223, 255, 287, 511):
        # The same place in the other fields.
        assert steps[seam] < 1.5 * steps[seam % 20 :: 20].mean() + 0.02


@pytest.mark.parametrize("name", SPATIAL)
@pytest.mark.parametrize("shape", [(1, 1), (3, 200), (37, 5)])
def test_a_fitted_family_maps_a_sliver(scene, fitted, name, shape):
    sliver = ArrayScene(whole(scene).values[:, : shape[0], : shape[1]].copy())
    samples, valid = FeatureStore(sliver).at(np.arange(np.prod(shape)), [fitted])
    assert valid.all() and np.isfinite(samples.blocks[name]).all()


@pytest.mark.parametrize("name", SPATIAL)
def test_a_table_has_no_surroundings(pines, name):
    assert FAMILIES[name].fit(statistics_of(opened(pines / "train_rois.txt"))) is None


def test_smoothing_evens_out_a_field_and_keeps_its_edge(scene, statistics):
    raw, smoothed = (
        features_of(scene, _fitted(FAMILIES[name], statistics))[..., 0]
        for name in ("components", "smoothing")
    )
    raw, smoothed = raw / raw.std(), smoothed / smoothed.std()
    assert smoothed[3:12, 3:12].std() < raw[3:12, 3:12].std() / 3
    assert np.diff(smoothed[:15, 19:21]).mean() / np.diff(raw[:15, 19:21]).mean() > 0.5


def test_edges_are_rougher_than_the_insides_of_fields(scene, statistics):
    rough = features_of(scene, Roughness.fit(statistics))
    assert rough[:15, 19:21].min() > rough[:15, :15].max()


@given(st.integers(1, 30), st.integers(1, 40), st.integers(0, 3))
def test_components_are_finite_for_few_pixels_and_for_repeated_or_flat_bands(count, bands, levels):
    spectra = np.random.default_rng(0).integers(0, levels + 1, (count, bands)).astype(np.float32)
    spectra = np.hstack([spectra, spectra[:, :1]])
    assert np.isfinite(mnf(spectra).apply(spectra)).all()
