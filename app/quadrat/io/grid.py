"""Where an image's pixels lie on the ground."""

from dataclasses import dataclass

from affine import Affine
from rasterio.control import GroundControlPoint
from rasterio.crs import CRS

from quadrat.tiles import Window


@dataclass(frozen=True)
class Grid:
    """A transform, or control points, or no georeferencing at all; `crs` belongs to whichever is there."""

    width: int
    height: int
    transform: Affine | None = None
    crs: CRS | None = None
    control_points: tuple[GroundControlPoint, ...] = ()

    @property
    def window(self) -> Window:
        return Window(0, 0, self.height, self.width)
