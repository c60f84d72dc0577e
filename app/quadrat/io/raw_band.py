"""A map in the making: one byte a pixel in a plain file, so that memory stays bounded."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from quadrat.arrays import Array, looked_up
from quadrat.legend import MapClass, value_table
from quadrat.threads import core_count, in_parallel
from quadrat.tiles import Window

_STRIP_PIXELS = 2**21


class RawBand:
    """Starts as nodata. Takes windows in any order, and is quickest row by row."""

    def __init__(self, path: Path, height: int, width: int, dtype: DTypeLike = np.uint8) -> None:
        self.path, self.dtype = path, np.dtype(dtype).newbyteorder("<")
        self.window = Window(0, 0, height, width)
        self._held_row = 0
        self._held = np.empty((0, width), self.dtype)
        with path.open("wb") as file:
            file.truncate(height * width * self.dtype.itemsize)

    def strips(self, pixels: int = _STRIP_PIXELS) -> Iterator[Window]:
        """Full-width windows of about so many pixels; all but the last have an even height."""
        height = max(pixels // self.window.width, 2)
        return self.window.tiles(height + height % 2, self.window.width)

    def read(self, window: Window) -> Array:
        """The (rows, columns) values in a window."""
        self.flush()
        width = self.window.width
        start = window.row * width * self.dtype.itemsize
        rows = np.fromfile(self.path, self.dtype, window.height * width, offset=start)
        return rows.reshape(window.height, width)[:, window.slices[1]]

    def write(self, window: Window, values: Array) -> None:
        """Writes (rows, columns) values. Windows that lie side by side reach the disk together."""
        if window.width == self.window.width:
            self.flush()
            self._write_rows(window.row, np.ascontiguousarray(values, self.dtype))
            return
        if (window.row, window.height) != (self._held_row, len(self._held)):
            self._held = self.read(window._replace(column=0, width=self.window.width))
            self._held_row = window.row
        self._held[:, window.slices[1]] = values

    def flush(self) -> None:
        if self._held.size:
            self._write_rows(self._held_row, self._held)
            self._held = np.empty((0, self.window.width), self.dtype)

    def _write_rows(self, row: int, values: Array) -> None:
        with self.path.open("rb+") as file:
            file.seek(row * self.window.width * self.dtype.itemsize)
            file.write(values.data)

    def as_values(self, classes: Sequence[MapClass]) -> "RawBand":
        """These codes as the values that a file holds."""
        if all(entry.value == entry.code for entry in classes):
            self.flush()
            return self
        table = value_table(classes)
        values = RawBand(self.path.with_name(f"{self.path.name}-values"), *self.window[2:], table.dtype)
        self.flush()

        def convert(strip: Window) -> None:
            values._write_rows(strip.row, looked_up(table, self.read(strip)).astype(values.dtype, copy=False))

        for _ in in_parallel(convert, self.strips(_STRIP_PIXELS // 4), min(core_count(), 4)):
            pass
        return values
