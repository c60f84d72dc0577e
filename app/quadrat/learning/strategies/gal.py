"""Cao's geometric active learning: ask about the rims of clusters, whatever the model thinks."""

from quadrat.arrays import Array
from quadrat.learning.classifiers.protocol import Classifier
from quadrat.learning.density import BOUNDARY_SHARE, transfer_lengths
from quadrat.learning.strategies.clustered_start import next_centres
from quadrat.learning.strategies.protocol import QueryContext, highest
from quadrat.learning.strategies.started import Started, some_rows

_MOST_MEASURED = 2000


class Gal(Started):
    """Questions are spread over the whole rim: in a large pool, its outermost samples are all outliers."""

    def go_on(self, query: QueryContext, classifier: Classifier, count: int) -> Array:
        rows = some_rows(query, max(count, _MOST_MEASURED))
        lengths = transfer_lengths(query.pool.features[rows])
        return next_centres(query, count, rows[highest(lengths, max(count, int(BOUNDARY_SHARE * len(rows))))])
