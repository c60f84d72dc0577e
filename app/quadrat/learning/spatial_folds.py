"""Holds labels out as the map will meet them.

Labels in one field vouch for each other, whereas most of a map may lie far from any label. Where the labels
crowd so, those of one class are held out together if they lie closer than half of the map lies to its
nearest label. It is the idea of nearest neighbour distance matching (Milà and others 2022), class by class.
"""

import numpy as np

from quadrat.arrays import Array

# Where the map reaches far beyond all labels, whole classes would be held out, and nothing be learnt.
_MOST_OF_A_CLASS, _SHRINKING = 0.6, 0.7
_MOST_MEASURED = 300


def spatial_folds(places: Array, codes: Array, groups: Array, weights: Array, ground: Array) -> Array:
    """A fold for each label, of whole groups. `places` and the map's `ground` are (rows, columns)."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    group_of = np.unique(groups, return_inverse=True)[1]
    if (count := len(codes)) < 2 or not len(ground):
        return group_of
    if (reach := _reach(places, codes, groups, weights, ground)) <= 1:
        return group_of
    tree = linkage(np.column_stack([places, codes * 2.0 * reach]), "single")
    of_class = np.bincount(codes, weights)[codes]
    while reach > 1:
        near = fcluster(tree, reach, "distance") - 1
        links = coo_array((np.ones(count), (group_of, count + near)), shape=(2 * count, 2 * count))
        folds: Array = connected_components(links, directed=False)[1][group_of]
        if np.average(np.bincount(folds, weights)[folds] / of_class, weights=weights) <= _MOST_OF_A_CLASS:
            return folds
        reach *= _SHRINKING
    return group_of


def _reach(places: Array, codes: Array, groups: Array, weights: Array, ground: Array) -> float:
    """0 if the map is as near to the labels as they are to their like, and in full if twice as far."""
    from scipy.spatial import KDTree, distance

    middle, far = np.quantile(KDTree(places).query(ground)[0], [0.5, 0.75])
    some = slice(None, None, len(codes) // _MOST_MEASURED + 1)
    vouching = (codes[some, None] == codes) & (groups[some, None] != groups)
    nearest = distance.cdist(places[some], places).min(axis=1, where=vouching, initial=far)
    own = np.quantile(nearest, 0.75, weights=weights[some], method="inverted_cdf")
    return float(middle * min(far / max(own, 1) - 1, 1))
