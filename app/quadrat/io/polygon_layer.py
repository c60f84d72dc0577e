"""A user's polygons with their own fields, read so that they can be given back as they came."""

import json
import math
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from pyproj import CRS

from quadrat.arrays import Array
from quadrat.io.areas import metres_per_pixel
from quadrat.io.geometry import (
    UnplacedFeatures,
    beyond_degrees,
    placed_features,
    read_raw,
    read_unplaced,
    vector_details,
)
from quadrat.io.grid import Grid
from quadrat.messages import Message, QuadratError

# GDAL's flag for a time zone is 0 if there is none, and else this plus the offset in quarters of an hour.
UTC_FLAG = 100
# The usual name of row numbers, and that which the API gives to those of a table in memory.
_PLAIN_IDS = ("fid", "quadrat_row")
_EARTH_RADIUS = 6_371_000
_LARGEST_EXACT_FLOAT = 2**53


@dataclass(frozen=True)
class PolygonLayer:
    """Every array has an entry for each feature, in the file's order."""

    path: Path
    name: str
    geometries: Array
    """Shapely geometries as the file holds them, heights and faults included; None where there is none."""
    crs: str | None
    fields: dict[str, Array]
    """Masked arrays of the fields' own types, masked where a value is null. Text is of type object."""
    id_field: str | None = None
    """The field that holds the identifiers which the file keeps apart from its fields, such as `fid`."""
    time_zones: dict[str, Array] = field(default_factory=dict)
    """For each field of times, GDAL's flag for the zone of each value."""
    metadata: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.geometries)

    def on_grid(self, grid: Grid, crs: Any = None) -> tuple[Array, tuple[Message, ...]]:
        """Valid polygons with x as the column and y as the row, and notes for the user.

        A feature that has no area, or cannot be placed, is an empty polygon. `crs` overrules the file's.
        """
        flat = _in_short_edges(shapely.force_2d(self.geometries), crs or self.crs, grid)
        placed = placed_features(self.path, flat, {}, grid, self.crs, crs)
        shapes, notes = valid_polygons(placed.geometries), list(placed.notes)
        if count := np.count_nonzero(shapely.is_empty(shapes)):
            notes.append(
                Message(
                    "{path} has features that are no polygons, or cannot be placed: {count:,}.",
                    path=self.path,
                    count=count,
                )
            )
        return shapes, tuple(notes)


def read_polygon_layer(
    path: Path, layer: str | None = None, encoding: str | None = None, *, may_be_empty: bool = False
) -> PolygonLayer:
    """From any vector file. `layer` is needed only if it holds several; `encoding` overrules the file's."""
    read = read_unplaced(path, layer, encoding, as_stored=True)
    if not (shapely.get_dimensions(read.geometries) == 2).any() and (
        len(read.geometries) or not may_be_empty
    ):
        raise QuadratError(
            "{path} holds no polygons. Choose a layer of areas, not of points or lines.", path=path
        )
    details = vector_details(path, read.name, encoding)
    types = dict(zip(details["fields"], details["dtypes"], strict=True))
    fields: dict[str, Array] = {}
    zones = {}
    if id_field := _id_field(read, details):
        fields[id_field] = np.ma.masked_array(read.ids)
    for name, values in read.fields.items():
        stored = types.get(name, "object")
        if stored.startswith("datetime64"):
            fields[name], zones[name] = _times(values, stored)
        elif values.dtype.kind == "f":
            fields[name] = _numbers(values, stored)
            if stored == "int64" and (np.abs(values) >= _LARGEST_EXACT_FLOAT).any():
                fields[name] = _long_integers(path, read.name, name, np.isnan(values), read.ids)
        elif values.dtype == object:
            texts = np.array([_text(value) for value in values], object)
            fields[name] = np.ma.masked_array(texts, [text is None for text in texts])
        else:
            fields[name] = np.ma.masked_array(values)
    metadata = details["layer_metadata"] or {}
    # GeoJSON that names no coordinate system passes for degrees, whatever its numbers.
    crs = None if read.crs == "EPSG:4326" and beyond_degrees(read.geometries) else read.crs
    return PolygonLayer(path, read.name, read.geometries, crs, fields, id_field, zones, metadata)


def valid_polygons(geometries: Array) -> Array:
    """Each geometry as a valid polygon or multipolygon, which is empty if it has no area."""
    shapes = np.where(shapely.get_dimensions(geometries) == 2, geometries, shapely.Polygon())
    faulty = ~shapely.is_valid(shapes)
    shapes[faulty] = shapely.make_valid(shapes[faulty], method="structure", keep_collapsed=False)
    for place in np.flatnonzero(shapely.get_type_id(shapes) == shapely.GeometryType.GEOMETRYCOLLECTION):
        parts = shapely.get_parts(shapes[place])
        shapes[place] = shapely.union_all([shapely.Polygon(), *parts[shapely.area(parts) > 0]])
    return shapes


def _in_short_edges(geometries: Array, crs: Any, grid: Grid) -> Array:
    """An edge that is straight in one CRS bends in another, so long ones are cut before they are moved."""
    if not crs or grid.crs == crs or (pixel := metres_per_pixel(grid)) is None:
        return geometries
    own = CRS.from_user_input(crs)
    unit = own.axis_info[0].unit_conversion_factor * (_EARTH_RADIUS if own.is_geographic else 1)
    # A chord of this length strays from its arc by a few thousandths of a pixel.
    step = math.sqrt(0.02 * pixel * _EARTH_RADIUS) / unit
    long = shapely.length(geometries) > 2 * step
    geometries[long] = shapely.segmentize(valid_polygons(geometries[long]), step)
    return geometries


def _id_field(read: UnplacedFeatures, details: Any) -> str | None:
    """The name for the features' own identifiers, unless they are a field already or just count the rows."""
    is_geojson = details["driver"].startswith("GeoJSON")
    name = details["fid_column"] or ("id" if is_geojson else None)
    counts_rows = np.array_equal(read.ids, np.arange(len(read.ids)) + (not is_geojson))
    is_plain = counts_rows and (is_geojson or (name in _PLAIN_IDS and bool(read.fields)))
    return None if is_plain or name in read.fields else name


def _numbers(values: Array, stored: str) -> Array:
    """pyogrio reads whole numbers and truth values as floats where one of them is null."""
    is_null = np.isnan(values)
    return np.ma.masked_array(np.where(is_null, 0, values).astype(stored), is_null)


def _long_integers(path: Path, layer: str, name: str, is_null: Array, ids: Array) -> Array:
    """Read again without the nulls, since a float has rounded an identifier of seventeen digits."""
    values = np.zeros(len(ids), np.int64)
    [values[~is_null]] = read_raw(path, layer, columns=[name], fids=ids[~is_null], read_geometry=False)[3]
    return np.ma.masked_array(values, is_null)


def _times(texts: Array, stored: str) -> tuple[Array, Array]:
    """Each as the clock showed it, and the flag of its zone."""
    times = [datetime.fromisoformat(text) if isinstance(text, str) and text else None for text in texts]
    offsets = [time.utcoffset() if time else None for time in times]
    flags = [0 if offset is None else UTC_FLAG + int(offset.total_seconds() // 900) for offset in offsets]
    local = np.array([time and time.replace(tzinfo=None) for time in times], "datetime64[ms]").astype(stored)
    return np.ma.masked_array(local, np.isnat(local)), np.array(flags)


def _text(value: object) -> str | None:
    """Lists become JSON and binary values hexadecimal, since not every format can hold them."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, np.ndarray):
        return json.dumps(value.tolist(), ensure_ascii=False)
    return value.hex() if isinstance(value, bytes) else None if value != value else str(value)
