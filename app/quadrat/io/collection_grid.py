"""The grid of a collection: its images one below another, so that a pixel of any of them is one flat index.

Each image starts on a row that every size of tile divides, and has empty rows below it. A tile therefore
holds one image at most, and no filter, close-up or patch reaches from one image into the next.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rasterio.crs import CRS

from quadrat.arrays import Array, PixelIndices, groups
from quadrat.io.grid import Grid, ImagePlace
from quadrat.tiles import Window

_LARGEST_TILE = 512


class Places(NamedTuple):
    """Pixels as the analyst knows them. Unlike flat indices, these stay the same when images are added."""

    images: Array
    """Each pixel's image, counted from 0."""
    rows: Array
    columns: Array
    """Both count from the corner of that image."""


@dataclass(frozen=True)
class CollectionGrid(Grid):
    """It has no georeferencing of its own: each of `grids` has its image's."""

    grids: tuple[Grid, ...] = ()
    names: tuple[str, ...] = ()
    tops: tuple[int, ...] = ()
    """The row at which each image starts."""

    @staticmethod
    def of(grids: Sequence[Grid], names: Sequence[str]) -> "CollectionGrid":
        strides = [(-(-grid.height // _LARGEST_TILE) + 1) * _LARGEST_TILE for grid in grids[:-1]]
        tops = tuple(np.cumsum([0, *strides]).tolist())
        width, height = max(grid.width for grid in grids), tops[-1] + grids[-1].height
        return CollectionGrid(width, height, grids=tuple(grids), names=tuple(names), tops=tops)

    @cached_property
    def frames(self) -> tuple[Window, ...]:
        return tuple(grid.window._replace(row=top) for grid, top in zip(self.grids, self.tops, strict=True))

    @property
    def shared_crs(self) -> CRS | None:
        """For one file of all the images: theirs, or WGS 84 if they differ; None if an image has none."""
        systems = {grid.crs if grid.is_georeferenced else None for grid in self.grids}
        return systems.pop() if len(systems) == 1 else CRS.from_epsg(4326) if all(systems) else None

    def image_grid(self, image: int) -> Grid:
        return self.grids[image]

    def place_of(self, pixel: int) -> ImagePlace:
        image, row, column = map(int, self.places(np.asarray(pixel)))
        return ImagePlace(self.names[image], self.grids[image], row, column)

    def places(self, pixels: PixelIndices) -> Places:
        """The image, row and column of each of the collection's pixels."""
        rows, columns = np.divmod(np.asarray(pixels, np.int64), self.width)
        images = np.searchsorted(self.tops, rows, "right") - 1
        return Places(images, rows - np.take(self.tops, images), columns)

    def pixels(self, places: Places) -> PixelIndices:
        """The collection's pixel at each place. It is the inverse of `places`."""
        return np.asarray((np.take(self.tops, places.images) + places.rows) * self.width + places.columns)

    def from_image(self, image: int, pixels: PixelIndices) -> PixelIndices:
        """From flat indices in one image's own grid to those in this one."""
        rows, columns = np.divmod(np.asarray(pixels, np.int64), self.grids[image].width)
        return self.pixels(Places(np.asarray(image), rows, columns))

    def by_image(self, pixels: PixelIndices) -> Iterator[tuple[int, Array, Array]]:
        """Each image that holds some of the pixels, their positions among `pixels`, and its own flat indices.

        Pixels that lie between the images are passed over.
        """
        images, rows, columns = self.places(pixels)
        for image, members in groups(images):
            grid = self.grids[image]
            if len(members := members[(rows[members] < grid.height) & (columns[members] < grid.width)]):
                yield image, members, rows[members] * grid.width + columns[members]


def renumbered(pixels: PixelIndices, before: Grid, after: Grid) -> PixelIndices:
    """The same places once images have been added. Their rows stay, but a wider image widens the grid."""
    rows, columns = np.divmod(np.asarray(pixels, np.int64), before.width)
    return np.asarray(rows * after.width + columns)
