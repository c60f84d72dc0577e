"""Labels from a raster of class values on any grid, or from a label array."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from quadrat.arrays import Array, byte_counts, looked_up
from quadrat.io.backgrounds import (
    ValueCounts,
    ZeroInDoubt,
    backgrounds,
    is_fill,
    is_no_class,
    set_aside_notes,
)
from quadrat.io.grid import Grid
from quadrat.io.labels.colour_masks import colour_of, colour_values, is_grey, painted_values, value_of
from quadrat.io.labels.gathering import TILE, Gathering
from quadrat.io.labels.label_arrays import read_label_array
from quadrat.io.labels.label_set import LabelClass, LabelOptions, distinct_classes
from quadrat.io.labels.placing import OUTSIDE, Marks, pixels_at
from quadrat.io.labels.resampling import nearest_tiles
from quadrat.io.legends import PICTURE_SUFFIXES, Legend, read_legend
from quadrat.io.rasters.array_files import ARRAY_SUFFIXES
from quadrat.io.rasters.datasets import grid_of, open_raster
from quadrat.legend import MAX_CLASSES
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress
from quadrat.tiles import Window

_BLACK = "#000000"
_MAX_CLASS_VALUE = 2**53
_COUNTED_OUTSIDE = 4_000_000
_TILES_FOR_BACKGROUND = 16
_MOST_TILES_FOR_BACKGROUND = 1024


@dataclass(frozen=True)
class LabelRaster:
    grid: Grid
    read: Callable[[Window], Array]
    """A masked array."""
    legend: Legend
    nodata: float | None = None
    is_painted: bool = False
    """Its classes are colours, and `read` gives their `colour_values`."""


class _Numbering:
    """Gives class values the numbers 1, 2, ... as they turn up; 0 is for no label."""

    def __init__(self, path: Path, unlabelled: set[int], nodata: float | None) -> None:
        self._path, self._nodata, self._unlabelled = path, nodata, unlabelled
        self.numbers: dict[int, int] = {}
        self.set_aside: Counter[int] = Counter()
        """The pixels of each value that was taken for background."""

    def __call__(self, block: Array) -> Array:
        hidden, values = is_fill(block, self._nodata), np.ma.getdata(block)
        for value in self._unlabelled:
            self.set_aside[value] += int(np.count_nonzero((values == value) & ~hidden))
        if values.dtype not in (np.uint8, np.uint16):
            values = np.where(hidden, 0, values)
            if 0 <= values.min() <= values.max() < 2**16 and (values == (small := values.astype("u2"))).all():
                values = small
        if values.dtype in (np.uint8, np.uint16):
            shown = values[~hidden] if hidden.any() else values.ravel()
            present = slots = np.flatnonzero(
                byte_counts(shown) if shown.itemsize == 1 else np.bincount(shown)
            )
            table = np.zeros(256**values.itemsize, np.uint8)
        else:
            distinct, positions = np.unique(values, return_inverse=True)
            values, table = positions.reshape(values.shape), np.zeros(len(distinct), np.uint8)
            slots = np.unique(values[~hidden])
            present = distinct[slots]
        table[slots] = [self._number(value) for value in present.tolist()]
        numbers: Array = looked_up(table, values) * ~hidden
        return numbers

    def _number(self, value: float) -> int:
        if value in self._unlabelled:
            return 0
        if value % 1 or value > _MAX_CLASS_VALUE:
            raise QuadratError(
                "{path} holds values such as {value:g}, which are not class numbers. Choose a label raster; "
                "if you resampled this one, do so again by nearest neighbour.",
                path=self._path,
                value=value,
            )
        if (number := self.numbers.setdefault(int(value), len(self.numbers) + 1)) > MAX_CLASSES:
            raise QuadratError(
                "{path} holds more than {limit} different values, which is the limit for classes. "
                "Check that it is a label raster and not an image.",
                path=self._path,
                limit=MAX_CLASSES,
            )
        return number


@contextmanager
def open_label_raster(path: Path, options: LabelOptions, grid: Grid | None = None) -> Iterator[LabelRaster]:
    if path.suffix.lower() in ARRAY_SUFFIXES:
        array = read_label_array(path, options.variable, grid)
        yield LabelRaster(Grid(array.shape[1], array.shape[0]), lambda window: array[window.slices], Legend())
        return
    with open_raster(path, options.encoding) as dataset:
        if dataset.count in (3, 4) and set(dataset.dtypes) == {"uint8"}:
            yield LabelRaster(grid_of(dataset), partial(_read_colours, dataset), Legend(), is_painted=True)
            return
        if dataset.count > 1 and (dataset.count > 2 or dataset.colorinterp[1].name != "alpha"):
            raise QuadratError(
                "{path} has {count} bands, and a label raster has one. "
                "Choose a file with one class number in each pixel.",
                path=path,
                count=dataset.count,
            )
        by_value = dataset.mask_flag_enums[0][0].name in ("all_valid", "nodata")

        def read(window: Window) -> Array:
            spans = tuple((part.start, part.stop) for part in window.slices)
            block: Array = dataset.read(1, window=spans, masked=not by_value)
            return block

        yield LabelRaster(grid_of(dataset), read, read_legend(dataset), dataset.nodata)


def _read_colours(dataset: Any, window: Window) -> Array:
    spans = tuple((part.start, part.stop) for part in window.slices)
    values = colour_values(dataset.read([1, 2, 3], window=spans))
    return np.ma.masked_array(values, dataset.dataset_mask(window=spans) == 0)


def read_label_raster(
    path: Path,
    grid: Grid | None,
    options: LabelOptions,
    progress: Progress,
    scheme: Sequence[LabelClass] = (),
) -> Marks:
    """`scheme` names the raster's values or colours."""
    with open_label_raster(path, options, grid) as raster:
        raster = _in_own_colours(path, raster)
        if raster.is_painted:
            return _marks_of_colours(path, raster, grid, options, progress, scheme)
        return marks_of_raster(path, _named_by(raster, scheme), grid, options, progress)


def is_zero_in_doubt(path: Path, options: LabelOptions) -> bool:
    """Whether the analyst would be asked about this raster's 0, had they not said."""
    with open_label_raster(path, options) as raster:
        try:
            backgrounds(_value_counts(path, raster), options.background)
        except ZeroInDoubt:
            return True
    return False


def _in_own_colours(path: Path, raster: LabelRaster) -> LabelRaster:
    """A paint program orders a picture's palette as it likes, so that black need not be 0."""
    colours = raster.legend.colours
    if path.suffix.lower() not in PICTURE_SUFFIXES or raster.legend.names or colours.get(0, _BLACK) == _BLACK:
        return raster
    if not any(colours.get(value) == _BLACK for value in _value_counts(path, raster).counts):
        return raster
    table = np.array([value_of(colours.get(index, _BLACK)) for index in range(256)], np.int32)

    def read(window: Window) -> Array:
        indices = raster.read(window)
        return np.ma.masked_array(table[np.ma.getdata(indices)], is_fill(indices, raster.nodata))

    return LabelRaster(raster.grid, read, Legend(), is_painted=True)


def _named_by(raster: LabelRaster, scheme: Sequence[LabelClass]) -> LabelRaster:
    """Values without a name take the scheme's: by their colour if it gives no numbers, else by number."""
    by_colour = {entry.colour: entry.name for entry in scheme if entry.colour and entry.value is None}
    names = {
        entry.value: entry.name
        for entry in scheme
        if entry.value is not None and entry.name != str(entry.value)
    }
    names |= {value: by_colour[own] for value, own in raster.legend.colours.items() if own in by_colour}
    if by_colour and not raster.legend.colours and is_no_class(scheme[0].name, 0):
        # CVAT's list begins with the background, and numbers a plain mask's classes by its lines.
        names = dict(enumerate(entry.name for entry in scheme))
    return replace(raster, legend=Legend(names | raster.legend.names, raster.legend.colours))


def _marks_of_colours(
    path: Path, raster: LabelRaster, grid: Grid | None, options: LabelOptions, progress: Progress,
    scheme: Sequence[LabelClass],
) -> Marks:  # fmt: skip
    listed = {value_of(entry.colour): entry for entry in scheme if entry.colour}
    meant, blended = painted_values(path, raster.read, raster.grid.window, listed)
    painted = set(meant.values())
    # The first pair stands for every value that is not found.
    found, classes_of_found = np.array([(-1, -1), *sorted(meant.items())]).T

    def read_crisp(window: Window) -> Array:
        values = np.ma.filled(raster.read(window), -1)
        at = np.searchsorted(found, values).clip(max=len(found) - 1)
        return np.ma.masked_less(classes_of_found[at * (found[at] == values)], 0)

    crisp = replace(raster, read=read_crisp)
    if all(map(is_grey, painted)) and not listed.keys() & painted - {0}:
        # These are class numbers that were saved in three equal bands.
        marks = marks_of_raster(path, _named_by(crisp, scheme), grid, options, progress)
    else:
        names = {value: entry.name for value, entry in listed.items()}
        legend = Legend(names, {value: colour_of(value) for value in painted})
        marks = marks_of_raster(path, replace(crisp, legend=legend), grid, options, progress)
        classes = (
            listed.get(entry.value or 0) or LabelClass(entry.colour or "", entry.colour)
            for entry in marks.classes
        )
        marks = replace(marks, classes=tuple(classes))
    note = Message("Pixels left out because they are blends of two classes' colours: {n:,}.", n=blended)
    return replace(marks, notes=(*marks.notes, *[note] * bool(blended)))


def marks_of_raster(
    path: Path, raster: LabelRaster, grid: Grid | None, options: LabelOptions, progress: Progress
) -> Marks:
    unlabelled = backgrounds(_value_counts(path, raster), options.background, options.zero_is_class)
    # A declared nodata of 0 gives way to the analyst's word.
    raster = replace(raster, nodata=None) if options.zero_is_class and raster.nodata == 0 else raster
    numbering = _Numbering(path, unlabelled, raster.nodata)

    def numbers(window: Window) -> Array:
        return numbering(raster.read(window))

    source, grid = raster.grid, grid or raster.grid
    crs = options.crs or source.crs
    gathering = Gathering(grid, options.scratch)
    notes = []
    outside = 0
    if source.same_pixels_as(grid) and not options.crs:
        for window in grid.window.tiles(max(TILE**2 // grid.width // 256, 1) * 256, 16 * TILE):
            progress(window.row / grid.height)
            gathering.add(window, numbers(window))
    elif source.is_georeferenced and grid.is_georeferenced:
        for window, block in nearest_tiles(numbers, source, crs, grid, progress):
            gathering.add(window, block)
        notes.append(
            Message("{path} is on another grid, so each pixel took the label at its centre.", path=path)
        )
        if grid.crs and not crs:
            notes.append(Message("{path} names no coordinate system, so the image's was assumed.", path=path))
        outside = _count_outside(path, raster, crs, grid, unlabelled, notes)
    else:
        raise QuadratError(
            "{path} has {width} x {height} pixels and the image {image_width} x {image_height}, and "
            "without georeferencing in both they cannot be aligned. Choose labels made for it.",
            path=path,
            width=source.width,
            height=source.height,
            image_width=grid.width,
            image_height=grid.height,
        )
    values = sorted(numbering.numbers)
    names, colours = raster.legend.names, raster.legend.colours
    classes, class_of_value = distinct_classes(
        path, (LabelClass(names.get(value, str(value)), colours.get(value), value) for value in values)
    )
    if 0 in values and 0 not in names and options.zero_is_class is None:
        notes.append(
            Message(
                "The value 0 was read as a class. "
                "If 0 means unlabelled, choose to read it as background (--zero-is-background)."
            )
        )
    notes += set_aside_notes(numbering.set_aside)
    marks = gathering.marks(classes, class_of_value[np.searchsorted(values, list(numbering.numbers))])
    return replace(marks, outside=outside, notes=(*notes, *marks.notes))


def _value_counts(path: Path, raster: LabelRaster) -> ValueCounts:
    """Counted on tiles spread over the raster, which may be a continent's."""
    side = TILE // 2
    tiles = list(raster.grid.window.tiles(*[max(side, max(raster.grid.window[2:]) // 512)] * 2))
    counts: Counter[int] = Counter()
    size = 0
    for done, at in enumerate(np.random.default_rng(0).permutation(len(tiles))[:_MOST_TILES_FOR_BACKGROUND]):
        # Sparse labels may be missing from the first tiles, so the search goes on until two classes show.
        if done >= _TILES_FOR_BACKGROUND and len(counts.keys() - {0}) > 1:
            break
        block = raster.read(tiles[at]._replace(height=side, width=side).clipped(tiles[at]))
        values = np.ma.getdata(block)[~is_fill(block, raster.nodata)]
        found, totals = np.unique(values[values != 0], return_counts=True)
        counts += Counter(dict(zip(found.tolist(), totals.tolist(), strict=True)))
        counts += Counter({0: len(values) - int(totals.sum())})
        size += block.size
    return ValueCounts(path, counts, size - counts.total(), raster.nodata, raster.legend.names)


def _count_outside(
    path: Path, raster: LabelRaster, crs: object, grid: Grid, unlabelled: set[int], notes: list[Message]
) -> int:
    """The raster's own labelled pixels beyond the image. A continent's would take too long to count."""
    source = raster.grid

    def beyond(rows: Array, columns: Array) -> int:
        places = grid.to_pixel(*source.to_map(rows + 0.5, columns + 0.5), crs)
        return int(np.count_nonzero(pixels_at(grid, *places) == OUTSIDE))

    mesh = np.meshgrid(np.linspace(0, source.height - 1, 17), np.linspace(0, source.width - 1, 17))
    if not beyond(mesh[0].ravel(), mesh[1].ravel()):
        return 0
    if source.window.size > _COUNTED_OUTSIDE:
        notes.append(
            Message("{path} reaches beyond the image; the labels there were not counted.", path=path)
        )
        return 0
    numbering = _Numbering(path, unlabelled, raster.nodata)
    count = 0
    for window in source.window.tiles(TILE, TILE):
        rows, columns = np.nonzero(numbering(raster.read(window)))
        count += beyond(rows + window.row, columns + window.column)
    return count
