"""Questions drawn at random: the baseline that every other strategy must beat."""

from quadrat.arrays import Array
from quadrat.learning.strategies.protocol import QueryContext, Strategy


class Random(Strategy):
    def choose(self, query: QueryContext, count: int) -> Array:
        return query.random.choice(len(query.pool.pixels), count, replace=False)
