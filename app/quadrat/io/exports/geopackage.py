"""Layers of a GeoPackage, for polygon maps and for points."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.io.exports.vector_file import write_features
from quadrat.io.grid import Grid


def map_positions(grid: Grid, rows: Array, columns: Array) -> tuple[Array, Array]:
    """(x, y) where a GIS shows these. It hangs an image that has no georeferencing below the x axis."""
    x, y = grid.to_map(rows, columns)
    return x, y if grid.is_georeferenced else -y


def on_map(shapes: Array, grid: Grid) -> Array:
    """Shapely geometries, from columns and rows to where a GIS shows them."""
    import shapely

    if grid.transform is None and grid.control_points:
        # Control points bend straight edges, and neighbours must bend alike.
        shapes = shapely.segmentize(shapes, 1)
    return np.asarray(shapely.transform(shapes, lambda x, y: map_positions(grid, y, x), interleaved=False))


def append_rows(
    path: Path,
    layer: str,
    fields: Mapping[str, Array],
    grid: Grid,
    kind: str | None = None,
    wkb: Array | None = None,
) -> None:
    """`kind` is the type of the geometries in `wkb`; a plain table has neither."""
    write_features(path, layer, fields, grid.crs, kind, wkb)
