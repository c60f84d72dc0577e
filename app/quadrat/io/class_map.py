"""Reading a class raster, whichever program made it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import rasterio

from quadrat.arrays import Array, Mask, PixelIndices, byte_counts, looked_up
from quadrat.io.backgrounds import AsMap, ValueCounts, backgrounds, is_fill, set_aside_notes
from quadrat.io.exports.map_writer import MapTile
from quadrat.io.grid import Grid
from quadrat.io.legends import Legend, read_legend
from quadrat.io.rasters.datasets import grid_of, open_raster
from quadrat.io.rasters.nodata import Nodata
from quadrat.legend import MAX_CLASSES, MapClass, free_code, free_colour
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.tiles import Window

_TILE_PIXELS = 2**20
_OUTLINE_SIDE = 512
_MOST_PIXELS_HELD = 2**27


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

    def values_at(self, pixels: PixelIndices) -> Array:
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
            _lay_every_nth(picture, tile.relative_to(within), codes, step)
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
        hold: bool = False,
        grid: Grid | None = None,
    ) -> None:
        """`known` are the classes that the map was written from, or read as before: they keep their codes.

        Raises `ZeroInDoubt` if the map does not show what its 0 means, and `zero_is_class` does not say.
        With `hold`, a map of bytes up to 134 million pixels stays in memory, and is not decoded again.
        `grid` is the one that it was written on, if no file can say that, as for a whole collection.
        """
        self.path, self._known = path, known
        with _opened(path) as dataset:
            if dataset.count != 1:
                raise QuadratError(
                    "{path} has {count} bands, and a class map has one. Choose the map, not the image.",
                    path=path,
                    count=dataset.count,
                )
            self.grid = grid or grid_of(dataset)
            self._legend = read_legend(dataset)
            fits = hold and _is_plain_bytes(dataset) and self.grid.window.size <= _MOST_PIXELS_HELD
            self._held = np.empty(self.grid.window[2:], np.uint8) if fits else None
            totals, self._zeros = self._count_values(dataset, progress)
            fill = self.grid.window.size - totals.total()
            self._values = ValueCounts(path, totals, fill, dataset.nodata, self._legend.names)
        self.read_zero_as(any(entry.value == 0 for entry in known) if known else zero_is_class)

    def read_zero_as(self, is_class: bool | None) -> None:
        """Settles the classes again. None goes by the evidence, and a declared nodata is never a class."""
        totals, nodata = Counter(self._values.counts), self._values.nodata
        background = {nodata, *backgrounds(self._values, AsMap(self._zeros), is_class)}
        held = totals.keys() | self._legend.names.keys()
        # A named class with no pixels still belongs to the legend, unless that is a whole library's.
        values = (held if len(held - background) <= MAX_CLASSES else totals.keys()) - background
        known = [entry for entry in self._known if entry.value in held]
        self.classes: list[MapClass] = known or _classes(sorted(values), self._legend)
        self.counts: dict[int, int] = {entry.code: totals[entry.value] for entry in self.classes}
        """The pixels of each code."""
        self.set_aside = {value: totals[value] for value in held - {entry.value for entry in self.classes}}
        """The pixels of each value that is no class, although it is not declared as nodata."""

    @property
    def class_values(self) -> dict[int, int]:
        """By code, the numbers that the map's attribute table gives its classes beside their values."""
        stated = self._legend.class_values
        return {entry.code: stated[entry.value] for entry in self.classes if entry.value in stated}

    @property
    def zero_share(self) -> float:
        """Of the classified pixels, those of a class whose value is 0."""
        zeros = sum(self.counts[entry.code] for entry in self.classes if entry.value == 0)
        return zeros / max(sum(self.counts.values()), 1)

    @property
    def notes(self) -> list[Message]:
        """What was set aside, for the reader of any result that rests on this map."""
        return [
            Message("{name}: {note}", name=self.path.name, note=note)
            for note in set_aside_notes(self.set_aside)
        ]

    def read(self, window: Window) -> Array:
        if self._held is None:
            return super().read(window)
        return looked_up(self._byte_table, self._held[window.slices])

    def values_at(self, pixels: PixelIndices) -> Array:
        if self._held is None:
            return super().values_at(pixels)
        return looked_up(self._byte_table, self._held.ravel()[np.asarray(pixels, np.int64)])

    @property
    def _byte_table(self) -> Array:
        """The code of each value of a byte. A declared nodata is never a class, so it has the code 0."""
        table = np.zeros(256, np.uint8)
        for entry in self.classes:
            if 0 <= entry.value < len(table) and entry.value != self._values.nodata:
                table[entry.value] = entry.code
        return table

    def _count_values(self, dataset: Any, progress: Progress) -> tuple[Counter[int], Mask]:
        """The pixels of each value, and where the zeros lie on every n-th row and column."""
        totals: Counter[int] = Counter()
        step = -(-max(self.grid.height, self.grid.width) // _OUTLINE_SIDE)
        zeros = np.zeros((-(-self.grid.height // step), -(-self.grid.width // step)), bool)
        done = 0
        for window in self.grid.window.tiles(*_tile_shape(dataset)):
            if _is_plain_bytes(dataset):
                values = dataset.read(1, window=_spans(window))
                counts = byte_counts(values)
                found = np.flatnonzero(counts * (np.arange(256) != dataset.nodata))
                counts = counts[found]
            else:
                masked = _read(dataset, window)
                values = masked.data
                found, counts = np.unique(values[~is_fill(masked, None)], return_counts=True)
            _lay_every_nth(zeros, window, values == 0, step)
            if self._held is not None:
                self._held[window.slices] = values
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
        return totals, zeros

    def _codes(self, values: Any) -> Array:
        if values.dtype == np.uint8:
            return np.asarray(looked_up(self._byte_table, values.data) * ~np.ma.getmaskarray(values))
        codes = np.zeros(values.shape, np.uint8)
        for entry in self.classes:
            if self.counts[entry.code]:
                codes += (values.data == entry.value) * np.uint8(entry.code)
        return np.asarray(codes * ~np.ma.getmaskarray(values))


def _lay_every_nth(picture: Array, window: Window, values: Array, step: int) -> None:
    """Copies a window's values into a picture that holds every `step`-th row and column of the raster."""
    taken = values[-window.row % step :: step, -window.column % step :: step]
    picture[Window(-(-window.row // step), -(-window.column // step), *taken.shape).slices] = taken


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


def _is_plain_bytes(dataset: Any) -> bool:
    """Whether the values alone tell which pixels are nodata, and are bytes."""
    return bool(
        dataset.dtypes[0] == "uint8" and dataset.mask_flag_enums[0][0].name in ("nodata", "all_valid")
    )


def _spans(window: Window) -> tuple[tuple[int, int], ...]:
    return tuple((part.start, part.stop) for part in window.slices)


def _read(dataset: Any, window: Window) -> Any:
    """A masked array."""
    spans = _spans(window)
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
