"""The area of each class inside each polygon, with every pixel counted by the share that is covered.

This is the signed-area method by which font renderers find a glyph's exact coverage. Each edge is cut where
it crosses the lines of the grid. A piece that falls by `height` covers that much of every pixel to its right,
and of its own pixel the part to its right; a piece that rises takes the same away. Summed along a row, the
pieces give spans of even coverage, which are then laid on the map's runs of one class. The map is read once,
in strips, and the time grows with the polygons' perimeters and the runs under them, not with their number.
"""

from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from quadrat.arrays import Array, ClassCodes, whole_numbers
from quadrat.io.areas import PixelAreas
from quadrat.io.class_map import ClassMap
from quadrat.progress import Progress, no_progress
from quadrat.threads import core_count, in_parallel
from quadrat.tiles import Window

_STRIP_PIXELS = 2**21
_ITEMS_AT_ONCE = 2**17
_MOST_WORKERS = 3
# What is left, as a share of a pixel, where the pieces of a row cancel.
_ROUNDING = 1e-9


class _Edges(NamedTuple):
    """Those that are not level, zone by zone, each from its top to its bottom."""

    zones: Array
    top: Array
    bottom: Array
    top_x: Array
    bottom_x: Array
    signs: Array
    """1 if the zone lies to the right of the edge, else -1."""

    def at(self, chosen: Array | slice) -> "_Edges":
        return _Edges(*(each[chosen] for each in self))


class _Runs(NamedTuple):
    """A strip of the map as runs of one class, with its rows laid end to end."""

    starts: Array
    """Where each run starts, and last of all the strip's size."""
    columns: Array
    """Each run's column in the result."""
    of_pixel: Array
    area_before: Array | None
    """The area before each pixel, if pixels differ in area."""


def covered_areas(class_map: ClassMap, zones: Array, progress: Progress = no_progress) -> Array:
    """(zones, 1 + classes): the area with no class, and then that of each of the map's classes in turn.

    `zones` are valid polygons with x as the column and y as the row. Ground beyond the map is not counted.
    Areas are in hectares, or in pixels if the map has no coordinate system.
    """
    whole, ground, edges = class_map.grid.window, PixelAreas(class_map.grid), _edges_of(zones)
    codes = [entry.code for entry in class_map.classes]
    column_of_code = np.zeros(max(codes, default=0) + 1, np.int32)
    column_of_code[codes] = np.arange(1, len(codes) + 1)
    width = len(codes) + 1

    def in_strip(strip: Window) -> list[tuple[Array, Array]]:
        near = edges.at(np.flatnonzero((edges.top < strip.row + strip.height) & (edges.bottom > strip.row)))
        if not len(near.zones):
            return []
        runs = _runs(class_map.read(strip), column_of_code, None if ground.uniform else ground.within(strip))
        return [_summed(some, strip, runs, width) for some in _by_zones(near, strip)]

    totals = np.zeros((len(zones), width))
    strips = list(whole.tiles(max(_STRIP_PIXELS // whole.width, 1), whole.width))
    with closing(in_parallel(in_strip, strips, min(core_count(), _MOST_WORKERS))) as results:
        for done, sums in enumerate(results):
            progress(done / len(strips))
            for numbers, areas in sums:
                totals[numbers] += areas
    totals *= ground.uniform or 1
    totals[totals < 1e-12 * totals.sum(axis=1, keepdims=True).clip(0)] = 0
    return totals


def _edges_of(zones: Array) -> _Edges:
    parts, zone_of_part = shapely.get_parts(zones, return_index=True)
    rings, part_of_ring = shapely.get_rings(parts, return_index=True)
    is_hole = np.diff(part_of_ring, prepend=-1) == 0
    turns = np.where(shapely.is_ccw(rings) == is_hole, 1, -1).astype(np.int8)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    # A border that follows the pixels' edges comes back from map coordinates a hair's breadth off them.
    x, y = np.where(np.abs(points - np.rint(points)) < 1e-7, np.rint(points), points).T
    starts = np.flatnonzero((ring[1:] == ring[:-1]) & (y[1:] != y[:-1]))
    rises, ring = y[starts + 1] < y[starts], ring[starts]
    upper, lower = starts + rises, starts + ~rises
    signs = np.where(rises, -turns[ring], turns[ring])
    return _Edges(zone_of_part[part_of_ring][ring], y[upper], y[lower], x[upper], x[lower], signs)


def _runs(codes: ClassCodes, column_of_code: Array, areas: Array | None) -> _Runs:
    codes = codes.ravel()
    is_start = np.r_[True, codes[1:] != codes[:-1], True]
    starts = np.flatnonzero(is_start)
    of_pixel = np.cumsum(is_start, dtype=np.int32) - 1
    area_before = None if areas is None else np.r_[0, np.cumsum(areas)]
    return _Runs(starts, column_of_code[codes[starts[:-1]]], of_pixel, area_before)


def _by_zones(edges: _Edges, strip: Window) -> Iterator[_Edges]:
    """The edges of whole zones, in lots that make a bounded number of pieces."""
    heights = edges.bottom - edges.top
    inside = np.minimum(heights, strip.height)
    pieces = 2 + inside + np.minimum(np.abs(edges.bottom_x - edges.top_x) * (inside / heights), strip.width)
    firsts = np.flatnonzero(np.diff(edges.zones, prepend=-1))
    ends = np.r_[firsts, len(pieces)]
    for lot in _lots(np.add.reduceat(pieces, firsts)):
        yield edges.at(slice(ends[lot.start], ends[lot.stop]))


def _lots(sizes: Array) -> Iterator[slice]:
    cuts = np.flatnonzero(np.diff((np.cumsum(sizes) - sizes) // _ITEMS_AT_ONCE, prepend=-1))
    return (slice(*ends) for ends in pairwise([*cuts.tolist(), len(sizes)]))


def _pieces(edges: _Edges, strip: Window) -> tuple[Array, Array, Array, Array, Array]:
    """Each piece's edge, row in the strip, column, signed height, and share of its pixel to its right.

    All that lies left of the map is in column -1, and all that lies right of it in the column after its last.
    """
    top, bottom = np.maximum(edges.top, strip.row), np.minimum(edges.bottom, strip.row + strip.height)
    rows, edge = whole_numbers(np.floor(top), np.ceil(bottom) - 1)
    top, bottom = np.maximum(top[edge], rows), np.minimum(bottom[edge], rows + 1)
    slopes = ((edges.bottom_x - edges.top_x) / (edges.bottom - edges.top))[edge]
    top_x, bottom_x = (edges.top_x[edge] + (y - edges.top[edge]) * slopes for y in (top, bottom))
    left, right = np.minimum(top_x, bottom_x), np.maximum(top_x, bottom_x)
    columns, part = whole_numbers(*(np.floor(x).clip(-1, strip.width) for x in (left, right)))
    left, right = left[part], right[part]
    start = np.where(columns < 0, left, np.maximum(left, columns))
    end = np.where(columns == strip.width, right, np.minimum(right, columns + 1))
    shares = np.divide(end - start, right - left, out=np.ones(len(part)), where=right > left)
    heights = ((bottom - top) * edges.signs[edge])[part] * shares
    return edge[part], rows[part] - strip.row, columns, heights, columns + 1 - (start + end) / 2


def _summed(edges: _Edges, strip: Window, runs: _Runs, width: int) -> tuple[Array, Array]:
    """The numbers of these edges' zones, and for each its (width,) areas in the strip."""
    numbers, zone_of_edge = np.unique(edges.zones, return_inverse=True)
    edge, rows, columns, heights, to_the_right = _pieces(edges, strip)
    zones = zone_of_edge[edge]
    totals, before = np.zeros(len(numbers) * width), runs.area_before

    def add(zone: Array, run: Array, starts: Array, ends: Array, coverage: Array) -> None:
        areas = ends - starts if before is None else before[ends] - before[starts]
        totals[:] += np.bincount(zone * width + runs.columns[run], areas * coverage, len(totals))

    on_map = np.flatnonzero((columns >= 0) & (columns < strip.width))
    pixels = rows[on_map] * strip.width + columns[on_map]
    add(zones[on_map], runs.of_pixel[pixels], pixels, pixels + 1, (heights * to_the_right)[on_map])

    # A span runs from after one piece's pixel up to and including that of the next piece in its row.
    lines = zones * strip.height + rows
    order = np.argsort(lines * (strip.width + 2) + columns, kind="stable")
    lines, coverage = lines[order], np.cumsum(heights[order])
    places = (rows * strip.width + np.minimum(columns + 1, strip.width))[order]
    is_span = (lines[1:] == lines[:-1]) & (places[1:] > places[:-1]) & (np.abs(coverage[:-1]) > _ROUNDING)
    spans = np.flatnonzero(is_span)
    zones, starts, ends, coverage = zones[order[spans]], places[spans], places[spans + 1], coverage[spans]
    first_runs, last_runs = runs.of_pixel[starts], runs.of_pixel[ends - 1]
    for lot in _lots(last_runs - first_runs + 1):
        run, span = whole_numbers(first_runs[lot], last_runs[lot])
        span += lot.start
        shared = np.maximum(runs.starts[run], starts[span]), np.minimum(runs.starts[run + 1], ends[span])
        add(zones[span], run, *shared, coverage[span])
    return numbers, totals.reshape(-1, width)
