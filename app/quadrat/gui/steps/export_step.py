"""The Export step: what will be written, and what accuracy it can claim."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from quadrat.gui.flows.export_flow import ExportFlow
from quadrat.gui.steps.screen import Parts, StepScreen, no_map_yet
from quadrat.gui.strip import Glance
from quadrat.gui.widgets import facts, label, section
from quadrat.messages import paragraph, tr
from quadrat.render import delivery
from quadrat.workflow.reporting.report_tables import headline
from quadrat.workflow.session import validating


class ExportStep(StepScreen):
    tools = ("pick",)

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self.flow = ExportFlow(parts.widget, parts.state, parts.actions)
        self.claim = label(wrap=True)
        contents = {
            delivery.MAP: tr("The classes, for a GIS"),
            delivery.CONFIDENCE: tr("How sure the model is"),
            delivery.PDF: tr("Map, accuracy and methods"),
            delivery.LABELS: tr("Your labels"),
            delivery.MODEL: tr("To map other images with"),
        }
        self._form = self.form(
            tr("Export"),
            section(tr("What the report can claim"), self.claim),
            section(tr("The folder's main files"), facts(contents)),
            section(
                tr("One file at a time"),
                self.buttons(
                    "export_map",
                    "export_labels",
                    "export_matrix",
                    "export_model",
                    "export_libsvm",
                    "apply_model",
                    "batch",
                ),
            ),
        )
        self._export = self.onward("export")

    def side(self) -> Sequence[QWidget]:
        return self._form, self._export

    def glance(self) -> Glance:
        if self.state.learner.live_map is None:
            return Glance(no_map_yet())
        return Glance(tr("Export writes the map that you see. Choose a folder for it."))

    def refresh(self) -> None:
        learner = self.state.learner
        if learner.live_map is None:
            claim = no_map_yet()
        elif learner.validated:
            claim = headline(learner.validated)
        elif self.session.sample and validating.answers(self.session):
            claim = tr("The map has changed since it was validated. Choose Validate for its estimates.")
        else:
            warning = tr("The map is not validated, so no figure holds for all of it.")
            claim = paragraph(warning, headline(learner.accuracy)) if learner.accuracy else warning
        self.claim.setText(claim)

    def accept(self) -> None:
        self.parts.actions["export"].trigger()
