"""What a look at the pixels tells when an image is opened: empty and constant bands, and undeclared fill.

It is seeded, and blind to masks, so the same files always give the same bands.
"""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from math import ceil

import numpy as np

from quadrat.arrays import Array
from quadrat.io.rasters.nodata import DEEP_FILL, Fill, Nodata, missing
from quadrat.io.rasters.stacked_source import Stack
from quadrat.messages import Message
from quadrat.scene.mask_layers import PixelPlace
from quadrat.scene.sampling import affordable_chunks, draw_pixels, scan_windows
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
# The ends of the integer types, and the values that providers favour.
_USUAL_FILLS = (0, 65535, 32767, -999, -1000)
# Of a band's range: how far a fill value lies from every real one.
_APART = 0.05
_COLOURS = 3
# Coarse JPEG compression gives a black collar a value of up to this.
_NEARLY_BLACK = 2


class BandScreening:
    def __init__(
        self, source: Stack, nodata: Sequence[Nodata], date_count: int = 1, unread: Collection[int] = ()
    ) -> None:
        """The dates of a series share what one image may spend. Nothing will be asked of `unread` bands."""
        self._source, self._nodata = source, list(nodata)
        bands, height, width = source.shape
        self._window = Window(0, 0, height, width)
        self._bytes = bands * height * width * source.dtype.itemsize
        random = np.random.default_rng(0)
        glanced = source.coarse() if self._bytes > _LARGE_BYTES else source
        chunks = affordable_chunks(glanced, self._window, _DECODE_BYTES // date_count, random)
        inner = draw_pixels(
            chunks or [self._window], max(_SAMPLE_VALUES // bands // date_count, 2000), width, random
        )
        corners = np.array([0, width - 1, (height - 1) * width, height * width - 1])
        edge = draw_pixels(self._edges(chunks), _EDGE_PIXELS, width, random)
        self._place = PixelPlace(*divmod(np.concatenate([inner, edge, corners]), width))
        self._inner, self._edge, self._corners = slice(len(inner)), slice(len(inner), None), slice(-4, None)
        read = [band for band in range(bands) if band not in unread] or list(range(bands))
        self._values = np.zeros((bands, len(self._place.rows)), glanced.dtype)
        self._values[read] = self._place.read(glanced, read)
        self._missing = missing(self._values, nodata)

    def is_transparency(self, band: int) -> bool:
        return is_transparency(self._values, band)

    def with_floors(self) -> list[Nodata]:
        """-9999 and lower are fill in every band whose real values stay far above them."""
        for band, (values, absent) in enumerate(zip(self._values, self._missing, strict=True)):
            if values.dtype.kind != "u":
                real = values[~absent & (values > DEEP_FILL)]
                if real.min(initial=0) > DEEP_FILL / 2 and (len(real) or not _varies(values[~absent])):
                    self._nodata[band] = self._nodata[band]._replace(floor=DEEP_FILL)
        self._missing = missing(self._values, self._nodata)
        return self._nodata

    def find_fill(self, bands: list[int], as_stored: bool = False) -> Fill | None:
        """With `as_stored`, voids and a collar's fringe stay ground, as projects in format 2 have them."""
        # A band that is blank throughout holds no fill either.
        bands = [band for band in bands if _varies(self._values[band][~self._missing[band]])] or bands
        values, absent = self._values[bands], self._missing[bands].any(axis=0)
        flat = (values == values[0]).all(axis=0) & ~absent & (len(bands) > 1)
        others = values[:, ~flat & ~absent]
        is_bytes = values.dtype.itemsize == 1
        is_photograph = len(bands) <= _FEW_BANDS and is_bytes
        on_edge = values[:, self._edge][~self._missing[bands, self._edge]]
        found, counts = np.unique(values[0, self._edge][flat[self._edge]], return_counts=True)
        usual = [value for value in _USUAL_FILLS if not is_bytes and (on_edge == value).any()]
        for value in dict.fromkeys([*found[np.argsort(-counts)][:4].tolist(), *usual]):
            corners = int(np.count_nonzero((flat & (values[0] == value))[self._corners]))
            telling = [] if is_photograph else self._apart_from(value, bands)
            fill = Fill(value, frozenset(bands), frozenset(telling))
            if value > 0 and value >= others.max(initial=0) and value in found:
                # Saturation looks the same, but does not frame a scene.
                is_fill, is_sure = others.size > 0, corners >= 3 or len(telling) == len(bands)
            elif value not in found:
                # In some bands only, or in the only band.
                is_fill = is_sure = len(telling) == len(bands)
            elif len(bands) <= _FEW_BANDS:
                # A few bands agree by chance, and in every grey.
                lowest = not is_photograph and value <= others.min(initial=0)
                is_black = (
                    0 <= value <= (_NEARLY_BLACK if is_photograph and corners > 1 and not as_stored else 0)
                )
                is_fill = is_sure = lowest or len(telling) == len(bands) or (is_black and corners >= 1)
            else:
                is_fill = is_sure = value <= 0 or others.size > 0
            if is_fill and (spread := self._spread(fill, bands, is_photograph, is_sure, as_stored)):
                return spread
        if len(bands) >= _COLOURS and not as_stored and (flat & (values[0] == 0)).any():
            return self._spread(Fill(0, frozenset(bands)), bands, is_photograph, None, as_stored)
        return None

    def _apart_from(self, value: float, bands: list[int]) -> list[int]:
        """The bands whose other values all lie well to one side of this one."""
        apart = []
        for band in bands:
            values = self._values[band][~self._missing[band]].astype(float)
            real = values[values != value]
            if len(np.unique(real)) > _FEW_BANDS**2:
                low, high = np.quantile(real, [0.001, 0.999])
                if max(low - value, value - high) > _APART * (high - low):
                    apart.append(band)
        return apart

    def blank_bands(self, bands: list[int], fill: Fill | None) -> dict[int, Message]:
        """Bands that are empty or constant. The sample only raises the suspicion; a scan decides."""
        with_data = {band for band in bands if not self._missing[band].all()}
        if self._bytes > _LONGEST_SCAN_BYTES:
            unseen = [band for band in bands if with_data and band not in with_data]
            return dict.fromkeys(unseen, Message("No data in any sampled pixel"))
        # A few lively bands tell which pixels are fill, whose value must not pass for variety.
        varying_bands = []
        if fill:
            ordinary = ~self._missing & (self._values != fill.value)
            varying_bands = [band for band in bands if _varies(self._values[band, ordinary[band]])][:3]
        suspects = {band: self._values[band, :0] for band in bands}

        def examine(read: Callable[[list[int]], Array]) -> None:
            asked = list(suspects)
            values = read(asked)
            absent = missing(values, [self._nodata[band] for band in asked])
            with_data.update(band for band, own in zip(asked, absent, strict=True) if not own.all())
            if fill and varying_bands:
                absent |= (read(varying_bands) == fill.value).all(axis=0)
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
        ground = absent.mean(axis=0) <= 0.5
        if not ground.any():
            ground = ~absent.all(axis=0)
        shares = (absent & ground).sum(axis=1) / max(ground.sum(), 1)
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

    def _spread(
        self, fill: Fill, bands: list[int], is_photograph: bool, is_sure: bool | None, as_stored: bool
    ) -> Fill | None:
        """Black and white occur in a scene too, so they are fill only in a collar or a void.

        `is_sure` says whether every patch at the edge is a collar. With None, only voids are looked for.
        """
        exact = self._window.size <= _EXACT_REGION_PIXELS and self._bytes <= _LARGE_BYTES
        if is_sure is not None and (fill.value < 0 or not (exact or is_photograph or fill.value > 0)):
            return fill
        from quadrat.scene.fill_regions import FillPatches

        step = 1 if exact else ceil(max(self._source.shape[1:]) / _COARSE_SIDE)
        bands = bands if exact else sorted({*bands[:3], *sorted(fill.telling)[:: len(bands) // 16 + 1]})
        patches = FillPatches(self._source, [self._nodata[band] for band in bands], bands, fill, step)
        region = patches.nowhere if is_sure is None else patches.collar(is_sure)
        if fill.value == 0 and len(bands) >= _COLOURS and not as_stored:
            region = region | patches.voids(region)
        return patches.as_fill(region, is_photograph and len(bands) >= _COLOURS and not as_stored)


def is_transparency(sample: Array, band: int) -> bool:
    """GDAL labels the fourth of four bytes alpha, though in aerial imagery it is near infrared.

    `sample` is (bands, pixels).
    """
    values = sample[band]
    # A collar says nothing either way, and in a narrow clip it is most of the image.
    seen = values[(values != 0) & ~(sample == values).all(axis=0)]
    return not len(seen) or bool(np.mean(seen == seen.max()) > 0.5)


def _varies(values: Array) -> bool:
    return bool(len(values)) and bool((values != values[0]).any())
