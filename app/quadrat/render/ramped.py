"""One quantity as a picture, through a ramp of colours: an index, or an extra layer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from quadrat.arrays import Array
from quadrat.scene.indices import SpectralIndex
from quadrat.scene.scene import Scene
from quadrat.tiles import Window

# ColorBrewer's BrBG, which those who are colour-blind can read too.
INDEX_RAMP = ("#543005", "#bf812d", "#f6e8c3", "#80cdc1", "#01665e", "#003c30")
LAYER_RAMP = ("#101010", "#ffffff")


@dataclass(frozen=True)
class Ramped:
    scene: Scene
    bands: Sequence[int]
    measure: Callable[[Array, Sequence[int]], Array]
    """From the values of `bands`."""
    ramp: Sequence[str]
    low: float
    high: float

    @staticmethod
    def of_index(
        scene: Scene, spectra: Array, indices: Sequence[SpectralIndex], clip: float
    ) -> dict[date | None, "Ramped"]:
        """By date. All share one range, so that a colour means one value."""
        used = scene.used_bands
        ends = _ends(np.concatenate([index.of(spectra.T, used) for index in indices]), clip)
        return {
            index.date: Ramped(scene, sorted(set(index.inputs.values())), index.of, INDEX_RAMP, *ends)
            for index in indices
        }

    @staticmethod
    def of_band(scene: Scene, spectra: Array, band: int, clip: float) -> "Ramped":
        """One band in a colour ramp, less `clip` percent at each end of a (pixels, used bands) sample."""
        ends = _ends(spectra[:, scene.used_bands.index(band)], clip)
        return Ramped(scene, [band], lambda values, _bands: values[0], LAYER_RAMP, *ends)

    def rgba(self, window: Window, step: int = 1) -> Array:
        """Transparent where it was not measured."""
        values, valid = self.scene.read_observed(window, step, self.bands)
        levels = (self.measure(values[:, valid], self.bands) - self.low) * (255 / (self.high - self.low))
        picture = np.zeros((*valid.shape, 4), np.uint8)
        picture[valid] = _table(self.ramp)[levels.clip(0, 255).astype(np.uint8)]
        return picture


def _ends(values: Array, clip: float) -> tuple[float, float]:
    low, high = np.percentile(values, [clip, 100 - clip]).tolist() if len(values) else (0, 1)
    return low, high if high > low else low + 1


def _table(ramp: Sequence[str]) -> Array:
    stops = np.array([list(bytes.fromhex(f"{colour[1:]}ff")) for colour in ramp])
    places = np.linspace(0, 255, len(ramp))
    return np.array([np.interp(np.arange(256), places, channel) for channel in stops.T], np.uint8).T
