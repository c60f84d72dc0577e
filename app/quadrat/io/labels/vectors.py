"""Labels from a Shapefile, a GeoPackage, GeoJSON or any other vector file."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from affine import Affine

from quadrat.io.geometry import Features, read_features
from quadrat.io.grid import Grid
from quadrat.io.labels.fields import UNLABELLED, read_classes
from quadrat.io.labels.label_set import LabelOptions
from quadrat.io.labels.placing import Marks
from quadrat.io.labels.shapes import mark_shapes
from quadrat.messages import QuadratError
from quadrat.progress import Progress

_ANYWHERE = Grid(1, 1, Affine.identity())


def features_of(path: Path, grid: Grid | None, options: LabelOptions) -> Features:
    features = read_features(
        path, grid or _ANYWHERE, options.layer, crs=options.crs, encoding=options.encoding
    )
    if path.suffix.lower() == ".shp" and not features.fields:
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


def read_vector(path: Path, grid: Grid | None, options: LabelOptions, progress: Progress) -> Marks:
    features = features_of(path, grid, options)
    if not len(features.geometries):
        raise QuadratError("{path} holds no points or polygons. Check that its edits were saved.", path=path)
    column = read_classes(path, features.fields, options.field)
    labelled = column.class_indices != UNLABELLED
    if grid is None:
        return Marks(column.classes, column.class_indices[labelled], notes=column.notes, unit="shapes")
    marks = mark_shapes(
        column.classes,
        features.geometries[labelled],
        column.class_indices[labelled],
        grid,
        progress,
        None if column.groups is None else column.groups[labelled],
    )
    notes = (*features.notes, *column.notes, *marks.notes)
    return replace(marks, notes=notes, unanswered=int(np.count_nonzero(~labelled)))
