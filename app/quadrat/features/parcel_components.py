"""The mixtures of the bands that differ most between parcels, against how they differ within one."""

from dataclasses import replace

import numpy as np

from quadrat.arrays import Array
from quadrat.features.scaling import Scaling

_MOST_COMPONENTS = 20
# Added to the variance within parcels in every direction, as a share of its mean.
_SHRINKAGE = 0.001


def parcel_components(standard: Scaling, means: Array, spectra: Array, owners: Array) -> Scaling:
    """Fisher's discriminants with each parcel as a class of its own, so they need no label.

    A parcel holds one crop, so whatever varies within parcels, such as soil, moisture and mixed rims, says
    little about the crop. `standard` standardises the bands, and `means` are the (parcels, bands) means.
    `spectra` are those of some pixels, and `owners` are their rows in `means`.
    """
    from scipy.linalg import eigh

    centres = standard.apply(means).astype(float)
    deviations = standard.apply(spectra) - centres[owners]
    centres -= centres.mean(axis=0)
    between, within = (each.T @ each / len(each) for each in (centres, deviations))
    floor = _SHRINKAGE * np.trace(within) / len(within) + 1e-6
    axes = eigh(between, within + floor * np.eye(len(within)))[1][:, ::-1][:, :_MOST_COMPONENTS]
    return replace(standard, factor=standard.factor[:, None] * axes).of_unit_variance(means)
