"""Weighs down the stray pixels at the rim of a stroke or a polygon. The analyst aimed with its centre."""

import numpy as np

from quadrat.arrays import Array, FeatureRows, Mask, groups
from quadrat.labels import Labels
from quadrat.learning.distances import squared_distances

_SMALLEST_REGION, _FEWEST_IN_CENTRE, _MOST_IN_CENTRE = 9, 3, 200
# A rim pixel counts half at this many times the usual distance between the centre's pixels.
_STRAY = 2
_LEAST_WEIGHT = 0.01


def is_inside(labels: Labels, rows: Array, width: int) -> Mask:
    """Which of these rows have labels on all four sides. A line between two classes was drawn on purpose."""
    around = labels.pixels[rows, None] + np.array([-width, -1, 1, width])
    return np.asarray(labels.holds(around).all(axis=1))


def rim_weights(features: FeatureRows, regions: Array, inside: Mask) -> Array:
    """1 but for rim pixels that look like no pixel inside their region."""
    weights = np.ones(len(regions))
    for _, members in groups(regions):
        centre, rim = members[inside[members]][:_MOST_IN_CENTRE], members[~inside[members]]
        if len(members) >= _SMALLEST_REGION and len(centre) >= _FEWEST_IN_CENTRE and len(rim):
            among = squared_distances(features[centre], features[centre])
            np.fill_diagonal(among, np.inf)
            usual = np.median(among.min(axis=1)) + 1e-6
            strays = squared_distances(features[rim], features[centre]).min(axis=1) / (_STRAY**2 * usual)
            weights[rim] = np.maximum(1 / (1 + np.square(strays, dtype=float)), _LEAST_WEIGHT)
    return weights
