"""A class map as a GeoPackage with one polygon a patch."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import shapely
from pyogrio import read_info

from quadrat.arrays import Array
from quadrat.io.exports.geopackage import append_rows, map_positions, on_map
from quadrat.io.exports.raw_band import RawBand
from quadrat.io.exports.sidecars import add_element, plain_text
from quadrat.io.exports.tracing import Outlines, outlines
from quadrat.io.grid import Grid
from quadrat.legend import MapClass, value_table
from quadrat.messages import tr
from quadrat.progress import Progress

_LAYER = "classes"
_POLYGON = 3
_POINTS_AT_ONCE = 2**18


def write_polygons(
    path: Path, codes: RawBand, grid: Grid, classes: Sequence[MapClass], progress: Progress
) -> None:
    names, colours = np.empty((2, 256), object)
    for entry in classes:
        names[entry.code], colours[entry.code] = entry.name, entry.colour

    # With no patch at all, the layer must still be there.
    nothing = Outlines(*np.empty((6, 0), np.int32))
    for batch in chain([nothing], outlines(codes, progress)):
        fields = {
            "code": value_table(classes)[batch.codes].astype(np.int64),
            "class": names[batch.codes],
            "colour": colours[batch.codes],
            "pixels": batch.pixels.astype(np.int64),
        }
        if grid.transform is None and grid.control_points:
            wkb = shapely.to_wkb(
                on_map(shapely.from_wkb(_wkb(batch, lambda rows, columns: (columns, rows))), grid)
            )
        else:
            wkb = _wkb(batch, partial(map_positions, grid))
        append_rows(path, _LAYER, fields, grid, "Polygon", wkb)
    append_rows(path, "layer_styles", _default_style(classes), grid)
    # On a full disk GDAL drops the spatial index without a word.
    if not read_info(path.absolute(), _LAYER)["capabilities"]["fast_spatial_filter"]:
        raise OSError(tr("it does not read back as it was written"))


def _wkb(batch: Outlines, place: Callable[[Array, Array], tuple[Array, Array]]) -> Array:
    """Past its first byte a polygon is all words of four bytes: counts, and four for each point."""
    first_rings, points_before = (np.cumsum(each) - each for each in (batch.ring_counts, batch.ring_sizes))
    counts_so_far = np.arange(1, len(points_before) + 1) + 2 * np.repeat(
        np.arange(1, len(first_rings) + 1), batch.ring_counts
    )
    ring_starts = 4 * points_before + counts_so_far - 1
    starts = ring_starts[first_rings] - 2
    words = np.empty(4 * len(batch.rows) + len(ring_starts) + 2 * len(starts), "<u4")
    words[ring_starts], words[starts], words[starts + 1] = batch.ring_sizes, _POLYGON, batch.ring_counts
    offsets = np.repeat(counts_so_far.astype(np.int32), batch.ring_sizes)
    # A view in which a point may start at any word.
    points = np.ndarray(max(len(words) - 3, 0), "<c16", words, strides=(4,))
    for start in range(0, len(offsets), _POINTS_AT_ONCE):
        some = slice(start, start + _POINTS_AT_ONCE)
        x, y = place(batch.rows[some], batch.columns[some])
        points[4 * np.arange(start, start + len(x)) + offsets[some]] = x + 1j * y
    polygons = np.empty(len(starts), object)
    polygons[:] = [
        b"".join((b"\1", words[start:end].data)) for start, end in pairwise([*starts.tolist(), len(words)])
    ]
    return polygons


def _default_style(classes: Sequence[MapClass]) -> dict[str, Array]:
    """The row from which QGIS colours and names the layer."""
    style = Element("qgis", version="3.0.0", styleCategories="Symbology")
    renderer = SubElement(style, "renderer-v2", type="categorizedSymbol", attr="code")
    categories, symbols = SubElement(renderer, "categories"), SubElement(renderer, "symbols")
    for entry in classes:
        code = str(entry.value)
        add_element(categories, "category", "", value=code, symbol=code, label=plain_text(entry.name))
        fill = SubElement(
            SubElement(symbols, "symbol", type="fill", name=code), "layer", {"class": "SimpleFill"}
        )
        options = SubElement(fill, "Option", type="Map")
        for name, value in (("color", "{},{},{},255".format(*entry.rgb)), ("outline_style", "no")):
            SubElement(options, "Option", type="QString", name=name, value=value)
    row = {
        "f_table_catalog": "",
        "f_table_schema": "",
        "f_table_name": _LAYER,
        "f_geometry_column": "geom",
        "styleName": _LAYER,
        "styleQML": tostring(style, "unicode"),
        "styleSLD": "",
        "description": "",
    }
    return {key: np.array([text], object) for key, text in row.items()} | {
        "useAsDefault": np.array([True]),
        "update_time": np.array(["NaT"], "datetime64[ms]"),
    }
