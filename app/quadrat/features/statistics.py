"""Scalings fitted on a sample of spectra. None of them needs a label."""

from collections.abc import Sequence

import numpy as np

from quadrat.arrays import Array, FeatureRows, Mask
from quadrat.features.scaling import Scaling

COMPONENTS = 20
# How much a band's own noise counts beside the variation between neighbours.
_NOISE_WEIGHT = 6
# Of a band's variance. It keeps repeated bands from making a matrix singular.
_LEAST_NOISE = 1e-6
# Times the range of the middle 96% of a band: no real cloud or roof lies further beyond that range.
_WILD = 12
_DAZZLING = 12
_FEWEST_TO_JUDGE = 100
# A band's 99th percentile over its median is 2 to 4 for reflectance, and 8 to 20 for radar power.
_LONG_TAIL = 6
_MOST_BANDS_WITH_KNEES = 48


def is_inlier(rows: Array, sample: Array) -> Mask:
    """Which of (..., columns) hold no value wildly beyond those of `sample`, such as a stray fill value."""
    if len(sample) < _FEWEST_TO_JUDGE:
        return np.ones(rows.shape[:-1], bool)
    low, high = np.quantile(sample[:: len(sample) // 1000 + 1], [0.02, 0.98], axis=0).astype(np.float32)
    # A column that hardly varies, such as a flag, has no range to be judged by.
    reach = np.where(high > low, _WILD * (high - low), np.inf)
    return np.asarray(((rows >= low - reach) & (rows <= high + reach)).all(axis=-1))


def display_range(levels: Array, clip: float) -> tuple[Array, Array]:
    """Black and white for each column: `clip` percent is cut at each end, and more if cloud dazzles."""
    low, dark, middle, high = np.percentile(levels, [clip, 10, 50, 100 - clip], axis=0)
    # The darker half of a scene is ground, even under much cloud.
    is_dazzled = (
        clip > 0 and (middle > dark).all() and np.median((high - middle) / (middle - dark)) > _DAZZLING
    )
    return low, np.minimum(high, middle + _DAZZLING / 2 * (middle - dark)) if is_dazzled else high


def long_tail_knees(spectra: Array) -> Array:
    """For a `Scaling`. Without them a few bright scatterers set the scale and draw every question."""
    if len(spectra) < _FEWEST_TO_JUDGE or spectra.shape[1] > _MOST_BANDS_WITH_KNEES:
        return np.zeros(0, np.float32)
    middle, top = np.quantile(np.abs(spectra), [0.5, 0.99], axis=0)
    knees = np.where(top > _LONG_TAIL * middle, middle / 2, 0).astype(np.float32)
    return knees if knees.any() else knees[:0]


def standard_scaling(spectra: Array) -> Scaling:
    """Every band to mean 0 and variance 1; a constant band to 0."""
    spread = spectra.std(axis=0, dtype=np.float64)
    varies = np.ptp(spectra, axis=0) > 0
    factor = np.divide(1, spread, out=np.zeros_like(spread), where=varies)
    return Scaling(spectra.mean(axis=0, dtype=np.float64), factor)


def mnf(spectra: Array, steps: Array | None = None) -> Scaling:
    """The directions in which the scene varies most against its noise, in units of that noise.

    This is the minimum noise fraction transform (Green and others 1988) with two measures of noise: the
    part of each band that the others cannot predict, and the `steps` between neighbouring pixels. With no
    steps, pixels count as unrelated to their neighbours.
    """
    standard = standard_scaling(spectra)
    scaled = standard.apply(spectra).astype(np.float64)
    total = local = scaled.T @ scaled / len(scaled)
    if steps is not None and len(steps) > 2 * standard.band_count:
        scaled = np.multiply(steps, standard.factor, dtype=np.float64)
        local = scaled.T @ scaled / (2 * len(scaled))
    unpredictable = 1 / np.linalg.inv(total + _LEAST_NOISE * np.eye(len(total))).diagonal()
    whitening = np.linalg.inv(np.linalg.cholesky(local + _NOISE_WEIGHT * np.diag(unpredictable)))
    variances, axes = np.linalg.eigh(whitening @ total @ whitening.T)
    kept = np.clip(np.count_nonzero(variances > 1e-4 * variances[-1]), 1, COMPONENTS)
    return Scaling(standard.offset, standard.factor[:, None] * (whitening.T @ axes[:, ::-1][:, :kept]))


def neighbour_steps(values: Array, valid: Mask) -> Array:
    """(pairs, bands): the differences between some neighbours, down and across."""
    first, second = _neighbours(values, valid)
    return np.asarray(np.subtract(first, second, dtype=np.float32))


def is_white_noise(patches: Sequence[tuple[Array, Mask]], band_count: int) -> Mask:
    """Which bands have no correlation between neighbouring pixels, although others of the scene have.

    Each patch is (bands, rows, columns), with the mask of its valid pixels.
    """
    pairs = np.concatenate([np.empty((2, 0, band_count)), *(_neighbours(*each) for each in patches)], axis=1)
    if pairs.shape[1] < _FEWEST_TO_JUDGE:
        return np.zeros(band_count, bool)
    first, second = pairs - pairs.mean(axis=1, keepdims=True)
    variances = (first.var(axis=0) * second.var(axis=0)) ** 0.5
    # Five standard errors of a correlation of 0.
    is_white = np.abs((first * second).mean(axis=0)) < 5 / len(first) ** 0.5 * variances
    is_patterned = (first * second).mean(axis=0) > variances / 2
    return np.asarray(is_white & is_patterned.any())


def _neighbours(values: Array, valid: Mask) -> Array:
    """(2, pairs, bands): the values of some valid pixels, and of the next ones down or across."""
    found = []
    for lines, known in ((values, valid), (values.swapaxes(1, 2), valid.T)):
        both = known[1::4] & known[:-1:4]
        found.append([lines[:, 1::4][:, both].T, lines[:, :-1:4][:, both].T])
    return np.concatenate(found, axis=1)


def equal_factors(features: FeatureRows) -> Array:
    """They give each of these (samples, features) an equal part of a total variance of 1."""
    spread = features.std(axis=0) if len(features) else np.ones(features.shape[1], np.float32)
    floor = 1e-3 * spread.max() or 1
    return np.asarray(1 / np.maximum(spread, floor) / len(spread) ** 0.5, np.float32)


def principal_axes(spectra: Array) -> Array:
    """(up to 3, bands): the weights of the first components of the standardised bands."""
    spread = np.maximum(spectra.std(axis=0), np.finfo(np.float32).eps)
    standard = (spectra - spectra.mean(axis=0)) / spread
    axes = np.linalg.eigh(standard.T @ standard).eigenvectors[:, :-4:-1].T
    return np.asarray(axes * np.where(axes.sum(axis=1, keepdims=True) < 0, -1, 1) / spread)
