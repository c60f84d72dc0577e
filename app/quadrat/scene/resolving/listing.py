"""Every file that a chosen file, folder or archive stands for, and what its name alone rules out."""

import datetime
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from quadrat.io.archives import is_archive, unpacked
from quadrat.io.offline import local_file, unreadable
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.envi_header import data_beside, header_beside
from quadrat.io.sensors import snap
from quadrat.io.sensors.band_names import band_kind, is_ancillary_file, is_panchromatic
from quadrat.io.sensors.products import PRODUCT_METADATA, RASTER_SUFFIXES, is_product
from quadrat.messages import QuadratError
from quadrat.scene.recipe import FileRole, Reason
from quadrat.scene.resolving.mask_files import is_mask_file
from quadrat.scene.spec import Correction

BATCH_RECORDS = ".quadrat-batch"
"""A folder that holds this is full of maps, and never of imagery."""
# Beside GeoTIFFs these are previews, indexes or the originals, but alone they are the imagery.
_OTHER_FORMATS = (
    ".png",
    ".jpg",
    ".jpeg",
    ".vrt",
    ".ntf",
    ".pix",
    ".mat",
    ".npy",
    ".npz",
    ".hdf",
    ".ecw",
    ".sid",
)
_OWN_METADATA = re.compile(r"(_MTL|-METADATA)\.\w+$", re.IGNORECASE)
# What tells a product's copies of a band apart. Of each set, the first in the alphabet is the best.
_COPY_MARKS = re.compile(r"_[126]0m(?![a-z\d])|_[FS]RE(?=_B)|(?<=_CLM|_EDG)_R\d", re.IGNORECASE)
_RESOLUTION_FOLDER = re.compile(r"R\d\dm")
# AWS has a tile's bands seven folders below it, and an order may wrap them again.
_DEEPEST = 10


@dataclass(eq=False)
class Entry:
    """One file while it is being resolved."""

    origin: int
    inner: str
    """These two are as in `RecipeFile`."""
    path: Path
    """Where it can be read."""
    is_named: bool = False
    """The analyst chose this very file, and not a folder that holds it."""
    role: FileRole = FileRole.IMAGERY
    reason: Reason = Reason.BANDS
    stated: Correction = Correction()  # noqa: RUF009
    date: datetime.date | None = None
    file: BandFile | None = None
    key: str = ""
    """What a correction would call it."""

    def set_aside(self, reason: Reason) -> None:
        if self.stated.role is None:
            self.role, self.reason = FileRole.UNUSED, reason


def is_raster(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in (*RASTER_SUFFIXES, *_OTHER_FORMATS) or (
        suffix in ("", ".raw") and bool(header_beside(path))
    )


def entries_of(given: Path, origin: int = 0) -> list[Entry]:
    path = local_file(given)
    suffix = path.suffix.lower()
    if suffix in (".7z", ".rar"):
        raise QuadratError("{path} is an archive. Unpack it, and open the folder.", path=path)
    if suffix == ".dim" or (suffix == ".data" and path.with_suffix(".dim").is_file()):
        return [
            Entry(origin, way_between(path, file), file, True)
            for file in snap.band_files(path.with_suffix(".dim"))
        ]
    if PRODUCT_METADATA.fullmatch(path.name):
        own = _OWN_METADATA.search(path.name)
        found = list(_in_folder(path.parent, origin, "..", set(), path.name[: own.start()] if own else ""))
    elif (is_archive(path) and is_product(path)) or (path.is_dir() and not (path / "hdr.adf").exists()):
        found = list(_in_folder(path if path.is_dir() else unpacked(path), origin, ".", set()))
    else:
        file = data_beside(path) if suffix == ".hdr" else path
        return [Entry(origin, way_between(path, file), file, True)]
    rasters = [entry for entry in found if entry.role is FileRole.IMAGERY]
    if not rasters:
        raise QuadratError(
            "{path} holds no band files or other rasters. Choose the image's files themselves.", path=path
        )
    others = [entry for entry in rasters if entry.path.suffix.lower() in _OTHER_FORMATS]
    for entry in others if len(others) < len(rasters) else ():
        entry.set_aside(Reason.PICTURE)
    return found


def set_aside_by_name(entries: Sequence[Entry]) -> None:
    """Previews, flags and coarser copies; unless they are all that there is."""
    best: dict[object, Entry] = {}
    spare: dict[Entry, Reason] = {}
    for entry in sorted(entries, key=lambda entry: (entry.path.parent.name, entry.path.name.upper())):
        stem, folder = entry.path.stem, entry.path.parent
        product = folder.parent if _RESOLUTION_FOLDER.fullmatch(folder.name) else folder
        may_be_copy = (band_kind(stem) or is_mask_file(entry.path)) and (
            product != folder or _COPY_MARKS.search(stem)
        )
        if is_ancillary_file(stem) or is_panchromatic(entry.path):
            spare[entry] = Reason.ANCILLARY
        elif may_be_copy and best.setdefault((product, _COPY_MARKS.sub("", stem)), entry) is not entry:
            spare[entry] = Reason.COARSER
    if not all(entry in spare or is_mask_file(entry.path) for entry in entries):
        for entry, reason in spare.items():
            entry.set_aside(reason)


def _in_folder(folder: Path, origin: int, way: str, seen: set[Path], prefix: str = "") -> Iterator[Entry]:
    if folder.resolve() in seen or way.count("/") > _DEEPEST or (seen and (folder / BATCH_RECORDS).exists()):
        return
    seen.add(folder.resolve())
    try:
        paths = sorted(path for path in folder.iterdir() if path.name.startswith(prefix))
    except OSError as error:
        raise unreadable(folder, error) from error
    for path in paths:
        inner, suffix = f"{way}/{path.name}".removeprefix("./"), path.suffix.lower()
        if path.name.startswith((".", "__MACOSX")) or (
            suffix == ".data" and path.with_suffix(".dim") in paths
        ):
            continue
        if suffix == ".dim":
            files = snap.band_files(path)
            yield from (
                Entry(origin, f"{way}/{way_between(folder, file)}".removeprefix("./"), file, True)
                for file in files
            )
        elif (path.is_dir() and not (path / "hdr.adf").exists()) or (is_archive(path) and is_product(path)):
            yield from _in_folder(path if path.is_dir() else unpacked(path), origin, inner, seen)
        elif path.is_dir() or (path.is_file() and is_raster(path)):
            yield Entry(origin, inner, path)
        else:
            yield Entry(origin, inner, path, role=FileRole.UNUSED, reason=Reason.NO_RASTER)


def way_between(start: Path, file: Path) -> str:
    return Path(os.path.relpath(file, start)).as_posix()
