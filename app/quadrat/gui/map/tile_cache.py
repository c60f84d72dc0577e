"""Tiles made in the background for whatever is on screen, and kept in a bounded cache."""

import math
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Executor
from typing import Generic, NamedTuple, TypeVar

from cachetools import LRUCache
from PySide6.QtCore import QObject, QPointF, Qt, Signal

from quadrat.gui.map.viewport import Viewport
from quadrat.progress import Cancelled
from quadrat.tiles import Window

Content = TypeVar("Content")
_CACHED_SAMPLES = 12_000_000
AT_ONCE = 2
"""Tiles in the making. One quick tile more may start, so that it never waits behind slow ones."""
_QUICK_SIDE = 128
GRACE_SECONDS = 0.25
"""An old tile gives way to a coarse new one only after this, or every answer would make the map flicker."""


class TileKey(NamedTuple):
    window: Window
    step: float
    """Image pixels for each of the tile's own."""


class _Entry(NamedTuple, Generic[Content]):
    source: object
    """What made it, or None for a draft."""
    content: Content
    samples: int


class _Order(NamedTuple):
    quick: list[TileKey]
    keys: list[TileKey]


class TileCache(QObject, Generic[Content]):
    """When its source changes, old tiles stay on show until their successors arrive, so nothing flickers."""

    arrived = Signal()
    _made = Signal(object, object, object)
    _drafted = Signal(object, object, object)

    def __init__(self, parent: QObject, workers: Executor) -> None:
        super().__init__(parent)
        self._workers = workers
        self._make: Callable[[TileKey], Content] | None = None
        self._side = 1
        self._tiles: LRUCache[TileKey, _Entry[Content]] = LRUCache(
            _CACHED_SAMPLES, lambda entry: entry.samples
        )
        self._wanted: dict[Hashable, _Order] = {}
        self._covered: dict[Hashable, object] = {}
        self._behind_since: dict[Hashable, float] = {}
        self._running: set[tuple[TileKey, object]] = set()
        self._failed = False
        self._made.connect(self._store, Qt.ConnectionType.QueuedConnection)
        self._drafted.connect(self._store_draft, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def set_source(self, make: Callable[[TileKey], Content] | None, side: int = 256) -> None:
        if make is None or side != self._side:
            self._tiles.clear()
            self._wanted.clear()
        self._make, self._side, self._failed = make, side, False
        self.arrived.emit()

    def show_draft(self, key: TileKey, make: object, content: Content) -> None:
        """For `make`, on its own thread, to show the part of a slow tile that is ready.

        It raises `Cancelled` if `make` is no longer the source.
        """
        if make is not self._make:
            raise Cancelled
        self._drafted.emit(key, make, content)

    def has_begun(self, viewer: Hashable) -> bool:
        """Whether any of what that viewer wants is there, if only as a draft."""
        return viewer in self._wanted and any(key in self._tiles for key in self._wanted[viewer].keys)

    def is_complete(self, viewer: Hashable) -> bool:
        return viewer in self._wanted and all(map(self._is_whole, self._wanted[viewer].keys))

    def is_covered(self, viewer: Hashable) -> bool:
        """Whether its last painting showed the present source all over, if only in quick tiles."""
        return self._covered.get(viewer) is self._make

    def seconds_behind(self, viewer: Hashable) -> float:
        """For how long that viewer has been painted with stand-ins or old tiles."""
        return time.monotonic() - self._behind_since[viewer] if viewer in self._behind_since else 0

    def current(self, pixel_row: int, pixel_column: int) -> tuple[TileKey, Content] | None:
        """The up-to-date, full-detail tile that holds this pixel, if it is at hand."""
        for key in self._tiles:
            if key.step == 1 and Window(pixel_row, pixel_column, 1, 1).clipped(key.window).size:
                source, content, _ = self._tiles[key]
                return (key, content) if source is self._make else None
        return None

    def tiles_for(
        self, viewer: Hashable, viewport: Viewport, step: float, quick_step: float = 0, side: int = 0
    ) -> Iterator[tuple[TileKey, Content, Window]]:
        """What to draw now, each tile with the part of the image to clip it to. The rest is ordered.

        Tiles of a coarser `quick_step` are ordered first, and stand in while the finer ones are made.
        `side` is that of this step's tiles, in samples, if it is not the source's own.
        """
        if self._make is None:
            return
        keys = _covering(viewport, step, side or self._side)
        late = [key for key in keys if not self._is_current(key)]
        quick = _covering(viewport, quick_step, _QUICK_SIDE) if late and quick_step > step else []
        self._wanted[viewer] = _Order(quick, keys)
        self._start_next()
        if late:
            self._behind_since.setdefault(viewer, time.monotonic())
        else:
            self._behind_since.pop(viewer, None)
        has_quick = bool(quick) and all(map(self._is_current, quick))
        is_overdue = self.seconds_behind(viewer) > GRACE_SECONDS
        coarse = {key for key in late if has_quick and (is_overdue or key not in self._tiles)}
        self._covered[viewer] = self._make if len(coarse) == len(late) else None
        for key in keys:
            for shown in quick if key in coarse else [key] if self._is_whole(key) else self._stand_ins(key):
                yield shown, self._tiles[shown].content, shown.window.clipped(key.window)

    def _is_current(self, key: TileKey) -> bool:
        return key in self._tiles and self._tiles[key].source is self._make

    def _is_whole(self, key: TileKey) -> bool:
        return key in self._tiles and self._tiles[key].source is not None

    def _stand_ins(self, key: TileKey) -> list[TileKey]:
        """Cached tiles of the nearest other level of detail, a coarser one first; then its own draft."""
        overlapping = [
            other for other in self._tiles if other != key and other.window.clipped(key.window).size
        ]
        steps = {other.step for other in overlapping}
        best = min(steps, key=lambda step: (step < key.step, abs(math.log(step / key.step))), default=None)
        return [other for other in overlapping if other.step == best] + [key] * (key in self._tiles)

    def _start_next(self) -> None:
        make = self._make
        if make is None or self._failed:
            return
        orders = self._wanted.values()
        quick, keys = ([key for order in orders for key in order[kind]] for kind in range(2))
        for waiting, most in ((quick, AT_ONCE + 1), (keys, AT_ONCE)):
            for key in waiting:
                if (
                    len(self._running) < most
                    and (key, make) not in self._running
                    and not self._is_current(key)
                ):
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
            self._keep(key, make, content)
        self._start_next()

    def _store_draft(self, key: TileKey, make: object, content: Content) -> None:
        """An old tile is a better stand-in than a part of the new one."""
        if make is self._make and not self._is_whole(key):
            self._keep(key, None, content)

    def _keep(self, key: TileKey, source: object, content: Content) -> None:
        # Counted as no less than a small tile, which bounds how many there are to search.
        self._tiles[key] = _Entry(source, content, max(round(key.window.size / key.step**2), 256**2))
        self.arrived.emit()


def _covering(viewport: Viewport, step: float, side: int) -> list[TileKey]:
    """From the middle outward."""
    windows = viewport.visible.covering_tiles(max(round(side * step), 1))
    keys = (TileKey(window.clipped(viewport.extent), step) for window in windows)
    return sorted(keys, key=lambda key: _distance(key.window, viewport.centre))


def _distance(window: Window, centre: QPointF) -> float:
    return math.hypot(
        window.column + window.width / 2 - centre.x(), window.row + window.height / 2 - centre.y()
    )
