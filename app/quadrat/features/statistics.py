"""Scalings fitted on a sample of spectra. None of them needs a label."""

import numpy as np

from quadrat.arrays import Array
from quadrat.features.scaling import Scaling

# A direction with less than this share of the leading variance holds rounding error, not signal.
_LEAST_VARIANCE = 1e-7


def standard_scaling(spectra: Array) -> Scaling:
    """Every band to mean 0 and variance 1; a constant band to 0."""
    spread = spectra.std(axis=0, dtype=np.float64)
    varies = np.ptp(spectra, axis=0) > 0
    factor = np.divide(1, spread, out=np.zeros_like(spread), where=varies)
    return Scaling(spectra.mean(axis=0, dtype=np.float64), factor)


def whitened_components(spectra: Array, count: int) -> Scaling:
    """Up to `count` principal components of the standardised bands, each with variance 1."""
    standard = standard_scaling(spectra)
    scaled = standard.apply(spectra).astype(np.float64)
    variances, axes = np.linalg.eigh(scaled.T @ scaled / len(scaled))
    variances, axes = variances[::-1][:count], axes[:, ::-1][:, :count]
    kept = max(1, np.count_nonzero(variances > _LEAST_VARIANCE * variances[0]))
    axes = axes[:, :kept] / np.sqrt(np.maximum(variances[:kept], _LEAST_VARIANCE))
    return Scaling(standard.offset, standard.factor[:, None] * axes)
