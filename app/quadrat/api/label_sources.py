"""Labels as people have them: in files, tables, arrays and lists of answers."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from quadrat.api.array_images import is_xarray, xarray_image
from quadrat.api.keywords import File, Shapes, listed
from quadrat.api.scenes import Xarray, paths_of
from quadrat.arrays import Array, PixelIndices, groups
from quadrat.io.collection_grid import CollectionGrid
from quadrat.io.grid import Grid
from quadrat.io.labels.label_raster import LabelRaster, marks_of_raster
from quadrat.io.labels.label_set import LabelClass, LabelOptions, LabelSet, distinct_classes
from quadrat.io.labels.placing import Marks, settle
from quadrat.io.legends import Legend
from quadrat.legend import MAX_VALUE
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.scene.collection import Collection
from quadrat.scene.label_reading import on_coarser_grid, valid_at
from quadrat.scene.resampled_scene import ResampledScene
from quadrat.scene.scene import Scene
from quadrat.workflow.label_files import completed, on_collection, read_label_files

LabelSource = File | Shapes | Iterable[File | Shapes] | Array | Xarray
LabelSources = LabelSource | Sequence[LabelSource | None]
"""For a collection, also one for each image in their order, with None for an image that has no labels."""
Answer = str | int | None
_ARRAY = Path("array")
_AXES = {"image": 0, "row": 1, "y": 1, "line": 1, "column": 2, "col": 2, "x": 2, "sample": 2}


def labels_on(
    scene: Scene, labels: LabelSources, options: LabelOptions, progress: Progress
) -> tuple[list[LabelSet], list[Path]]:
    """The labels, and the files that they came from. An array has a class's value or name for each pixel."""
    if isinstance(scene, Collection) and not all(map(_is_file, listed(labels))):
        return _labels_on_each(scene, labels, options, progress)
    if not (isinstance(labels, np.ndarray) or is_xarray(labels)):
        if not (paths := paths_of(labels)):
            raise QuadratError("No labels were given. Give a file, a GeoDataFrame or an array.")
        return read_label_files(paths, scene, options, progress), [*paths, *options.files]
    if isinstance(scene, ResampledScene) and getattr(labels, "shape", ())[-2:] != scene.grid.window[2:]:
        return [on_coarser_grid(_ARRAY, labels_on(scene.source, labels, options, progress)[0][0], scene)], []
    if isinstance(labels, np.ndarray):
        marks = _array_marks(labels, scene.grid, options, progress)
    else:
        image = xarray_image(labels)
        if len(image.values) > 1:
            raise QuadratError(
                "Labels have one class for each pixel, and these have several bands. Select one."
            )
        raster = _raster(image.values[0], image.grid, image.bands[0].nodata)
        marks = marks_of_raster(_ARRAY, raster, scene.grid, options, progress)
    found = settle(_ARRAY, marks, scene.grid, partial(valid_at, scene, progress))
    return completed([found], scene, options, progress), []


def _is_file(labels: object) -> bool:
    return isinstance(labels, str | PathLike) or hasattr(labels, "__geo_interface__")


def _labels_on_each(
    collection: Collection, labels: LabelSources, options: LabelOptions, progress: Progress
) -> tuple[list[LabelSet], list[Path]]:
    sources: list[Path] = []
    if not isinstance(labels, list | tuple) or len(labels) != len(collection.members):
        raise QuadratError(
            "The collection has {count} images. Give a list with the labels of each, and None for an image "
            "that has none.",
            count=len(collection.members),
        )

    def read(own: LabelSource, scene: Scene, options: LabelOptions) -> list[LabelSet]:
        sets, files = labels_on(scene, own, options, no_progress)
        sources.extend(files)
        return sets

    readers = {number: partial(read, own) for number, own in enumerate(labels) if own is not None}
    return on_collection(_ARRAY, collection, readers, options, progress), sources


def _array_marks(labels: Array, grid: Grid, options: LabelOptions, progress: Progress) -> Marks:
    shape = grid.height, grid.width
    if labels.shape not in (shape, (1, *shape), (*shape, 1)):
        raise QuadratError(
            "An array of labels must have the image's rows and columns, {expected}, and this one has "
            "{found}.",
            expected=shape,
            found=labels.shape,
        )
    labels = labels.reshape(shape)
    if labels.dtype.kind in "iuf":
        if (np.ma.getdata(labels)[~np.ma.getmaskarray(labels)] == -1).any():
            # scikit-learn marks unlabelled samples so, and then 0 is a class.
            labels = np.ma.masked_equal(labels, -1)
        return marks_of_raster(
            _ARRAY, _raster(labels, Grid(grid.width, grid.height)), grid, options, progress
        )
    if labels.dtype.kind == "b":
        raise QuadratError(
            "In an array of True and False, False may be a class or may be unlabelled. Number the classes "
            "from 1, with 0 for unlabelled: labels + 1 makes two classes."
        )
    answers = labels.ravel().tolist()
    entries = {answer: class_of(answer) for answer in dict.fromkeys(answers)}
    named = {answer: entry for answer, entry in entries.items() if entry}
    classes, positions = distinct_classes(_ARRAY, named.values())
    position_of = dict(zip(named, positions.tolist(), strict=True))
    indices = np.array([position_of.get(answer, -1) for answer in answers])
    return Marks(classes, indices[indices >= 0], np.flatnonzero(indices >= 0))


def _raster(values: Array, grid: Grid, nodata: float | None = None) -> LabelRaster:
    return LabelRaster(grid, lambda window: values[window.slices], Legend(), nodata)


def class_of(answer: object) -> LabelClass | None:
    """The class that a name or a value stands for. None, 0, NaN and an empty string stand for no class."""
    answer = answer.item() if isinstance(answer, np.generic) else answer
    if isinstance(answer, str):
        name = " ".join(answer.split())
        if not re.fullmatch(r"[-+]?\d+(\.0*)?", name):
            return LabelClass(name) if name else None
        answer = float(name)
    is_missing = answer is None or answer is np.ma.masked or type(answer).__name__ == "NAType"
    if is_missing or (isinstance(answer, float) and math.isnan(answer)):
        return None
    if isinstance(answer, bool):
        raise QuadratError(
            "False may be a class or may mean “can't tell”. Answer with names, or with 1 and 2."
        )
    if not (isinstance(answer, Real) and 0 <= (value := float(answer)) <= MAX_VALUE and value.is_integer()):
        raise QuadratError(
            "{answer} is no class. Give a name or a whole number from 1, or None for “can't tell”.",
            answer=repr(answer),
        )
    return LabelClass(str(int(value)), value=int(value)) if value else None


def pixels_of(places: Any, grid: Grid) -> Array:
    """Flat indices, from (places, 2) rows and columns, from what `np.nonzero` gives, or from a mask.

    In a collection, places are (places, 3) images, rows and columns.
    """
    places = list(places) if isinstance(places, Iterator) else _in_axis_order(places)
    if isinstance(grid, CollectionGrid):
        return _pixels_in_collection(np.asarray(places), grid)
    try:
        table = np.asarray(places)
    except ValueError:
        table = np.empty((1, 1))
    if table.dtype == bool and table.shape == (grid.height, grid.width):
        return np.flatnonzero(table)
    if not table.size or table.shape == (2,):
        table = table.reshape(-1, 2)
    elif table.shape == (2, 2) and _holds_arrays(places) and table[0, 1] != table[1, 0]:
        raise QuadratError(
            "Two arrays of two numbers may be two places, or rows and columns. Give one array with a row for "
            "each place, as np.argwhere does."
        )
    elif table.ndim == 2 and len(table) == 2 != table.shape[1]:
        table = table.T
    if table.shape[1:] != (2,) or table.dtype.kind not in "iuf":
        raise QuadratError(
            "Give places as pairs of a row and a column, in an array of the shape (places, 2)."
        )
    is_pixel = ((table >= 0) & (table < (grid.height, grid.width)) & (table == np.floor(table))).all(axis=1)
    if not is_pixel.all():
        raise QuadratError(
            "{place} is no pixel of the image, which has {height} rows and {width} columns. Give a whole row "
            "and column for each place, and not map coordinates.",
            place=tuple(table[~is_pixel][0].tolist()),
            height=grid.height,
            width=grid.width,
        )
    return np.asarray(table.astype(np.int64) @ (grid.width, 1))


def _in_axis_order(places: Any) -> Any:
    """A DataFrame whose columns are named as axes is read by those names."""
    headings = list(getattr(places, "columns", ()))
    axes = [_AXES.get(str(heading).lower().removesuffix("s")) for heading in headings]
    if not axes or None in axes:
        return places
    return places[[heading for _, heading in sorted(zip(axes, headings, strict=True))]]


def places_of(pixels: PixelIndices, grid: Grid) -> Array:
    """The table that `pixels_of` reads."""
    return np.column_stack(
        grid.places(pixels) if isinstance(grid, CollectionGrid) else np.divmod(pixels, grid.width)
    )


def _pixels_in_collection(table: Array, grid: CollectionGrid) -> Array:
    table = table.reshape(-1, 3) if not table.size or table.shape == (3,) else table
    if table.shape[1:] != (3,) or not np.isin(table[:, 0], range(len(grid.grids))).all():
        raise QuadratError(
            "Give places in a collection as an array of the shape (places, 3): an image from 0 to {last}, a "
            "row and a column.",
            last=len(grid.grids) - 1,
        )
    pixels = np.empty(len(table), np.int64)
    for image, members in groups(table[:, 0].astype(np.int64)):
        pixels[members] = grid.from_image(image, pixels_of(table[members, 1:], grid.grids[image]))
    return pixels


def _holds_arrays(places: object) -> bool:
    return isinstance(places, tuple) and all(isinstance(each, np.ndarray) for each in places)
