"""Ba-AL's start from no labels: ask for the centres of clusters while they show new classes."""

import numpy as np

from quadrat.arrays import Array
from quadrat.learning.distances import cluster_centres
from quadrat.learning.strategies.protocol import QueryContext

_FIRST_CLUSTERS = 20
_MOST_CLUSTERED = 3000


def is_starting(query: QueryContext, most_questions: int) -> bool:
    """The stage has a cap, since a very small class may never own a centre."""
    labelled = query.labelled
    if len(np.unique(labelled.codes)) < 2:
        return True
    asked = len(labelled.codes) + len(query.unanswered.pixels)
    if asked >= most_questions or query.state.get("started_by", asked + 1) <= asked:
        return False
    latest = labelled.rounds == labelled.rounds.max()
    found_new = not np.isin(labelled.codes[latest], labelled.codes[~latest]).all()
    if asked < _FIRST_CLUSTERS or found_new or query.class_missing:
        return True
    query.state["started_by"] = asked
    return False


def next_centres(query: QueryContext, count: int, rows: Array) -> Array:
    """Among these rows of the pool, the centres of what earlier questions have not covered."""
    if len(rows) > max(_MOST_CLUSTERED, count):
        rows = query.random.choice(rows, max(_MOST_CLUSTERED, count), replace=False)
    asked = np.vstack([query.labelled.features, query.unanswered.features])
    clusters = max(count, _FIRST_CLUSTERS - len(asked))
    centres: Array = rows[cluster_centres(query.pool.features[rows], clusters, query.random, asked)]
    return centres[:count]
