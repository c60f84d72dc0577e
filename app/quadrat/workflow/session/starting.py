"""Ways into a session: a new image, an example, a saved project, and a change of image."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from quadrat.arrays import groups
from quadrat.examples import Example
from quadrat.io.labels.formats import FileKind, file_kind, label_file
from quadrat.io.labels.regridding import regridded
from quadrat.labels import Labels, Role
from quadrat.messages import QuadratError
from quadrat.project import drafts
from quadrat.project.credits import last_changes
from quadrat.project.documents import RoundLog, View
from quadrat.project.history import SetClasses, SetLabels, StepSource
from quadrat.project.migrate_scene import migrated_scene
from quadrat.project.migrate_signatures import fingerprints, is_record_of
from quadrat.project.model_bands import ModelBands
from quadrat.project.project import Project
from quadrat.project.scene_record import SceneRecord
from quadrat.project.signatures import ground_signature
from quadrat.scene.collection import ImageMisfit
from quadrat.scene.label_reading import read_labels
from quadrat.scene.opening import open_scene
from quadrat.scene.scene import Scene
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.collection_opening import collection_of
from quadrat.workflow.session.session import Session
from quadrat.workflow.session.source_labels import snapshot

Opened = TypeVar("Opened", bound=Scene)
NewPlaces = Mapping[Path, Path | None]
"""Where missing files went; None for a mask or an area to do without."""


class ImageMoved(QuadratError):
    """Ask where the file went, and open the project again with its new place."""

    missing: Path
    is_dispensable = False


def images_and_labels(paths: Sequence[Path], onto_open_image: bool) -> tuple[list[Path], list[Path]]:
    """Parts files chosen together into those of one image and those that label it."""
    paths = list(dict.fromkeys(map(label_file, paths)))
    kinds = {path: file_kind(path) for path in paths}
    rasters = [path for path in paths if kinds[path] in (FileKind.IMAGE, FileKind.CLASS_RASTER)]
    # Among band files, a smooth or a quality band may well look like classes.
    images = (
        [] if onto_open_image and [kinds[path] for path in rasters] == [FileKind.CLASS_RASTER] else rasters
    )
    if not images and not onto_open_image:
        images = [path for path in paths if kinds[path] is FileKind.LABELLED_SPECTRA][:1]
    return images, [path for path in paths if path not in images]


def ready(scene: Opened) -> Opened:
    """What a window asks of a scene reads the image, which must not happen on the window's thread."""
    fingerprints(scene), ground_signature(scene), scene.typical, scene.clear_shares
    return scene


def start_project(scene: Scene, own_labels_as: Role | None = None, title: str | None = None) -> Session:
    """A draft on this image. A file of labelled spectra can bring its own labels, in any role."""
    first = scene.spec.paths[0]
    found = read_labels(first, scene) if own_labels_as else None
    title = title or SceneRecord.of(scene).title
    project = Project(drafts.new_draft_path(title, scene.fingerprint), create=True)
    with _closed_on_failure(project):
        project.put_scene(SceneRecord.of(scene))
        session = Session(project, scene)
        if found and own_labels_as:
            session.import_labels(first, found, own_labels_as, source=StepSource.SETUP)
    return session


def start_example(example: Example, scene: Scene) -> Session:
    truth = read_labels(example.truth, scene.grid)
    named = tuple(replace(entry, name=example.class_names[int(entry.name) - 1]) for entry in truth.classes)
    session = start_project(scene, title=example.title.template)
    session.import_labels(example.truth, replace(truth, classes=named), Role.TRUTH, source=StepSource.SETUP)
    return session


def open_project(
    path: Path, new_places: Mapping[Path, Path | None] = {}, *, read_only: bool = False
) -> Session:
    """The neighbours of a file in `new_places` are looked for beside it."""
    project = Project(path, read_only=read_only)
    with _closed_on_failure(project):
        stored = project.scenes[project.current_scene]
        record = stored.moved(lambda file: _new_place(file, new_places))
        if missing := record.missing_files:
            error = ImageMoved(
                "{file} is no longer there, and the project {path} needs it. Show where it went. "
                "The labels are safe, and can be exported without it.",
                file=missing[0],
                path=path,
            )
            error.missing, error.is_dispensable = missing[0], missing[0] not in record.spec.paths
            error.is_dispensable |= sum(not image.is_left_out for image in record.images) > 1
            raise error
        if record.images:
            return Session(project, _reopened_collection(record, stored))
        scene = _reopened(record, can_replay=len(record.spec.inputs) == len(stored.spec.inputs))
        if scene is None:
            error = ImageMoved(
                "{file} is not the image that the project {path} was made on: its pixels differ. Show where "
                "that image is. The labels are safe, and can be exported without it.",
                file=record.spec.paths[0],
                path=path,
            )
            error.missing = stored.spec.paths[0]
            raise error
        return Session(project, scene)


def _reopened(record: SceneRecord, can_replay: bool = True) -> Scene | None:
    """The scene as it was left, whatever has come to lie beside its files; None if its pixels differ."""
    if record.recipe is None:
        return migrated_scene(record.spec, partial(is_record_of, record))
    with suppress(QuadratError):
        scene = open_scene(record.spec, record.recipe) if can_replay else None
        if scene and is_record_of(record, scene):
            # A header or a sidecar that has been corrected counts, as long as the labels still fit.
            with suppress(QuadratError):
                fresh = open_scene(record.spec) if scene.is_outdated else scene
                return fresh if fresh.grid == scene.grid else scene
            return scene
    # Its files may have been renamed, unpacked or packed.
    scene = open_scene(record.spec)
    if is_record_of(record, scene):
        return scene
    scene.close()
    return None


def _reopened_collection(record: SceneRecord, stored: SceneRecord) -> Scene:
    """`stored` is the record before any file was shown a new place."""
    try:
        return collection_of([each.image for each in record.images])
    except ImageMisfit as misfit:
        error = ImageMoved("{cause} The labels are safe, and can be exported without it.", cause=misfit)
        error.missing, error.is_dispensable = stored.images[misfit.number].record.spec.paths[0], True
        raise error from misfit


def with_other_choices(session: Session, scene: Scene) -> Session:
    """Goes on with the same files under other bands, masks or area."""
    if scene.grid != session.scene.grid and not scene.grid.same_pixels_as(session.scene.grid):
        raise QuadratError(
            "These choices change the image's grid, so the labels would not fit. Keep the finest band and "
            "the same extent, or open the files as a new project."
        )
    project = session.project
    # Open questions may now be masked, and what the loop remembers was of other features.
    log = project.document(RoundLog)
    project.store(RoundLog(log.rounds, len(log.rounds)))
    return Session(project, scene)


def at_other_pixel_size(session: Session, scene: Scene) -> Callable[[], Session]:
    """A job that starts a draft with the project's classes, settings and labels, moved to the scene's grid.

    Several labels may fall in one coarser pixel, so the project itself is left as it is. Its edits and its
    validation are of its own map, and stay with it.
    """
    classes, settings, source = session.classes, session.settings, session.scene.grid
    tables = {role: session.labels(role).named for role in (Role.TRAINING, Role.REFERENCE, Role.TRUTH)}
    histories = {role: session.project.log.label_history(session.scene_id, role) for role in tables}
    title, inputs, step = session.project.title, session.project.inputs, session.project.document(View).step

    def on_new_grid(role: Role, scene_id: int) -> list[SetLabels]:
        labels, history = tables[role], histories[role]
        kept, pixels = regridded(labels.pixels, labels.distinct_groups, source, scene.grid)
        found = Labels.of(pixels, labels.codes[kept], labels.groups[kept])
        contested = pixels[found.codes_at(pixels) != labels.codes[kept]]
        found = found[~np.isin(found.pixels, contested)]
        # Each label keeps who gave it, and when.
        changes = Labels.of(pixels, last_changes(history, labels.pixels[kept])).codes_at(found.pixels)
        return [SetLabels(scene_id, role, found[rows], history[at].credit) for at, rows in groups(changes)]

    def start() -> Session:
        new = start_project(scene, title=title)
        changes = [
            each for role, own in tables.items() if len(own) for each in on_new_grid(role, new.scene_id)
        ]
        if classes:
            new.project.log.record(StepSource.IMPORT, SetClasses(classes), *changes)
        new.project.store(settings, View(step=step))
        for path in inputs:
            new.project.add_input(path)
        return new

    return start


def another_image_job(session: Session) -> Callable[[SceneSpec], Scene]:
    """Opens an image with the open one's bands; or, if the project has had it, as it was left."""
    records, current = list(session.project.scenes.values()), session.scene

    def read(spec: SceneSpec) -> Scene:
        bands, paths = ModelBands.of(current), spec.paths
        with closing(open_scene(spec := bands.inherited(spec))) as scene:
            if scene.fingerprint == current.fingerprint:
                raise QuadratError("{path} is the image that is open. Choose another.", path=paths[0])
            for record in (record for record in records if is_record_of(record, scene)):
                moved_record = replace(record, spec=replace(record.spec, paths=paths))
                if known := _reopened(moved_record, can_replay=len(paths) == len(record.spec.paths)):
                    return known
            layered = (
                scene.with_spec(replace(spec, extras=extras)) if (extras := current.spec.extras) else scene
            )
            matching = bands.matching(layered)
            return scene.with_spec(replace(matching.spec, used_bands=tuple(matching.used_bands)))

    return read


def on_another_image(session: Session, scene: Scene) -> Session:
    """Carries classes and labels on to another image, or returns to one that the project has had."""
    project, settings = session.project, session.settings
    project.store_spectra(session.scene_id, snapshot(session.labels(), session.scene, session.typical.values))
    scene_id = next(
        (number for number, record in project.scenes.items() if is_record_of(record, scene)), None
    )
    if scene_id is None:
        scene_id = project.put_scene(SceneRecord.of(scene))
        project.store(replace(settings, loop=replace(settings.loop, strategy="three-way")), scene_id=scene_id)
    project.switch_to(scene_id)
    return Session(project, scene)


def _new_place(file: Path, new_places: NewPlaces) -> Path | None:
    if file in new_places:
        return new_places[file]
    beside = (new.parent / file.name for old, new in new_places.items() if new and old.parent == file.parent)
    return next((candidate for candidate in beside if candidate.exists()), file)


@contextmanager
def _closed_on_failure(project: Project) -> Iterator[None]:
    with ExitStack() as on_failure:
        on_failure.callback(project.close)
        yield
        on_failure.pop_all()
