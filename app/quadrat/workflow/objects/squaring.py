"""Squaring the outlines of buildings.

Each building is turned so that its walls run along the axes, and its outline is redrawn as a fine staircase.
The step that changes the least area is then taken out, again and again, until every step that is left is
worth its two corners. Last, each wall is moved to the median of the outline that it stands for. All the
buildings go through each round together, as arrays.
"""

import numpy as np
import shapely

from quadrat.arrays import Array
from quadrat.workflow.objects.rings import Rings

# A step stays if taking it out would add this share to the misfit so far: the first share on a crisp outline,
# and up to the second on a ragged one, whose steps are mostly noise. It grows with the mean misfit in pixels.
_CRISP_WORTH, _RAGGED_WORTH, _WORTH_A_PIXEL = 0.16, 0.5, 0.6
# A step must be worth two pixels. It need never be worth more than a strip along one side of its building,
# whose width is this share of a typical building's side, and at least so many pixels.
_LEAST_WORTH, _STRIP_SHARE, _STRIP_PIXELS = 2, 0.02, 1.5
# However long its treads, a step of under half a pixel is not in the map.
_LEAST_STEP = 0.5
# Walls are told from the wobble of the outline at this tolerance, as a share of the building's side.
_WALL_TOLERANCE = 0.02
# A building with this many corners, whose walls agree so little on a direction, may be a staircase along an
# oblique or a curved wall. It is if walls at any angle fit this many times better for their corners.
_MANY_CORNERS, _LITTLE_AGREEMENT, _OBLIQUE_GAIN = 10, 0.85, 2.5
_FEWEST_CORNERS = 4
# A smooth outline with more points than this is no building, and is left as it is.
_MOST_POINTS = 20_000


def squared(polygons: Array, typical_area: float) -> Array:
    """Polygons with straight walls at right angles, from smooth ones whose unit is about a pixel.

    A shape that right angles do not suit, such as a round tank or a block with an oblique wing, gets straight
    walls at whatever angles it has. A building larger than `typical_area` keeps steps as small as those of a
    typical one.
    """
    result, chosen = polygons.copy(), shapely.get_num_coordinates(polygons) <= _MOST_POINTS
    if chosen.any():
        result[chosen] = _squared(polygons[chosen], typical_area)
    return result


def _squared(polygons: Array, typical_area: float) -> Array:
    areas = shapely.area(polygons)
    # A sprawling shape, such as a block of terraces, is measured by the width of its arms.
    sides = np.minimum(np.sqrt(np.minimum(areas, typical_area)), 8 * areas / shapely.length(polygons))
    free = shapely.simplify(polygons, np.maximum(_WALL_TOLERANCE * sides, 0.6))
    directions, agreement = _wall_directions(free)
    most_worths = sides * max(_STRIP_SHARE * np.sqrt(typical_area), _STRIP_PIXELS)
    square, misfits = _right_angled(polygons, directions, most_worths)
    other, other_misfits = _right_angled(polygons, _box_directions(free), most_worths)
    square = np.where(_price(other, other_misfits) < _price(square, misfits), other, square)
    square = np.where(shapely.is_valid(square), square, free)
    doubted = np.flatnonzero(
        (shapely.get_num_coordinates(square) > _MANY_CORNERS) & (agreement < _LITTLE_AGREEMENT)
    )
    free_price, square_price = (
        _price(each[doubted], shapely.area(shapely.symmetric_difference(each[doubted], polygons[doubted])))
        for each in (free, square)
    )
    oblique = doubted[free_price + np.log(_OBLIQUE_GAIN) < square_price]
    square[oblique] = free[oblique]
    return square


def _price(shapes: Array, misfits: Array) -> Array:
    return np.asarray(np.log1p(misfits) + np.log1p(_CRISP_WORTH) * shapely.get_num_coordinates(shapes) / 2)


def _wall_directions(polygons: Array) -> tuple[Array, Array]:
    """For each, a complex number of length 1, and how well its walls agree with that, up to 1."""
    rings, points = Rings.of(polygons)
    walls = points[rings.neighbours()[1]] - points
    owner, weights = rings.each(rings.owners), np.abs(walls) ** 1.5
    firsts = np.flatnonzero(np.diff(owner, prepend=-1))
    # Four times the angle is the same for all walls at right angles to each other.
    votes = np.exp(4j * np.angle(walls))
    mean = np.add.reduceat(votes * weights, firsts) / np.add.reduceat(weights, firsts)
    angles = np.angle(mean)
    for _ in range(3):
        # Oblique walls lose their vote.
        nearness = np.exp(2 * np.cos(np.angle(votes) - angles[owner]))
        angles = np.angle(np.add.reduceat(votes * weights * nearness, firsts))
    return np.exp(0.25j * angles), np.abs(mean)


def _box_directions(polygons: Array) -> Array:
    """Those of the smallest rectangles around them, which suit a building too small to have long walls."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(polygons)).reshape(-1, 5, 2) @ [1, 1j]
    return np.asarray(np.exp(1j * np.angle(corners[:, 1] - corners[:, 0])))


def _right_angled(polygons: Array, directions: Array, most_worths: Array) -> tuple[Array, Array]:
    """The polygons with all their walls along or across their direction, and about how much area changed."""
    rings, points = Rings.of(polygons)
    turned = points / rings.each(directions[rings.owners])
    ends = turned[rings.neighbours()[1]]
    # Walls alternate: an even one lies at a level of y, and an odd one at a level of x.
    fine_levels = np.column_stack([(turned.imag + ends.imag) / 2, ends.real]).ravel()
    fine = rings._replace(sizes=2 * rings.sizes)
    rings, survivors, levels, wall_of_fine, misfits = _without_small_steps(fine, fine_levels, most_worths)
    fine_lengths, lengths = _lengths(fine, fine_levels), _lengths(rings, levels)
    # The far side of a spike that was folded away runs the other way, and says nothing of the wall's place.
    own = np.flatnonzero((wall_of_fine >= 0) & (fine_lengths * lengths[wall_of_fine] > 0))
    walls, medians = _weighted_medians(wall_of_fine[own], fine_levels[own], np.abs(fine_lengths[own]))
    levels[walls] = medians
    # Then all of a ring's walls move in or out alike, so that it has its area again.
    lengths = _lengths(rings, levels)
    lacking = fine.sums(fine_levels * fine_lengths * (np.arange(len(fine_levels)) % 2))
    lacking -= rings.sums(levels * lengths * (survivors % 2))
    shifts = rings.each(lacking / np.maximum(rings.sums(np.abs(lengths)), 1))
    levels += np.where(survivors % 2, shifts, -shifts) * np.sign(lengths)
    following = levels[rings.neighbours()[1]]
    corners = np.where(survivors % 2, levels + 1j * following, following + 1j * levels)
    return rings.polygons(corners * rings.each(directions[rings.owners])), np.bincount(rings.owners, misfits)


def _lengths(rings: Rings, levels: Array) -> Array:
    """Of each wall, with the sign of its direction."""
    before, after = rings.neighbours()
    return np.asarray(levels[after] - levels[before])


def _without_small_steps(
    rings: Rings, levels: Array, most_worths: Array
) -> tuple[Rings, Array, Array, Array, Array]:
    """A step is a wall; taking it out makes one wall of the two that it joins.

    Returns the new rings, the first index and the level of each wall that is left, the wall that each of the
    first walls has become part of (-1 for a step), and the area that each ring has changed.
    """
    levels, survivors, merges = levels.copy(), np.arange(len(levels)), []
    perimeters, misfits = rings.sums(np.abs(_lengths(rings, levels))), np.zeros(len(rings.sizes))
    # Equal costs are put in an order that has no long runs, or each round would take one step of a ring.
    jitter = np.random.default_rng(0).random(len(levels)) * 1e-6
    while True:
        before, after = rings.neighbours()
        lengths = levels[after] - levels[before]
        first, second = np.abs(lengths[before]), np.abs(lengths[after])
        is_stair = lengths[before] * lengths[after] > 0
        # Two treads of a stair meet at their mean level. A spike or a notch folds onto its longer side.
        share = np.where(is_stair, second / np.maximum(first + second, 1e-12), second > first)
        changes = np.abs(lengths) * np.where(is_stair, 2 * first * share, np.minimum(first, second))
        costs = np.where(np.abs(lengths) < _LEAST_STEP, np.minimum(changes, _LEAST_STEP), changes)
        costs += jitter[survivors]
        worths = misfits * (_WORTH_A_PIXEL * misfits / perimeters).clip(_CRISP_WORTH, _RAGGED_WORTH)
        worths = np.maximum(np.minimum(worths, most_worths[rings.owners]), _LEAST_WORTH)
        near = np.minimum.reduce([costs[before], costs[after], costs[before[before]], costs[after[after]]])
        goes = (costs < near) & (costs < rings.each(worths))
        goes &= rings.each(rings.sizes > _FEWEST_CORNERS)
        goes &= rings.each(rings.sizes - 2 * rings.sums(goes) >= _FEWEST_CORNERS) | (
            costs == rings.each(np.minimum.reduceat(costs, rings.firsts))
        )
        if not goes.any():
            break
        misfits += rings.sums(changes * goes)
        levels[before[goes]] += (share * lengths)[goes]
        kept = ~(goes | goes[before])
        becomes = np.cumsum(kept) - 1
        becomes[after[goes]], becomes[goes] = becomes[before[goes]], -1
        merges.append(becomes)
        rings, levels, survivors = rings._replace(sizes=rings.sums(kept)), levels[kept], survivors[kept]
    wall_of_first = np.arange(len(levels))
    for becomes in reversed(merges):
        wall_of_first = np.append(wall_of_first, -1)[becomes]
    return rings, survivors, levels, wall_of_first, misfits


def _weighted_medians(keys: Array, values: Array, weights: Array) -> tuple[Array, Array]:
    """The distinct keys, and the median of the values of each."""
    order = np.lexsort((values, keys))
    distinct, firsts = np.unique(keys[order], return_index=True)
    below = np.r_[0, np.cumsum(weights[order])]
    ends = np.r_[firsts[1:], len(order)]
    middles = np.searchsorted(below, (below[firsts] + below[ends]) / 2) - 1
    return distinct, values[order[middles.clip(firsts, ends - 1)]]
