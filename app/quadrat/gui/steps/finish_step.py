"""The Finish step: changes to the map that need no more labels."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from quadrat.features.cleanup import MAX_MAJORITY_SIZE, MAX_MINIMUM_PIXELS, Cleanup
from quadrat.gui.dialogs.dialog import form
from quadrat.gui.drawer import Page
from quadrat.gui.panels.progress_panel import progress_figures
from quadrat.gui.state.step import WorkStep
from quadrat.gui.steps.screen import Parts, StepScreen, no_map_yet
from quadrat.gui.strip import Glance
from quadrat.gui.widgets import choice, note, number, section
from quadrat.io.areas import pixel_size
from quadrat.messages import tr


class FinishStep(StepScreen):
    tools = ("pick",)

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
        self._patches = note()
        self._form = self.form(
            tr("Finish the map"),
            section(
                tr("Clean-up"),
                note(tr("The map shows the result as you choose. On a large scene, zoom to 1:1 to see it.")),
                form(self.majority, self.minimum),
                self._patches,
            ),
            section(
                tr("The legend"),
                note(
                    tr(
                        "Right-click a class below to rename, recolour or merge it, "
                        "or to leave it out of the map."
                    )
                ),
            ),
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
        advice = tr("Smooth away the speckle if the job allows it. Then go on to Validate.")
        return Glance(advice, progress_figures(self.state)[:2])

    def pages(self) -> Sequence[Page]:
        return (self.parts.accuracy,)

    def refresh(self) -> None:
        sides, pixels = pixel_size(self.session.scene.grid), self.minimum.value()
        if sides and pixels > 1:
            hectares = pixels * sides[0] * sides[1] / 10_000
            self._patches.setText(tr("Patches under {hectares:,.3g} ha are merged.", hectares=hectares))
        else:
            self._patches.clear()

    def _show_cleanup(self) -> None:
        self.state.go_to_step(WorkStep.FINISH)
        self.majority.setFocus()

    def _clean_up(self) -> None:
        cleanup = Cleanup(
            self.majority.currentData(), self.minimum.value() if self.minimum.value() > 1 else 0
        )
        self.state.set_settings(replace(self.session.settings, cleanup=cleanup))
