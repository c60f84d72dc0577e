"""Map many scenes: a folder of them with one model, and the table of their areas."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QTableView, QWidget

from quadrat.gui.dialogs.batch_choices import BatchChoices, Planner
from quadrat.gui.dialogs.batch_table import BatchTable
from quadrat.gui.dialogs.dialog import tell
from quadrat.gui.dialogs.job_dialog import JobDialog, time_left
from quadrat.gui.jobs import Job
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import button, column, heading, label, note, style_table
from quadrat.legend import MapClass
from quadrat.messages import Message, QuadratError, paragraph, tr
from quadrat.progress import Progress
from quadrat.project.model_file import load_model
from quadrat.workflow.batch.batch import AREAS_FILE, SceneResult
from quadrat.workflow.session.results import Results

_WIDEST_NAME = 300


@dataclass
class _Run:
    """The job's thread fills it in, and the window's looks from time to time."""

    classes: Sequence[MapClass] = ()
    names: Sequence[str] = ()
    results: list[SceneResult] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)

    def work(
        self, planner: Planner, own: Results | None, scheduler: str | None, progress: Progress
    ) -> QuadratError | None:
        """Our error is a result too, to be shown beside the choices that caused it."""
        try:
            with planner(own) as batch:
                self.classes = load_model(batch.model).classes
                self.names = [job.name for job in batch.jobs]
                batch.run(progress, self.results.append, scheduler, self.notes.append)
        except QuadratError as error:
            return error
        return None


class BatchDialog(JobDialog):
    def __init__(self, parent: QWidget, state: ProjectState | None) -> None:
        super().__init__(parent, tr("Map many scenes"), tr("Make the maps"))
        training = state.learner.training if state else None
        self._state = state if state and training and training.model and not state.session.given_map else None
        self.table = BatchTable(self)
        self.choices = BatchChoices(self._state.session if self._state else None)
        self.choices.setFixedWidth(max(380, self.choices.minimumSizeHint().width()))
        self._latest, self._is_closed = _Run(), False
        self.view = QTableView()
        self.view.setAccessibleName(tr("Areas"))
        self.view.setModel(self.table)
        self.view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        style_table(self.view)
        self.caption, self.details, self.status = heading(), note(), label(wrap=True)
        self.details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.bar.setTextVisible(False)
        self.bar.setFixedHeight(6)
        self.folder_button = button(tr("Show the folder"), self._show_folder)
        self.table.modelReset.connect(self._fit_columns)
        self.view.selectionModel().currentRowChanged.connect(self._show_details)
        self.choices.folder.changed.connect(self.refresh)
        results = column(self.caption, self.view, self.details, self.bar, self.status)
        self.present_job(self.choices, results, self.folder_button)
        self.status.setText(
            tr("Each scene gets a map of its name. A second run does only what is missing or stale.")
        )
        self._fit_columns()

    def start(self) -> None:
        try:
            planner = self.choices.planner()
        except QuadratError as error:
            self.show_problem(error)
            return
        self.show_problem("")
        if (state := self._state) and not self.choices.model.path:
            self.status.setText(tr("Training"))
            state.learner.when_trained(lambda result: self._run(planner, Results.of(state.session, result)))
        else:
            self._run(planner, None)

    def reject(self) -> None:
        if self.queue.busy:
            text = tr("Scenes are still being mapped. Stop? The finished maps are kept.")
            tell(self, text, {tr("Stop it"): super().reject})
        else:
            super().reject()

    def done(self, result: int) -> None:
        self._is_closed = True
        super().done(result)

    def _run(self, planner: Planner, own: Results | None) -> None:
        if self._is_closed or self.queue.busy:
            return
        self._latest = _Run()
        self.table.begin((), ())
        self.details.clear()
        scheduler = self.choices.scheduler.text().strip() or None
        self.queue.add(tr("Mapping"), partial(self._latest.work, planner, own, scheduler), self._finish)

    def _finish(self, problem: QuadratError | None) -> None:
        self._take_results()
        if problem:
            self.status.clear()
            self.show_problem(problem)
            return
        failed = [row for row, name in enumerate(self.table.names) if self.table.results[name].problem]
        count = len(self.table.names)
        said = [
            tr(
                "Scenes with a map: {done:,} of {count:,}. This table is {name}, beside the maps.",
                done=count - len(failed),
                count=count,
                name=AREAS_FILE,
            )
        ]
        if failed:
            said.append(tr("Put the failed scenes right and run again: the finished maps are kept."))
            self.view.selectRow(failed[0])
        self.status.setText(paragraph(*said))

    def stop(self) -> None:
        super().stop()
        self._take_results()
        self.status.setText(tr("Stopped. The finished maps are kept, and the next run goes on from there."))

    def _take_results(self) -> None:
        run = self._latest
        results = run.results[len(self.table.results) :]
        if run.names and not self.table.names:
            self.table.begin(run.names, run.classes)
        if results:
            self.table.add(results)
            self._fit_columns()
            self._show_details()

    def _fit_columns(self) -> None:
        self.caption.setText(tr("Mapped hectares") if self.table.in_hectares else tr("Mapped pixels"))
        self.view.resizeColumnsToContents()
        self.view.setColumnWidth(0, min(self.view.columnWidth(0), _WIDEST_NAME))

    def _show_details(self) -> None:
        self.details.setText(self.table.details(self.view.currentIndex().row()))

    def show_progress(self, job: Job) -> None:
        self._take_results()
        count = len(self.table.names)
        said = [tr("Scenes done: {done:,} of {count:,}.", done=len(self.table.results), count=count)]
        said += filter(None, [time_left(job)]) if job.done else map(str, self._latest.notes)
        self.status.setText(paragraph(*said) if count else tr("Looking for scenes…"))

    def refresh(self) -> None:
        super().refresh()
        self.folder_button.setEnabled(self.choices.folder.path is not None)

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self.choices.folder.path)))
