from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quadrat.features.scaling import Scaling
from quadrat.kernels import compiler


def test_unsigned_values_below_the_offset_do_not_wrap():
    scaled = Scaling(np.array([10, 10]), np.array([2, 0.5])).apply(np.array([[4, 14]], np.uint16))
    assert scaled.dtype == np.float32
    assert scaled.tolist() == [[-12, 2]]


def test_a_projection_mixes_bands_and_leaves_its_input_alone():
    spectra = np.array([[[3, 5]]], np.float32)
    assert Scaling(np.ones(2), np.array([[1], [10]])).apply(spectra).tolist() == [[[42]]]
    assert spectra.tolist() == [[[3, 5]]]


@pytest.mark.parametrize("registers", [(32, 8), (16, 6)])
@given(
    st.integers(0, 100),
    st.integers(1, 50),
    st.integers(1, 70),
    st.sampled_from(["u1", "i2", "u2", ">i2", "f8"]),
)
def test_a_projection_gives_a_pixel_the_same_bits_in_any_block(registers, count, bands, features, stored):
    random = np.random.default_rng(count)
    scaling = Scaling(random.normal(size=bands), random.normal(size=(bands, features)))
    spectra = random.integers(-99, 99, (count, bands)).astype(stored)
    with mock.patch.object(compiler, "register_block", lambda: registers):
        projected = scaling.apply(spectra)
        # Negative numbers have wrapped round to large ones in the unsigned types.
        largest = np.abs(spectra, dtype=float).max(initial=1)
        rounding = min(1e-6 * bands * largest + 1e-4, 1e-3 * max(largest / 99, 1))
        np.testing.assert_allclose(projected, (spectra - scaling.offset) @ scaling.factor, atol=rounding)
        for alike in (np.asfortranarray(spectra), spectra.astype("f4"), spectra.repeat(2, axis=1)[:, ::2]):
            np.testing.assert_array_equal(scaling.apply(alike), projected)
        np.testing.assert_array_equal(scaling.apply(spectra[3:4]), projected[3:4])
