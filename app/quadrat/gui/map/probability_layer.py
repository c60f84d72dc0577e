"""One class's probability, as a layer."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from quadrat.gui.map.class_layers import tiling
from quadrat.gui.map.layers import Layers, MapLayer, draw_tile, indexed_picture
from quadrat.gui.map.tile_cache import TileCache, TileKey
from quadrat.gui.map.viewport import Viewport
from quadrat.messages import tr
from quadrat.workflow.maps.live_map import LiveMap

RAMP = ("#000004", "#51127c", "#b73779", "#fc8961", "#fcfdbf")
"""From 0 to 100%. Its lightness rises evenly, as that of Matplotlib's magma does."""
_NO_DATA = 255


class ProbabilityLayer:
    def __init__(self, layers: Layers) -> None:
        self._layers = layers
        self._tiles: TileCache[QImage] = layers.new_cache(classifies=True)
        self._source: object = None
        self._shown: LiveMap | None = None
        self._layer = MapLayer(
            "probability",
            tr("Probability"),
            tr("Light where the chosen class is likely"),
            55,
            self._paint,
            opacity=0.9,
        )
        anchors = np.array([QColor(each).getRgb() for each in RAMP])
        levels = [np.interp(range(101), np.linspace(0, 100, len(RAMP)), own) for own in anchors.T]
        self._colours = [QColor(*map(round, own)).rgba() for own in zip(*levels, strict=True)]
        self._colours += [0] * (_NO_DATA - 100)

    def show_class(self, shown: LiveMap | None, code: int | None) -> None:
        """With either missing, the layer is taken off."""
        source = (
            (shown.lattice, shown.lattice.share_done, shown.model.digest, code) if shown and code else None
        )
        if source == self._source:
            return
        self._source, self._shown = source, shown
        self._layers.offer(self._layer, source is not None)
        if not (shown and code):
            self._tiles.set_source(None)
            return

        def make(key: TileKey) -> QImage:
            percent, valid = shown.probability(key.window, int(key.step), code)
            return indexed_picture(np.where(valid, percent, _NO_DATA), self._colours)

        self._tiles.set_source(make, shown.tile_size)

    def _paint(self, painter: QPainter, viewport: Viewport, viewer: Hashable) -> None:
        for key, picture, clip in self._tiles.tiles_for(viewer, viewport, *tiling(viewport, self._shown)):
            draw_tile(painter, viewport, key, picture, clip)
