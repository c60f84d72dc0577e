"""From stored band values to the numbers that a classifier sees."""

from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array


@dataclass(frozen=True, eq=False)
class Scaling:
    """`(spectra - offset) * factor`, or `(spectra - offset) @ factor` where `factor` is a projection."""

    offset: Array
    """(bands,)."""
    factor: Array
    """(bands,) or (bands, features)."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "offset", np.ascontiguousarray(self.offset, np.float32))
        object.__setattr__(self, "factor", np.ascontiguousarray(self.factor, np.float32))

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
        centred = spectra.astype(np.float32)
        centred -= self.offset
        if self.is_projection:
            projected: Array = np.matmul(centred, self.factor, out=out)
            return projected
        scaled: Array = np.multiply(centred, self.factor, out=centred if out is None else out)
        return scaled
