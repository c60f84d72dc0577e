import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from made_scenes import fields, painted
from quadrat.features.context import ContextFilter
from quadrat.features.roughness import roughness
from quadrat.features.statistics import signal_components

TRUTH = fields(40, 20)


@pytest.fixture(scope="module")
def scene():
    image = painted(TRUTH, noise=0.1)
    block = image.read(image.grid.window)
    return ContextFilter.fit(image.sample(1000).values, [block]), *block


def test_context_evens_out_a_field_and_keeps_its_edge(scene):
    context, values, valid = scene
    raw, smoothed = (
        context.components.apply(values.transpose(1, 2, 0))[..., 0],
        context.features(values, valid)[..., 0],
    )
    assert smoothed[3:12, 3:12].std() < raw[3:12, 3:12].std() / 3
    step = np.diff(raw[:15, 19:21], axis=1).mean()
    assert np.diff(smoothed[:15, 19:21], axis=1).mean() / step > 0.5


@pytest.mark.parametrize("fill", [np.nan, np.inf, -3e38])
def test_what_nodata_holds_changes_nothing(scene, fill):
    context, values, valid = scene
    valid = valid & (np.random.default_rng(0).random(valid.shape) > 0.2)
    filled = np.where(valid, values, np.float32(fill))
    assert np.array_equal(context.features(filled, valid), context.features(values, valid))


def test_a_stored_filter_gives_the_same_features(scene):
    context, values, valid = scene
    restored = ContextFilter.from_arrays(context.to_arrays())
    assert np.array_equal(restored.features(values, valid), context.features(values, valid))


def test_edges_are_rougher_than_the_insides_of_fields(scene):
    context, values, valid = scene
    rough = roughness(context.guide(values, valid), valid)
    assert rough[:15, 19:21].min() > rough[:15, :15].max()


@given(st.integers(1, 30), st.integers(1, 40), st.integers(0, 3))
def test_components_are_finite_for_few_pixels_and_for_repeated_or_flat_bands(count, bands, levels):
    spectra = np.random.default_rng(0).integers(0, levels + 1, (count, bands)).astype(np.float32)
    spectra = np.hstack([spectra, spectra[:, :1]])
    assert np.isfinite(signal_components(spectra).apply(spectra)).all()
