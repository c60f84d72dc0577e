"""Spectra kept in the project: of a label file with no place on the image, or of an earlier image."""

import io
from dataclasses import dataclass, fields

import numpy as np

from quadrat.arrays import Array, PixelIndices


@dataclass(frozen=True, eq=False)
class StoredSpectra:
    pixels: PixelIndices
    """Sorted. For a file of spectra, its row numbers."""
    values: Array
    bands: Array
    """Which of the image's bands the columns are."""
    band_mean: Array
    band_spread: Array
    """These two describe an earlier image, and are empty for a file of spectra."""

    @property
    def is_of_image(self) -> bool:
        return bool(self.band_mean.size)

    def at(self, pixels: PixelIndices) -> Array:
        """The (pixels, bands) spectra of pixels that are stored here."""
        return np.asarray(self.values[np.searchsorted(self.pixels, pixels)])

    def to_bytes(self) -> bytes:
        content = io.BytesIO()
        np.savez(content, **vars(self))
        return content.getvalue()

    @staticmethod
    def from_bytes(content: bytes) -> "StoredSpectra":
        # By name, since format 1 holds a stray array where it was written with a NumPy before 2.2.
        stored = np.load(io.BytesIO(content), allow_pickle=False)
        return StoredSpectra(*(stored[field.name] for field in fields(StoredSpectra)))
