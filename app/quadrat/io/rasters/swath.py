"""A swath, stored as the sensor scanned it, seen on a map grid by nearest neighbour."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
from affine import Affine
from rasterio.crs import CRS

from quadrat.arrays import Array, PixelIndices
from quadrat.io.grid import Grid, near_meridian
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.source import ArraySource, Source, stepped
from quadrat.messages import Message, QuadratError
from quadrat.tiles import Window

_MOST_GROWTH = 16
# In steps between neighbours: a cell further than this from every centre lies beside the swath.
_REACH = 0.75


class Lookup(NamedTuple):
    grid: Grid
    pixels: PixelIndices
    """For each cell of the grid, the flat index of the swath's pixel there; -1 for none."""


class _LookedUp(Source):
    def __init__(self, stored: Source, pixels: PixelIndices, blank: float) -> None:
        self._stored, self._pixels, self._blank = stored, pixels, blank
        self.shape, self.dtype = (stored.shape[0], pixels.shape[0], pixels.shape[1]), stored.dtype
        self.chunk, self.is_compressed = (128, 128), stored.is_compressed

    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        rows, columns = stepped(window, step)
        return self.read_pixels(rows[:, None], columns, bands)

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        pixels = self._pixels[rows, columns]
        out = np.full((*pixels.shape, len(bands)), self._blank, self.dtype)
        if (found := pixels >= 0).any():
            places = divmod(pixels[found].astype(np.int64), self._stored.shape[2])
            out[found] = self._stored.read_pixels(*places, bands).T
        return np.moveaxis(out, -1, 0)

    def close(self) -> None:
        self._stored.close()


def on_map(swath: BandFile, lookup: Lookup) -> BandFile:
    blank = np.nan if swath.source.dtype.kind == "f" else swath.bands[0].nodata or 0
    covered = ArraySource((lookup.pixels >= 0)[None].view(np.uint8))
    note = Message("{name} is a swath, and is put on a map grid by nearest neighbour.", name=swath.path.name)
    return replace(
        swath,
        grid=lookup.grid,
        source=_LookedUp(swath.source, lookup.pixels, blank),
        mask=_LookedUp(swath.mask, lookup.pixels, 0) if swath.mask else covered,
        clouds=swath.clouds and _LookedUp(swath.clouds, lookup.pixels, 0),
        notes=(*swath.notes, note),
    )


def nearest_lookup(path: Path, latitudes: Array, longitudes: Array) -> Lookup:
    """From the place of each pixel's centre. The cells are in degrees, and square on the ground."""
    from scipy.spatial import KDTree

    known = (abs(latitudes) <= 90) & (abs(longitudes) <= 360)
    if min(known.shape) < 2 or not known.any():
        raise _unplaced(path)
    longitudes = near_meridian(longitudes.astype(float), float(longitudes[known][known.sum() // 2]))
    narrowing = float(np.cos(np.radians(np.median(latitudes[known]))))
    places = np.where(known, [longitudes * narrowing, latitudes], np.nan)
    steps = [np.hypot(*np.gradient(places, axis=axis)) for axis in (1, 2)]
    size = min(float(np.nanmedian(step)) for step in steps)
    points = places[:, known].T
    (west, south), (east, north) = points.min(axis=0) - size / 2, points.max(axis=0) + size / 2
    if not 0 < (east - west) * (north - south) < _MOST_GROWTH * known.size * size**2:
        raise _unplaced(path)
    width, height = ceil((east - west) / size - 0.01), ceil((north - south) / size - 0.01)
    # Pixels grow towards the edge of a wide swath.
    reach = np.append(np.nan_to_num(np.fmax(*steps)[known], nan=size) * _REACH, 0)
    tree, indices = KDTree(points, balanced_tree=False), np.append(np.flatnonzero(known), -1)
    pixels, across = np.empty((height, width), np.int32), west + (np.arange(width) + 0.5) * size
    for row, line in enumerate(pixels):
        cells = np.c_[across, np.full(width, north - (row + 0.5) * size)]
        distances, nearest = tree.query(cells, distance_upper_bound=8 * size)
        line[:] = np.where(distances <= reach[nearest], indices[nearest], -1)
    transform = Affine(size / narrowing, 0, west / narrowing, 0, -size, north)
    return Lookup(Grid(width, height, transform, CRS.from_epsg(4326)), pixels)


def _unplaced(path: Path) -> QuadratError:
    return QuadratError(
        "{path} is a swath whose latitudes and longitudes do not make a map. Choose the product that its "
        "provider has put on a grid.",
        path=path,
    )
