"""The Validate step: a random sample, answered blind, and the estimates that it gives."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QWidget

from quadrat.gui.dialogs.reference_source import SourceQuestion
from quadrat.gui.drawer import Page
from quadrat.gui.figure_view import TextTable
from quadrat.gui.flows.validate_flow import ValidateFlow
from quadrat.gui.panels.accuracy import EstimatesPanel
from quadrat.gui.steps.screen import Parts, StepScreen, no_map_yet
from quadrat.gui.strip import Glance, Readout
from quadrat.gui.widgets import (
    TIGHT,
    CommandButton,
    check_box,
    column,
    facts,
    heading,
    label,
    note,
    panel,
    row,
    section,
    styled,
    tooltip,
)
from quadrat.legend import NO_CLASS
from quadrat.messages import Message, paragraph, tr
from quadrat.workflow.reporting.assessment import Accuracy
from quadrat.workflow.reporting.report_tables import area_table, estimate_text, overall_text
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
        actions, self._review = parts.actions, parts.answering.review
        self._which = note()
        self._open_map, self._close_map = (
            CommandButton(actions["open_map"]),
            CommandButton(actions["close_map"]),
        )
        self._before = self.form(
            tr("Validate the map"),
            label(
                tr("Only a random sample, answered blind, gives an accuracy that holds for the whole map."),
                wrap=True,
            ),
            facts(
                {
                    "1": tr("Quadrat freezes the map, and draws whole parcels at random from each class.")
                    if self.session.scene.parcels
                    else tr("Quadrat freezes the map, and draws pixels at random from each class."),
                    "2": tr("You name them with the map hidden, or send them to the field."),
                    "3": tr("You get the accuracy and each class's area, with 95% intervals."),
                }
            ),
            self._obstacle,
            section(tr("Another map"), self._which, self._open_map, self._close_map),
        )
        self.result, self._kind, self.status = heading(scale=_RESULT_SIZE), note(), label(wrap=True)
        self.areas = TextTable(tr("Areas"))
        self.areas.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._about_areas, self.source = heading(), SourceQuestion(parts.state)
        self._after = self.form(
            tr("Validation is complete"),
            column(self.result, self._kind, spacing=TIGHT),
            self.source,
            column(self._about_areas, self.areas, spacing=TIGHT),
            self.status,
            note(tr("Click a cell of the matrix to see its pixels, and to correct a slip.")),
            note(tr("For a narrower interval, enlarge the sample. The answers that you gave stay.")),
        )
        self._design = self.onward("design_sample")
        self._onward = self.onward("export_step", tr("Go on to Export"))
        self.unsure = self.own(check_box(tr("Unsure: this is my best guess (.)")))
        self.unsure.setToolTip(
            tooltip(tr("A best guess keeps the interval narrower than “can't tell” does."))
        )
        self.unsure.clicked.connect(actions["unsure"].trigger)
        self._reviewing = self.own(
            panel(
                column(
                    note(tr("If you slipped, choose the right class. The report counts corrections.")),
                    row(CommandButton(actions["review_previous"]), CommandButton(actions["review_next"])),
                )
            )
        )
        self.estimates.view.cell_clicked.connect(self._review_cell)
        self.state.question.moved.connect(self._show_unsure)
        actions.bind(lambda: self.state.step.is_blind, unsure=self._toggle_unsure)
        actions.bind(
            lambda: self._review.pixel is not None and len(self._review.pixels) > 1,
            review_previous=partial(self._review_neighbour, -1),
            review_next=partial(self._review_neighbour, 1),
        )

    def side(self) -> Sequence[QWidget]:
        parts = self.parts
        if self.session.sample is None:
            return self._before, self._design
        if self.state.step.is_blind:
            return *parts.asking[:-1], self.unsure, parts.asking[-1]
        if self._review.pixel is not None:
            return parts.question, parts.class_list, self._reviewing
        return self._after, self._onward

    def glance(self) -> Glance:
        if self.session.sample is None:
            return Glance(self._why_not() or tr("When the map has settled, design the sample."))
        answers, size = list(validating.answers(self.session).values()), len(self.session.validation_pixels)
        readings = [
            Readout(f"{len(answers):,} / {size:,}", tr("answered")),
            Readout(f"{answers.count(NO_CLASS):,}", tr("can't tell")),
        ]
        if unsure := len(validating.unsure_pixels(self.session)):
            readings.append(Readout(f"{unsure:,}", tr("unsure")))
        if self.state.step.is_blind:
            return Glance(tr("The estimates stay hidden until you finish, or go back to Label."), readings)
        return Glance(tr("Read the estimates, then go on to Export for the report."), readings)

    def pages(self) -> Sequence[Page]:
        return (self._page,) if self.session.sample and not self.state.step.is_blind else ()

    def wanted_page(self) -> Page | None:
        return next(iter(self.pages()), None)

    def refresh(self) -> None:
        self._obstacle.setText(self._why_not())
        self._obstacle.setVisible(bool(self._why_not()))
        given = self.session.given_map
        self._which.setText(
            tr("The map to validate is {name}, which was made elsewhere.", name=given.name)
            if given
            else tr("Any class map of this ground can be validated over this imagery, on any grid.")
        )
        self._open_map.setVisible(given is None)
        self._close_map.setVisible(given is not None)
        accuracy = None if self.state.step.is_blind else self.state.learner.validated
        self.result.setText(overall_text(accuracy) if accuracy else "…")
        self._kind.setText(
            tr("Agreement with an interpreter of the same image, with its 95% interval")
            if accuracy and accuracy.is_agreement
            else tr("Overall accuracy, with its 95% interval")
        )
        if accuracy and accuracy.parcels:
            by_count = tr(
                "This is by area. By count it is {accuracy}.",
                accuracy=estimate_text(accuracy.parcels.by_count),
            )
            self._kind.setText(f"{self._kind.text()}\n{by_count}")
        self.source.ask_about(accuracy)
        self.status.setText(paragraph(*_caveats(accuracy)) if accuracy else "")
        self.status.setVisible(bool(self.status.text()))
        self._show_areas(accuracy)

    def accept(self) -> None:
        if self.session.sample is None:
            self.parts.actions["design_sample"].trigger()
        else:
            self.parts.answering.accept()

    def _show_areas(self, accuracy: Accuracy | None) -> None:
        for each in (self._about_areas, self.areas):
            each.setVisible(accuracy is not None)
        if accuracy:
            headings, rows, colours = area_table(accuracy, self.session.classes)
            self._about_areas.setText(headings[2])
            self.areas.show_rows(
                [headings[0], tr("Estimate"), headings[3]], [(each[0], *each[2:4]) for each in rows], colours
            )
            header = self.areas.horizontalHeader()
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            self.areas.setFixedHeight(header.sizeHint().height() + self.areas.verticalHeader().length() + 4)

    def _toggle_unsure(self) -> None:
        self.state.question.is_unsure = not self.state.question.is_unsure
        self._show_unsure()

    def _show_unsure(self) -> None:
        for each in (self.unsure, self.parts.actions["unsure"]):
            each.setChecked(self.state.question.is_unsure)

    def _review_cell(self, mapped: int, true: int) -> None:
        if (first := self._review.show_cell(mapped, true)) is None:
            self.state.pick(None)
        else:
            self.parts.map_panel.show_pixel(first)
            self.estimates.outline((mapped, true))

    def _review_neighbour(self, offset: int) -> None:
        self.parts.map_panel.show_pixel(self._review.neighbour(offset))

    def _why_not(self) -> str:
        if self.session.scene.is_table:
            return tr(
                "A file of spectra has no areas to validate. Import a second file as its reference set."
            )
        return "" if self.state.learner.live_map else no_map_yet()


def _caveats(accuracy: Accuracy) -> list[Message]:
    is_partial = accuracy.sampling and accuracy.sampling.extent_changed
    return [accuracy.explanation, *accuracy.remarks] if is_partial else list(accuracy.remarks)
