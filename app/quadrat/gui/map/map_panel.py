"""The map: what is painted on it, and which tool has the mouse. The steps bring the layers and tools."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from quadrat.gui.actions import Actions
from quadrat.gui.dialogs.go_to import GoToDialog
from quadrat.gui.map import marks
from quadrat.gui.map.class_layers import ClassLayers
from quadrat.gui.map.image_switcher import add_image_switcher
from quadrat.gui.map.imagery import ImageryView
from quadrat.gui.map.layers import Layers
from quadrat.gui.map.object_views import ObjectViews
from quadrat.gui.map.overview import Overview
from quadrat.gui.map.parcel_marks import framing, paint_parcel
from quadrat.gui.map.shadows import ShadowLift
from quadrat.gui.map.spans import Spans
from quadrat.gui.map.tools import Tool
from quadrat.gui.map.view import MapView
from quadrat.gui.map.viewport import Viewport
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.state.step import WorkStep
from quadrat.gui.theme import colours
from quadrat.gui.widgets import action_button, column, framed, slider
from quadrat.io.areas import metres_per_pixel
from quadrat.io.collection_grid import CollectionGrid
from quadrat.legend import NO_CLASS, MapClass
from quadrat.messages import tr

_SWIPE_STEPS = 1000


@dataclass(frozen=True)
class MapTool:
    tool: Tool
    step: WorkStep | None = None
    """Its key leads to this step, and leaving the step puts it down. None is every step."""
    words: Callable[[], tuple[str, str]] = lambda: ("", "")
    """A title, and how to use it."""
    options: QWidget | None = None
    """Shown in the tool bar while the tool is in use."""
    finds_objects: bool = False
    """The view is encoded for the object network while the tool is in use."""


class MapPanel(QWidget):
    tool_changed = Signal()
    words_changed = Signal()
    """Those of the tool in use."""

    def __init__(self, state: ProjectState, actions: Actions) -> None:
        super().__init__()
        self._state, self._actions = state, actions
        self._scene = state.session.scene
        self._metres_per_pixel = cache(lambda image: metres_per_pixel(self._scene.grid.image_grid(image)))
        self._question_span = 2 * Spans.suiting(self._scene).setting
        self.layers = Layers(self)
        self.imagery, self.class_layers = ImageryView(self.layers), ClassLayers(self.layers, state)
        self._shadows = ShadowLift(self.layers, state)
        self.view = MapView(self._scene.grid, self._paint)
        self.object_views = ObjectViews(state, self.view)
        self._overview = Overview(self.view, self.layers)
        zoom = (action_button(actions[name], text=False) for name in ("zoom_in", "zoom_out", "fit"))
        self.view.float_over(framed("floating", column(*zoom, margin=1, spacing=0)), Qt.Corner.TopLeftCorner)
        if isinstance(self._scene.grid, CollectionGrid):
            add_image_switcher(self.view, self._scene.grid, actions)
        self.tools: dict[str, MapTool] = {}
        self.tool_name = "pick"
        self.paint_class: int | None = None
        self._swipe = slider(tr("Swipe"), _SWIPE_STEPS // 2, 0, _SWIPE_STEPS)
        layout = column(self.view, self._swipe, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._bind()
        for name in ("peek", "swipe", "outlines"):
            actions[name].setChecked(False)
        self._swipe.hide()
        self.add_tool("pick", MapTool(Tool(state.pick)))
        self.use_tool("pick")

    @property
    def is_painting(self) -> bool:
        return self.tool_name != "pick"

    @property
    def tool(self) -> MapTool:
        return self.tools[self.tool_name]

    @property
    def notice(self) -> str:
        """What the map says of itself, along its top."""
        if self.is_painting and not self._state.step.takes_answers:
            return self.tool.words()[1]
        if (given := self._state.session.given_map) and self._state.step.current is WorkStep.LABEL:
            return tr("This is {name}, which was made elsewhere. Labels do not change it.", name=given.name)
        return "" if self._is_bare else self.class_layers.caveat(self.view.viewport)

    def class_at(self, pixel: int) -> tuple[int, int] | None:
        """The map's code and confidence, where they may be shown."""
        if self._state.step.hides_map:
            return None
        return self.class_layers.class_at(*divmod(pixel, self._scene.grid.width))

    def add_tool(self, name: str, tool: MapTool) -> None:
        """`name` is that of its action."""
        self.tools[name] = tool
        self._actions.bind(lambda: not self._state.step.is_blind, **{name: partial(self.use_tool, name)})

    def use_tool(self, name: str) -> None:
        if (step := self.tools[name].step) not in (None, self._state.step.current):
            self._state.go_to_step(step)
        self.tool_name = name
        self._actions[name].setChecked(True)
        self.view.set_tool(self.tool.tool)
        self.object_views.set_wanted(self.tool.finds_objects)
        self.view.setFocus()
        self.tool_changed.emit()

    @property
    def painted_class(self) -> MapClass | None:
        return self._state.session.class_of(self.paint_class or NO_CLASS)

    def paint_colour(self) -> str:
        return painted.colour if (painted := self.painted_class) else "#808080"

    def set_paint_class(self, code: int) -> None:
        self.paint_class = code
        self.tool_changed.emit()

    def finish_shape(self) -> bool:
        """Whether a drawing tool took the Enter key."""
        was_painting = self.is_painting
        self.view.tool.finish(self.view.viewport)
        self.view.update()
        return was_painting

    def show_pixel(self, pixel: int, with_region: bool = False) -> None:
        if self.is_painting:
            self.use_tool("pick")
        self._state.pick(pixel, with_region)
        self.view.go_to(pixel)

    @property
    def _is_bare(self) -> bool:
        return self._state.step.hides_map or self._actions["peek"].isChecked()

    def _bind(self) -> None:
        state, actions, view = self._state, self._actions, self.view
        actions.bind(
            lambda: not state.step.hides_map,
            peek=view.update,
            swipe=self._show_swipe,
            outlines=lambda: self.class_layers.set_outlined(actions["outlines"].isChecked()),
        )
        self.object_views.changed.connect(self.words_changed)
        actions.bind(
            zoom_in=lambda: view.zoom(2),
            zoom_out=lambda: view.zoom(-2),
            fit=view.fit,
            actual_size=lambda: view.zoom_to(1),
            go_to=lambda: GoToDialog(self, self._scene.grid.image_grid(view.image), self._go_to),
            escape=self._escape,
        )
        for signal in (
            self.layers.changed,
            self.words_changed,
            state.question.highlighted,
            self._swipe.valueChanged,
            actions["peek"].toggled,
        ):
            signal.connect(self._redraw)
        state.step_changed.connect(self._follow_step)
        state.changed.connect(self._redraw)
        state.question.moved.connect(self._follow_focus)
        view.nudged.connect(self._nudge)

    def _redraw(self) -> None:
        self.view.update()

    def _follow_step(self) -> None:
        step = self._state.step
        if self.is_painting and (step.is_blind or self.tool.step not in (None, step.current)):
            self.use_tool("pick")
        self._show_swipe()

    def _follow_focus(self) -> None:
        state = self._state
        if state.question.focus is not None and state.question.picked is None and not self.is_painting:
            self.view.follow(*framing(self._scene, state.question.focus, self._question_span))

    def _go_to(self, own_pixel: int) -> None:
        """The pixel counts in the image on show."""
        frame = self.view.viewport.extent
        row, column = divmod(own_pixel, frame.width)
        pixel = (frame.row + row) * self._scene.grid.width + column
        self.show_pixel(pixel)
        self.view.centre_on(self.view.viewport.centre_of(pixel))

    def _nudge(self, across: int, down: int) -> None:
        viewport, focus = self.view.viewport, self._state.question.focus
        frame, row, column = viewport.extent, int(viewport.centre.y()), int(viewport.centre.x())
        if focus is not None and viewport.is_in_image(focus):
            row, column = divmod(focus, viewport.grid.width)
        row = min(max(row + down, frame.row), frame.row + frame.height - 1)
        self.show_pixel(row * viewport.grid.width + min(max(column + across, 0), frame.width - 1))

    def _escape(self) -> None:
        state = self._state
        if self.view.tool.cancel():
            self.view.update()
            return
        self.use_tool("pick")
        state.question.highlight(np.empty(0, np.int64))
        state.pick(None)
        self._follow_focus()

    def _show_swipe(self) -> None:
        self._swipe.setVisible(self._actions["swipe"].isChecked() and not self._state.step.hides_map)
        self.view.update()

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        question = self._state.question
        painter.fillRect(self.view.rect(), QColor(colours().canvas))
        self.layers.paint(painter, viewport, "map", imagery=True)
        if not self._is_bare:
            self._paint_over_imagery(painter, viewport)
        elif self._state.step.current is WorkStep.SCENE:
            # Here the analyst checks that the parcels fit the image.
            for layer in self.layers.stack:
                if layer.key == "parcels" and layer.shown:
                    layer.paint(painter, viewport, "map")
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not self._is_bare:
            marks.paint_highlights(painter, viewport, question.highlights)
            if question.picked is not None:
                marks.paint_highlights(painter, viewport, question.region)
            marks.paint_rings(
                painter,
                viewport,
                [
                    pixel
                    for pixel in question.waiting
                    if pixel != question.focus and viewport.is_in_image(pixel)
                ],
            )
        if outline := self._scene.spec.area_outline:
            marks.paint_path(painter, viewport, [QPointF(*corner) for corner in outline])
        if (
            question.focus is not None
            and viewport.is_in_image(question.focus)
            and not paint_parcel(painter, viewport, self._scene, question.focus, 2.4)
        ):
            marks.paint_focus(painter, viewport, question.focus)
        marks.paint_scale_bar(painter, viewport, self._metres_per_pixel(self.view.image))
        if notice := self.notice:
            marks.paint_notice(painter, viewport, notice)

    def _paint_over_imagery(self, painter: QPainter, viewport: Viewport) -> None:
        edge = self.view.width() * self._swipe.value() // _SWIPE_STEPS if self._swipe.isVisible() else 0
        painter.setClipRect(self.view.rect().adjusted(edge, 0, 0, 0))
        self.layers.paint(painter, viewport, "map", imagery=False)
        painter.setClipping(False)
        if edge:
            painter.fillRect(edge - 1, 0, 2, self.view.height(), Qt.GlobalColor.white)
