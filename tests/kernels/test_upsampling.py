import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quadrat.kernels.upsampling import CELL, upsample


def in_numpy(cells, cell_guide, guide, rows, columns, tolerance):
    total, weights = 0, 0
    down, across = ((at + 0.5) / CELL - 0.5 for at in (rows, columns))
    for row in (np.floor(down), np.floor(down) + 1):
        for column in (np.floor(across), np.floor(across) + 1):
            at = tuple(
                each.clip(0, side - 1).astype(int)
                for each, side in zip((row, column), cells.shape[:2], strict=True)
            )
            gap = np.abs(guide[rows, columns] - cell_guide[at]).sum(axis=1) / tolerance
            weight = ((1 - abs(down - row)) * (1 - abs(across - column)) / (1 + gap) ** 2)[:, None]
            total, weights = total + weight * cells[at], weights + weight
    return total / weights


def inputs(height, width):
    random, small = np.random.default_rng(0), (-(-height // CELL), -(-width // CELL))
    arrays = [
        30 * random.normal(size=(*small, 16)),
        random.normal(size=(*small, 3)),
        random.normal(size=(height, width, 3)),
    ]
    return [*(each.astype(np.float32) for each in arrays), *np.divmod(np.arange(height * width), width)]


@given(st.integers(1, 30), st.integers(1, 30), st.sampled_from([0.5, 2.0]))
def test_it_equals_its_twin_but_for_rounding(height, width, tolerance):
    given_ = (*inputs(height, width), tolerance)
    assert np.abs(upsample(*given_) - in_numpy(*given_)).max() <= 0.501


def test_a_place_outside_the_guide_is_refused():
    *pictures, rows, columns = inputs(8, 8)
    with pytest.raises(ValueError, match="do not fit"):
        upsample(*pictures, rows + 1, columns, 1.0)
