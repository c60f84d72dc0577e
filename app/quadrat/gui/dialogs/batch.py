"""Map many scenes: a folder of them with one model, and the table of their areas."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialogButtonBox, QProgressBar, QTableView, QWidget

from quadrat.gui.dialogs.batch_choices import BatchChoices, Planner
from quadrat.gui.dialogs.batch_table import BatchTable
from quadrat.gui.dialogs.dialog import Dialog, tell
from quadrat.gui.jobs import JobQueue
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import APART, button, column, heading, label, note, row, style_table
from quadrat.legend import MapClass
from quadrat.messages import Message, QuadratError, paragraph, tr
from quadrat.progress import Progress
from quadrat.project.model_file import load_model
from quadrat.workflow.batch.batch import AREAS_FILE, SceneResult
from quadrat.workflow.session.results import Results

_WIDTH = 1240
_POLL_MS = 200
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


class BatchDialog(Dialog):
    """It changes nothing in the project, and needs none."""

    def __init__(self, parent: QWidget, state: ProjectState | None) -> None:
        super().__init__(parent, tr("Map many scenes"))
        training = state.learner.training if state else None
        self._state = state if state and training and training.model and not state.session.given_map else None
        self.queue, self.table = JobQueue(self), BatchTable(self)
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
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.bar.setAccessibleName(tr("Progress"))
        self.bar.setFixedHeight(6)
        self.start_button = button(tr("Make the maps"), self.start)
        self.stop_button = button(tr("Stop"), self._stop)
        self.folder_button = button(tr("Show the folder"), self._show_folder)
        for each in (self.start_button, self.stop_button, self.folder_button):
            self.buttons.addButton(each, QDialogButtonBox.ButtonRole.ActionRole)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._show_progress)
        self.table.modelReset.connect(self._fit_columns)
        self.view.selectionModel().currentRowChanged.connect(self._show_details)
        for signal in (self.queue.changed, self.choices.folder.changed):
            signal.connect(self._refresh)
        results = column(self.caption, self.view, self.details, self.bar, self.status)
        self.present(row(self.choices, results, spacing=APART), confirm_text=None, width=_WIDTH)
        self.start_button.setDefault(True)
        self.status.setText(
            tr("Each scene gets a map of its name. A second run does only what is missing or stale.")
        )
        self._fit_columns()
        self._refresh()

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
        self.queue.close()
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

    def _stop(self) -> None:
        self.queue.cancel()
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

    def _show_progress(self) -> None:
        self._take_results()
        job, count = self.queue.jobs[0], len(self.table.names)
        self.bar.setValue(round(1000 * job.done))
        said = [tr("Scenes done: {done:,} of {count:,}.", done=len(self.table.results), count=count)]
        if not job.done:
            said += map(str, self._latest.notes)
        elif (seconds := job.seconds_left) is not None:
            said.append(
                tr("About {seconds:,.0f} s left.", seconds=seconds)
                if seconds < 90
                else tr("About {minutes:,.0f} min left.", minutes=seconds / 60)
            )
        self.status.setText(paragraph(*said) if count else tr("Looking for scenes…"))

    def _refresh(self) -> None:
        busy = self.queue.busy
        self.choices.setEnabled(not busy)
        self.start_button.setEnabled(not busy)
        self.stop_button.setEnabled(busy)
        self.folder_button.setEnabled(self.choices.folder.path is not None)
        self.bar.setVisible(busy)
        if busy:
            self._timer.start()
            self._show_progress()
        else:
            self._timer.stop()

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self.choices.folder.path)))
