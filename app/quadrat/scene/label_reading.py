"""The one way in for labels and references, whatever file they come in."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from quadrat.arrays import Mask, PixelIndices
from quadrat.io.backgrounds import AsLabels
from quadrat.io.class_scheme import read_legend_classes, scheme_beside
from quadrat.io.grid import Grid
from quadrat.io.labels.coordinates import (
    PositionColumns,
    is_crs,
    other_fields,
    read_coordinates,
    read_label_sheet,
    shape_column,
)
from quadrat.io.labels.fields import candidate_fields
from quadrat.io.labels.formats import FileKind, Format, file_kind, format_of, label_file
from quadrat.io.labels.label_raster import read_label_raster
from quadrat.io.labels.label_set import LabelOptions, LabelSet, under_legend
from quadrat.io.labels.placing import Marks, settle
from quadrat.io.labels.regridding import regridded
from quadrat.io.labels.roi_placing import place_rois
from quadrat.io.labels.roi_text import parse_roi_text
from quadrat.io.labels.spectral_library import library_fields, read_library
from quadrat.io.rasters.nodata import DEEP_FILL, Nodata
from quadrat.io.tables import SampleTable, table_of
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.scene.band_columns import in_bands_of
from quadrat.scene.matching_units import spectra_in_units_of
from quadrat.scene.resampled_scene import ResampledScene
from quadrat.scene.roi_check import checked_against
from quadrat.scene.scene import Scene
from quadrat.scene.spectra_table import SpectraTable

_VALUES_AT_A_TIME = 8_000_000

_DEFAULTS = LabelOptions()


def read_labels(
    path: Path, target: Scene | Grid, options: LabelOptions = _DEFAULTS, progress: Progress = no_progress
) -> LabelSet:
    """Labels on the valid pixels of an image, or anywhere on a grid.

    Spectra that do not lie on the target come with no pixels, and with a column for each of an image's
    used bands: a table, an ROI file with no positions, or a second file beside labelled spectra.
    """
    path = label_file(path)
    if isinstance(target, Grid):
        return settle(path, _read(path, target, options, progress), target)
    if isinstance(target, ResampledScene):
        return on_coarser_grid(path, read_labels(path, target.source, options, progress), target)
    names = tuple(file.name for file in target.spec.paths)
    options = replace(options, image_dates=tuple(target.dates), image_names=names)
    if isinstance(target, SpectraTable):
        marks = _beside_spectra(path, target, options, progress)
    else:
        marks = _read(path, target.grid, options, part(progress, 0, 0.5))
        if not options.trust_positions:
            marks = checked_against(path, marks, target)
    if marks.pixels is None:
        marks = _with_used_bands(path, marks, target)
    return settle(path, marks, target.grid, partial(valid_at, target, part(progress, 0.5, 1)))


def on_coarser_grid(path: Path, labels: LabelSet, scene: ResampledScene) -> LabelSet:
    """Labels are read on the image's own grid, since that is what their rows and columns count in."""
    if labels.pixels is None:
        return labels
    kept, pixels = regridded(labels.pixels, labels.groups, scene.source.grid, scene.grid)
    marks = Marks(
        labels.classes,
        labels.class_indices[kept],
        pixels,
        labels.groups[kept],
        outside=labels.outside,
        on_nodata=labels.on_nodata,
        in_conflict=labels.in_conflict,
        unanswered=labels.unanswered,
        notes=labels.notes,
    )
    return settle(path, marks, scene.grid)


def survey_labels(path: Path, options: LabelOptions = _DEFAULTS, progress: Progress = no_progress) -> Marks:
    """What a file holds, with no image to lay it on: see its `counts`, `unit` and `notes`."""
    path = label_file(path)
    # Nothing is learnt from a survey, so a 0 of doubtful meaning is listed like any other value.
    marks = _read(path, None, replace(options, background=AsLabels(assumed=True)), progress)
    if not len(marks.class_indices):
        raise QuadratError("{path} holds no labels. Check that it is the right file.", path=path)
    return marks


def class_fields(path: Path, options: LabelOptions = _DEFAULTS) -> list[str]:
    """The fields that could hold the class, the likeliest first; none for ROIs and rasters."""
    path = label_file(path)
    match format_of(path):
        case Format.VECTOR:
            from quadrat.io.labels.vectors import features_of

            return candidate_fields(features_of(path, None, options).fields)
        case Format.DELIMITED:
            return candidate_fields(other_fields(read_label_sheet(path, options)))
        case Format.LIBRARY:
            return candidate_fields(library_fields(path, options.encoding))
        case _:
            return []


def _read(
    path: Path, grid: Grid | None, options: LabelOptions, progress: Progress, like: SampleTable | None = None
) -> Marks:
    if options.crs and not is_crs(options.crs):
        raise QuadratError(
            "“{text}” is not a known coordinate system. Give its code, such as EPSG:4326, or its WKT.",
            text=options.crs[:80],
        )
    if options.one_class and format_of(path) is not Format.VECTOR:
        raise QuadratError(
            "{path} is no vector file, so its labels cannot all be given one class.", path=path
        )
    marks = _read_by_format(path, grid, options, progress, like)
    if options.legend is None:
        return marks
    return marks.with_classes(*under_legend(path, marks.classes, read_legend_classes(options.legend)))


def _read_by_format(
    path: Path, grid: Grid | None, options: LabelOptions, progress: Progress, like: SampleTable | None
) -> Marks:
    match format_of(path):
        case Format.ROI_TEXT:
            return place_rois(path, parse_roi_text(path, options.encoding), grid, options.crs)
        case Format.ROI_XML:
            from quadrat.io.labels.roi_xml import read_roi_xml

            return read_roi_xml(path, grid, options, progress)
        case Format.VECTOR:
            from quadrat.io.labels.vectors import read_vector

            return read_vector(path, grid, options, progress)
        case Format.LABELME:
            from quadrat.io.labels.labelme import read_labelme

            return read_labelme(path, grid, options, progress)
        case Format.COCO:
            from quadrat.io.labels.coco import read_coco

            return read_coco(path, grid, options, progress)
        case Format.RASTER:
            scheme = options.legend or scheme_beside(path)
            listed = read_legend_classes(scheme) if scheme else ()
            marks = read_label_raster(path, grid, options, progress, listed)
            note = Message("Class names were looked up in {path}.", path=scheme)
            return replace(marks, notes=(*marks.notes, *[note] * (scheme != options.legend)))
        case Format.LIBRARY:
            return read_library(path, options)
        case Format.DELIMITED:
            sheet = read_label_sheet(path, options)
            if (heading := shape_column(sheet)) and like is None:
                from quadrat.io.labels.vectors import features_in_sheet, marks_of_features

                features = features_in_sheet(sheet, heading, grid, options)
                return marks_of_features(path, features, grid, options, progress)
            if any(PositionColumns.among(sheet.columns)) and like is None:
                return read_coordinates(sheet, grid, options)
            table = table_of(sheet, options.field, like)
            spectra = table.features.astype(np.float32)
            marks = Marks(table.classes, table.class_indices, spectra=spectra, notes=table.notes, unit="rows")
            return marks if like else replace(marks, headings=table.column_names)


def _beside_spectra(path: Path, scene: SpectraTable, options: LabelOptions, progress: Progress) -> Marks:
    """The image's own labels; or another file's spectra; or, if it has none, its positions."""
    if path.samefile(scene.spec.paths[0]):
        return scene.labelled_by(options.field)
    both_tables = scene.table is not None and format_of(path) is Format.DELIMITED
    if both_tables or file_kind(path, options.encoding) is FileKind.LABELLED_SPECTRA:
        marks = _read(path, None, options, progress, scene.table)
        if marks.spectra is not None:
            return marks
    return _read(path, scene.grid, options, progress)


def _with_used_bands(path: Path, marks: Marks, scene: Scene) -> Marks:
    assert marks.spectra is not None
    spectra, resampling = in_bands_of(scene, marks, path)
    valid = ~Nodata((DEEP_FILL,)).matches(spectra).any(axis=1)
    spectra, notes = spectra_in_units_of(scene, spectra[valid], path) if valid.any() else (spectra[:0], [])
    return replace(
        marks,
        class_indices=marks.class_indices[valid],
        spectra=spectra,
        on_nodata=int((~valid).sum()),
        notes=(*marks.notes, *resampling, *notes),
    )


def valid_at(scene: Scene, progress: Progress, pixels: PixelIndices) -> Mask:
    """Whether each of these pixels has data and is not masked."""
    valid = np.zeros(len(pixels), bool)
    batch = _VALUES_AT_A_TIME // len(scene.bands)
    for start in range(0, len(pixels), batch):
        progress(start / len(pixels))
        valid[start : start + batch] = scene.read_pixels(pixels[start : start + batch]).valid
    return valid
