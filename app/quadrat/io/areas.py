"""How much ground a pixel covers, whatever the CRS."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from quadrat.arrays import Array, ClassCodes, PixelIndices
from quadrat.io.collection_grid import CollectionGrid
from quadrat.io.grid import Grid
from quadrat.tiles import Window

SQUARE_METRES_A_HECTARE = 10_000
_SMALLEST_MAP_IN_HECTARES = 10
_NODES = 65
_STRAIGHT_METRES = 500
# UTM and national grids stay inside this, and keep the round figures of a GIS. Web Mercator never does.
_TOLERATED_DISTORTION = 0.006
_SAME_PIXEL_SIZE = 1.1


class PixelAreas:
    """Hectares, measured on the ellipsoid where the projection distorts them; with no CRS, 1 a pixel."""

    def __init__(self, grid: Grid) -> None:
        self._width = grid.width
        self._rows, self._columns = (
            np.linspace(0, max(size - 1, 1), _NODES) for size in (grid.height, grid.width)
        )
        self.uniform: float | None = 1.0
        """The area of every pixel, if all have the same."""
        crs = _ground_crs(grid)
        self.in_hectares = crs is not None
        self._collection = None
        # Pixels and hectares cannot be added, so one image with no CRS makes a collection count in pixels.
        if isinstance(grid, CollectionGrid) and all(map(_ground_crs, _distinct(grid))):
            self._collection, self.uniform, self.in_hectares = grid, None, True
        if crs is None:
            return
        rows, columns = np.meshgrid(self._rows + 0.5, self._columns + 0.5, indexing="ij")
        across, down = _pixel_sides(grid, crs, rows, columns)
        areas = np.linalg.norm(np.cross(across, down), axis=-1) / SQUARE_METRES_A_HECTARE
        # The corners of a world map may lie off the globe.
        on_globe = np.isfinite(areas)
        if not on_globe.any():
            self.in_hectares = False
            return
        self._areas = np.where(on_globe, areas, np.median(areas[on_globe]))
        self.uniform = None
        if grid.transform is not None and not crs.is_geographic:
            metres = crs.axis_info[0].unit_conversion_factor
            nominal = abs(grid.transform.determinant) * metres**2 / SQUARE_METRES_A_HECTARE
            if np.allclose(self._areas, nominal, rtol=_TOLERATED_DISTORTION, atol=0):
                self.uniform = nominal

    def at(self, pixels: PixelIndices) -> Array:
        """The area of each of these pixels, in hectares, or 1 where the grid has no scale."""
        if self.uniform is not None:
            return np.full(len(pixels), self.uniform)
        if self._collection:
            areas = np.zeros(len(pixels))
            for image, members, own in self._collection.by_image(pixels):
                areas[members] = _areas_of(self._collection.grids[image]).at(own)
            return areas
        rows, columns = np.divmod(pixels, self._width)
        along_rows = _interpolation(rows, self._rows) @ self._areas
        return np.asarray((along_rows * _interpolation(columns, self._columns)).sum(axis=1))

    def totals(self, window: Window, codes: ClassCodes, length: int) -> Array:
        """The area under each code in a window of a map."""
        if self.uniform is not None:
            return np.bincount(codes.ravel(), minlength=length) * self.uniform
        return np.bincount(codes.ravel(), self.within(window).ravel(), minlength=length)

    def within(self, window: Window) -> Array:
        """The area of each pixel of a window, on a grid whose pixels are not uniform."""
        if self._collection:
            areas = np.zeros(window[2:])
            for frame, grid in zip(self._collection.frames, self._collection.grids, strict=True):
                if (shared := window.clipped(frame)).size:
                    own = _areas_of(grid)
                    areas[shared.relative_to(window).slices] = own.uniform or own.within(
                        shared.relative_to(frame)
                    )
            return areas
        rows, columns = (np.arange(part.start, part.stop) for part in window.slices)
        return np.asarray(
            _interpolation(rows, self._rows) @ self._areas @ _interpolation(columns, self._columns).T
        )


class ShapeMeasures:
    """Areas and perimeters on the ground of polygons in pixel space. With no CRS, a pixel is the unit."""

    def __init__(self, grid: Grid) -> None:
        self._grid, self._pixels = grid, PixelAreas(grid)
        self.in_metres = self._pixels.in_hectares
        self.pixel_area = self.largest_pixel_area = 1.0
        """In square metres: the median over the grid, and the greatest."""
        self.to_square_pixels: Array = np.eye(2)
        """Takes a row of (column, row) to where angles are those on the ground, and keeps areas."""
        if not self.in_metres:
            return
        self._crs = _ground_crs(grid)
        areas = self._pixels.at(np.linspace(0, grid.window.size - 1, _NODES**2).astype(np.int64))
        self.pixel_area = float(np.median(areas)) * SQUARE_METRES_A_HECTARE
        self.largest_pixel_area = float(areas.max()) * SQUARE_METRES_A_HECTARE
        sides = np.vstack(
            _pixel_sides(grid, self._crs, np.array([grid.height / 2]), np.array([grid.width / 2]))
        )
        if np.isfinite(sides).all():
            stretch = np.linalg.cholesky(sides @ sides.T)
            self.to_square_pixels = stretch / np.sqrt(np.linalg.det(stretch))

    def of(self, polygons: Array) -> tuple[Array, Array]:
        """The area of each in square metres, and its perimeter in metres, around its holes too."""
        import shapely

        if not (self.in_metres and len(polygons)):
            return shapely.area(polygons), shapely.length(polygons)
        flat = np.array(self._on_the_map(polygons))
        if self._crs.geodetic_crs is not None and not self._is_true_enough(shapely.total_bounds(polygons)):
            true = np.array(self._on_the_ellipsoid(polygons))
            # Where the projection is true enough, the figures are those that a GIS gives.
            is_near = np.isclose(true, flat, _TOLERATED_DISTORTION, 0) & (self._pixels.uniform is not None)
            flat = np.where(is_near | ~np.isfinite(true), flat, true)
        return flat[0], flat[1]

    def _is_true_enough(self, bounds: Array) -> bool:
        """Whether lengths on the map are those on the ground, in any direction, all over these bounds."""
        transform = self._grid.transform
        if transform is None or self._pixels.uniform is None:
            return False
        columns, rows = np.meshgrid(*np.linspace(bounds[:2], bounds[2:], 9).T)
        on_ground = np.stack(_pixel_sides(self._grid, self._crs, rows, columns), axis=-1)
        on_map = np.reshape(transform, (3, 3))[:2, :2] * self._crs.axis_info[0].unit_conversion_factor
        scales = np.linalg.svd(
            np.nan_to_num(on_ground, posinf=0, neginf=0) @ np.linalg.inv(on_map), compute_uv=False
        )
        return bool(np.allclose(scales, 1, _TOLERATED_DISTORTION / 2, 0))

    def _on_the_map(self, polygons: Array) -> tuple[Array, Array]:
        import shapely

        placed = shapely.transform(polygons, lambda x, y: self._grid.to_map(y, x), interleaved=False)
        metres = self._crs.axis_info[0].unit_conversion_factor
        return shapely.area(placed) * metres**2, shapely.length(placed) * metres

    def _on_the_ellipsoid(self, polygons: Array) -> tuple[Array, Array]:
        import shapely

        # An edge that is straight on the map is a geodesic only over a short way.
        short = shapely.segmentize(polygons, max(_STRAIGHT_METRES / np.sqrt(self.pixel_area), 1))
        _, xy, (ring_starts, first_rings) = shapely.to_ragged_array(short)
        longitudes, latitudes = np.degrees(_angles(self._crs, *self._grid.to_map(xy[:, 1], xy[:, 0])))
        measure = self._crs.get_geod().polygon_area_perimeter
        rings = (slice(*ends) for ends in pairwise(ring_starts.tolist()))
        areas, lengths = np.abs([measure(longitudes[ring], latitudes[ring]) for ring in rings]).T
        outer = first_rings[:-1]
        return 2 * areas[outer] - np.add.reduceat(areas, outer), np.add.reduceat(lengths, outer)


def is_small_map(hectares: float) -> bool:
    """Whether a table of a map with this whole area reads better in square metres than in hectares."""
    return hectares < _SMALLEST_MAP_IN_HECTARES


def metres_per_pixel(grid: Grid) -> float | None:
    """A pixel's width on the ground at the scene's centre; None with no CRS."""
    sides = pixel_size(grid)
    return None if sides is None else sides[0]


def pixel_size(grid: Grid) -> tuple[float, float] | None:
    """A pixel's width and height in metres at the scene's centre; None with no CRS.

    A collection has a pixel size only if all its images have about the same.
    """
    if isinstance(grid, CollectionGrid):
        sizes = [pixel_size(each) or (np.nan, np.nan) for each in _distinct(grid)]
        return sizes[0] if (np.max(sizes, axis=0) <= _SAME_PIXEL_SIZE * np.min(sizes, axis=0)).all() else None
    crs = _ground_crs(grid)
    if crs is None:
        return None
    sides = _pixel_sides(grid, crs, np.array([grid.height / 2]), np.array([grid.width / 2]))
    width, height = (float(np.linalg.norm(side)) for side in sides)
    return (width, height) if np.isfinite(width * height) else None


def _distinct(grid: CollectionGrid) -> list[Grid]:
    """One image's grid for each coordinate system and size of pixel, since tiles come by the hundred."""
    kinds = {(each.crs, each.transform and each.transform.determinant): each for each in grid.grids[::-1]}
    return list(kinds.values())[::-1]


@lru_cache(maxsize=1024)
def _areas_of(grid: Grid) -> PixelAreas:
    return PixelAreas(grid)


def _ground_crs(grid: Grid) -> Any:
    if not (grid.crs and grid.is_georeferenced):
        return None
    from pyproj import CRS

    crs = CRS.from_wkt(grid.crs.to_wkt())
    # ENVI calls a grid of plain pixels "Arbitrary", and GDAL gives that a unit all the same.
    return None if crs.is_engineering and crs.name.casefold() == "arbitrary" else crs


def _pixel_sides(grid: Grid, crs: Any, rows: Array, columns: Array) -> tuple[Array, Array]:
    """The two sides of the pixels centred here, as vectors in metres."""
    x, y = grid.to_map(
        np.stack([rows, rows, rows - 0.5, rows + 0.5]),
        np.stack([columns - 0.5, columns + 0.5, columns, columns]),
    )
    with np.errstate(invalid="ignore"):
        left, right, top, bottom = _in_space(crs, x, y)
        return right - left, bottom - top


def _in_space(crs: Any, x: Array, y: Array) -> Array:
    """Earth-centred coordinates, which have no seam at the poles or the date line."""
    if crs.geodetic_crs is None:
        return np.asarray(np.stack([x, y, 0 * x], axis=-1) * crs.axis_info[0].unit_conversion_factor)
    longitude, latitude = _angles(crs, x, y)
    major, minor = crs.ellipsoid.semi_major_metre, crs.ellipsoid.semi_minor_metre
    scale = np.hypot(major * np.cos(latitude), minor * np.sin(latitude))
    from_axis, height = major**2 * np.cos(latitude) / scale, minor**2 * np.sin(latitude) / scale
    return np.stack([from_axis * np.cos(longitude), from_axis * np.sin(longitude), height], axis=-1)


def _angles(crs: Any, x: Array, y: Array) -> Array:
    """Longitudes and latitudes, in radians."""
    from pyproj import Transformer

    angles = Transformer.from_crs(crs, crs.geodetic_crs, always_xy=True).transform(x, y)
    return np.asarray(np.array(angles) * crs.geodetic_crs.axis_info[0].unit_conversion_factor)


def _interpolation(positions: Array, nodes: Array) -> Array:
    """(positions, nodes): the weight of each evenly spaced node in a linear interpolation."""
    return np.asarray(np.maximum(1 - np.abs(positions[:, None] - nodes) / nodes[1], 0))
