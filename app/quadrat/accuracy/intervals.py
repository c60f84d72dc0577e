"""95% confidence intervals."""

from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array

Z_95 = 1.96


class Interval(NamedTuple):
    """Both are NaN where the sample says nothing."""

    estimate: float
    margin: float
    """The half-width."""


def score_interval(shares: Array, counts: Array) -> tuple[Array, Array]:
    """Wilson's bounds on shares seen among so many answers. They keep their width at 0 and at 1."""
    uncertainty = Z_95**2 / counts
    centre = (shares + uncertainty / 2) / (1 + uncertainty)
    reach = np.sqrt(uncertainty * np.abs(shares * (1 - shares)) + uncertainty**2 / 4) / (1 + uncertainty)
    return centre - reach, centre + reach
