"""The map of one model, made piece by piece as it is looked at."""

import threading
from collections.abc import Sequence

import numpy as np
from cachetools import LRUCache

from quadrat.arrays import Array
from quadrat.features.cleanup import Cleanup
from quadrat.io.exports.class_map import OVERRULED_CONFIDENCE, MapTile, tidied
from quadrat.learning.model import Model
from quadrat.legend import MapClass
from quadrat.progress import Progress, no_progress
from quadrat.tiles import Window
from quadrat.workflow.maps.mapping import map_tile
from quadrat.workflow.maps.tile_features import TileFeatures

_CACHED_TILES = 32


class LiveMap:
    """At step 1 it equals the export, but that left-out classes keep their codes. Any thread may call it."""

    def __init__(
        self, features: TileFeatures, model: Model, classes: Sequence[MapClass], cleanup: Cleanup
    ) -> None:
        self._features, self._model, self._classes, self._cleanup = features, model, classes, cleanup
        self._scene = features.image.grid.window
        self.tile_size = features.tile_size
        self._raw: LRUCache[Window, MapTile] = LRUCache(_CACHED_TILES)
        self._lock = threading.Lock()

    def tile(self, window: Window, step: int = 1) -> MapTile:
        """`window` is a tile of the fixed grid. Above step 1 it is a preview, without clean-up."""
        if step > 1:
            return map_tile(self._features, self._model, window, step)
        if not self._cleanup.halo:
            return self._raw_tile(window)
        raw, codes = self._raw_tile(window), self._cleaned(window)
        assert raw.confidence is not None
        return MapTile(window, codes, np.where(codes == raw.codes, raw.confidence, OVERRULED_CONFIDENCE))

    def codes_at(self, pixels: Array, progress: Progress = no_progress) -> Array:
        codes = np.zeros(len(pixels), np.uint8)
        rows, columns = np.divmod(pixels, self._scene.width)
        size = self.tile_size
        corners, tile_of = np.unique(np.c_[rows, columns] // size * size, axis=0, return_inverse=True)
        for number, (row, column) in enumerate(corners.tolist()):
            progress(number / len(corners))
            inside = tile_of == number
            tile = self.tile(Window(row, column, size, size).clipped(self._scene))
            codes[inside] = tile.codes[rows[inside] - row, columns[inside] - column]
        return codes

    def _cleaned(self, window: Window) -> Array:
        around, size = window.grown(self._cleanup.halo).clipped(self._scene), self.tile_size
        codes = np.zeros((around.height, around.width), np.uint8)
        for tile in around.covering_tiles(size):
            tile = tile.clipped(self._scene)
            shared = tile.clipped(around)
            codes[shared.relative_to(around).slices] = self._raw_tile(tile).codes[
                shared.relative_to(tile).slices
            ]
        return np.asarray(tidied(codes, self._cleanup, self._classes)[window.relative_to(around).slices])

    def _raw_tile(self, window: Window) -> MapTile:
        with self._lock:
            tile = self._raw.get(window)
        if tile is None:
            tile = map_tile(self._features, self._model, window)
            with self._lock:
                self._raw[window] = tile
        return tile
