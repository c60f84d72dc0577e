"""Uncompressed pixels, copied straight from the file: ENVI, NumPy, and plain TIFF and HDF5."""

import errno
import mmap
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import Any

import numpy as np

from quadrat.arrays import Array, groups
from quadrat.io.offline import unreadable
from quadrat.io.rasters.limits import check_complete
from quadrat.io.rasters.source import Source, Transposed, band_selector, runs, stepped
from quadrat.tiles import Window

# Mapped pages count as the process's memory, so only this much of a file is mapped at a time.
_SPAN = 32 * 1024**2
# Pixels are copied in pieces that stay in the processor's cache.
_PIECE_BYTES = 1024**2
_FEW_SAMPLES = 8
# From this length on, asking the system for each line is quicker than mapping the file.
_LONG_LINE_BYTES = 16 * 1024
# Touching one byte of a file that is not cached makes the system fetch about this much.
_READ_AHEAD_BYTES = 64 * 1024


class RawSource(Source):
    """Blocks of rows at known places.

    `offsets` is (planes, block rows, block columns), with a plane for each band, or a single plane if a
    pixel's bands lie side by side.
    """

    def __init__(
        self,
        path: Path,
        shape: tuple[int, int, int],
        dtype: np.dtype[Any],
        offsets: Array,
        block: tuple[int, int],
        row_stride: int,
    ) -> None:
        self.shape, self.dtype = shape, dtype.newbyteorder("=")
        self._path, self._stored_type = path, dtype
        self._offsets, self._block, self._row_stride = offsets, block, row_stride
        self.chunk = min(max(_READ_AHEAD_BYTES // row_stride, 1), block[0], shape[1]), min(block[1], shape[2])
        self._samples = shape[0] if len(offsets) == 1 else 1
        self._pixel_bytes = self._samples * dtype.itemsize
        rows, columns = (
            np.minimum(size - np.arange(count) * side, side)
            for size, count, side in zip(shape[1:], offsets.shape[1:], block, strict=True)
        )
        self._end = int((offsets + (rows[:, None] - 1) * row_stride + columns * self._pixel_bytes).max())
        check_complete(path, self._end)

    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        rows, columns = stepped(window, step)
        planes, samples = self._planes_and_samples(bands)
        lines = np.empty((len(planes) * len(rows), len(columns), len(bands) // len(planes)), self.dtype)
        with self._opened() as file:
            for _, part in runs(columns // self._block[1]):
                starts = self._addresses(planes, rows, columns[part][:1])
                self._gather(file, starts, step, samples, lines[:, part])
        if self._samples > 1:
            return lines.transpose(2, 0, 1)
        return lines.reshape(len(bands), len(rows), len(columns))

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        planes, samples = self._planes_and_samples(bands)
        values = np.empty((len(planes), len(rows), 1, len(bands) // len(planes)), self.dtype)
        order = np.argsort(rows * self.shape[2] + columns)
        batch = max(_PIECE_BYTES // len(planes), 1)
        with self._opened() as file:
            for first in range(0, len(rows), batch):
                chosen = order[first : first + batch]
                found = np.empty((len(planes) * len(chosen), *values.shape[2:]), self.dtype)
                self._gather(file, self._addresses(planes, rows[chosen], columns[chosen]), 1, samples, found)
                values[:, chosen] = found.reshape(len(planes), len(chosen), *values.shape[2:])
        return values[0, :, 0].T if self._samples > 1 else values[:, :, 0, 0]

    def _planes_and_samples(self, bands: Sequence[int]) -> tuple[Array, slice | list[int]]:
        return (np.zeros(1, int), band_selector(bands)) if self._samples > 1 else (np.array(bands), slice(1))

    def _addresses(self, planes: Array, rows: Array, columns: Array) -> Array:
        (block_rows, rows), (block_columns, columns) = (
            divmod(rows, self._block[0]),
            divmod(columns, self._block[1]),
        )
        within = rows * self._row_stride + columns * self._pixel_bytes
        addresses: Array = self._offsets[planes[:, None], block_rows, block_columns] + within
        return addresses.ravel()

    def _gather(
        self, file: BufferedReader, starts: Array, step: int, samples: slice | list[int], out: Array
    ) -> None:
        """Fill `out`, (lines, pixels, samples), with the lines that begin at these bytes."""
        line_bytes = ((out.shape[1] - 1) * step + 1) * self._pixel_bytes
        if _LONG_LINE_BYTES <= line_bytes == out[:1].nbytes and isinstance(samples, slice):
            self._read_lines(file, starts, out)
            return
        strides = (1, step * self._pixel_bytes, self.dtype.itemsize)
        piece = max(_PIECE_BYTES // (out.shape[1] * self._pixel_bytes), 1)
        for _, members in groups(starts // _SPAN):
            places = starts[members]
            first = int(places.min()) // mmap.ALLOCATIONGRANULARITY * mmap.ALLOCATIONGRANULARITY
            places -= first
            last = int(places.max())
            mapped = mmap.mmap(file.fileno(), last + line_bytes, access=mmap.ACCESS_READ, offset=first)
            # Element n of this view is the line that begins at byte n.
            lines = np.ndarray((last + 1, out.shape[1], self._samples), self._stored_type, mapped, 0, strides)
            for start in range(0, len(members), piece):
                part = slice(start, start + piece)
                if isinstance(samples, slice):
                    out[members[part]] = lines[places[part], :, samples]
                elif len(samples) <= _FEW_SAMPLES:
                    for position, sample in enumerate(samples):
                        out[members[part], :, position] = lines[places[part], :, sample]
                else:
                    out[members[part]] = lines[places[part]].take(samples, axis=2)
            del lines
            mapped.close()

    def _read_lines(self, file: BufferedReader, starts: Array, out: Array) -> None:
        for start, line in zip(starts.tolist(), out, strict=True):
            file.seek(start)
            if file.readinto(line) < line.nbytes:
                raise OSError(errno.EIO, os.strerror(errno.EIO))
        if not self._stored_type.isnative:
            out.byteswap(inplace=True)

    @contextmanager
    def _opened(self) -> Iterator[BufferedReader]:
        try:
            check_complete(self._path, self._end)
            with self._path.open("rb") as file:
                yield file
        except OSError as error:
            raise unreadable(self._path, error) from error


def contiguous_source(
    path: Path, offset: int, dtype: np.dtype[Any], axes: str, sizes: dict[str, int]
) -> Source:
    """One array in a file. `axes` orders the initials of band, row and column from slowest to fastest."""
    if axes.index("c") < axes.index("r"):
        turned = axes.translate(str.maketrans("rc", "cr"))
        return Transposed(
            contiguous_source(path, offset, dtype, turned, {**sizes, "r": sizes["c"], "c": sizes["r"]})
        )
    strides = byte_strides(axes, sizes, dtype.itemsize)
    planes = 1 if axes.endswith("b") else sizes["b"]
    offsets = (offset + np.arange(planes) * strides["b"]).reshape(-1, 1, 1)
    shape = sizes["b"], sizes["r"], sizes["c"]
    return RawSource(path, shape, dtype, offsets, shape[1:], strides["r"])


def byte_strides(axes: str, sizes: dict[str, int], item_size: int) -> dict[str, int]:
    strides = {}
    for axis in reversed(axes):
        strides[axis] = item_size
        item_size *= sizes[axis]
    return strides
