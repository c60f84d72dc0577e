"""Tiles or flight lines as one file of bands."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.nodata import DEEP_FILL, Nodata, missing
from quadrat.io.rasters.source import Placed, Source, stepped
from quadrat.io.rasters.stacked_source import Stack
from quadrat.scene.footprints import bounds_on, part_of, shared_areas, window_around
from quadrat.scene.mask_layers import MaskLayer, PixelPlace, Place, WindowPlace, is_zero, without
from quadrat.scene.sampling import glanced_pixels
from quadrat.scene.stack import cloud_layers, on_grid, quality_layers
from quadrat.tiles import Window

_MOST_PROBES = 16
_SAMPLED_PIXELS, _PAIRED_PIXELS = 512, 64
# What a tile offers at a pixel. A clear pixel outranks any that is clouded, and then the fuller one wins.
_NOTHING, _FLAT_CLOUDED, _FLAT_CLEAR, _CLOUDED, _CLEAR = 0, 1, 2, 32, 64


class PlacedGranule:
    """The files of one footprint, on their part of the mosaic's grid."""

    def __init__(self, files: Sequence[BandFile], masks: Sequence[BandFile], grid: Grid) -> None:
        self.window = window_around(bounds_on(grid, files[0].grid)).clipped(grid.window)
        self._imagery, self._files, self._grid = files, [*files, *masks], part_of(grid, self.window)
        self.overlaps = False
        self._paired: dict[tuple[Window, tuple[int, ...]], Array] = {}

    @cached_property
    def stack(self) -> Stack:
        """Its quality files come last."""
        return Stack([on_grid(file.source, file, self._grid, may_warp=True) for file in self._files])

    @cached_property
    def _limits(self) -> tuple[list[MaskLayer], list[MaskLayer]]:
        """What says that there is no data, and what says that there is cloud."""
        gaps = [
            MaskLayer(on_grid(file.mask, file, self._grid, may_warp=True), 0, is_zero)
            for file in self._files
            if file.mask
        ]
        clouds = cloud_layers(self._files, self._grid)
        for at, band in enumerate(band for file in self._files for band in file.bands):
            if band.codes:
                fill, cloud = quality_layers(self.stack, at, band)
                gaps.append(fill)
                clouds.append(cloud)
        return gaps, clouds

    @cached_property
    def _probes(self) -> dict[int, Nodata]:
        """The bands by which overlapping tiles are compared. Transparency is the last."""
        bands = [(file, band) for file in self._imagery for band in file.bands]
        good = [at for at, (_, band) in enumerate(bands) if not band.bad] or [0]
        chosen = sorted({*good[:: len(good) // _MOST_PROBES + 1], good[-1]})
        return {at: Nodata.of(bands[at][0].source.dtype, bands[at][1].nodata) for at in chosen}

    def covers(self, place: Place) -> Mask:
        """Which pixels of a place lie within all of the granule's files."""
        inside = np.ones(place.shape, bool)
        for source in self.stack.sources:
            if isinstance(source, Placed):
                inside &= source.covers(*place.positions)
        return inside

    def ranks(self, place: Place) -> Array:
        """How good the granule's view of each pixel is. Where granules overlap, the highest rank is used."""
        gaps, clouds = self._limits
        with_data = without(self.covers(place), gaps, place)
        is_clear = without(with_data.copy(), clouds, place)
        ranks = np.uint8(_CLOUDED) + np.uint8(_CLEAR - _CLOUDED) * is_clear
        if self.overlaps:
            # Band by band in memory, since NumPy is many times slower across the bands of a pixel.
            values = np.ascontiguousarray(place.read(self.stack, list(self._probes)))
            present = (~missing(values, list(self._probes.values()))).sum(axis=0, dtype=np.uint8)
            # A collar that no file declares holds one value in every band; in a single band, 0 or less.
            is_flat = (values == values[0]).all(axis=0) if len(values) > 1 else values[0] <= 0
            if self._files[0].alpha is not None:
                is_flat |= values[-1] == 0
            ranks += present
            ranks[is_flat] = np.where(is_clear[is_flat], _FLAT_CLEAR, _FLAT_CLOUDED)
            with_data &= present > 0
        return np.asarray(ranks * with_data, np.uint8)

    @property
    def highest_rank(self) -> int:
        return _CLEAR + len(self._probes) * self.overlaps

    def sample(self, bands: Sequence[int]) -> Array:
        """(pixels, bands) of clear ground. A band that is missing at most of them is NaN throughout."""
        values = self._clear_values(*glanced_pixels(self.stack, _SAMPLED_PIXELS), bands)
        values = values[~np.isnan(values).all(axis=1)]
        is_empty = np.isnan(values).sum(axis=0) > len(values) / 2
        values[:, is_empty] = np.nan
        return values.compress(~np.isnan(values[:, ~is_empty]).any(axis=1) & ~is_empty.all(), axis=0)

    def pairs_with(self, other: "PlacedGranule", bands: Sequence[int]) -> tuple[Array, Array]:
        """The (pixels, bands) of both, where they overlap or along the edge at which they touch."""
        near = other.window.clipped(self.window)
        near = near if near.size else other.window.clipped(self.window.grown(1))
        if not near.size:
            return np.empty((0, len(bands))), np.empty((0, len(bands)))
        ours, theirs = self._values_near(near, bands), other._values_near(near, bands)
        in_both = ~np.isnan(ours + theirs).all(axis=1)
        return ours[in_both], theirs[in_both]

    def _values_near(self, near: Window, bands: Sequence[int]) -> Array:
        """At a few pixels of a window of the mosaic, or at the granule's own that are nearest to them.

        They are kept, since each date of a series is compared with several others at the same pixels.
        """
        if (key := (near, tuple(bands))) not in self._paired:
            pixels = np.random.default_rng(0).integers(near.size, size=min(near.size, _PAIRED_PIXELS))
            top, left, height, width = self.window
            rows = (pixels // near.width + near.row - top).clip(0, height - 1)
            columns = (pixels % near.width + near.column - left).clip(0, width - 1)
            self._paired[key] = self._clear_values(rows, columns, bands)
        return self._paired[key]

    def distance_to(self, other: "PlacedGranule") -> float:
        """Between their centres, in pixels."""
        centres = [
            (row + height / 2, column + width / 2)
            for row, column, height, width in (self.window, other.window)
        ]
        return math.dist(*centres)

    def _clear_values(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        """(pixels, bands), with NaN for cloud, for no data and for what may be an undeclared collar."""
        place, described = PixelPlace(rows, columns), [band for file in self._files for band in file.bands]
        stored = place.read(self.stack, bands)
        nodata = [Nodata.of(stored.dtype, described[at].nodata)._replace(floor=DEEP_FILL) for at in bands]
        is_flat = (stored == stored[0]).all(axis=0) if len(stored) > 1 else stored[0] == 0
        is_clear = without(self.covers(place) & ~is_flat, [*self._limits[0], *self._limits[1]], place)
        is_known = is_clear & ~missing(stored, nodata) & ~np.array([[described[at].bad] for at in bands])
        return np.where(is_known, stored, np.nan).astype(np.float32).T

    def close(self) -> None:
        for file in self._files:
            for source in filter(None, (file.source, file.mask, file.clouds)):
                source.close()


Part = tuple[PlacedGranule, Place, tuple[slice, slice] | tuple[Array]]
"""A tile, some of its pixels, and where they stand among those that were asked for."""


class _Tiled(Source):
    def __init__(
        self, tiles: Sequence[PlacedGranule], grid: Grid, count: int, dtype: np.dtype[np.generic]
    ) -> None:
        self._tiles = tiles
        windows = np.array([tile.window for tile in tiles])
        self._bounds = np.c_[windows[:, :2], windows[:, :2] + windows[:, 2:]]
        self.shape, self.dtype = (count, grid.height, grid.width), dtype
        first = tiles[0].stack
        self.chunk, self.is_compressed = first.chunk or first.shape[1:], first.is_compressed

    def _parts(self, place: Place) -> Iterator[Part]:
        rows, columns = place.positions
        if not rows.size:
            return
        asked = np.array([rows.min(), columns.min(), rows.max() + 1, columns.max() + 1])
        for number in np.flatnonzero(shared_areas(asked, self._bounds)).tolist():
            tile, (top, left, bottom, right) = self._tiles[number], self._bounds[number]
            if isinstance(place, WindowPlace):
                rows, columns = stepped(place.window, place.step)
                down = slice(*np.searchsorted(rows, (top, bottom)))
                across = slice(*np.searchsorted(columns, (left, right)))
                rows, columns = rows[down] - top, columns[across] - left
                if len(rows) and len(columns):
                    corner = int(rows[0]), int(columns[0])
                    own = Window(*corner, int(rows[-1]) - corner[0] + 1, int(columns[-1]) - corner[1] + 1)
                    yield tile, WindowPlace(own, place.step), (down, across)
            else:
                found = np.flatnonzero(
                    (rows >= top) & (rows < bottom) & (columns >= left) & (columns < right)
                )
                if len(found):
                    yield tile, PixelPlace(rows[found] - top, columns[found] - left), (found,)

    def close(self) -> None:
        for tile in self._tiles:
            tile.close()


class _Values(_Tiled):
    """Each pixel is whole from the best tile there, and of equals the first."""

    blank = 0.0

    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        return self._read(WindowPlace(window, step), bands)

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        return self._read(PixelPlace(rows, columns), bands)

    def _read(self, place: Place, bands: Sequence[int]) -> Array:
        out = np.full((len(bands), *place.shape), self.blank, self.dtype)
        best = np.zeros(place.shape, np.uint8)
        for tile, own, where in self._parts(place):
            if best[where].min() >= tile.highest_rank:
                continue
            ranks = tile.ranks(own) if tile.overlaps else tile.covers(own).astype(np.uint8)
            if (wins := ranks > best[where]).any():
                values = own.read(tile.stack, bands)
                out[:, *where] = values if wins.all() else np.where(wins, values, out[:, *where])
                best[where] = np.maximum(best[where], ranks)
        return out


class _Verdict(_Tiled):
    """One band that is 1 where the best tile's rank passes a test."""

    def __init__(self, tiles: Sequence[PlacedGranule], grid: Grid, test: Callable[[Array], Mask]) -> None:
        super().__init__(tiles, grid, 1, np.dtype(np.uint8))
        self._test = test

    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        return self._read(WindowPlace(window, step))

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        return self._read(PixelPlace(rows, columns))

    def _read(self, place: Place) -> Array:
        best = np.zeros(place.shape, np.uint8)
        for tile, own, where in self._parts(place):
            if best[where].min() < tile.highest_rank:
                best[where] = np.maximum(best[where], tile.ranks(own))
        return self._test(best)[None].astype(np.uint8)


def mosaic_of(granules: Sequence[tuple[Sequence[BandFile], Sequence[BandFile]]], grid: Grid) -> BandFile:
    """Each granule is the band files and the quality files of one footprint, all in the same units."""
    tiles = [PlacedGranule(files, masks, grid) for files, masks in granules]
    bounds = np.array([(*tile.window[:2], *np.add(tile.window[:2], tile.window[2:])) for tile in tiles])
    for tile, own in zip(tiles, bounds, strict=True):
        tile.overlaps = int(np.count_nonzero(shared_areas(own, bounds))) > 1
    bands = tuple(band for file in granules[0][0] for band in file.bands)
    dtype = np.result_type(*{file.source.dtype for files, _ in granules for file in files})
    values = _Values(tiles, grid, len(bands), dtype)
    # Where no tile reaches, so that it is no evidence of what the bands hold.
    values.blank = np.nan if dtype.kind == "f" else next(iter(Nodata.of(dtype, bands[0].nodata).values), 0)
    files = [file for own, masks in granules for file in (*own, *masks)]
    codes = [file.bands[0].codes for _, masks in granules for file in masks]
    has_clouds = any(file.clouds for file in files) or any(
        each and (each.values or each.bits) for each in codes
    )
    return replace(
        files[0],
        grid=grid,
        source=values,
        bands=bands,
        files=tuple(path for file in files for path in file.files),
        mask=_Verdict(tiles, grid, lambda ranks: ranks > _NOTHING),
        clouds=_Verdict(tiles, grid, _is_clouded) if has_clouds else None,
    )


def _is_clouded(ranks: Array) -> Mask:
    return np.asarray((ranks == _FLAT_CLOUDED) | ((ranks >= _CLOUDED) & (ranks < _CLEAR)))
