"""What a file is, told quickly from its first bytes."""

import re
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from zipfile import is_zipfile

import numpy as np

from quadrat.io.archives import members
from quadrat.io.delimited import read_sheets
from quadrat.io.geometry import VECTOR_SUFFIXES, vector_layers
from quadrat.io.labels import roi_text
from quadrat.io.labels.coordinates import has_positions
from quadrat.io.labels.fields import OWN_FIELDS
from quadrat.io.labels.label_arrays import holds_cube
from quadrat.io.labels.label_raster import open_label_raster
from quadrat.io.labels.label_set import LabelOptions
from quadrat.io.labels.spectral_library import is_library
from quadrat.io.legends import LEGEND_SUFFIXES
from quadrat.io.offline import local_file, unreadable
from quadrat.io.rasters.array_files import ARRAY_SUFFIXES
from quadrat.io.rasters.datasets import open_raster
from quadrat.io.rasters.unsupported import refuse_enmap_level_1b
from quadrat.io.sensors.products import PRODUCT_METADATA, is_product
from quadrat.io.workbooks import WORKBOOK_SUFFIXES
from quadrat.messages import QuadratError
from quadrat.tiles import Window

_TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab", ".txt", ".data"})
_SHAPEFILE_PARTS = frozenset({".dbf", ".shx", ".prj", ".cpg"})
_PROJECTS = {
    **dict.fromkeys((".qgs", ".qgz", ".qlr"), "QGIS"),
    **dict.fromkeys((".aprx", ".mxd", ".lyr", ".lyrx"), "ArcGIS"),
}
_CLOSED_FORMATS = {
    **dict.fromkeys((".gsg", ".ecd", ".ecs"), "ArcGIS"),
    **dict.fromkeys((".aoi", ".sig"), "ERDAS IMAGINE"),
    **dict.fromkeys((".cep", ".collect-data"), "Collect Earth"),
    ".evf": "ENVI",
    ".numbers": "Numbers",
}
_BAND_HEADING = re.compile(r"(b|band)[ _]?\d+a?|\d{3,}(\.\d+)? ?(nm)?", re.I)
_FEW_VALUES = 32
_FIRST_ROWS = 20
_GLIMPSE = 128
_START_BYTES = 131_072


class Format(Enum):
    ROI_TEXT = auto()
    ROI_XML = auto()
    VECTOR = auto()
    LABELME = auto()
    COCO = auto()
    DELIMITED = auto()
    """A table, as text or in a workbook."""
    LIBRARY = auto()
    """An ENVI spectral library."""
    RASTER = auto()
    """Or anything else that is left to the image readers."""


class FileKind(Enum):
    IMAGE = auto()
    LABELS = auto()
    CLASS_RASTER = auto()
    """One band of class-like values: labels, a class map, or a band of an image."""
    LABELLED_SPECTRA = auto()
    """Opens alone, and also serves as labels or a test set for an open image."""


def label_file(path: Path) -> Path:
    """The local file to read; any part of a Shapefile stands for the whole."""
    path = local_file(path)
    if path.suffix.lower() in _SHAPEFILE_PARTS:
        return next((main for end in (".shp", ".SHP") if (main := path.with_suffix(end)).is_file()), path)
    return path


def format_of(path: Path) -> Format:
    suffix = path.suffix.lower()
    if PRODUCT_METADATA.fullmatch(path.name):
        return Format.RASTER
    if path.is_file() and not path.stat().st_size:
        raise QuadratError("{path} is empty. Copy or export it again.", path=path)
    if suffix == ".zip" and is_zipfile(path):
        with members(path) as found:
            refuse_enmap_level_1b(path, [Path(member.name).name for member in found])
    if suffix == ".json" and path.is_file() and (annotations := _annotation_format(path)):
        return annotations
    if suffix in VECTOR_SUFFIXES:
        return Format.RASTER if suffix == ".gpkg" and _holds_only_tiles(path) else Format.VECTOR
    if path.is_dir():
        return Format.RASTER
    start = _start(path)
    if start.startswith("JoeB"):
        raise QuadratError(
            "{path} is ENVI Classic's binary ROI file, which only ENVI reads. Open it in ENVI's ROI tool and "
            "choose File > Output ROIs to ASCII, or in ENVI 5 save it as XML.",
            path=path,
        )
    _refuse_other_kinds(path)
    if suffix in WORKBOOK_SUFFIXES:
        return Format.DELIMITED
    if is_library(path):
        return Format.LIBRARY
    if "<RegionsOfInterest" in start:
        return Format.ROI_XML
    if roi_text.SIGNATURE.search(start) and not start.startswith(",".join(OWN_FIELDS)):
        return Format.ROI_TEXT
    if (suffix == ".csv" and re.match(r'"?WKT"?[,;\t]', start)) or (suffix == ".tab" and _is_mapinfo(start)):
        return Format.VECTOR
    is_grid = re.match(r"\s*(ncols|north:)\s", start, re.I)
    return Format.DELIMITED if suffix in _TABLE_SUFFIXES and not is_grid else Format.RASTER


def file_kind(path: Path, encoding: str | None = None) -> FileKind:
    path = label_file(path)
    if path.is_file() and is_product(path):
        return FileKind.IMAGE
    match format_of(path):
        case Format.VECTOR | Format.ROI_XML | Format.LIBRARY | Format.LABELME | Format.COCO:
            return FileKind.LABELS
        case Format.ROI_TEXT:
            has_spectra = roi_text.names_bands(_start(path))
        case Format.DELIMITED:
            placed = list(filter(has_positions, read_sheets(path, encoding, _FIRST_ROWS).values()))
            has_spectra = not placed or any(map(_BAND_HEADING.fullmatch, placed[0].columns))
        case Format.RASTER:
            return FileKind.CLASS_RASTER if _looks_like_classes(path, encoding) else FileKind.IMAGE
    return FileKind.LABELLED_SPECTRA if has_spectra else FileKind.LABELS


def _refuse_other_kinds(path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix in LEGEND_SUFFIXES:
        raise QuadratError(
            "{path} is a legend: it names and colours classes, but marks no pixels. Give it beside the "
            "labels (--legend), or add its classes to a project as a scheme.",
            path=path,
        )
    if program := _PROJECTS.get(suffix):
        raise QuadratError(
            "{path} belongs to {program}, and only points to the data. Choose the image or the layer itself.",
            path=path,
            program=program,
        )
    if program := _CLOSED_FORMATS.get(suffix):
        raise QuadratError(
            "{path} is in a format of {program} that Quadrat does not read. Export the training areas from "
            "there as a Shapefile or a CSV file.",
            path=path,
            program=program,
        )


def _annotation_format(path: Path) -> Format | None:
    """A list at the start of a COCO file may be very long, so any one of its three tells it."""
    start = _start(path)
    if re.search(r'"(features|geometry|arcs)"\s*:', start):
        return None
    if re.search(r'"(images|annotations|categories)"\s*:\s*\[', start):
        return Format.COCO
    return Format.LABELME if re.search(r'"(shapes|imageData)"\s*:', start) else None


def _is_mapinfo(start: str) -> bool:
    return start.lstrip().lower().startswith("!table") and "RASTER" not in start.upper()


def _holds_only_tiles(path: Path) -> bool:
    """A GeoPackage may hold a raster instead of shapes."""
    with suppress(QuadratError):
        if vector_layers(path):
            return False
    with suppress(QuadratError), open_raster(path):
        return True
    return False


def _start(path: Path) -> str:
    """The ASCII in a file's first bytes. The marks of every format are ASCII, whatever its encoding."""
    try:
        with path.open("rb") as file:
            start = file.read(_START_BYTES)
    except OSError as error:
        raise unreadable(path, error) from error
    return start.replace(b"\0", b"").replace(b"\r", b"\n").decode("ascii", "ignore")


def _looks_like_classes(path: Path, encoding: str | None) -> bool:
    """Whole numbers that have names, or are few, or lie in patches."""
    try:
        if path.is_dir():
            return False
        if path.suffix.lower() in ARRAY_SUFFIXES:
            return not holds_cube(path)
        with open_label_raster(path, LabelOptions(encoding=encoding)) as raster:
            if raster.legend.names:
                return True
            whole = raster.grid.window
            corners = {
                (
                    max(whole.height * down // 6 - _GLIMPSE // 2, 0),
                    max(whole.width * across // 6 - _GLIMPSE // 2, 0),
                )
                for down in (1, 3, 5)
                for across in (1, 3, 5)
            }
            blocks = [raster.read(Window(*corner, _GLIMPSE, _GLIMPSE).clipped(whole)) for corner in corners]
    except QuadratError:
        # Opening it as an image will tell what, if anything, is wrong with it.
        return False
    values = np.concatenate([np.ravel(block) for block in blocks]).astype(float)
    values = np.asarray(values[np.isfinite(values) & (values != raster.nodata) & (values != 0)])
    if raster.is_painted:
        # A photograph may have a white collar, but has next to no runs of any other colour.
        painted = values[values != 255]
        return bool(len(np.unique(painted)) > 1 and np.mean(np.diff(painted) == 0) > 0.9)
    if (values % 1).any():
        return False
    return len(np.unique(values)) <= _FEW_VALUES or bool(np.mean(np.diff(values) == 0) > 0.7)
