"""Labels of one grid on another of the same ground, whose pixels have another size."""

import numpy as np

from quadrat.arrays import Array, PixelIndices
from quadrat.io.grid import Grid
from quadrat.io.labels.placing import lattice_steps


def regridded(pixels: PixelIndices, groups: Array, source: Grid, target: Grid) -> tuple[Array, Array]:
    """Which labels are kept, and their pixels on `target`. Several may fall in one pixel.

    A region keeps the coarser pixels whose centres it holds, so that it does not spread over its edges. One
    that holds no centre, such as a point, keeps those that it lies in. `groups` number the regions from 0.
    """
    moved = _at_centres(pixels, source, target)
    # In a thinned region, the labels next to a centre stand for it.
    centres = _at_centres(moved, target, source)
    offsets = np.subtract(np.divmod(centres, source.width), np.divmod(pixels, source.width))
    is_central = (np.abs(offsets) < lattice_steps(pixels, groups, source.width)).all(axis=0)
    kept = np.flatnonzero(is_central | (np.bincount(groups, is_central)[groups] == 0))
    return kept, moved[kept]


def _at_centres(pixels: PixelIndices, source: Grid, target: Grid) -> PixelIndices:
    rows, columns = np.divmod(pixels, source.width)
    # A centre that lies on an edge between pixels must fall to the same side whatever the rounding.
    rows, columns = (each + 1e-4 for each in target.to_pixel(*source.to_map(rows + 0.5, columns + 0.5)))
    rows, columns = rows.clip(0, target.height - 1), columns.clip(0, target.width - 1)
    return np.asarray(rows.astype(np.int64) * target.width + columns.astype(np.int64))
