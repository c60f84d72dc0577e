import numpy as np
import pytest

from quadrat.kernels.scaled_copy import scaled_copy


@pytest.mark.parametrize("width", [3, 8, 21])
@pytest.mark.parametrize("order", "CF")
def test_it_is_numpy_s_product_and_touches_no_other_column(width, order):
    random = np.random.default_rng(0)
    block = np.asarray(random.standard_normal((9001, width), np.float32), order=order)
    factors, wide = random.random(width, np.float32), np.zeros((9001, width + 7), np.float32)
    scaled_copy(block, factors, wide[:, 2:-5])
    assert np.array_equal(wide, np.pad(block * factors, ((0, 0), (2, 5))))


def test_a_block_of_another_size_is_refused():
    with pytest.raises(ValueError, match="differ in size"):
        scaled_copy(np.zeros((9000, 3), np.float32), np.ones(4, np.float32), np.zeros((9000, 4), np.float32))
