"""Drawn regions and edits of the map as polygons."""

import math
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import shapely
from affine import Affine
from rasterio.errors import NotGeoreferencedWarning
from rasterio.features import geometry_mask, shapes
from shapely.geometry import shape as shape_of

from quadrat.arrays import PixelIndices
from quadrat.edits import MapEdit, PixelRuns
from quadrat.io.exports.geopackage import append_rows, on_map
from quadrat.io.grid import Grid
from quadrat.io.outputs import staged
from quadrat.legend import NO_CLASS, MapClass
from quadrat.progress import Progress, no_progress
from quadrat.tiles import Window

_STRIP_PIXELS = 2**22


def runs_within(shape: shapely.Geometry, grid: Grid, progress: Progress = no_progress) -> PixelRuns:
    """The pixels whose centres lie in a shape drawn in (column, row) coordinates."""
    shape = on_image(shape, grid)
    ends = [np.empty(0, np.int64)]
    if shape.area:
        left, top, right, bottom = shape.bounds
        row, column = math.floor(top), math.floor(left)
        window = Window(row, column, math.ceil(bottom) - row, math.ceil(right) - column)
        for strip in window.tiles(max(_STRIP_PIXELS // window.width, 1), window.width):
            progress((strip.row - row) / window.height)
            inside = geometry_mask(
                [shape], strip[2:], Affine.translation(strip.column, strip.row), invert=True
            )
            ends.append(PixelRuns.of(inside, strip, grid.width).ends)
    return PixelRuns(np.concatenate(ends), grid.width)


def on_image(shape: shapely.Geometry, grid: Grid) -> shapely.Geometry:
    """Its polygons, made valid and cut to the image."""
    shape = shapely.make_valid(shape, method="structure", keep_collapsed=False)
    return _polygons_of(shape.intersection(shapely.box(0, 0, grid.width, grid.height)))


def traced(runs: PixelRuns) -> shapely.Geometry:
    """Along the edges of the pixels, with x as the column and y as the row."""
    window = runs.window
    rows, firsts = np.divmod(runs.ends[::2], runs.width)
    lasts = runs.ends[1::2] - rows * runs.width
    if window.size > 4 * _STRIP_PIXELS:
        return shapely.simplify(shapely.union_all(shapely.box(firsts, rows, lasts, rows + 1)), 0)
    steps = np.zeros((window.height, window.width + 1), np.int8)
    steps[rows - window.row, firsts - window.column], steps[rows - window.row, lasts - window.column] = 1, -1
    inside = steps.cumsum(axis=1, dtype=np.int8).view(np.uint8)
    with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
        parts = shapes(inside, inside > 0, transform=Affine.translation(window.column, window.row))
        return shapely.multipolygons([shape_of(outline) for outline, _ in parts])


def region_outline(pixels: PixelIndices, drawn: bytes | None, grid: Grid) -> shapely.Geometry:
    """The shape as it was drawn, less the pixels that have left it; else the pixels' own outline."""
    if drawn is not None:
        shape = shapely.from_wkb(drawn)
        within = runs_within(shape, grid)
        if within.holds(pixels).all() and within.size <= 2 * len(pixels):
            gone = np.setdiff1d(within.pixels, pixels)
            return (
                _polygons_of(shape.difference(traced(PixelRuns.at(gone, grid.width)))) if len(gone) else shape
            )
    return traced(PixelRuns.at(pixels, grid.width))


def write_edits(
    path: Path, edits: Sequence[MapEdit], grid: Grid, classes: Sequence[MapClass], inputs: Iterable[Path] = ()
) -> None:
    """A polygon an edit, in the order in which they apply."""
    names = {entry.code: entry.name for entry in classes} | {NO_CLASS: "unclassified", None: "anything"}
    fields = {
        "number": np.array([edit.number for edit in edits]),
        "tool": np.array([edit.tool.value for edit in edits], object),
        "from": np.array([names[edit.only] for edit in edits], object),
        "class": np.array([names[edit.to] for edit in edits], object),
        "pixels": np.array([edit.ground.size for edit in edits]),
    }
    with staged(path, inputs=inputs) as [draft]:
        outlines = np.array([traced(edit.ground) for edit in edits])
        append_rows(draft, "edits", fields, grid, "MultiPolygon", shapely.to_wkb(on_map(outlines, grid)))


def _polygons_of(shape: shapely.Geometry) -> shapely.Geometry:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.multipolygons(parts[shapely.area(parts) > 0])
