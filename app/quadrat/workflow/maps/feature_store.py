"""A scene's features, on the one grid of tiles that the view, the labels and the export share."""

import threading
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import closing
from typing import Any

import numpy as np
from cachetools import LRUCache

from quadrat.arrays import Array, Mask, PixelIndices, groups
from quadrat.features.coarse import CoarseExtractor
from quadrat.features.extractor import FilterExtractor, SpatialExtractor
from quadrat.features.samples import FeatureBlock, Samples
from quadrat.features.surroundings import Surroundings
from quadrat.progress import Progress, no_progress
from quadrat.scene.scene import Block, Scene
from quadrat.threads import core_count, in_parallel
from quadrat.tiles import Window
from quadrat.workflow.maps.embeddings import Embeddings

_TILE_BYTES = 160 * 2**20
_SAMPLED_BYTES = 128 * 2**20
_WORKING_BYTES = 2 * 2**30
_REMEMBERED = 12_000
_SPECTRA = "spectra"
# The view, the learner and an export each have workers. All at once they would only take more memory.
_ONE_A_CORE = threading.Semaphore(core_count())

Spatial = Sequence[SpatialExtractor]


class FeatureStore:
    """A filter reaches past any halo, so a pixel's features are defined as those within its tile.

    Any thread may call any method.
    """

    def __init__(self, scene: Scene, caching: bool = True, shared: "SizedCache | None" = None) -> None:
        """`shared` keeps tiles for several scenes that have the same pixels on the same grid."""
        self.scene = scene
        self._band_count = len(scene.used_bands)
        self.tile_size = 512 if self._band_count <= 32 else 256 if self._band_count <= 512 else 128
        self._embeddings = Embeddings(scene, caching)
        self._tiles = shared or SizedCache(_TILE_BYTES * caching)
        self._sampled = SizedCache(_SAMPLED_BYTES * caching)
        self._known: dict[str, LRUCache[int, Array]] = defaultdict(lambda: LRUCache(_REMEMBERED))
        self._lock = threading.Lock()

    def workers(self, extractors: Spatial) -> int:
        """How many tiles to work on at once: one a core, as far as memory allows."""
        side = self.tile_size + 2 * max((each.halo for each in extractors), default=0)
        numbers = self._band_count + 3 * sum(
            each.feature_count for each in extractors if isinstance(each, FilterExtractor)
        )
        return min(core_count(), max(1, _WORKING_BYTES // (4 * numbers * side**2)))

    def tiles_in(self, window: Window) -> list[Window]:
        return [tile.clipped(self.scene.grid.window) for tile in window.covering_tiles(self.tile_size)]

    def tile(self, window: Window, extractors: Spatial, keep: bool = True) -> tuple[Samples, Mask]:
        """Every pixel of a tile row by row, valid or not, and the (rows, columns) mask of the valid."""
        whole = self.scene.grid.frame_at(window.row)
        if window.clipped(whole) != window:
            return self._padded(window, window.clipped(whole), extractors, keep)
        spectra: Block | None = self._tiles.get((window, _SPECTRA))
        maps = {each.name: self._tiles.get((window, each.digest)) for each in extractors}
        lacking = [each for each in extractors if maps[each.name] is None]
        if spectra is None or lacking:
            around = window.grown(max((each.halo for each in lacking), default=0)).clipped(whole)
            with _ONE_A_CORE:
                values, valid = self.scene.read(around)
                core = window.relative_to(around).slices
                spectra = Block(values[:, *core].copy(order="K") if lacking else values, valid[core])
                for halo in {each.halo for each in lacking}:
                    own = window.grown(halo).clipped(whole)
                    part = own.relative_to(around).slices
                    seen = Surroundings(values[:, *part], valid[part], window.relative_to(own))
                    maps |= self._blocks(seen, own, [each for each in lacking if each.halo == halo])
            if keep:
                self._tiles.put((window, _SPECTRA), spectra, spectra.values.nbytes)
                for each in lacking:
                    self._tiles.put((window, each.digest), maps[each.name], maps[each.name].nbytes)
        return Samples(spectra.values.reshape(self._band_count, -1).T, maps), spectra.valid

    def _padded(self, window: Window, inner: Window, extractors: Spatial, keep: bool) -> tuple[Samples, Mask]:
        """For a tile of a collection that overhangs its image. Its features are those of the image alone."""
        valid = np.zeros(window[2:], bool)
        if not inner.size:
            blocks: dict[str, Array] = {
                each.name: np.zeros((window.size, each.feature_count), each.dtype) for each in extractors
            }
            return Samples(np.zeros((window.size, self._band_count), np.float32), blocks), valid
        samples, valid[inner.relative_to(window).slices] = self.tile(inner, extractors, keep)
        rows, columns = (
            np.minimum(np.arange(outer), own - 1) for outer, own in zip(window[2:], inner[2:], strict=True)
        )
        return samples[(rows[:, None] * inner.width + columns).ravel()], valid

    def embed(self, window: Window, extractors: Spatial) -> None:
        """Puts the coarse features of a tile in the cache, which is the slow part of `tile`."""
        self._embeddings.over(window, [each for each in extractors if isinstance(each, CoarseExtractor)])

    def _blocks(self, seen: Surroundings, place: Window, extractors: Spatial) -> dict[str, FeatureBlock]:
        if not seen.valid[seen.keep.slices].any():
            return {
                each.name: np.zeros((seen.keep.size, each.feature_count), each.dtype) for each in extractors
            }
        blocks: dict[str, FeatureBlock] = {
            each.name: each.transform(seen) for each in extractors if isinstance(each, FilterExtractor)
        }
        if coarse := [each for each in extractors if isinstance(each, CoarseExtractor)]:
            for each, embedding in zip(coarse, self._embeddings.over(place, coarse), strict=True):
                blocks[each.name] = each.sharpened(seen, embedding)
        return blocks

    def sampled(
        self, window: Window, step: int, extractors: Spatial, keep: bool = True
    ) -> tuple[Samples, Mask]:
        """As `tile`, for the rows and columns of the scene that `step` divides."""
        key = window, step, *(each.digest for each in extractors)
        if (found := self._sampled.get(key)) is None:
            samples, valid = self.tile(window, extractors, keep=False)
            taken = np.s_[-window.row % step :: step, -window.column % step :: step]
            samples = samples[np.arange(window.size).reshape(valid.shape)[taken].ravel()]
            blocks: dict[str, Array] = {
                each.name: samples.blocks[each.name][:].astype(each.dtype) for each in extractors
            }
            found = Samples(samples.spectra, blocks), valid[taken].copy()
            if keep:
                self._sampled.put(
                    key, found, sum(part.nbytes for part in (samples.spectra, *blocks.values()))
                )
        return found[0], found[1]

    def at(
        self, pixels: PixelIndices, extractors: Spatial, progress: Progress = no_progress
    ) -> tuple[Samples, Mask]:
        """In the order given, and which are valid. Each tile that holds one of them is computed."""
        _, spectra, valid = self.scene.read_pixels(pixels)
        blocks = {each.name: np.zeros((len(pixels), each.feature_count), np.float32) for each in extractors}
        members = list(self.by_tile(pixels)) if extractors else []

        def fill(job: tuple[Window, Array, Array]) -> None:
            window, rows, places = job
            for name, block in self.tile(window, extractors)[0][places].blocks.items():
                blocks[name][rows] = block[:]

        with closing(in_parallel(fill, members, self.workers(extractors))) as filled:
            for done, _ in enumerate(filled, 1):
                progress(done / len(members))
        return Samples(spectra, blocks), valid

    def labelled(
        self, pixels: PixelIndices, extractors: Spatial, progress: Progress = no_progress
    ) -> tuple[Samples, Mask]:
        """As `at`, for pixels that come up every round, long after their tiles have gone."""
        keys, listed = [_SPECTRA, *(each.digest for each in extractors)], pixels.tolist()
        with self._lock:
            known = {
                pixel: [self._known[key][pixel] for key in keys]
                for pixel in listed
                if all(pixel in self._known[key] for key in keys)
            }
        new = np.array([pixel for pixel in listed if pixel not in known], np.int64)
        samples, valid = self.at(new, extractors, progress)
        self.remember(new[valid], samples[valid], extractors)
        if not known:
            return samples, valid
        spectra, *blocks = map(np.array, zip(*known.values(), strict=True))
        earlier = Samples(spectra, {each.name: block for each, block in zip(extractors, blocks, strict=True)})
        order = np.argsort(np.argsort(np.isin(pixels, new), kind="stable"))
        return Samples.joined([earlier, samples])[order], np.r_[np.ones(len(known), bool), valid][order]

    def remember(self, pixels: PixelIndices, samples: Samples, extractors: Spatial) -> None:
        """Keeps these pixels' samples, so that labelling one of them needs no tile to be computed again."""
        tables = {
            _SPECTRA: samples.spectra,
            **{each.digest: samples.blocks[each.name][:] for each in extractors},
        }
        with self._lock:
            for key, table in tables.items():
                self._known[key].update(
                    zip(pixels.tolist(), table.astype(np.float32, order="C"), strict=True)
                )

    def by_tile(self, pixels: PixelIndices) -> Iterator[tuple[Window, Array, Array]]:
        """Each tile that holds some of the pixels, their positions among `pixels`, and their places in it."""
        grid, size = self.scene.grid, self.tile_size
        rows, columns = np.divmod(pixels, grid.width)
        for corner, members in groups(rows // size * size * grid.width + columns // size * size):
            window = Window(*divmod(corner, grid.width), size, size).clipped(grid.window)
            yield window, members, rows[members] % size * window.width + columns[members] % size


class SizedCache:
    def __init__(self, size: int = _TILE_BYTES) -> None:
        self._entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(size, lambda entry: entry[1])
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self._entries.get(key, (None,))[0]

    def put(self, key: Hashable, value: object, size: int) -> None:
        with self._lock:
            if size < self._entries.maxsize:
                self._entries[key] = value, size
