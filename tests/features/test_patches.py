import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from class_maps import patch_numbers
from quadrat.features.patches import number_patches


@given(arrays(np.uint16, array_shapes(min_dims=2, max_dims=2), elements=st.sampled_from([0, 1, 2, 300])))
def test_patches_are_scipys_in_the_order_of_their_first_pixels(codes):
    (numbers, count), expected = number_patches(codes), patch_numbers(codes)
    in_order = {0: 0} | {old: new for new, old in enumerate(dict.fromkeys(expected[expected > 0]), 1)}
    assert count == expected.max()
    assert np.array_equal(numbers, np.vectorize(in_order.get)(expected))
