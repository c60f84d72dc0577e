"""The Export step: what will be written, and what accuracy it can claim."""

from collections.abc import Sequence

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from quadrat.gui.dialogs.dialog import form
from quadrat.gui.dialogs.reference_source import SourceQuestion
from quadrat.gui.flows.export_flow import ExportFlow
from quadrat.gui.flows.handover_flow import HandoverFlow
from quadrat.gui.steps.screen import Parts, StepScreen, no_map_yet
from quadrat.gui.strip import Glance
from quadrat.gui.widgets import check_box, label, line_edit, note, row, section
from quadrat.legend import NO_CLASS
from quadrat.messages import paragraph, tr
from quadrat.project.documents import ReportDetails
from quadrat.workflow.maps.live_parcel_map import LiveParcelMap
from quadrat.workflow.reporting.report_tables import headline
from quadrat.workflow.session import validating
from quadrat.workflow.session.products import Products


class ExportStep(StepScreen):
    tools = ("pick",)

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self.flow = ExportFlow(parts.widget, parts.state, parts.actions)
        self.handover = HandoverFlow(parts.widget, parts.state, parts.actions)
        self.claim, self.source = label(wrap=True), SourceQuestion(parts.state)
        details = self.session.project.document(ReportDetails)
        self.title = line_edit(tr("Title"), details.title, hint=self.session.project.title)
        self.author = line_edit(tr("Author"), details.author)
        self.notes = QPlainTextEdit(details.notes, tabChangesFocus=True)
        self.notes.setAccessibleName(tr("Notes"))
        self.notes.setPlaceholderText(tr("For the reader: the purpose, the sources, what the classes mean"))
        self.notes.setFixedHeight(5 * self.notes.fontMetrics().lineSpacing())
        self.probabilities = check_box(tr("Also write each class's probability"), details.probabilities)
        for field in (self.title, self.author, self.notes):
            field.textChanged.connect(self._keep_details)
        self.probabilities.toggled.connect(self._keep_details)
        contents = tr(
            "The map and its confidence for a GIS, the report as PDF and HTML, areas and accuracies as CSV, "
            "and your labels, edits and model."
        )
        self._products = note()
        singles = row(
            self.buttons("export_map", "export_labels", "export_model"),
            self.buttons("export_probabilities", "export_matrix", "export_libsvm"),
        )
        self._form = self.form(
            tr("Export"),
            section(tr("The report"), form(self.title, self.author, self.notes)),
            section(tr("What the report can claim"), self.claim, self.source),
            section(tr("From the map"), row(self.buttons("export_objects"), self.buttons("export_zones"))),
            section(tr("The folder"), note(contents), self._products, self.probabilities),
            section(tr("One file at a time"), singles),
            section(tr("With a colleague"), row(self.buttons("pack"), self.buttons("merge"))),
            self.buttons("apply_model", "batch"),
        )
        self._export = self.onward("export")
        parts.actions["export_step"].triggered.connect(parts.map_panel.view.fit)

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
        self.source.ask_about(learner.validated or learner.accuracy)
        self.probabilities.setVisible(self.session.given_map is None)
        products, extras = Products.of(self.session.project), []
        if target := self.session.class_of(products.objects.code or NO_CLASS):
            extras.append(tr("Also the objects of {name}.", name=target.name))
        if isinstance(learner.live_map, LiveParcelMap):
            extras.append(tr("Also your parcels with their classes, as a layer and as a table."))
        if products.zones.path:
            extras.append(tr("Also the table for the zones of {name}.", name=products.zones.path.name))
        self._products.setText(paragraph(*extras))
        self._products.setVisible(bool(extras))

    def start(self) -> None:
        self.handover.report_missing_files()

    def accept(self) -> None:
        self.parts.actions["export"].trigger()

    def _keep_details(self) -> None:
        texts = self.title.text(), self.author.text(), self.notes.toPlainText()
        title, author, notes = (text.strip() for text in texts)
        self.session.project.store(ReportDetails(title, author, notes, self.probabilities.isChecked()))
