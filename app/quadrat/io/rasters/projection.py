"""Where the pixels of one grid fall on another."""

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.grid import Grid

_KNOT_SPACING = 32
# A centre that falls exactly on an edge must not go either way by rounding.
_NUDGE = 1e-6


def project_mesh(grid: Grid, rows: Array, columns: Array, other: Grid) -> tuple[Array, Array, Mask]:
    """For evenly spaced fractional rows and columns of `grid`: the pixels of `other`, and which fall on it.

    Grids without georeferencing are stretched over each other.
    """

    def project(down: Array, across: Array) -> Array:
        places: Array = np.array(other.to_pixel(*grid.to_map(down[:, None], across), grid.crs)) + _NUDGE
        return places

    if grid.is_georeferenced and other.is_georeferenced:
        # Projections are smooth: convert a few points, and interpolate between them.
        knots = project(_knots(rows), _knots(columns))
        finite = np.isfinite(knots).all(axis=0)
        if not _reach(knots[:, finite], other):
            return np.empty(0, np.int64), np.empty(0, np.int64), np.zeros((len(rows), len(columns)), bool)
        # Knots on either side of the meridian at which a world map is cut cannot be interpolated.
        if finite.all() and not (other.central_longitude is not None and np.ptp(knots[1]) > other.width / 2):
            rows, columns = (_between(_between(axis.T, len(columns)).T, len(rows)) for axis in knots)
        else:
            rows, columns = project(rows, columns)
    else:
        rows, columns = np.broadcast_arrays(
            rows[:, None] * other.height / grid.height, columns * other.width / grid.width
        )
    if (
        rows.size
        and min(rows.min(), columns.min()) >= 0
        and rows.max() < other.height
        and columns.max() < other.width
    ):
        return rows.astype(np.int64).ravel(), columns.astype(np.int64).ravel(), np.ones(rows.shape, bool)
    inside = (rows >= 0) & (rows < other.height) & (columns >= 0) & (columns < other.width)
    return rows[inside].astype(np.int64), columns[inside].astype(np.int64), inside


def overlap(first: Grid, second: Grid) -> bool:
    shares = np.linspace(0.002, 0.998, 250)
    return any(
        project_mesh(grid, shares * grid.height, shares * grid.width, other)[2].any()
        for grid, other in ((first, second), (second, first))
    )


def _reach(places: Array, grid: Grid) -> bool:
    """Whether the box around these rows and columns touches the grid."""
    size = np.array([[grid.height], [grid.width]])
    return bool((places >= -1).any(axis=1).all() and (places <= size + 1).any(axis=1).all())


def _knots(positions: Array) -> Array:
    spacing = positions[1] - positions[0] if len(positions) > 1 else 0
    knots: Array = positions[0] + np.arange(0, len(positions) + _KNOT_SPACING, _KNOT_SPACING) * spacing
    return knots


def _between(knots: Array, count: int) -> Array:
    parts = (np.arange(_KNOT_SPACING) / _KNOT_SPACING)[:, None]
    interpolated: Array = np.diff(knots, axis=0)[:, None] * parts
    interpolated += knots[:-1, None]
    return interpolated.reshape(-1, knots.shape[1])[:count]
