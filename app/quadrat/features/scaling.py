"""From stored band values to the numbers that a classifier sees."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from quadrat import compiler
from quadrat.arrays import Array
from quadrat.compiler import Code, Memory, Value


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
        if not spectra.shape[-1] == self.band_count == len(self.factor):
            raise ValueError(f"The scaling has {self.band_count} bands, not {spectra.shape[-1]}")
        centred = spectra.astype(np.float32)
        centred -= self.offset
        if not self.is_projection:
            scaled: Array = np.multiply(centred, self.factor, out=centred if out is None else out)
            return scaled
        projected = self._project(centred.reshape(-1, self.band_count))
        projected = projected.reshape(*spectra.shape[:-1], self.feature_count)
        if out is None:
            return np.ascontiguousarray(projected)
        out[...] = projected
        return out

    def _project(self, centred: Array) -> Array:
        """Not by BLAS, whose rounding depends on a pixel's block: the view must equal the export."""
        lanes, group = compiler.register_block()
        lanes = min(lanes, self._padded_factor.shape[1])
        projected = np.empty((len(centred), self._padded_factor.shape[1]), np.float32)
        compiler.run(
            _multiply,
            *(centred, *centred.shape, centred.strides[0] // 4, centred.strides[1] // 4),
            *(self._padded_factor, projected, projected.shape[1] // lanes),
            lanes=lanes,
            group=group,
        )
        return projected[:, : self.feature_count]

    @cached_property
    def _padded_factor(self) -> Array:
        """With whole vectors in each row."""
        width = 16 if self.feature_count <= 16 else -(-self.feature_count // 32) * 32
        padded = compiler.aligned(self.band_count * width).reshape(self.band_count, width)
        padded[:, : self.feature_count], padded[:, self.feature_count :] = self.factor, 0
        return padded


def _multiply(
    code: Code, spectra: Memory, count: Value, bands: Value, pixel_stride: Value, band_stride: Value,
    factor: Memory, projected: Memory, parts: Value, lanes: int, group: int,
) -> None:  # fmt: skip
    for first in code.range(0, count, group):
        # The last group repeats its last pixel.
        pixels = [code.minimum(first + member, count - 1) for member in range(group)]
        starts = [spectra + pixel * pixel_stride for pixel in pixels]
        for part in code.range(0, parts):
            sums = [code.variable(code.full(lanes, 0)) for _ in pixels]
            for band in code.range(0, bands):
                weights, offset = factor.vectors(lanes)[band * parts + part], band * band_stride
                for start, total in zip(starts, sums, strict=True):
                    total.set(weights * start[offset] + total)
            for pixel, total in zip(pixels, sums, strict=True):
                projected.vectors(lanes)[pixel * parts + part] = total
