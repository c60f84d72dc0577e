"""From chosen or dropped files to an open project. What is open stays open until its successor is ready."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox

from quadrat.examples import Example
from quadrat.gui.dialogs.change import ChangeDialog
from quadrat.gui.dialogs.dates import DatesDialog
from quadrat.gui.dialogs.dialog import choose_files, choose_folder, tell
from quadrat.gui.dialogs.stating_units import offer_answers, open_matching
from quadrat.gui.flows.collection_flow import CollectionFlow
from quadrat.gui.flows.export_flow import choose_labels_file
from quadrat.gui.jobs import JobQueue
from quadrat.gui.preferences import recent_projects
from quadrat.gui.shell import Shell
from quadrat.gui.state.step import WorkStep
from quadrat.labels import Role
from quadrat.messages import Message, QuadratError, tr
from quadrat.progress import Progress
from quadrat.project import drafts
from quadrat.project.documents import View
from quadrat.project.migrate_signatures import fingerprints
from quadrat.project.project import Project
from quadrat.scene.changing import reopened
from quadrat.scene.chosen_files import is_elevation_file, lies_over, spec_of
from quadrat.scene.scene import Scene
from quadrat.scene.spec import Combine, Doubt, Extra, SceneSpec
from quadrat.workflow.collection_opening import holds_several_images, open_imagery
from quadrat.workflow.handover.packing import is_pack, unpack, unpacked_before
from quadrat.workflow.session.given_map import adopt_map, place_map
from quadrat.workflow.session.results import LabelExport
from quadrat.workflow.session.session import Session
from quadrat.workflow.session.starting import (
    ImageMoved,
    NewPlaces,
    another_image_job,
    at_other_pixel_size,
    images_and_labels,
    on_another_image,
    open_project,
    ready,
    start_example,
    start_project,
    with_other_choices,
)


def bands_are_fixed(session: Session) -> bool:
    """Labels that are kept as spectra have no values for any other band."""
    return bool(session.scene.spec.used_bands or any(session.source_labels(role) for role in Role))


class OpenFlow:
    def __init__(self, shell: Shell, queue: JobQueue) -> None:
        self._shell, self._window, self.queue = shell, shell.widget, queue
        self.collection = CollectionFlow(shell, queue)

    def choose_files(self) -> None:
        choose_files(
            self._window,
            tr("Open an image, its bands, tiles or dates, an archive, an ROI file or a project"),
            [],
            self.open_files,
            several=True,
        )

    def choose_folder(self) -> None:
        title = tr("Open a folder: a product, tiles or dates")
        choose_folder(self._window, title, lambda path: self.open_files([path]))

    def choose_collection(self) -> None:
        def open_images(paths: Sequence[Path]) -> None:
            self._open_sorted(SceneSpec(tuple(paths), combine=Combine.COLLECTION), [])

        title = tr("Open many images, to map with one model")
        choices: dict[str, Callable[[], object]] = {
            tr("Choose the files…"): lambda: choose_files(self._window, title, [], open_images, several=True),
            tr("Choose a folder…"): lambda: choose_folder(
                self._window, title, lambda path: open_images([path])
            ),
        }
        text = tr(
            "Tiles, flights or sites with the same bands share one legend and one model. Where are they?"
        )
        tell(self._window, text, choices, QMessageBox.Icon.Question)

    def open_files(self, paths: Sequence[Path], dropped: bool = False) -> None:
        """Labels go onto the image that comes with them, else onto the open one."""
        if projects := [path for path in paths if path.suffix.lower() == drafts.SUFFIX]:
            self.open_project(projects[0])
            return
        if len(paths) == 1 and is_pack(paths[0]):
            self._offer_to_unpack(paths[0])
            return
        under = self._shell.workspace.session.scene if dropped and self._shell.workspace else None

        def sort(_progress: Progress) -> tuple[SceneSpec, list[Path], bool]:
            # Heights in whole metres may well look like classes.
            heights = [path for path in paths if is_elevation_file(path)]
            images, labels = images_and_labels([path for path in paths if path not in heights], bool(under))
            spec, more_labels = spec_of(images + heights)
            is_over = under is not None and bool(spec.paths) and not labels and lies_over(spec.paths, under)
            return spec, labels + more_labels, is_over

        self.queue.replace(tr("Opening"), sort, lambda found: self._open_sorted(*found))

    def open_example(self, example: Example) -> None:
        self._read_image(
            SceneSpec(example.images),
            lambda scene: self._offer_earlier_work(
                scene, lambda: self._start(partial(start_example, example, scene))
            ),
        )

    def open_project(
        self, path: Path, new_places: Mapping[Path, Path | None] = {}, labels: Sequence[Path] = ()
    ) -> None:
        workspace = self._shell.workspace
        if self.queue.busy or (workspace and workspace.session.project.path == path.resolve()):
            return

        def read(_progress: Progress) -> Session | ImageMoved:
            try:
                session = open_project(path, new_places)
                ready(session.scene)
                return session
            except ImageMoved as error:
                return error

        def then(found: Session | ImageMoved) -> None:
            if isinstance(found, ImageMoved):
                self._ask_where(path, new_places, found)
            else:
                self._show(found, labels)

        self._shell.unless_exporting(lambda: self.queue.replace(tr("Opening"), read, then))

    def change_choices(self, spec: SceneSpec) -> None:
        """Other bands, dates, layers, masks or area for the open image."""
        assert self._shell.workspace is not None
        session = self._shell.workspace.session

        def then(scene: Scene) -> None:
            if not self._is_open(session):
                scene.close()
            elif spec.pixel_size != session.scene.spec.pixel_size and scene.grid != session.scene.grid:
                self._start(at_other_pixel_size(session, scene))
            elif session.project.log.holds_work or scene.grid.same_pixels_as(session.scene.grid):
                self._show(with_other_choices(session, scene))
            else:
                self._start(partial(start_project, scene))

        self._read_image(spec, then, partial(reopened, session.scene))

    def add_layers(self, paths: Sequence[Path]) -> None:
        assert self._shell.workspace is not None
        spec = self._shell.workspace.session.scene.spec
        known = [extra.path.absolute() for extra in spec.extras]
        added = [Extra(path) for path in paths if path.absolute() not in known]
        self.change_choices(replace(spec, extras=(*spec.extras, *added)))

    def choose_change(self) -> None:
        ChangeDialog(self._window, self._ask_for_imagery)

    def choose_another_image(self) -> None:
        choose_files(self._window, tr("Continue on a later date"), [], self.continue_on, several=True)

    def continue_on(self, paths: Sequence[Path]) -> None:
        assert self._shell.workspace is not None
        session = self._shell.workspace.session
        read = another_image_job(session)
        spec = SceneSpec(tuple(paths), use_quality_band=session.scene.spec.use_quality_band)

        def then(scene: Scene) -> None:
            if self._is_open(session):
                self._show(on_another_image(session, scene))

        self._shell.unless_exporting(
            lambda: open_matching(self._window, self.queue, lambda own: ready(read(own)), then, spec)
        )

    def _offer_to_unpack(self, pack: Path) -> None:
        def into(parent: Path) -> None:
            self.queue.replace(tr("Unpacking"), lambda _progress: unpack(pack, parent), self.open_project)

        choices: dict[str, Callable[[], object]] = {
            tr("Unpack it here"): partial(into, pack.absolute().parent),
            tr("Elsewhere…"): partial(choose_folder, self._window, tr("Where is it to be unpacked?"), into),
        }
        if earlier := unpacked_before(pack):
            choices[tr("Open the copy from before")] = partial(self.open_project, earlier)
        text = tr("{name} is a packed project. It opens from a new folder of its own.", name=pack.name)
        tell(self._window, text, choices, QMessageBox.Icon.Question)

    def _is_open(self, session: Session) -> bool:
        return self._shell.workspace is not None and self._shell.workspace.session is session

    def _offer_uses(self, spec: SceneSpec) -> None:
        """For rasters that were dropped on the ground that they show."""
        workspace = self._shell.workspace
        assert workspace is not None
        session, paths = workspace.session, (*spec.paths, *(extra.path for extra in spec.extras))
        uses: dict[str, Callable[[], object]] = {}
        if not bands_are_fixed(session):
            uses[tr("An extra layer")] = partial(self.add_layers, paths)
            uses[tr("Another date")] = partial(
                DatesDialog, self._window, session.scene, self.change_choices, paths
            )
        if len(paths) == 1:
            uses[tr("A sharper image")] = partial(workspace.add_backdrop, paths[0])
        uses[tr("One more image to map")] = partial(self.collection.add_images, spec.paths)
        uses[tr("A new project")] = partial(self._open_sorted, spec, [])
        text = tr("{name} shows the same ground. What is it for?", name=paths[0].name)
        tell(self._window, text, uses, QMessageBox.Icon.Question)

    def _ask_for_imagery(self, class_map: Path) -> None:
        """A from-to map has classes of its own, so it is validated in a project of its own."""

        def start(scene: Scene) -> Session:
            placed = place_map(class_map, scene)
            session = start_project(scene, title=class_map.stem)
            adopt_map(session, placed)
            session.project.store(View(step=WorkStep.VALIDATE.value))
            return session

        def over(spec: SceneSpec) -> None:
            self._read_image(spec, lambda scene: self._start(partial(start, scene)))

        def choose() -> None:
            title = tr("The images of both dates")
            choose_files(self._window, title, [], lambda paths: over(SceneSpec(tuple(paths))), several=True)

        choices: dict[str, Callable[[], object]] = {tr("Choose the images…"): choose}
        if (workspace := self._shell.workspace) and len(workspace.session.scene.dates) > 1:
            choices[tr("Use the open scene")] = partial(over, workspace.session.scene.spec)
        text = tr("You will judge a sample of pixels by eye, which takes the images of both dates.")
        tell(self._window, text, choices, QMessageBox.Icon.Question)

    def _open_sorted(self, spec: SceneSpec, labels: list[Path], is_over_scene: bool = False) -> None:
        if is_over_scene and self._shell.workspace:
            self._offer_uses(spec)
        elif spec.paths:
            self._read_image(
                spec,
                lambda scene: self._offer_earlier_work(
                    scene, lambda: self._offer_roles(scene, labels), labels
                ),
            )
        elif self._shell.workspace:
            self._shell.workspace.import_labels(labels)
        else:
            raise QuadratError(
                "{path} holds labels, but no image. Open the image first, then import the labels.",
                path=labels[0],
            )

    def _read_image(
        self,
        spec: SceneSpec,
        then: Callable[[Scene], object],
        opener: Callable[[SceneSpec], Scene] = open_imagery,
    ) -> None:
        def read(_progress: Progress) -> Scene | QuadratError:
            try:
                return ready(opener(spec))
            except QuadratError as error:
                if error.choices or isinstance(error, Doubt):
                    return error
                if opener is not open_imagery or not holds_several_images(spec):
                    raise
                doubt = Doubt("{cause} Or are they separate images, to map with one model?", cause=error)
                return doubt.offer(Message("Separate images"), combine=Combine.COLLECTION)

        def ask_if_needed(found: Scene | QuadratError) -> None:
            if isinstance(found, QuadratError):
                offer_answers(self._window, found, spec, partial(self._read_image, then=then, opener=opener))
            else:
                then(found)

        self._shell.unless_exporting(lambda: self.queue.replace(tr("Opening"), read, ask_if_needed))

    def _offer_earlier_work(
        self, scene: Scene, start_afresh: Callable[[], object], labels: Sequence[Path] = ()
    ) -> None:
        workspace = self._shell.workspace
        earlier = [
            path
            for path in recent_projects(fingerprints(scene))
            if not workspace or path != workspace.session.project.path
        ]
        if not earlier:
            start_afresh()
            return

        def resume() -> None:
            scene.close()
            self.open_project(earlier[0], labels=labels)

        changed = datetime.fromtimestamp(earlier[0].stat().st_mtime)
        text = tr(
            "You worked on this image at {time:%Y-%m-%d %H:%M}. That work is kept whichever you choose.",
            time=changed,
        )
        tell(
            self._window,
            text,
            {tr("Go on from there"): resume, tr("Start afresh"): start_afresh},
            QMessageBox.Icon.Question,
        )

    def _offer_roles(self, scene: Scene, labels: Sequence[Path]) -> None:
        if not scene.is_table:
            self._start(partial(start_project, scene), labels)
            return
        text = tr(
            "{name} is already labelled. Train on all of it, or hide its labels and run the questions, "
            "which you or the file can answer?",
            name=scene.spec.paths[0].name,
        )
        roles = {tr("Train on all of it"): Role.TRAINING, tr("Hide the labels and ask"): Role.TRUTH}
        choices = {
            name: partial(self._start, partial(start_project, scene, role), labels)
            for name, role in roles.items()
        }
        if workspace := self._shell.workspace:
            choices[tr("Use it as the test set")] = partial(
                workspace.import_labels, scene.spec.paths, Role.REFERENCE
            )
        tell(self._window, text, choices, QMessageBox.Icon.Question)

    def _start(self, make: Callable[[], Session], labels: Sequence[Path] = ()) -> None:
        self.queue.replace(
            tr("Opening"), lambda _progress: make(), lambda session: self._show(session, labels)
        )

    def _show(self, session: Session, labels: Sequence[Path] = ()) -> None:
        self._shell.show_session(session).import_labels(labels)

    def _ask_where(self, path: Path, new_places: NewPlaces, error: ImageMoved) -> None:
        window, missing = self._window, error.missing

        def find() -> None:
            title = tr("Where is {name}?", name=missing.name)
            if missing.suffix.lower() in ("", ".safe"):
                choose_folder(
                    window, title, lambda found: self.open_project(path, {**new_places, missing: found})
                )
            else:
                choose_files(
                    window,
                    title,
                    [],
                    lambda found: self.open_project(path, {**new_places, missing: found[0]}),
                )

        def export_labels() -> None:
            with closing(Project(path, read_only=True)) as project:
                labels = LabelExport.of(project)
            choose_labels_file(window, path.stem, labels.write)

        choices: dict[str, Callable[[], object]] = {
            tr("Find it…"): find,
            tr("Export the labels…"): export_labels,
        }
        if error.is_dispensable:
            choices[tr("Go on without it")] = lambda: self.open_project(path, {**new_places, missing: None})
        tell(
            window,
            error,
            choices,
            QMessageBox.Icon.Warning,
        )
