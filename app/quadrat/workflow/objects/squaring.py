"""Squaring the outlines of buildings.

Each building is turned so that its walls run along the axes, and its outline is redrawn as a fine staircase
of the same area. The step that changes the least area is then taken out, again and again, until every step
that is left is worth its two corners. All the buildings go through each round together, as arrays.
"""

from typing import NamedTuple

import numpy as np
import shapely

from quadrat.arrays import Array

# The area that a step must change to stay, in pixels, is this many times the root of the building's area.
_STEP_WORTH = 0.8
# Walls are told from the wobble of the outline by looking at it with this tolerance, as a share of that root.
_WALL_TOLERANCE = 0.04
_FEWEST_CORNERS = 4


class _Rings(NamedTuple):
    """Open rings, one after the other."""

    sizes: Array

    @property
    def firsts(self) -> Array:
        return np.asarray(np.cumsum(self.sizes) - self.sizes)

    def each(self, values: Array) -> Array:
        """A value for each ring, repeated for each of its points."""
        return np.repeat(values, self.sizes)

    def neighbours(self) -> tuple[Array, Array]:
        """The index of the point before each, and of the one after."""
        before, after = np.arange(self.sizes.sum()) + np.array([[-1], [1]])
        lasts = self.firsts + self.sizes - 1
        before[self.firsts], after[lasts] = lasts, self.firsts
        return before, after


def squared(polygons: Array) -> Array:
    """Polygons with straight walls at right angles, from smooth ones whose unit is about a pixel.

    A shape that right angles do not suit, such as a round tank or a block with an oblique wing, gets straight
    walls at whatever angles it has.
    """
    scales = np.sqrt(shapely.area(polygons))
    worths = _STEP_WORTH * scales
    free = shapely.simplify(polygons, np.maximum(_WALL_TOLERANCE * scales, 0.75))
    square = _right_angled(polygons, _wall_directions(free), worths)
    doubted = np.flatnonzero(shapely.get_num_coordinates(square) > shapely.get_num_coordinates(free) + 2)
    square[doubted] = free[doubted]
    return np.where(shapely.is_valid(square), square, free)


def _points(polygons: Array) -> tuple[Array, _Rings, Array]:
    """The points as complex numbers, their rings, and the polygon of each ring."""
    _, xy, (ring_offsets, polygon_offsets) = shapely.to_ragged_array(polygons)
    points = np.delete(xy[:, 0] + 1j * xy[:, 1], ring_offsets[1:] - 1)
    owners = np.repeat(np.arange(len(polygons)), np.diff(polygon_offsets))
    return points, _Rings(np.diff(ring_offsets) - 1), owners


def _wall_directions(polygons: Array) -> Array:
    """A complex number of length 1 for each. Long walls count most, and oblique ones hardly at all."""
    points, rings, owners = _points(polygons)
    walls = points[rings.neighbours()[1]] - points
    owner, weights = rings.each(owners), np.abs(walls) ** 1.5
    firsts = np.flatnonzero(np.diff(owner, prepend=-1))
    # Four times the angle is the same for all walls at right angles to each other.
    votes = np.exp(4j * np.angle(walls))
    mean = np.exp(1j * np.angle(np.add.reduceat(votes * weights, firsts)))
    for _ in range(3):
        agreement = np.exp(2 * (votes / mean[owner]).real)
        mean = np.exp(1j * np.angle(np.add.reduceat(votes * weights * agreement, firsts)))
    return np.asarray(np.exp(1j * np.angle(mean) / 4))


def _right_angled(polygons: Array, directions: Array, worths: Array) -> Array:
    points, rings, owners = _points(polygons)
    turned = points / rings.each(directions[owners])
    # Walls alternate: an even one lies at a level of y, and an odd one at a level of x.
    middles = (turned.imag + turned.imag[rings.neighbours()[1]]) / 2
    levels = np.column_stack([middles, turned.real[rings.neighbours()[1]]]).ravel()
    levels, is_level_of_x, rings = _without_small_steps(levels, _Rings(2 * rings.sizes), worths[owners])
    following = levels[rings.neighbours()[1]]
    corners = np.where(is_level_of_x, levels + 1j * following, following + 1j * levels)
    corners *= rings.each(directions[owners])
    outlines = shapely.linearrings(corners.real, corners.imag, indices=rings.each(np.arange(len(owners))))
    return np.asarray(shapely.polygons(outlines, indices=owners))


def _without_small_steps(levels: Array, rings: _Rings, worths: Array) -> tuple[Array, Array, _Rings]:
    """A step is a wall; taking it out makes one wall of the two that it joins."""
    is_level_of_x = np.arange(len(levels)) % 2 == 1
    # Equal costs are put in an order that has no long runs, or each round would take one step of a ring.
    jitter = np.random.default_rng(0).random(len(levels)) * 1e-6
    while True:
        before, after = rings.neighbours()
        lengths = levels[after] - levels[before]
        first, second = np.abs(lengths[before]), np.abs(lengths[after])
        is_stair = lengths[before] * lengths[after] > 0
        # Two treads of a stair meet at their mean level. A spike or a notch folds onto its longer side.
        share = np.where(is_stair, second / np.maximum(first + second, 1e-12), second > first)
        costs = np.abs(lengths) * np.where(is_stair, 2 * first * share, np.minimum(first, second)) + jitter
        near = np.minimum(costs[before], costs[after])
        near = np.minimum(near, np.minimum(costs[before[before]], costs[after[after]]))
        goes = (costs < near) & (costs < rings.each(worths))
        counts = np.add.reduceat(goes, rings.firsts, dtype=np.int64)
        is_cheapest = costs == rings.each(np.minimum.reduceat(costs, rings.firsts))
        has_room = rings.sizes - 2 * counts >= _FEWEST_CORNERS
        goes &= rings.each(has_room) | (is_cheapest & rings.each(rings.sizes > _FEWEST_CORNERS))
        if not goes.any():
            return levels, is_level_of_x, rings
        levels[before[goes]] += (share * lengths)[goes]
        kept = ~(goes | goes[before])
        rings = _Rings(np.add.reduceat(kept, rings.firsts, dtype=np.int64))
        levels, is_level_of_x, jitter = levels[kept], is_level_of_x[kept], jitter[kept]
