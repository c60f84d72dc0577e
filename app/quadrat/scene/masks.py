"""The analyst's masks and area of interest, from rasters and vectors on any grid."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from affine import Affine

from quadrat.arrays import Array, Mask
from quadrat.io.geometry import read_features
from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.band_metadata import FileBand
from quadrat.io.rasters.chunked_source import ChunkedSource
from quadrat.io.rasters.mask_codes import NOT_ZERO, MaskCodes
from quadrat.io.rasters.projection import overlap, project_mesh
from quadrat.io.rasters.resampled_source import Resampled, scale_and_shift
from quadrat.io.rasters.source import Source, stepped
from quadrat.io.sensors.registry import cloud_flags
from quadrat.messages import QuadratError
from quadrat.scene.mask_layers import MaskLayer, WindowPlace, is_zero
from quadrat.scene.resampling import coarsening
from quadrat.scene.spec import SceneSpec
from quadrat.scene.stack import size_mismatch
from quadrat.tiles import Window

MASK_CACHE_BYTES = 32 * 1024**2
_BLOCK = (512, 1024)


class ShapeSource(ChunkedSource):
    """1 where a pixel's centre lies in a polygon. Chunks are fixed, so every pixel has one answer."""

    def __init__(self, polygons: Array, grid: Grid) -> None:
        import shapely

        super().__init__((1, grid.height, grid.width), np.dtype(np.uint8), _BLOCK, False, MASK_CACHE_BYTES)
        self._polygons, self._bounds = polygons, shapely.bounds(polygons)
        # To a hundredth of a pixel, so that saving the file again in another format changes nothing.
        self.corners = np.sort(np.rint(shapely.get_coordinates(polygons) * 100).astype("<i8") @ (1, 2**32))

    @property
    def extent(self) -> Window:
        limit = max(self.shape)
        left, top = np.floor(self._bounds[:, :2].min(axis=0).clip(0, limit)).astype(int).tolist()
        right, bottom = np.ceil(self._bounds[:, 2:].max(axis=0).clip(0, limit)).astype(int).tolist()
        return Window(top, left, bottom - top, right - left).clipped(Window(0, 0, *self.shape[1:]))

    def _decode(self, window: Window, bands: Sequence[int]) -> Array:
        import shapely
        from rasterio.features import rasterize

        box = (
            window.column - 1,
            window.row - 1,
            window.column + window.width + 1,
            window.row + window.height + 1,
        )
        near = (self._bounds[:, :2] < box[2:]).all(axis=1) & (self._bounds[:, 2:] > box[:2]).all(axis=1)
        pieces = _polygons_in(shapely.intersection(self._polygons[near], shapely.box(*box)))
        out = np.zeros((1, window.height, window.width), np.uint8)
        if len(pieces):
            rasterize(pieces, out=out[0], transform=Affine.translation(window.column, window.row))
        return out


class _Reprojected(ChunkedSource):
    """A mask's verdict at the centre of each pixel of a grid in another CRS or at another angle."""

    def __init__(self, file: BandFile, test: Callable[[Array], Mask], grid: Grid) -> None:
        super().__init__((1, grid.height, grid.width), np.dtype(np.uint8), _BLOCK, False, MASK_CACHE_BYTES)
        self._layer, self._test, self._grid = file, test, grid

    def _decode(self, window: Window, bands: Sequence[int]) -> Array:
        own_rows, own_columns = stepped(window, 1)
        rows, columns, inside = project_mesh(self._grid, own_rows + 0.5, own_columns + 0.5, self._layer.grid)
        out = np.zeros((1, window.height, window.width), np.uint8)
        out[0, inside] = self._test(self._layer.source.read_pixels(rows, columns, [0])[0])
        return out

    def close(self) -> None:
        super().close()
        self._layer.source.close()


def mask_layer(path: Path, file: BandFile | None, codes: MaskCodes | None, grid: Grid) -> MaskLayer:
    """`file` is None for polygons. A raster without `codes` hides where it is not 0."""
    if file is None:
        return MaskLayer(_shapes_of(path, grid), 0, NOT_ZERO.is_cloud)
    if flags := cloud_flags(file):
        file, codes = replace(file, source=flags, bands=(FileBand(),)), None
    if len(file.bands) > 1:
        raise QuadratError(
            "{path} has {count} bands, and a mask has one. If it is the image itself, choose its mask band; "
            "if not, save that band as a file.",
            path=path,
            count=len(file.bands),
        )
    test: Callable[[Array], Mask] = partial((codes or NOT_ZERO).is_cloud, nodata=file.bands[0].nodata)
    source: Source
    if grid.same_pixels_as(file.grid):
        return MaskLayer(file.source, 0, test)
    if not (grid.is_georeferenced and file.grid.is_georeferenced):
        raise size_mismatch(file, grid)
    if not overlap(grid, file.grid):
        raise lies_elsewhere(path)
    if between := scale_and_shift(grid, file.grid):
        source = Resampled(file.source, grid.height, grid.width, between)
    else:
        source, test = _Reprojected(file, test, grid), NOT_ZERO.is_cloud
    return MaskLayer(source, 0, test)


def area_layers(spec: SceneSpec, grid: Grid) -> tuple[list[MaskLayer], Window]:
    """What lies outside the area of interest, and the window that holds the rest."""
    sources = [_shapes_of(spec.area_file, grid)] if spec.area_file else []
    if spec.area_outline:
        import shapely

        usable = len(spec.area_outline) >= 3 and np.isfinite(spec.area_outline).all()
        # It was drawn on the grid that is worked on, which may be coarser than the files'.
        corners = np.multiply(spec.area_outline, coarsening(grid, spec.pixel_size))
        polygons = _polygons_in([shapely.Polygon(corners)] if usable else [])
        if not len(polygons):
            raise QuadratError(
                "The area of interest encloses nothing. Draw it again, with three corners or more."
            )
        sources.append(ShapeSource(polygons, grid))
    extent = grid.window
    for source in sources:
        extent = extent.clipped(source.extent)
    return [MaskLayer(source, 0, is_zero) for source in sources], extent


def content_digest(mask: MaskLayer) -> str:
    """The same for as long as the cover hides the same pixels."""
    source, digest = mask.source, hashlib.sha256(b"area" if mask.test is is_zero else b"mask")
    if isinstance(source, ShapeSource):
        digest.update(source.corners.tobytes())
    else:
        for window in Window(0, 0, *source.shape[1:]).tiles(*_BLOCK):
            digest.update(np.packbits(mask.hides(WindowPlace(window))).tobytes())
    return digest.hexdigest()


def _shapes_of(path: Path, grid: Grid) -> ShapeSource:
    import shapely

    polygons = _polygons_in(read_features(path, grid).geometries)
    if not len(polygons):
        raise QuadratError(
            "{path} holds no polygons, so it marks no area. Choose a polygon layer.", path=path
        )
    if not shapely.intersects(polygons, shapely.box(0, 0, grid.width, grid.height)).any():
        raise lies_elsewhere(path)
    return ShapeSource(polygons, grid)


def _polygons_in(geometries: Any) -> Array:
    import shapely

    # Twice, since mending a polygon may give a collection that holds a multipolygon.
    parts: Array = shapely.get_parts(
        shapely.get_parts(shapely.make_valid(np.array(geometries, dtype=object)))
    )
    return parts.compress(shapely.area(parts) > 0)


class LiesElsewhere(QuadratError):
    """For one image of a collection, a mask or an area that misses it is no mistake."""


def lies_elsewhere(path: Path) -> QuadratError:
    return LiesElsewhere(
        "{path} lies wholly outside the image. Check its place and its coordinate system.",
        path=path,
    )
