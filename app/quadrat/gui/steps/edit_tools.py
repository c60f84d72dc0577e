"""The tools that edit the map itself: polygon, brush, patch and object."""

from collections.abc import Callable
from functools import partial

import numpy as np
import shapely

from quadrat.edits import EditTool, PixelRuns
from quadrat.gui.actions import Actions
from quadrat.gui.dialogs.dialog import form
from quadrat.gui.map.map_panel import MapPanel, MapTool
from quadrat.gui.map.object_tool import ObjectTool, Use
from quadrat.gui.map.region_tools import polygon_hint
from quadrat.gui.map.tools import BrushTool, PolygonTool, Tool
from quadrat.gui.panels.class_choice import ClassChoice
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.state.step import WorkStep
from quadrat.gui.steps.screen import no_map_yet
from quadrat.gui.widgets import CommandButton, note, number, panel, section
from quadrat.io.exports.outlines import runs_within
from quadrat.legend import NO_CLASS, unclassified_ground
from quadrat.messages import tr
from quadrat.progress import Progress
from quadrat.workflow.session.finishing import edit_map


class EditTools:
    def __init__(self, state: ProjectState, actions: Actions, map_panel: MapPanel) -> None:
        self._state, self._map_panel = state, map_panel
        self.only = ClassChoice(tr("Change"), tr("Anything"))
        self.to = ClassChoice(tr("Into"), tr("Choose…"))
        for each in (self.only, self.to):
            each.activated.connect(lambda _index: map_panel.view.setFocus())
        self.size = size = number(tr("Size of the brush"), 5, 1, 199, suffix=tr(" px"))
        size.setSingleStep(2)
        size.editingFinished.connect(map_panel.view.setFocus)
        self._fields = form(self.only, self.to, size)
        about = tr(
            "An edit changes the map and nothing else: the model does not learn from it, and it stays when "
            "the model is trained again. The report counts the edits."
        )
        done = CommandButton(actions["escape"], tr("Done editing"))
        self.panel = panel(section(tr("Edit by hand"), self._fields, note(about), done))

        def add(name: str, tool: Tool, hint: str) -> None:
            map_panel.add_tool(name, MapTool(tool, WorkStep.FINISH, lambda: self._words(hint)))

        polygon = PolygonTool(partial(self._edit_within, EditTool.POLYGON), self._is_ready)
        brush = BrushTool(
            partial(self._edit_within, EditTool.BRUSH),
            size.value,
            map_panel.paint_colour,
        )
        add("edit_polygon", polygon, polygon_hint())
        add("edit_brush", brush, tr("Drag to paint; drag with the right button to pan."))
        add("edit_patch", Tool(self._edit_patch), tr("Click a patch of one class to change all of it."))
        objects = ObjectTool(state, map_panel, self._object_use)
        map_panel.add_tool(
            "edit_object",
            MapTool(objects, WorkStep.FINISH, lambda: self._words(objects.hint), finds_objects=True),
        )
        self.to.activated.connect(lambda _index: map_panel.set_paint_class(self.to.code or NO_CLASS))

    def refresh(self) -> None:
        session, tool = self._state.session, self._map_panel.tool_name
        unclassified = [unclassified_ground()] if session.settings.decision.floor else []
        self.only.show_classes([*session.classes, *unclassified], self.only.code)
        self.to.show_classes(session.classes, self._map_panel.paint_class)
        self._fields.setRowVisible(self.only, tool != "edit_patch")
        self._fields.setRowVisible(self.size, tool == "edit_brush")
        self._map_panel.view.update()

    @property
    def _obstacle(self) -> str:
        if self._state.learner.live_map is None:
            return no_map_yet()
        if self._map_panel.painted_class is None:
            return tr("Choose the class that the ground should be: click it in the list, or press its key.")
        if self._map_panel.tool_name != "edit_patch" and self.only.code == self._map_panel.painted_class.code:
            return tr("The class to change and the class that it becomes are the same. Choose another.")
        return ""

    def _words(self, hint: str) -> tuple[str, str]:
        return tr("Editing the map"), self._obstacle or hint

    def _is_ready(self) -> bool:
        if obstacle := self._obstacle:
            self._state.said.emit(obstacle)
        return not obstacle

    def _edit_within(self, tool: EditTool, shape: shapely.Geometry) -> None:
        if self._is_ready():
            self._edit(tool, partial(runs_within, shape, self._state.session.scene.grid), self.only.code)

    def _object_use(self) -> Use | None:
        state, to, only = self._state, self._map_panel.painted_class, self.only.code
        if not (self._is_ready() and to):
            return None

        def record(ground: PixelRuns, _outline: shapely.Geometry) -> None:
            edit_map(state.session, EditTool.OBJECT, ground, to.code, only)
            state.edited()

        return Use(lambda outline, progress: runs_within(outline, state.session.scene.grid, progress), record)

    def _edit_patch(self, pixel: int) -> None:
        if not (
            self._is_ready()
            and (shown := self._state.learner.live_map)
            and (to := self._map_panel.painted_class)
        ):
            return

        def find(progress: Progress) -> PixelRuns | None:
            # An edit that changed nothing would still pin its ground, and be reported.
            is_so = shown.codes_at(np.array([pixel]))[0] == to.code
            return None if is_so else shown.patch_at(pixel, progress)

        self._edit(EditTool.PATCH, find, None)

    def _edit(self, tool: EditTool, find: Callable[[Progress], PixelRuns | None], only: int | None) -> None:
        state, to = self._state, self._map_panel.painted_class
        assert to is not None

        def record(ground: PixelRuns | None) -> None:
            if ground is None:
                state.said.emit(tr("That patch is {name} already.", name=to.name))
            elif not ground.size:
                state.said.emit(tr("No pixel there has data, so nothing was changed."))
            else:
                edit_map(state.session, tool, ground, to.code, only)
                state.edited()

        state.drawing.add(tr("Editing the map"), find, record)
