"""Whatever GDAL reads, by the quickest way that its layout allows."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
from affine import Affine
from rasterio.enums import Interleaving
from rasterio.io import DatasetReader
from rasterio.windows import Window as GdalWindow

from quadrat.arrays import Array
from quadrat.io.rasters.chunked_source import CACHE_BYTES, ChunkedSource
from quadrat.io.rasters.datasets import RAW_BAND_LOCK, RasterFile, reading
from quadrat.io.rasters.disk_cache import remembering
from quadrat.io.rasters.limits import check_complete
from quadrat.io.rasters.raw_source import RawSource, contiguous_source
from quadrat.io.rasters.resampled_source import Resampled
from quadrat.io.rasters.source import Source
from quadrat.io.rasters.spilling_source import without_rereading
from quadrat.tiles import Window

# An open dataset holds a block of its own, decoded and not.
_OPEN_BLOCK_BYTES = 64 * 1024**2
_MOST_OPEN = 8
_SMALLEST_USEFUL_SIDE = 200


Opener = Callable[[], AbstractContextManager[Any]]


class DatasetPool:
    """A GDAL dataset serves one thread at a time, so each reader borrows its own."""

    def __init__(self, path: Path, opener: Opener, size: int, keep_open: bool = True) -> None:
        self._path, self._opener, self._keep_open = path, opener, keep_open
        self._idle: list[Any] = []
        self._size, self._free, self._closing = size, threading.Semaphore(size), threading.Lock()

    @contextmanager
    def borrowed(self) -> Iterator[Any]:
        with self._free, reading(self._path):
            try:
                dataset = self._idle.pop()
            except IndexError:
                dataset = self._opener()
            try:
                yield dataset
            finally:
                if self._keep_open:
                    self._idle.append(dataset)
                else:
                    dataset.close()

    def close(self) -> None:
        """Waits for reads in progress. A later read opens the file again."""
        with self._closing, ExitStack() as held:
            for _ in range(self._size):
                held.enter_context(self._free)
            while self._idle:
                self._idle.pop().close()


class GdalSource(ChunkedSource):
    def __init__(
        self, path: Path, opener: Opener, dataset: Any, cache_bytes: int, mask: bool = False
    ) -> None:
        """`dataset` is one that `opener` gave. With `mask`, the one band is the dataset's mask."""
        shape = (1 if mask else dataset.count, dataset.height, dataset.width)
        dtype = np.dtype(np.uint8) if mask else np.result_type(*set(dataset.dtypes))
        interleaved = shape[0] > 1 and dataset.interleaving == Interleaving.pixel
        block = dataset.block_shapes[0]
        super().__init__(shape, dtype, block, interleaved, cache_bytes)
        block_bytes = block[0] * block[1] * dtype.itemsize * (shape[0] if interleaved else 1)
        readers = min(max(_OPEN_BLOCK_BYTES // block_bytes, 1), _MOST_OPEN)
        # So small a share of the cache means dozens of band files, and macOS allows 256 open files.
        self._datasets = DatasetPool(path, opener, readers, keep_open=cache_bytes >= CACHE_BYTES // 24)
        self._mask, self._mixed_types = mask, len(set(dataset.dtypes)) > 1
        has_raw_bands = dataset.driver == "VRT" and "VRTRawRasterBand" in str(dataset.tags(ns="xml:VRT"))
        self._turn = RAW_BAND_LOCK if has_raw_bands else nullcontext()

    def _decode(self, window: Window, bands: Sequence[int]) -> Array:
        out = self._empty(len(bands), window.height, window.width)
        place = GdalWindow(window.column, window.row, window.width, window.height)
        with self._turn, self._datasets.borrowed() as dataset:
            if self._mask:
                out[0] = dataset.read_masks(1, window=place)
            elif self._mixed_types:
                out[...] = [dataset.read(band + 1, window=place) for band in bands]
            else:
                dataset.read([band + 1 for band in bands], window=place, out=out)
        return out

    def close(self) -> None:
        super().close()
        self._datasets.close()


class WithOverviews(Source):
    """Decimated reads come from the coarsest overview that is fine enough."""

    def __init__(self, full: Source, overviews: Sequence[Source]) -> None:
        self.shape, self.dtype, self.chunk = full.shape, full.dtype, full.chunk
        self.is_compressed = full.is_compressed
        self._levels = {1: full}
        _, height, width = full.shape
        for overview in overviews:
            scale = Affine.scale(overview.shape[2] / width, overview.shape[1] / height)
            self._levels.setdefault(
                round(1 / min(scale.a, scale.e)), Resampled(overview, height, width, scale)
            )

    def read(self, window: Window, step: int, bands: Sequence[int]) -> Array:
        return self._levels[max(factor for factor in self._levels if factor <= step)].read(
            window, step, bands
        )

    def read_pixels(self, rows: Array, columns: Array, bands: Sequence[int]) -> Array:
        return self._levels[1].read_pixels(rows, columns, bands)

    def coarse(self) -> Source:
        factor = max(f for f in self._levels if f == 1 or max(self.shape[1:]) >= f * _SMALLEST_USEFUL_SIDE)
        return self._levels[factor]

    def close(self) -> None:
        for level in self._levels.values():
            level.close()


def raster_source(raster: RasterFile, dataset: DatasetReader, cache_bytes: int) -> Source:
    if (envi := raster.envi) and not envi.gzipped:
        return contiguous_source(envi.path, envi.offset, envi.dtype, envi.axes, envi.sizes)
    plain = _plain_tiff(raster.path, dataset) if dataset.driver == "GTiff" else None
    full = plain or remembering(
        without_rereading(GdalSource(raster.path, raster.open, dataset, cache_bytes)),
        f"{raster.gdal_name} {raster.rows_as_stored}",
        [path for path in (raster.path, *raster.companions, *map(Path, dataset.files)) if path.is_file()],
        dataset.interleaving == Interleaving.pixel,
    )
    levels = range(len(dataset.overviews(1)))
    return WithOverviews(full, [_overview(raster, level, cache_bytes // (8 << level)) for level in levels])


def _overview(raster: RasterFile, level: int, cache_bytes: int) -> Source:
    def opener() -> DatasetReader:
        return raster.open(overview_level=level)

    with opener() as dataset:
        return GdalSource(raster.path, opener, dataset, cache_bytes)


def _plain_tiff(path: Path, dataset: DatasetReader) -> Source | None:
    """The file's own bytes, if they are the values. Any TIFF that is cut short is refused here."""
    import tifffile

    try:
        with tifffile.TiffFile(path) as tiff:
            page, byte_order = tiff.pages.first, tiff.byteorder
            offsets, sizes = np.array([page.dataoffsets, page.databytecounts], np.int64)
    except (ValueError, LookupError, TypeError, ArithmeticError):
        return None
    check_complete(path, int((offsets + sizes).max(initial=0)))
    dtype = np.dtype(dataset.dtypes[0]).newbyteorder(byte_order)
    shape = dataset.count, dataset.height, dataset.width
    block = (page.tilelength, page.tilewidth) if page.is_tiled else (page.rowsperstrip, dataset.width)
    is_plain = (
        (page.compression, page.predictor, page.fillorder) == (1, 1, 1)
        and page.photometric in (1, 2, 3)
        and (page.samplesperpixel, page.imagelength, page.imagewidth) == shape
        and page.bitspersample == 8 * dtype.itemsize
        and page.dtype == dtype.newbyteorder("=")
        and min(block) > 0
        and offsets.all()
    )
    if not is_plain:
        return None
    planes = dataset.count if page.planarconfig == 2 else 1
    layout = planes, -(-dataset.height // block[0]), -(-dataset.width // block[1])
    if offsets.size != np.prod(layout):
        return None
    row_stride = block[1] * dataset.count // planes * dtype.itemsize
    return RawSource(path, shape, dtype, offsets.reshape(layout), block, row_stride)
