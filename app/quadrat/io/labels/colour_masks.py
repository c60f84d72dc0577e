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
_SHADE_LEVELS = 24
# In a mask with blends, a few of them look crisp by chance, so a class needs this many crisp pixels.
_LEAST_CRISP_AMONG_BLENDS = 32


def colour_values(bands: Array) -> Array:
    """From (3, ...) bytes to one value each. A grey is its level, so black is 0 as in any label raster."""
    red, green, blue = bands.astype(np.int32)
    are_equal = (red == green) & (green == blue)
    return np.asarray(np.where(are_equal, red, _GREYS + (red << 16 | green << 8 | blue)))


def value_of(colour: str) -> int:
    """Of a colour written as #rrggbb."""
    return int(colour_values(np.frombuffer(bytes.fromhex(colour[1:]), np.uint8)))


def colour_of(value: int) -> str:
    return f"#{value * 0x010101 if value < _GREYS else value - _GREYS:06x}"


def painted_values(
    path: Path, read: Callable[[Window], Array], whole: Window, listed: Collection[int]
) -> tuple[dict[int, int], int]:
    """The painted or `listed` value that each value stands for, and how many pixels are blends of two.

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
    # Blends show that the mask was smoothed or compressed, which also leaves shades of each colour.
    has_shades = len(painted) < len(totals) and max(painted) > _GREYS / 2
    meant = _without_shades(totals, crisp, listed) if has_shades else {value: value for value in painted}
    return meant, totals.total() - sum(totals[value] for value in meant)


def _without_shades(totals: Counter[int], crisp: Counter[int], listed: Collection[int]) -> dict[int, int]:
    """A colour that is near a listed or a commoner one stands for that one."""

    def levels(value: int) -> list[int]:
        return list(bytes.fromhex(colour_of(value)[1:]))

    classes, meant = [0, *listed], {}
    known = np.array([levels(value) for value in classes])
    for value, _ in totals.most_common():
        distances = np.abs(known - levels(value)).max(axis=1)
        if distances.min() <= _SHADE_LEVELS:
            meant[value] = classes[distances.argmin()]
        elif crisp[value] >= max(_LEAST_CRISP_AMONG_BLENDS, totals[value] / 4):
            meant[value] = value
            classes.append(value)
            known = np.vstack([known, levels(value)])
    return meant


def is_grey(value: int) -> bool:
    return value < _GREYS
