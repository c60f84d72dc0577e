"""The choice of what a comparison runs on: the open project's reference labels, or other files."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from quadrat.gui.dialogs.dialog import choose_files, form
from quadrat.gui.widgets import button, choice, column, line_edit, panel, row
from quadrat.io.labels.formats import FileKind, file_kind
from quadrat.io.labels.label_set import LabelOptions
from quadrat.labels import Labels
from quadrat.legend import MapClass
from quadrat.messages import QuadratError, tr
from quadrat.scene.scene import Scene, SceneSpec
from quadrat.workflow.experiments.simulation_data import SimulationData, open_simulation_data
from quadrat.workflow.session.scoring import Reference
from quadrat.workflow.session.session import Session

Opener = Callable[[], AbstractContextManager[SimulationData]]


class FileField(QWidget):
    def __init__(self, title: str, placeholder: str, several: bool = False) -> None:
        super().__init__()
        self.paths: list[Path] = []
        self.setAccessibleName(title)
        self._shown = line_edit(title, hint=placeholder)
        self._shown.setReadOnly(True)
        browse = button("…", lambda: choose_files(self, title, [], self.set_paths, several=several))
        clear = button("×", lambda: self.set_paths([]))
        for each, name in ((browse, tr("Browse")), (clear, tr("Clear"))):
            each.setFixedWidth(2 * self.fontMetrics().height())
            each.setAccessibleName(name)
            each.setToolTip(name)
        self.setLayout(row(self._shown, browse, clear))

    @property
    def path(self) -> Path | None:
        return next(iter(self.paths), None)

    def set_paths(self, paths: list[Path]) -> None:
        self.paths = paths
        self._shown.setText(", ".join(path.name for path in paths))
        self._shown.setCursorPosition(0)


class TruthChooser(QWidget):
    def __init__(self, session: Session | None) -> None:
        super().__init__()
        self._session = session
        self._reference = None if session is None else Reference.of(session).on_image.named
        sources = [(tr("This project's reference labels"), False)] if self._reference else []
        self.source = choice(tr("Truth"), [*sources, (tr("A scene, ROI file or table"), True)])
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

    def opener(self) -> Opener:
        """What is chosen now, to be opened on another thread."""
        session = self._session
        if session is not None and self._reference and not self.source.currentData():
            return partial(_of_project, session.scene, list(session.classes), self._reference)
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


@contextmanager
def _of_project(scene: Scene, classes: list[MapClass], reference: Labels) -> Iterator[SimulationData]:
    # A mask set since the labels were given may hide some of them.
    valid = scene.read_pixels(reference.pixels).valid
    yield SimulationData(scene, classes, reference[valid], None, [])
