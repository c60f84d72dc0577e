"""A DEM, radar or any other raster beside the imagery, on whatever grid it comes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import numpy as np
from affine import Affine

from quadrat.arrays import Array
from quadrat.io.grid import Grid, reproject_points
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.chunked_source import ChunkedSource
from quadrat.io.rasters.nodata import DEEP_FILL, Nodata, missing
from quadrat.io.rasters.projection import overlap
from quadrat.io.rasters.source import Placed, Source
from quadrat.io.rasters.units import Units, converted
from quadrat.io.rasters.warped_source import Warp, Warped
from quadrat.messages import Message, QuadratError
from quadrat.scene.footprints import bounds_on, window_around
from quadrat.scene.mask_layers import PixelPlace, Place
from quadrat.scene.masks import lies_elsewhere
from quadrat.scene.sampling import affordable_chunks, draw_pixels
from quadrat.scene.scene import Band, BandRole
from quadrat.scene.stack import size_mismatch
from quadrat.tiles import Window

SLOPE = "slope"
_ELEVATION = re.compile(
    r"(?<![a-z])(dem|dtm|dsm|dgm|mnt|alos|aw3d|glo.?[39]0|3dep|ned|dted|alt)(?![a-z])"
    r"|srtm|nasadem|fabdem|gdem|astgtm|copdem|elev|altitude|terrain|\.hgt$|高程",
    re.IGNORECASE,
)
_NOT_ELEVATION = re.compile(r"slope|aspect|shade|ndsm|chm|canopy|twi|tpi|palsar", re.IGNORECASE)
_CACHE_BYTES = 32 * 1024**2
_SAMPLED_PIXELS, _SAMPLED_BYTES = 4000, 8 * 1024**2
_MOST_CLASSES = 32
# A cell of a far finer layer is the mean of at least this many values a side.
_AVERAGED_SIDE = 4


def names_elevation(name: str) -> bool:
    return bool(_ELEVATION.search(name)) and not _NOT_ELEVATION.search(name)


class ExtraLayer:
    """It has a value everywhere: a gap takes the layer's median, so it never removes a pixel."""

    def __init__(self, file: BandFile, grid: Grid, is_elevation: bool) -> None:
        """Elevation brings its slope."""
        is_aligned = grid.same_pixels_as(file.grid)
        if not is_aligned and not (grid.is_georeferenced and file.grid.is_georeferenced):
            raise size_mismatch(file, grid)
        if not is_aligned and not overlap(grid, file.grid):
            raise lies_elsewhere(file.path)
        self.file, self.has_slope = file, is_elevation and len(file.bands) == 1
        self.holds_classes = not self.has_slope and _holds_classes(file)
        scale = (
            1
            if is_aligned or file.grid.transform is None
            else max(int(Warp(grid, file.grid).scale + 0.01), 1)
        )
        measured = _Measured(file, scale, self.has_slope, self.holds_classes)
        self._source: Source = (
            measured if is_aligned else Warped(measured, measured.grid, grid, bilinear=not self.holds_classes)
        )
        stem = file.path.stem
        names = (
            [stem]
            if len(file.bands) == 1
            else [f"{stem}: {band.name or at}" for at, band in enumerate(file.bands, 1)]
        )
        # Its values are read in their units, so a band that has any is marked as needing no conversion.
        self.bands = [
            Band(name, units=band.units and Units(), role=BandRole.EXTRA)
            for name, band in zip(names, file.bands, strict=True)
        ]
        if self.has_slope:
            self.bands.append(Band(f"{stem}: {SLOPE}", role=BandRole.EXTRA, channel=SLOPE))
        self._typical, self.gap_share = self._surveyed(grid)

    @property
    def notes(self) -> list[Message]:
        notes = []
        if self.has_slope:
            notes.append(
                Message("{name} is taken for elevation, and its slope is used too.", name=self.file.path.name)
            )
        if self.gap_share >= 0.01:
            notes.append(
                Message(
                    "{name} has no data in {share:.0%} of the scene. Its typical value stands in there.",
                    name=self.file.path.name,
                    share=self.gap_share,
                )
            )
        return notes

    def read(self, place: Place, bands: Sequence[int]) -> Array:
        """(bands, ...) values at a place. Where the layer has none, it gives the band's typical value."""
        values = self.observed(place, bands)
        typical = self._typical[list(bands)].reshape(-1, *[1] * len(place.shape))
        return np.where(np.isnan(values), typical, values)

    def observed(self, place: Place, bands: Sequence[int]) -> Array:
        """NaN in its gaps."""
        values = place.read(self._source, bands)
        if isinstance(self._source, Placed):
            values[:, ~self._source.covers(*place.positions)] = np.nan
        return values

    def close(self) -> None:
        self._source.close()

    def _surveyed(self, grid: Grid) -> tuple[Array, float]:
        reach = grid.window
        if isinstance(self._source, Placed):
            corners = np.array([0, grid.height - 1])[:, None], np.array([0, grid.width - 1])
            if not self._source.covers(*corners).all():
                reach = window_around(bounds_on(grid, self.file.grid)).grown(1).clipped(reach)
                reach = reach if reach.size else grid.window
        random = np.random.default_rng(0)
        for budget in (_SAMPLED_BYTES, 64 * _SAMPLED_BYTES):
            windows = affordable_chunks(self._source, reach, budget, random) or [reach]
            pixels = draw_pixels(windows, _SAMPLED_PIXELS * budget // _SAMPLED_BYTES, grid.width, random)
            values = self.observed(PixelPlace(*divmod(pixels, grid.width)), range(len(self.bands)))
            if (known := ~np.isnan(values)).any():
                typical = [
                    np.quantile(own[found], 0.5, method="lower") if found.any() else 0
                    for own, found in zip(values, known, strict=True)
                ]
                return np.array(typical, np.float32), 1 - known.any(
                    axis=0
                ).mean() * reach.size / grid.window.size
        raise QuadratError(
            "{path} has no data where the image lies. Choose a layer that covers it.", path=self.file.path
        )


class _Measured(ChunkedSource):
    """A file in its units, with NaN for no data, in cells of `scale` pixels a side; then its slope."""

    def __init__(self, file: BandFile, scale: int, has_slope: bool, holds_classes: bool) -> None:
        height, width = (ceil(side / scale) for side in file.grid.window[2:])
        transform = file.grid.transform and file.grid.transform @ Affine.scale(scale)
        self.grid = replace(file.grid, width=width, height=height, transform=transform)
        self._file, self._scale, self._has_slope, self._holds_classes = file, scale, has_slope, holds_classes
        shape = len(file.bands) + has_slope, height, width
        super().__init__(shape, np.dtype(np.float32), (256, 256), True, _CACHE_BYTES)

    def _decode(self, window: Window, bands: Sequence[int]) -> Array:
        if not self._has_slope:
            return self._cells(window)
        around = window.grown(1).clipped(self.grid.window)
        [heights] = self._cells(around)
        return np.stack([heights, _slope(heights, self.grid, around)])[:, *window.relative_to(around).slices]

    def _cells(self, window: Window) -> Array:
        file, scale = self._file, self._scale
        steps = (step for step in range(scale // _AVERAGED_SIDE, 0, -1) if scale % step == 0)
        step = next(steps, 1)
        own = Window(*(side * scale for side in window)).clipped(file.grid.window)
        stored = file.source.read(own, step, range(len(file.bands)))
        values = converted(stored, [band.units or Units() for band in file.bands])
        values[missing(stored, _nodata(file))] = np.nan
        if file.mask:
            values[:, file.mask.read(own, step, [0])[0] == 0] = np.nan
        if (side := scale // step) == 1:
            return values
        lacking = window.height * side - values.shape[1], window.width * side - values.shape[2]
        values = np.pad(values, ((0, 0), (0, lacking[0]), (0, lacking[1])), "edge")
        cells = values.reshape(-1, window.height, side, window.width, side)
        if self._holds_classes:
            return cells[:, :, side // 2, :, side // 2].copy()
        counts = (~np.isnan(cells)).sum(axis=(2, 4))
        return np.asarray(np.nansum(cells, axis=(2, 4)) / np.where(counts, counts, np.nan), np.float32)

    def close(self) -> None:
        super().close()
        for source in filter(None, (self._file.source, self._file.mask)):
            source.close()


def _nodata(file: BandFile) -> list[Nodata]:
    """No height, backscatter or index is exactly one of the usual fill values."""
    return [
        Nodata.of(file.source.dtype, band.nodata, DEEP_FILL, -32767, -32768, -99999) for band in file.bands
    ]


def _holds_classes(file: BandFile) -> bool:
    """Codes, such as soil types, of which no mean may be taken."""
    if file.source.dtype.kind == "f" or len(file.bands) > 1:
        return False
    random, whole = np.random.default_rng(0), file.grid.window
    windows = affordable_chunks(file.source, whole, _SAMPLED_BYTES, random) or [whole]
    pixels = draw_pixels(windows, _SAMPLED_PIXELS, whole.width, random)
    return len(np.unique(file.source.read_pixels(*divmod(pixels, whole.width), [0]))) <= _MOST_CLASSES


def _slope(heights: Array, grid: Grid, window: Window) -> Array:
    """In degrees, by Horn's (1981) method, for heights in metres."""
    from scipy import ndimage

    padded = np.pad(heights, 1, "reflect", reflect_type="odd")
    rises = [
        ndimage.sobel(padded, axis)[1:-1, 1:-1] / (8 * metres)
        for axis, metres in enumerate(_pixel_metres(grid, window))
    ]
    return np.asarray(np.degrees(np.arctan(np.hypot(*rises))), np.float32)


def _pixel_metres(grid: Grid, window: Window) -> list[float]:
    """Down and across, on the ground, in the middle of the window."""
    from pyproj import Geod

    x, y = grid.to_map(
        window.row + window.height / 2 + np.array([0, 1, 0]),
        window.column + window.width / 2 + np.array([0, 0, 1]),
    )
    if not (grid.crs and (grid.crs.is_geographic or grid.crs.is_projected)):
        return list(np.hypot(x[1:] - x[0], y[1:] - y[0]))
    x, y = reproject_points(x, y, grid.crs, "EPSG:4326")
    return list(Geod(ellps="WGS84").inv(x[[0, 0]], y[[0, 0]], x[1:], y[1:])[2])
