"""Exact features at every n-th row and column of a whole scene.

They are the zoomed-out view, the pool of questions, and the sample that is watched for change.
"""

import threading
from contextlib import closing

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.features.coarse import CoarseExtractor
from quadrat.features.samples import Samples
from quadrat.io.rasters.source import stepped
from quadrat.progress import Progress, no_progress
from quadrat.threads import in_parallel
from quadrat.tiles import Window
from quadrat.workflow.maps.embeddings import PIXELS_AROUND_A_TILE
from quadrat.workflow.maps.feature_store import FeatureStore, Spatial

_FEW_TILES = 16
_SECONDS_FOR_FIRST_TILES = 3
_MOST_POINTS = 500_000
_MOST_BYTES = 192 * 2**20


class Lattice:
    """It fills tile by tile, in an order that spreads over the scene. Any thread may call any method."""

    def __init__(self, store: FeatureStore, extractors: Spatial) -> None:
        self.store, self.extractors = store, extractors
        scene = store.scene
        self._tiles = _spread(store.tiles_in(scene.extent))
        spectrum = scene.read(Window(0, 0, 1, 1)).values.ravel()
        point_bytes = spectrum.nbytes + sum(
            each.feature_count * np.dtype(each.dtype).itemsize for each in extractors
        )
        self.step = 1
        while scene.extent.size > min(_MOST_POINTS, _MOST_BYTES // point_bytes) * self.step**2:
            self.step *= 2
        self._window = self._points_in(scene.extent)
        shape = self._window.height, self._window.width
        self._spectra = np.zeros((*shape, len(spectrum)), spectrum.dtype)
        self._blocks: dict[str, Array] = {
            each.name: np.zeros((*shape, each.feature_count), each.dtype) for each in extractors
        }
        self._valid, self._done = np.zeros(shape, bool), np.zeros(shape, bool)
        self._turns = [threading.Lock() for _ in self._tiles]
        self._filled: set[int] = set()

    @property
    def share_done(self) -> float:
        return len(self._filled) / len(self._tiles)

    @property
    def size(self) -> int:
        return self._valid.size

    @property
    def tile_count(self) -> int:
        return len(self._tiles)

    @property
    def tiles_to_do(self) -> int:
        return len(self._tiles) - len(self._filled)

    @property
    def first_tiles(self) -> int:
        """How many tiles take a few seconds. It is an estimate, so that every computer finds the same."""
        reading = 0.005 * self._spectra.shape[2]
        microseconds = (
            0.1 + reading + 2 * sum(each.cost for each in self.extractors)
        ) * self.store.tile_size**2
        if self.tile_count > _FEW_TILES and any(
            isinstance(each, CoarseExtractor) for each in self.extractors
        ):
            # Scattered tiles share no windows of coarse features, and each reads every band of four.
            microseconds += reading * PIXELS_AROUND_A_TILE
        return max(int(_SECONDS_FOR_FIRST_TILES * 1e6 / microseconds), 4)

    def fill(self, progress: Progress = no_progress, count: int | None = None) -> None:
        """Computes the first `count` tiles, or all of them."""
        waiting = [number for number in range(self.tile_count)[:count] if number not in self._filled]
        with closing(in_parallel(self._fill_tile, waiting, self.store.workers(self.extractors))) as filled:
            for _ in filled:
                progress(min(len(self._filled) / min(count or self.tile_count, self.tile_count), 1))

    def valid_points(self, count: int | None = None) -> Array:
        """Those that are there so far: in the first `count` tiles, or in all."""
        valid = self._valid.copy()
        for tile in self._tiles[count or self.tile_count :]:
            valid[self._points_in(tile).clipped(self._window).relative_to(self._window).slices] = False
        return np.flatnonzero(valid)

    def pixels_at(self, points: Array) -> Array:
        rows, columns = np.divmod(points, self._window.width)
        pixels: Array = (
            (rows + self._window.row) * self.store.scene.grid.width + columns + self._window.column
        ) * self.step
        return pixels

    def samples_at(self, points: Array) -> tuple[Samples, Mask]:
        places = np.divmod(points, self._window.width)
        # Read first: a point is valid only once its features are all there.
        valid = self._valid[places]
        return Samples(
            self._spectra[places], {name: block[places] for name, block in self._blocks.items()}
        ), valid

    def points_in(self, window: Window, step: int) -> tuple[Array, Mask]:
        """For every `step`-th pixel of a window: its point, or -1 if it has none; and whether it is done."""
        rows, columns = (
            side // self.step - first
            for side, first in zip(stepped(window, step), self._window[:2], strict=True)
        )
        inside = np.outer(
            (rows >= 0) & (rows < self._window.height), (columns >= 0) & (columns < self._window.width)
        )
        points = np.where(inside, rows[:, None] * self._window.width + columns, -1)
        return points, ~inside | self._done.ravel()[points]

    def _points_in(self, window: Window) -> Window:
        top, left, bottom, right = (
            -(-side // self.step)
            for side in (window.row, window.column, window.row + window.height, window.column + window.width)
        )
        return Window(top, left, bottom - top, right - left)

    def _fill_tile(self, number: int) -> None:
        tile = self._tiles[number]
        own = self._points_in(tile)
        shared = own.clipped(self._window)
        with self._turns[number]:
            if number not in self._filled and shared.size:
                samples, valid = self._sampled(tile)
                source, target = shared.relative_to(own).slices, shared.relative_to(self._window).slices
                self._spectra[target] = samples.spectra.reshape(*valid.shape, -1)[source]
                for name, block in self._blocks.items():
                    block[target] = samples.blocks[name][:].reshape(*valid.shape, -1)[source]
                self._valid[target], self._done[target] = valid[source], True
            self._filled.add(number)

    def _sampled(self, tile: Window) -> tuple[Samples, Mask]:
        return self.store.sampled(tile, self.step, self.extractors, keep=False)


def _spread(tiles: list[Window]) -> list[Window]:
    """In an order whose every beginning is scattered over the scene."""
    return [tiles[number] for number in np.random.default_rng(0).permutation(len(tiles))]
