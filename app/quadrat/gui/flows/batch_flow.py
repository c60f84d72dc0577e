"""From a batch to the project and back: a scene that fails joins the project, and the maps are redone."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from quadrat.gui.dialogs.batch import BatchDialog
from quadrat.gui.dialogs.batch_choices import Filled
from quadrat.gui.flows.collection_flow import CollectionFlow
from quadrat.gui.flows.spot_check import SpotCheckChoices, SpotCheckDialog
from quadrat.gui.state.project_state import ProjectState
from quadrat.gui.state.step import WorkStep
from quadrat.legend import MapClass
from quadrat.messages import tr
from quadrat.project.project import Project
from quadrat.workflow.batch.jobs import SceneJob


class BatchFlow:
    """It outlives the workspace, which is made anew when an image joins the project."""

    def __init__(
        self,
        parent: Callable[[], QWidget],
        state: Callable[[], ProjectState | None],
        collection: CollectionFlow,
    ) -> None:
        self._parent, self._state, self._collection = parent, state, collection
        self._to_redo: tuple[Project, Filled] | None = None

    def open(self) -> BatchDialog:
        """With the choices of the batch that sent a scene to this project, if one did."""
        state = self._state()
        dialog = BatchDialog(self._parent(), state)
        dialog.joining.connect(self._join)
        dialog.checking.connect(partial(self._choose_check, dialog))
        if state and self._to_redo and self._to_redo[0] is state.session.project:
            dialog.choices.fill(self._to_redo[1])
        return dialog

    def _choose_check(
        self,
        dialog: BatchDialog,
        classes: Sequence[MapClass],
        ranked: Sequence[SceneJob],
        chosen: SceneJob | None,
    ) -> None:
        def check(jobs: Sequence[SceneJob], count: int, target: float) -> None:
            # The answers must be blind.
            dialog.hide_map()
            asking = SpotCheckDialog(dialog, classes, jobs, count, target)
            asking.finished.connect(lambda _result: dialog.take_checks(jobs))

        SpotCheckChoices(dialog, ranked, chosen, check)

    def _join(self, jobs: Sequence[SceneJob], choices: Filled) -> None:
        paths, names = [path for job in jobs for path in job.paths], ", ".join(job.name for job in jobs)
        self._collection.add_images(paths, then=partial(self._ask, names, choices))

    def _ask(self, names: str, choices: Filled) -> None:
        state = self._state()
        assert state is not None
        self._to_redo = state.session.project, choices
        state.go_to_step(WorkStep.LABEL)
        text = tr("New in the project: {names}. Answer a few rounds, then redo the maps.", names=names)
        state.announced.emit(text, {tr("Redo the maps"): lambda: self.open().start()})
