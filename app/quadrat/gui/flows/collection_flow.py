"""Adding images to the open project, and leaving one out."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from quadrat.gui.dialogs.dialog import choose_files, choose_folder
from quadrat.gui.dialogs.stating_units import offer_answers
from quadrat.gui.jobs import JobQueue
from quadrat.gui.shell import Shell
from quadrat.messages import QuadratError, tr
from quadrat.progress import Progress
from quadrat.project.model_bands import UnitsDiffer
from quadrat.scene.collection import Collection, ImageMisfit
from quadrat.scene.spec import Doubt, SceneSpec
from quadrat.workflow.session.adding_images import images_job, spec_like, with_collection, with_image_left_out
from quadrat.workflow.session.session import Session
from quadrat.workflow.session.starting import ready

Found = TypeVar("Found")


class CollectionFlow:
    def __init__(self, shell: Shell, queue: JobQueue) -> None:
        self._shell, self._queue = shell, queue

    def choose_images(self) -> None:
        choose_files(self._shell.widget, tr("Add images"), [], self.add_images, several=True)

    def choose_folder(self) -> None:
        choose_folder(self._shell.widget, tr("Add a folder of images"), lambda path: self.add_images([path]))

    def add_images(self, paths: Sequence[Path], then: Callable[[], object] = int) -> None:
        """Files or folders, which are sorted into images as a batch sorts them. `then` follows a success."""
        self._add(spec_like(self._session.scene, SceneSpec(tuple(paths))), then)

    def _add(self, spec: SceneSpec, then: Callable[[], object]) -> None:
        session = self._session
        read = images_job(session, [spec])

        def attempt(progress: Progress) -> Collection | UnitsDiffer | Doubt:
            try:
                return ready(read(progress))
            except QuadratError as error:
                cause = error.__cause__ if isinstance(error, ImageMisfit) else error
                if isinstance(cause, UnitsDiffer | Doubt):
                    return cause
                raise

        def follow(found: Collection | UnitsDiffer | Doubt) -> None:
            if isinstance(found, QuadratError):
                offer_answers(self._shell.widget, found, spec, partial(self._add, then=then))
            elif self._show(session, found):
                then()

        self._run(attempt, follow)

    def leave_out(self, number: int, is_left_out: bool) -> None:
        session = self._session
        collection = session.scene
        assert isinstance(collection, Collection)
        self._run(
            lambda _progress: ready(with_image_left_out(collection, number, is_left_out)),
            partial(self._show, session),
        )

    @property
    def _session(self) -> Session:
        assert self._shell.workspace is not None
        return self._shell.workspace.session

    def _run(self, work: Callable[[Progress], Found], then: Callable[[Found], object]) -> None:
        self._shell.unless_exporting(lambda: self._queue.replace(tr("Opening"), work, then))

    def _show(self, session: Session, collection: Collection) -> bool:
        workspace = self._shell.workspace
        if workspace is None or workspace.session is not session:
            collection.close()
            return False
        # A region that is still being worked out counts its pixels on the grid as it is now.
        workspace.finish_drawing()
        self._shell.show_session(with_collection(session, collection))
        return True
