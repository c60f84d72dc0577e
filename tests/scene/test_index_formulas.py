import numpy as np
import pytest

from quadrat.io.rasters.units import Units
from quadrat.scene import indices


def test_every_formula_of_the_catalogue_gives_what_python_makes_of_it():
    random = np.random.default_rng(0)
    for name in indices._indices():
        inputs = {symbol: at for at, symbol in enumerate(indices._symbols_of(name))}
        values = random.random((len(inputs), 20), np.float32)
        index = indices.SpectralIndex(name, None, inputs, dict.fromkeys(inputs, Units()))
        with np.errstate(all="ignore"):
            expected = eval(
                indices.formula_of(name), indices._constants() | dict(zip(inputs, values, strict=True))
            )
        expected = np.nan_to_num(np.float32(expected), posinf=0, neginf=0)
        assert np.array_equal(index.of(values, range(len(inputs))), expected), name


def test_a_formula_is_never_run_as_code(monkeypatch):
    monkeypatch.setattr(indices, "formula_of", lambda name: "N.sum()")
    with pytest.raises(ValueError, match="more than arithmetic"):
        indices.SpectralIndex("NDVI", None, {"N": 0}, {"N": Units()}).of(np.ones((1, 2)), [0])
