"""The raster layers: image, sharper reference image, classes and doubt."""

import math
from collections.abc import Hashable
from enum import StrEnum

import numpy as np
from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QColor, QImage, QPainter

from quadrat.arrays import Array
from quadrat.features.samples import Samples
from quadrat.gui.jobs import background_threads
from quadrat.gui.map.tile_cache import TileCache, TileKey
from quadrat.gui.map.viewport import Viewport
from quadrat.io.exports.map_writer import MapTile
from quadrat.legend import MapClass
from quadrat.render.composite import Composite
from quadrat.scene.backdrop import Backdrop
from quadrat.scene.scene import Scene
from quadrat.tiles import Window
from quadrat.workflow.maps.live_map import LiveMap
from quadrat.workflow.session.source_labels import Novelty

_FULL_DETAIL_PIXELS = 400_000
"""A scene this small is always classified at 1:1; a larger one, no finer than keeps the view below this."""
_FINEST_REFERENCE_STEP = 1 / 128


class ViewLayer(StrEnum):
    IMAGE = "image"
    REFERENCE = "reference"
    CLASSES = "classes"
    UNCERTAINTY = "doubt"
    NOVELTY = "unfamiliar"
    LABELS = "labels"


class Layers(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._reader = background_threads(2, "quadrat-image")
        self._classifier = background_threads(2, "quadrat-classes")
        self._image: TileCache[QImage] = TileCache(self, self._reader)
        self._reference: TileCache[QImage] = TileCache(self, self._reader)
        self._map: TileCache[MapTile] = TileCache(self, self._classifier)
        self._novelty: TileCache[QImage] = TileCache(self, self._classifier)
        self._caches = (self._image, self._reference, self._map, self._novelty)
        for cache in self._caches:
            cache.arrived.connect(self.changed)
        self.shown = {layer: layer is not ViewLayer.UNCERTAINTY for layer in ViewLayer}
        self.opacity = dict.fromkeys(ViewLayer, 1.0) | {ViewLayer.CLASSES: 0.75, ViewLayer.UNCERTAINTY: 0.9}
        self._class_colours, self._lattice_step = [0] * 256, 1
        # Confidence 100 is clear, and deepens to magenta as it falls; 0 is nodata.
        self._uncertainty_colours = [0] + [
            QColor(255, 0, 200, max(0, min(255, round((100 - level) * 3.6)))).rgba()
            for level in range(1, 256)
        ]

    @property
    def busy(self) -> bool:
        return any(cache.busy for cache in self._caches)

    def set_composite(self, composite: Composite) -> None:
        self._image.set_source(lambda key: _picture(composite.rgba(key.window, int(key.step))))

    def set_reference(self, reference: Backdrop) -> None:
        def make(key: TileKey) -> QImage:
            height, width = (math.ceil(side / key.step) for side in key.window[2:])
            return _picture(reference.read(key.window, height, width))

        self._reference.set_source(make)

    def set_map(self, live_map: LiveMap | None) -> None:
        self._lattice_step = live_map.lattice.step if live_map else 1
        if live_map is None:
            self._map.set_source(None)
        else:
            self._map.set_source(lambda key: live_map.tile(key.window, int(key.step)), live_map.tile_size)

    def set_novelty(self, measure: Novelty, ground: Scene) -> None:
        reds = [QColor(255, 60, 0, max(0, 2 * level - 256)).rgba() for level in range(256)]

        def make(key: TileKey) -> QImage:
            values, valid = ground.read(key.window, int(key.step))
            levels = np.zeros(valid.shape)
            levels[valid] = 255 * measure(Samples(values[:, valid].T))
            return indexed_picture(levels, reds)

        self._novelty.set_source(make)

    def set_classes(self, classes: tuple[MapClass, ...]) -> None:
        self._class_colours = [0] * 256
        for entry in classes:
            self._class_colours[entry.code] = 0 if entry.left_out else QColor(entry.colour).rgba()
        self.changed.emit()

    def class_at(self, row: int, column: int) -> tuple[int, int] | None:
        """The code and confidence on show at a pixel, unless that is only a preview."""
        found = self._map.current(row, column)
        if found is None or found[1].confidence is None:
            return None
        place = row - found[0].window.row, column - found[0].window.column
        return int(found[1].codes[place]), int(found[1].confidence[place])

    def paint_imagery(self, painter: QPainter, viewport: Viewport, viewer: Hashable) -> None:
        natural = 2.0 ** round(math.log2(1 / viewport.scale))
        for layer, cache, step in (
            (ViewLayer.IMAGE, self._image, max(natural, 1)),
            (ViewLayer.REFERENCE, self._reference, max(natural / 2, _FINEST_REFERENCE_STEP)),
        ):
            if self.shown[layer]:
                for key, picture, clip in cache.tiles_for(viewer, viewport, step):
                    _draw(painter, viewport, key, picture, clip, self.opacity[layer])

    def has_imagery(self, viewer: Hashable) -> bool:
        """Whether that viewer's last painting showed the image in full."""
        return self.shown[ViewLayer.IMAGE] and self._image.is_complete(viewer)

    def paint_map(self, painter: QPainter, viewport: Viewport, viewer: Hashable) -> None:
        step = 1
        if viewport.extent.size > _FULL_DETAIL_PIXELS and viewport.scale < 1:
            while step * viewport.scale < 1 or viewport.visible.size > _FULL_DETAIL_PIXELS * step**2:
                step *= 2
        if self.shown[ViewLayer.CLASSES] or self.shown[ViewLayer.UNCERTAINTY]:
            self._paint_classes(painter, viewport, viewer, step)
        if self.shown[ViewLayer.NOVELTY]:
            for key, picture, clip in self._novelty.tiles_for(viewer, viewport, step):
                _draw(painter, viewport, key, picture, clip, self.opacity[ViewLayer.NOVELTY])

    def _paint_classes(self, painter: QPainter, viewport: Viewport, viewer: Hashable, step: int) -> None:
        for key, tile, clip in self._map.tiles_for(viewer, viewport, step, self._lattice_step * (step > 1)):
            for layer, values, colours in (
                (ViewLayer.CLASSES, tile.codes, self._class_colours),
                (ViewLayer.UNCERTAINTY, tile.confidence, self._uncertainty_colours),
            ):
                if self.shown[layer] and values is not None:
                    _draw(painter, viewport, key, indexed_picture(values, colours), clip, self.opacity[layer])

    def close(self) -> None:
        for cache in self._caches:
            cache.set_source(None)
        for workers in (self._reader, self._classifier):
            workers.shutdown(cancel_futures=True)


def indexed_picture(values: Array, colours: list[int]) -> QImage:
    values = np.ascontiguousarray(values, np.uint8)
    height, width = values.shape
    picture = QImage(values.data, width, height, width, QImage.Format.Format_Indexed8)
    picture.setColorTable(colours)
    return picture.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def _picture(rgba: Array) -> QImage:
    rgba = np.ascontiguousarray(rgba)
    height, width, _ = rgba.shape
    picture = QImage(rgba.data, width, height, 4 * width, QImage.Format.Format_RGBA8888)
    return picture.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def _draw(
    painter: QPainter, viewport: Viewport, key: TileKey, picture: QImage, clip: Window, opacity: float
) -> None:
    # Only the visible part, since Qt's fixed-point scaling drifts over a target far larger than the screen.
    if not (part := clip.clipped(viewport.visible)).size:
        return
    source = QRectF(*(side / key.step for side in _left_top_width_height(part.relative_to(key.window))))
    painter.setOpacity(opacity)
    painter.drawImage(viewport.rectangle(part), picture, source)
    painter.setOpacity(1)


def _left_top_width_height(window: Window) -> tuple[int, int, int, int]:
    return window.column, window.row, window.width, window.height
