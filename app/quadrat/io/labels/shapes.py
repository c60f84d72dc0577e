"""Points, lines and polygons in pixel space, turned into the pixels that they label."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from affine import Affine
from rasterio.features import rasterize

from quadrat.arrays import Array
from quadrat.io.grid import Grid
from quadrat.io.labels.gathering import TILE, Gathering
from quadrat.io.labels.label_set import LabelClass
from quadrat.io.labels.placing import NO_GROUP, Marks, pixels_at
from quadrat.progress import Progress
from quadrat.tiles import Window


def mark_shapes(
    classes: tuple[LabelClass, ...],
    geometries: Array,
    class_indices: Array,
    grid: Grid,
    progress: Progress,
    groups: Array | None = None,
    scratch: Path | None = None,
) -> Marks:
    """A polygon labels the pixels whose centres it holds, and is their group. None lies off the grid.

    `scratch` is that of `LabelOptions`.
    """
    unplaced = int(np.count_nonzero(shapely.is_missing(geometries) | shapely.is_empty(geometries)))
    parts, owners = geometries, np.arange(len(geometries))
    while (shapely.get_type_id(parts) >= shapely.GeometryType.MULTIPOINT).any():
        parts, within = shapely.get_parts(parts, return_index=True)
        owners = owners[within]
    present = ~(shapely.is_missing(parts) | shapely.is_empty(parts))
    is_point = shapely.get_type_id(parts) == shapely.GeometryType.POINT
    spots, areas = present & is_point, present & ~is_point
    part_groups = np.where(is_point, NO_GROUP, np.arange(len(parts))) if groups is None else groups[owners]
    marks = _burn(
        classes, parts[areas], class_indices[owners[areas]], part_groups[areas], grid, progress, scratch
    )
    columns, rows = shapely.get_coordinates(parts[spots]).T
    points = Marks(classes, class_indices[owners[spots]], pixels_at(grid, rows, columns), part_groups[spots])
    return replace(combined(marks, points), outside=marks.outside + unplaced)


def combined(areas: Marks, points: Marks) -> Marks:
    def both(first: Array | None, second: Array | None) -> Array:
        return np.concatenate([part for part in (first, second) if part is not None])

    return replace(
        areas,
        class_indices=both(areas.class_indices, points.class_indices),
        pixels=both(areas.pixels, points.pixels),
        groups=both(areas.groups, points.groups),
    )


def _burn(
    classes: tuple[LabelClass, ...],
    shapes: Array,
    class_indices: Array,
    groups: Array,
    grid: Grid,
    progress: Progress,
    scratch: Path | None,
) -> Marks:
    gathering = Gathering(grid, scratch)
    if not len(shapes):
        return gathering.marks(classes)
    order = np.argsort(class_indices, kind="stable")
    shapes = shapes[order]
    # Position 0 stands for "no shape", as it does in a burnt tile.
    numbers = np.concatenate([[0], class_indices[order] + 1]).astype(np.uint8)
    groups = np.concatenate([[NO_GROUP], groups[order]])
    tree = shapely.STRtree(shapes)
    frame = shapely.box(0, 0, grid.width, grid.height)
    reach = np.clip(shapely.total_bounds(shapes), 0, [grid.width, grid.height] * 2).astype(int).tolist()
    left, top, right, bottom = reach
    tiles = list(Window(top, left, bottom - top + 1, right - left + 1).clipped(grid.window).tiles(TILE, TILE))
    in_conflict = 0
    for done, tile in enumerate(tiles):
        progress(done / len(tiles))
        box = shapely.box(tile.column, tile.row, tile.column + tile.width, tile.row + tile.height)
        if not len(near := np.sort(tree.query(box))):
            continue
        owners, contested = _owners(shapes, numbers, near, tile)
        in_conflict += int(np.count_nonzero(contested))
        owners[contested] = 0
        gathering.add(tile, numbers[owners], groups[owners])
    return replace(gathering.marks(classes), outside=_pixels_outside(shapes, frame), in_conflict=in_conflict)


def _owners(shapes: Array, numbers: Array, near: Array, tile: Window) -> tuple[Array, Array]:
    """Each pixel's shape, counted from 1, and where classes overlap. `shapes` are sorted by class."""
    numbered = [(shapes[position].__geo_interface__, position + 1) for position in near.tolist()]
    # The last shape burnt wins, so the two orders give a pixel's highest and lowest class.
    highest, lowest = (
        rasterize(
            sequence,
            (tile.height, tile.width),
            transform=Affine.translation(tile.column, tile.row),
            dtype="int32",
        )
        for sequence in (numbered, numbered[::-1])
    )
    contested = numbers[highest] != numbers[lowest]

    # A plot smaller than a pixel may hold no pixel's centre; it still labels the pixel that it lies in.
    burnt = np.zeros(len(numbers), bool)
    burnt[highest] = True
    missed = near[~burnt[near + 1]]
    columns, rows = shapely.get_coordinates(shapely.point_on_surface(shapes[missed])).T
    spots = pixels_at(Grid(tile.width, tile.height), rows - tile.row, columns - tile.column)
    free = (spots >= 0) & (highest.flat[spots] == 0)
    spots, claims = spots[free], missed[free] + 1
    highest.flat[spots] = claims
    contested.flat[spots[numbers[highest.flat[spots]] != numbers[claims]]] = True
    return highest, contested


def _pixels_outside(shapes: Array, frame: shapely.Polygon) -> int:
    """By area; a shape wholly outside counts as at least one."""
    crossing = shapely.make_valid(shapes[~shapely.covers(frame, shapely.envelope(shapes))])
    beyond = np.round(shapely.area(crossing) - shapely.area(shapely.intersection(crossing, frame)))
    return int(np.nan_to_num(np.maximum(beyond, ~shapely.intersects(crossing, frame))).sum())
