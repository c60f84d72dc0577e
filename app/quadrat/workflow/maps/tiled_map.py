"""A finished map that is made piece by piece as it is looked at, whatever its classes come from."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np
from cachetools import LRUCache

from quadrat.arrays import Array, ClassCodes, PixelIndices
from quadrat.decision import BY_VOTE, Decision
from quadrat.edits import MapEdit, PixelRuns, edited_window
from quadrat.features.cleanup import Cleanup
from quadrat.io.exports.map_writer import OVERRULED_CONFIDENCE, MapTile, tidied
from quadrat.legend import MapClass
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.tiles import Window
from quadrat.workflow.maps.feature_store import FeatureStore

_CACHED_TILES = 32
_LARGEST_PATCH_WINDOW = 4096**2


class TiledMap(ABC):
    """It is the export, sampled, but that left-out classes keep their codes. Any thread may call it."""

    decision: Decision = BY_VOTE

    def __init__(
        self, store: FeatureStore, classes: Sequence[MapClass], cleanup: Cleanup, edits: Sequence[MapEdit]
    ) -> None:
        self.store, self._classes, self.cleanup, self.edits = store, classes, cleanup, edits
        self._extent, self.tile_size = store.scene.grid.window, store.tile_size
        self._raw: LRUCache[Window, MapTile] = LRUCache(_CACHED_TILES)
        self._lock = threading.Lock()

    @abstractmethod
    def unfinished(self, window: Window, step: int) -> MapTile:
        """With confidence, before clean-up and edits."""

    def refinished(self, classes: Sequence[MapClass], cleanup: Cleanup, edits: Sequence[MapEdit]) -> Self:
        """The same map under other finishing, with nothing to classify again."""
        other = copy(self)
        other._classes, other.cleanup, other.edits = classes, cleanup, edits
        return other

    def tile(self, window: Window, step: int = 1) -> MapTile:
        """`window` is a tile of the fixed grid, enlarged `step` times. Clean-up shows at step 1 alone."""
        if step > 1:
            return self.sampled(window, step)
        raw = self._raw_tile(window)
        if self.cleanup.halo:
            codes = self._cleaned(window)
            assert raw.confidence is not None
            raw = MapTile(window, codes, np.where(codes == raw.codes, raw.confidence, OVERRULED_CONFIDENCE))
        return self._edited(raw, 1)

    def sampled(self, window: Window, step: int) -> MapTile:
        return self._edited(self.unfinished(window, step), step)

    def at(self, pixel: int) -> tuple[int, int]:
        """One pixel's code and confidence."""
        [(window, _, [place])] = self.store.by_tile(np.array([pixel]))
        _, codes, confidence = self.tile(window)
        assert confidence is not None
        return int(codes.flat[place]), int(confidence.flat[place])

    def codes_at(self, pixels: PixelIndices, progress: Progress = no_progress) -> ClassCodes:
        codes, tiles = np.zeros(len(pixels), np.uint8), list(self.store.by_tile(pixels))
        for done, (window, members, places) in enumerate(tiles):
            progress(done / len(tiles))
            codes[members] = self.tile(window).codes.ravel()[places]
        return codes

    def patch_at(self, pixel: int, progress: Progress = no_progress) -> PixelRuns:
        """The pixels of one class that are joined to this one by their sides; none if it has no data."""
        from scipy import ndimage

        row, column = divmod(pixel, self._extent.width)
        [window] = self.store.tiles_in(Window(row, column, 1, 1))
        seen: dict[Window, Array] = {}
        while window.size <= _LARGEST_PATCH_WINDOW:
            codes = np.empty(window[2:], np.int16)
            for part in self.store.tiles_in(window):
                progress(window.size / _LARGEST_PATCH_WINDOW)
                if part not in seen:
                    _, own, confidence = self.tile(part)
                    assert confidence is not None
                    seen[part] = np.where(confidence, own.astype(np.int16), -1)
                codes[part.relative_to(window).slices] = seen[part]
            seed = row - window.row, column - window.column
            patches = ndimage.label((codes == codes[seed]) & (codes >= 0))[0]
            patch = (patches == patches[seed]) & (patches > 0)
            up, down, left, right = (
                self.tile_size * bool(edge.any()) for edge in (patch[0], patch[-1], patch[:, 0], patch[:, -1])
            )
            grown = Window(
                window.row - up, window.column - left, window.height + up + down, window.width + left + right
            ).clipped(self._extent)
            if grown == window:
                return PixelRuns.of(patch, window, self._extent.width)
            window = grown
        raise QuadratError("This patch runs on too far to follow. Draw a polygon around the part to change.")

    def _edited(self, tile: MapTile, step: int) -> MapTile:
        assert tile.confidence is not None
        return MapTile(
            tile.window, *edited_window(self.edits, tile.window, tile.codes, tile.confidence, step)
        )

    def _cleaned(self, window: Window) -> Array:
        around = window.grown(self.cleanup.halo).clipped(self._extent)
        codes = np.zeros((around.height, around.width), np.uint8)
        for tile in self.store.tiles_in(around):
            shared = tile.clipped(around)
            codes[shared.relative_to(around).slices] = self._raw_tile(tile).codes[
                shared.relative_to(tile).slices
            ]
        return np.asarray(tidied(codes, self.cleanup, self._classes)[window.relative_to(around).slices])

    def _raw_tile(self, window: Window) -> MapTile:
        with self._lock:
            tile = self._raw.get(window)
        if tile is None:
            tile = self.unfinished(window, 1)
            with self._lock:
                self._raw[window] = tile
        return tile
