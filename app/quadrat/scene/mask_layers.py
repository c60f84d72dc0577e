"""What hides pixels besides their own values: masks, quality bands and the area of interest."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.rasters.source import Placed, Source, stepped
from quadrat.tiles import Window


class Place(ABC):
    """Some pixels of the grid. One rule of validity serves both kinds, so that they cannot disagree."""

    @abstractmethod
    def read(self, source: Source, bands: Sequence[int]) -> Array: ...

    @property
    @abstractmethod
    def positions(self) -> tuple[Array, Array]:
        """Rows and columns that broadcast to the shape of one band."""

    @property
    def shape(self) -> tuple[int, ...]:
        return np.broadcast_shapes(*(side.shape for side in self.positions))

    def flags(self, source: Source, band: int) -> Array:
        """Not to be changed: a quality band tells both fill and cloud, and is read once for the two."""
        if (source, band) not in self._flags:
            self._flags.clear()
            self._flags[source, band] = self.read(source, [band])[0]
        return self._flags[source, band]

    @cached_property
    def _flags(self) -> dict[tuple[Source, int], Array]:
        return {}


@dataclass(frozen=True)
class WindowPlace(Place):
    window: Window
    step: int = 1

    def read(self, source: Source, bands: Sequence[int]) -> Array:
        return source.read(self.window, self.step, bands)

    @property
    def positions(self) -> tuple[Array, Array]:
        rows, columns = stepped(self.window, self.step)
        return rows[:, None], columns


@dataclass(frozen=True)
class PixelPlace(Place):
    rows: Array
    columns: Array

    def read(self, source: Source, bands: Sequence[int]) -> Array:
        return source.read_pixels(self.rows, self.columns, bands)

    @property
    def positions(self) -> tuple[Array, Array]:
        return self.rows, self.columns


class MaskLayer(NamedTuple):
    """Hides the pixels where a band passes a test. Beyond its source's extent it hides nothing."""

    source: Source
    band: int | list[int]
    """With a list, the test is shown all of those bands."""
    test: Callable[[Array], Mask]

    def hides(self, place: Place) -> Mask:
        """Which pixels of a place this layer masks. It masks none beyond its own edge."""
        if isinstance(self.band, list):
            hidden = self.test(place.read(self.source, self.band))
        else:
            hidden = self.test(place.flags(self.source, self.band))
        if isinstance(self.source, Placed):
            hidden = hidden & self.source.covers(*place.positions)
        return hidden


def is_zero(values: Array) -> Mask:
    zero: Mask = values == 0
    return zero


def without(kept: Mask, masks: Sequence[MaskLayer], place: Place) -> Mask:
    """Clears from `kept`, in place, the pixels that any of the masks hides, and returns it."""
    for mask in masks:
        kept &= ~mask.hides(place)
    return kept
