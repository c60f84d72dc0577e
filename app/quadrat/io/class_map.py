"""Reading a class raster, whichever program made it."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import rasterio

from quadrat.arrays import Array, byte_counts, looked_up
from quadrat.io.backgrounds import backgrounds, is_fill
from quadrat.io.exports.map_writer import MapTile
from quadrat.io.grid import Grid
from quadrat.io.legends import Legend, read_legend
from quadrat.io.rasters.datasets import grid_of, open_raster
from quadrat.io.rasters.nodata import Nodata
from quadrat.legend import MAX_CLASSES, MapClass, free_code, free_colour, name_key
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.tiles import Window

_TILE_PIXELS = 2**20
_NOT_A_CLASS = re.compile(r"unclassified|unlabell?ed|no[ _-]?data|masked( pixels)?|未分类")


def is_no_class(name: str) -> bool:
    return _NOT_A_CLASS.fullmatch(name_key(name)) is not None


class _ByteRaster(ABC):
    """Gives pixels as uint8, 0 for nodata. No file is held open."""

    path: Path
    grid: Grid

    @abstractmethod
    def _codes(self, values: Any) -> Array:
        """From a masked array, as the file holds it."""

    def tiles(self, within: Window | None = None) -> Iterator[MapTile]:
        """The whole map, or a window of it, row by row, in pieces that suit the file."""
        with _opened(self.path) as dataset:
            for window in (within or self.grid.window).tiles(*_tile_shape(dataset)):
                yield MapTile(window, self._codes(_read(dataset, window)))

    def filled_window(self) -> Window:
        """The smallest that holds all but nodata; the whole grid if there is nothing."""
        rows, columns = np.zeros(self.grid.height, bool), np.zeros(self.grid.width, bool)
        for window, codes, _ in self.tiles():
            down, across = window.slices
            rows[down] |= codes.any(axis=1)
            columns[across] |= codes.any(axis=0)
        top, left, below, beyond = (int(each.argmax()) for each in (rows, columns, rows[::-1], columns[::-1]))
        return Window(top, left, len(rows) - below - top, len(columns) - beyond - left)

    def read(self, window: Window) -> Array:
        with _opened(self.path) as dataset:
            return self._codes(_read(dataset, window))

    def values_at(self, pixels: Array) -> Array:
        """The code at each flat index."""
        rows, columns = np.divmod(np.asarray(pixels, np.int64), self.grid.width)
        codes = np.zeros(len(rows), np.uint8)
        with _opened(self.path) as dataset:
            height, width = _tile_shape(dataset)
            tile_numbers = rows // height * self.grid.width + columns // width
            order = np.argsort(tile_numbers)
            for members in np.split(order, np.flatnonzero(np.diff(tile_numbers[order])) + 1):
                if len(members):
                    down, across = rows[members], columns[members]
                    window = Window(down.min(), across.min(), np.ptp(down) + 1, np.ptp(across) + 1)
                    values = _read(dataset, window)[down - window.row, across - window.column]
                    codes[members] = self._codes(values)
        return codes

    def overview(self, longest_side: int, within: Window | None = None) -> Array:
        """The codes of every n-th row and column, n being the least that fits `longest_side`."""
        within = within or self.grid.window
        step = -(-max(within.height, within.width) // longest_side)
        picture = np.zeros((-(-within.height // step), -(-within.width // step)), np.uint8)
        # The file's own overviews are passed over: another program may have averaged class values.
        for tile, codes, _ in self.tiles(within):
            window = tile.relative_to(within)
            taken = codes[-window.row % step :: step, -window.column % step :: step]
            picture[Window(-(-window.row // step), -(-window.column // step), *taken.shape).slices] = taken
        return picture


class ConfidenceMap(_ByteRaster):
    """In percent, from a raster of percentages or of fractions."""

    def __init__(self, path: Path, grid: Grid) -> None:
        self.path, self.grid = path, grid
        with open_raster(path) as dataset:
            if dataset.count != 1 or not grid_of(dataset).same_pixels_as(grid):
                raise QuadratError(
                    "{path} is not one band on the map's grid. Choose the confidence that was written "
                    "with the map.",
                    path=path,
                )
            some = dataset.read(1, out_shape=(min(grid.height, 256), min(grid.width, 256)), masked=True)
        highest = np.nan_to_num(some.filled(0)).max()
        self._factor = np.float32(100 if some.dtype.kind == "f" and highest <= 1 else 100 / max(highest, 100))

    def _codes(self, values: Any) -> Array:
        if values.dtype == np.uint8:
            return looked_up(self._percent(np.arange(256, dtype=np.uint8)), _hidden_as_zero(values))
        return self._percent(values.filled(0))

    def _percent(self, stored: Array) -> Array:
        return np.asarray(np.rint(np.nan_to_num(stored * self._factor)).clip(0, 100), np.uint8)


class ClassMap(_ByteRaster):
    """Gives class codes. Opening reads the raster once."""

    def __init__(
        self,
        path: Path,
        progress: Progress = no_progress,
        zero_is_class: bool | None = None,
        known: Sequence[MapClass] = (),
    ) -> None:
        """`known` are the classes that the map was written from, or read as before: they keep their codes."""
        self.path = path
        with _opened(path) as dataset:
            if dataset.count != 1:
                raise QuadratError(
                    "{path} has {count} bands, and a class map has one. Choose the map, not the image.",
                    path=path,
                    count=dataset.count,
                )
            self.grid = grid_of(dataset)
            legend = read_legend(dataset)
            totals = self._count_values(dataset, progress)
            fill = self.grid.window.size - totals.total()
            zero_is_class = zero_is_class and dataset.nodata != 0
            background = {dataset.nodata, *backgrounds(totals, fill, dataset.nodata, legend, zero_is_class)}
        # A named class with no pixels still belongs to the legend, unless that is a whole library's.
        values = (totals.keys() | legend.names.keys()) - background
        values = values if len(values) <= MAX_CLASSES else totals.keys() - background
        held = totals.keys() | legend.names.keys()
        self.classes = [entry for entry in known if entry.value in held] or _classes(sorted(values), legend)
        self.counts = {entry.code: totals[entry.value] for entry in self.classes}
        """The pixels of each code."""

    def forget(self, classes: Collection[MapClass]) -> None:
        """From now on these read as nodata."""
        self.classes = [entry for entry in self.classes if entry not in classes]
        self.counts = {entry.code: self.counts[entry.code] for entry in self.classes}

    def _count_values(self, dataset: Any, progress: Progress) -> Counter[int]:
        totals: Counter[int] = Counter()
        done = 0
        for window in self.grid.window.tiles(*_tile_shape(dataset)):
            values = _read(dataset, window)
            if values.dtype == np.uint8:
                counts = byte_counts(_hidden_as_zero(values))
                counts[0] -= np.count_nonzero(values.mask)
                found = np.flatnonzero(counts)
                counts = counts[found]
            else:
                found, counts = np.unique(values.data[~is_fill(values, None)], return_counts=True)
            if (found != found.round()).any():
                raise QuadratError(
                    "{path} holds values that are not whole numbers, so it is not a class map. "
                    "Choose the map, not an image.",
                    path=self.path,
                )
            totals.update(dict(zip(map(int, found), counts.tolist(), strict=True)))
            if len(totals.keys() - {0}) > MAX_CLASSES:
                raise QuadratError(
                    "{path} holds more than {limit} different values, so it is not a class map. "
                    "Choose the map, not an image.",
                    path=self.path,
                    limit=MAX_CLASSES,
                )
            done += window.size
            progress(done / self.grid.window.size)
        return totals

    def _codes(self, values: Any) -> Array:
        if values.dtype == np.uint8:
            table = np.zeros(256, np.uint8)
            for entry in self.classes:
                if 0 <= entry.value < len(table):
                    table[entry.value] = entry.code
            return np.asarray(looked_up(table, values.data) * ~np.ma.getmaskarray(values))
        codes = np.zeros(values.shape, np.uint8)
        for entry in self.classes:
            if self.counts[entry.code]:
                codes += (values.data == entry.value) * np.uint8(entry.code)
        return np.asarray(codes * ~np.ma.getmaskarray(values))


def _tile_shape(dataset: Any) -> tuple[int, int]:
    """Whole blocks of the file, so that none is decoded twice."""
    block_height, block_width = dataset.block_shapes[0]
    width = min(block_width * max(1024 // block_width, 1), _TILE_PIXELS)
    height = max(_TILE_PIXELS // width, 1)
    return height - height % block_height or height, width


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    with rasterio.Env(GDAL_NUM_THREADS="ALL_CPUS"), open_raster(path) as dataset:
        yield dataset


def _read(dataset: Any, window: Window) -> Any:
    """A masked array."""
    spans = tuple((part.start, part.stop) for part in window.slices)
    if dataset.dtypes[0] == "uint8" and dataset.mask_flag_enums[0][0].name == "nodata":
        # GDAL would decode the pixels a second time for their mask.
        values = dataset.read(1, window=spans)
        return np.ma.masked_array(values, Nodata.of(values.dtype, dataset.nodata).matches(values))
    return dataset.read(1, window=spans, masked=True)


def _hidden_as_zero(values: Any) -> Array:
    return np.asarray(values.data * ~np.ma.getmaskarray(values))


def _classes(values: list[int], legend: Legend) -> list[MapClass]:
    codes = {value for value in values if 1 <= value <= MAX_CLASSES}
    colours = {legend.colours[value] for value in values if value in legend.colours}
    classes = []
    for value in values:
        code = value if 1 <= value <= MAX_CLASSES else free_code(codes)
        colour = legend.colours.get(value) or free_colour(colours)
        name = legend.names.get(value, str(value))
        codes.add(code)
        colours.add(colour)
        classes.append(MapClass(code, name, colour, own_value=None if value == code else value))
    return classes
