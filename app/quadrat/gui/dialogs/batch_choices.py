"""What a batch maps, with which model, and how."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QGroupBox, QWidget

from quadrat.features.cleanup import MAX_MAJORITY_SIZE, MAX_MINIMUM_PIXELS
from quadrat.gui.dialogs.dialog import form
from quadrat.gui.dialogs.file_field import FileField
from quadrat.gui.widgets import STRETCH, check_box, choice, column, line_edit, number
from quadrat.messages import QuadratError, tr
from quadrat.project.documents import Settings
from quadrat.project.model_file import SavedModel, load_model
from quadrat.scene.spec import Extra, SceneSpec
from quadrat.workflow.batch.batch import Batch, model_file
from quadrat.workflow.maps.recipe import MapOptions
from quadrat.workflow.session.results import Results
from quadrat.workflow.session.session import Session

Planner = Callable[[Results | None], AbstractContextManager[Batch]]
"""Given the project's results, if its own model is to be used. It is called on another thread."""


class Filled(NamedTuple):
    """The form as it was filled in, to fill in another."""

    files: list[list[Path]]
    checks: list[bool]
    finishing: tuple[int, int, int]
    scheduler: str


class BatchChoices(QWidget):
    def __init__(self, session: Session | None) -> None:
        """`session` is a project that has a model. Its finishing and extra layers are the defaults."""
        super().__init__()
        self._has_project = session is not None
        self._settings = settings = session.settings if session else Settings()
        self._extras = {extra.path: extra for extra in (session.scene.spec.extras if session else ())}
        self.model = FileField(
            tr("Model"),
            tr("This project's") if session else tr("A saved model"),
            kinds=(tr("Quadrat model (*.qmodel)"),),
        )
        self.scenes = FileField(tr("Scenes"), tr("A folder of images"), folder=True)
        self.folder = FileField(tr("Maps"), tr("A folder for the maps"), folder=True)
        self.area = FileField(tr("Area of interest"), tr("Optional"))
        self.confidence = check_box(tr("Also write the confidence"))
        self.probabilities = check_box(tr("Also write the probabilities"))
        self.overwrite = check_box(tr("Make every map again, over any file in the way"))
        self.anyway = check_box(tr("Also map ground that the model does not know"))
        self.separate = check_box(tr("Map each tile without its neighbours' edges"))
        sizes = [(tr("Off"), 0), *((f"{size} × {size}", size) for size in range(3, MAX_MAJORITY_SIZE + 1, 2))]
        self.majority = choice(tr("Majority filter"), sizes, settings.cleanup.majority_size)
        self.minimum = number(
            tr("Minimum mapping unit"),
            settings.cleanup.minimum_pixels,
            1,
            MAX_MINIMUM_PIXELS,
            lowest_means=tr("Off"),
            suffix=tr(" px"),
        )
        self.floor = number(
            tr("Least confidence"), settings.decision.floor, 0, 100, lowest_means=tr("Off"), suffix="%"
        )
        self.masks = FileField(tr("Masks"), tr("Optional"), several=True)
        self.extras = FileField(tr("Extra layers"), tr("If the model has any"), several=True)
        self.extras.set_paths(list(self._extras))
        self.scheduler = line_edit(tr("Dask scheduler"), hint=tr("None: work here"))
        self.model.changed.connect(self._show_own_finishing)
        advanced = QGroupBox(tr("Advanced"))
        fields = form(self.majority, self.minimum, self.floor, self.masks, self.extras, self.scheduler)
        advanced.setLayout(column(fields, self.anyway, self.separate, self.overwrite, margin=6))
        main = form(self.model, self.scenes, self.folder, self.area)
        self.setLayout(column(main, self.confidence, self.probabilities, advanced, STRETCH, spacing=8))
        self._files = self.scenes, self.folder, self.area, self.masks, self.extras
        self._checks = self.confidence, self.probabilities, self.anyway, self.separate

    @property
    def filled(self) -> Filled:
        finishing = self.majority.currentIndex(), self.minimum.value(), self.floor.value()
        checks = [box.isChecked() for box in self._checks]
        return Filled([field.paths for field in self._files], checks, finishing, self.scheduler.text())

    def fill(self, filled: Filled) -> None:
        for field, paths in zip(self._files, filled.files, strict=True):
            field.set_paths(paths)
        for box, is_checked in zip(self._checks, filled.checks, strict=True):
            box.setChecked(is_checked)
        setters = self.majority.setCurrentIndex, self.minimum.setValue, self.floor.setValue
        for set_to, value in zip(setters, filled.finishing, strict=True):
            set_to(value)
        self.scheduler.setText(filled.scheduler)

    def planner(self) -> Planner:
        """What is chosen now."""
        if not (self.model.path or self._has_project):
            raise QuadratError("Choose the model to map with. Export writes one, as a .qmodel file.")
        if not (self.scenes.path and self.folder.path):
            raise QuadratError("Choose the folder that holds the scenes, and another for their maps.")
        extras = tuple(self._extras.get(path, Extra(path)) for path in self.extras.paths)
        plan = partial(
            Batch.plan,
            scenes=self.scenes.paths,
            folder=self.folder.path,
            choices=SceneSpec((), masks=tuple(self.masks.paths), area_file=self.area.path, extras=extras),
            options=MapOptions(
                min_confidence=self.floor.value(),
                majority=self.majority.currentData(),
                minimum_pixels=self.minimum.value() * (self.minimum.value() > 1),
            ),
            confidence=self.confidence.isChecked(),
            probabilities=self.probabilities.isChecked(),
            anyway=self.anyway.isChecked(),
            separate=self.separate.isChecked(),
            overwrite=self.overwrite.isChecked(),
        )
        return partial(_planned, plan, self.model.path)

    def _show_own_finishing(self) -> None:
        """The fields start from the chosen model's own finishing, or else from the project's."""
        own: Settings | SavedModel = self._settings
        # A file that is no model is explained when the batch starts.
        with suppress(QuadratError):
            own = load_model(self.model.path) if self.model.path else own
        self.majority.setCurrentIndex(max(self.majority.findData(own.cleanup.majority_size), 0))
        self.minimum.setValue(own.cleanup.minimum_pixels)
        self.floor.setValue(own.decision.floor)


@contextmanager
def _planned(plan: Callable[..., Batch], model: Path | None, own: Results | None) -> Iterator[Batch]:
    source = own.saved_model() if own else model
    assert source is not None
    with model_file(source) as path:
        yield plan(path, copy_model=own is not None)
