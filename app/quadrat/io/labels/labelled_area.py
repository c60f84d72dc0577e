"""Ground that is labelled in full, so that whatever has no label there is "Something else"."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely
from affine import Affine
from rasterio.features import geometry_mask

from quadrat.arrays import Array, PixelIndices
from quadrat.io.grid import Grid
from quadrat.io.labels.gathering import MAX_LABELS, SMALL_CLASS
from quadrat.io.labels.label_set import LabelClass, LabelSet
from quadrat.io.labels.placing import Marks, lattice_steps
from quadrat.io.polygon_layer import read_polygon_layer, valid_polygons
from quadrat.legend import is_the_rest
from quadrat.messages import Message, QuadratError, tr
from quadrat.tiles import Window

_TILE = 2048
_BLOCKS_A_SIDE = 8


class UnlabelledGround(NamedTuple):
    pixels: PixelIndices
    """Flat indices, in no order."""
    groups: Array
    """The square block of the area that each pixel lies in, so that cross-validation has several folds."""
    step: int
    """The pixels lie in every `step`-th row and column."""


def read_labelled_area(path: Path, grid: Grid, crs: str | None = None) -> shapely.Geometry:
    """All the file's polygons as one shape in (column, row) coordinates. `crs` serves if it names none."""
    layer = read_polygon_layer(path)
    whole = shapely.union_all(layer.on_grid(grid, None if layer.crs else crs)[0])
    [area] = valid_polygons(shapely.intersection([whole], shapely.box(0, 0, grid.width, grid.height)))
    if not area.area:
        raise QuadratError(
            "The labelled area in {path} lies outside the image. Check that it was made for this image.",
            path=path,
        )
    return area


def unlabelled_within(
    area: shapely.Geometry, pixels: PixelIndices, groups: Array, grid: Grid, limit: int
) -> UnlabelledGround:
    """The pixels of an area on the image that are not among the labelled `pixels`, thinned to about `limit`.

    Where the labels were themselves thinned, only their own rows and columns are known to be free of them.
    """
    steps = lattice_steps(pixels, groups, grid.width)
    rows, columns = np.divmod(pixels[steps > 1], grid.width)
    step = int(steps[steps > 1][shapely.intersects_xy(area, columns + 0.5, rows + 0.5)].max(initial=1))
    while area.area > limit * step**2:
        step *= 2
    left, top, right, bottom = (math.ceil(edge / step - 1) for edge in area.bounds)
    found = [np.empty(0, np.int64)]
    for tile in Window(top, left, bottom - top + 1, right - left + 1).tiles(_TILE, _TILE):
        # Each cell of this coarse raster is centred on a pixel of the lattice.
        corner = (tile.column - 0.5) * step + 0.5, (tile.row - 0.5) * step + 0.5
        placing = Affine.translation(*corner) @ Affine.scale(step)
        rows, columns = np.nonzero(geometry_mask([area], tile[2:], placing, invert=True))
        found.append(((rows + tile.row) * grid.width + columns + tile.column) * step)
    inside = np.concatenate(found)
    free = inside[~np.isin(inside, pixels)]
    side = max(math.ceil(math.sqrt(area.area) / _BLOCKS_A_SIDE), 2 * step)
    rows, columns = np.divmod(free, grid.width)
    blocks = np.unique(rows // side * grid.width + columns // side, return_inverse=True)[1]
    return UnlabelledGround(free, blocks, step)


def with_the_rest(labels: LabelSet, area: shapely.Geometry, grid: Grid) -> Marks:
    """A file's labels, as if it had also outlined all the rest of the area.

    Past the limit of a file, regions of every class are thinned alike, so that scores stay in proportion.
    """
    assert labels.pixels is not None
    rest = unlabelled_within(area, labels.pixels, labels.groups, grid, MAX_LABELS)
    classes = labels.classes
    if not any(is_the_rest(entry.name) for entry in classes):
        classes = (*classes, LabelClass(tr("Something else")))
    position = next(number for number, entry in enumerate(classes) if is_the_rest(entry.name))
    kept = np.bitwise_or(*np.divmod(labels.pixels, grid.width)) % rest.step == 0
    kept |= np.bincount(labels.groups)[labels.groups] == 1
    kept |= np.bincount(labels.class_indices)[labels.class_indices] <= SMALL_CLASS
    notes = [
        Message(
            "Whatever has no label in the labelled area is “{name}”: {share:.0%} of it.",
            name=classes[position].name,
            share=min(len(rest.pixels) * rest.step**2 / area.area, 1),
        )
    ]
    if rest.step > 1:
        notes.append(Message("Regions were thinned to one in every {step} rows and columns.", step=rest.step))
    if labels.in_conflict or labels.unanswered:
        notes.append(
            Message("In the labelled area, that includes labels that were left out. Give each one class.")
        )
    return Marks(
        classes,
        np.r_[labels.class_indices[kept], np.full(len(rest.pixels), position)],
        np.r_[labels.pixels[kept], rest.pixels],
        np.r_[labels.groups[kept], rest.groups + labels.groups.max(initial=0) + 1],
        outside=labels.outside,
        on_nodata=labels.on_nodata,
        in_conflict=labels.in_conflict,
        unanswered=labels.unanswered,
        notes=(*labels.notes, *notes),
    )
