"""The layers that come from the labels and the model: classes, doubt, novelty and the labels themselves."""

from collections.abc import Hashable, Iterator
from functools import cache, partial

import numpy as np
from PySide6.QtCore import QLineF, QObject, QPoint, QTimer
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen

from quadrat.features.samples import Samples
from quadrat.gui.map import marks
from quadrat.gui.map.layers import Layers, MapLayer, ViewLayer, draw_tile, indexed_picture
from quadrat.gui.map.outline_view import paint_as_outlines
from quadrat.gui.map.tile_cache import GRACE_SECONDS, TileCache, TileKey
from quadrat.gui.map.viewport import Viewport
from quadrat.gui.state.project_state import ProjectState
from quadrat.io.exports.map_writer import MapTile
from quadrat.legend import DOUBT_COLOUR, sole_target, the_rest, unclassified_ground
from quadrat.messages import tr
from quadrat.scene.scene import Scene
from quadrat.tiles import Window
from quadrat.workflow.maps.live_map import LiveMap
from quadrat.workflow.maps.tiled_map import TiledMap
from quadrat.workflow.session.source_labels import Novelty

_FULL_DETAIL_PIXELS = 400_000
"""A scene this small is always classified at 1:1; a larger one, no finer than keeps the view below this."""
_MOST_REFINED_TILES = 16
"""For a view of more, computing them all is not worth halving the lattice's step."""
_LATTICE_SIDE = 256
_REDRAW_MS = 2000
_STRIPE_SPACING = 16
_UNNOTICED_SECONDS = 2 * GRACE_SECONDS
"""A notice of a shorter wait would only flicker."""


class ClassLayers(QObject):
    def __init__(self, layers: Layers, state: ProjectState) -> None:
        super().__init__(layers)
        self._layers, self._state = layers, state
        self.tiles: TileCache[MapTile] = layers.new_cache(classifies=True)
        self._novelty: TileCache[QImage] = layers.new_cache(classifies=True)
        self._live_map: LiveMap | None = None
        self._share_drawn = 1.0
        self._is_outlined = False
        self._class_colours = [0] * 256
        # Confidence 100 is clear, and deepens to magenta as it falls; 0 is nodata.
        self._uncertainty_colours = [0, *(_veil(DOUBT_COLOUR, 360 - 3.6 * level) for level in range(1, 256))]
        classes = MapLayer(
            ViewLayer.CLASSES, tr("Classes"), tr("The map"), 50, self._paint_classes, opacity=0.75
        )
        doubt = MapLayer(
            ViewLayer.UNCERTAINTY,
            tr("Doubt"),
            tr("Magenta where the model is unsure"),
            60,
            self._paint_uncertainty,
            shown=False,
            opacity=0.9,
        )
        labels = MapLayer(
            ViewLayer.LABELS, tr("Labels"), tr("The pixels that you have labelled"), 90, self._paint_labels
        )
        for layer in (classes, doubt, labels):
            layers.offer(layer)
        self._novelty_layer = MapLayer(
            ViewLayer.NOVELTY,
            tr("Unfamiliar"),
            tr("Striped where this image is unlike every label, so the model may not hold"),
            70,
            self._paint_novelty,
        )
        self._redrawing = QTimer(self, interval=_REDRAW_MS)
        self._redrawing.timeout.connect(self.catch_up)
        self._noticing = QTimer(self, interval=round(1100 * GRACE_SECONDS), singleShot=True)
        self._noticing.timeout.connect(layers.changed)
        state.classes_changed.connect(self._follow_classes)
        state.learner.map_changed.connect(self._follow_map)

    def set_map(self, live_map: TiledMap | None) -> None:
        self._live_map = live_map if isinstance(live_map, LiveMap) else None
        self._share_drawn = self._live_map.lattice.share_done if self._live_map else 1
        if live_map is None:
            self.tiles.set_source(None)
        else:
            self.tiles.set_source(lambda key: live_map.tile(key.window, int(key.step)), live_map.tile_size)
        if self._share_drawn < 1:
            self._redrawing.start()
        else:
            self._redrawing.stop()

    def set_outlined(self, outlined: bool) -> None:
        """Whether the classes and the labelled regions are drawn as outlines, in place of their fill."""
        self._is_outlined = outlined
        self._layers.changed.emit()

    def catch_up(self) -> None:
        """Draws the map again if more of the lattice is there, unless the last drawing is still going on."""
        if self._live_map and self._live_map.lattice.share_done > self._share_drawn and not self.tiles.busy:
            self.set_map(self._live_map)

    def caveat(self, viewport: Viewport) -> str:
        """Why the map as last painted is not the export, sampled. Empty if it is."""
        is_shown = self._layers[ViewLayer.CLASSES].shown or self._layers[ViewLayer.UNCERTAINTY].shown
        if self._live_map is None or not is_shown:
            return ""
        is_sampled = level_of_detail(viewport) > 1
        if is_sampled and self._live_map.lattice.is_partial:
            return tr("Provisional: zoom in to see the exact map")
        if is_sampled and self._share_drawn < 1:
            share = min(self._share_drawn, 0.99)
            return tr("Provisional: {share:.0%} of the scene is exact so far", share=share)
        if self.tiles.seconds_behind("map") > _UNNOTICED_SECONDS:
            return tr("Provisional: this view is still being drawn")
        return tr("Zoom in to see the clean-up") if is_sampled and self._live_map.cleanup.halo else ""

    def class_at(self, row: int, column: int) -> tuple[int, int] | None:
        """The code and confidence on show at a pixel, if it is drawn in full detail."""
        found = self.tiles.current(row, column)
        if found is None or found[1].confidence is None:
            return None
        place = row - found[0].window.row, column - found[0].window.column
        return int(found[1].codes[place]), int(found[1].confidence[place])

    def _follow_classes(self) -> None:
        self._class_colours = [0] * 256
        classes = self._state.session.classes
        # One target is judged against the imagery around it.
        rest = the_rest(classes) if sole_target(classes) else None
        for entry in classes:
            self._class_colours[entry.code] = (
                0 if entry.left_out or entry == rest else QColor(entry.colour).rgba()
            )
        self._layers.changed.emit()

    def _follow_map(self) -> None:
        self.set_map(self._state.learner.live_map)
        result = self._state.rounds.result
        if novelty := result and result.novelty:
            self._set_novelty(novelty, self._state.session.scene)
        self._layers.offer(self._novelty_layer, bool(novelty))

    def _set_novelty(self, measure: Novelty, ground: Scene) -> None:
        strengths = [_veil("#000000", 4 * level - 512) for level in range(256)]

        def make(key: TileKey) -> QImage:
            values, valid = ground.read(key.window, int(key.step))
            levels = np.zeros(valid.shape)
            levels[valid] = 255 * measure(Samples(values[:, valid].T))
            return indexed_picture(levels, strengths)

        self._novelty.set_source(make)

    def _map_tiles(self, viewport: Viewport, viewer: Hashable) -> Iterator[tuple[TileKey, MapTile, Window]]:
        yield from self.tiles.tiles_for(viewer, viewport, *tiling(viewport, self._live_map))
        if self.tiles.busy and not self._noticing.isActive():
            self._noticing.start()

    def _paint_classes(self, painter: QPainter, viewport: Viewport, viewer: Hashable) -> None:
        fill = partial(self._fill_classes, viewport=viewport, viewer=viewer)
        if self._is_outlined:
            # A thin line needs its full colour, and hides too little to be worth fading.
            painter.setOpacity(painter.opacity() > 0)
            paint_as_outlines(painter, viewport.size, fill)
        else:
            fill(painter)

    def _fill_classes(self, painter: QPainter, viewport: Viewport, viewer: Hashable) -> None:
        for key, tile, clip in self._map_tiles(viewport, viewer):
            draw_tile(painter, viewport, key, indexed_picture(tile.codes, self._class_colours), clip)
            if self._live_map and self._live_map.decision.floor and tile.confidence is not None:
                unclassified, colour = (tile.codes == 0) & (tile.confidence > 0), unclassified_ground().colour
                draw_tile(
                    painter, viewport, key, indexed_picture(unclassified, [0, _veil(colour, 255)]), clip
                )

    def _paint_uncertainty(self, painter: QPainter, viewport: Viewport, viewer: Hashable) -> None:
        for key, tile, clip in self._map_tiles(viewport, viewer):
            if tile.confidence is not None:
                draw_tile(
                    painter, viewport, key, indexed_picture(tile.confidence, self._uncertainty_colours), clip
                )

    def _paint_novelty(self, painter: QPainter, viewport: Viewport, viewer: Hashable) -> None:
        """Any flat colour would pass for a class, so the tiles are only a stencil for stripes."""
        striped = QImage(viewport.size, QImage.Format.Format_ARGB32_Premultiplied)
        striped.fill(0)
        with QPainter(striped) as stencil:
            for key, picture, clip in self._novelty.tiles_for(viewer, viewport, level_of_detail(viewport)):
                draw_tile(stencil, viewport, key, picture, clip)
            stencil.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            stencil.fillRect(striped.rect(), _stripes())
        painter.drawImage(QPoint(), striped)

    def _paint_labels(self, painter: QPainter, viewport: Viewport, _viewer: Hashable) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        session = self._state.session
        marks.paint_labels(painter, viewport, session.labels(), session.classes, outlined=self._is_outlined)


@cache
def _stripes() -> QBrush:
    """White lines cased in black, which show on any class. They lean against the hatching of no data."""
    side = _STRIPE_SPACING
    tile = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    tile.fill(0)
    with QPainter(tile) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for colour, width in (("#000000", 2.8), ("#ffffff", 1.3)):
            painter.setPen(QPen(QColor(colour), width))
            for shift in (-side, 0, side):
                painter.drawLine(QLineF(shift - side, -side, shift + 2 * side, 2 * side))
    return QBrush(tile)


def _veil(colour: str, alpha: float) -> int:
    veil = QColor(colour)
    veil.setAlpha(min(max(round(alpha), 0), 255))
    return veil.rgba()


def tiling(viewport: Viewport, live_map: LiveMap | None) -> tuple[int, int, int]:
    """The step, quick step and side of the tiles in which to draw what comes from a model's features."""
    step = level_of_detail(viewport)
    if live_map is None:
        return step, 0, 0
    coarse, size = live_map.lattice.step, live_map.tile_size
    if step == 1:
        return step, coarse, size
    if step >= coarse or (coarse == 2 * step and viewport.visible.size > _MOST_REFINED_TILES * size**2):
        return max(step, coarse), 0, _LATTICE_SIDE
    # Off the lattice, a tile of the view is at most four of features, so that none takes long.
    return step, coarse, min(step // 2, 2) * size // step


def level_of_detail(viewport: Viewport) -> int:
    step = 1
    if viewport.extent.size > _FULL_DETAIL_PIXELS and viewport.scale < 1:
        while step * viewport.scale < 1 or viewport.visible.size > _FULL_DETAIL_PIXELS * step**2:
            step *= 2
    return step
