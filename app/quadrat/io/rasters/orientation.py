"""Turns an image that is stored on its side, upside down or mirrored the right way up."""

from collections.abc import Sequence
from typing import NamedTuple

from rasterio.io import DatasetReader

from quadrat.arrays import Array
from quadrat.io.rasters.source import Source, Transposed
from quadrat.tiles import Window

_TIFF_ORIENTATION = 274


class Orientation(NamedTuple):
    """From the stored image to the upright one: first the axes are swapped, then either is reversed."""

    swap_axes: bool = False
    reverse_rows: bool = False
    reverse_columns: bool = False

    def applied(self, stored: Source) -> Source:
        source = Transposed(stored) if self.swap_axes else stored
        return _Reversed(source, self) if self.reverse_rows or self.reverse_columns else source


UPRIGHT = Orientation()
_BY_EXIF_NUMBER = {
    "2": Orientation(reverse_columns=True),
    "3": Orientation(reverse_rows=True, reverse_columns=True),
    "4": Orientation(reverse_rows=True),
    "5": Orientation(swap_axes=True),
    "6": Orientation(swap_axes=True, reverse_columns=True),
    "7": Orientation(swap_axes=True, reverse_rows=True, reverse_columns=True),
    "8": Orientation(swap_axes=True, reverse_rows=True),
}


def exif_orientation(dataset: DatasetReader) -> Orientation:
    """How a photograph's own tag says to show it, which picture viewers and labelling tools obey."""
    number = dataset.tags().get("EXIF_Orientation")
    if dataset.driver == "GTiff":
        import tifffile

        # GDAL does not report this tag of a TIFF.
        try:
            with tifffile.TiffFile(dataset.files[0]) as tiff:
                number = int(tiff.pages.first.tags.valueof(_TIFF_ORIENTATION, 1))
        except (ValueError, LookupError, TypeError, ArithmeticError):
            return UPRIGHT
    return _BY_EXIF_NUMBER.get(str(number), UPRIGHT)


class _Reversed(Source):
    def __init__(self, stored: Source, orientation: Orientation) -> None:
        self._stored, self._orientation = stored, orientation
        self.shape, self.dtype = stored.shape, stored.dtype
        self.chunk, self.is_compressed = stored.chunk, stored.is_compressed

    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        _, down, across = self._orientation
        # The stored window ends on a pixel that the step takes, so that both take the same pixels.
        height, width = ((side - 1) // step * step + 1 for side in window[2:])
        row = self.shape[1] - window.row - height if down else window.row
        column = self.shape[2] - window.column - width if across else window.column
        values = self._stored.read(Window(row, column, height, width), step, bands)
        return values[:, :: -1 if down else 1, :: -1 if across else 1].copy()

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        _, down, across = self._orientation
        return self._stored.read_pixels(
            self.shape[1] - 1 - rows if down else rows,
            self.shape[2] - 1 - columns if across else columns,
            bands,
        )

    def coarse(self) -> Source:
        return _Reversed(self._stored.coarse(), self._orientation)

    def close(self) -> None:
        self._stored.close()
