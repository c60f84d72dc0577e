"""The worked example of Olofsson et al. (2014), with its inputs as in the R package mapaccuracy."""

import numpy as np

NAMES = ("Deforestation", "Forest gain", "Stable forest", "Stable non-forest")
COUNTS = np.array([[66, 0, 5, 4], [0, 55, 8, 12], [1, 0, 153, 11], [2, 1, 9, 313]])
MAPPED_PIXELS = (200_000, 150_000, 3_200_000, 6_450_000)
HECTARES_A_PIXEL = 0.09
OVERALL = (0.9465, 0.0185)
AREAS = [(21_158, 6_158), (11_686, 3_756), (285_770, 15_510), (581_386, 16_282)]
USERS = [(0.880, 0.074), (0.733, 0.101), (0.927, 0.040), (0.963, 0.021)]
PRODUCERS = [(0.749, 0.213), (0.847, 0.254), (0.935, 0.034), (0.962, 0.018)]


def pixels_of(counts):
    """The mapped and the reference code of each pixel that a matrix counts."""
    counts = np.asarray(counts)
    return tuple(np.repeat(side.ravel() + 1, counts.ravel()) for side in np.indices(counts.shape))
