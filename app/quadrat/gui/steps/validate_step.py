"""The Validate step: a random sample, answered blind, and the estimates that it gives."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from quadrat.gui.drawer import Page
from quadrat.gui.flows.validate_flow import ValidateFlow
from quadrat.gui.panels.accuracy import EstimatesPanel
from quadrat.gui.steps.screen import Parts, StepScreen, no_map_yet
from quadrat.gui.strip import Glance, Reading
from quadrat.gui.widgets import TIGHT, column, facts, heading, label, note, styled
from quadrat.legend import NO_CLASS
from quadrat.messages import paragraph, tr
from quadrat.workflow.reporting.report_tables import overall_text
from quadrat.workflow.session import validating

_RESULT_SIZE = 2.2


class ValidateStep(StepScreen):
    tools = ("enlarge_sample", "send_sample", "read_sample", "new_sample")

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._flow = ValidateFlow(parts.widget, parts.state, parts.actions)
        self.estimates = self.own(EstimatesPanel(parts.state))
        self._page = Page(tr("Estimates"), "table-check", self.estimates)
        self._obstacle = styled(label(wrap=True), "problem")
        self._before = self.form(
            tr("Validate the map"),
            label(
                tr("Only a random sample, answered blind, gives an accuracy that holds for the whole map."),
                wrap=True,
            ),
            facts(
                {
                    "1": tr("Quadrat freezes the map, and draws pixels at random from each class."),
                    "2": tr("You name them with the map hidden, or send them to the field."),
                    "3": tr("You get the accuracy and each class's area, with 95% intervals."),
                }
            ),
            self._obstacle,
        )
        self.result, self._kind, self.status = heading(scale=_RESULT_SIZE), note(), label(wrap=True)
        self._after = self.form(
            tr("Validation is complete"),
            column(self.result, self._kind, spacing=TIGHT),
            self.status,
            note(tr("For a narrower interval, enlarge the sample. The answers that you gave stay.")),
        )
        self._design = self.onward("design_sample")
        self._onward = self.onward("export_step", tr("Go on to Export"))

    def side(self) -> Sequence[QWidget]:
        if self.session.sample is None:
            return self._before, self._design
        return self.parts.asking if self.state.step.is_blind else (self._after, self._onward)

    def glance(self) -> Glance:
        if self.session.sample is None:
            return Glance(self._why_not() or tr("When the map has settled, design the sample."))
        answers, size = list(validating.answers(self.session).values()), len(self.session.validation_pixels)
        readings = [
            Reading(f"{len(answers):,} / {size:,}", tr("answered")),
            Reading(f"{answers.count(NO_CLASS):,}", tr("can't tell")),
        ]
        if self.state.step.is_blind:
            return Glance(tr("The estimates stay hidden until you finish, or go back to Label."), readings)
        return Glance(tr("Read the estimates, then go on to Export for the report."), readings)

    def pages(self) -> Sequence[Page]:
        return (self._page,) if self.session.sample and not self.state.step.is_blind else ()

    def wanted_page(self) -> Page | None:
        return next(iter(self.pages()), None)

    def refresh(self) -> None:
        self._obstacle.setText(self._why_not())
        accuracy = None if self.state.step.is_blind else self.state.learner.validated
        self.result.setText(overall_text(accuracy) if accuracy else "…")
        self._kind.setText(tr("Overall accuracy, with its 95% interval"))
        self.status.setText(paragraph(accuracy.explanation, *accuracy.remarks) if accuracy else "")

    def accept(self) -> None:
        if self.session.sample is None:
            self.parts.actions["design_sample"].trigger()
        else:
            self.parts.answering.accept()

    def _why_not(self) -> str:
        if self.session.scene.is_table:
            return tr(
                "A file of spectra has no areas to validate. Import a second file as its reference set."
            )
        return "" if self.state.learner.live_map else no_map_yet()
