"""Labelled spectra from an ENVI spectral library."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.io.backgrounds import is_fill
from quadrat.io.delimited import read_sheet
from quadrat.io.labels.fields import UNLABELLED, candidate_fields, read_classes
from quadrat.io.labels.label_set import LabelOptions
from quadrat.io.labels.placing import Marks
from quadrat.io.rasters.band_metadata import nanometres
from quadrat.io.rasters.datasets import find_raster, reading
from quadrat.io.rasters.envi_header import DESCRIBED_SUFFIXES, header_beside, read_header, split_list
from quadrat.legend import name_key
from quadrat.messages import Message, QuadratError

_NAMES, _STEMS = "spectra names", "names without numbers"
_COUNTER = re.compile(r"[\s_.#(-]*\d+\)?(\.(asd|sed|sig|spc|txt))*$", re.I)


def is_library(path: Path) -> bool:
    """Of the data file or its header."""
    if path.suffix.lower() == ".sli":
        return True
    # The image readers will say what is wrong with a header that cannot be read.
    with suppress(QuadratError):
        if path.suffix.lower() not in DESCRIBED_SUFFIXES and (header := header_beside(path)):
            return "spectral library" in read_header(header).get("file type", "").lower()
    return False


def library_fields(path: Path, encoding: str | None = None) -> dict[str, Array]:
    """The columns of the CSV that EnMAP-Box keeps beside a library, and the spectra's names."""
    raster = find_raster(path, encoding)
    if raster.envi is None:
        raise QuadratError("{path} has no header. Put its .hdr file in the same folder.", path=path)
    names, count = split_list(raster.header.get(_NAMES, "")), raster.envi.shape[1]
    if len(names) != count:
        raise QuadratError(
            "{path} holds {count:,} spectra and {names:,} names. Give each one name under “spectra names” in "
            "the header, without commas.",
            path=path,
            count=count,
            names=len(names),
        )
    fields = _attributes(raster.path.with_suffix(".csv"), names, encoding)
    stems = [_COUNTER.sub("", name) or name for name in names]
    if 1 < len(set(stems)) < len(set(names)) == count:
        fields[_STEMS] = np.array(stems, object)
    return fields | {_NAMES: np.array(names, object)}


def read_library(path: Path, options: LabelOptions) -> Marks:
    """Values that the library marks as bad or missing are NaN."""
    fields = library_fields(path, options.encoding)
    attributes = {name: cells for name, cells in fields.items() if name not in (_NAMES, _STEMS)}
    if options.field or not candidate_fields(attributes):
        column = read_classes(path, fields, options.field or (_STEMS if _STEMS in fields else _NAMES))
    else:
        column = read_classes(path, attributes, None)
    notes = list(column.notes)
    if column.field == _STEMS and not options.field:
        notes.append(
            Message(
                "Spectra whose names differ only in a closing number are one class. To keep them apart, "
                "choose the class field “spectra names” (--field)."
            )
        )
    raster = find_raster(path, options.encoding)
    with reading(raster.path), raster.open() as dataset:
        stored = dataset.read(1)
        spectra = np.where(is_fill(stored, dataset.nodata), np.nan, stored).astype(np.float32)
    # A library's channels run along a row, where an image has its columns.
    count, header = spectra.shape[1], raster.header
    wavelengths = _numbers(path, header, "wavelength", count)
    if good := _numbers(path, header, "bbl", count):
        spectra[:, np.equal(good, 0)] = np.nan
    spectra /= (_numbers(path, header, "reflectance scale factor", 1) or [1])[0] or 1
    headings = split_list(header.get("band names", ""))
    labelled = column.class_indices != UNLABELLED
    return Marks(
        column.classes,
        column.class_indices[labelled],
        spectra=spectra[labelled],
        notes=tuple(notes),
        headings=tuple(headings) if len(headings) == count else (),
        wavelengths=tuple(nanometres(wavelengths, header.get("wavelength units", ""))),
        unit="rows",
    )


def _numbers(path: Path, header: dict[str, str], key: str, count: int) -> list[float]:
    with suppress(ValueError):
        values = [float(item) for item in split_list(header.get(key, ""))]
        if len(values) in (0, count):
            return values
    raise QuadratError(
        "The header of {path} should give {count:,} numbers under “{key}”. Correct it, with decimal points.",
        path=path,
        count=count,
        key=key,
    )


def _attributes(path: Path, names: list[str], encoding: str | None) -> dict[str, Array]:
    """Only from a table with a column that lists these very spectra; another namesake is passed over."""
    keys = list(map(name_key, names))
    with suppress(QuadratError):
        columns = read_sheet(path, encoding).columns
        for heading, cells in columns.items():
            listed = list(map(name_key, cells))
            rows = {key: row for row, key in enumerate(listed)}
            if listed == keys or (len(rows) == len(listed) and rows.keys() >= set(keys)):
                order = slice(None) if listed == keys else [rows[key] for key in keys]
                return {name: values[order] for name, values in columns.items() if name != heading}
    return {}
