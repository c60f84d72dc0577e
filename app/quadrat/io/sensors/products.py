"""Which files make an image, and in what order."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from quadrat.io.archives import is_archive, members, unpacked
from quadrat.io.offline import local_file, unreadable
from quadrat.io.rasters.envi_header import data_beside
from quadrat.io.rasters.limits import MAX_FILES
from quadrat.io.sensors import snap
from quadrat.io.sensors.band_names import (
    band_code,
    colour_wavelength,
    is_ancillary,
    is_panchromatic,
    quality_rule,
)
from quadrat.io.sensors.dates import without_date
from quadrat.messages import QuadratError

_RASTER_SUFFIXES = frozenset({
    ".tif", ".tiff", ".gtif", ".jp2", ".img", ".dat", ".bsq", ".bil", ".bip", ".asc", ".hgt", ".nc", ".nc4",
    ".h5", ".he5", ".dim",
})  # fmt: skip
_SHAPE_SUFFIXES = (".shp", ".gpkg", ".geojson", ".kml", ".gdbtable")
PRODUCT_METADATA = re.compile(
    r".*_MTL\.(txt|xml|json)|MTD_MSIL\w+\.xml|manifest\.safe|tileInfo\.json|.*-METADATA\.XML|.*\.dim", re.I
)
_OWN_METADATA = re.compile(r"(_MTL|-METADATA)\.\w+$", re.IGNORECASE)
_RESOLUTION = re.compile(r"_(\d\d)m$", re.IGNORECASE)
_ACQUISITION = re.compile(r"L[CEOTM]0\d_\w{4}_\d{6}_\d{8}|L[CEOTM]\d{14}|T\d\d[A-Z]{3}_\d{8}T\d{6}")
_SENTINEL_FOLDERS = (
    "GRANULE/*/IMG_DATA/*",
    "GRANULE/*/IMG_DATA/R??m/*",
    "IMG_DATA/*",
    "IMG_DATA/R??m/*",
    "R??m/*",
)
# AWS has a tile's days this far below it, and an order may wrap them again.
_DEEPEST_WRAPPER = 6


def image_files(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The files to read, in order, and those that were set aside."""
    files = list(dict.fromkeys(file for path in paths for file in _files_of(local_file(path))))
    if not files:
        raise QuadratError("No image was named. Choose one file, several band files or a product folder.")
    if len(files) > MAX_FILES:
        raise QuadratError(
            "{path} is one of {count:,} band files, and the limit is {limit:,}. Choose fewer.",
            path=files[0],
            count=len(files),
            limit=MAX_FILES,
        )
    finest = {_band_name(file): file for file in sorted(files, key=lambda file: file.name, reverse=True)}
    spare = dict.fromkeys(
        file
        for file in files
        if is_ancillary(file.stem) or is_panchromatic(file) or finest[_band_name(file)].name != file.name
    )
    kept = [file for file in files if file not in spare]
    if all(quality_rule(file.stem) for file in kept):
        return _ordered(files), []
    return _ordered(kept), list(spare)


def is_product(path: Path) -> bool:
    """Whether it stands for imagery in other files. A zip may as well hold labels."""
    if path.suffix.lower() != ".zip" or path.is_dir():
        return path.is_dir() or is_archive(path) or PRODUCT_METADATA.fullmatch(path.name) is not None
    sizes: dict[str, int] = defaultdict(int)
    with members(path) as found:
        for member in found:
            sizes[Path(member.name).suffix.lower()] += member.size
    imagery = sum(sizes[suffix] for suffix in (*_RASTER_SUFFIXES, ".zip", ".tar", ".gz"))
    return imagery > sum(sizes[suffix] for suffix in _SHAPE_SUFFIXES)


def _files_of(path: Path) -> list[Path]:
    suffix = path.suffix.lower()
    if suffix in (".7z", ".rar"):
        raise QuadratError("{path} is an archive. Unpack it, and open the folder.", path=path)
    if suffix == ".dim" or (suffix == ".data" and path.with_suffix(".dim").is_file()):
        return snap.band_files(path.with_suffix(".dim") if path.is_dir() else path)
    if PRODUCT_METADATA.fullmatch(path.name):
        own = _OWN_METADATA.search(path.name)
        found = _folder_files(path.parent, path.name[: own.start()] if own else "")
    elif is_archive(path) and is_product(path):
        found = _folder_files(unpacked(path))
    elif path.is_dir() and not (path / "hdr.adf").exists():
        found = _folder_files(path)
    else:
        return [data_beside(path) if suffix == ".hdr" else path]
    if not found:
        raise QuadratError(
            "{path} holds no band files with names such as B4 or B8A. Choose the image's files themselves.",
            path=path,
        )
    return found


def _band_name(file: Path) -> str:
    """The same for Sentinel-2's copies of a band at 10, 20 and 60 m."""
    return _RESOLUTION.sub("", file.stem) if _RESOLUTION.search(file.stem) else file.name


def _ordered(files: list[Path]) -> list[Path]:
    """By their names where those tell the order, so that training and mapping agree on it; else as given."""
    stems = [file.stem for file in files if not quality_rule(file.stem)]
    numbered = len({re.sub(r"\d+", "", stem) for stem in stems}) == 1
    if numbered or all(band_code(stem) or colour_wavelength(stem) for stem in stems):
        return sorted(files, key=_spectral_order)
    return files


def _spectral_order(file: Path) -> tuple[bool, list[str], str]:
    acquisition = _ACQUISITION.search(file.name)
    code = band_code(file.stem)
    # By band number within an acquisition, since Landsat's thermal band has a prefix of its own.
    name = f"{acquisition[0]} {code}" if acquisition and code else _band_name(file).removesuffix(file.suffix)
    if not code and (wavelength := colour_wavelength(file.stem)):
        name = str(wavelength)
    natural = [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]
    return quality_rule(file.stem) is not None, natural, str(file)


def _folder_files(folder: Path, prefix: str = "", depth: int = 0) -> list[Path]:
    """Its band files; else its tiles or dates; else those of the folders and archives that it wraps."""
    try:
        found = [file for pattern in ("*", *_SENTINEL_FOLDERS) for file in sorted(folder.glob(pattern))]
    except OSError as error:
        raise unreadable(folder, error) from error
    found = [file for file in found if file.name.startswith(prefix) and file.name[0] != "."]
    rasters = [file for file in found if file.suffix.lower() in _RASTER_SUFFIXES and file.is_file()]
    quality = [file for file in rasters if quality_rule(without_date(file.stem)) or quality_rule(file.stem)]
    images = [file for file in rasters if not is_ancillary(file.stem) and file not in quality]
    if bands := [file for file in images if band_code(file.stem) or colour_wavelength(file.stem)]:
        return bands + quality
    if images:
        family = [part for file in _largest_family(images) for part in _files_of(file)]
        return family + quality if family else []
    wrapped = [
        file
        for inner in (found if depth < _DEEPEST_WRAPPER else ())
        if inner.is_dir() or (is_archive(inner) and is_product(inner))
        for file in _folder_files(inner if inner.is_dir() else unpacked(inner), depth=depth + 1)
    ]
    return wrapped or (rasters if len(rasters) == 1 and not depth else [])


def _largest_family(files: list[Path]) -> list[Path]:
    """Tiles and dates have names that differ only in their numbers. None if it is not plain which to take."""
    families = defaultdict(list)
    for file in files:
        families[re.sub(r"[nsew]?\d+[a-f\d]*", "", file.name.lower())].append(file)
    largest = max(families.values(), key=lambda own: sum(file.stat().st_size for file in own))
    return largest if len(largest) > 1 or len(families) == 1 else []
