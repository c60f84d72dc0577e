"""Questions drawn at random: the baseline that every other strategy must beat."""

from quadrat.arrays import Array
from quadrat.learning.strategies.protocol import Situation, Strategy


class Random(Strategy):
    def choose(self, situation: Situation, count: int) -> Array:
        return situation.random.choice(len(situation.pool.pixels), count, replace=False)
