"""The tools that label a region: polygon, brush, object, magic wand and eraser."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import shapely
from PySide6.QtWidgets import QWidget

from quadrat.gui.map.map_panel import MapPanel, MapTool
from quadrat.gui.map.object_tool import ObjectTool, Use
from quadrat.gui.map.tools import BrushTool, PolygonTool, Tool
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.state.step import WorkStep
from quadrat.gui.widgets import GAP, label, number, panel, row, slider
from quadrat.io.exports.outlines import on_image
from quadrat.io.labels.label_set import LabelSet
from quadrat.io.labels.labelled_area import read_labelled_area
from quadrat.labels import ERASED
from quadrat.messages import tr
from quadrat.workflow.session.labelled_area import find_the_rest, label_the_rest
from quadrat.workflow.session.regions import pixels_like, pixels_within


def polygon_hint() -> str:
    return tr("Click the corners; a double click or Enter closes it, and Esc cancels.")


def tool_option(name: str, control: QWidget) -> QWidget:
    """For `MapTool.options`."""
    layout = row(label(name, muted=True), control)
    layout.setContentsMargins(GAP, 0, 0, 0)
    return panel(layout)


class RegionTools:
    def __init__(self, state: ProjectState, map_panel: MapPanel) -> None:
        self._state, self._map_panel, self._scene = state, map_panel, state.session.scene
        size = number(tr("Size of the brush"), 3, 1, 199, suffix=tr(" px"))
        size.setSingleStep(2)
        size.editingFinished.connect(map_panel.view.setFocus)
        self._tolerance = slider(tr("Tolerance of the magic wand"), 30, 2, 100)
        self._tolerance.setFixedWidth(90)
        sizing = tool_option(tr("Size"), size)

        def add(name: str, tool: Tool, hint: str, options: QWidget | None = None) -> None:
            map_panel.add_tool(name, MapTool(tool, WorkStep.LABEL, lambda: self._words(hint), options))

        add("polygon", PolygonTool(self._fill, self._paint_code), polygon_hint())
        add(
            "brush",
            BrushTool(self._fill, size.value, map_panel.paint_colour),
            tr("Drag to paint; drag with the right button to pan. Esc returns to the questions."),
            sizing,
        )
        add(
            "wand",
            Tool(self._fill_similar),
            tr("Click a pixel to label the similar ones around it. Esc returns to the questions."),
            tool_option(tr("Tolerance"), self._tolerance),
        )
        objects = ObjectTool(state, map_panel, self._object_use)
        map_panel.add_tool(
            "object", MapTool(objects, WorkStep.LABEL, lambda: self._words(objects.hint), finds_objects=True)
        )
        completing = (
            tr("Drawing a labelled area"),
            tr("Click around fully outlined ground, then Enter. The rest is “Something else”."),
        )
        area = PolygonTool(lambda shape: self._label_the_rest(lambda: shape))
        map_panel.add_tool("labelled_area", MapTool(area, WorkStep.LABEL, lambda: completing))
        erasing = tr("Erasing labels"), tr("Drag over the labels to remove. Esc returns to the questions.")
        eraser = BrushTool(self._erase, size.value, lambda: "#ffffff")
        map_panel.add_tool("eraser", MapTool(eraser, WorkStep.LABEL, lambda: erasing, sizing))

    def import_labelled_area(self, path: Path) -> None:
        self._state.session.project.add_input(path)
        self._label_the_rest(partial(read_labelled_area, path, self._scene.grid))

    def _label_the_rest(self, area: Callable[[], shapely.Geometry]) -> None:
        state = self._state
        labels = state.session.labels()

        def record(found: LabelSet) -> None:
            label_the_rest(state.session, found)
            state.ask_afresh()
            state.said.emit(tr("Whatever had no label in the area is now “Something else”."))

        state.drawing.add(
            tr("Labelling the region"),
            lambda progress: find_the_rest(self._scene, labels, area(), progress),
            record,
        )

    def _words(self, hint: str) -> tuple[str, str]:
        if self._map_panel.painted_class is None:
            return tr("Choose a class"), tr("Choose the class to draw with, below or by its key.")
        return tr("Drawing {name}", name=self._map_panel.painted_class.name), hint

    def _paint_code(self) -> int | None:
        if self._map_panel.painted_class is None:
            self._state.said.emit(tr("Choose a class to draw with first."))
            return None
        return self._map_panel.painted_class.code

    def _fill(self, shape: shapely.Geometry) -> None:
        if code := self._paint_code():
            outline = on_image(shape, self._scene.grid).wkb
            self._state.label_region(partial(pixels_within, self._scene, shape), code, outline)

    def _object_use(self) -> Use | None:
        if (code := self._paint_code()) is None:
            return None
        return Use(
            partial(pixels_within, self._scene),
            lambda pixels, outline: self._state.record_region(pixels, code, outline.wkb),
        )

    def _fill_similar(self, pixel: int) -> None:
        typical, tolerance = self._state.session.typical.values, self._tolerance.value() / 100
        if code := self._paint_code():
            self._state.label_region(
                lambda _progress: pixels_like(self._scene, pixel, typical, tolerance), code
            )

    def _erase(self, shape: shapely.Geometry) -> None:
        self._state.label_region(lambda progress: pixels_within(self._scene, shape, progress), ERASED)
