import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from quadrat.arrays import byte_counts, looked_up

SHAPES = array_shapes(min_side=0, max_side=9)


@given(st.sampled_from([5, 255]).flatmap(lambda top: arrays(np.uint8, SHAPES, elements=st.integers(0, top))))
def test_bytes_are_counted_and_looked_up_as_numpy_does(values):
    for each in (values, values.T[::-2]):
        assert byte_counts(each).tolist() == np.bincount(each.ravel(), minlength=256).tolist()
        for table in (np.arange(256, dtype=np.uint8)[::-1], np.arange(256) * 300):
            found = looked_up(table, each)
            assert (found.dtype, found.flags.writeable) == (table.dtype, True)
            np.testing.assert_array_equal(found, table[each])
