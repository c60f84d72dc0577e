"""A matrix product whose rounding, unlike BLAS's, does not depend on a pixel's block."""

import numpy as np

from quadrat.arrays import Array
from quadrat.kernels import compiler
from quadrat.kernels.compiler import Code, Memory, Value

# Enough pixels to use a whole cache line of each band, where bands lie apart.
_GROUPS_AT_ONCE = 4
_RUN = 8


def padded(factor: Array) -> Array:
    """(bands, features), with whole vectors in each row."""
    bands, count = factor.shape
    width = 16 if count <= 16 else -(-count // 32) * 32
    room = compiler.aligned(bands * width).reshape(bands, width)
    room[:, :count], room[:, count:] = factor, 0
    return room


def project(spectra: Array, offset: Array, padded_factor: Array, width: int) -> Array:
    """The first `width` columns of `(spectra - offset) @ padded_factor`, in float32."""
    (count, bands), (lanes, group) = spectra.shape, compiler.register_block()
    if not bands == len(offset) == len(padded_factor) or width > padded_factor.shape[1]:
        raise ValueError("The spectra, the offset and the factor differ in size")
    spectra = np.require(spectra, spectra.dtype if compiler.reads(spectra.dtype) else np.float32, "A")
    lanes = min(lanes, padded_factor.shape[1])
    pixel_stride, band_stride = (stride // spectra.itemsize for stride in spectra.strides)
    # A pixel's last vector spills over the next pixels, and the last group over the end.
    projected = np.empty((count + group) * width + lanes, np.float32)
    compiler.run(
        _multiply,
        *(compiler.Strided(spectra), count, bands, pixel_stride, band_stride, offset),
        *(np.zeros(_GROUPS_AT_ONCE * group * bands, np.float32), padded_factor, padded_factor.shape[1]),
        *(projected, width, -(-width // lanes)),
        lanes=lanes,
        group=group,
    )
    return projected[: count * width].reshape(count, width)


def _multiply(
    code: Code, spectra: Memory, count: Value, bands: Value, pixel_stride: Value, band_stride: Value,
    offset: Memory, centred: Memory, factor: Memory, factor_stride: Value,
    projected: Memory, width: Value, parts: Value, lanes: int, group: int,
) -> None:  # fmt: skip
    block = _GROUPS_AT_ONCE * group
    # `centred` lies as the spectra do, so that they can be fetched in runs.
    by_band = pixel_stride.equals(1)
    pixel_step, band_step = (
        code.where(by_band, code.index(1), bands),
        code.where(by_band, code.index(block), 1),
    )
    upcoming_step = code.where(by_band, band_stride, group)

    def centre(source: Memory, present: Value) -> None:
        pixels_done, bands_done = code.variable(code.index(0)), code.variable(code.index(0))
        with code.when(by_band), code.when(present.equals(block)):
            for band in code.range(0, bands):
                runs = (source + band * band_stride).vectors(_RUN)
                for run in range(block // _RUN):
                    (centred + band * block).vectors(_RUN)[run] = runs[run] - offset[band]
            pixels_done.set(present)
        for pixel in code.range(pixels_done, present):
            own, target = source + pixel * pixel_stride, centred + pixel * pixel_step
            with code.when(band_stride.equals(1)), code.when(band_step.equals(1)):
                for band in code.range(0, bands - (_RUN - 1), _RUN):
                    values = (own + band).vectors(_RUN)[0] - (offset + band).vectors(_RUN)[0]
                    (target + band).vectors(_RUN)[0] = values
                    bands_done.set(band + _RUN)
            for band in code.range(bands_done, bands):
                target[band * band_step] = own[band * band_stride] - offset[band]

    def multiply(source: Memory, target: Memory, upcoming: Memory) -> None:
        starts = [source + pixel_step * member for member in range(group)]
        # Backwards, so that whatever the last part spills over is written after it.
        for part in code.range(parts - 1, -1, -1):
            sums = [code.variable(code.full(lanes, 0)) for _ in starts]
            for band in code.range(0, bands):
                # The next block's spectra arrive from memory while this block's are multiplied.
                upcoming.prefetch(band * upcoming_step)
                weights = (factor + band * factor_stride).vectors(lanes)[part]
                for start, total in zip(starts, sums, strict=True):
                    total.set(weights * start[band * band_step] + total)
            for member, total in enumerate(sums):
                (target + width * member).vectors(lanes)[part] = total

    for start in code.range(0, count, block):
        present = code.minimum(count - start, block)
        centre(spectra + start * pixel_stride, present)
        for first in code.range(0, present, group):
            upcoming = spectra + (start + block + first) * pixel_stride
            multiply(centred + first * pixel_step, projected + (start + first) * width, upcoming)
