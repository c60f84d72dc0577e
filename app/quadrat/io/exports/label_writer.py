"""Labels and sample points as GeoPackage, CSV or ENVI ROI text, which all read back as they were."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from quadrat.arrays import Array, ClassCodes, PixelIndices
from quadrat.io.collection_grid import CollectionGrid
from quadrat.io.geometry import read_features, read_unplaced
from quadrat.io.grid import Grid, reproject_points
from quadrat.io.labels.coordinates import PositionColumns, locate, other_fields, read_label_sheet
from quadrat.io.labels.formats import Format, format_of, label_file
from quadrat.io.labels.image_field import IMAGE_FIELD, image_column, names_image
from quadrat.io.labels.label_set import LabelOptions
from quadrat.io.labels.placing import OUTSIDE, pixels_at
from quadrat.io.outputs import spreadsheet_text, staged
from quadrat.legend import MapClass, value_table
from quadrat.messages import QuadratError

LABEL_SUFFIXES = (".gpkg", ".csv", ".txt")
_ROWS_AT_A_TIME = 5_000
_PLACE = {"row", "column"}
_BAND_FIELD = re.compile(r"B\d+")
_LINE_BREAK = re.compile(r"[\r\n]+")


def write_labels(
    path: Path,
    grid: Grid,
    classes: Sequence[MapClass],
    pixels: PixelIndices,
    codes: ClassCodes,
    groups: Array | None = None,
    spectra: Array | None = None,
    inputs: Iterable[Path] = (),
    drawn: Mapping[int, bytes] = {},
    extra: Mapping[str, Array] = {},
) -> None:
    """The suffix picks the format. Answers with no class ("can't tell") are not labels, and are left out.

    In a GeoPackage a group of several pixels is one polygon: as it was drawn, if `drawn` has its WKB.
    `extra` are further fields, with a value for each label. A collection adds the field “image”.
    """
    if path.suffix.lower() not in LABEL_SUFFIXES:
        raise QuadratError(
            "{path}: labels are written as .gpkg, .csv or .txt (ENVI ROI text). End the name in one.",
            path=path,
        )
    if isinstance(grid, CollectionGrid) and path.suffix.lower() == ".txt":
        raise QuadratError("{path}: ENVI ROI text holds one image. End the name in .gpkg or .csv.", path=path)
    known = np.isin(codes, [entry.code for entry in classes])
    if not known.any():
        raise QuadratError("There are no labels to write to {path} yet. Label some pixels first.", path=path)
    pixels, codes = pixels[known], codes[known]
    spectra = None if spectra is None else spectra[known]
    if path.suffix.lower() == ".txt":
        with staged(path, inputs=inputs) as [draft]:
            _write_roi_text(draft, grid, classes, pixels, codes, spectra)
        return
    legend = np.empty((256, 2), object)
    for entry in classes:
        legend[entry.code] = entry.name, entry.colour
    fields = {
        "class": legend[codes, 0],
        "code": value_table(classes)[codes].astype(np.int64),
        "colour": legend[codes, 1],
    }
    fields |= {name: values[known] for name, values in extra.items()}
    if groups is not None:
        fields["group"] = groups[known].astype(np.int64)
    if spectra is not None:
        fields |= {f"B{number}": band for number, band in enumerate(spectra.T, 1)}
    if (
        path.suffix.lower() == ".gpkg"
        and groups is not None
        and len(np.unique(fields["group"])) < len(pixels)
    ):
        with staged(path, inputs=inputs) as [draft]:
            _write_regions(draft, grid, pixels, fields, drawn)
    else:
        write_points(path, grid, pixels, fields, inputs)


def write_points(
    path: Path, grid: Grid, pixels: PixelIndices, fields: Mapping[str, Any], inputs: Iterable[Path] = ()
) -> None:
    """A point at each pixel's centre, as .gpkg or .csv. Each field is a sequence of numbers or of text."""
    writer = {".gpkg": _write_geopackage, ".csv": _write_csv}.get(path.suffix.lower())
    if writer is None:
        raise QuadratError("{path}: points are written as .gpkg or .csv. End the name in one.", path=path)
    columns = {name: np.asarray(values) for name, values in fields.items()}
    columns = {
        name: values.astype(object) if values.dtype.kind == "U" else values
        for name, values in columns.items()
    }
    if isinstance(grid, CollectionGrid):
        images, columns["row"], columns["column"] = grid.places(pixels)
        columns[IMAGE_FIELD] = np.array(grid.names, object)[images]
    else:
        columns["row"], columns["column"] = np.divmod(np.asarray(pixels, np.int64), grid.width)
    with staged(path, inputs=inputs) as [draft]:
        writer(draft, grid, columns)


def read_points(
    path: Path, grid: Grid, options: LabelOptions | None = None
) -> tuple[Array, dict[str, Array]]:
    """Each point's pixel (-1 outside the grid) and its fields, in order. A CSV's fields are text.

    Empty text comes back as None.
    """
    pixels, fields = _read_points(label_file(path), grid, options or LabelOptions())
    for values in fields.values():
        if values.dtype == object:
            values[[isinstance(value, str) and not value.strip() for value in values]] = None
    return pixels, fields


def _read_points(path: Path, grid: Grid, options: LabelOptions) -> tuple[Array, dict[str, Array]]:
    if isinstance(grid, CollectionGrid):
        return _read_places(path, grid, options)
    if format_of(path) is Format.VECTOR:
        import shapely

        features = read_features(path, grid, options.layer, crs=options.crs, encoding=options.encoding)
        centres = shapely.centroid(features.geometries)
        centres[shapely.is_empty(centres)] = None
        return pixels_at(grid, shapely.get_y(centres), shapely.get_x(centres)), features.fields
    sheet = read_label_sheet(path, options)
    if not any(PositionColumns.among(sheet.columns)):
        raise QuadratError(
            "{path} has no positions. Keep its columns “x” and “y”, or “row” and “column”.", path=path
        )
    return locate(sheet, grid, options.crs)[0], other_fields(sheet)


def _read_places(path: Path, grid: CollectionGrid, options: LabelOptions) -> tuple[Array, dict[str, Array]]:
    """Images may overlap, so a point of a collection is known by its fields alone."""
    if format_of(path) is Format.VECTOR:
        fields = columns = read_unplaced(path, options.layer, options.encoding).fields
    else:
        sheet = read_label_sheet(path, options)
        fields, columns = (
            other_fields(sheet),
            {name: sheet.numbers(name) for name in sheet.columns if name in _PLACE},
        )
    if (names := image_column(fields)) is None or not columns.keys() >= _PLACE:
        raise QuadratError(
            "{path} has no positions. Keep its columns “image”, “row” and “column”.", path=path
        )
    pixels = np.full(len(names), OUTSIDE)
    for image, (name, own) in enumerate(zip(grid.names, grid.grids, strict=True)):
        rows = np.flatnonzero(names_image(names, [name]))
        found = pixels_at(own, columns["row"][rows], columns["column"][rows])
        pixels[rows] = np.where(found == OUTSIDE, OUTSIDE, grid.from_image(image, found))
    return pixels, fields


def _by_image(grid: Grid, columns: Mapping[str, Array]) -> Iterator[tuple[Grid, Array]]:
    """The grid of each image that has rows in these columns, and those rows."""
    if isinstance(grid, CollectionGrid):
        for name, own in zip(grid.names, grid.grids, strict=True):
            if len(rows := np.flatnonzero(columns[IMAGE_FIELD] == name)):
                yield own, rows
    else:
        yield grid, np.arange(len(next(iter(columns.values()))))


def _write_shapes(
    path: Path, layer: str, grid: Grid, columns: Mapping[str, Array], kind: str, shapes: Array
) -> None:
    """`shapes` are in the columns and rows of their own images."""
    import shapely

    from quadrat.io.exports.geopackage import on_map
    from quadrat.io.exports.vector_file import write_features

    crs = grid.shared_crs if isinstance(grid, CollectionGrid) else grid.crs
    for own, rows in _by_image(grid, columns):
        reproject = partial(reproject_points, source=own.crs if crs else None, target=crs)
        shapes[rows] = shapely.transform(on_map(shapes[rows], own), reproject, interleaved=False)
    write_features(path, layer, columns, crs, kind, shapely.to_wkb(shapes))


def _write_geopackage(path: Path, grid: Grid, columns: dict[str, Array]) -> None:
    import shapely

    points = shapely.points(columns["column"] + 0.5, columns["row"] + 0.5)
    _write_shapes(path, "points", grid, columns, "Point", points)


def _write_regions(
    path: Path, grid: Grid, pixels: PixelIndices, fields: dict[str, Array], drawn: Mapping[int, bytes]
) -> None:
    """One layer, so that it reads back whole. A GIS lists its polygons and its lone points apart."""
    import shapely

    from quadrat.io.exports.outlines import region_outline

    order = np.lexsort((pixels, fields["code"], fields["group"]))
    starts = np.flatnonzero(
        np.diff(fields["group"][order], prepend=-1) | np.diff(fields["code"][order], prepend=-1)
    )
    firsts, sizes = order[starts], np.diff(starts, append=len(order))
    rows, columns = np.divmod(pixels[firsts], grid.width)
    shapes = shapely.points(columns + 0.5, rows + 0.5)
    for place in np.flatnonzero(sizes > 1):
        own = pixels[order[starts[place] : starts[place] + sizes[place]]]
        shapes[place] = region_outline(own, drawn.get(fields["group"][firsts[place]]), grid)
    table = {name: values[firsts] for name, values in fields.items() if not _BAND_FIELD.fullmatch(name)}
    table["pixels"] = sizes
    if isinstance(grid, CollectionGrid):
        images = grid.places(pixels[firsts]).images
        table[IMAGE_FIELD] = np.array(grid.names, object)[images]
        tops = np.repeat(np.take(grid.tops, images), shapely.get_num_coordinates(shapes))
        shapes = shapely.transform(shapes, lambda x, y: (x, y - tops), interleaved=False)
    kind = "MultiPolygon" if (sizes > 1).all() else "Unknown"
    _write_shapes(path, "labels", grid, table, kind, shapes)


def _write_csv(path: Path, grid: Grid, columns: dict[str, Array]) -> None:
    placed: dict[str, Array] = defaultdict(lambda: np.full(len(columns["row"]), None))
    for own, rows in _by_image(grid, columns):
        if own.is_georeferenced:
            x, y = own.to_map(columns["row"][rows] + 0.5, columns["column"][rows] + 0.5)
            placed["x"][rows], placed["y"][rows] = x, y
            if own.crs and (own.crs.is_projected or own.crs.is_geographic):
                degrees = np.round(reproject_points(x, y, own.crs, "EPSG:4326"), 9)
                placed["longitude"][rows], placed["latitude"][rows] = degrees
    columns |= placed
    # Excel needs the byte order mark to see that the file is UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        for start in range(0, len(columns["row"]), _ROWS_AT_A_TIME):
            cells = (_cells(values[start : start + _ROWS_AT_A_TIME]) for values in columns.values())
            writer.writerows(zip(*cells, strict=True))


def _cells(values: Array) -> list[Any]:
    if values.dtype == object:
        return [spreadsheet_text(value) if isinstance(value, str) else value for value in values]
    # As Python floats, single-precision values would print with spurious digits.
    return list((values.astype(str) if values.dtype == np.float32 else values).tolist())


def _write_roi_text(
    path: Path,
    grid: Grid,
    classes: Sequence[MapClass],
    pixels: PixelIndices,
    codes: ClassCodes,
    spectra: Array | None,
) -> None:
    """ENVI Classic's layout, with one added comment for each class's code."""
    header = ["; ENVI Output of ROIs (Quadrat)", f"; Number of ROIs: {len(classes)}"]
    header.append(f"; File Dimension: {grid.width} x {grid.height}")
    for entry in classes:
        header += [
            ";",
            f"; ROI name: {_LINE_BREAK.sub(' ', entry.name)}",
            "; ROI rgb value: {{{}, {}, {}}}".format(*entry.rgb),
            f"; ROI npts: {np.count_nonzero(codes == entry.code)}",
            f"; ROI class code: {entry.value}",
        ]
    rows, columns = np.divmod(pixels, grid.width)
    table = [np.zeros(len(pixels)), columns + 1, rows + 1]
    formats = {"ID": "%7d", "X": "%6d", "Y": "%6d"}
    if grid.transform is not None:
        table += grid.to_map(rows, columns)
        formats |= {"Map X": "%16.14g", "Map Y": "%16.14g"}
    if spectra is not None:
        table += list(spectra.T)
        formats |= {f"B{number}": "%11.9g" for number in range(1, spectra.shape[1] + 1)}
    header.append(";" + " ".join(name.rjust(len(style % 0)) for name, style in formats.items())[1:])
    text = "\n".join(header) + "\n"
    # A byte order mark would puzzle ENVI, so only names that need it get one.
    with path.open("w", encoding="ascii" if text.isascii() else "utf-8-sig", newline="\r\n") as file:
        file.write(text)
        for entry in classes:
            if len(members := np.flatnonzero(codes == entry.code)):
                block = np.column_stack([column[members] for column in table])
                block[:, 0] = np.arange(1, len(block) + 1)
                np.savetxt(file, block, list(formats.values()))
                file.write("\n")
