"""Spectral indices from the Awesome Spectral Indices catalogue, found in any image by wavelength."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from quadrat.arrays import Array
from quadrat.io.rasters.units import Units
from quadrat.messages import QuadratError
from quadrat.scene.scene import Band, BandRole, Scene

COMMON = ("NDVI", "EVI", "NDWI", "MNDWI", "NDMI", "NBR", "NDBI", "NDSI", "NDREI", "SAVI", "ExG")
# The catalogue's ranges are wide. Where a cube has many bands in one, the customary centre decides.
_CENTRES = {"B": 480, "G": 560, "R": 660, "N": 840, "S1": 1610, "S2": 2200}
_POLARISATIONS = ("VV", "VH", "HH", "HV")
_SAMPLED_FOR_SCALE = 1000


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
            terms = {key: term if key in _POLARISATIONS else term.clip(0) for key, term in terms.items()}
            # The formula is the installed catalogue's, never a user's.
            result = eval(_indices()[self.name]["formula"], {"__builtins__": {}}, _constants() | terms)
        return np.nan_to_num(np.asarray(result, np.float32), posinf=0, neginf=0)


def indices_in(scene: Scene, name: str) -> list[SpectralIndex]:
    """To look at or to plot, whether or not the scene learns from it."""
    count = sum(scene.bands[at].role is BandRole.IMAGERY for at in scene.used_bands)
    return indices_of(name, scene.bands, brightest_of(scene.typical.values[:_SAMPLED_FOR_SCALE, :count]))


def formula_of(name: str) -> str:
    return str(_indices()[name]["formula"])


def brightest_of(spectra: Array) -> float:
    """The level from which the scale of undeclared reflectance is told."""
    return float(np.percentile(spectra, 98)) if spectra.size else 1.0


def title_of(name: str) -> str:
    return str(_indices()[name]["long_name"])


def possible_indices(bands: Sequence[Band]) -> list[str]:
    """The catalogue's indices that these bands allow on some date, the common ones first."""
    symbols = {frozenset([*_symbols(bands, day), *_constants()]) for day in _dates(bands)}
    names = dict.fromkeys([*COMMON, *_indices()])
    return [name for name in names if any(set(_indices()[name]["bands"]) <= own for own in symbols)]


def indices_of(name: str, bands: Sequence[Band], brightest: float) -> list[SpectralIndex]:
    """One for each date that has its bands. `brightest` tells the scale of bands that declare no units."""
    known = name if name in _indices() else {each.lower(): each for each in _indices()}.get(name.lower())
    if known is None:
        raise QuadratError(
            "There is no index “{name}”. Choose from the Awesome Spectral Indices, such as {common}.",
            name=name,
            common=", ".join(COMMON),
        )
    undeclared = Units(1 if brightest <= 2 else 1 / 255 if brightest <= 255 else 1e-4)
    needed = [symbol for symbol in _indices()[known]["bands"] if symbol not in _constants()]
    found = []
    for day in _dates(bands):
        if set(needed) <= set(symbols := _symbols(bands, day)):
            inputs = {symbol: symbols[symbol] for symbol in needed}
            units = {
                symbol: _to_reflectance(bands[at], undeclared, brightest) for symbol, at in inputs.items()
            }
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


def _to_reflectance(band: Band, undeclared: Units, brightest: float) -> Units:
    if band.units is None:
        return undeclared if band.wavelength else Units()
    # Some files declare only an offset, and stay in ten-thousandths.
    is_scaled = not band.is_thermal and brightest * band.units.scale + band.units.offset > 1000
    return band.units.then(Units(1e-4)) if is_scaled else band.units


def _dates(bands: Sequence[Band]) -> list[date | None]:
    return list(dict.fromkeys(band.date for band in bands if band.role is BandRole.IMAGERY))


def _symbols(bands: Sequence[Band], day: date | None) -> dict[str, int]:
    own = {
        at: band
        for at, band in enumerate(bands)
        if band.role is BandRole.IMAGERY and band.date == day and band.left_out is None
    }
    symbols = {name: at for at, band in own.items() if (name := band.name[-2:].upper()) in _POLARISATIONS}
    for symbol, entry in _catalogue("bands").items():
        low, high = entry["min_wavelength"], entry["max_wavelength"]
        centre = _CENTRES.get(symbol, (low + high) / 2)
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
