"""The Finish step: changes to the map that need no more labels."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from quadrat.accuracy.kinds import AccuracyKind
from quadrat.features.cleanup import MAX_MAJORITY_SIZE, MAX_MINIMUM_PIXELS, Cleanup
from quadrat.gui.dialogs.dialog import form
from quadrat.gui.drawer import Page
from quadrat.gui.map.overlays import VectorOverlays
from quadrat.gui.panels.decision import DecisionPanel
from quadrat.gui.panels.edit_list import EditList
from quadrat.gui.panels.insight import InsightPanel
from quadrat.gui.panels.objects import ObjectPanel
from quadrat.gui.state.areas import area_text
from quadrat.gui.state.step import WorkStep
from quadrat.gui.steps.edit_tools import EditTools
from quadrat.gui.steps.screen import Parts, StepScreen, no_map_yet
from quadrat.gui.strip import Glance, Readout
from quadrat.gui.widgets import TIGHT, choice, column, heading, note, number, panel, tooltip
from quadrat.io.areas import pixel_size
from quadrat.messages import paragraph, tr
from quadrat.workflow.maps.live_parcel_map import LiveParcelMap
from quadrat.workflow.reporting.report_tables import headline, overall_text


class FinishStep(StepScreen):
    tools = ("pick", "edit_polygon", "edit_brush", "edit_object", "edit_patch")

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        cleanup = self.session.settings.cleanup
        sizes = [(tr("Off"), 0), *((f"{size} × {size}", size) for size in range(3, MAX_MAJORITY_SIZE + 1, 2))]
        self.majority = choice(tr("Majority filter"), sizes, cleanup.majority_size)
        self.minimum = number(
            tr("Minimum mapping unit"),
            cleanup.minimum_pixels,
            1,
            MAX_MINIMUM_PIXELS,
            lowest_means=tr("Off"),
            suffix=tr(" px"),
        )
        self.majority.setToolTip(tooltip(tr("Each pixel takes the commonest class around it.")))
        self._patches = note()
        state, map_panel = parts.state, parts.map_panel
        self.editing = EditTools(state, parts.actions, map_panel)
        self.decision = DecisionPanel(state, map_panel.layers)
        self._overlays = VectorOverlays(parts.widget, state, parts.actions, map_panel.layers)
        self._cleanup = panel(
            column(heading(tr("Clean-up")), form(self.majority, self.minimum), self._patches, spacing=TIGHT)
        )
        self.objects = ObjectPanel(state, map_panel.layers)
        self.objects.counted.connect(state.changed)
        self._form = self.form(
            tr("Finish the map"), self.editing.panel, self.objects, self.decision, self._cleanup
        )
        map_panel.tool_changed.connect(self._follow_tool)
        self._pages = (
            Page(tr("Edits"), "pencil-outline", self.own(EditList(state, map_panel))),
            Page(tr("What matters"), "chart-bar", self.own(InsightPanel(state))),
            parts.accuracy,
        )
        self._onward = self.onward("validate_step", tr("Go on to Validate"))
        self.majority.currentIndexChanged.connect(self._clean_up)
        self.minimum.valueChanged.connect(self._clean_up)
        parts.actions.bind(cleanup=self._show_cleanup)

    def side(self) -> Sequence[QWidget]:
        return self._form, self.parts.class_list, self._onward

    def glance(self) -> Glance:
        if self.state.learner.live_map is None:
            return Glance(no_map_yet())
        count, accuracy = len(self.session.edits), self.state.learner.accuracy
        readings = [Readout(f"{count:,}", tr("edit") if count == 1 else tr("edits"))]
        if found := self.objects.found:
            readings.insert(0, Readout(f"{found.count:,}", tr("objects"), paragraph(*found.summary)))
        # Cross-validation is blind to all finishing.
        if accuracy and accuracy.kind is AccuracyKind.REFERENCE:
            readings.append(Readout(overall_text(accuracy), tr("agreement"), headline(accuracy)))
        if self.session.sample:
            return Glance(tr("The sample is drawn, so the report will say if the map changes now."), readings)
        return Glance(
            tr("Mend what is still wrong with Polygon, Brush, Object or Patch. Then go on to Validate."),
            readings,
        )

    def pages(self) -> Sequence[Page]:
        return self._pages

    def start(self) -> None:
        self._overlays.restore()

    def refresh(self) -> None:
        self._follow_tool()
        sides, pixels, notes = pixel_size(self.session.scene.grid), self.minimum.value(), []
        if sides and pixels > 1:
            area = area_text(pixels * sides[0] * sides[1] / 10_000)
            notes.append(tr("Patches under {area} are merged.", area=area))
        if self.session.settings.cleanup.halo:
            notes.append(tr("The areas here are from before clean-up."))
        self._patches.setText(paragraph(*notes))
        self._patches.setVisible(bool(notes))

    def _follow_tool(self) -> None:
        is_editing = self.parts.map_panel.is_painting
        self.editing.refresh()
        self.editing.panel.setVisible(is_editing)
        self.decision.setVisible(not is_editing and self.session.given_map is None)
        self._cleanup.setVisible(not (is_editing or isinstance(self.state.learner.live_map, LiveParcelMap)))
        self.objects.setVisible(self.session.scene.is_one_image and not is_editing)

    def _show_cleanup(self) -> None:
        self.parts.map_panel.use_tool("pick")
        self.state.go_to_step(WorkStep.FINISH)
        self.majority.setFocus()

    def _clean_up(self) -> None:
        cleanup = Cleanup(
            self.majority.currentData(), self.minimum.value() if self.minimum.value() > 1 else 0
        )
        self.state.set_settings(replace(self.session.settings, cleanup=cleanup))
