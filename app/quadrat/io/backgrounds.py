"""Decides which values of a class raster stand for no class, for labels, references and maps alike.

docs/labels.md gives the rules in outline. Where they leave the meaning of 0 open, the analyst is asked.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.rasters.nodata import Nodata
from quadrat.messages import Message, QuadratError

FILL_FROM = -999
"""This and lower values of a class raster are fill, such as -9999, whether declared or not."""

# The names for no class, each with whether it means that for any value. The others mean it only for a
# background value such as 0, since analysts also train a real class that they call "Background".
_NO_CLASS_NAMES = {
    **dict.fromkeys(("unclassified", "unlabeled", "unlabelled", "nodata", "masked", "maskedpixels"), True),
    **dict.fromkeys(("", "background", "bg", "none", "void", "ignore"), False),
    "未分类": True,
    "背景": False,
}
_USUAL_BACKGROUNDS = (-1, 255, 65535)
_NEARLY_ALL = 0.75
_OVERWHELMING = 0.9


class ZeroInDoubt(QuadratError):
    """A raster does not show whether its 0 is a class: offer both readings."""

    @property
    def path(self) -> Path:
        return cast(Path, self.arguments["path"])

    @property
    def share(self) -> float:
        """Of the raster's pixels, those that are 0."""
        return cast(float, self.arguments["share"])


@dataclass(frozen=True)
class ValueCounts:
    """What a class raster holds, in all of it or in a fair sample."""

    path: Path
    counts: Mapping[int, int]
    """The pixels of each value, without the fill."""
    fill: int = 0
    """The pixels that are declared nodata, NaN, -9999 or masked."""
    nodata: float | None = None
    names: Mapping[int, str] = field(default_factory=dict)
    """From the raster's legend."""

    @property
    def total(self) -> int:
        return self.fill + sum(self.counts.values())


@dataclass(frozen=True)
class AsMap:
    """The raster gives a class to all of its ground."""

    zeros: Mask
    """(rows, columns): where it holds 0, on every n-th row and column."""


@dataclass(frozen=True)
class AsLabels:
    """The raster holds training labels or a reference, and may leave most of its ground unlabelled."""

    map_zero_share: float = 0
    """For a reference, the share of the map that is the map's own class 0."""
    assumed: bool | None = None
    """Whether 0 is a class where the evidence does not tell. None asks."""


def is_no_class(name: str, value: int | None = None) -> bool:
    """Whether a legend's name means that there is no class. Give `value` if it is a raster's."""
    for_any_value = _NO_CLASS_NAMES.get(re.sub(r"[\W_]|^Unused \d+$", "", name).casefold())
    return for_any_value is not None and (for_any_value or value in (0, *_USUAL_BACKGROUNDS))


def is_fill(values: Array, nodata: float | None) -> Mask:
    """NaN, -9999 and their like, and whatever a masked array masks."""
    hidden, values = np.ma.getmaskarray(values), np.ma.getdata(values)
    if values.dtype.kind != "u":
        hidden = hidden | ~((values > np.float32(FILL_FROM)) & (values < np.float32(1e18)))
    return hidden if nodata is None else hidden | Nodata.of(values.dtype, nodata).matches(values)


def backgrounds(raster: ValueCounts, use: AsMap | AsLabels, zero_is_class: bool | None = None) -> set[int]:
    """The values that stand for no class. `zero_is_class` is the analyst's word, which is final.

    Raises `ZeroInDoubt` if the raster holds 0 and both readings of it remain.
    """
    found = _backgrounds_beside_zero(raster)
    if zero_is_class is None:
        zero_is_class = _zero_is_class(raster, use, found)
    if zero_is_class is None and isinstance(use, AsLabels):
        zero_is_class = use.assumed
    if zero_is_class is None:
        raise ZeroInDoubt(
            "{path} is {share:.0%} zeros, and does not show whether 0 is a class or marks ground that has "
            "none. Say which, with --zero-is-class or --zero-is-background.",
            path=raster.path,
            share=raster.counts[0] / raster.total,
        )
    return found if zero_is_class else found | {0}


def set_aside_notes(counts: Mapping[int, int]) -> list[Message]:
    """Tells how many pixels of each value were taken for background."""
    return [
        Message("Pixels of the value {value}, taken for background: {count:,}.", value=value, count=count)
        for value, count in counts.items()
        if count
    ]


def _backgrounds_beside_zero(raster: ValueCounts) -> set[int]:
    counts, names = raster.counts, raster.names
    found = {value for value, name in names.items() if value and is_no_class(name, value)}
    if len(counts) == 2 and 0 in counts and max(counts) > 0 and raster.nodata != 0:
        # This is a mask of 0 and 255, or of 0 and 65535, however much of it is set.
        return found
    others = counts.keys() - {0, *_USUAL_BACKGROUNDS}
    stands_apart = {
        -1: len(others) > 1 and min(others) > 0,
        255: len(others) > 1 and max(others) < 64,
        65535: True,
    }
    return found | {
        value
        for value, is_apart in stands_apart.items()
        if value not in names and (is_apart or counts.get(value, 0) > _NEARLY_ALL * raster.total)
    }


def _zero_is_class(raster: ValueCounts, use: AsMap | AsLabels, others_set_aside: set[int]) -> bool | None:
    """None if the evidence allows both readings."""
    if raster.nodata == 0:
        return False
    zeros, total = raster.counts.get(0, 0), raster.total
    unmarked = raster.fill + sum(raster.counts.get(value, 0) for value in others_set_aside)
    classes = len(raster.counts.keys() - others_set_aside - {0})
    is_whole_map = isinstance(use, AsMap) or use.map_zero_share > 0
    if (name := raster.names.get(0)) is not None:
        # The "Background" of a mask that is scored is its second class: without it, no error could show.
        is_rest_of_mask = is_whole_map and classes < 2 and not is_no_class(name)
        return is_rest_of_mask or not is_no_class(name, 0)
    if not zeros:
        return raster.nodata is not None or unmarked > 0
    if isinstance(use, AsMap):
        return True if classes < 2 or unmarked > total / 100 else _is_more_than_collar(use.zeros)
    # Zeros that dwarf two other classes together look like the empty ground between a few labels.
    dwarfs_the_rest = classes > 1 and zeros > _OVERWHELMING * (total - unmarked)
    if is_whole_map:
        return None if dwarfs_the_rest and use.map_zero_share < 0.5 else True
    if raster.nodata is not None or unmarked > zeros or unmarked - raster.fill > total / 100:
        if zeros < total / 2 and not dwarfs_the_rest:
            return True
        if raster.nodata is not None and classes:
            return None
    return None if classes == 1 else False


def _is_more_than_collar(zeros: Mask) -> bool | None:
    """Whether a map's zeros are a class, by where they lie. None if they are both a collar and patches."""
    from scipy import ndimage

    if min(zeros.shape) < 3:
        return True
    footprint = ndimage.binary_fill_holes(~zeros, np.ones((3, 3)))
    outer, inner = np.count_nonzero(~footprint), np.count_nonzero(zeros & footprint)
    sizes = np.bincount(ndimage.label(footprint, np.ones((3, 3)))[0].ravel())[1:]
    if not outer or not len(sizes) or sizes.max() < 0.99 * sizes.sum():
        return True
    rim = np.concatenate([footprint[0], footprint[-1], footprint[:, 0], footprint[:, -1]])
    is_stripe = any((footprint.all(axis) == footprint.any(axis)).all() for axis in (0, 1))
    if is_stripe:
        # A band along one side is a collar only if it is narrow.
        is_straight = outer < zeros.size / 10
    else:
        is_straight = _pixels_in_hull(footprint) - sizes.sum() < outer / 10
    if inner > outer / 100:
        return None if is_straight and outer > zeros.size / 100 else True
    # A scene's footprint has straight sides, and a district's lies clear of nearly all of the raster's edge.
    return not (is_straight or rim.mean() < 1 - _NEARLY_ALL)


def _pixels_in_hull(mask: Mask) -> int:
    """How many pixels have their centres in the convex hull of the mask's, by Pick's theorem."""
    import shapely

    rows = np.flatnonzero(mask.any(axis=1))
    ends = np.r_[mask[rows].argmax(axis=1), mask.shape[1] - 1 - mask[rows, ::-1].argmax(axis=1)]
    hull = shapely.multipoints(np.column_stack([ends, np.tile(rows, 2)])).convex_hull
    corners = shapely.get_coordinates(hull).astype(int)
    on_border = np.gcd(*(corners - np.roll(corners, 1, axis=0)).T).sum()
    return int(hull.area + on_border / 2 + 1)
