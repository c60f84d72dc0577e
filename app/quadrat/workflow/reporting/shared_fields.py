"""Whether a reference set lies in the fields that the model was trained in, which flatters the map."""

import numpy as np

from quadrat.arrays import Array
from quadrat.labels import Labels

_NEAR = 3
"""Pixels as close as this to a training label of their class are taken to share its field."""
_MOST_CHECKED = 200_000


def share_in_trained_fields(reference: Labels, training: Labels, width: int, spacing: int = 1) -> float:
    """The share of the reference whose polygon or patch comes near a training label of its class.

    `spacing` is the step of the lattice that the reference was thinned to, if it was.
    """
    if not (len(reference) and len(training)):
        return 0.0
    from scipy.spatial import KDTree

    near = _NEAR + spacing - 1
    groups, step = reference.distinct_groups, -(-max(len(reference), len(training)) // _MOST_CHECKED)

    def places(labels: Labels) -> Array:
        return np.column_stack([*np.divmod(labels.pixels, width), 4 * near * labels.codes.astype(np.int64)])

    # A lone label must not be thinned away, so only the larger side is.
    if len(training) > len(reference):
        training, step = training[::step], 1
    distances = KDTree(places(training)).query(
        places(reference[::step]), p=np.inf, distance_upper_bound=near + 0.5
    )[0]
    return float(np.isin(groups, groups[::step][np.isfinite(distances)]).mean())
