"""The squares of the image that the object network is shown. Positions are (x, y) in the image's pixels.

Frames lie on fixed, overlapping grids, one for each power of two, so that an encoding serves again after a
pan or a small zoom.
"""

import math
from collections.abc import Iterator

from quadrat.tiles import Window

Position = tuple[float, float]

_SMALLEST_SIDE = 128
_STRIDE = 0.75
"""Of a frame's side, from one frame to the next."""
_BEST_METRES, _BEST_PIXELS = 150, 512
"""In a frame much smaller than both of these, a click tends to take one face of a roof and not the roof."""
_VIEWS_A_FRAME = (0.75, 2.5)
"""A frame's side is at least the first of these times the view's shorter side, and at most the second."""


def best_side(pixel_metres: float | None) -> int:
    """Of the frames that suit buildings, fields and the like."""
    return (
        max(int(2 ** round(math.log2(_BEST_METRES / pixel_metres))), _BEST_PIXELS)
        if pixel_metres
        else _BEST_PIXELS
    )


def frame_side(view_side: float, pixel_metres: float | None, extent: Window) -> int:
    """For a view whose shorter side shows this many pixels. The analyst's zoom says how large objects are."""
    least, most = (view_side * factor for factor in _VIEWS_A_FRAME)
    wanted = min(max(least, min(best_side(pixel_metres), most)), max(extent.height, extent.width))
    return max(int(2 ** math.ceil(math.log2(wanted))), _SMALLEST_SIDE)


def frames_over(area: Window, side: int, extent: Window) -> Iterator[Window]:
    """The frames that `frame_at` gives for the positions in an area."""
    area = area.relative_to(extent)
    for row in _starts_between(area.row, area.row + area.height, side, extent.height):
        for column in _starts_between(area.column, area.column + area.width, side, extent.width):
            yield Window(extent.row + row, column, side, side)


def frame_at(position: Position, side: int, extent: Window) -> Window:
    """The frame in which a position is nearest the middle. It lies within the image if it fits there."""
    x, y = position
    row = extent.row + _nearest_start(y - extent.row, side, extent.height)
    return Window(row, _nearest_start(x, side, extent.width), side, side)


def distance(position: Position, frame: Window) -> float:
    """From a frame's middle, along the axis on which it is further."""
    x, y = position
    return max(abs(frame.column + frame.width / 2 - x), abs(frame.row + frame.height / 2 - y))


def _starts(side: int, length: int) -> list[int]:
    last = max(length - side, 0)
    return [*range(0, last, round(_STRIDE * side)), last]


def _nearest_start(place: float, side: int, length: int) -> int:
    return min(_starts(side, length), key=lambda start: abs(start + side / 2 - place))


def _starts_between(first: float, last: float, side: int, length: int) -> list[int]:
    low, high = (_nearest_start(place, side, length) for place in (first, last))
    return [start for start in _starts(side, length) if low <= start <= high]
