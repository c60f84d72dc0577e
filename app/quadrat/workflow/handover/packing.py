"""A project and its files in one ZIP archive, which opens on another computer."""

import os
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from quadrat.io.archives import is_archive, unpack_into, unpacked
from quadrat.io.folders import cache_folder
from quadrat.io.offline import local_file, unreadable
from quadrat.io.outputs import staged, with_sidecars
from quadrat.io.rasters.vrt import vrt_sources
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.project import drafts
from quadrat.project.documents import View
from quadrat.project.project import Project
from quadrat.project.scene_record import SceneRecord
from quadrat.scene.opening import open_scene
from quadrat.scene.recipe import FileRole, shown_path

_CHUNK = 4 * 1024**2
_MOST_DEFLATED = 64 * 1024**2
"""Larger files are imagery, which is compressed already or would take minutes."""


@dataclass(frozen=True)
class Pack:
    path: Path
    files: tuple[str, ...]
    """Their names in the archive, the project's first."""
    notes: tuple[Message, ...]


def pack_project(path: Path, out: Path, with_imagery: bool, progress: Progress = no_progress) -> Pack:
    """The project is only read, so the window may have it open.

    Masks, the area, parcels, overlays and zones always go in. Extra layers and a sharper image are imagery.
    """
    if out.suffix.lower() != ".zip":
        raise QuadratError("{path}: a project is packed as a ZIP archive. End the name in .zip.", path=out)
    with closing(Project(project_file(path), read_only=True)) as project:
        bundles, notes = _bundles(project, with_imagery)
        names = _names_in_archive(bundles)

        def link(file: Path) -> dict[str, str]:
            if file in names:
                return {"relative": names[file], "absolute": names[file]}
            # It is looked for beside the project, and then where it is here, which may be a shared drive.
            return {"relative": file.name, "absolute": file.as_posix()}

        files = {name: file for file, name in names.items() if file.is_file()}
        with staged(out, inputs=[path, *project.inputs, *files.values()]) as [draft]:
            copy = draft.with_name(drafts.title_of(project.path) + drafts.SUFFIX)
            project.copy_with_links(copy, link)
            _write_archive(draft, files := {copy.name: copy, **files}, progress)
    return Pack(out, tuple(files), tuple(notes))


def is_pack(path: Path) -> bool:
    if path.suffix.lower() == ".zip":
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            return any(name.endswith(drafts.SUFFIX) and "/" not in name for name in archive.namelist())
    return False


def project_file(path: Path) -> Path:
    """A project to read: the file itself, or the one in a pack, unpacked into the cache."""
    return _project_in(unpacked(local_file(path))) if is_pack(path) else path


def unpacked_before(pack: Path) -> Path | None:
    """The project in the folder that `unpack` would choose first."""
    return next(pack.with_suffix("").glob(f"*{drafts.SUFFIX}"), None)


def unpack(pack: Path, parent: Path) -> Path:
    """Into a new folder in `parent`, never over earlier work. Returns the project, to go on in."""
    names = (pack.stem if number == 1 else f"{pack.stem} ({number})" for number in count(1))
    folder = next(parent / name for name in names if not os.path.lexists(parent / name))
    unpack_into(pack, folder)
    return _project_in(folder)


def _project_in(folder: Path) -> Path:
    return min(folder.glob(f"*{drafts.SUFFIX}"))


def _bundles(project: Project, with_imagery: bool) -> tuple[list[list[Path]], list[Message]]:
    """Lists of files and folders that must keep their places among each other, and what is not packed."""
    bundles, notes = [], []
    for record in (
        image for scene in project.scenes.values() if scene.fingerprint for image in _images(scene)
    ):
        spec = record.spec
        limits = [*spec.masks, *filter(None, [spec.area_file, spec.parcels.path if spec.parcels else None])]
        for file in (*limits, *spec.inputs) if with_imagery else limits:
            if not file.exists():
                raise QuadratError(
                    "{file} is no longer there, so it cannot be packed. Open the project, and show where it "
                    "went.",
                    file=file,
                )
        bundles += [_with_companions(file) for file in limits]
        bundles += [_imagery_files(record)] if with_imagery else []
    sharper = {project.document(View, scene_id).backdrop for scene_id in project.scenes}
    for file in project.linked_files:
        if not file.exists():
            notes.append(Message("{file} is no longer there, and was not packed.", file=file))
        elif with_imagery or file not in sharper:
            bundles.append(_with_companions(file))
    if not with_imagery:
        notes.append(Message("The imagery was not packed. Your colleague will be asked where it is."))
    for file in dict.fromkeys(file for bundle in bundles for file in bundle if file.suffix.lower() == ".vrt"):
        if any(str(source).encode() in file.read_bytes() for source, _ in vrt_sources(file)):
            notes.append(
                Message("{file} names its sources by their full paths. Build it again there.", file=file.name)
            )
    return bundles, notes


def _images(record: SceneRecord) -> list[SceneRecord]:
    return [image.record for image in record.images if not image.is_left_out] or [record]


def _imagery_files(record: SceneRecord) -> list[Path]:
    """What the image is read from. Whatever else lies in its folder stays behind."""
    spec = record.spec
    with closing(open_scene(spec, record.recipe)) as scene:
        used = [entry for entry in scene.recipe.files if entry.role is not FileRole.UNUSED]
        found = [*scene.files, *(shown_path(spec.inputs[entry.origin], entry.inner) for entry in used)]
    # An archive goes as it is, without what was unpacked from it.
    unpacked_here = [cache_folder()] if any(map(is_archive, spec.inputs)) else []
    files = [
        next(filter(is_archive, file.parents), file)
        for file in found
        if not any(map(file.is_relative_to, unpacked_here))
    ]
    own = [*spec.paths, *(extra.path for extra in spec.extras)]
    companions = (each for file in dict.fromkeys(files) if file.is_file() for each in _with_companions(file))
    return [*own, *companions]


def _with_companions(path: Path) -> list[Path]:
    if path.is_dir():
        return [path, *sorted(path.rglob("*"))]
    sources = vrt_sources(path) if path.suffix.lower() == ".vrt" else []
    drawn_on = (Path(os.path.normpath(source)) for source, _ in sources)
    return [*with_sidecars(path), *(file for source in drawn_on for file in _with_companions(source))]


def _names_in_archive(bundles: Sequence[Sequence[Path]]) -> dict[Path, str]:
    """Each bundle goes under the name of the folder that holds it, since that may tell a sensor or a date."""
    roots: dict[Path, Path] = {}
    for bundle in bundles:
        for drive in {path.anchor for path in bundle}:
            own = [path for path in bundle if path.anchor == drive]
            root = Path(os.path.commonpath([os.path.normpath(path.parent) for path in own]))
            for path in own:
                # Of two folders that hold the same file, the outer one serves both bundles.
                roots[path] = min(roots.get(path, root), root, key=lambda folder: len(folder.parts))
    outermost = {root: _outermost(root, set(roots.values())) for root in dict.fromkeys(roots.values())}
    numbers = {root: number for number, root in enumerate(dict.fromkeys(outermost.values()), 1)}
    return {
        path: Path("files", str(numbers[root]), root.name, os.path.relpath(path, root)).as_posix()
        for path, root in ((path, outermost[own]) for path, own in roots.items())
    }


def _outermost(folder: Path, among: Iterable[Path]) -> Path:
    return min(filter(folder.is_relative_to, among), key=lambda each: len(each.parts))


def _write_archive(path: Path, files: dict[str, Path], progress: Progress) -> None:
    total, done = sum(file.stat().st_size for file in files.values()), 0
    with zipfile.ZipFile(path, "w") as archive:
        for name, file in files.items():
            entry = zipfile.ZipInfo.from_file(file, name, strict_timestamps=False)
            entry.compress_type = (
                zipfile.ZIP_STORED if entry.file_size > _MOST_DEFLATED else zipfile.ZIP_DEFLATED
            )
            try:
                source = file.open("rb")
            except OSError as error:
                raise unreadable(file, error) from error
            with source, archive.open(entry, "w") as target:
                while chunk := source.read(_CHUNK):
                    progress(min(done / total, 1))
                    done += target.write(chunk)
