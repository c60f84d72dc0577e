"""Which files make an image, and in what order."""

import re
from collections.abc import Sequence
from pathlib import Path

from quadrat.io.offline import local_file, unreadable
from quadrat.io.rasters.envi_header import data_beside
from quadrat.io.rasters.limits import MAX_BANDS
from quadrat.io.sensors.band_names import (
    band_code,
    colour_wavelength,
    is_ancillary,
    is_panchromatic,
    quality_rule,
)
from quadrat.messages import Message, QuadratError

_RASTER_SUFFIXES = frozenset(
    {".tif", ".tiff", ".gtif", ".jp2", ".img", ".dat", ".bsq", ".bil", ".bip", ".asc"}
)
PRODUCT_METADATA = re.compile(r".*_MTL\.(txt|xml|json)|MTD_MSIL\w+\.xml|manifest\.safe", re.IGNORECASE)
_RESOLUTION = re.compile(r"_(\d\d)m$", re.IGNORECASE)
_ACQUISITION = re.compile(r"L[CEOTM]0\d_\w{4}_\d{6}_\d{8}|L[CEOTM]\d{14}|T\d\d[A-Z]{3}_\d{8}T\d{6}")
_SENTINEL_FOLDERS = (
    "GRANULE/*/IMG_DATA/*",
    "GRANULE/*/IMG_DATA/R??m/*",
    "IMG_DATA/*",
    "IMG_DATA/R??m/*",
    "R??m/*",
)


def image_files(paths: Sequence[Path]) -> tuple[list[Path], list[Message]]:
    """The files to read, in order, and a note on any that were set aside."""
    files: list[Path] = []
    for path in map(local_file, paths):
        if PRODUCT_METADATA.fullmatch(path.name):
            files += _folder_files(path.parent, path.name[:-8] if "_MTL." in path.name.upper() else "")
        elif path.suffix.lower() in (".zip", ".tar", ".tgz", ".7z", ".rar"):
            raise QuadratError("{path} is an archive. Unpack it, and open the folder.", path=path)
        elif path.is_dir() and not (path / "hdr.adf").exists():
            files += _folder_files(path)
        else:
            files.append(data_beside(path) if path.suffix.lower() == ".hdr" else path)
    files = list(dict.fromkeys(files))
    if not files:
        raise QuadratError("No image was named. Choose one file, several band files or a product folder.")
    if len(files) > MAX_BANDS:
        raise QuadratError(
            "{path} is one of {count:,} band files, and the limit is {limit:,}. Choose fewer.",
            path=files[0],
            count=len(files),
            limit=MAX_BANDS,
        )
    finest = {_band_name(file): file for file in sorted(files, key=lambda file: file.name, reverse=True)}
    spare = [
        file
        for file in files
        if is_ancillary(file.stem) or is_panchromatic(file) or finest[_band_name(file)].name != file.name
    ]
    kept = [file for file in files if file not in spare]
    if all(quality_rule(file.stem) for file in kept):
        kept, spare = files, []
    notes = [
        Message(
            "Previews, flags, panchromatic bands and coarser copies are not used: {names}.",
            names=", ".join(file.name for file in spare),
        )
    ]
    return _ordered(kept), notes if spare else []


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


def _folder_files(folder: Path, prefix: str = "") -> list[Path]:
    try:
        found = [file for pattern in ("*", *_SENTINEL_FOLDERS) for file in sorted(folder.glob(pattern))]
    except OSError as error:
        raise unreadable(folder, error) from error
    rasters = [
        file
        for file in found
        if file.suffix.lower() in _RASTER_SUFFIXES and file.name.startswith(prefix) and file.name[0] != "."
    ]
    bands = [
        file
        for file in rasters
        if (band_code(file.stem) or colour_wavelength(file.stem)) and not is_ancillary(file.stem)
    ]
    if not bands and len(rasters) == 1:
        return rasters
    if not bands:
        raise QuadratError(
            "{path} holds no band files with names such as B4 or B8A. Choose the image's files themselves.",
            path=folder,
        )
    scenes = sorted({scene[0] for file in bands if (scene := _ACQUISITION.search(file.name))})
    if len(scenes) > 1:
        raise QuadratError(
            "{path} holds several scenes: {names}. Choose the files of one.",
            path=folder,
            names=", ".join(scenes),
        )
    return bands + [file for file in rasters if quality_rule(file.stem)]
