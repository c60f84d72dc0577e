"""Smooth outlines for the patches of a map, with no gap or overlap between neighbours.

Junctions, where three patches or more meet, stay where they are. An arc between two junctions is smoothed
and thinned by arithmetic that does not depend on the side from which it is traced, so the two patches that
share it get the same points to the bit. No point leaves the pixel-sized square around the corner at which
it began, so no two arcs can cross. The constraint is that of Gibson's surface nets (1998).
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import shapely

from quadrat.arrays import Array, Mask
from quadrat.io.exports.tracing import Outlines
from quadrat.io.raw_band import RawBand
from quadrat.tiles import Window

# In pixels. Arcs cannot cross while these two add up to less than a half.
_LONGEST_MOVE, _THINNING = 0.4, 0.09
_PASSES = 12
_CORNERS_AT_ONCE = 2**15
# Smoothing would shrink a speck to nothing, so an arc is given its full freedom only from this length.
_FREE_LENGTH, _ONE_PIXEL_RING = 14, 4


def find_junctions(codes: RawBand) -> Array:
    """The sorted corners at which three edges or more meet, each as `row * (width + 1) + column`."""
    whole, found = codes.window, []
    for strip in codes.strips():
        rows = Window(strip.row - 1, 0, strip.height + 1, whole.width).clipped(whole)
        margins = int(strip.row == 0), int(strip.row + strip.height == whole.height)
        values = np.pad(codes.read(rows), (margins, (1, 1)))
        across = (values[:, 1:] != values[:, :-1]).view(np.uint8)
        down = (values[1:] != values[:-1]).view(np.uint8)
        edges = across[1:] + across[:-1] + down[:, 1:] + down[:, :-1]
        found.append(np.flatnonzero(edges > 2) + strip.row * (whole.width + 1))
    return np.concatenate(found)


def ring_by_ring(draw: Callable[[Outlines], Outlines], batch: Outlines) -> Outlines:
    """Draws a few rings at a time, since one patch with all its holes may be most of a map's outlines."""
    ends = np.r_[0, np.cumsum(batch.ring_sizes)]
    cuts = np.flatnonzero(np.diff(ends[:-1] // _CORNERS_AT_ONCE, prepend=-1))
    lots = []
    for first, last in pairwise([*cuts.tolist(), len(batch.ring_sizes)]):
        points = slice(ends[first], ends[last])
        some = batch.ring_sizes[first:last], batch.rows[points], batch.columns[points]
        lots.append(draw(Outlines(batch.patches, batch.ring_counts, *some))[2:])
    return Outlines(batch.patches, batch.ring_counts, *map(np.concatenate, zip(*lots, strict=True)))


def smoothed(batch: Outlines, junctions: Array, whole: Window) -> Outlines:
    """The same patches without their staircases. The edge of the map, `whole`, stays straight."""
    rows, columns, ring_sizes = _unit_steps(batch)
    corners = rows * (whole.width + 1) + columns
    fixed = _is_among(corners, junctions) | (rows % whole.height == 0) | (columns % whole.width == 0)
    order, is_end = _from_an_arc_end(corners, fixed, ring_sizes)
    corners, fixed, ring_sizes = corners[order], fixed[order], ring_sizes + 1
    start = np.stack([rows[order], columns[order]])
    points = start + _moves(start, fixed, is_end, ring_sizes)
    kept = _thinned(points, corners, is_end, ring_sizes) | _is_among(corners, junctions)
    sizes = np.add.reduceat(kept, np.cumsum(ring_sizes) - ring_sizes, dtype=np.int64)
    return batch._replace(ring_sizes=sizes, rows=points[0, kept], columns=points[1, kept])


def noded(batch: Outlines, junctions: Array, whole: Window) -> Outlines:
    """The same outlines with a point at every junction, so that neighbours still meet when reprojected."""
    rows, columns, ring_sizes = _unit_steps(batch)
    lengths = np.abs(np.diff(batch.rows)) + np.abs(np.diff(batch.columns))
    kept = _is_among(rows * (whole.width + 1) + columns, junctions)
    lengths = np.delete(lengths, np.cumsum(batch.ring_sizes)[:-1] - 1)
    kept[np.cumsum(lengths) - lengths] = True
    firsts = np.cumsum(ring_sizes) - ring_sizes
    sizes = np.add.reduceat(kept, firsts, dtype=np.int64)
    order = np.insert(np.flatnonzero(kept), np.cumsum(sizes), firsts)
    return batch._replace(ring_sizes=sizes + 1, rows=rows[order], columns=columns[order])


def _unit_steps(batch: Outlines) -> tuple[Array, Array, Array]:
    """The rows and columns of every pixel corner on the rings, which are left open, and the rings' sizes."""
    points = np.stack([batch.rows, batch.columns]).astype(np.int64)
    sides = np.diff(points, append=points[:, -1:])
    ends = np.cumsum(batch.ring_sizes)
    sides[:, ends - 1] = 0
    lengths = np.abs(sides).sum(axis=0)
    along = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    rows, columns = np.repeat(points, lengths, axis=1) + np.repeat(np.sign(sides), lengths, axis=1) * along
    return rows, columns, np.add.reduceat(lengths, ends - batch.ring_sizes)


def _is_among(corners: Array, junctions: Array) -> Mask:
    return np.asarray(np.searchsorted(junctions, corners, "right") > np.searchsorted(junctions, corners))


def _from_an_arc_end(corners: Array, fixed: Mask, ring_sizes: Array) -> tuple[Array, Mask]:
    """The order of points that closes each ring at the end of an arc, and which of them end an arc.

    A ring with no fixed point is one arc, and starts at its first corner in reading order.
    """
    firsts = np.cumsum(ring_sizes) - ring_sizes
    rank = np.where(fixed, corners, corners + corners.max() + 1)
    heads = np.flatnonzero(rank == np.repeat(np.minimum.reduceat(rank, firsts), ring_sizes))
    ring = np.repeat(np.arange(len(ring_sizes)), ring_sizes + 1)
    along = np.arange(len(ring)) - (firsts + np.arange(len(firsts)))[ring]
    order = firsts[ring] + (along + (heads - firsts)[ring]) % ring_sizes[ring]
    return order, fixed[order] | (order == heads[ring])


def _moves(start: Array, fixed: Mask, is_end: Mask, ring_sizes: Array) -> Array:
    """How far each point of the closed rings moves, as (2, points), by Taubin's smoothing (1995)."""
    lasts = np.cumsum(ring_sizes) - 1
    firsts = lasts - ring_sizes + 1
    arc_lengths = np.diff(np.flatnonzero(is_end), append=len(is_end))
    freedom = ((arc_lengths - _ONE_PIXEL_RING) / (_FREE_LENGTH - _ONE_PIXEL_RING)).clip(0, 1)
    limit = np.repeat((_LONGEST_MOVE * freedom).astype(np.float32), arc_lengths) * ~fixed
    limit[lasts] = limit[firsts]

    def to_neighbours(points: Array) -> Array:
        total = np.empty_like(points)
        np.add(points[:, :-2], points[:, 2:], out=total[:, 1:-1])
        total[:, firsts] = total[:, lasts] = points[:, firsts + 1] + points[:, lasts - 1]
        return np.asarray(total - 2 * points)

    bend = to_neighbours(start).astype(np.float32)
    moves = np.zeros_like(bend)
    for _ in range(_PASSES):
        # The second step swells a curve by as much as the first shrinks it, and leaves the stairs out.
        for step in (0.3, -0.3):
            moves += np.float32(step) * (bend + to_neighbours(moves)) * ~fixed
        np.clip(moves, -limit, limit, out=moves)
    return moves


def _thinned(points: Array, corners: Array, is_end: Mask, ring_sizes: Array) -> Mask:
    """The points that Douglas and Peucker's method keeps, each arc being walked from its lesser end."""
    ends = np.flatnonzero(is_end)
    is_arc = ~np.isin(ends[:-1], np.cumsum(ring_sizes) - 1) & (np.diff(ends) > 1)
    firsts, lasts = ends[:-1][is_arc], ends[1:][is_arc]
    is_loop = corners[firsts] == corners[lasts]
    forwards = corners[firsts + is_loop] < corners[lasts - is_loop]
    sizes = lasts - firsts + 1
    arc = np.repeat(np.arange(len(sizes)), sizes)
    along = np.arange(len(arc)) - (np.cumsum(sizes) - sizes)[arc]
    order = np.where(forwards[arc], firsts[arc] + along, lasts[arc] - along)
    # Each point carries its index as its height, which GEOS keeps and ignores.
    arcs = shapely.linestrings(np.column_stack([*points[:, order], order]), indices=arc)
    thin = shapely.simplify(arcs, _THINNING, preserve_topology=False)
    kept = is_end.copy()
    kept[shapely.get_coordinates(thin, include_z=True)[:, 2].astype(np.int64)] = True
    # Along the map's edge every point is fixed, and only those at which the outline turns are needed.
    steps = np.diff(points)
    is_straight = np.r_[False, (steps[:, 1:] == steps[:, :-1]).all(axis=0) & is_end[2:] & is_end[:-2], False]
    is_straight[np.cumsum(ring_sizes) - 1] = is_straight[np.cumsum(ring_sizes) - ring_sizes] = False
    return np.asarray(kept & ~is_straight)
