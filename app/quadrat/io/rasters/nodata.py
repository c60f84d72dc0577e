"""Which pixels hold no data, by their values."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.rasters.source import band_selector
from quadrat.messages import QuadratError

# The lowest and highest floats, 9.97e36 and 1e20 are all somebody's nodata, and none is a measurement.
_HUGE = 1e18
DEEP_FILL = -9999


class Nodata(NamedTuple):
    """The values of one band that are no measurements, beside NaN."""

    values: tuple[float, ...] = ()
    floor: float = -_HUGE
    """This and all below it."""

    @classmethod
    def of(cls, stored: np.dtype[np.generic], *declared: float | None) -> "Nodata":
        """The declared values as the band really holds them, where it can."""
        values = [value for value in declared if value is not None and abs(value) < _HUGE]
        if stored.kind == "f":
            return cls(tuple(np.array(values, stored).tolist()))
        limits = np.iinfo(stored.name)
        return cls(tuple(int(each) for each in values if each % 1 == 0 and limits.min <= each <= limits.max))

    def matches(self, values: Array) -> Mask:
        """Which of one band's values, of any shape, stand for no data."""
        absent = np.zeros_like(values, bool)
        for value in self.values:
            absent |= values == value
        if values.dtype.kind == "f":
            absent |= ~((values > np.float32(self.floor)) & (values < np.float32(_HUGE)))
        elif values.dtype.kind == "i" and self.floor > np.iinfo(values.dtype).min:
            absent |= values <= int(self.floor)
        return absent


def missing(values: Array, nodata: Sequence[Nodata]) -> Mask:
    """For each value of (bands, ...), whether it is no measurement."""
    if len(set(nodata)) == 1:
        return nodata[0].matches(values)
    return np.array([rule.matches(own) for own, rule in zip(values, nodata, strict=True)])


def any_missing(values: Array, nodata: Sequence[Nodata]) -> Mask:
    """For each pixel, whether any band is missing. Most windows are cleared by their range alone."""
    declared = {value for rule in nodata for value in rule.values}
    if values.size and (declared or values.dtype.kind != "u"):
        low, high = float(values.min()), float(values.max())
        floor = max(rule.floor for rule in nodata)
        if not floor < low <= high < _HUGE or any(low <= value <= high for value in declared):
            return np.asarray(missing(values, nodata).any(axis=0))
    return np.zeros(values.shape[1:], bool)


@dataclass(frozen=True)
class Fill:
    """A value that stands where there is no data, though the file does not say so."""

    value: float
    bands: frozenset[int]
    """Those that hold it. A band that is blank throughout may not."""
    telling: frozenset[int] = frozenset()
    """Those in which no real value comes near it, so that it is fill there whatever the others hold."""
    region: Mask | None = None
    """Its collar and voids, at one pixel in `step`. None if it is fill wherever it stands."""
    step: int = 1
    tolerance: int = 0
    """How far from `value` fill may lie in every band, where lossy compression has smeared it."""

    def hides(self, values: Array, bands: Sequence[int], positions: tuple[Array, Array]) -> Mask:
        """Which pixels of (bands, ...) values are fill. `positions` are their rows and columns."""
        if self.region is None:
            return self.stands_in(values, bands)
        rows, columns = positions
        hidden: Mask = self.region[rows // self.step, columns // self.step]
        return hidden & self.stands_in(values, bands) if hidden.any() else hidden

    def stands_in(self, values: Array, bands: Sequence[int]) -> Mask:
        """Which pixels of (bands, ...) values hold the fill's value, wherever they lie."""
        telling, held = (
            [at for at, band in enumerate(bands) if band in own] for own in (self.telling, self.bands)
        )
        if telling:
            return np.asarray((values[band_selector(telling)] == self.value).any(axis=0))
        if self.tolerance and held:
            own = values[band_selector(held)]
            low, high = self.value - self.tolerance, self.value + self.tolerance
            return np.asarray((own.min(axis=0) >= low) & (own.max(axis=0) <= high))
        found: Mask = values[held[0]] == self.value if held else np.zeros(values.shape[1:], bool)
        if found.any():
            found &= (values[band_selector(held)] == self.value).all(axis=0)
        return found


def parse_fill(text: str) -> tuple[float | None, bool]:
    """The value that the analyst typed, and whether to look for one. Empty leaves it to Quadrat."""
    text = text.strip().lower()
    try:
        return None if text in ("", "none", "无") else float(text.replace("−", "-")), text not in (
            "none",
            "无",
        )
    except ValueError:
        raise QuadratError("“{text}” is no fill value. Give a number, or none.", text=text) from None
