"""Which pixels hold no data, by their values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.images.covers import Place
from quadrat.io.images.source import band_selector

# Programs round the lowest float, their favourite nodata, each in its own way. And the learner works
# in single precision, where a larger double is infinite.
_HUGE = np.float32(3e38)


def comparable_nodata(nodata: float | None, stored: np.dtype[np.generic]) -> float | None:
    """The declared value as the band really holds it; None if no ordinary value of the band can be it."""
    if nodata is None or not abs(nodata) < float(_HUGE):
        return None
    if stored.kind == "f":
        return float(np.array(nodata, stored))
    limits = np.iinfo(stored.name)
    return int(nodata) if nodata == int(nodata) and limits.min <= nodata <= limits.max else None


def missing(values: Array, nodata: Sequence[float | None]) -> Mask:
    """For each value of (bands, ...), whether it is its band's nodata, or not an ordinary number."""
    absent: Mask
    if len(set(nodata)) == 1:
        absent = np.zeros_like(values, bool) if nodata[0] is None else values == nodata[0]
    else:
        absent = np.array([missing(own[None], [value])[0] for own, value in zip(values, nodata, strict=True)])
    if values.dtype.kind == "f":
        absent |= ~(np.abs(values) < _HUGE)
    return absent


def any_missing(values: Array, nodata: Sequence[float | None]) -> Mask:
    """For each pixel, whether any band is missing. Most windows are cleared by their range alone."""
    declared = {value for value in nodata if value is not None}
    if values.size and (declared or values.dtype.kind == "f"):
        low, high = float(values.min()), float(values.max())
        if not -float(_HUGE) < low <= high < float(_HUGE) or any(low <= value <= high for value in declared):
            return np.asarray(missing(values, nodata).any(axis=0))
    return np.zeros(values.shape[1:], bool)


@dataclass(frozen=True)
class Fill:
    """A value that stands in every band where there is no data, though the file does not say so."""

    value: float
    bands: frozenset[int]
    """Those that hold it. A band that is blank throughout may not."""
    region: Mask | None = None
    """Where it is connected to the edge, at one pixel in `step`. None if it is fill wherever it stands."""
    step: int = 1

    def hides(self, values: Array, bands: Sequence[int], place: Place) -> Mask:
        held = [position for position, band in enumerate(bands) if band in self.bands]
        hidden: Mask = values[held[0]] == self.value if held else np.zeros(values.shape[1:], bool)
        if hidden.any():
            hidden &= (values[band_selector(held)] == self.value).all(axis=0)
            if self.region is not None:
                rows, columns = place.positions
                hidden &= self.region[rows // self.step, columns // self.step]
        return hidden
