"""The layer that brightens a close-up when its pixel lies in shadow."""

import math
from collections.abc import Hashable
from typing import NamedTuple

from cachetools import LRUCache
from PySide6.QtGui import QImage, QPainter

from quadrat.gui.jobs import JobQueue
from quadrat.gui.map.imagery import as_image
from quadrat.gui.map.layers import Layers, MapLayer, ViewLayer, draw_tile
from quadrat.gui.map.spans import ground_metres
from quadrat.gui.map.tile_cache import TileKey
from quadrat.gui.map.viewport import Viewport
from quadrat.gui.state.project_state import ProjectState
from quadrat.messages import tr
from quadrat.render.composite import Composite
from quadrat.tiles import Window

_COARSEST_METRES = 5
"""In coarser imagery a dark pixel is forest or water, and its darkness is what tells its class."""
_CACHED_BYTES = 64 * 2**20


class Spot(NamedTuple):
    """The viewer of a picture that is exposed for the pixel in its middle."""

    name: str


class _Order(NamedTuple):
    picture: int
    """The identity of the composite."""
    window: Window
    middle: tuple[int, int]


class ShadowLift:
    def __init__(self, layers: Layers, state: ProjectState) -> None:
        self._layers, self._picture, self._reading = layers, state.picture, JobQueue(state)
        self._images: LRUCache[_Order, QImage | None] = LRUCache(
            _CACHED_BYTES, lambda image: image.sizeInBytes() if image else 1
        )
        state.picture.restyled.connect(self._images.clear)
        layer = MapLayer(
            ViewLayer.SHADOWS,
            tr("Lift shadows"),
            tr("Brightens the close-up of a dark pixel. The map and the wider picture stay as they are"),
            10,
            self._paint,
            is_imagery=True,
            shown=ground_metres(state.session.scene) <= _COARSEST_METRES,
        )
        layers.offer(layer, not state.session.scene.is_table)

    def _paint(self, painter: QPainter, viewport: Viewport, viewer: Hashable) -> None:
        if not isinstance(viewer, Spot) or not self._layers[ViewLayer.IMAGE].shown:
            return
        if not isinstance(picture := self._picture.on(self._picture.date), Composite):
            return
        middle = math.floor(viewport.centre.y()), math.floor(viewport.centre.x())
        order = _Order(id(picture), viewport.visible, middle)
        if order not in self._images:
            self._images[order] = None
            self._reading.add(
                "",
                lambda _progress: picture.exposed_for(*middle, order.window),
                lambda rgba: self._take(order, as_image(rgba)),
            )
        elif image := self._images[order]:
            draw_tile(painter, viewport, TileKey(order.window, 1), image, order.window)

    def _take(self, order: _Order, image: QImage) -> None:
        if order in self._images:
            self._images[order] = image
            self._layers.changed.emit()
