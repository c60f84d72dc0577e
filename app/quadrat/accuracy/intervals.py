"""95% confidence intervals."""

import math
from typing import NamedTuple

from quadrat.arrays import Array

Z_95 = 1.96
_TAIL = 0.025


class Interval(NamedTuple):
    """All are NaN where the sample says nothing."""

    estimate: float
    margin: float
    """The published half-width, of 1.96 standard errors."""
    low: float
    high: float
    """The bounds to show. Unlike the margin, they hold for rare classes and allow for "can't tell"."""


UNKNOWN = Interval(math.nan, math.nan, math.nan, math.nan)


def wilson_bounds(shares: Array, count: int) -> tuple[Array, Array]:
    """Wilson's bounds for means of `count` draws between 0 and 1, which vary most if each is 0 or 1."""
    imagined = Z_95**2 / count
    centre = (shares + imagined / 2) / (1 + imagined)
    margin = (imagined * shares * (1 - shares) + imagined**2 / 4) ** 0.5 / (1 + imagined)
    return (centre - margin).clip(0, 1), (centre + margin).clip(0, 1)


def share_bounds(share: float, variance: float, success: float, failure: float) -> tuple[float, float]:
    """A mid-p interval for a weighted share, which for equal weights is close to the binomial's own.

    One more answer might have been a success or a failure; `success` and `failure` are the largest weights
    that it could have had, as shares of the base. Each case gives a beta distribution by its mean and
    variance, and the bounds are quantiles of their even mixture.
    """
    from scipy.optimize import brentq
    from scipy.special import betainc

    shapes = []
    for weight, outcome in ((success, 1), (failure, 0)):
        mean = (share + weight * outcome) / (1 + weight)
        spread = (variance + (weight * (outcome - mean)) ** 2) / (1 + weight) ** 2
        size = max(mean * (1 - mean) / spread - 1, 0.1) if spread > 1e-24 and 0 < mean < 1 else 0
        shapes.append((mean, size))

    def below(value: float, tail: float) -> float:
        chances = (
            betainc(mean * size, (1 - mean) * size, value) if size else value >= mean for mean, size in shapes
        )
        return float(sum(chances) / 2 - tail)

    low, high = (
        0.0 if below(0, tail) >= 0 else brentq(below, 0, 1, (tail,), xtol=1e-10)
        for tail in (_TAIL, 1 - _TAIL)
    )
    return min(low, share), max(high, share)
