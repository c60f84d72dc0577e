import numpy as np
import pytest

from quadrat.kernels import compiler


def powers_of_two(code, given, count, found):
    for block in code.range(0, count):
        found.vectors(8)[block] = code.exp2(given.vectors(8)[block])


def total_from_the_end(code, given, count, found):
    total = code.variable(given[count - 1])
    for index in code.range(count - 2, -1, -1):
        with code.when(given[index] > 0):
            total.set(total + given[index])
    found[0] = total


def test_exp2_is_as_exact_as_float32_allows():
    powers = np.linspace(-80, 100, 80_000, dtype=np.float32)
    found = np.empty_like(powers)
    compiler.run(powers_of_two, powers, len(powers) // 8, found)
    np.testing.assert_allclose(found, np.exp2(powers.astype(float)), rtol=2e-7)


def test_exp2_of_the_very_small_is_never_denormal_or_nan():
    powers = np.array([-81, -127, -140, -1e4, -1e30, -np.inf, np.nan, -80], np.float32)
    found = np.empty_like(powers)
    compiler.run(powers_of_two, powers, 1, found)
    assert found.tolist() == [2.0**-80] * 8


def test_loops_variables_and_conditions():
    found = np.empty(1, np.float32)
    compiler.run(total_from_the_end, np.array([1, -2, 4, -8], np.float32), 4, found)
    assert found[0] == -3


def test_an_array_of_another_type_is_never_read_as_float32():
    with pytest.raises(TypeError):
        compiler.run(total_from_the_end, np.ones(4), 4, np.empty(1, np.float32))


def _copy_first(code, source, target):
    target[0] = source[0]


def test_strided_read_only_and_foreign_arrays_are_refused():
    plain, frozen = np.ones(8, np.float32), np.ones(8, np.float32)
    frozen.flags.writeable = False
    for source, target in ((plain[::2], plain), (plain, frozen), (plain, compiler.Strided(plain[::2]))):
        with pytest.raises(ValueError, match="strided, unaligned or read-only"):
            compiler.run(_copy_first, source, target)
    with pytest.raises(TypeError):
        compiler.run(_copy_first, np.ones(8), plain)
    compiler.run(_copy_first, compiler.Strided(frozen[::2]), target := np.zeros(2, np.float32))
    assert target.tolist() == [1, 0]
