"""The last touches to the outlines of objects: rounded or squared, and kept from overlapping."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import shapely

from quadrat.arrays import Array
from quadrat.progress import Progress
from quadrat.tiles import Window
from quadrat.workflow.objects.rings import Rings

_POINTS_AT_ONCE = 2**18
# A shape of so many points takes long to rebuild, so its neighbours give way to it where they can.
_INTRICATE_POINTS = 2000
# Taking a shape out of another takes time for each of its points, so one of more than this is cut up first.
_MOST_POINTS_A_PIECE = 10_000
# The side of a piece's quarters, as a share of its own. They overlap, so that any small shape lies in one.
_QUARTER_SIDE = 0.53
_PASSES, _FEWEST_POINTS = 8, 24
# A finer scale is that of the pixels' stairs, which are gone already.
_FINEST_SCALE = 0.6


def redrawn(
    shapes: Array, draw: Callable[[Array], Array], to_square_pixels: Array, whole: Window, progress: Progress
) -> Array:
    """Valid polygons within the map that do not overlap, from such polygons and a way to `draw` them anew.

    `draw` is given them in square pixels, since a right angle on the ground is none in degrees.
    """
    drawn, back = shapes.copy(), np.linalg.inv(to_square_pixels)
    lots = np.cumsum(shapely.get_num_coordinates(shapes)) // _POINTS_AT_ONCE
    for lot in np.unique(lots):
        progress(lot / (lots[-1] + 1))
        square = shapely.transform(shapes[lots == lot], lambda xy: xy @ to_square_pixels)
        drawn[lots == lot] = shapely.transform(draw(square), lambda xy: xy @ back)
    drawn = np.where(shapely.is_valid(drawn), drawn, shapes)
    frame = shapely.box(0, 0, whole.width, whole.height)
    beyond = ~shapely.covers(frame, shapely.envelope(drawn))
    drawn[beyond] = [_largest_part(each) for each in shapely.intersection(drawn[beyond], frame)]
    return _apart(np.where(shapely.area(drawn) > 0, drawn, shapes), shapes)


def _apart(drawn: Array, traced: Array) -> Array:
    """Where two overlap, one gives way. If neither can, both go back to their traced shapes."""
    is_traced, changed = np.zeros(len(drawn), bool), np.arange(len(drawn))
    while len(changed):
        first, second = shapely.STRtree(drawn).query(drawn[changed])
        pairs = np.unique(np.sort(np.column_stack([changed[first], second])), axis=0)
        pairs = pairs[(pairs[:, 0] != pairs[:, 1]) & ~is_traced[pairs].all(axis=1)]
        # The larger is asked first, since it changes least by it.
        areas = shapely.area(drawn)
        pairs = np.take_along_axis(pairs, np.argsort(-areas[pairs]), axis=1)
        shapely.prepare(larger := drawn[pairs[:, 0]])
        is_stuck = np.zeros(len(drawn), bool)
        # A shape only shrinks within a round, so the pieces that were cut from it still cover it.
        vast = np.flatnonzero(shapely.get_num_coordinates(drawn) > _MOST_POINTS_A_PIECE)
        pieces = {number: _Piece(drawn[number]) for number in vast.tolist()}
        for pair in pairs[shapely.intersects(larger, drawn[pairs[:, 1]])].tolist():
            if shapely.get_num_coordinates(drawn[pair[0]]) > _INTRICATE_POINTS:
                pair.reverse()
            for one, other in (pair, pair[::-1]):
                if is_traced[one]:
                    continue
                near = pieces[other].around(drawn[one]) if other in pieces else drawn[other]
                if (rest := _giving_way(drawn[one], near, areas[other])) is not None:
                    drawn[one], areas[one] = rest, rest.area
                    break
            else:
                is_stuck[pair] = True
        shapely.destroy_prepared(larger)
        changed = np.flatnonzero(is_stuck & ~is_traced)
        drawn[changed], is_traced[changed] = traced[changed], True
    return drawn


class _Piece:
    """A part of a vast shape, such as a forest with thousands of clearings. It is quartered on demand."""

    def __init__(self, shape: shapely.Geometry) -> None:
        self._shape, self._quarters = shape, dict[int, _Piece]()

    @cached_property
    def _boxes(self) -> list[shapely.Geometry]:
        left, top, right, bottom = self._shape.bounds
        width, height = _QUARTER_SIDE * (right - left), _QUARTER_SIDE * (bottom - top)
        # The outer sides lie far off, so that a neighbour which juts out of the shape has its quarter too.
        across = (left - width, left + width), (right - width, right + width)
        down = (top - height, top + height), (bottom - height, bottom + height)
        return [shapely.box(x[0], y[0], x[1], y[1]) for x in across for y in down]

    def around(self, neighbour: shapely.Geometry) -> shapely.Geometry:
        """As little of the shape as holds all that the neighbour can meet."""
        if shapely.get_num_coordinates(self._shape) > _MOST_POINTS_A_PIECE:
            for number in np.flatnonzero(shapely.contains_properly(self._boxes, neighbour.envelope)).tolist():
                if number not in self._quarters:
                    parts = shapely.get_parts(self._shape.intersection(self._boxes[number]))
                    self._quarters[number] = _Piece(shapely.MultiPolygon([*parts[shapely.area(parts) > 0]]))
                return self._quarters[number].around(neighbour)
        return self._shape


def _giving_way(
    shape: shapely.Geometry, other: shapely.Geometry, other_area: float
) -> shapely.Geometry | None:
    """The shape without the other's ground; None if that would take much of it, or cut it in two."""
    rest = _largest_part(shape.difference(other))
    return rest if shape.area - rest.area < min(shape.area / 4, other_area) else None


def rounded(polygons: Array, scale: float) -> Array:
    """Without the wobbles that are finer than `scale`, in pixels. A thin object keeps finer ones."""
    scales = np.minimum(scale, shapely.area(polygons) / shapely.length(polygons) / 2)
    chosen, result = scales > _FINEST_SCALE, polygons.copy()
    if chosen.any():
        rings, points = _resampled(*Rings.of(polygons[chosen]), scales[chosen])
        before, after = rings.neighbours()
        for _ in range(_PASSES):
            # Taubin's pair of steps, of which the second undoes the shrinking of the first.
            for step in (0.6, -0.6):
                points = points + step * ((points[before] + points[after]) / 2 - points)
        result[chosen] = shapely.simplify(
            rings.polygons(points), scales[chosen] / 12, preserve_topology=False
        )
    return np.where(shapely.get_type_id(result) == shapely.GeometryType.POLYGON, result, polygons)


def _resampled(rings: Rings, points: Array, spacings: Array) -> tuple[Rings, Array]:
    """At even distances along each ring, of about its polygon's spacing."""
    sides = points[rings.neighbours()[1]] - points
    lengths = np.abs(sides)
    perimeters, starts = rings.sums(lengths), np.cumsum(lengths) - lengths
    even = rings._replace(sizes=np.maximum(perimeters / spacings[rings.owners], _FEWEST_POINTS).astype(int))
    along = np.arange(even.sizes.sum()) - even.each(even.firsts) + 0.5
    places = even.each(starts[rings.firsts]) + along * even.each(perimeters / even.sizes)
    side = np.searchsorted(starts, places, "right") - 1
    return even, points[side] + sides[side] * (places - starts[side]) / lengths[side]


def _largest_part(shape: shapely.Geometry) -> shapely.Geometry:
    return max(shapely.get_parts(shape), key=shapely.area, default=shape)
