"""The layers of imagery: the image that is being mapped, and a sharper one to look at."""

import math
import time
from collections.abc import Hashable
from functools import cache

import numpy as np
from PySide6.QtCore import QLineF, QObject, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen

from quadrat.arrays import Array
from quadrat.gui.map.layers import Layers, MapLayer, ViewLayer, draw_tile
from quadrat.gui.map.tile_cache import TileKey
from quadrat.gui.map.viewport import Viewport
from quadrat.gui.state.picture import Picture, with_surroundings
from quadrat.gui.theme import colours
from quadrat.messages import tr
from quadrat.scene.backdrop import Backdrop
from quadrat.tiles import Window

_FINEST_REFERENCE_STEP = 1 / 128
_HATCH_SPACING = 8
_VALUES_A_STRIP, _FEWEST_ROWS_A_STRIP = 2**24, 8
_SECONDS_BETWEEN_DRAFTS = 0.1


class ImageryView(QObject):
    reference_changed = Signal()

    def __init__(self, layers: Layers) -> None:
        super().__init__(layers)
        self._layers = layers
        self.reference: Backdrop | None = None
        self.is_reference_beside = True
        """Whether the sharper image has close-ups of its own, or covers the imagery in those of the image."""
        self._reference_layer = MapLayer(
            ViewLayer.REFERENCE,
            tr("Sharper image"),
            tr("A second image, only to look at"),
            20,
            self._paint_reference,
            is_imagery=True,
        )
        self._image, self._reference = layers.new_cache(), layers.new_cache()
        meaning = tr("The image that is being mapped. It is hatched where it has no data or is masked")
        layers.offer(
            MapLayer(
                ViewLayer.IMAGE,
                tr("Image"),
                meaning,
                0,
                self._paint_image,
                is_imagery=True,
                tiles=self._image,
            )
        )

    def set_picture(self, picture: Picture) -> None:
        """A zoomed-out tile of a compressed file with no overviews takes seconds, so it comes in strips."""
        band_count = len(picture.scene.bands)

        def make(key: TileKey) -> QImage:
            step, strips, shown_at = int(key.step), [], -math.inf
            *firsts, last = _strips_of(key, band_count)
            for strip in firsts:
                strips.append(with_surroundings(picture, strip, step))
                if time.monotonic() - shown_at > _SECONDS_BETWEEN_DRAFTS:
                    shown_at = time.monotonic()
                    self._image.show_draft(key, make, as_image(np.concatenate(strips)))
            return as_image(np.concatenate([*strips, with_surroundings(picture, last, step)]))

        self._image.set_source(make)

    def set_reference(self, reference: Backdrop) -> None:
        def make(key: TileKey) -> QImage:
            height, width = (math.ceil(side / key.step) for side in key.window[2:])
            return as_image(reference.read(key.window, height, width))

        self._reference.set_source(make)
        self.reference = reference
        self._layers.offer(self._reference_layer)
        self.reference_changed.emit()

    def set_reference_beside(self, is_beside: bool) -> None:
        self.is_reference_beside = is_beside
        self.reference_changed.emit()

    def _paint_image(self, painter: QPainter, viewport: Viewport, viewer: Hashable) -> None:
        """The image is faded by a veil, since the hatching would show through a translucent one."""
        veil = QColor(colours().canvas)
        veil.setAlphaF(1 - painter.opacity())
        painter.setOpacity(1)
        for key, picture, clip in self._image.tiles_for(viewer, viewport, max(_natural_step(viewport), 1)):
            # A draft holds only the upper rows of its tile.
            clip = clip.clipped(key.window._replace(height=round(picture.height() * key.step)))
            if picture.hasAlphaChannel():
                place = viewport.rectangle(clip.clipped(viewport.visible))
                painter.fillRect(place, hatching())
            draw_tile(painter, viewport, key, picture, clip)
        if veil.alpha():
            painter.fillRect(viewport.rectangle(viewport.visible), veil)

    def _paint_reference(self, painter: QPainter, viewport: Viewport, viewer: Hashable) -> None:
        step = max(_natural_step(viewport) / 2, _FINEST_REFERENCE_STEP)
        for key, picture, clip in self._reference.tiles_for(viewer, viewport, step):
            draw_tile(painter, viewport, key, picture, clip)


def _strips_of(key: TileKey, band_count: int) -> list[Window]:
    """The tile's window from the top down. Heights are powers of two, as the blocks of files are."""
    if key.step == 1:
        return [key.window]
    rows = max(_VALUES_A_STRIP // (band_count * key.window.width), _FEWEST_ROWS_A_STRIP * int(key.step))
    return list(key.window.tiles(2 ** (rows.bit_length() - 1), key.window.width))


def _natural_step(viewport: Viewport) -> float:
    return float(2.0 ** round(math.log2(1 / viewport.scale)))


def hatching() -> QBrush:
    return _hatching(colours().canvas, colours().disabled)


@cache
def _hatching(ground: str, ink: str) -> QBrush:
    """No cloud, roof or shadow is striped."""
    side = _HATCH_SPACING
    tile = QImage(side, side, QImage.Format.Format_RGB32)
    tile.fill(QColor(ground))
    with QPainter(tile) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(ink), 1.3))
        for shift in (-side, 0, side):
            painter.drawLine(QLineF(shift - 1, side + 1, shift + side + 1, -1))
    return QBrush(tile)


def as_image(rgba: Array) -> QImage:
    """A copy of a (rows, columns, 4) uint8 picture, in the format that Qt draws fastest."""
    rgba = np.ascontiguousarray(rgba)
    height, width, _ = rgba.shape
    picture = QImage(rgba.data, width, height, 4 * width, QImage.Format.Format_RGBA8888)
    is_whole = rgba[..., 3].min() == 255
    return picture.convertToFormat(
        QImage.Format.Format_RGB32 if is_whole else QImage.Format.Format_ARGB32_Premultiplied
    )
