"""The stack of layers that the map draws and the list of layers shows. Any step may add to it."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QImage, QPainter

from quadrat.arrays import Array
from quadrat.gui.jobs import background_threads
from quadrat.gui.map.tile_cache import AT_ONCE, TileCache, TileKey
from quadrat.gui.map.viewport import Viewport
from quadrat.tiles import Window


class ViewLayer(StrEnum):
    """The keys of the layers that every project has."""

    IMAGE = "image"
    SHADOWS = "shadows"
    REFERENCE = "reference"
    CLASSES = "classes"
    UNCERTAINTY = "doubt"
    NOVELTY = "unfamiliar"
    LABELS = "labels"


@dataclass(eq=False)
class MapLayer:
    key: str
    name: str
    meaning: str
    height: int
    """A higher layer is drawn later and listed earlier."""
    paint: Callable[[QPainter, Viewport, Hashable], None]
    """The painter has the layer's opacity. The last argument tells the map from each close-up."""
    is_imagery: bool = False
    """It hints at no class, so it also shows in close-ups, under the swipe and during validation."""
    shown: bool = True
    opacity: float = 1.0
    tiles: TileCache[Any] | None = None


class Layers(QObject):
    changed = Signal()
    """Something needs repainting."""
    restacked = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._layers: dict[str, MapLayer] = {}
        self._caches: list[TileCache[Any]] = []
        self._reader = background_threads(AT_ONCE, "quadrat-image")
        self._classifier = background_threads(AT_ONCE + 1, "quadrat-classes")

    def __getitem__(self, key: str) -> MapLayer:
        return self._layers[key]

    @property
    def stack(self) -> list[MapLayer]:
        """From the bottom up."""
        return sorted(self._layers.values(), key=lambda layer: layer.height)

    @property
    def busy(self) -> bool:
        return any(cache.busy for cache in self._caches)

    def offer(self, layer: MapLayer, offered: bool = True) -> None:
        """Puts a layer on the stack, or takes it off."""
        if self._layers.get(layer.key) is not (layer if offered else None):
            self._layers.pop(layer.key, None)
            if offered:
                self._layers[layer.key] = layer
            self.restacked.emit()
            self.changed.emit()

    def new_cache(self, *, classifies: bool = False) -> TileCache[Any]:
        """Imagery has threads of its own, so that it never waits for a model."""
        cache: TileCache[Any] = TileCache(self, self._classifier if classifies else self._reader)
        cache.arrived.connect(self.changed)
        self._caches.append(cache)
        return cache

    def paint(
        self, painter: QPainter, viewport: Viewport, viewer: Hashable, *, imagery: bool, without: str = ""
    ) -> None:
        """Paints either the imagery or all that lies over it. `without` is the key of a layer to skip."""
        for layer in self.stack:
            if layer.shown and layer.is_imagery == imagery and layer.key != without:
                painter.save()
                painter.setOpacity(layer.opacity)
                layer.paint(painter, viewport, viewer)
                painter.restore()

    def has_imagery(self, viewer: Hashable) -> bool:
        """Whether that viewer's last painting showed the image in full."""
        image = self[ViewLayer.IMAGE]
        return image.shown and image.tiles is not None and image.tiles.is_complete(viewer)

    def close(self) -> None:
        for cache in self._caches:
            cache.set_source(None)
        for workers in (self._reader, self._classifier):
            workers.shutdown(cancel_futures=True)
        self._caches.clear()


def indexed_picture(values: Array, colours: list[int]) -> QImage:
    """A picture of (rows, columns) bytes, each of which is a position in the ARGB `colours`."""
    values = np.ascontiguousarray(values, np.uint8)
    height, width = values.shape
    picture = QImage(values.data, width, height, width, QImage.Format.Format_Indexed8)
    picture.setColorTable(colours)
    return picture.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def draw_tile(painter: QPainter, viewport: Viewport, key: TileKey, picture: QImage, clip: Window) -> None:
    # Only the visible part, since Qt's fixed-point scaling drifts over a target far larger than the screen.
    if (part := clip.clipped(viewport.visible)).size:
        row, column, height, width = (side / key.step for side in part.relative_to(key.window))
        # On whole points, since Qt can leave a gap between two pictures that meet in the middle of one.
        place = viewport.rectangle(part)
        sides = place.left(), place.top(), place.right(), place.bottom()
        left, top, right, bottom = (math.floor(side + 0.501) for side in sides)
        painter.drawImage(
            QRectF(left, top, right - left, bottom - top), picture, QRectF(column, row, width, height)
        )
