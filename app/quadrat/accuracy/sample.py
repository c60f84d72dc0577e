"""A probability sample of a map's pixels."""

from dataclasses import dataclass

import numpy as np

from quadrat.accuracy.design import Design
from quadrat.accuracy.strata import Frame
from quadrat.arrays import Array


@dataclass(frozen=True)
class ValidationSample:
    design: Design
    frame: Frame
    pixels: tuple[int, ...]
    """In the order of asking, which is shuffled: the answers so far are a random sample too."""
    strata: tuple[int, ...]
    """Each pixel's stratum. It tells the map's class, so it must not be shown to whoever answers."""
    pixel_areas: tuple[float, ...]

    def __len__(self) -> int:
        return len(self.pixels)

    @property
    def mapped(self) -> Array:
        """The frozen map's class at each pixel."""
        return np.array([self.frame.strata[number].code for number in self.strata], np.int64)
