"""Vector files drawn over the map, each as a layer."""

import math
import os
import zlib
from collections.abc import Hashable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QWidget

from quadrat.gui.actions import Actions
from quadrat.gui.dialogs.dialog import choose_files, tell
from quadrat.gui.map.layers import Layers, MapLayer, draw_tile, indexed_picture
from quadrat.gui.map.tile_cache import TileCache, TileKey
from quadrat.gui.map.viewport import Viewport
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.state.step import WorkStep
from quadrat.io.linework import Linework
from quadrat.messages import QuadratError, tr
from quadrat.progress import Progress
from quadrat.project.documents import Overlays

_COLOURS = ("#ffffff", "#00e5ff", "#ff5ce1", "#b6ff3c")
_CASING = QColor(0, 0, 0, 150)


class VectorOverlays:
    """They may hint at a class, so they are hidden with the map."""

    def __init__(self, parent: QWidget, state: ProjectState, actions: Actions, layers: Layers) -> None:
        self._parent, self._state, self._layers, self._project = parent, state, layers, state.session.project
        self._shown: dict[Path, MapLayer] = {}
        actions.bind(
            lambda: not (state.step.is_blind or state.session.scene.is_table),
            add_overlay=lambda: choose_files(parent, tr("Add a vector overlay"), [], self._add, several=True),
        )
        actions.bind(lambda: self._paths, remove_overlay=self._choose_one_to_remove)
        state.relinked.connect(self.restore)

    def restore(self) -> None:
        """Shows those that are not shown yet. `HandoverFlow` reports the ones that are missing."""
        for path in self._paths:
            if path not in self._shown and path.exists():
                self._state.drawing.add(tr("Opening"), partial(self._read_again, path), self._show_again)

    @property
    def _paths(self) -> tuple[Path, ...]:
        return self._project.document(Overlays).paths

    def _add(self, paths: list[Path]) -> None:
        for path in paths:
            read = partial(Linework.read, path.absolute(), self._state.session.scene.grid)
            self._state.drawing.add(tr("Opening"), read, self._keep)

    def _keep(self, linework: Linework) -> None:
        self._project.add_input(linework.path)
        self._project.store(Overlays(tuple(dict.fromkeys((*self._paths, linework.path)))))
        self._show(linework)
        if self._state.step.current is WorkStep.SCENE:
            self._state.go_to_step(WorkStep.LABEL)
        self._state.edited()

    def _read_again(self, path: Path, progress: Progress) -> Linework | QuadratError:
        try:
            return Linework.read(path, self._state.session.scene.grid, progress)
        except QuadratError as error:
            return error

    def _show_again(self, found: Linework | QuadratError) -> None:
        """A lost overlay is no reason to interrupt the work."""
        if isinstance(found, Linework):
            if found.path in self._paths:
                self._show(found)
        else:
            self._state.announced.emit(tr("An overlay is not shown. {cause}", cause=found), {})

    def _show(self, linework: Linework) -> None:
        path = linework.path
        key, colour = (
            f"overlay {zlib.crc32(os.fsencode(path))}",
            _COLOURS[self._paths.index(path) % len(_COLOURS)],
        )
        take_off(self._layers, self._shown.get(path))
        self._shown[path] = linework_layer(self._layers, key, path.stem, str(path), linework, colour)
        self._layers.offer(self._shown[path])

    def _choose_one_to_remove(self) -> None:
        if len(self._paths) == 1:
            self._remove(self._paths[0])
        else:
            names = [path.name for path in self._paths]
            choices = {
                name if names.count(name) == 1 else str(path): partial(self._remove, path)
                for name, path in zip(names, self._paths, strict=True)
            }
            tell(self._parent, tr("Which overlay is to be removed? Its file stays."), choices)

    def _remove(self, path: Path) -> None:
        self._project.store(Overlays(tuple(other for other in self._paths if other != path)))
        take_off(self._layers, self._shown.pop(path, None))
        self._state.edited()


def linework_layer(
    layers: Layers, key: str, name: str, meaning: str, linework: Linework, colour: str
) -> MapLayer:
    """A layer that draws the lines in this colour, ready to be offered."""
    tiles: TileCache[QImage] = layers.new_cache()
    tiles.set_source(partial(_picture, linework, [0, _CASING.rgba(), QColor(colour).rgba()]))
    return MapLayer(key, name, meaning, 80, partial(_paint, tiles), tiles=tiles)


def take_off(layers: Layers, layer: MapLayer | None) -> None:
    if layer and layer.tiles:
        layer.tiles.set_source(None)
        layers.offer(layer, False)


def _picture(linework: Linework, colours: list[int], key: TileKey) -> QImage:
    return indexed_picture(linework.cased(key.window, key.step), colours)


def _paint(tiles: TileCache[QImage], painter: QPainter, viewport: Viewport, viewer: Hashable) -> None:
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for key, picture, clip in tiles.tiles_for(
        viewer, viewport, 2.0 ** math.floor(-math.log2(viewport.scale))
    ):
        draw_tile(painter, viewport, key, picture, clip)
