"""Labels from a Shapefile, a GeoPackage, GeoJSON or any other vector file."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from affine import Affine

from quadrat.arrays import Array
from quadrat.io.delimited import Sheet, is_missing
from quadrat.io.geometry import Features, placed_features, read_features
from quadrat.io.grid import Grid
from quadrat.io.labels.coordinates import other_fields
from quadrat.io.labels.fields import UNLABELLED, ClassColumn, class_columns, read_classes
from quadrat.io.labels.image_field import rows_of_image
from quadrat.io.labels.label_set import FieldNeeded, LabelClass, LabelOptions, under_legend
from quadrat.io.labels.periods import current_samples
from quadrat.io.labels.placing import Marks
from quadrat.io.labels.shapes import mark_shapes
from quadrat.io.labels.vector_style import qgis_categories
from quadrat.messages import QuadratError
from quadrat.progress import Progress

_ANYWHERE = Grid(1, 1, Affine.identity())


def features_of(path: Path, grid: Grid | None, options: LabelOptions) -> Features:
    features = read_features(
        path, grid or _ANYWHERE, options.layer, crs=options.crs, encoding=options.encoding
    )
    if path.suffix.lower() == ".shp" and not (features.fields or options.one_class):
        raise QuadratError(
            "{path} has no fields, and so no classes. Put its .dbf file in the same folder.", path=path
        )
    # A field of lists, which GeoJSON allows, cannot hold a class.
    plain = {
        name: values
        for name, values in features.fields.items()
        if values.dtype != object or not any(isinstance(value, np.ndarray | list) for value in values)
    }
    return replace(features, fields=plain)


def features_in_sheet(sheet: Sheet, heading: str, grid: Grid | None, options: LabelOptions) -> Features:
    """From a column of GeoJSON, as Earth Engine writes it, or of WKT."""
    cells = sheet.columns[heading]
    texts = np.array([None if is_missing(cell) else cell.strip() for cell in cells], object)
    is_json = any(text and text.startswith("{") for text in texts)
    geometries = (shapely.from_geojson if is_json else shapely.from_wkt)(texts, on_invalid="ignore")
    if (broken := shapely.is_missing(geometries) & texts.astype(bool)).any():
        raise QuadratError(
            "{path}, line {line}: the shape in the column “{column}” is cut short or mistyped. "
            "Export the file again; a spreadsheet cuts long cells.",
            path=sheet.path,
            line=sheet.lines[broken][0],
            column=heading,
        )
    return placed_features(
        sheet.path, geometries, other_fields(sheet), grid or _ANYWHERE, "EPSG:4326", options.crs
    )


def read_vector(path: Path, grid: Grid | None, options: LabelOptions, progress: Progress) -> Marks:
    return marks_of_features(path, features_of(path, grid, options), grid, options, progress)


def marks_of_features(
    path: Path, features: Features, grid: Grid | None, options: LabelOptions, progress: Progress
) -> Marks:
    if not len(features.geometries):
        raise QuadratError("{path} holds no points or polygons. Check that its edits were saved.", path=path)
    if options.one_class:
        only = LabelClass(options.one_class)
        column = ClassColumn("", (only,), np.zeros(len(features.geometries), np.intp), None, ())
    else:
        column = _styled_classes(path, features.fields, options.field)
    labelled = column.class_indices != UNLABELLED
    if grid is None:
        return Marks(column.classes, column.class_indices[labelled], notes=column.notes, unit="shapes")
    current, of_other_dates = current_samples(path, features.fields, features.geometries, options)
    current = current & rows_of_image(features.fields, options.among_images, len(current))
    used = labelled & current
    marks = mark_shapes(
        column.classes,
        features.geometries[used],
        column.class_indices[used],
        grid,
        progress,
        None if column.groups is None else column.groups[used],
        options.scratch,
    )
    notes = (*features.notes, *column.notes, *of_other_dates, *marks.notes)
    return replace(marks, notes=notes, unanswered=int(np.count_nonzero(~labelled & current)))


def _styled_classes(path: Path, fields: Mapping[str, Array], field: str | None) -> ClassColumn:
    """A QGIS style beside the file names and colours its classes, and settles a doubt about the field."""
    styled_field, categories = qgis_categories(path.with_suffix(".qml"))
    try:
        column = read_classes(path, fields, field)
    except FieldNeeded:
        if field or styled_field not in fields:
            raise
        column = read_classes(path, fields, styled_field)
    if styled_field not in class_columns(fields, column.field) or not categories:
        return column
    classes, positions = under_legend(path, column.classes, categories)
    return column._replace(
        classes=classes, class_indices=np.append(positions, UNLABELLED)[column.class_indices]
    )
