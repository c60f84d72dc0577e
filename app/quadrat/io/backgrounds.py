"""Which values of a class raster stand for no class, where the file does not say."""

import re
from collections.abc import Mapping

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.legends import Legend
from quadrat.io.rasters.nodata import Nodata

FILL_FROM = -999
"""This and lower values of a class raster are fill, such as -9999, whether declared or not."""
_BACKGROUND_WORDS = {
    "", "background", "bg", "nodata", "none", "unclassified", "unlabeled", "unlabelled", "未分类", "背景",
}  # fmt: skip
_NEARLY_ALL = 0.75


def is_fill(values: Array, nodata: float | None) -> Mask:
    """NaN, -9999 and their like, and whatever a masked array masks."""
    hidden, values = np.ma.getmaskarray(values), np.ma.getdata(values)
    if values.dtype.kind != "u":
        hidden = hidden | ~((values > np.float32(FILL_FROM)) & (values < np.float32(1e18)))
    return hidden if nodata is None else hidden | Nodata.of(values.dtype, nodata).matches(values)


def backgrounds(
    counts: Mapping[int, int], fill: int, nodata: float | None, legend: Legend, zero_is_class: bool | None
) -> set[int]:
    """`counts` has the pixels of each value, in all of the raster or a fair part, and `fill` the rest."""
    total, named = (
        fill + sum(counts.values()),
        {value for value, name in legend.names.items() if is_class_name(name)},
    )
    others = counts.keys() - {0, -1, 255, 65535}
    stands_apart = {
        -1: len(others) > 1 and min(others) > 0,
        255: len(others) > 1 and max(others) < 64,
        65535: True,
    }
    found = {
        value
        for value, is_apart in stands_apart.items()
        if value not in named and (is_apart or counts.get(value, 0) > _NEARLY_ALL * total)
    }
    if zero_is_class is None and 0 in legend.names:
        zero_is_class = 0 in named and nodata != 0
    elif zero_is_class is None:
        # Where something else is the background, 0 is a class, unless it is plainly the commoner background.
        void, zeros = sum(counts.get(value, 0) for value in found), counts.get(0, 0)
        is_rivalled = fill + void > zeros or (void > total / 100 and zeros < total / 2)
        zero_is_class = nodata != 0 and (nodata is not None or is_rivalled)
    return found if zero_is_class else found | {0}


def is_class_name(name: str) -> bool:
    return re.sub(r"[\W_]|^Unused \d+$", "", name).casefold() not in _BACKGROUND_WORDS
