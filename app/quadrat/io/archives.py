"""Products in the archives that they are downloaded in.

An archive is unpacked once into the cache folder. Its compressed members could only be read from their
start, and a scene is read by windows.
"""

import hashlib
import os
import re
import secrets
import shutil
import tarfile
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from quadrat.io.folders import cache_folder
from quadrat.io.outputs import explained
from quadrat.messages import QuadratError

MOST_BYTES = 20 * 1024**3
"""Beyond this, archives that have not been opened for a week are dropped from the cache."""
_KEPT_SECONDS = 7 * 24 * 3600
_SPARE_BYTES = 256 * 1024**2
_ENDING = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz))$", re.IGNORECASE)
_UNFIT_FOR_A_NAME = re.compile(r'[<>:"|?*\x00-\x1f]')
# zipfile raises RuntimeError for a password, and its subclass for a method that it lacks.
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None]


def is_archive(path: Path) -> bool:
    return _ENDING.search(path.name) is not None and path.is_file()


def folder_of(archive: Path) -> Path:
    """Where it is, or would be, unpacked. The folder has its name, which may tell the sensor and the date."""
    status = archive.stat()
    key = hashlib.sha256(os.fsencode(f"{archive.resolve()} {status.st_size} {status.st_mtime_ns}"))
    return _root() / key.hexdigest()[:12] / (_ENDING.sub("", archive.name).strip(". ") or "archive")


def unpacked(archive: Path) -> Path:
    folder = folder_of(archive)
    if not _is_whole(folder):
        _unpack(archive, folder)
        _prune()
    with suppress(OSError):
        os.utime(folder.parent)
    return folder


def unpack_into(archive: Path, folder: Path) -> None:
    """For keeps, into a folder that does not exist yet."""
    with members(archive) as found, explained(folder):
        draft = folder.with_name(f".quadrat-{secrets.token_hex(6)}")
        try:
            _extract(archive, found, draft)
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def members(archive: Path) -> Iterator[Iterator[Member]]:
    """Its plain files, each to be read before the next is taken. Links are passed over."""
    try:
        if zipfile.is_zipfile(archive) and not tarfile.is_tarfile(archive):
            with zipfile.ZipFile(archive) as zipped:
                yield (
                    Member(entry.filename, entry.file_size, partial(zipped.open, entry))
                    for entry in zipped.infolist()
                    if not entry.is_dir()
                )
        else:
            with tarfile.open(archive) as tar:
                yield (
                    Member(entry.name, entry.size, partial(tar.extractfile, entry))
                    for entry in tar
                    if entry.isfile()
                )
    except _DAMAGE as error:
        raise QuadratError(
            "{path} cannot be unpacked. It may be incomplete or have a password: download it again, or "
            "unpack it yourself and open the folder. The reader says: {cause}",
            path=archive,
            cause=str(error).splitlines()[0][:200] if str(error) else type(error).__name__,
        ) from error


def _root() -> Path:
    return cache_folder() / "archives"


def _is_whole(folder: Path) -> bool:
    """Programs that clean caches take single files."""
    with suppress(OSError, ValueError):
        return int((folder.parent / ".bytes").read_text()) <= _bytes_in(folder)
    return False


def _unpack(archive: Path, folder: Path) -> None:
    with members(archive) as found:
        _root().mkdir(0o700, parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=_root()))
        try:
            _extract(archive, found, draft / folder.name)
            (draft / ".bytes").write_text(str(_bytes_in(draft)))
            # Another process may have unpacked it meanwhile, and be reading it.
            if not _is_whole(folder):
                shutil.rmtree(folder.parent, ignore_errors=True)
                draft.rename(folder.parent)
        except OSError:
            if not _is_whole(folder):
                raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _extract(archive: Path, found: Iterator[Member], folder: Path) -> None:
    folder.mkdir()
    for member in found:
        # Whatever its name says, a member stays inside the folder.
        parts = re.split(r"[/\\]", _UNFIT_FOR_A_NAME.sub("_", member.name))
        if (parts := [part for part in parts if part.strip(". ")]) and "__MACOSX" not in parts:
            # With its long name twice, a Sentinel-2 product passes Windows' limit of 260 letters.
            repeats_name = len(parts) > 1 and parts[0] in (folder.name, f"{folder.name}.SAFE")
            _copy(archive, member, folder, parts[repeats_name:])


def _copy(archive: Path, member: Member, folder: Path, parts: list[str]) -> None:
    target = folder.joinpath(*parts)
    if member.size + _SPARE_BYTES > shutil.disk_usage(folder).free:
        raise QuadratError(
            "There is no room to unpack {path} in {folder}. Free some, or unpack it elsewhere and open "
            "the folder.",
            path=archive,
            folder=folder.parent,
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    if source := member.open():
        with source, target.open("wb") as out:
            shutil.copyfileobj(source, out, 1024**2)


def _bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def _prune() -> None:
    with suppress(OSError):
        room = MOST_BYTES
        for used, entry in sorted(((each.stat().st_mtime, each) for each in _root().iterdir()), reverse=True):
            room -= _bytes_in(entry)
            if room < 0 and used < time.time() - _KEPT_SECONDS:
                shutil.rmtree(entry, ignore_errors=True)
