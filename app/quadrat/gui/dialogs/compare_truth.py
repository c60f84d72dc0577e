"""The choice of what a comparison runs on: the open project's reference labels, or other files."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from quadrat.features.samples import LabelledSamples
from quadrat.gui.dialogs.dialog import form
from quadrat.gui.dialogs.file_field import FileField
from quadrat.gui.widgets import choice, column, line_edit, panel
from quadrat.io.labels.formats import FileKind, file_kind
from quadrat.io.labels.label_set import LabelOptions
from quadrat.labels import Labels, Role
from quadrat.legend import MapClass
from quadrat.messages import QuadratError, tr
from quadrat.scene.scene import Scene
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.experiments.simulation_data import SimulationData, open_simulation_data
from quadrat.workflow.session.scoring import Reference
from quadrat.workflow.session.session import Session
from quadrat.workflow.session.source_labels import SourceLabels

_FEWEST_TO_ASK_FROM = 300
"""Fewer labels than this leave the strategies little to choose from."""

Opener = Callable[[], AbstractContextManager[SimulationData]]


class TruthChooser(QWidget):
    def __init__(self, session: Session | None) -> None:
        super().__init__()
        self._session = session
        self._own = {} if session is None else _project_data(session)
        sources = [(title, False) for title in self._own]
        self.source = choice(tr("Truth"), [*sources, (tr("A scene, ROI file or table"), True)])
        self.source.setSizeAdjustPolicy(self.source.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.data = FileField(tr("Data"), tr("Scene, ROIs or table"), several=True)
        self.truth = FileField(tr("Its truth"), tr("Only for a scene"))
        self.test = FileField(tr("Test set"), tr("Optional"))
        self.field = line_edit(tr("Class field"), hint=tr("Automatic"))
        rows = form(self.data, self.truth, self.test, self.field)
        rows.setContentsMargins(0, 0, 0, 0)
        files = panel(rows)
        self.setLayout(column(self.source, files))
        files.setVisible(self.source.currentData())
        self.source.currentIndexChanged.connect(lambda: files.setVisible(self.source.currentData()))
        if session is not None:
            self.data.set_paths(list(session.scene.spec.paths))

    @property
    def inputs(self) -> list[Path]:
        return [*(self._session.inputs if self._session else ()), *self.truth.paths, *self.test.paths]

    @property
    def has_test_set(self) -> bool:
        return bool(self.test.path) if self.source.currentData() else self.source.currentText() == _tested()

    def opener(self) -> Opener:
        """What is chosen now, to be opened on another thread."""
        session = self._session
        if not self.source.currentData():
            return self._own[self.source.currentText()]
        if not self.data.paths:
            raise QuadratError("Choose a scene, an ROI file with spectra or a table to compare on.")
        spec = SceneSpec(tuple(self.data.paths))
        if session is not None and spec.paths == session.scene.spec.paths:
            spec = session.scene.spec
        if (
            self.truth.path is None
            and file_kind(spec.paths[0], spec.encoding) is not FileKind.LABELLED_SPECTRA
        ):
            raise QuadratError("{path} holds no labels to answer with. Choose its truth.", path=spec.paths[0])
        options = LabelOptions(self.field.text().strip() or None, spec.encoding)
        return partial(open_simulation_data, spec, self.truth.path, self.test.path, options)


def _tested() -> str:
    return tr("Its labels, tested on its reference set")


def _project_data(session: Session) -> dict[str, Opener]:
    """The ways to compare on what the project holds, by title, the likeliest first."""
    reference, scene = Reference.of(session), session.scene
    of = partial(_of_project, scene, list(session.classes))
    hidden, trained = session.labels(Role.TRUTH).named, session.labels().named
    pool = hidden if len(hidden) else trained
    placed = session.labels(Role.REFERENCE).named
    found: dict[str, Opener] = {}
    if len(reference.on_image.named):
        found[tr("This project's reference labels")] = partial(of, reference.on_image.named, None)
    if len(pool) and (len(placed) or reference.sources):
        tested: dict[str, Opener] = {_tested(): partial(of, pool, reference.sources or placed)}
        return tested | found if len(pool) >= _FEWEST_TO_ASK_FROM or not found else found | tested
    if scene.is_table and len(pool) and not found:
        return {tr("This project's labels"): partial(of, pool, None)}
    return found


@contextmanager
def _of_project(
    scene: Scene, classes: list[MapClass], truth: Labels, test: Labels | tuple[SourceLabels, ...] | None
) -> Iterator[SimulationData]:
    def usable(labels: Labels) -> Labels:
        # A mask set since the labels were given may hide some of them.
        return labels[scene.read_pixels(labels.pixels).valid]

    if isinstance(test, tuple):
        test = LabelledSamples.joined([entry.with_spectra(scene) for entry in test])
    elif test is not None:
        test = usable(test)
    yield SimulationData(scene, classes, usable(truth), test, [])
