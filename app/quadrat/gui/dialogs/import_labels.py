"""Importing labels or a reference set: what the file holds, and which of its classes is which."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QGroupBox, QHeaderView, QWidget

from quadrat.gui.dialogs.dialog import Dialog, form
from quadrat.gui.dialogs.zero_question import zero_question
from quadrat.gui.figure_view import TextTable
from quadrat.gui.jobs import JobQueue
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import button, check_box, choice, label, line_edit, swatch
from quadrat.io.backgrounds import AsLabels, ZeroInDoubt
from quadrat.io.labels.label_set import LabelOptions, LabelSet, PictureNeeded, SpectraDiffer
from quadrat.labels import Role
from quadrat.messages import QuadratError, paragraph, tr
from quadrat.progress import Progress
from quadrat.scene.label_reading import class_fields
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.class_matching import adopt_classes, match_classes
from quadrat.workflow.label_files import read_label_files


class ImportDialog(Dialog):
    limit_chosen = Signal(object)
    """The file is a mask or an area instead: the image's spec with it."""

    def __init__(self, parent: QWidget, state: ProjectState, path: Path, role: Role) -> None:
        super().__init__(parent, tr("Import {name}", name=path.name))
        self._state, self._path = state, path
        self.found: LabelSet | None = None
        self.queue = JobQueue(self)
        self.finished.connect(self.queue.close)
        roles = [
            (tr("Labels to learn from"), Role.TRAINING),
            (tr("A reference set to score against"), Role.REFERENCE),
        ]
        self.role = choice(tr("Use as"), roles, role)
        self.field = choice(tr("Class field"), [(tr("Automatic"), None)])
        self._table, self._summary = TextTable(tr("Classes in the file")), label(wrap=True)
        self._table.setMinimumHeight(150)
        self.pairing: list[QComboBox] = []
        automatic = tr("As the file says")
        self._zero = choice(
            tr("In a raster, 0 is"), [(automatic, None), (tr("A class"), True), (tr("Background"), False)]
        )
        self._crs = line_edit(tr("Coordinate system"), hint=automatic)
        self._layer = line_edit(tr("Layer or array"), hint=tr("The only one"))
        self._encoding = line_edit(tr("Text encoding"), hint=tr("Automatic"))
        self._date = line_edit(tr("Samples of the date"), hint=tr("The image's; or 2021-06-14, or any"))
        self._one_class = line_edit(tr("Every shape is"), hint=automatic)
        self._trust = check_box(tr("Use the positions although the spectra differ"))
        # The question stands in the dialog, since a raster of 0 and 1 may as well be meant as a mask.
        self._zero_answers = QDialogButtonBox(centerButtons=True)
        for text, is_class in ((tr("Background"), False), (tr("A class"), True)):
            self._zero_answers.addButton(
                button(text, partial(self._read_zero_as, is_class)), QDialogButtonBox.ButtonRole.ActionRole
            )
        advanced = QGroupBox(tr("Advanced"))
        advanced.setLayout(
            form(self._one_class, self._zero, self._crs, self._layer, self._date, self._encoding)
        )
        self.picture = choice(tr("Labelled picture"), [(tr("Automatic"), None)])
        self._form = form(self.role, self.field, self.picture)
        self.present(
            self._form,
            self._table,
            self._summary,
            self._zero_answers,
            advanced,
            self._trust,
            confirm_text=tr("Import"),
            width=560,
        )
        self._trust.hide()
        self._zero_answers.hide()
        self._form.setRowVisible(self.picture, False)
        spec = state.session.scene.spec
        for text, limited in (
            (tr("Use as a mask"), replace(spec, masks=(*spec.masks, path))),
            (tr("Use as the area of interest"), replace(spec, area_file=path, area_outline=())),
        ):
            if not state.session.scene.is_table and path.suffix.lower() not in (
                ".txt",
                ".csv",
                ".xml",
            ):
                self.buttons.addButton(
                    button(text, partial(self._limit, limited)), QDialogButtonBox.ButtonRole.ResetRole
                )
        self._options: LabelOptions | None = None
        for signal in (
            self.role.activated,
            self.field.activated,
            self.picture.activated,
            self._zero.activated,
            self._trust.toggled,
        ):
            signal.connect(self._read)
        for edit in (self._one_class, self._crs, self._layer, self._date, self._encoding):
            edit.editingFinished.connect(self._read)
        self.role.activated.connect(self._show_pairing)
        self._read()

    def _limit(self, spec: SceneSpec) -> None:
        self.reject()
        self.limit_chosen.emit(spec)

    def _read(self) -> None:
        layer = self._layer.text().strip() or self.picture.currentData()
        is_reference = self.role.currentData() == Role.REFERENCE
        options = LabelOptions(
            field=self.field.currentData(),
            encoding=self._encoding.text().strip() or None,
            zero_is_class=self._zero.currentData(),
            crs=self._crs.text().strip() or None,
            layer=layer,
            variable=layer,
            trust_positions=self._trust.isChecked(),
            label_date=self._date.text().strip() or None,
            one_class=" ".join(self._one_class.text().split()) or None,
            background=AsLabels(self._zero_share_of_labels() if is_reference else 0),
        )
        if options == self._options:
            return
        self._options, self.found = options, None
        self.confirm_button.setEnabled(False)
        self._summary.setText(tr("Reading…"))
        path, scene = self._path, self._state.session.scene

        def read(progress: Progress) -> tuple[list[str], LabelSet | QuadratError]:
            fields = []
            try:
                fields = class_fields(path, options)
                return fields, read_label_files([path], scene, options, progress)[0]
            except QuadratError as error:
                return fields, error

        self.queue.replace("", read, self._show)

    def _show(self, result: tuple[list[str], LabelSet | QuadratError]) -> None:
        fields, found = result
        for name in fields:
            if self.field.findData(name) < 0:
                self.field.addItem(name, name)
        self._form.setRowVisible(self.field, self.field.count() > 1)
        if isinstance(found, PictureNeeded) and self.picture.count() == 1:
            for name in found.choices:
                self.picture.addItem(name, name)
            self._form.setRowVisible(self.picture, True)
        self.found = None if isinstance(found, QuadratError) else found
        self._trust.setVisible(isinstance(found, SpectraDiffer) or self._trust.isChecked())
        self._summary.setText(paragraph(*self.found.summary()) if self.found else "")
        self._show_pairing()
        self.confirm_button.setEnabled(self.found is not None)
        self._zero_answers.setVisible(isinstance(found, ZeroInDoubt))
        if isinstance(found, ZeroInDoubt):
            self._summary.setText(zero_question(found))
        self.show_problem("" if self.found or isinstance(found, ZeroInDoubt) else found)

    def _read_zero_as(self, is_class: bool) -> None:
        self._zero.setCurrentIndex(self._zero.findData(is_class))
        self._read()

    def _zero_share_of_labels(self) -> float:
        """The share of the project's labels that a class 0 has. A reference's 0 then means that class."""
        session = self._state.session
        counts = session.label_counts
        zeros = sum(counts[entry.code] for entry in session.classes if entry.name == "0")
        return float(zeros / max(counts.sum(), 1))

    def _show_pairing(self) -> None:
        classes, incoming = self._state.session.classes, self.found.classes if self.found else ()
        counts = self.found.counts if self.found else {}
        adopted, codes = adopt_classes(
            classes,
            incoming,
            match_classes(classes, incoming) if self.role.currentData() == Role.REFERENCE else None,
        )
        colours = {entry.code: entry.colour for entry in adopted}
        self._table.show_rows(
            [tr("Class in the file"), tr("Pixels"), tr("Becomes")],
            [[entry.name, f"{counts[entry.name]:,}", ""] for entry in incoming],
            [colours[code] for code in codes.tolist()],
        )
        self._table.horizontalHeader().setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
        self.pairing = []
        for position, (entry, code) in enumerate(zip(incoming, codes.tolist(), strict=True)):
            box = choice(
                entry.name, [(tr("A new class"), None), *((own.name, own.code) for own in classes)], code
            )
            for place, own in enumerate(classes, 1):
                box.setItemIcon(place, swatch(own.colour))
            self._table.setCellWidget(position, 2, box)
            self.pairing.append(box)

    def confirm(self) -> None:
        self._read()
        if self.found is None:
            raise QuadratError("The file is still being read. Try again in a moment.")
        state, role = self._state, Role(self.role.currentData())
        state.session.import_labels(self._path, self.found, role, [box.currentData() for box in self.pairing])
        if role is Role.TRAINING:
            state.ask_afresh()
        else:
            state.edited()
        state.said.emit(str(self.found.summary()[0]))
