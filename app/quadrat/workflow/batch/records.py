"""What each map in a folder was made from, so that a second run does only what is missing or stale."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec

from quadrat.io.outputs import staged

RECORDS_FOLDER = ".quadrat-batch"
Document = TypeVar("Document")
Stamps = dict[str, tuple[int, int] | None]
"""The size and the time of change of each file; None for one that is not there."""


class ClassArea(msgspec.Struct, frozen=True):
    name: str
    value: int
    pixels: int
    hectares: float | None
    """None where the scene has no coordinate system."""


class Record(msgspec.Struct, frozen=True):
    method: str
    """A digest of the model and the options."""
    paths: tuple[Path, ...]
    stamps: Stamps
    """As they were before the scene was read."""
    notes: tuple[str, ...] = ()
    areas: tuple[ClassArea, ...] | None = None
    """None while the map is being made."""
    digests: dict[str, str] = {}
    """Of each file that was written, by its name."""

    @property
    def is_current(self) -> bool:
        return self.areas is not None and self.stamps == stamps_of(self.paths, map(Path, self.stamps))


def stamps_of(paths: Iterable[Path], files: Iterable[Path]) -> Stamps:
    """Of the `files` that were read, and of those that would be if they appeared in or beside `paths`."""
    watched = set(files)
    for path in paths:
        if path.is_dir():
            # A GIS leaves statistics and overviews beside whatever it shows.
            watched |= {file for file in path.rglob("*") if not file.name.endswith((".aux.xml", ".ovr"))}
        else:
            watched |= {path, path.with_suffix(".hdr"), Path(f"{path}.hdr")}
    return {str(file): _stamp(file) for file in sorted(watched) if not file.is_dir()}


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def encoded(document: object) -> bytes:
    """Paths become absolute, since another process may work in another folder."""
    return msgspec.json.encode(document, enc_hook=lambda path: str(path.absolute()))


def decoded(content: bytes, kind: type[Document]) -> Document:
    return msgspec.json.decode(content, type=kind, dec_hook=lambda _, text: Path(text))


def record_path(folder: Path, name: str) -> Path:
    return folder / RECORDS_FOLDER / f"{name}.json"


def recorded_names(folder: Path) -> list[str]:
    return sorted(path.stem for path in (folder / RECORDS_FOLDER).glob("*.json"))


def read_record(folder: Path, name: str) -> Record | None:
    try:
        return decoded(record_path(folder, name).read_bytes(), Record)
    except (OSError, msgspec.DecodeError):
        return None


def write_record(folder: Path, name: str, record: Record) -> None:
    with staged(record_path(folder, name)) as [draft]:
        draft.write_bytes(encoded(record))
