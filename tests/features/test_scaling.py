import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from quadrat.features.scaling import Scaling


def test_unsigned_values_below_the_offset_do_not_wrap():
    scaled = Scaling(np.array([10, 10]), np.array([2, 0.5])).apply(np.array([[4, 14]], np.uint16))
    assert scaled.dtype == np.float32
    assert scaled.tolist() == [[-12, 2]]


def test_a_projection_mixes_bands_and_leaves_its_input_alone():
    spectra = np.array([[[3, 5]]], np.float32)
    assert Scaling(np.ones(2), np.array([[1], [10]])).apply(spectra).tolist() == [[[42]]]
    assert spectra.tolist() == [[[3, 5]]]


@given(st.integers(0, 30), st.integers(1, 50), st.integers(1, 70))
def test_a_projection_gives_a_pixel_the_same_bits_in_any_block(count, bands, features):
    random = np.random.default_rng(count)
    scaling = Scaling(random.normal(size=bands), random.normal(size=(bands, features)))
    spectra = random.integers(-99, 99, (count, bands), np.int16)
    projected = scaling.apply(spectra)
    np.testing.assert_allclose(projected, (spectra - scaling.offset) @ scaling.factor, atol=1e-3)
    np.testing.assert_array_equal(scaling.apply(np.asfortranarray(spectra)), projected)
    np.testing.assert_array_equal(scaling.apply(spectra[3:4]), projected[3:4])
