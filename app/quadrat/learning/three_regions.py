"""The three-way decision of Li Jingyang et al.: what to ask, by how sure the model is.

The paper's thresholds, clusterer and outlier method are lost in our copy, so these are our choices.
"""

import numpy as np

from quadrat.arrays import Array, FeatureRows
from quadrat.learning.density import outliers
from quadrat.learning.distances import cluster_centres

_OF_QUESTIONS_UNCERTAIN, _OF_QUESTIONS_CERTAIN = 0.5, 0.15
_OF_REST_MIDDLING = 0.5


def ask_by_region(features: FeatureRows, entropies: Array, count: int, random: np.random.Generator) -> Array:
    """`count` rows of a buffer: the uncertain ones but for outliers, centres of the middling, a few certain.

    The two thresholds are quantiles of the buffer's entropies, so the cost is known beforehand, and a
    model that has drifted into being wrong and sure is still checked.
    """
    order = np.lexsort((random.random(len(entropies)), -entropies))
    stray = outliers(features)[order]
    usual = np.flatnonzero(~stray)[: int(np.ceil(_OF_QUESTIONS_UNCERTAIN * count))]
    uncertain, rest = order[usual], order[usual.max(initial=-1) + 1 :]
    middling, certain = np.split(rest, [int(np.ceil(_OF_REST_MIDDLING * len(rest)))])
    checks = random.permutation(certain)[: int(_OF_QUESTIONS_CERTAIN * count + 0.5)]
    centres = middling[:0]
    if (clusters := count - len(uncertain) - len(checks)) > 0:
        centres = middling[cluster_centres(features[middling], clusters, random)]
    chosen = np.r_[uncertain, centres, checks]
    # A buffer hardly larger than the count has regions too small for their shares.
    rows: Array = np.r_[chosen, order[~np.isin(order, chosen)]][:count]
    return rows
