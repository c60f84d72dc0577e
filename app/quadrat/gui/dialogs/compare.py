"""Compare: strategies take turns at one scene or table, with its truth answering."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from quadrat.arrays import Array
from quadrat.gui.dialogs.compare_results import CompareResults
from quadrat.gui.dialogs.compare_truth import Opener, TruthChooser
from quadrat.gui.dialogs.dialog import choose_folder, form, tell
from quadrat.gui.dialogs.job_dialog import JobDialog, time_left
from quadrat.gui.jobs import Job
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.widgets import button, choice, column, heading, label, number, panel, tooltip
from quadrat.learning.classifiers.trainers import TRAINERS
from quadrat.learning.settings import LoopSettings
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.messages import Message, QuadratError, paragraph, tr
from quadrat.progress import Progress, part
from quadrat.render.comparison_writer import comparison_files, write_comparison
from quadrat.workflow.experiments.comparison import Comparison
from quadrat.workflow.experiments.comparison_maps import small_maps
from quadrat.workflow.experiments.simulation import Plan, simulate

_HEIGHT, _CHOICES_WIDTH = 660, 330


class _Found(NamedTuple):
    comparison: Comparison
    maps: dict[str, Array]
    files: tuple[Path, ...]
    notes: list[Message]


class CompareDialog(JobDialog):
    def __init__(self, parent: QWidget, state: ProjectState | None) -> None:
        super().__init__(parent, tr("Compare strategies"), tr("Compare"))
        session = None if state is None else state.session
        settings = LoopSettings() if session is None else session.settings.loop
        self.results, self.truth = CompareResults(), TruthChooser(session)
        self._inputs: list[Path] = []
        self.strategies = _strategy_list({settings.strategy, "random"})
        classifiers = ((trainer.title, name) for name, trainer in TRAINERS.items())
        self.classifier = choice(tr("Classifier"), classifiers, settings.classifier)
        contexts = ((tr("If it helps"), "auto"), (tr("Off"), "off"), (tr("On"), "on"))
        self.context = choice(tr("Spatial context"), contexts, settings.context)
        splits = {
            tr("A random half"): "random",
            tr("Separate blocks"): "blocks",
            tr("Fields with no question"): "fields",
            tr("The other half of the scene"): "halves",
        }
        self.split = choice(tr("Test on"), splits.items())
        self.split.setPlaceholderText(tr("Test set"))
        self.pool = choice(tr("Ask"), ((tr("Where there is truth"), "labelled"), (tr("Anywhere"), "scene")))
        self.budget = number(tr("Questions"), 160, 1, 10_000)
        self.batch = number(tr("Questions a round"), settings.batch, 1, 1000)
        self.seeds = number(tr("Seeds"), 5, 1, 100)
        self.target = number(tr("Target accuracy"), 0, 0, 100, lowest_means=tr("Automatic"), suffix="%")
        fields = (
            self.classifier,
            self.context,
            self.split,
            self.pool,
            self.budget,
            self.batch,
            self.seeds,
            self.target,
        )
        self.choices = panel(
            column(
                heading(tr("Truth")), self.truth, heading(tr("Strategies")), self.strategies,
                form(*fields),
            )
        )  # fmt: skip
        self.choices.setFixedWidth(max(_CHOICES_WIDTH, self.choices.minimumSizeHint().width()))
        self.status = label(wrap=True, muted=True)
        self.export_button = button(tr("Export…"), self._choose_folder)
        self.target.valueChanged.connect(self._retarget)
        for signal in (self.truth.source.currentIndexChanged, self.truth.test.changed):
            signal.connect(self._follow_truth)
        self._follow_truth()
        results = column(self.results, self.bar, self.status)
        self.present_job(self.choices, results, self.export_button, _HEIGHT)

    def start(self) -> None:
        items = map(self.strategies.item, range(self.strategies.count()))
        names = tuple(name for name, item in zip(STRATEGIES, items, strict=True) if _is_ticked(item))
        settings = LoopSettings(
            classifier=self.classifier.currentData(),
            context=self.context.currentData(),
            batch=self.batch.value(),
        )
        try:
            if not names:
                raise QuadratError("Tick the strategies to compare.")
            split, pool = self.split.currentData() or "random", self.pool.currentData()
            plan = Plan(names, self.budget.value(), self.seeds.value(), split, pool, settings=settings)
            work = partial(_compare, self.truth.opener(), plan)
        except QuadratError as error:
            self.show_problem(error)
        else:
            self.show_problem("")
            self.queue.replace(tr("Comparing"), work, self._show)

    def export(self, folder: Path) -> None:
        assert self.results.comparison is not None
        self.queue.add(
            tr("Exporting"),
            partial(write_comparison, folder, self.results.comparison, self.results.maps, self._inputs),
            lambda _: self.status.setText(tr("The tables and figures are in {folder}.", folder=folder)),
        )

    def _show(self, found: _Found | QuadratError) -> None:
        if isinstance(found, QuadratError):
            self.show_problem(found)
            return
        self._inputs = [*self.truth.inputs, *found.files]
        self.results.show_comparison(self._targeted(found.comparison), found.maps)
        self.status.setText(paragraph(*found.notes))

    def _follow_truth(self) -> None:
        is_split = not self.truth.has_test_set
        self.split.setEnabled(is_split)
        self.split.setCurrentIndex(max(self.split.currentIndex(), 0) if is_split else -1)

    def _targeted(self, comparison: Comparison) -> Comparison:
        return replace(comparison, chosen_target=self.target.value() / 100 or None)

    def _retarget(self) -> None:
        if self.results.comparison is not None:
            self.results.show_comparison(self._targeted(self.results.comparison), self.results.maps)

    def stop(self) -> None:
        super().stop()
        self.status.setText(tr("Stopped."))

    def _choose_folder(self) -> None:
        def chosen(folder: Path) -> None:
            if any(path.exists() for path in comparison_files(folder)):
                question = tr("{folder} already holds a comparison's files. Replace them?", folder=folder)
                tell(self, question, {tr("Replace"): lambda: self.export(folder)})
            else:
                self.export(folder)

        choose_folder(self, tr("Choose a folder for the tables and figures"), chosen)

    def refresh(self) -> None:
        super().refresh()
        self.export_button.setEnabled(not self.queue.busy and self.results.comparison is not None)

    def show_progress(self, job: Job) -> None:
        self.bar.setFormat(f"{job.title}… {time_left(job)}")
        self.status.clear()


def _strategy_list(ticked: set[str]) -> QListWidget:
    widget = QListWidget()
    widget.setAccessibleName(tr("Strategies"))
    widget.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    for name, entry in STRATEGIES.items():
        item = QListWidgetItem(str(entry.title), widget)
        item.setToolTip(tooltip(entry.description))
        item.setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
    return widget


def _is_ticked(item: QListWidgetItem) -> bool:
    return item.checkState() == Qt.CheckState.Checked


def _compare(opener: Opener, plan: Plan, progress: Progress) -> _Found | QuadratError:
    """Our error is a result too, to be shown beside the choices that caused it."""
    try:
        with opener() as data:
            runs = simulate(data.scene, data.truth, plan, data.test, part(progress, 0, 0.95))
            maps = small_maps(data.scene, data.truth, runs, part(progress, 0.95, 1))
            return _Found(Comparison.of(runs, data.classes), maps, data.scene.files, data.notes)
    except QuadratError as error:
        return error
