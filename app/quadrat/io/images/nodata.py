"""Which pixels hold no data, by their values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.images.covers import Place


def comparable_nodata(nodata: float | None, stored: np.dtype[np.generic]) -> float | None:
    """The declared value as the band really holds it; None if no finite value of the band can be it."""
    if nodata is None or not np.isfinite(nodata):
        return None
    if stored.kind == "f":
        # Headers round the lowest float to a few digits, to one side of it or the other.
        largest = float(np.finfo(stored.name).max)
        if abs(nodata) > largest * (1 - 1e-5):
            return largest if nodata > 0 else -largest
        return float(np.array(nodata, stored))
    limits = np.iinfo(stored.name)
    return int(nodata) if nodata == int(nodata) and limits.min <= nodata <= limits.max else None


def missing(values: Array, nodata: Sequence[float | None]) -> Mask:
    """For each value of (bands, ...), whether it is its band's nodata, or not a finite number."""
    # The learner works in single precision, in which a larger double is infinite.
    absent: Mask = (
        ~(np.abs(values) <= np.finfo(np.float32).max)
        if values.dtype.kind == "f"
        else np.zeros_like(values, bool)
    )
    for value in set(nodata) - {None}:
        bands = [band for band, own in enumerate(nodata) if own == value]
        if len(bands) == len(nodata):
            absent |= values == value
        else:
            absent[bands] |= values[bands] == value
    return absent


def any_missing(values: Array, nodata: Sequence[float | None]) -> Mask:
    """For each pixel, whether any band is missing. Most windows are cleared by their range alone."""
    declared = set(nodata) - {None}
    if values.size and (declared or values.dtype.kind == "f"):
        low, high, largest = float(values.min()), float(values.max()), float(np.finfo(np.float32).max)
        finite = -largest <= low and high <= largest
        if not finite or any(low <= value <= high for value in declared if value is not None):
            absent: Mask = missing(values, nodata).any(axis=0)
            return absent
    return np.zeros(values.shape[1:], bool)


@dataclass(frozen=True)
class Fill:
    """A value that stands in every band where there is no data, though the file does not say so."""

    value: float
    region: Mask | None = None
    """Where it is connected to the edge, at one pixel in `step`. None if it is fill wherever it stands."""
    step: int = 1

    def hides(self, values: Array, place: Place) -> Mask:
        hidden: Mask = values[0] == self.value
        if hidden.any():
            hidden &= (values == self.value).all(axis=0)
            if self.region is not None:
                rows, columns = place.positions
                hidden &= self.region[rows // self.step, columns // self.step]
        return hidden
