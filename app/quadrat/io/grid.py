"""Where an image's pixels lie on the ground."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from affine import Affine
from numpy.typing import ArrayLike
from rasterio.control import GroundControlPoint
from rasterio.crs import CRS
from rasterio.rpc import RPC

from quadrat.arrays import Array
from quadrat.messages import QuadratError, tr
from quadrat.tiles import Window


@dataclass(frozen=True)
class Grid:
    """A transform, or control points, or no georeferencing at all; `crs` belongs to whichever is there."""

    width: int
    height: int
    transform: Affine | None = None
    crs: CRS | None = None
    control_points: tuple[GroundControlPoint, ...] = ()
    rpcs: RPC | None = field(default=None, compare=False)
    """A satellite's camera model. Quadrat places nothing by it, but outputs keep it for orthorectifying."""

    @property
    def window(self) -> Window:
        return Window(0, 0, self.height, self.width)

    @property
    def frames(self) -> tuple[Window, ...]:
        """Where each image lies, from the top down. Only a collection's grid has several."""
        return (self.window,)

    @property
    def pixel_count(self) -> int:
        """Of the image; in a collection, of all its images without the rows between them."""
        return sum(frame.size for frame in self.frames)

    def image_grid(self, image: int) -> "Grid":
        """That of one of the `frames`, with its own georeferencing."""
        return self

    def place_of(self, pixel: int) -> "ImagePlace":
        return ImagePlace("", self, *divmod(pixel, self.width))

    def frame_at(self, row: int) -> Window:
        """That of the last image to start at or above this row."""
        return self.frames[max(bisect_right(self.frames, row, key=lambda frame: frame.row) - 1, 0)]

    @property
    def is_georeferenced(self) -> bool:
        return self.transform is not None or bool(self.control_points)

    @property
    def profile(self) -> dict[str, Any]:
        """Keywords that put a raster written by rasterio on this grid."""
        profile: dict[str, Any] = {"width": self.width, "height": self.height}
        if self.transform is not None:
            profile.update(transform=self.transform, crs=self.crs)
        elif self.control_points:
            profile.update(gcps=list(self.control_points), crs=self.crs or CRS())
        return profile | ({"rpcs": self.rpcs} if self.rpcs else {})

    def cropped(self, window: Window) -> "Grid":
        points = tuple(
            GroundControlPoint(each.row - window.row, each.col - window.column, each.x, each.y, each.z)
            for each in self.control_points
        )
        transform = self.transform and self.transform @ Affine.translation(window.column, window.row)
        rpcs = self.rpcs and RPC(
            **self.rpcs.to_dict()
            | {"line_off": self.rpcs.line_off - window.row, "samp_off": self.rpcs.samp_off - window.column}
        )
        return Grid(window.width, window.height, transform, self.crs, points, rpcs)

    def to_map(self, rows: ArrayLike, columns: ArrayLike) -> tuple[Array, Array]:
        """(x, y) of fractional positions; (0, 0) is the corner of the first pixel, and 0.5 its centre.

        Without georeferencing, x is the column and y the row.
        """
        rows, columns = _coordinates(rows, columns)
        if self.transform is None and self.control_points:
            return self._by_control_points(columns, rows, to_map=True)
        return _apply(self.transform or Affine.identity(), columns, rows)

    @cached_property
    def central_longitude(self) -> float | None:
        """For a grid in degrees, which may run past 180 or from 0 to 360."""
        if not (self.crs and self.crs.is_geographic and self.is_georeferenced):
            return None
        return float(self.to_map(self.height / 2, self.width / 2)[0])

    def to_pixel(self, x: ArrayLike, y: ArrayLike, crs: Any = None, wrap: bool = True) -> tuple[Array, Array]:
        """Fractional (rows, columns) of coordinates in `crs`, by default the grid's own.

        A place that the grid's CRS cannot express is not finite.
        """
        x, y = _coordinates(x, y)
        if crs and self.crs:
            x, y = reproject_points(x, y, crs, self.crs)
        with np.errstate(invalid="ignore"):
            if wrap and self.central_longitude is not None:
                x = near_meridian(x, self.central_longitude)
            if self.transform is None and self.control_points:
                columns, rows = self._by_control_points(x, y, to_map=False)
            else:
                columns, rows = _apply(~(self.transform or Affine.identity()), x, y)
        return rows, columns

    def hangs_below_axis(self, y: Array) -> bool:
        """Whether these are rows made negative, as QGIS gives them on an image with no georeferencing."""
        return bool(np.nansum(np.clip(y, -self.height, self.height)) < 0)

    def same_pixels_as(self, other: "Grid") -> bool:
        """Whether the two lie pixel on pixel. Where one has no georeferencing, size alone decides."""
        if (self.width, self.height) != (other.width, other.height):
            return False
        if not (self.is_georeferenced and other.is_georeferenced):
            return True
        corners = np.array([[0, 0, self.height, self.height], [0, self.width, 0, self.width]])
        theirs = self.to_pixel(*other.to_map(*corners), other.crs)
        return bool(np.allclose(theirs, self.to_pixel(*self.to_map(*corners)), rtol=0, atol=0.05))

    def _by_control_points(self, first: Array, second: Array, to_map: bool) -> tuple[Array, Array]:
        """A polynomial of the order that GDAL, and so a GIS, would choose."""
        points = np.array([(point.col, point.row, point.x, point.y) for point in self.control_points])
        known, wanted = (points[:, :2], points[:, 2:]) if to_map else (points[:, 2:], points[:, :2])
        centre, spread = known.mean(axis=0), np.ptp(known, axis=0).max() or 1.0

        def terms(u: Array, v: Array, count: int) -> Array:
            u, v = (u - centre[0]) / spread, (v - centre[1]) / spread
            return np.stack([np.ones_like(u), u, v, u * u, u * v, v * v][:count], axis=-1)

        for count in (6, 3):
            weights, _, rank, _ = np.linalg.lstsq(terms(known[:, 0], known[:, 1], count), wanted, rcond=1e-6)
            if rank == count:
                result = terms(first, second, count) @ weights
                return result[..., 0], result[..., 1]
        raise QuadratError(
            "The image's control points are too few, or lie on one line, so nothing can be placed on it by "
            "coordinates. Give it at least three that form a triangle."
        )


class ImagePlace(NamedTuple):
    """A pixel as it is told to the analyst."""

    image: str
    """Its name in a collection; empty for a single image."""
    grid: Grid
    """That image's own, in which the row and the column count."""
    row: int
    column: int

    def __str__(self) -> str:
        if self.image:
            return tr(
                "{image}, row {row}, column {column}", image=self.image, row=self.row, column=self.column
            )
        return tr("Row {row}, column {column}", row=self.row, column=self.column)


def near_meridian(longitudes: Array, meridian: float) -> Array:
    """The same longitudes within half a turn of this one. Numbers that are no degrees stay as they are."""
    turns = np.round((longitudes - meridian) / 360)
    return np.asarray(longitudes - 360 * turns * (np.abs(longitudes) <= 360))


def reproject_points(x: Array, y: Array, source: Any, target: Any) -> tuple[Array, Array]:
    """Between any two descriptions of a CRS, with x as easting or longitude."""
    if source == target:
        return x, y
    from pyproj.exceptions import ProjError

    try:
        x, y = _transformer(source, target).transform(x, y)
    except ProjError as error:
        raise QuadratError(
            "Coordinates cannot be converted from {source} to {target}. "
            "Assign the right coordinate system to the file in your GIS.",
            source=str(source)[:80],
            target=str(target)[:80],
        ) from error
    return np.asarray(x), np.asarray(y)


@lru_cache(maxsize=32, typed=True)
def _transformer(source: Any, target: Any) -> Any:
    """Making one takes milliseconds, and every tile of a reprojected layer needs it."""
    from pyproj import Transformer

    return Transformer.from_crs(source, target, always_xy=True)


def _coordinates(first: ArrayLike, second: ArrayLike) -> tuple[Array, Array]:
    first, second = np.broadcast_arrays(np.asarray(first, float), np.asarray(second, float))
    return first, second


def _apply(transform: Affine, u: Array, v: Array) -> tuple[Array, Array]:
    return transform.a * u + transform.b * v + transform.c, transform.d * u + transform.e * v + transform.f
