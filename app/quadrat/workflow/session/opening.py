"""Ways into a session: a new image, an example, a saved project, and a change of image."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from quadrat.examples import Example
from quadrat.io.images.image import Image, ImageSpec
from quadrat.io.images.opening import open_image
from quadrat.io.images.units import Units
from quadrat.io.labels.kinds import FileKind, file_kind, label_file
from quadrat.io.labels.reading import read_labels
from quadrat.messages import QuadratError
from quadrat.project import drafts
from quadrat.project.history import Source
from quadrat.project.labels import Role
from quadrat.project.model_bands import ModelBands
from quadrat.project.project import Project
from quadrat.project.scene import Scene, moved
from quadrat.workflow.session.carrying import snapshot
from quadrat.workflow.session.session import Session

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


def start_project(image: Image, own_labels_as: Role | None = None, title: str | None = None) -> Session:
    """A draft on this image. A file of labelled spectra can bring its own labels, in any role."""
    first = image.spec.paths[0]
    found = read_labels(first, image) if own_labels_as else None
    title = title or (first.stem if len(image.spec.paths) == 1 else first.resolve().parent.name)
    project = Project(drafts.new_draft_path(title, image.fingerprint), create=True)
    with _closed_on_failure(project):
        project.put_scene(Scene.of(image))
        session = Session(project, image)
        if found and own_labels_as:
            session.import_labels(first, found, own_labels_as, source=Source.SETUP)
    return session


def start_example(example: Example, image: Image) -> Session:
    truth = read_labels(example.truth, image.grid)
    named = tuple(replace(entry, name=example.class_names[int(entry.name) - 1]) for entry in truth.classes)
    session = start_project(image, title=example.title.template)
    session.import_labels(example.truth, replace(truth, classes=named), Role.TRUTH, source=Source.SETUP)
    return session


def open_project(
    path: Path, new_places: Mapping[Path, Path | None] = {}, *, read_only: bool = False
) -> Session:
    """The neighbours of a file in `new_places` are looked for beside it."""
    project = Project(path, read_only=read_only)
    with _closed_on_failure(project):
        stored = project.scenes[project.current_scene]
        scene = replace(stored, spec=moved(stored.spec, lambda file: _new_place(file, new_places)))
        if missing := scene.missing_files:
            error = ImageMoved(
                "{file} is no longer there, and the project {path} needs it. Show where it went. "
                "The labels are safe, and can be exported without it.",
                file=missing[0],
                path=path,
            )
            error.missing, error.is_dispensable = missing[0], missing[0] not in scene.spec.paths
            raise error
        image = open_image(scene.spec, project.document(project.current_scene, "used bands"))
        if image.fingerprint != scene.fingerprint:
            image.close()
            error = ImageMoved(
                "{file} is not the image that the project {path} was made on: its pixels differ. Show where "
                "that image is. The labels are safe, and can be exported without it.",
                file=scene.spec.paths[0],
                path=path,
            )
            error.missing = stored.spec.paths[0]
            raise error
        if not read_only:
            project.put_scene(scene, project.current_scene)
        return Session(project, image)


def with_other_choices(session: Session, image: Image) -> Session:
    """Goes on with the same files under other bands, masks or area."""
    if image.grid != session.image.grid and not image.grid.same_pixels_as(session.image.grid):
        raise QuadratError(
            "These choices change the image's grid, so the labels would not fit. Keep the finest band."
        )
    project = session.project
    project.put_scene(Scene.of(image), session.scene)
    _close_rounds(session)
    return Session(project, image)


def another_image_job(session: Session, paths: Sequence[Path]) -> Callable[[Units | None], Image]:
    """Opens an image with the open one's bands; or, if the project has had it, as it was left."""
    project, current = session.project, session.image
    known = {
        scene.fingerprint: (scene.spec, project.document(number, "used bands"))
        for number, scene in project.scenes.items()
    }

    def read(units: Units | None) -> Image:
        spec = ImageSpec(tuple(paths), use_quality_band=current.spec.use_quality_band, units=units)
        image = ModelBands.of(current).open_matching(spec)
        if image.fingerprint not in known:
            return image
        image.close()
        if image.fingerprint == current.fingerprint:
            raise QuadratError("{path} is the image that is open. Choose another.", path=paths[0])
        spec, used_bands = known[image.fingerprint]
        return open_image(replace(spec, paths=tuple(paths)), used_bands)

    return read


def on_another_image(session: Session, image: Image) -> Session:
    """Carries classes and labels on to another image, or returns to one that the project has had."""
    project = session.project
    known = [number for number, scene in project.scenes.items() if scene.fingerprint == image.fingerprint]
    project.store_spectra(session.scene, snapshot(session.labels(), session.image, session.typical.values))
    scene = project.put_scene(Scene.of(image), known[0] if known else None)
    if not known:
        settings = replace(session.settings, loop=replace(session.settings.loop, strategy="three-way"))
        project.store(scene, {"used bands": image.used_bands, "settings": asdict(settings)})
    project.switch_to(scene)
    return Session(project, image)


def _close_rounds(session: Session) -> None:
    """Open questions may now be masked, and what the loop remembers was of other features."""
    session.store({"first open round": len(session.document("rounds", [])), "memory": {}})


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
