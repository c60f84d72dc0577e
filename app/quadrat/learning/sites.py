"""Finds which labels repeat each other, and how much of the map lies among them.

The pixels of one polygon, or several answers in one field, say little more about other fields than one of
them does. How close is too close depends on the map: labels of one class form a site if they lie nearer to
each other than the unlabelled ground lies to them. This follows nearest neighbour distance matching (Milà
and others 2022).

Only the places count, and not how the labels were given. A whole truth is therefore treated as a random
sample of it is, whether it came as points, polygons or a raster.
"""

from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, ClassCodes
from quadrat.learning.reduction import ranks_within, regions

# In pixels. Labels this close are one observation of the ground.
_NEIGHBOURS = 3
# The share of the ground that lies among labels scattered at random, which is pi / (4 pi / 3 + sin 60°).
_AMONG_RANDOM_LABELS = 0.62


class Sites(NamedTuple):
    numbers: Array
    """For each label, its site, counted from 0."""
    weights: Array
    """For each label: 1 if it stands alone, and less if it shares its ground with others."""
    near_share: float = 0
    """How much of the map lies among the labels: 1 if they are scattered all over it."""
    near_rows: Array = np.empty(0, np.int64)
    """The labels that this ground lies nearest to, in random order. A crowded corner gives only its share."""


def find_sites(places: Array, codes: ClassCodes, ground: Array) -> Sites:
    """`places` are the labels' (labels, 2) rows and columns, and `ground` those of a shuffled map sample.

    A pixel lies among the labels if it is no further from the nearest than that is from another of its class.
    """
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial import KDTree

    numbers = np.arange(len(codes))
    if len(codes) < 2:
        return Sites(numbers, np.ones(len(codes)), 1, numbers)
    everyone = KDTree(places)
    distances, nearest = everyone.query(ground)
    # The third coordinate puts labels of different classes out of each other's reach.
    by_class = KDTree(np.column_stack([places, codes * (distances.max() + 1)]))
    is_near = distances <= by_class.query(by_class.data[nearest], 2)[0][:, 1]
    near_share = min(float(is_near.mean()) / _AMONG_RANDOM_LABELS, 1)
    if near_share < 1:
        numbers = fcluster(linkage(by_class.data, "single"), np.median(distances[~is_near]), "distance") - 1
    crowds = np.maximum(
        # Every class counts here, so that one of many specks gains nothing over one of a few large fields.
        everyone.query_ball_point(places, _NEIGHBOURS, return_length=True),
        # Labels that are closer than the map usually is to them would otherwise outvote the rest of it.
        by_class.query_ball_point(
            by_class.data, np.median(distances[is_near]) if is_near.any() else 0, return_length=True
        ),
    )
    return Sites(numbers, 1 / crowds, near_share, np.array([*dict.fromkeys(nearest[is_near])], np.int64))


def sites_of_regions(regions: Array) -> Sites:
    """For labels with no place on the ground: a region is a site, and its n labels weigh the root of n."""
    _, numbers, sizes = np.unique(regions, return_inverse=True, return_counts=True)
    return Sites(numbers, sizes[numbers] ** -0.5)


def halved(sites: Array, codes: ClassCodes, groups: Array) -> Array:
    """New numbers for the sites, in which one that holds most of its class is cut in two, between groups.

    Neighbouring fields chain into one site. A model that is trained without it has hardly seen the class,
    and fails where the real one does not. Labels are in the order of their pixels, so the halves lie apart.
    """
    _, firsts, group_of, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    order = np.argsort(firsts[group_of], kind="stable")
    earlier_in_site = ranks_within(regions(codes, sites)[order])[np.argsort(order)]
    is_past_half = earlier_in_site[firsts] + sizes / 2 > np.bincount(codes)[codes[firsts]] / 2
    return np.asarray(2 * sites + is_past_half[group_of])


def merged(first: Array, second: Array) -> Array:
    """The finest grouping of the labels that splits no group of either numbering."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = len(first)
    first, second = (np.unique(each, return_inverse=True)[1] for each in (first, second))
    links = coo_array((np.ones(count), (first, count + second)), shape=(2 * count, 2 * count))
    return np.asarray(connected_components(links, directed=False)[1][first])
