"""How much ground a pixel covers, whatever the CRS."""

from typing import Any

import numpy as np

from quadrat.arrays import Array
from quadrat.io.grid import Grid
from quadrat.tiles import Window

_SQUARE_METRES_A_HECTARE = 10_000
_NODES = 65
# UTM and national grids stay inside this, and keep the round figures of a GIS. Web Mercator never does.
_TOLERATED_DISTORTION = 0.006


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
        if crs is None:
            return
        rows, columns = np.meshgrid(self._rows + 0.5, self._columns + 0.5, indexing="ij")
        across, down = _pixel_sides(grid, crs, rows, columns)
        areas = np.linalg.norm(np.cross(across, down), axis=-1) / _SQUARE_METRES_A_HECTARE
        # The corners of a world map may lie off the globe.
        on_globe = np.isfinite(areas)
        if not on_globe.any():
            self.in_hectares = False
            return
        self._areas = np.where(on_globe, areas, np.median(areas[on_globe]))
        self.uniform = None
        if grid.transform is not None and not crs.is_geographic:
            metres = crs.axis_info[0].unit_conversion_factor
            nominal = abs(grid.transform.determinant) * metres**2 / _SQUARE_METRES_A_HECTARE
            if np.allclose(self._areas, nominal, rtol=_TOLERATED_DISTORTION, atol=0):
                self.uniform = nominal

    def at(self, pixels: Array) -> Array:
        if self.uniform is not None:
            return np.full(len(pixels), self.uniform)
        rows, columns = np.divmod(pixels, self._width)
        along_rows = _interpolation(rows, self._rows) @ self._areas
        return np.asarray((along_rows * _interpolation(columns, self._columns)).sum(axis=1))

    def totals(self, window: Window, codes: Array, length: int) -> Array:
        """The area under each code in a window of a map."""
        if self.uniform is not None:
            return np.bincount(codes.ravel(), minlength=length) * self.uniform
        rows, columns = (np.arange(part.start, part.stop) for part in window.slices)
        areas = _interpolation(rows, self._rows) @ self._areas @ _interpolation(columns, self._columns).T
        return np.bincount(codes.ravel(), areas.ravel(), minlength=length)


def metres_per_pixel(grid: Grid) -> float | None:
    """A pixel's width on the ground at the scene's centre; None with no CRS."""
    sides = pixel_size(grid)
    return None if sides is None else sides[0]


def pixel_size(grid: Grid) -> tuple[float, float] | None:
    """A pixel's width and height in metres at the scene's centre; None with no CRS."""
    crs = _ground_crs(grid)
    if crs is None:
        return None
    sides = _pixel_sides(grid, crs, np.array([grid.height / 2]), np.array([grid.width / 2]))
    width, height = (float(np.linalg.norm(side)) for side in sides)
    return (width, height) if np.isfinite(width * height) else None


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
    from pyproj import Transformer

    if crs.geodetic_crs is None:
        return np.asarray(np.stack([x, y, 0 * x], axis=-1) * crs.axis_info[0].unit_conversion_factor)
    angles = Transformer.from_crs(crs, crs.geodetic_crs, always_xy=True).transform(x, y)
    longitude, latitude = np.array(angles) * crs.geodetic_crs.axis_info[0].unit_conversion_factor
    major, minor = crs.ellipsoid.semi_major_metre, crs.ellipsoid.semi_minor_metre
    scale = np.hypot(major * np.cos(latitude), minor * np.sin(latitude))
    from_axis, height = major**2 * np.cos(latitude) / scale, minor**2 * np.sin(latitude) / scale
    return np.stack([from_axis * np.cos(longitude), from_axis * np.sin(longitude), height], axis=-1)


def _interpolation(positions: Array, nodes: Array) -> Array:
    """(positions, nodes): the weight of each evenly spaced node in a linear interpolation."""
    return np.asarray(np.maximum(1 - np.abs(positions[:, None] - nodes) / nodes[1], 0))
