"""How near to an edge each pixel lies. A person can name the inside of a patch more easily than its rim."""

import numpy as np

from quadrat.arrays import Array, Mask

REACH = 2


def roughness(guide: Array, valid: Mask) -> Array:
    """From 0 to 1, and near 0.5 where steps between neighbours are of the usual size."""
    from scipy.ndimage import uniform_filter

    total, count = np.zeros(valid.shape, np.float32), np.zeros(valid.shape, np.float32)
    for lines, known, sums, counts in (
        (guide, valid, total, count),
        (guide.swapaxes(0, 1), valid.T, total.T, count.T),
    ):
        both = known[1:] & known[:-1]
        steps = np.abs(np.diff(lines, axis=0)).sum(axis=2) * both
        for side in (slice(1, None), slice(None, -1)):
            sums[side] += steps
            counts[side] += both
    size = 2 * REACH - 1
    usual = (uniform_filter(total, size) + 1e-3) / (uniform_filter(count, size) + 1e-3)
    shares: Array = usual / (1 + usual)
    return shares
