import numpy as np

from quadrat.features.scaling import Scaling


def test_unsigned_values_below_the_offset_do_not_wrap():
    scaled = Scaling(np.array([10, 10]), np.array([2, 0.5])).apply(np.array([[4, 14]], np.uint16))
    assert scaled.dtype == np.float32
    assert scaled.tolist() == [[-12, 2]]


def test_a_projection_mixes_bands_and_leaves_its_input_alone():
    spectra = np.array([[[3, 5]]], np.float32)
    assert Scaling(np.ones(2), np.array([[1], [10]])).apply(spectra).tolist() == [[[42]]]
    assert spectra.tolist() == [[[3, 5]]]
