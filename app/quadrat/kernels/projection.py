"""A matrix product whose rounding, unlike BLAS's, does not depend on a pixel's block."""

import numpy as np

from quadrat.arrays import Array
from quadrat.kernels import compiler
from quadrat.kernels.compiler import Code, Memory, Value


def padded(factor: Array) -> Array:
    """(bands, features), with whole vectors in each row."""
    bands, count = factor.shape
    width = 16 if count <= 16 else -(-count // 32) * 32
    room = compiler.aligned(bands * width).reshape(bands, width)
    room[:, :count], room[:, count:] = factor, 0
    return room


def project(spectra: Array, padded_factor: Array) -> Array:
    lanes, group = compiler.register_block()
    lanes = min(lanes, padded_factor.shape[1])
    projected = np.empty((len(spectra), padded_factor.shape[1]), np.float32)
    compiler.run(
        _multiply,
        *(compiler.Strided(spectra), *spectra.shape, spectra.strides[0] // 4, spectra.strides[1] // 4),
        *(padded_factor, projected, projected.shape[1] // lanes),
        lanes=lanes,
        group=group,
    )
    return projected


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
