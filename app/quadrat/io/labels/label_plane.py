"""Labels that are too many to list pixel by pixel, kept whole in a scratch file."""

from dataclasses import dataclass, replace

import numpy as np

from quadrat.arrays import Array, PixelIndices, looked_up
from quadrat.io.raw_band import RawBand
from quadrat.tiles import Window


@dataclass(frozen=True)
class LabelPlane:
    band: RawBand
    """A number from 1 at each labelled pixel, and 0 elsewhere."""
    class_indices: Array
    """For the numbers 1, 2, ..., the position of each among the labels' classes."""
    totals: Array
    """The pixels of each of those numbers."""

    def read(self, window: Window) -> Array:
        """(rows, columns) uint8: each pixel's class position plus one, or 0 where it has no label."""
        table = np.zeros(256, np.uint8)
        table[1 : len(self.class_indices) + 1] = self.class_indices + 1
        return looked_up(table, self.band.read(window))

    def reindexed(self, positions: Array) -> "LabelPlane":
        """`positions` gives each present class's place among new ones."""
        return replace(self, class_indices=positions[self.class_indices])


def lay_pixels(strip: Array, window: Window, pixels: PixelIndices, values: Array | int) -> None:
    """Sets those of the sorted flat indices `pixels` that lie in a strip of the grid's whole width."""
    start = window.row * window.width
    inside = slice(*np.searchsorted(pixels, [start, start + window.size]))
    np.put(strip, pixels[inside] - start, values if isinstance(values, int) else values[inside])
