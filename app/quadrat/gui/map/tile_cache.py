"""Tiles made in the background for whatever is on screen, and kept in a bounded cache."""

import math
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Executor
from typing import Generic, NamedTuple, TypeVar

from cachetools import LRUCache
from PySide6.QtCore import QObject, QPointF, Qt, Signal

from quadrat.gui.map.viewport import Viewport
from quadrat.tiles import Window

Content = TypeVar("Content")
_CACHED_SAMPLES = 12_000_000
_AT_ONCE = 2


class TileKey(NamedTuple):
    window: Window
    step: float
    """Image pixels for each of the tile's own."""


class TileCache(QObject, Generic[Content]):
    """When its source changes, old tiles stay on show until their successors arrive, so nothing flickers."""

    arrived = Signal()
    _made = Signal(object, object, object)

    def __init__(self, parent: QObject, workers: Executor) -> None:
        super().__init__(parent)
        self._workers = workers
        self._make: Callable[[TileKey], Content] | None = None
        self._side = 1
        self._tiles: LRUCache[TileKey, tuple[object, Content]] = LRUCache(
            _CACHED_SAMPLES, lambda _tile: self._side**2
        )
        self._wanted: dict[Hashable, list[TileKey]] = {}
        self._quick_counts: dict[Hashable, int] = {}
        self._behind_since: dict[Hashable, float] = {}
        self._running: set[tuple[TileKey, object]] = set()
        self._failed = False
        self._made.connect(self._store, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def set_source(self, make: Callable[[TileKey], Content] | None, side: int = 256) -> None:
        if make is None or side != self._side:
            self._tiles.clear()
            self._wanted.clear()
        self._make, self._side, self._failed = make, side, False
        self.arrived.emit()

    def is_complete(self, viewer: Hashable) -> bool:
        return viewer in self._wanted and all(key in self._tiles for key in self._wanted[viewer])

    def is_covered(self, viewer: Hashable) -> bool:
        """Whether the present source is on show all over that viewer, if only in its quick tiles."""
        wanted = self._wanted.get(viewer, [])
        return all(map(self._is_current, wanted[: self._quick_counts.get(viewer) or None]))

    def seconds_behind(self, viewer: Hashable) -> float:
        """For how long that viewer has been painted with stand-ins or old tiles."""
        return time.monotonic() - self._behind_since[viewer] if viewer in self._behind_since else 0

    def current(self, pixel_row: int, pixel_column: int) -> tuple[TileKey, Content] | None:
        """The up-to-date, full-detail tile that holds this pixel, if it is at hand."""
        for key in self._tiles:
            if key.step == 1 and Window(pixel_row, pixel_column, 1, 1).clipped(key.window).size:
                source, content = self._tiles[key]
                return (key, content) if source is self._make else None
        return None

    def tiles_for(
        self, viewer: Hashable, viewport: Viewport, step: float, quick_step: float = 0
    ) -> Iterator[tuple[TileKey, Content, Window]]:
        """What to draw now, each tile with the part of the image to clip it to. The rest is ordered.

        Tiles of a coarser `quick_step` are ordered first, and stand in while the finer ones are made.
        """
        if self._make is None:
            return
        keys = sorted(self._covering(viewport, step), key=lambda key: _distance(key.window, viewport.centre))
        quick = list(self._covering(viewport, quick_step)) if quick_step > step else []
        self._wanted[viewer], self._quick_counts[viewer] = quick + keys, len(quick)
        if all(map(self._is_current, keys)):
            self._behind_since.pop(viewer, None)
        else:
            self._behind_since.setdefault(viewer, time.monotonic())
        self._start_next()
        for key in keys:
            if not self._is_current(key) and (fresh := [each for each in quick if self._is_current(each)]):
                yield from ((each, self._tiles[each][1], each.window.clipped(key.window)) for each in fresh)
            elif key in self._tiles:
                yield key, self._tiles[key][1], key.window
            elif stand_in := self._stand_ins(key):
                yield from (
                    (other, self._tiles[other][1], other.window.clipped(key.window)) for other in stand_in
                )

    def _is_current(self, key: TileKey) -> bool:
        return key in self._tiles and self._tiles[key][0] is self._make

    def _covering(self, viewport: Viewport, step: float) -> Iterator[TileKey]:
        for window in viewport.visible.covering_tiles(max(round(self._side * step), 1)):
            yield TileKey(window.clipped(viewport.extent), step)

    def _stand_ins(self, key: TileKey) -> list[TileKey]:
        """Cached tiles of the nearest other level of detail, a coarser one first."""
        overlapping = [other for other in self._tiles if other.window.clipped(key.window).size]
        steps = {other.step for other in overlapping}
        best = min(steps, key=lambda step: (step < key.step, abs(math.log(step / key.step))), default=None)
        return [other for other in overlapping if other.step == best]

    def _start_next(self) -> None:
        make = self._make
        if make is None or self._failed:
            return
        for key in (key for keys in self._wanted.values() for key in keys):
            if len(self._running) >= _AT_ONCE:
                return
            if (key, make) not in self._running and not self._is_current(key):
                self._running.add((key, make))
                self._workers.submit(self._run, key, make)

    def _run(self, key: TileKey, make: Callable[[TileKey], Content]) -> None:
        try:
            self._made.emit(key, make, make(key))
        except Exception as error:
            self._made.emit(key, make, error)

    def _store(self, key: TileKey, make: object, content: Content | Exception) -> None:
        self._running.discard((key, make))
        if make is self._make and not self._failed:
            if isinstance(content, Exception):
                # One message, not one for every tile and repaint.
                self._failed = True
                raise content
            self._tiles[key] = (make, content)
            self.arrived.emit()
        self._start_next()


def _distance(window: Window, centre: QPointF) -> float:
    return math.hypot(
        window.column + window.width / 2 - centre.x(), window.row + window.height / 2 - centre.y()
    )
