"""The Object tool: a click or a box takes a whole roof, field or pond.

An object is recorded at once, like any drawn region, so nothing is ever pending. The last one stays outlined,
and a correction replaces its undo step.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF, QTransform
from PySide6.QtWidgets import QApplication

from quadrat.gui.map import marks
from quadrat.gui.map.map_panel import MapPanel
from quadrat.gui.map.tools import Tool
from quadrat.gui.map.viewport import Viewport
from quadrat.gui.state.project_state import ProjectState
from quadrat.io.exports.outlines import on_image
from quadrat.messages import tr
from quadrat.progress import Progress
from quadrat.project.history import Step
from quadrat.render.painting import saved
from quadrat.workflow.objects.clicking import ClickedObject, ObjectFinder, has_network
from quadrat.workflow.objects.frames import Position

_TINT = 0.25


class Use(NamedTuple):
    """What becomes of an object: labels, or an edit of the map."""

    ground: Callable[[shapely.Geometry, Progress], Any]
    """From its outline to its pixels, in any form that has a `size`. It runs in the background."""
    record: Callable[[Any, shapely.Geometry], object]
    """Makes one undo step of those pixels."""


@dataclass(frozen=True)
class _Gesture:
    start: Position
    end: Position | None
    """The opposite corner of a box."""
    adds: bool | None
    """Whether it adds to the outlined object or cuts from it. None is a plain click."""
    use: Use
    finder: ObjectFinder
    side: int


class _Taken(NamedTuple):
    found: ClickedObject
    use: Use
    step: Step | None
    path: QPainterPath


class ObjectTool(Tool):
    drag_pans = False

    def __init__(self, state: ProjectState, map_panel: MapPanel, use: Callable[[], Use | None]) -> None:
        """`use` is asked at every click. It returns None, and says why, if no object can be taken yet."""
        super().__init__()
        self._state, self._map_panel, self._views, self._use = state, map_panel, map_panel.object_views, use
        self._dragged: list[QPointF] = []
        self._gestures: deque[_Gesture] = deque()
        self._taken: _Taken | None = None
        self._class_taken: int | None = None
        state.drawing.changed.connect(self._start_next)
        state.changed.connect(map_panel.view.update)

    @property
    def hint(self) -> str:
        if not has_network():
            return _how_to_get_the_network()
        if self._open is not None:
            return tr("Shift+click adds, a right click cuts away, and a click on it tries another outline.")
        if not self._views.is_ready:
            return tr("Studying this view. A click will be answered in a moment.")
        return tr("Click a roof, field or pond, or drag a box around it. The right button pans.")

    def drag(self, position: QPointF) -> None:
        self._dragged = [*self._dragged[:1], position]

    def finish(self, viewport: Viewport) -> None:
        dragged, self._dragged = self._dragged, []
        if not dragged:
            self.cancel()
        elif self._is_box(dragged, viewport):
            self._queue(dragged[0], dragged[-1], None)
        elif viewport.pixel_at(viewport.to_screen(dragged[0])) is not None:
            self._queue(
                dragged[0], None, True if self.modifiers & Qt.KeyboardModifier.ShiftModifier else None
            )

    def right_click(self, point: QPointF, viewport: Viewport) -> None:
        if viewport.pixel_at(point) is not None:
            self._queue(viewport.to_image(point), None, False)

    def cancel(self) -> bool:
        """The object stays recorded, and only stops taking corrections."""
        was_dragging, self._dragged, self._taken = bool(self._dragged), [], None
        self._map_panel.words_changed.emit()
        return was_dragging

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if taken := self._open:
            origin = viewport.to_screen(QPointF())
            to_screen = QTransform(viewport.scale, 0, 0, viewport.scale, origin.x(), origin.y())
            path = to_screen.map(taken.path)
            # Its label or its class would hide the very ground that is being judged.
            with saved(painter):
                painter.setClipPath(path)
                self._map_panel.layers.paint(painter, viewport, "map", imagery=True)
                painter.setOpacity(_TINT)
                painter.fillPath(path, QColor(self._map_panel.paint_colour()))
            marks.paint_shape(painter, path)
        if self._is_box(self._dragged, viewport):
            box = QRectF(*self._dragged)
            corners = [box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()]
            marks.paint_path(painter, viewport, corners)

    @property
    def _open(self) -> _Taken | None:
        """The last object, until another class is chosen or anything else is done or undone."""
        taken, last = self._taken, self._state.session.project.log.last
        return (
            taken
            if taken and taken.step is last and self._class_taken == self._map_panel.paint_class
            else None
        )

    @staticmethod
    def _is_box(dragged: list[QPointF], viewport: Viewport) -> bool:
        """A hand that slips during a click draws no box."""
        if len(dragged) < 2:
            return False
        size = QRectF(*dragged).normalized().size() * viewport.scale
        return min(size.width(), size.height()) >= QApplication.startDragDistance() / 2

    def _queue(self, start: QPointF, end: QPointF | None, adds: bool | None) -> None:
        if not has_network():
            self._state.said.emit(_how_to_get_the_network())
        elif use := self._use():
            corner = None if end is None else (end.x(), end.y())
            views = self._views
            self._gestures.append(
                _Gesture((start.x(), start.y()), corner, adds, use, views.finder, views.side)
            )
            self._start_next()

    def _start_next(self) -> None:
        """What a click means depends on the object before it, so each waits for that one's outline."""
        while self._gestures and not self._state.drawing.busy:
            gesture, taken = self._gestures.popleft(), self._open
            is_on_it = taken and shapely.contains_xy(taken.found.outline, *gesture.start)
            if gesture.adds is False and not is_on_it:
                self._state.said.emit(
                    tr("A right click cuts a part from the outlined object. Click on that part.")
                )
            else:
                corrects = gesture.end is None and (is_on_it or gesture.adds)
                self._take(gesture, taken if corrects else None)

    def _take(self, gesture: _Gesture, before: _Taken | None) -> None:
        state, use, paint_class = self._state, (before or gesture).use, self._map_panel.paint_class
        grid, log = state.session.scene.grid, state.session.project.log

        def find(progress: Progress) -> tuple[ClickedObject, shapely.Geometry, Any] | None:
            if (found := _object_of(gesture, before and before.found, progress)) is None:
                return None
            outline = on_image(found.outline, grid)
            return found, outline, use.ground(outline, progress)

        def record(result: tuple[ClickedObject, shapely.Geometry, Any] | None) -> None:
            if result is None:
                state.said.emit(
                    tr("There is no other outline. Shift+click to add, or right-click to cut away.")
                )
            elif not result[2].size:
                state.said.emit(tr("No object was found there, so nothing was changed."))
            elif before is None or before.step is log.last:
                found, outline, ground = result
                if before:
                    log.undo()
                earlier = log.last
                try:
                    use.record(ground, outline)
                finally:
                    if before and log.last is earlier:
                        log.redo()
                if log.last is not earlier:
                    self._taken, self._class_taken = (
                        _Taken(found, use, log.last, _path_of(outline)),
                        paint_class,
                    )
                self._map_panel.words_changed.emit()

        state.drawing.add(tr("Finding the object"), find, record)


def _object_of(gesture: _Gesture, before: ClickedObject | None, progress: Progress) -> ClickedObject | None:
    finder = gesture.finder
    if gesture.end is not None:
        return finder.within(gesture.start, gesture.end, gesture.side)
    if before is None:
        return finder.at(gesture.start, gesture.side, progress)
    if gesture.adds is None:
        return finder.next_reading(before)
    return finder.corrected(before, gesture.start, gesture.adds)


def _path_of(outline: shapely.Geometry) -> QPainterPath:
    path = QPainterPath()
    for ring in shapely.get_rings(shapely.get_parts(outline)):
        path.addPolygon(QPolygonF([QPointF(*corner) for corner in ring.coords]))
    return path


def _how_to_get_the_network() -> str:
    return tr("This tool needs a pretrained network. To get it, run “quadrat weights” in a terminal.")
