"""Which labelled pixels a simulation may ask about, and which test its maps."""

from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, Mask

SPLITS = ("random", "blocks")
POOLS = ("labelled", "scene")
_BLOCK, _GAP = 24, 3


class Checkerboard(NamedTuple):
    width: int
    shift: tuple[int, int]
    colour: int

    @classmethod
    def shifted(cls, width: int, random: np.random.Generator) -> "Checkerboard":
        down, across = random.integers(_BLOCK, size=2).tolist()
        return cls(width, (down, across), int(random.integers(2)))

    def in_pool(self, pixels: Array) -> Mask:
        rows, columns = self._positions(pixels)
        inside: Mask = (rows // _BLOCK + columns // _BLOCK) % 2 == self.colour
        return inside

    def far_from_pool(self, pixels: Array) -> Mask:
        within = np.array(self._positions(pixels)) % _BLOCK
        far: Mask = ~self.in_pool(pixels) & ((within >= _GAP) & (within < _BLOCK - _GAP)).all(axis=0)
        return far

    def _positions(self, pixels: Array) -> tuple[Array, Array]:
        rows, columns = np.divmod(pixels, self.width)
        return rows + self.shift[0], columns + self.shift[1]
