"""Writing files so that nothing is lost: never over an input, and all of an export or none of it."""

import errno
import os
import re
import secrets
import shutil
import zlib
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from quadrat.messages import QuadratError

ENVI_DATA_SUFFIXES = ("", ".img", ".dat", ".bsq", ".bil", ".bip", ".raw", ".bin")
# Files that belong to an input, named by adding to its whole name or to its stem.
_AFTER_NAME = ("", ".hdr", ".aux.xml", ".ovr", ".msk", ".vat.dbf", ".vat.cpg", "-wal", "-shm", "-journal")
_AFTER_STEM = (".hdr", ".prj", ".qml", ".tfw", ".wld")
_PARTS = {".shp": (".shx", ".dbf", ".cpg"), ".hdr": ENVI_DATA_SUFFIXES}
_ALSO_READ = (
    ".jgw",
    ".pgw",
    ".j2w",
    ".tifw",
    ".rpb",
    "_rpc.txt",
    ".clr",
    ".dat",
    ".map",
    ".id",
    ".mid",
    ".xsd",
)
_SQLITE_LOCK_ERROR = re.compile(r"SQLITE_(IOERR_\w*LOCK|NOLFS)")
_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")


class Inputs:
    """Files and folders that no output may damage, with all the names by which they could be reached.

    Finding those names takes a look at the disk for each file. A job that writes many outputs from many
    inputs should make one of these and pass it on: groups that are `Inputs` already are not looked at again.
    """

    def __init__(self, *groups: Iterable[Path]) -> None:
        self._groups: list[tuple[list[Path], dict[Hashable, Path]]] = []
        for group in groups:
            if isinstance(group, Inputs):
                self._groups += group._groups
            else:
                sources = list(group)
                self._groups.append((sources, {key: each for each in sources for key in _claims(each)}))

    def __iter__(self) -> Iterator[Path]:
        return (source for sources, _ in self._groups for source in sources)

    def damaged_by(self, path: Path) -> Path | None:
        """The input that this path is, belongs to as a sidecar, or lies in, if that is a folder."""
        keys = [*_identities(path), *(path.resolve().parents if path.is_file() else ())]
        return next((claims[key] for _, claims in self._groups for key in keys if key in claims), None)


def check_output(path: Path, inputs: Iterable[Path] = (), overwrite: bool = True) -> None:
    """Refuse now, before any long work, a path that could not or must not be written."""
    with explained(path):
        if source := Inputs(inputs).damaged_by(path):
            raise QuadratError(
                "Writing {path} would damage the input {source}. Choose another name.",
                path=path,
                source=source,
            )
        if not path.parent.is_dir():
            raise QuadratError(
                "{path} cannot be written: the folder {folder} does not exist. Make it, or choose another.",
                path=path,
                folder=path.parent,
            )
        if path.exists():
            if not path.is_file():
                raise QuadratError("{path} is a folder or a device. Give the name of a file.", path=path)
            if not overwrite:
                raise QuadratError(
                    "{path} already exists. Choose another name, or add --overwrite.", path=path
                )
            if not os.access(path, os.W_OK):
                raise QuadratError("{path} is read-only. Choose another name, or unlock it.", path=path)
        # On Windows and on network drives, only trying tells what is allowed, and which names are.
        trial = _new_folder(path)
        try:
            (trial / path.name).touch()
        finally:
            shutil.rmtree(trial, ignore_errors=True)


def check_outputs(
    paths: Sequence[Path], sidecars: Sequence[Path] = (), inputs: Iterable[Path] = (), overwrite: bool = True
) -> None:
    """`check_output` for files that are written together, as `staged` takes them."""
    inputs, taken = Inputs(inputs), {key for sidecar in sidecars for key in _identities(sidecar)}
    for path in paths:
        check_output(path, inputs, overwrite)
        if taken & (own := _identities(path)):
            raise QuadratError("Two outputs would both be written to {path}. Rename one of them.", path=path)
        taken |= own
    for sidecar in sidecars:
        if os.path.lexists(sidecar):
            check_output(sidecar, inputs)


@contextmanager
def staged(*paths: Path, sidecars: Iterable[Path] = (), inputs: Iterable[Path] = ()) -> Iterator[list[Path]]:
    """Gives a draft path for each of `paths`; on success the drafts replace them all, else nothing changes.

        with staged(path, inputs=inputs) as [draft]:
            draft.write_text(...)

    A draft has its target's name, in a temporary folder that may also hold scratch files. `sidecars` lie
    beside one of `paths`: each is replaced if a file of its name was written beside the draft, else removed.
    """
    sidecars = list(sidecars)
    check_outputs(paths, sidecars, inputs)
    with explained(paths[0]), ExitStack() as stack:
        folders = {}
        for parent in {path.parent for path in paths}:
            folders[parent] = _new_folder(parent / paths[0].name)
            stack.callback(shutil.rmtree, folders[parent], ignore_errors=True)
        drafts = {path: folders[path.parent] / path.name for path in (*paths, *sidecars)}
        yield [drafts[path] for path in paths]
        for path, draft in drafts.items():
            if path in paths or draft.exists():
                with draft.open("rb+") as file:
                    os.fsync(file.fileno())
        _replace_together(list(drafts.items()))


@contextmanager
def output_folder(folder: Path) -> Iterator[None]:
    """Makes the folder and its parents. If the block fails, those that it made and left empty go again."""
    with ExitStack() as undo:
        with explained(folder):
            for level in (*reversed(folder.parents), folder):
                if not level.is_dir():
                    level.mkdir()
                    undo.callback(_remove_if_empty, level)
        yield
        undo.pop_all()


def remove_drafts(folder: Path, paths: Iterable[Path]) -> None:
    """What a killed process left of these files in their folder. Nothing may be writing them now."""
    prefixes = tuple(map(_draft_prefix, paths))
    for draft in folder.glob(".quadrat-*"):
        if draft.name.startswith(prefixes):
            shutil.rmtree(draft, ignore_errors=True)


def spreadsheet_text(text: str) -> str:
    """A CSV cell that a spreadsheet shows as text, where it would otherwise run it as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def from_spreadsheet_text(cell: str) -> str:
    """The inverse of `spreadsheet_text`."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def _replace_together(moves: Sequence[tuple[Path, Path]]) -> None:
    """The main file goes last and in one step, so it is never missing; until then all can be undone."""
    (main, main_draft), *others = moves
    with ExitStack() as undo:
        for index, (path, draft) in enumerate(others):
            if os.path.lexists(path):
                previous = path.replace(draft.with_name(f".previous-{index}"))
                undo.callback(previous.replace, path)
        for path, draft in others:
            if draft.exists():
                draft.replace(path)
                undo.callback(path.replace, draft)
        main_draft.replace(main)
        undo.pop_all()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _draft_prefix(path: Path) -> str:
    return f".quadrat-{zlib.crc32(os.fsencode(path.name)):08x}-"


def _new_folder(path: Path) -> Path:
    # On Windows, files made in one of `tempfile`'s folders stay private to their owner after a move.
    folder = path.with_name(_draft_prefix(path) + secrets.token_hex(3))
    folder.mkdir()
    return folder


def _claims(source: Path) -> set[Hashable]:
    """A folder's real path, or the identities of a file and of all that may lie beside it."""
    real = Path(os.path.realpath(source))
    if os.path.isdir(real):  # noqa: PTH112
        return {real}
    return {key for part in {*_parts(source.absolute()), *_parts(real)} for key in _identities(part)}


def with_sidecars(source: Path) -> list[Path]:
    """The file, and those beside it that belong to it: headers, a Shapefile's parts and styles."""
    names = {part.name.casefold() for part in _parts(source)}
    names |= {(source.stem + ending).casefold() for ending in _ALSO_READ}
    return [source, *(path for path in sorted(source.parent.iterdir()) if path.name.casefold() in names)]


def _parts(source: Path) -> list[Path]:
    after_stem = _AFTER_STEM + _PARTS.get(source.suffix.lower(), ())
    names = [source.name + ending for ending in _AFTER_NAME] + [source.stem + ending for ending in after_stem]
    return [source.parent / name for name in names]


def _identities(path: Path) -> set[Hashable]:
    """Two paths are one file if they share one of these: the real name, or the number that the disk gives."""
    # Letter case is ignored everywhere, since GDAL ignores it too when it looks for sidecars.
    name = os.path.realpath(path).casefold()
    with suppress(OSError):
        status = path.stat()
        # Some network drives give every file the number 0.
        if status.st_ino:
            return {name, (status.st_dev, status.st_ino)}
    return {name}


def refuse_if_without_locks(path: Path, error: Exception) -> None:
    """Some network drives and cluster file systems cannot lock files, which SQLite and a batch need."""
    if (
        getattr(error, "errno", None) in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)
        or _SQLITE_LOCK_ERROR.fullmatch(getattr(error, "sqlite_errorname", ""))
        or "database is locked" in str(error)
    ):
        raise QuadratError(
            "{path} cannot be locked: its drive does not support file locks, or another program holds it. "
            "Work in a folder on a local disk, and copy the result to this drive afterwards.",
            path=path,
        ) from error


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        refuse_if_without_locks(path, error)
        raise QuadratError(
            "{path} cannot be written: {cause}. Check that the disk has room, that you may write to the "
            "folder, and that no other program has the file open.",
            path=path,
            cause=error.strerror or error.__cause__ or error,
        ) from error
