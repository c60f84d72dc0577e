"""Rectangles of pixels. Everywhere else a single pixel is its flat index, `row * width + column`."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Mask


class Window(NamedTuple):
    row: int
    column: int
    height: int
    width: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.row, self.row + self.height), slice(self.column, self.column + self.width)

    @property
    def size(self) -> int:
        return self.height * self.width

    def grown(self, margin: int) -> "Window":
        return Window(
            self.row - margin, self.column - margin, self.height + 2 * margin, self.width + 2 * margin
        )

    def clipped(self, bounds: "Window") -> "Window":
        """The part inside `bounds`; its size is 0 if there is none."""
        row, column = max(self.row, bounds.row), max(self.column, bounds.column)
        bottom = min(self.row + self.height, bounds.row + bounds.height)
        right = min(self.column + self.width, bounds.column + bounds.width)
        return Window(row, column, max(bottom - row, 0), max(right - column, 0))

    def relative_to(self, outer: "Window") -> "Window":
        return self._replace(row=self.row - outer.row, column=self.column - outer.column)

    def mask_in(self, outer: "Window") -> Mask:
        """The (rows, columns) of `outer`, True where they are also this window's."""
        mask = np.zeros(outer[2:], bool)
        mask[self.clipped(outer).relative_to(outer).slices] = True
        return mask

    def tiles(self, height: int, width: int) -> Iterator["Window"]:
        """Cover this window row by row; tiles at the far edges are cut short."""
        for row in range(self.row, self.row + self.height, height):
            for column in range(self.column, self.column + self.width, width):
                yield Window(row, column, height, width).clipped(self)

    def covering_tiles(self, side: int) -> Iterator["Window"]:
        """The whole tiles of a square grid, laid from the image's corner, that touch this window."""
        if self.size:
            for row in range(self.row // side * side, self.row + self.height, side):
                for column in range(self.column // side * side, self.column + self.width, side):
                    yield Window(row, column, side, side)


def strips(whole: Window, pixels: int = 2**22) -> Iterator[Window]:
    """Windows of the whole width and about so many pixels, whose heights suit the blocks of a file."""
    return whole.tiles(2 ** max((pixels // whole.width).bit_length() - 1, 4), whole.width)
