"""What a look at the pixels tells when an image is opened: empty and constant bands, and undeclared fill.

It is seeded, and blind to masks, so the same files always give the same bands.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.images.covers import PixelPlace
from quadrat.io.images.nodata import Fill, missing
from quadrat.io.images.sampling import affordable_chunks, draw_pixels, scan_windows
from quadrat.io.images.stack import Stack
from quadrat.messages import Message
from quadrat.tiles import Window

_SAMPLE_VALUES = 400_000
_EDGE_PIXELS = 1024
_DECODE_BYTES = 64 * 1024**2
_LONGEST_SCAN_BYTES = 8 * 1024**3
_EXACT_REGION_PIXELS = 4096**2
_LARGE_BYTES = 256 * 1024**2
_COARSE_SIDE = 1024
_FEW_BANDS = 4
_COSTLY_SHARE = 0.05
_UNMISTAKABLE_FILL = -9999


class Survey:
    def __init__(self, source: Stack, nodata: Sequence[float | None]) -> None:
        self._source, self._nodata = source, nodata
        bands, height, width = source.shape
        self._window = Window(0, 0, height, width)
        self._bytes = bands * height * width * source.dtype.itemsize
        random = np.random.default_rng(0)
        glanced = source.coarse() if self._bytes > _LARGE_BYTES else source
        chunks = affordable_chunks(glanced, self._window, _DECODE_BYTES, random)
        inner = draw_pixels(chunks or [self._window], max(_SAMPLE_VALUES // bands, 2000), width, random)
        corners = np.array([0, width - 1, (height - 1) * width, height * width - 1])
        edge = draw_pixels(self._edges(chunks), _EDGE_PIXELS, width, random)
        self._place = PixelPlace(*divmod(np.concatenate([inner, edge, corners]), width))
        self._inner, self._edge, self._corners = slice(len(inner)), slice(len(inner), None), slice(-4, None)
        self._values = self._place.read(glanced, range(bands))
        self._missing = missing(self._values, nodata)

    def is_transparency(self, band: int) -> bool:
        """GDAL labels the fourth of four bytes alpha, though in aerial imagery it is near infrared."""
        values = self._values[band]
        return bool(np.mean((values == 0) | (values == values.max())) > 0.9)

    def find_fill(self, bands: list[int]) -> Fill | None:
        # A band that is blank throughout holds no fill either.
        bands = [band for band in bands if _varies(self._values[band][~self._missing[band]])] or bands
        if len(bands) < 2:
            return None
        values, absent = self._values[bands], self._missing[bands].any(axis=0)
        flat = (values == values[0]).all(axis=0) & ~absent
        others = values[:, ~flat & ~absent]
        is_photograph = len(bands) <= _FEW_BANDS and values.dtype.itemsize == 1
        on_edge = values[0, self._edge][flat[self._edge]]
        unmistakable = values[0, flat & (values[0].astype(float) <= _UNMISTAKABLE_FILL)]
        found, counts = np.unique(np.concatenate([on_edge, unmistakable]), return_counts=True)
        for value in found[np.argsort(-counts)][:4].tolist():
            corners = np.count_nonzero((flat & (values[0] == value))[self._corners])
            if value > 0 and value >= others.max(initial=0):
                # Saturation looks the same, but does not frame a scene.
                is_fill = corners >= 3 and others.size > 0
            elif len(bands) <= _FEW_BANDS:
                # A few bands agree by chance, and in every grey.
                lowest = not is_photograph and value <= others.min(initial=0)
                is_fill = lowest or (value == 0 and corners >= 1)
            else:
                is_fill = value <= 0 or others.size > 0
            if is_fill and (fill := self._spread(value, bands, is_photograph)):
                return fill
        return None

    def blank_bands(self, bands: list[int], fill: Fill | None) -> dict[int, Message]:
        """Bands that are empty or constant. The sample only raises the suspicion; a scan decides."""
        with_data = {band for band in bands if not self._missing[band].all()}
        if self._bytes > _LONGEST_SCAN_BYTES:
            unseen = [band for band in bands if with_data and band not in with_data]
            return dict.fromkeys(unseen, Message("No data in any sampled pixel"))
        # A few lively bands tell which pixels are fill, whose value must not pass for variety.
        witnesses = []
        if fill:
            ordinary = ~self._missing & (self._values != fill.value)
            witnesses = [band for band in bands if _varies(self._values[band, ordinary[band]])][:3]
        suspects = {band: self._values[band, :0] for band in bands}

        def examine(read: Callable[[list[int]], Array]) -> None:
            asked = list(suspects)
            values = read(asked)
            absent = missing(values, [self._nodata[band] for band in asked])
            with_data.update(band for band, own in zip(asked, absent, strict=True) if not own.all())
            if fill and witnesses:
                absent |= (read(witnesses) == fill.value).all(axis=0)
            for band, own, gaps in zip(asked, values, absent, strict=True):
                found = np.concatenate([suspects[band], own[~gaps]])
                if _varies(found):
                    del suspects[band]
                else:
                    suspects[band] = found[:1].copy()

        if bands:
            examine(lambda asked: self._values[asked])
        for window in scan_windows(self._source, self._window):
            if not suspects:
                break
            examine(partial(self._source.read, window, 1))
        if len(suspects) == len(bands):
            # In an image of one pixel, or of one colour, no band is worse than the others.
            return {band: Message("No data") for band in bands if band not in with_data}
        return {
            band: Message("The same value everywhere") if band in with_data else Message("No data")
            for band in suspects
        }

    def costly_bands(self, bands: list[int]) -> tuple[tuple[int, float], ...]:
        absent = (self._missing | self._source.beyond_extent(*self._place.positions))[bands, self._inner]
        scene = absent.mean(axis=0) <= 0.5
        if not scene.any():
            scene = ~absent.all(axis=0)
        shares = (absent & scene).sum(axis=1) / max(scene.sum(), 1)
        return tuple(
            (band, float(share)) for band, share in zip(bands, shares, strict=True) if share > _COSTLY_SHARE
        )

    def _edges(self, chunks: list[Window] | None) -> list[Window]:
        """The scene's four sides; of a costly file, only what lies in these chunks or at a corner's."""
        _, _, height, width = self._window
        sides = [
            Window(0, 0, 1, width),
            Window(height - 1, 0, 1, width),
            Window(0, 0, height, 1),
            Window(0, width - 1, height, 1),
        ]
        if chunks is None:
            return sides
        corners = [Window(row, column, 1, 1) for row in (0, height - 1) for column in (0, width - 1)]
        return [part for chunk in chunks + corners for side in sides if (part := chunk.clipped(side)).size]

    def _spread(self, value: float, bands: list[int], is_photograph: bool) -> Fill | None:
        """Black and white occur in a scene too, so only what connects to the edge is fill."""
        exact = self._window.size <= _EXACT_REGION_PIXELS and self._bytes <= _LARGE_BYTES
        if value < 0 or not (exact or is_photograph or value > 0):
            return Fill(value, frozenset(bands))
        from scipy import ndimage

        if exact:
            step, flat = 1, np.empty(self._source.shape[1:], bool)
            for window in scan_windows(self._source, self._window):
                flat[window.slices] = self._is_flat(window, 1, bands, value)
        else:
            step = ceil(max(self._source.shape[1:]) / _COARSE_SIDE)
            flat = self._is_flat(self._window, step, bands[:3], value)
        neighbours = np.ones((3, 3), bool)
        patches, _ = ndimage.label(np.pad(flat, 1, constant_values=True), neighbours)
        region = patches == patches[0, 0]
        if not exact:
            region = ndimage.binary_dilation(region, neighbours, iterations=2)
        region = region[1:-1, 1:-1]
        # One black or white pixel is no region.
        return Fill(value, frozenset(bands), region, step) if region.sum() > 1 else None

    def _is_flat(self, window: Window, step: int, bands: list[int], value: float) -> Mask:
        """Declared nodata counts too, since fill may lie behind it."""
        values = self._source.read(window, step, bands)
        flat: Mask = ((values == value) | missing(values, [self._nodata[band] for band in bands])).all(axis=0)
        return flat


def _varies(values: Array) -> bool:
    return bool(len(values)) and bool((values != values[0]).any())
