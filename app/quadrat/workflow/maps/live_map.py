"""The map of one model, made piece by piece as it is looked at."""

import threading
from collections.abc import Sequence

import numpy as np
from cachetools import LRUCache

from quadrat.arrays import Array, Mask
from quadrat.features.cleanup import Cleanup
from quadrat.features.samples import Samples
from quadrat.features.statistics import standard_scaling
from quadrat.io.exports.map_writer import OVERRULED_CONFIDENCE, MapTile, tidied
from quadrat.learning.distances import squared_distances
from quadrat.learning.model import Model
from quadrat.legend import MapClass
from quadrat.progress import Progress, no_progress
from quadrat.tiles import Window
from quadrat.workflow.maps.lattice import Lattice
from quadrat.workflow.maps.mapping import classified

_CACHED_TILES = 32
_LANDMARKS = 300


class LiveMap:
    """It is the export, sampled, but that left-out classes keep their codes. Any thread may call it."""

    def __init__(self, lattice: Lattice, model: Model, classes: Sequence[MapClass], cleanup: Cleanup) -> None:
        self.lattice, self.model, self._classes, self.cleanup = lattice, model, classes, cleanup
        self._store, self._extent = lattice.store, lattice.store.scene.grid.window
        self.tile_size = self._store.tile_size
        self._raw: LRUCache[Window, MapTile] = LRUCache(_CACHED_TILES)
        self._lock = threading.Lock()

    def tile(self, window: Window, step: int = 1) -> MapTile:
        """`window` is a tile of the fixed grid, enlarged `step` times. Clean-up shows at step 1 alone."""
        if step > 1:
            return self.sampled(window, step)
        raw = self._raw_tile(window)
        if not self.cleanup.halo:
            return raw
        codes = self._cleaned(window)
        assert raw.confidence is not None
        return MapTile(window, codes, np.where(codes == raw.codes, raw.confidence, OVERRULED_CONFIDENCE))

    def codes_at(self, pixels: Array, progress: Progress = no_progress) -> Array:
        if not self.cleanup.halo:
            samples, valid = self._store.at(pixels, self.model.space.spatial, progress)
            return self.model.predict(samples, False, valid).codes
        codes, tiles = np.zeros(len(pixels), np.uint8), list(self._store.by_tile(pixels))
        for done, (window, members, places) in enumerate(tiles):
            progress(done / len(tiles))
            codes[members] = self.tile(window).codes.ravel()[places]
        return codes

    def sampled(self, window: Window, step: int) -> MapTile:
        store, spatial = self._store, self.model.space.spatial
        if store.scene.is_table:
            values, valid = store.scene.read(window, step)
            return classified(self.model, window, Samples(values.reshape(len(values), -1).T), valid)
        if step >= self.lattice.step:
            points, done = self.lattice.points_in(window, step)
            samples, valid = self.lattice.samples_at(points.ravel())
            tile = classified(self.model, window, samples, valid.reshape(points.shape) & (points >= 0))
            return tile if done.all() else self._with_guesses(tile, step, ~done)
        codes, confidence = np.zeros((2, -(-window.height // step), -(-window.width // step)), np.uint8)
        for part in store.tiles_in(window):
            tile = classified(self.model, part, *store.sampled(part, step, spatial))
            place = Window(*(side // step for side in part.relative_to(window)[:2]), *tile.codes.shape).slices
            assert tile.confidence is not None
            codes[place], confidence[place] = tile.codes, tile.confidence
        return MapTile(window, codes, confidence)

    def _with_guesses(self, tile: MapTile, step: int, waiting: Mask) -> MapTile:
        """Where the lattice is not there yet, a pixel takes the class of the likest spectrum where it is."""
        points = np.random.default_rng(0).permutation(self.lattice.valid_points())[:_LANDMARKS]
        if len(points):
            known = self.lattice.samples_at(points)[0]
            values, valid = self._store.scene.read(tile.window, step)
            scaling = standard_scaling(known.spectra)
            spectra, landmarks = values[:, waiting & valid].T, scaling.apply(known.spectra)
            nearest = [
                squared_distances(scaling.apply(some), landmarks).argmin(axis=1)
                for some in np.array_split(spectra, len(spectra) // 4096 + 1)
            ]
            tile.codes[waiting & valid] = self.model.predict(known, False).codes[np.concatenate(nearest)]
        return tile

    def _cleaned(self, window: Window) -> Array:
        around = window.grown(self.cleanup.halo).clipped(self._extent)
        codes = np.zeros((around.height, around.width), np.uint8)
        for tile in self._store.tiles_in(around):
            shared = tile.clipped(around)
            codes[shared.relative_to(around).slices] = self._raw_tile(tile).codes[
                shared.relative_to(tile).slices
            ]
        return np.asarray(tidied(codes, self.cleanup, self._classes)[window.relative_to(around).slices])

    def _raw_tile(self, window: Window) -> MapTile:
        with self._lock:
            tile = self._raw.get(window)
        if tile is None:
            tile = classified(self.model, window, *self._store.tile(window, self.model.space.spatial))
            with self._lock:
                self._raw[window] = tile
        return tile
