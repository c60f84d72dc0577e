"""The coarse features of a scene, made over overlapping windows and blended."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from cachetools import LRUCache

from quadrat.arrays import Array
from quadrat.features.coarse import STRIDE, CoarseExtractor
from quadrat.features.networks.network import NetworkExtractor
from quadrat.features.resampling import feather
from quadrat.features.surroundings import Surroundings
from quadrat.io.array_cache import ArrayCache
from quadrat.io.folders import cache_folder
from quadrat.io.weights import WEIGHTS
from quadrat.scene.scene import Scene
from quadrat.tiles import Window

_SIDE, _MARGIN, _NARROWEST = 512, 32, 128
PIXELS_AROUND_A_TILE = 4 * (_SIDE + 2 * _MARGIN) ** 2
_BYTES_IN_MEMORY, _BYTES_FOR_ONE_PASS = 128 * 2**20, 24 * 2**20
# Raise it whenever a family's `describe` changes: the cache knows only the pixels and the fitted arrays.
_REVISION = 1


class Embeddings:
    """Windows are centred on the corners of tiles, so a tile with its halo needs four. Thread-safe."""

    def __init__(self, scene: Scene, caching: bool = True) -> None:
        """Without `caching`, it keeps about as much as the next row of tiles needs."""
        self._scene = scene
        self._disk = ArrayCache(cache_folder() / "features")
        self._memory: LRUCache[tuple[Window, str], Array] = LRUCache(
            _BYTES_IN_MEMORY if caching else _BYTES_FOR_ONE_PASS, lambda each: each.nbytes
        )
        self._turns: dict[Window, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()

    def over(self, area: Window, extractors: Sequence[CoarseExtractor]) -> list[Array]:
        """Each family's (rows, columns, features) at `STRIDE`. The area starts on that grid."""
        frame = self._scene.grid.frame_at(area.row)
        everywhere = (
            Window(frame.row + top, left, bottom - top, right - left)
            for top, bottom in _spans(frame.height)
            if top < area.row - frame.row + area.height and bottom > area.row - frame.row
            for left, right in _spans(frame.width)
        )
        windows = [window for window in everywhere if window.clipped(area).size]
        with self._lock:
            turns = {window: self._turns[window] for window in windows}
        found = {}
        # The window that a neighbouring tile is working on comes last.
        for window in sorted(windows, key=lambda window: turns[window].locked()):
            with turns[window]:
                found[window] = self._of(window, extractors)
        cells = _in_strides(area)
        totals = [np.zeros((*cells[2:], each.feature_count), np.float32) for each in extractors]
        weights = np.zeros((*cells[2:], 1), np.float32)
        for window in windows:
            own = _in_strides(window)
            source, target = (own.clipped(cells).relative_to(each).slices for each in (own, cells))
            share = feather(own.height, own.width, 2 * _MARGIN // STRIDE)[source]
            weights[target] += share
            for total, embedding in zip(totals, found[window], strict=True):
                total[target] += share * embedding[source]
        return [total / weights for total in totals]

    def _of(self, window: Window, extractors: Sequence[CoarseExtractor]) -> list[Array]:
        with self._lock:
            found = {
                each.digest: self._memory[key]
                for each in extractors
                if (key := (window, each.digest)) in self._memory
            }
        if lacking := [each for each in extractors if each.digest not in found]:
            seen = Surroundings(*self._scene.read(window), Window(0, 0, *window[2:]))
            for each in lacking:
                found[each.digest] = self._embedded(seen, each)
                with self._lock:
                    self._memory[window, each.digest] = found[each.digest]
        return [found[each.digest] for each in extractors]

    def _embedded(self, seen: Surroundings, extractor: CoarseExtractor) -> Array:
        if not seen.valid.any():
            return np.zeros((*_in_strides(seen.keep)[2:], extractor.feature_count), np.int8)
        if isinstance(extractor, NetworkExtractor):
            WEIGHTS.require(extractor.checkpoint)
        key = f"{extractor.digest}-{seen.shared('content', lambda: _content(seen))}"
        if (embedding := self._disk.get(key)) is None:
            self._disk.put(key, embedding := extractor.embed(seen, WEIGHTS))
        return embedding


def _content(seen: Surroundings) -> str:
    digest = hashlib.sha256(f"{_REVISION} {seen.values.shape} {seen.values.dtype}".encode())
    digest.update(np.ascontiguousarray(seen.values).data)
    digest.update(np.packbits(seen.valid).data)
    return digest.hexdigest()[:32]


def _spans(length: int) -> list[tuple[int, int]]:
    cuts = range(_SIDE // 2, length - _NARROWEST, _SIDE) if length > _SIDE + _NARROWEST else ()
    return [
        (max(start - _MARGIN, 0), min(end + _MARGIN, length)) for start, end in pairwise([0, *cuts, length])
    ]


def _in_strides(window: Window) -> Window:
    return Window(
        window.row // STRIDE, window.column // STRIDE, -(-window.height // STRIDE), -(-window.width // STRIDE)
    )
