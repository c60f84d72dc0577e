"""A class map as a GeoPackage with one polygon a patch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import shapely
from affine import Affine
from pyogrio import read_info
from rasterio.features import shapes
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from skimage.measure import label

from quadrat.arrays import Array
from quadrat.io.exports.geopackage import append_rows, map_positions
from quadrat.io.exports.raw_band import RawBand
from quadrat.io.exports.sidecars import add_element, plain_text
from quadrat.io.grid import Grid
from quadrat.legend import NO_CLASS, MapClass, value_table
from quadrat.messages import tr
from quadrat.progress import Progress

_STRIP_PIXELS = 2**19
_LAYER = "classes"


@dataclass
class _Patch:
    """The pieces, one or more a strip, of a patch that may go on below."""

    code: int
    pieces: list[shapely.Polygon]

    def joined(self) -> shapely.Polygon:
        if len(self.pieces) == 1:
            return self.pieces[0]
        # Holes never touch a strip's edge, and a union is far quicker without them.
        outline = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(self.pieces)))
        rings = [shapely.get_rings(piece)[1:] for piece in (outline, *self.pieces)]
        return shapely.polygons(outline.exterior, np.concatenate(rings))


def write_polygons(
    path: Path, codes: RawBand, grid: Grid, classes: Sequence[MapClass], progress: Progress
) -> None:
    names, colours = np.empty((2, 256), object)
    for entry in classes:
        names[entry.code], colours[entry.code] = entry.name, entry.colour

    def to_map(corners: Array) -> Array:
        return np.column_stack(map_positions(grid, corners[:, 1], corners[:, 0]))

    for polygons, values in _patches(codes, progress):
        fields = {
            "code": value_table(classes)[values].astype(np.int64),
            "class": names[values],
            "colour": colours[values],
            "pixels": shapely.area(polygons).astype(np.int64),
        }
        if grid.transform is None and grid.control_points:
            # Control points bend straight edges, and neighbours must bend alike.
            polygons = shapely.segmentize(polygons, 1)
        append_rows(
            path, _LAYER, fields, grid, "Polygon", shapely.to_wkb(shapely.transform(polygons, to_map))
        )
    append_rows(path, "layer_styles", _default_style(classes), grid)
    # On a full disk GDAL drops the spatial index without a word.
    if not read_info(path.absolute(), _LAYER)["capabilities"]["fast_spatial_filter"]:
        raise OSError(tr("it does not read back as it was written"))


def _patches(codes: RawBand, progress: Progress) -> Iterator[tuple[Array, Array]]:
    """Polygons in pixel space, with their codes, each as soon as it is whole."""
    unfinished: list[_Patch] = []
    codes_above = np.zeros(codes.window.width, np.uint8)
    patches_above = np.zeros(codes.window.width, np.intp)
    for strip in codes.strips(_STRIP_PIXELS):
        values = codes.read(strip)
        pieces = label(values, background=NO_CLASS, connectivity=1).astype(np.int32)
        polygons = _trace(pieces, strip.row)
        piece_codes = np.zeros(len(polygons), np.uint8)
        piece_codes[pieces] = values
        on_edge = np.setdiff1d(pieces[[0, -1]], [0])
        inside = np.setdiff1d(np.arange(1, len(polygons)), on_edge)

        # Pieces on the strip's edges are numbered on from the unfinished patches, then joined to them.
        top, bottom = np.searchsorted(on_edge, pieces[[0, -1]]) + len(unfinished)
        unfinished += [_Patch(int(piece_codes[piece]), [polygons[piece]]) for piece in on_edge]
        continued = (values[0] == codes_above) & (codes_above != NO_CLASS)
        patches, patch_of = _merged(unfinished, patches_above[continued], top[continued])

        codes_above = values[-1] * (strip.row + strip.height < codes.window.height)
        going_on = codes_above != NO_CLASS
        kept, patches_above[going_on] = np.unique(patch_of[bottom[going_on]], return_inverse=True)
        unfinished = [patches[index] for index in kept]
        finished = [patches[index] for index in np.setdiff1d(np.arange(len(patches)), kept)]
        yield (
            np.append(polygons[inside], [patch.joined() for patch in finished]),
            np.append(piece_codes[inside], np.array([patch.code for patch in finished], np.uint8)),
        )
        progress((strip.row + strip.height) / codes.window.height)


def _trace(pieces: Array, first_row: int) -> Array:
    """The polygon of each numbered piece, at the position of its number."""
    traced = list(shapes(pieces, pieces > 0, connectivity=4, transform=Affine.translation(0, first_row)))
    polygons = np.empty(len(traced) + 1, object)
    if traced:
        outlines = [outline["coordinates"] for outline, _ in traced]
        rings = list(chain.from_iterable(outlines))
        corners = np.fromiter(chain.from_iterable(chain.from_iterable(rings)), float).reshape(-1, 2)
        offsets = [np.cumsum([0, *map(len, parts)]) for parts in (rings, outlines)]
        numbers = [int(number) for _, number in traced]
        polygons[numbers] = shapely.from_ragged_array(shapely.GeometryType.POLYGON, corners, offsets)
    return polygons


def _merged(patches: list[_Patch], firsts: Array, seconds: Array) -> tuple[list[_Patch], Array]:
    """The patches with each linked pair made one, and the new position of each."""
    links = coo_array((np.ones(len(firsts)), (firsts, seconds)), shape=(len(patches), len(patches)))
    count, positions = connected_components(links, directed=False)
    merged = [_Patch(NO_CLASS, []) for _ in range(count)]
    for patch, position in zip(patches, positions, strict=True):
        merged[position].code = patch.code
        merged[position].pieces += patch.pieces
    return merged, positions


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
