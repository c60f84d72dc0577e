"""A from-to map of two class maps, its table, and the way on to validating it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from quadrat.gui.dialogs.dialog import Dialog, choose_output, form
from quadrat.gui.dialogs.file_field import FileField
from quadrat.gui.dialogs.zero_question import ask_about_zero
from quadrat.gui.figure_view import TextTable
from quadrat.gui.job_bar import JobBar
from quadrat.gui.jobs import JobQueue
from quadrat.gui.state.areas import area_text
from quadrat.gui.widgets import button, label, note
from quadrat.io.backgrounds import ZeroInDoubt
from quadrat.messages import QuadratError, paragraph, tr
from quadrat.progress import Progress
from quadrat.workflow.change import Change, write_change

_HEIGHT = 500


class ChangeDialog(Dialog):
    """It changes nothing in the project, and needs none."""

    def __init__(self, parent: QWidget, validate: Callable[[Path], object]) -> None:
        super().__init__(parent, tr("Change between two maps"))
        self._validate, self._change = validate, Change(Path(), Path(), (), ())
        self.before = FileField(tr("Before"), tr("The earlier class map"))
        self.after = FileField(tr("After"), tr("The later one, on any grid"))
        self.table, self.summary = TextTable(tr("Transitions")), label(wrap=True)
        self.table.setMinimumHeight(100)
        self.queue, progress = JobQueue(self), JobBar()
        progress.watch([self.queue])
        self.finished.connect(self.queue.close)
        self.make_button = button(tr("Make the from-to map…"), self._choose_output)
        self.validate_button = button(tr("Validate it…"), self._go_on)
        for each in (self.make_button, self.validate_button):
            self.buttons.addButton(each, QDialogButtonBox.ButtonRole.ActionRole)
        about = tr(
            "Each pixel of a from-to map says which class it had and which it has. Classes are paired by "
            "name. To map change directly, open the images of both dates together instead."
        )
        fields = form(self.before, self.after)
        self.present(note(about), fields, self.table, self.summary, progress, confirm_text=None, width=660)
        self.make_button.setDefault(True)
        self.resize(self.width(), max(self.height(), _HEIGHT))
        for signal in (self.before.changed, self.after.changed):
            signal.connect(self._forget)
        self.queue.changed.connect(self._refresh)
        self._forget()

    def _refresh(self) -> None:
        self.make_button.setEnabled(bool(self.before.path and self.after.path) and not self.queue.busy)
        self.validate_button.setEnabled(bool(self._change.transitions) and not self.queue.busy)

    def _forget(self) -> None:
        self.queue.cancel()
        self._show(Change(Path(), Path(), (), ()))

    def _choose_output(self) -> None:
        kinds = [tr("GeoTIFF (*.tif)"), tr("ENVI classification (*.img)")]
        choose_output(self, tr("Save the from-to map as"), "change.tif", kinds, self._make)

    def _make(self, path: Path, zero_is_class: bool | None = None) -> None:
        before, after = self.before.path, self.after.path
        assert before and after

        def write(progress: Progress) -> Change | QuadratError:
            try:
                return write_change(before, after, path, progress=progress, zero_is_class=zero_is_class)
            except QuadratError as error:
                return error

        def then(found: Change | QuadratError) -> None:
            if isinstance(found, ZeroInDoubt):
                ask_about_zero(self, found, partial(self._make, path))
            else:
                self._show(found)

        self.queue.add(tr("Comparing the maps"), write, then)

    def _show(self, change: Change | QuadratError) -> None:
        self.show_problem(change if isinstance(change, QuadratError) else "")
        if isinstance(change, QuadratError):
            return
        self._change = change
        changes_first = sorted(change.transitions, key=lambda each: (each.before == each.after, -each.pixels))
        self.table.show_rows(
            [tr("From"), tr("To"), tr("Pixels"), tr("Area")],
            [
                [old, new, f"{pixels:,}", "" if hectares is None else area_text(hectares)]
                for old, new, pixels, hectares, _ in changes_first
            ],
        )
        self.summary.setText(_summary(change) if change.transitions else "")
        self._refresh()

    def _go_on(self) -> None:
        path, validate = self._change.grouped or self._change.path, self._validate
        self.reject()
        validate(path)


def _summary(change: Change) -> str:
    return paragraph(
        tr("The maps differ on {share:.1%} of the ground.", share=change.changed_share),
        tr("That includes the errors of both. Validate this map for areas with intervals."),
        *change.notes,
        tr("Wrote {path} and {table}.", path=change.path.name, table=change.table.name),
    )
