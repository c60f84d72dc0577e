"""Spectral indices from the Awesome Spectral Indices catalogue, found in any image by wavelength."""

import ast
import json
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from quadrat.arrays import Array
from quadrat.io.rasters.units import Units
from quadrat.io.sensors.band_names import POLARISATIONS, band_kind
from quadrat.messages import QuadratError
from quadrat.scene.comparison import COUNTS_SCALE
from quadrat.scene.scene import Band, BandRole, Scene

COMMON = ("NDVI", "EVI", "NDWI", "MNDWI", "NDMI", "NBR", "NDBI", "NDSI", "NDREI", "SAVI", "ExG")
# The catalogue's ranges are wide. Where a cube has many bands in one, the customary centre decides.
_CENTRES = {"B": 480, "G": 560, "R": 660, "N": 840, "S1": 1610, "S2": 2200}
# A drone's one red-edge band lies at 717 to 735 nm, beyond the catalogue's first.
_LAST_RED_EDGE = 736
_OTHER_NAMES = {"ndre": "NDREI"}
_SAMPLED_FOR_SCALE = 1000
_OPERATORS: dict[type[ast.operator], Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


@dataclass(frozen=True)
class SpectralIndex:
    """One index on one date of a scene."""

    name: str
    date: date | None
    inputs: dict[str, int]
    """The position among the scene's bands of each of the formula's bands."""
    units: dict[str, Units]
    """From each one's values to reflectance."""

    def band(self, in_series: bool) -> Band:
        name = f"{self.date} {self.name}" if in_series else self.name
        return Band(name, role=BandRole.INDEX, date=self.date, channel=self.name)

    def of(self, values: Array, bands: Sequence[int]) -> Array:
        """From `values`, whose first axis holds these bands of the scene. 0 where it is undefined."""
        with np.errstate(all="ignore"):
            terms = {
                symbol: values[bands.index(band)].astype(np.float32) * scale + offset
                for symbol, band in self.inputs.items()
                for scale, offset in [self.units[symbol]]
            }
            # Over dark water, correction leaves reflectances below 0, and their ratios would be anything.
            terms = {key: term if key in POLARISATIONS else term.clip(0) for key, term in terms.items()}
            result = _value_of(ast.parse(formula_of(self.name), mode="eval").body, _constants() | terms)
        return np.nan_to_num(np.asarray(result, np.float32), posinf=0, neginf=0)


def _value_of(formula: ast.expr, terms: Mapping[str, Any]) -> Any:
    """Works out a formula of numbers, named terms and arithmetic. Nothing else in it is ever run."""
    match formula:
        case ast.Constant(int() | float() as number):
            return number
        case ast.Name(symbol):
            return terms[symbol]
        case ast.UnaryOp(ast.USub(), operand):
            return -_value_of(operand, terms)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value_of(left, terms), _value_of(right, terms))
    raise ValueError(f"The catalogue of indices holds more than arithmetic: {ast.unparse(formula)}")


def indices_in(scene: Scene, name: str) -> list[SpectralIndex]:
    """To look at or to plot, whether or not the scene learns from it."""
    return indices_of(
        name, scene.bands, reflectance_units(scene, scene.recipe.reflectance_scale or _scale_of(scene))
    )


def _scale_of(scene: Scene) -> float:
    optical = [at for at, band in enumerate(scene.used_bands) if scene.bands[band].wavelength]
    units = scene.bands[scene.used_bands[optical[0]]].units if optical else None
    values = scene.typical.values[:_SAMPLED_FOR_SCALE, optical] * (units.scale if units else 1)
    return scale_by_type(units, scene.stored_type, np.percentile(values, 98) if values.size else 1) or 1 / 255


def scale_by_type(units: Units | None, stored: np.dtype[Any], brightest: float) -> float | None:
    """From values in their units to reflectance; None for floats up to 255, which may be bytes or dark water.

    The type decides wherever it can, so that a crop gets the same scale as its whole scene.
    """
    if (units and units.scale < COUNTS_SCALE) or (stored.kind == "f" and brightest <= 2):
        return 1.0
    if stored.itemsize == 1:
        return 1 / 255
    return 1e-4 if stored.kind != "f" or brightest > 255 else None


def reflectance_units(scene: Scene, scale: float | None) -> list[Units]:
    """For each band, from its values to what an index takes. Radar and temperatures keep their units."""
    own = [
        (band.units or Units()).then(Units(scale if scale and band.wavelength and not band.is_thermal else 1))
        for band in scene.bands
    ]
    return [*scene.spec.reflectance, *own[len(scene.spec.reflectance) :]]


def depends_on_scale(name: str) -> bool:
    """Whether an index changes when all its bands are multiplied alike, as SAVI does and NDVI does not."""
    name = _known(name)
    inputs = {symbol: at for at, symbol in enumerate(_symbols_of(name))}
    index = SpectralIndex(name, None, inputs, dict.fromkeys(inputs, Units()))
    values = np.linspace(0.1, 0.4, len(inputs))[:, None] * [1, 2]
    once, twice = index.of(values, range(len(inputs)))
    return not np.isclose(once, twice, rtol=1e-3)


def formula_of(name: str) -> str:
    return str(_indices()[name]["formula"])


def title_of(name: str) -> str:
    return str(_indices()[name]["long_name"])


def possible_indices(bands: Sequence[Band]) -> list[str]:
    """The catalogue's indices that these bands allow on some date, the common ones first."""
    symbols = {frozenset([*_symbols(bands, day), *_constants()]) for day in _dates(bands)}
    names = dict.fromkeys([*COMMON, *_indices()])
    return [name for name in names if any(set(_indices()[name]["bands"]) <= own for own in symbols)]


def _known(name: str) -> str:
    """The catalogue's spelling."""
    spellings = {each.lower(): each for each in _indices()} | _OTHER_NAMES
    if not (known := name if name in _indices() else spellings.get(name.lower())):
        raise QuadratError(
            "There is no index “{name}”. Choose from the Awesome Spectral Indices, such as {common}.",
            name=name,
            common=", ".join(COMMON),
        )
    return known


def _symbols_of(name: str) -> list[str]:
    return [symbol for symbol in _indices()[name]["bands"] if symbol not in _constants()]


def indices_of(name: str, bands: Sequence[Band], to_reflectance: Sequence[Units]) -> list[SpectralIndex]:
    """One for each date that has its bands. `to_reflectance` has an entry for each of `bands`."""
    known = _known(name)
    needed = _symbols_of(known)
    found = []
    for day in _dates(bands):
        if set(needed) <= set(symbols := _symbols(bands, day)):
            inputs = {symbol: symbols[symbol] for symbol in needed}
            units = {symbol: to_reflectance[at] for symbol, at in inputs.items()}
            found.append(SpectralIndex(known, day, inputs, units))
    if not found:
        raise QuadratError(
            "{name} needs bands that this image lacks, or whose wavelengths it does not give: {bands}. "
            "Choose another index; `quadrat info` lists those that it allows.",
            name=known,
            bands=", ".join(
                _catalogue("bands").get(symbol, {}).get("long_name", symbol) for symbol in needed
            ),
        )
    return found


def _dates(bands: Sequence[Band]) -> list[date | None]:
    return list(dict.fromkeys(band.date for band in bands if band.role is BandRole.IMAGERY))


def _symbols(bands: Sequence[Band], day: date | None) -> dict[str, int]:
    own = {
        at: band
        for at, band in enumerate(bands)
        if band.role is BandRole.IMAGERY and band.date == day and band.left_out is None
    }
    symbols = {
        name: at
        for at, band in own.items()
        if (name := band_kind(band.channel or band.name)) in POLARISATIONS
    }
    for symbol, entry in _catalogue("bands").items():
        low, high = entry["min_wavelength"], entry["max_wavelength"]
        centre = _CENTRES.get(symbol, (low + high) / 2)
        high = _LAST_RED_EDGE if symbol == "RE1" else high
        gaps = {
            at: abs(nm - centre) for at, band in own.items() if low <= (nm := band.wavelength or 0) <= high
        }
        if gaps:
            symbols[symbol] = min(gaps, key=gaps.__getitem__)
    return symbols


def _indices() -> dict[str, Any]:
    indices: dict[str, Any] = _catalogue("spectral-indices-dict")["SpectralIndices"]
    return indices


@cache
def _constants() -> dict[str, Any]:
    return {
        name: entry["default"]
        for name, entry in _catalogue("constants").items()
        if entry["default"] is not None
    }


@cache
def _catalogue(name: str) -> Any:
    """Its files are read without importing spyndex, which would load an HTTP client."""
    package = find_spec("spyndex")
    assert package and package.submodule_search_locations
    return json.loads(Path(*package.submodule_search_locations, "data", f"{name}.json").read_bytes())
