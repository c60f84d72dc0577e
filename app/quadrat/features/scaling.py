"""From stored band values to the numbers that a classifier sees."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from quadrat.arrays import Array, Mask


@dataclass(frozen=True, eq=False)
class Scaling:
    """`(spectra - offset) * factor`, or `(spectra - offset) @ factor` where `factor` is a projection."""

    offset: Array
    """(bands,)."""
    factor: Array
    """(bands,) or (bands, features)."""
    knees: Array = field(default_factory=lambda: np.zeros(0, np.float32))
    """Empty, or one a band: a band with a knee above 0 first becomes `arcsinh(value / knee)`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "offset", np.ascontiguousarray(self.offset, np.float32))
        object.__setattr__(self, "factor", np.ascontiguousarray(self.factor, np.float32))
        is_per_band = self.offset.shape == self.factor.shape[:1] and len(self.knees) in (0, self.band_count)
        if not is_per_band or self.factor.ndim > 2 or not self.factor.size:
            raise ValueError("The offsets and the factors do not fit together")

    @property
    def is_projection(self) -> bool:
        return self.factor.ndim == 2

    @property
    def band_count(self) -> int:
        return len(self.offset)

    @property
    def feature_count(self) -> int:
        return int(self.factor.shape[-1])

    def apply(self, spectra: Array, out: Array | None = None) -> Array:
        """(..., bands) of any real type to (..., features) in float32."""
        if spectra.shape[-1] != self.band_count:
            raise ValueError(f"The scaling has {self.band_count} bands, not {spectra.shape[-1]}")
        if not self.is_projection:
            centred = tamed(spectra, self.knees)
            centred -= self.offset
            scaled: Array = np.multiply(centred, self.factor, out=centred if out is None else out)
            return scaled
        # Commands that only read files import this module, and need not wait for LLVM to load.
        from quadrat.kernels import projection

        values = tamed(spectra, self.knees) if self.knees.any() else spectra
        projected = projection.project(
            values.reshape(-1, self.band_count), self.offset, self._padded_factor, self.feature_count
        ).reshape(*spectra.shape[:-1], self.feature_count)
        if out is None:
            return projected
        out[...] = projected
        return out

    def times(self, factor: float) -> "Scaling":
        return replace(self, factor=self.factor * np.float32(factor))

    def of_unit_variance(self, spectra: Array) -> "Scaling":
        """So that the features of these spectra have a total variance of 1."""
        return self.times((float(self.apply(spectra).var(axis=0).sum()) or 1) ** -0.5)

    def over(self, values: Array, valid: Mask) -> Array:
        """(bands, rows, columns) to (rows, columns, features), with 0 where a pixel is not valid."""
        # Pixels that are not valid may hold anything.
        with np.errstate(invalid="ignore", over="ignore"):
            features = np.ascontiguousarray(self.apply(values.transpose(1, 2, 0)))
        features[~valid] = 0
        return features

    @cached_property
    def _padded_factor(self) -> Array:
        from quadrat.kernels import projection

        return projection.padded(self.factor)


def tamed(spectra: Array, knees: Array) -> Array:
    """A float32 copy of (..., bands), with long tails drawn in."""
    values = spectra.astype(np.float32)
    for band in np.flatnonzero(knees):
        values[..., band] = np.arcsinh(values[..., band] / np.float32(knees[band]))
    return values
