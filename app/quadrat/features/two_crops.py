"""Finds parcels that fall into two unlike parts, as when they hold two crops. It needs no label."""

import numpy as np

from quadrat.arrays import Array, Mask

CELLS_A_SIDE = 4
# The lesser part must have this share of the parcel, and this many pixels away from the rim.
_LEAST_SHARE, _FEWEST_PIXELS = 0.15, 6
# The share of the variance within the parcel that the split must explain.
_LEAST_EXPLAINED = 0.5
# How far apart the parts must be, as a share of the median distance between two parcels.
_LEAST_GAP = 0.6


def holds_two_crops(sums: Array, weights: Array, squares: Array) -> Mask:
    """Each parcel is cut into cells, and the cells are split in two along the way in which they differ most.

    `sums` are the weighted sums of the pixels' features, as (parcels, cells, features). `weights` are the
    (parcels, cells) sums of the weights, and `squares` each parcel's weighted sum of squared features.
    """
    totals = weights.sum(axis=1) + 1e-9
    means = sums.sum(axis=1) / totals[:, None]
    seen = means[weights.any(axis=1)]
    first, second = np.random.default_rng(0).integers(max(len(seen), 1), size=(2, 2000))
    if not (first != second).any():
        return np.zeros(len(sums), bool)
    usual_gap = np.median(np.square(seen[first] - seen[second]).sum(axis=1)[first != second])

    deviations = sums - weights[..., None] * means[:, None]
    cell_means = deviations / (weights[..., None] + 1e-9)
    axis = np.linalg.eigh(cell_means.transpose(0, 2, 1) @ deviations)[1][..., -1:]
    order = np.argsort((cell_means @ axis)[..., 0], axis=1)
    one_side = np.take_along_axis(weights, order, axis=1).cumsum(axis=1)
    other_side = totals[:, None] - one_side
    separations = np.square(np.take_along_axis(deviations, order[..., None], axis=1).cumsum(axis=1)).sum(
        axis=2
    )
    balance = one_side * other_side / totals[:, None] + 1e-9
    explained, gaps = separations / balance, separations / balance**2
    variance = squares - totals * np.square(means).sum(axis=1)
    is_split = (
        (np.minimum(one_side, other_side) >= np.maximum(_LEAST_SHARE * totals, _FEWEST_PIXELS)[:, None])
        & (explained > _LEAST_EXPLAINED * variance[:, None])
        & (gaps > _LEAST_GAP**2 * usual_gap)
    )
    return np.asarray(is_split.any(axis=1))
