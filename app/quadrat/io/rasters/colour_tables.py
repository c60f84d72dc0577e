"""A band of indices into a colour table, such as a scanned or web-map orthophoto, read as its colours."""

from collections.abc import Callable, Sequence

import numpy as np
from rasterio.io import DatasetReader

from quadrat.arrays import Array
from quadrat.io.rasters.datasets import colour_entries
from quadrat.io.rasters.derived_sources import Derived
from quadrat.io.rasters.source import Source
from quadrat.tiles import Window

_GLIMPSE = 128
_FEW_CLASSES = 32


def picture_colours(dataset: DatasetReader, indices: Source) -> Array | None:
    """(4, entries) of red, green, blue and opacity, if the band is a picture stored with a colour table.

    None if its values mean something themselves: classes, quality flags, or a quantity with a colour ramp.
    """
    if dataset.count > 2 or indices.dtype.kind != "u" or not (entries := colour_entries(dataset)):
        return None
    table = np.zeros((256**indices.dtype.itemsize, 4), np.uint8)
    table[list(entries)] = list(entries.values())
    table[np.arange(len(table)) == dataset.nodata, 3] = 0
    whole = Window(0, 0, *indices.shape[1:])
    centres = [
        (whole.height * down // 4, whole.width * across // 4) for down in (1, 2, 3) for across in (1, 2, 3)
    ]
    blocks = [indices.read(Window(*at, 0, 0).grown(_GLIMPSE // 2).clipped(whole), 1, [0]) for at in centres]
    seen = np.concatenate([block.ravel() for block in blocks])
    seen = seen[table[seen, 3] > 0]
    used = np.unique(seen).tolist()
    if len(used) < 3 or (len(used) <= _FEW_CLASSES and np.mean(seen[1:] == seen[:-1]) > 0.5):
        return None
    if _is_ramp(table[used[0] : used[-1] + 1, :3]) or dataset.scales[0] != 1:
        return None
    return np.ascontiguousarray(table.T)


def _is_ramp(colours: Array) -> bool:
    """Along a ramp red, green and blue each rise or fall for many entries. A picture's palette zigzags."""
    directions = (np.sign(steps[steps != 0]) for steps in np.diff(colours.T.astype(int)))
    return bool(sum(np.count_nonzero(np.diff(each)) for each in directions) < len(colours) / 5)


def as_colours(indices: Source, colours: Array) -> Source:
    """Red, green and blue; and a fourth band of opacity, which is 0 where there is no data."""

    def make(read: Callable[[Sequence[int]], Array], bands: Sequence[int]) -> Array:
        values = colours[list(bands)].take(read([0])[0], axis=1)
        if indices.shape[0] > 1 and 3 in bands:
            values[list(bands).index(3)] *= read([1])[0] > 0
        return np.asarray(values)

    return Derived(indices, 4, np.dtype(np.uint8), make)
