"""The map with its tools: what is painted on it, and what the mouse does there."""

from functools import partial

import numpy as np
import shapely
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from quadrat.gui.actions import Actions
from quadrat.gui.dialogs.go_to import GoToDialog
from quadrat.gui.map import marks
from quadrat.gui.map.layers import Layers, ViewLayer
from quadrat.gui.map.overview import Overview
from quadrat.gui.map.tools import BrushTool, PolygonTool, Tool
from quadrat.gui.map.view import MapView
from quadrat.gui.map.viewport import Viewport
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import STRETCH, action_button, column, label, number, row, slider
from quadrat.io.areas import metres_per_pixel
from quadrat.labels import ERASED
from quadrat.messages import tr
from quadrat.workflow.session.regions import pixels_like, pixels_within

_PAINTING_TOOLS = ("polygon", "brush", "wand", "eraser")
_SWIPE_STEPS = 1000


class MapPanel(QWidget):
    tool_changed = Signal()
    area_drawn = Signal(object)
    """The corners, as (column, row)."""

    def __init__(self, state: ProjectState, actions: Actions) -> None:
        super().__init__()
        self._state, self._actions = state, actions
        self._scene = state.session.scene
        self._metres_per_pixel = metres_per_pixel(self._scene.grid)
        self.layers = Layers(self)
        self.view = MapView(self._scene.grid.window, self._paint)
        self._overview = Overview(self.view, self.layers)
        self.tool_name = "pick"
        self.paint_class: int | None = None
        self._size = number(tr("Size of the brush"), 3, 1, 199, suffix=tr(" px"))
        self._size.setSingleStep(2)
        self._tolerance = slider(tr("Tolerance of the magic wand"), 30, 2, 100)
        self._tolerance.setFixedWidth(120)
        self._option_name = label(muted=True)
        self._swipe = slider(tr("Swipe"), _SWIPE_STEPS // 2, 0, _SWIPE_STEPS)
        self._tools = self._make_tools()
        tools = [action_button(actions[name], text=False) for name in ("pick", *_PAINTING_TOOLS)]
        viewing = ("peek", "swipe", "go_to", "zoom_out", "zoom_in", "fit")
        strip = row(*tools, self._option_name, self._size, self._tolerance, STRETCH, margin=2)
        for name in viewing:
            strip.addWidget(action_button(actions[name], text=False))
        strip.setSpacing(3)
        layout = column(strip, self.view, self._swipe)
        layout.setSpacing(0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._bind()
        for name in ("peek", "swipe"):
            actions[name].setChecked(False)
        self._swipe.hide()
        self.use_tool("pick")

    @property
    def is_painting(self) -> bool:
        return self.tool_name != "pick"

    def class_at(self, pixel: int) -> tuple[int, int] | None:
        """The map's code and confidence, where they may be shown."""
        return (
            None
            if self._state.step.is_blind
            else self.layers.class_at(*divmod(pixel, self._scene.grid.width))
        )

    def use_tool(self, name: str) -> None:
        self.tool_name = name
        self._actions[name].setChecked(True)
        self.view.set_tool(self._tools[name])
        self._size.setVisible(name in ("brush", "eraser"))
        self._tolerance.setVisible(name == "wand")
        self._option_name.setText(
            {"brush": tr("Size"), "eraser": tr("Size"), "wand": tr("Tolerance")}.get(name, "")
        )
        self.view.setFocus()
        self.tool_changed.emit()

    def set_paint_class(self, code: int) -> None:
        self.paint_class = code
        self.tool_changed.emit()

    def finish_shape(self) -> bool:
        """Whether a drawing tool took the Enter key."""
        self.view.tool.finish(self.view.viewport)
        self.view.update()
        return self.is_painting

    def tool_words(self) -> tuple[str, str]:
        corners = tr("Click the corners; a double click or Enter closes it, and Esc cancels.")
        if self.tool_name == "area":
            return tr("Area of interest"), corners
        if self.tool_name == "eraser":
            return tr("Erasing labels"), tr("Drag over the labels to remove. Esc returns to the questions.")
        entry = self._state.session.class_of(self.paint_class or 0)
        if entry is None:
            return tr("Choose a class"), tr("Choose the class to draw with, below or by its key.")
        hints = {
            "polygon": corners,
            "brush": tr("Drag to paint; drag with the right button to pan. Esc returns to the questions."),
            "wand": tr("Click a pixel to label the similar ones around it. Esc returns to the questions."),
        }
        return tr("Drawing {name}", name=entry.name), hints[self.tool_name]

    def _make_tools(self) -> dict[str, Tool]:
        def ink() -> str:
            entry = self._state.session.class_of(self.paint_class or 0)
            return entry.colour if entry else "#808080"

        return {
            "pick": Tool(self._state.pick),
            "polygon": PolygonTool(self._fill, self._paint_code),
            "brush": BrushTool(self._fill, self._size.value, ink),
            "wand": Tool(self._fill_similar),
            "eraser": BrushTool(self._erase, self._size.value, lambda: "#ffffff"),
            "area": PolygonTool(lambda shape: self.area_drawn.emit(tuple(shape.exterior.coords[:-1]))),
        }

    def _bind(self) -> None:
        state, actions, view = self._state, self._actions, self.view
        actions.bind(
            lambda: not state.step.is_blind,
            **{name: partial(self.use_tool, name) for name in self._tools},
            peek=view.update,
            swipe=self._toggle_swipe,
        )
        actions.bind(
            zoom_in=lambda: view.zoom(2),
            zoom_out=lambda: view.zoom(-2),
            fit=view.fit,
            actual_size=lambda: view.zoom_to(1),
            go_to=lambda: GoToDialog(self, self._scene.grid, self._go_to),
            escape=self._escape,
        )
        for signal in (
            self.layers.changed,
            state.question.highlighted,
            self._swipe.valueChanged,
            actions["peek"].toggled,
        ):
            signal.connect(self._redraw)
        state.changed.connect(self._follow_project)
        state.learner.map_changed.connect(self._follow_map)
        state.question.moved.connect(self._follow_focus)
        view.nudged.connect(self._nudge)

    def _redraw(self) -> None:
        self.view.update()

    def _follow_project(self) -> None:
        if self._state.step.is_blind and self.is_painting:
            self.use_tool("pick")
        self.layers.set_classes(self._state.session.classes)

    def _follow_map(self) -> None:
        self.layers.set_map(self._state.learner.live_map)
        if (result := self._state.rounds.result) and result.novelty:
            self.layers.set_novelty(result.novelty, self._scene)

    def _follow_focus(self) -> None:
        state = self._state
        if state.question.focus is not None and state.question.picked is None and not self.is_painting:
            self.view.go_to(state.question.focus)

    def show_pixel(self, pixel: int, with_region: bool = False) -> None:
        if self.is_painting:
            self.use_tool("pick")
        self._state.pick(pixel, with_region)
        self.view.go_to(pixel)

    def _go_to(self, pixel: int) -> None:
        self.show_pixel(pixel)
        self.view.centre_on(self.view.viewport.centre_of(pixel))

    def _nudge(self, across: int, down: int) -> None:
        grid, focus, centre = self._scene.grid, self._state.question.focus, self.view.viewport.centre
        row_number, column_number = (
            (int(centre.y()), int(centre.x())) if focus is None else divmod(focus, grid.width)
        )
        row_number = min(max(row_number + down, 0), grid.height - 1)
        self.show_pixel(row_number * grid.width + min(max(column_number + across, 0), grid.width - 1))

    def _escape(self) -> None:
        state = self._state
        if self.view.tool.cancel():
            self.view.update()
            return
        self.use_tool("pick")
        state.question.highlight(np.empty(0, np.int64))
        state.pick(None)
        self._follow_focus()

    def _toggle_swipe(self) -> None:
        self._swipe.setVisible(self._actions["swipe"].isChecked())
        self.view.update()

    def _paint_code(self) -> int | None:
        if self._state.session.class_of(self.paint_class or 0) is None:
            self._state.said.emit(tr("Choose a class to draw with first."))
            return None
        return self.paint_class

    def _fill(self, shape: shapely.Geometry) -> None:
        if code := self._paint_code():
            self._state.label_region(lambda progress: pixels_within(self._scene, shape, progress), code)

    def _fill_similar(self, pixel: int) -> None:
        typical, tolerance = self._state.session.typical.values, self._tolerance.value() / 100
        if code := self._paint_code():
            self._state.label_region(
                lambda _progress: pixels_like(self._scene, pixel, typical, tolerance), code
            )

    def _erase(self, shape: shapely.Geometry) -> None:
        self._state.label_region(lambda progress: pixels_within(self._scene, shape, progress), ERASED)

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        state, session = self._state, self._state.session
        painter.fillRect(self.view.rect(), self.palette().base())
        self.layers.paint_imagery(painter, viewport, "map")
        is_bare = state.step.is_blind or self._actions["peek"].isChecked()
        if not is_bare:
            self._paint_classes(painter, viewport)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not is_bare:
            if self.layers.shown[ViewLayer.LABELS]:
                painter.setOpacity(self.layers.opacity[ViewLayer.LABELS])
                marks.paint_labels(painter, viewport, session.labels(), session.classes)
                painter.setOpacity(1)
            marks.paint_highlights(painter, viewport, state.question.highlights)
            if state.question.picked is not None:
                marks.paint_highlights(painter, viewport, state.question.region)
            marks.paint_rings(
                painter,
                viewport,
                [pixel for pixel in state.question.waiting if pixel != state.question.focus],
            )
        if outline := self._scene.spec.area_outline:
            marks.paint_path(painter, viewport, [QPointF(*corner) for corner in outline])
        if state.question.focus is not None:
            marks.paint_focus(painter, viewport, state.question.focus)
        marks.paint_scale_bar(painter, viewport, self._metres_per_pixel)

    def _paint_classes(self, painter: QPainter, viewport: Viewport) -> None:
        edge = self.view.width() * self._swipe.value() // _SWIPE_STEPS if self._swipe.isVisible() else 0
        painter.setClipRect(self.view.rect().adjusted(edge, 0, 0, 0))
        self.layers.paint_map(painter, viewport, "map")
        painter.setClipping(False)
        if edge:
            painter.fillRect(edge - 1, 0, 2, self.view.height(), Qt.GlobalColor.white)
