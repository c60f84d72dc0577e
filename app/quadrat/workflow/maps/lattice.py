"""Exact features at every n-th row and column of a whole scene.

They are the zoomed-out view, the pool of questions, and the sample that is watched for change. Of a
very large collection it holds only a sample of the tiles.
"""

import threading
from contextlib import closing
from functools import partial

import numpy as np

from quadrat.arrays import Array, Mask, PixelIndices
from quadrat.features.coarse import CoarseExtractor
from quadrat.features.samples import Samples
from quadrat.io.rasters.source import stepped
from quadrat.learning.reduction import ranks_within
from quadrat.progress import Progress, no_progress
from quadrat.scene.collection import Collection
from quadrat.scene.scene import Scene
from quadrat.threads import in_parallel
from quadrat.tiles import Window
from quadrat.workflow.maps.embeddings import PIXELS_AROUND_A_TILE
from quadrat.workflow.maps.feature_store import FeatureStore, Spatial

_FEW_TILES = 16
_SECONDS_FOR_FIRST_TILES = 3
_MOST_TILES_OF_A_COLLECTION, _FIRST_TILES_OF_NEW_IMAGES = 512, 8
_SECONDS_A_ROUND = 0.5
_MOST_POINTS = 500_000
_MOST_BYTES = 192 * 2**20


class Lattice:
    """It fills tile by tile, in an order that spreads over the scene. Any thread may call any method."""

    def __init__(self, store: FeatureStore, extractors: Spatial) -> None:
        self.store, self.extractors = store, extractors
        scene = store.scene
        by_image = [
            [tile.clipped(frame) for tile in store.tiles_in(scene.extent.clipped(frame))]
            for frame in scene.grid.frames
        ]
        self._tiles, self._images = _in_order(by_image, scene)
        self._image_tiles = np.array([len(own) for own in by_image])
        self.is_partial = len(self._tiles) < self._image_tiles.sum()
        """Some tiles are not in it."""
        spectrum = scene.read(Window(0, 0, 1, 1)).values.ravel()
        point_bytes = spectrum.nbytes + sum(
            each.feature_count * np.dtype(each.dtype).itemsize for each in extractors
        )
        covered = [tile.clipped(scene.extent) for tile in self._tiles]
        self.step, area = 1, sum(window.size for window in covered)
        while area > min(_MOST_POINTS, _MOST_BYTES // point_bytes) * self.step**2:
            self.step *= 2
        self._pixels = np.sort(np.concatenate([self._pixels_in(window) for window in covered]))
        """A point is a position among these."""
        self._spectra = np.zeros((self.size, len(spectrum)), spectrum.dtype)
        self._blocks: dict[str, Array] = {
            each.name: np.zeros((self.size, each.feature_count), each.dtype) for each in extractors
        }
        self._valid, self._done = np.zeros(self.size, bool), np.zeros(self.size, bool)
        self._turns = [threading.Lock() for _ in self._tiles]
        self._filled: set[int] = set()

    @property
    def share_done(self) -> float:
        return len(self._filled) / len(self._tiles)

    @property
    def size(self) -> int:
        return len(self._pixels)

    @property
    def tile_count(self) -> int:
        return len(self._tiles)

    @property
    def tiles_to_do(self) -> int:
        return len(self._tiles) - len(self._filled)

    @property
    def first_tiles(self) -> int:
        """How many tiles take a few seconds. It is an estimate, so that every computer finds the same."""
        return max(int(_SECONDS_FOR_FIRST_TILES / self._seconds_a_tile), 4)

    def tiles_for_round(self, number: int) -> int:
        """How many tiles a round of questions waits for. A partial lattice grows a little with each."""
        if number and not self.is_partial:
            return self.tile_count
        return self.first_tiles + number * max(int(_SECONDS_A_ROUND / self._seconds_a_tile), 1)

    @property
    def _seconds_a_tile(self) -> float:
        reading = 0.005 * self._spectra.shape[1]
        microseconds = (
            0.1 + reading + 2 * sum(each.cost for each in self.extractors)
        ) * self.store.tile_size**2
        if self.tile_count > _FEW_TILES and any(
            isinstance(each, CoarseExtractor) for each in self.extractors
        ):
            # Scattered tiles share no windows of coarse features, and each reads every band of four.
            microseconds += reading * PIXELS_AROUND_A_TILE
        return microseconds / 1e6

    def fill(self, progress: Progress = no_progress, count: int | None = None) -> None:
        """Computes the first `count` tiles, or all of them."""
        waiting = [number for number in range(self.tile_count)[:count] if number not in self._filled]
        with closing(in_parallel(self._fill_tile, waiting, self.store.workers(self.extractors))) as filled:
            for _ in filled:
                progress(min(len(self._filled) / min(count or self.tile_count, self.tile_count), 1))

    def embed(self, progress: Progress) -> None:
        """Does the slow part of `fill` alone, as `FeatureStore.embed` does."""
        embed = partial(self.store.embed, extractors=self.extractors)
        with closing(in_parallel(embed, self._tiles, self.store.workers(self.extractors))) as embedded:
            for count, _ in enumerate(embedded, 1):
                progress(count / self.tile_count)

    def valid_points(self, count: int | None = None) -> Array:
        """Those that are there so far: in the first `count` tiles, or in all."""
        valid = self._valid.copy()
        for tile in self._tiles[count or self.tile_count :]:
            points, found = self._find(self._pixels_in(tile))
            valid[points[found]] = False
        return np.flatnonzero(valid)

    def pixels_at(self, points: Array) -> PixelIndices:
        """The scene's pixel at each of these points of the lattice."""
        return np.asarray(self._pixels[points])

    def pixels_per_point(self) -> Array:
        """For each image, how many pixels one of the points that are there so far stands for."""
        filled = np.bincount(self._images[list(self._filled.copy())], minlength=len(self._image_tiles))
        # The images that have been seen stand in for those that have not.
        unseen = self._image_tiles.sum() / max(self._image_tiles[filled > 0].sum(), 1)
        return np.asarray(self.step**2 * unseen * self._image_tiles / np.maximum(filled, 1))

    def images_at(self, points: Array) -> Array:
        """Each point's image, which is 0 unless the scene is a collection."""
        grid = self.store.scene.grid
        return (
            np.searchsorted([frame.row * grid.width for frame in grid.frames], self._pixels[points], "right")
            - 1
        )

    def samples_at(self, points: Array) -> tuple[Samples, Mask]:
        """The samples at these points of the lattice, and which of them are valid."""
        # Read first: a point is valid only once its features are all there.
        valid = self._valid[points]
        return Samples(
            self._spectra[points], {name: block[points] for name, block in self._blocks.items()}
        ), valid

    def points_in(self, window: Window, step: int) -> tuple[Array, Mask]:
        """For every `step`-th pixel of a window: its point, or -1 if it has none; and whether it is done."""
        rows, columns = (side // self.step * self.step for side in stepped(window, step))
        points, found = self._find(rows[:, None] * self.store.scene.grid.width + columns)
        return np.where(found, points, -1), np.where(found, self._done[points], not self.is_partial)

    def _find(self, pixels: PixelIndices) -> tuple[Array, Mask]:
        """The points at these pixels, and which of the pixels have one."""
        points = np.searchsorted(self._pixels, pixels).clip(max=self.size - 1)
        return points, self._pixels[points] == pixels

    def _pixels_in(self, window: Window) -> Array:
        """Those whose row and column `step` divides, row by row."""
        rows, columns = (
            np.arange(side.start + -side.start % self.step, side.stop, self.step) for side in window.slices
        )
        return np.asarray(rows[:, None] * self.store.scene.grid.width + columns).ravel()

    def _fill_tile(self, number: int) -> None:
        tile = self._tiles[number]
        points, found = self._find(self._pixels_in(tile))
        with self._turns[number]:
            if number not in self._filled and len(points := points[found]):
                samples, valid = self.store.sampled(tile, self.step, self.extractors, keep=False)
                self._spectra[points] = samples.spectra[found]
                for name, block in self._blocks.items():
                    block[points] = samples.blocks[name][:][found]
                self._valid[points], self._done[points] = valid.ravel()[found], True
            self._filled.add(number)


def _in_order(by_image: list[list[Window]], scene: Scene) -> tuple[list[Window], Array]:
    """The lattice's tiles and the image of each, in an order whose every beginning is scattered.

    In a collection, a few tiles of any new images come first, and then one of every image.
    """
    tiles = [tile for own in by_image for tile in own]
    images = np.repeat(np.arange(len(by_image)), [len(own) for own in by_image])
    order = np.random.default_rng(0).permutation(len(tiles))
    if isinstance(scene, Collection):
        order = order[np.argsort(ranks_within(images[order]) > 0, kind="stable")]
        new = np.flatnonzero(np.isin(images[order], scene.new_images))[:_FIRST_TILES_OF_NEW_IMAGES]
        order = np.r_[order[new], np.delete(order, new)][: max(_MOST_TILES_OF_A_COLLECTION, len(by_image))]
    return [tiles[number] for number in order], images[order]
