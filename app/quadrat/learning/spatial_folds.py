"""Holds labels out as the map will meet them.

Labels in one field vouch for each other, whereas most of a map may lie far from any label. So nearby labels
are held out together, until they lie as far from the rest as the map's pixels lie from the labels: k-fold
nearest neighbour distance matching (Milà and others 2022; Linnenbrink and others 2024).
"""

import numpy as np

from quadrat.arrays import Array

_FEWEST_FOLDS, _LEVELS = 6, 14
_QUANTILES = np.linspace(0.05, 0.95, 19)


def spatial_folds(places: Array, groups: Array, weights: Array, ground: Array) -> Array:
    """A fold for each label, of whole groups. `places` and the map's `ground` are (rows, columns)."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import cdist

    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if len(sizes) <= _FEWEST_FOLDS or not len(ground):
        return group_of
    wanted = np.quantile(cdist(ground, places).min(axis=1), _QUANTILES)
    apart = cdist(places, places).astype(np.float32)
    centres = np.column_stack([np.bincount(group_of, side) / sizes for side in places.T])
    tree = linkage(centres, "average")

    def mismatch(folds: Array) -> float:
        nearest = np.where(folds[:, None] == folds, np.inf, apart).min(axis=1)
        return float(
            np.abs(np.quantile(nearest, _QUANTILES, weights=weights, method="inverted_cdf") - wanted).sum()
        )

    counts = np.unique(np.geomspace(_FEWEST_FOLDS, len(sizes), _LEVELS).astype(int))[-2::-1]
    candidates = [group_of, *(fcluster(tree, count, "maxclust")[group_of] for count in counts)]
    return np.asarray(min((each for each in candidates if np.ptp(each)), key=mismatch))
