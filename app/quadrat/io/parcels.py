"""A layer of parcels on an image's grid: which pixels each one has, and which pixel stands for it.

A parcel's number is its position in the layer. Labels, questions and validation samples are tables of pixels,
so they name a parcel by its anchor, which is one pixel near its middle.
"""

import hashlib
from functools import cached_property
from pathlib import Path

import numpy as np
import shapely

from quadrat.arrays import Array, Mask, PixelIndices, whole_numbers
from quadrat.io.areas import PixelAreas
from quadrat.io.grid import Grid
from quadrat.io.labels.fields import ClassColumn, candidate_fields, read_classes
from quadrat.io.polygon_layer import PolygonLayer
from quadrat.messages import QuadratError
from quadrat.tiles import Window

NO_PARCEL = -1
# A hair under half a pixel, so that a parcel of just one pixel's width still holds that pixel.
_HALF_A_PIXEL = 0.499


class Parcels:
    """A pixel belongs to the parcel that holds its centre; where parcels overlap, to the smallest.

    Arrays have an entry for each parcel. Any thread may use it.
    """

    def __init__(
        self, layer: PolygonLayer, grid: Grid, declared_field: str | None = None, crs: str | None = None
    ) -> None:
        self.layer, self.grid = layer, grid
        self.declared = None if declared_field is None else declared_classes(layer, declared_field)
        self.shapes, self.notes = layer.on_grid(grid, crs)
        """With x as the column and y as the row."""
        self._starts, self._owners = _without_overlaps(*_runs(self.shapes, grid), shapely.area(self.shapes))
        owned = np.flatnonzero(self._owners != NO_PARCEL)
        owners, starts = self._owners[owned], self._starts[owned]
        lengths = self._starts[owned + 1] - starts
        if not len(owned):
            raise QuadratError(
                "No parcel of {path} holds a pixel of the image. Check that they cover the same ground, and "
                "that the layer has the right coordinate system.",
                path=layer.path,
            )
        self.sizes: Array = np.bincount(owners, lengths, len(layer)).astype(np.int64)
        """In pixels."""
        self.anchors = _anchors(owners, starts, lengths, grid.width, len(layer))
        """Flat indices; -1 for a parcel that has no pixel."""

    def __len__(self) -> int:
        return len(self.layer)

    def at(self, pixels: PixelIndices) -> Array:
        """The parcel of each flat index, or `NO_PARCEL`."""
        return np.asarray(self._owners[np.searchsorted(self._starts, pixels, "right") - 1])

    def within(self, window: Window, step: int = 1) -> Array:
        """As `at`, for every `step`-th row and column of a window inside the grid."""
        rows, columns = (np.arange(side.start, side.stop, step, dtype=np.int64) for side in window.slices)
        return self.at(rows[:, None] * self.grid.width + columns)

    def anchored(self, pixels: PixelIndices) -> PixelIndices:
        """For each pixel the anchor of its parcel, or the pixel itself if it lies in none."""
        numbers = self.at(pixels)
        return np.where(numbers == NO_PARCEL, pixels, self.anchors[numbers])

    def shape_at(self, pixel: int) -> shapely.Geometry | None:
        [number] = self.at(np.array([pixel]))
        return None if number == NO_PARCEL else self.shapes[number]

    @cached_property
    def names(self) -> Array:
        """What people call each: its value in the first field that tells them apart, or else its row."""
        for values in self.layer.fields.values():
            if values.dtype.kind in "Oiu" and len(set(values.tolist()) - {None}) == len(self):
                return np.ma.getdata(values)
        return np.arange(1, len(self) + 1)

    @property
    def declared_names(self) -> Array:
        """What each parcel's owner declared, or None where that is empty."""
        if self.declared is None:
            return np.full(len(self), None, object)
        names = np.array([*(entry.name for entry in self.declared.classes), None], object)
        return np.asarray(names[self.declared.class_indices])

    @cached_property
    def areas(self) -> Array:
        """What each covers of the map: in hectares, or in pixels if the grid has no coordinate system."""
        return np.asarray(self.sizes * PixelAreas(self.grid).at(self.anchors.clip(0)))

    def areas_at(self, pixels: PixelIndices) -> Array:
        """The area of the parcel of each pixel."""
        return np.asarray(self.areas[self.at(pixels)])

    @cached_property
    def is_too_small(self) -> Mask:
        """Whether a parcel is nowhere as wide as a pixel, so that every pixel of it is mixed."""
        areas = shapely.area(self.shapes)
        # A circle of radius area / perimeter fits in any polygon, which spares most of them the buffer.
        small = areas <= _HALF_A_PIXEL * shapely.length(self.shapes)
        small[small] = shapely.is_empty(shapely.buffer(self.shapes[small], -_HALF_A_PIXEL, quad_segs=2))
        return np.asarray(small)

    @cached_property
    def digest(self) -> str:
        """Of the pixels that each parcel has."""
        return hashlib.sha256(self._starts.tobytes() + self._owners.tobytes()).hexdigest()


def class_fields_of(layer: PolygonLayer) -> list[str]:
    """The fields that could hold declared classes, the likeliest first."""
    return candidate_fields(_plain_fields(layer))


def declared_classes(layer: PolygonLayer, field: str | None) -> ClassColumn:
    """Each parcel's class by this field, which may be None if the layer leaves no doubt."""
    return read_classes(layer.path, _plain_fields(layer), field)


def is_same_file(first: Path, second: Path) -> bool:
    return first == second or (first.exists() and second.exists() and first.samefile(second))


def _plain_fields(layer: PolygonLayer) -> dict[str, Array]:
    """With None for null, as the readers of labels have it."""
    return {
        name: np.array(values.tolist(), object) if np.ma.is_masked(values) else np.ma.getdata(values)
        for name, values in layer.fields.items()
        if name != layer.id_field and values.dtype.kind != "M"
    }


def _runs(shapes: Array, grid: Grid) -> tuple[Array, Array, Array]:
    """The parcel, the first pixel and the end of each run of pixel centres along a row.

    GDAL's rasteriser would need an image of the grid's size, and this needs only the parcels' perimeters.
    """
    parts, shape_of_part = shapely.get_parts(shapes, return_index=True)
    rings, part_of_ring = shapely.get_rings(parts, return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    x, y = points.T - 0.5
    edges = np.flatnonzero(ring[1:] == ring[:-1])
    # From top to bottom, so that two neighbours find the very same crossing on the border between them.
    rises = y[edges + 1] < y[edges]
    upper, lower = edges + rises, edges + ~rises
    first, end = (np.ceil(y[each]).clip(0, grid.height) for each in (upper, lower))
    rows, edge = whole_numbers(first, end - 1)
    upper, lower = upper[edge], lower[edge]
    crossings = x[upper] + (rows - y[upper]) * (x[lower] - x[upper]) / (y[lower] - y[upper])
    places = rows * grid.width + np.ceil(crossings).clip(0, grid.width).astype(np.int64)
    owners = shape_of_part[part_of_ring][ring[upper]]
    order = np.lexsort((places, owners))
    return owners[order[::2]], places[order[::2]], places[order[1::2]]


def _without_overlaps(owners: Array, starts: Array, ends: Array, areas: Array) -> tuple[Array, Array]:
    """Cuts all the grid's pixels into runs: where each starts, and its one parcel or `NO_PARCEL`."""
    cuts = np.sort(np.r_[-1, starts, ends])
    cuts = cuts[np.diff(cuts, prepend=-2) > 0]
    pieces, run = whole_numbers(np.searchsorted(cuts, starts), np.searchsorted(cuts, ends) - 1)
    by_size = np.argsort(areas, kind="stable")
    ranks = np.full(len(cuts), len(areas))
    np.minimum.at(ranks, pieces, np.argsort(by_size)[owners[run]])
    return cuts, np.append(by_size, NO_PARCEL)[ranks].astype(np.int32)


def _anchors(owners: Array, starts: Array, lengths: Array, width: int, count: int) -> Array:
    """The middle of the run that is both long and far from its parcel's top and bottom."""
    rows = starts // width
    top, bottom = np.full(count, rows.max()), np.zeros(count, np.int64)
    np.minimum.at(top, owners, rows)
    np.maximum.at(bottom, owners, rows)
    scores = lengths * (rows - top[owners] + 1) * (bottom[owners] - rows + 1)
    best = np.zeros(count, np.int64)
    np.maximum.at(best, owners, scores)
    anchors, chosen = np.full(count, -1), scores == best[owners]
    np.maximum.at(anchors, owners[chosen], (starts + lengths // 2)[chosen])
    return anchors
