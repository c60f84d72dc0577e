"""Map many scenes: a folder of them with one model, and the table of their areas."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtCore import QModelIndex, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QTableView, QWidget

from quadrat.gui.dialogs.batch_choices import BatchChoices, Planner
from quadrat.gui.dialogs.batch_table import BatchTable
from quadrat.gui.dialogs.dialog import tell
from quadrat.gui.dialogs.job_dialog import JobDialog, time_left
from quadrat.gui.figure_view import FigureView
from quadrat.gui.jobs import Job, JobQueue
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import (
    STRETCH,
    button,
    column,
    heading,
    label,
    note,
    panel,
    row,
    style_table,
    tooltip,
)
from quadrat.io.class_map import ClassMap
from quadrat.legend import MapClass
from quadrat.messages import Message, QuadratError, paragraph, tr
from quadrat.progress import Progress
from quadrat.project.model_file import load_model
from quadrat.render.map_figure import MapFigure
from quadrat.workflow.batch.batch import AREAS_FILE, Batch, SceneResult, ranked
from quadrat.workflow.batch.jobs import SceneJob, open_scene_of
from quadrat.workflow.batch.spot_check import spot_check_of
from quadrat.workflow.session.results import Results

_WIDEST_NAME, _DETAILS_WIDTH = 300, 230
_HEIGHT, _PICTURE_HEIGHT, _PICTURE_SIDE = 700, 200, 900


@dataclass
class _Run:
    """The job's thread fills it in, and the window's looks from time to time."""

    classes: Sequence[MapClass] = ()
    batch: Batch | None = None
    results: list[SceneResult] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)

    def work(
        self, planner: Planner, own: Results | None, scheduler: str | None, progress: Progress
    ) -> QuadratError | None:
        """Our error is a result too, to be shown beside the choices that caused it."""
        try:
            with planner(own) as batch:
                self.classes = load_model(batch.model).classes
                self.batch = batch
                batch.run(progress, self.results.append, scheduler, self.notes.append)
        except QuadratError as error:
            return error
        return None


class BatchDialog(JobDialog):
    joining = Signal(object, object)
    """The jobs whose scenes are to join the project, and the choices with which to redo the batch."""
    checking = Signal(object, object, object)
    """A spot check is wanted: the classes, the mapped scenes' jobs by rank, and the selected one if any."""

    def __init__(self, parent: QWidget, state: ProjectState | None) -> None:
        super().__init__(parent, tr("Map many scenes"), tr("Make the maps"))
        training = state.learner.training if state else None
        self._state = state if state and training and training.model and not state.session.given_map else None
        self.table = BatchTable(self)
        self.choices = BatchChoices(self._state.session if self._state else None)
        self.choices.setFixedWidth(max(380, self.choices.minimumSizeHint().width()))
        self._latest, self._is_closed, self._is_own_model = _Run(), False, False
        self.view = QTableView()
        self.view.setAccessibleName(tr("Areas"))
        self.view.setModel(self.table)
        self.view.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.DescendingOrder)
        self.view.setSortingEnabled(True)
        self.view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        style_table(self.view)
        self.caption, self.details, self.status = heading(), note(), label(wrap=True)
        self.details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.bar.setTextVisible(False)
        self.bar.setFixedHeight(6)
        self.folder_button = button(tr("Show the folder"), self._show_folder)
        self.picture, self._drawing = FigureView(tr("The map")), JobQueue(self)
        self.picture.setMinimumHeight(_PICTURE_HEIGHT)
        self.check_button = button(tr("Spot check…"), self._choose_check)
        self.join_button = button(tr("Add it to the project"), self._join)
        self.join_button.setToolTip(
            tooltip(tr("The next questions are about this scene. Then redo the maps."))
        )
        self.table.modelReset.connect(self._fit_columns)
        self.view.selectionModel().currentRowChanged.connect(self._show_scene)
        self.table.modelReset.connect(self._show_scene)
        self.choices.folder.changed.connect(self.refresh)
        beside = panel(column(self.details, STRETCH, self.check_button, self.join_button))
        beside.setFixedWidth(_DETAILS_WIDTH)
        results = column(self.caption, self.view, row(self.picture, beside), self.bar, self.status)
        results.setStretch(1, 2)
        results.setStretch(2, 3)
        self.present_job(self.choices, results, self.folder_button, _HEIGHT)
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
        self._drawing.close()
        super().done(result)

    def _run(self, planner: Planner, own: Results | None) -> None:
        if self._is_closed or self.queue.busy:
            return
        self._latest, self._is_own_model = _Run(), own is not None
        self.table.begin((), ())
        self._show_scene()
        scheduler = self.choices.scheduler.text().strip() or None
        self.queue.add(tr("Mapping"), partial(self._latest.work, planner, own, scheduler), self._finish)

    def _finish(self, problem: QuadratError | None) -> None:
        self._take_results()
        if problem:
            self.status.clear()
            self.show_problem(problem)
            return
        failed = [result for result in self.table.results.values() if result.problem]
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
        self.status.setText(paragraph(*said, tr("The scenes that most need a look are at the top.")))
        self._rank()

    def _rank(self) -> None:
        self.view.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.DescendingOrder)
        self.table.rank()
        self.view.selectRow(0)

    @property
    def _jobs(self) -> dict[str, SceneJob]:
        return {job.name: job for job in self._latest.batch.jobs} if self._latest.batch else {}

    @property
    def _selected(self) -> SceneResult | None:
        return self.table.result_in(self.view.currentIndex().row())

    def _show_scene(self) -> None:
        self._show_details()
        self._drawing.cancel()
        if (result := self._selected) is None or result.problem:
            self.picture.show_figure(
                None, "" if result or not self.table.names else tr("Click a scene to see its map.")
            )
            return
        self.picture.show_figure(None, tr("Reading…"))
        draw = partial(_figure, self._jobs[result.name], self._latest.classes)
        self._drawing.add("", draw, lambda found: self.picture.show_figure(*found))

    def _choose_check(self) -> None:
        jobs, chosen = self._jobs, self._selected
        mapped = [jobs[each.name] for each in ranked(list(self.table.results.values())) if not each.problem]
        selected = jobs[chosen.name] if chosen and not chosen.problem else None
        self.checking.emit(self._latest.classes, mapped, selected)

    def hide_map(self) -> None:
        self.view.setCurrentIndex(QModelIndex())

    def take_checks(self, jobs: Sequence[SceneJob]) -> None:
        results, batch = self.table.results, self._latest.batch
        assert batch is not None
        checked = [replace(results[job.name], check=spot_check_of(job.folder, job.name)) for job in jobs]
        self.table.add(checked)
        self._rank()
        failed = sum(result.has_failed for result in checked)
        said = [tr("Checked scenes that fail: {failed} of {count}.", failed=failed, count=len(checked))]
        if failed and self._is_own_model:
            said.append(tr("Add them to the project, answer some questions, and redo the maps."))
        self.status.setText(paragraph(*said))
        batch.write_tables(list(results.values()))

    @property
    def _to_join(self) -> list[SceneResult]:
        """The selected scene, with all the others that failed their spot check if it did."""
        failed = [each for each in self.table.results.values() if each.has_failed and not each.problem]
        return failed if self._selected in failed else list(filter(None, [self._selected]))

    def _join(self) -> None:
        self.joining.emit([self._jobs[result.name] for result in self._to_join], self.choices.filled)
        self.reject()

    def stop(self) -> None:
        super().stop()
        self._take_results()
        self.status.setText(tr("Stopped. The finished maps are kept, and the next run goes on from there."))

    def _take_results(self) -> None:
        run = self._latest
        results = run.results[len(self.table.results) :]
        if run.batch and not self.table.names:
            self.table.begin([job.name for job in run.batch.jobs], run.classes)
        if results:
            self.table.add(results)
            self._fit_columns()
            self._show_details()

    def _fit_columns(self) -> None:
        unit = tr("Mapped area, m²") if self.table.in_square_metres else tr("Mapped hectares")
        self.caption.setText(unit if self.table.in_hectares else tr("Mapped pixels"))
        self.view.resizeColumnsToContents()
        self.view.setColumnWidth(0, min(self.view.columnWidth(0), _WIDEST_NAME))

    def _show_details(self) -> None:
        self.details.setText(self.table.details(self.view.currentIndex().row()))
        is_idle = not self.queue.busy
        self.check_button.setEnabled(
            is_idle and any(not each.problem for each in self.table.results.values())
        )
        count = len(self._to_join)
        self.join_button.setText(
            tr("Add all {count} to the project", count=count) if count > 1 else tr("Add it to the project")
        )
        self.join_button.setVisible(self._state is not None)
        self.join_button.setEnabled(is_idle and self._is_own_model and self._selected is not None)

    def show_progress(self, job: Job) -> None:
        self._take_results()
        count = len(self.table.names)
        said = [tr("Scenes done: {done:,} of {count:,}.", done=len(self.table.results), count=count)]
        said += filter(None, [time_left(job)]) if job.done else map(str, self._latest.notes)
        self.status.setText(paragraph(*said) if count else tr("Looking for scenes…"))

    def refresh(self) -> None:
        super().refresh()
        self._show_details()
        self.folder_button.setEnabled(self.choices.folder.path is not None)

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self.choices.folder.path)))


def _figure(job: SceneJob, classes: Sequence[MapClass], _progress: Progress) -> tuple[MapFigure | None, str]:
    """The map beside its imagery, or else why there is no picture."""
    try:
        if not any((class_map := ClassMap(job.map_path, known=classes)).counts.values()):
            return None, tr("No pixel got a class.")
        with closing(open_scene_of(job)) as scene:
            source = scene if scene.grid.window == class_map.grid.window else None
            return MapFigure.of(class_map, classes, _PICTURE_SIDE, source), ""
    except QuadratError as error:
        return None, str(error)
