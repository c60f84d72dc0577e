"""What each map in a folder was made from, so that a second run does only what is missing or stale."""

import hashlib
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from quadrat.io.outputs import staged
from quadrat.io.sensors.products import is_product
from quadrat.io.sensors.registry import open_band_file
from quadrat.messages import QuadratError
from quadrat.scene.recipe import SceneRecipe
from quadrat.scene.resolving.listing import BATCH_RECORDS, is_raster
from quadrat.workflow.maps.class_areas import ClassArea

RECORDS_FOLDER = BATCH_RECORDS
Document = TypeVar("Document")
Stamps = dict[str, tuple[int, int] | None]
"""Each file's size and time of change. An `.aux.xml` has the size and checksum of what matters in it."""
# A GIS writes these into the `.aux.xml` of whatever it shows. The rest of that file bears on the values.
_STATISTICS = re.compile(rb'<Histograms>.*?</Histograms>|<MDI key="STATISTICS_[^<]*</MDI>', re.DOTALL)
_EMPTY_ELEMENT = re.compile(rb"<(\w+)[^<>]*>\s*</\1>|<\?xml.*?>|(?<=>)\s+")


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
    recipe: SceneRecipe | None = None
    unfamiliar: float | None = None
    """The share of the scene that is unlike the model's labels."""
    doubt: float | None = None
    """One less the map's mean confidence."""
    layout: str = ""
    """The digest of its place among adjoining tiles, whose files are among the stamps."""

    @property
    def is_current(self) -> bool:
        if self.areas is None:
            return False
        return self.stamps == stamps_of(self.paths, [*map(Path, self.stamps), *_companions(self.paths[0])])


def _companions(path: Path) -> tuple[Path, ...]:
    """What its reader would find beside an image now, such as a mask that was downloaded since."""
    with suppress(QuadratError):
        return (
            open_band_file(path).files if path.is_file() and is_raster(path) and not is_product(path) else ()
        )
    return ()


def stamps_of(paths: Iterable[Path], files: Iterable[Path]) -> Stamps:
    """Of the `files` that were read, and of those that would be if they appeared in or beside `paths`."""
    watched = set(files)
    for path in paths:
        if path.is_dir():
            watched |= {file for file in path.rglob("*") if not file.name.endswith(".ovr")}
        else:
            watched |= {path, path.with_suffix(".hdr"), Path(f"{path}.hdr")}
    watched |= {Path(f"{file}.aux.xml") for file in watched if not file.name.endswith(".aux.xml")}
    # Files that are not there are left out, since which of them are watched changes from run to run.
    stamps = {str(file): _stamp(file) for file in sorted(watched) if not file.is_dir()}
    return {name: stamp for name, stamp in stamps.items() if stamp}


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        if file.name.endswith(".aux.xml"):
            content, count = _STATISTICS.sub(b"", file.read_bytes()), 1
            while count:
                content, count = _EMPTY_ELEMENT.subn(b"", content)
            return (len(content), zlib.crc32(content)) if content else None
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
