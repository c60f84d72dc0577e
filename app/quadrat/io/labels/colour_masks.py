"""A picture in which each class is painted in its own colour, read as a raster of class values."""

from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.messages import QuadratError
from quadrat.tiles import Window

_GREYS = 256
_TILE = 512
_MOST_COLOURS = 20_000
# Of a colour that was painted, at least this share lies in solid patches, in lines or in single dots.
_LEAST_CRISP_SHARE = 0.1


def colour_values(bands: Array) -> Array:
    """From (3, ...) bytes to one value each. A grey is its level, so black is 0 as in any label raster."""
    red, green, blue = bands.astype(np.int32)
    is_grey = (red == green) & (green == blue)
    return np.asarray(np.where(is_grey, red, _GREYS + (red << 16 | green << 8 | blue)))


def value_of(colour: str) -> int:
    """Of a colour written as #rrggbb."""
    return int(colour_values(np.frombuffer(bytes.fromhex(colour[1:]), np.uint8)))


def colour_of(value: int) -> str:
    return f"#{value * 0x010101 if value < _GREYS else value - _GREYS:06x}"


def painted_values(
    path: Path, read: Callable[[Window], Array], whole: Window, listed: Collection[int]
) -> tuple[set[int], int]:
    """The values that were painted or are `listed`, and how many pixels are blends that smoothing left.

    `read` gives a masked array of `colour_values`.
    """
    totals: Counter[int] = Counter()
    crisp: Counter[int] = Counter()
    for tile in whole.tiles(_TILE, _TILE):
        values = np.ma.filled(read(tile), -1)
        around = np.pad(values, 1, mode="reflect")
        left, right, above, below = around[1:-1, :-2], around[1:-1, 2:], around[:-2, 1:-1], around[2:, 1:-1]
        is_solid = (values == right) & (values == below) & (values == around[2:, 2:])
        for counter, chosen in (
            (totals, values),
            (crisp, values[is_solid | (left == right) & (above == below)]),
        ):
            found, counts = np.unique(chosen, return_counts=True)
            counter.update(dict(zip(found.tolist(), counts.tolist(), strict=True)))
        if len(totals) > _MOST_COLOURS:
            break
    del totals[-1]
    painted = {
        value for value in totals if value in listed or crisp[value] >= _LEAST_CRISP_SHARE * totals[value]
    }
    if len(totals) > _MOST_COLOURS or 2 * sum(totals[value] for value in painted) < totals.total():
        raise QuadratError(
            "{path} has too many colours for a mask of classes. Choose the mask and not the photograph, "
            "saved as a PNG with one flat colour for each class.",
            path=path,
        )
    return painted, totals.total() - sum(totals[value] for value in painted)


def is_grey(value: int) -> bool:
    return value < _GREYS
