"""Encodes the view for the Object tool in the background, so that a click need not wait."""

from PySide6.QtCore import QObject, QTimer, Signal

from quadrat.gui.jobs import JobQueue
from quadrat.gui.map.view import MapView
from quadrat.gui.state.project_state import ProjectState
from quadrat.io.areas import metres_per_pixel
from quadrat.tiles import Window
from quadrat.workflow.objects.clicking import KEPT_FRAMES, ObjectFinder, has_network
from quadrat.workflow.objects.frames import distance, frame_side, frames_over

_SETTLING_MS = 200
"""A view that is still being panned is not worth encoding."""


class ObjectViews(QObject):
    changed = Signal()
    """`is_ready` may have."""

    def __init__(self, state: ProjectState, view: MapView) -> None:
        super().__init__(state)
        self._picture, self._view, self._encoding = state.picture, view, JobQueue(state)
        self._pixel_metres = metres_per_pixel(state.session.scene.grid)
        self._finder: ObjectFinder | None = None
        self._is_wanted = False
        self._settling = QTimer(self, interval=_SETTLING_MS, singleShot=True)
        self._settling.timeout.connect(self._encode_next)
        view.moved.connect(self._follow_view)
        for signal in (state.picture.restyled, state.picture.date_changed, view.image_changed):
            signal.connect(self._follow_picture)

    @property
    def finder(self) -> ObjectFinder:
        """For the picture on show, so the analyst can choose the bands in which an object stands out."""
        if self._finder is None:
            self._finder = ObjectFinder(self._picture.on(self._picture.date).rgba, self._view.viewport.extent)
        return self._finder

    @property
    def side(self) -> int:
        """Of the frames that suit the zoom."""
        viewport = self._view.viewport
        shown = min(viewport.size.width(), viewport.size.height()) / viewport.scale
        return frame_side(shown, self._pixel_metres, viewport.extent)

    @property
    def is_ready(self) -> bool:
        """Whether a click at the pointer would be answered at once."""
        return all(map(self.finder.is_encoded, self._frames(self.side)[:1]))

    def set_wanted(self, wanted: bool) -> None:
        self._is_wanted = wanted and has_network()
        self._encode_next()

    def _follow_view(self) -> None:
        if self._is_wanted:
            self._settling.start()

    def _follow_picture(self) -> None:
        self._finder = None
        self._follow_view()

    def _frames(self, side: int) -> list[Window]:
        """Those of the view, the nearest to the pointer first."""
        viewport, pointer = self._view.viewport, self._view.tool.pointer
        near = viewport.centre if pointer is None else pointer
        position = near.x(), near.y()
        frames = frames_over(viewport.visible, side, viewport.extent)
        return sorted(frames, key=lambda frame: distance(position, frame))

    def _encode_next(self, _encoded: object = None) -> None:
        """One frame at a time, so that the order can follow the pointer."""
        if not self._is_wanted or self._encoding.busy:
            return
        finder, side = self.finder, self.side
        # The wider frames are for objects that a frame cuts.
        wider = self._frames(2 * side) if side < max(self._view.viewport.extent[2:]) else []
        wanted = [*self._frames(side), *wider][: KEPT_FRAMES - 1]
        if missing := [frame for frame in wanted if not finder.is_encoded(frame)]:
            self._encoding.add("", lambda _progress: finder.encoding(missing[0]), self._encode_next)
        self.changed.emit()
