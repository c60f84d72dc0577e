"""Vector files, brought into an image's pixel space."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rasterio.crs import CRS

from quadrat.arrays import Array
from quadrat.io.collection_grid import CollectionGrid
from quadrat.io.grid import Grid, near_meridian, reproject_points
from quadrat.io.offline import OFFLINE, local_file, unreadable
from quadrat.io.rasters.limits import check_complete
from quadrat.io.text import encoding_of
from quadrat.io.vector_sources import (
    ARCHIVE_SUFFIXES,
    KML_SUFFIXES,
    check_all_features_read,
    gdal_name,
    kml_fields,
    scp_fields,
)
from quadrat.messages import Message, QuadratError

VECTOR_SUFFIXES = frozenset(
    {".shp", ".gpkg", ".geojson", ".geojsonl", ".json", ".gml", ".fgb", ".gdb", ".gpx", ".mif", ".sqlite"}
    | KML_SUFFIXES
    | ARCHIVE_SUFFIXES
)
_POINTERS = (b"<ogrvrt", b"<ogrwfs", b"wfs_capabilities", b"gdal_streamed_alg")
# A straight edge bends in another CRS, so it is cut into pieces of about this share of its shape.
_EDGE_SHARE = 1 / 32
_MOST_DEGREES = 360

_TURNS = threading.Lock()


@dataclass(frozen=True)
class Features:
    geometries: Array
    """Shapely geometries with x as the column and y as the row, from the corner; None if there is none."""
    fields: dict[str, Array]
    notes: tuple[Message, ...] = ()


class UnplacedFeatures(NamedTuple):
    """Features in the file's own coordinates."""

    name: str
    geometries: Array
    fields: dict[str, Array]
    crs: str | None
    ids: Array
    """The number by which GDAL knows each feature."""


def vector_layers(path: Path) -> list[str]:
    """The layers that have geometry."""
    import pyogrio

    with _reading(path) as name:
        return [str(layer) for layer, kind in pyogrio.list_layers(name) if kind is not None]


def read_features(
    path: Path, grid: Grid, layer: str | None = None, *, crs: Any = None, encoding: str | None = None
) -> Features:
    """`crs` and `encoding` overrule what the file says."""
    read = read_unplaced(path, layer, encoding)
    return placed_features(_local_vector(path), read.geometries, read.fields, grid, read.crs, crs)


def read_unplaced(
    path: Path, layer: str | None, encoding: str | None, as_stored: bool = False
) -> UnplacedFeatures:
    """With `as_stored`, shapes keep their heights, and dates and times come as text with their zones."""
    path = _local_vector(path)
    layers = _choose_layers(path, layer)
    if path.suffix.lower() == ".csv":
        encoding = encoding or encoding_of(path)
    read = [_read_layer(path, name, encoding, as_stored) for name in layers]
    filled = [each for each in read if len(each.geometries)] or read[:1]
    name, geometries, fields, own_crs, ids = filled[0]
    if path.suffix.lower() in KML_SUFFIXES:
        geometries = np.concatenate([each.geometries for each in filled])
        fields = kml_fields([(each.name, len(each.geometries), each.fields) for each in filled])
    elif path.suffix.lower() == ".scpx":
        fields = scp_fields(path, fields)
    elif path.suffix.lower() in (".geojson", ".json"):
        check_all_features_read(path, len(geometries), encoding)
    return UnplacedFeatures(name, geometries, fields, own_crs, ids)


def read_raw(path: Path, layer: str, **options: Any) -> Any:
    """`pyogrio.raw.read`, offline and with its errors explained."""
    import pyogrio.raw

    with _reading(path) as name:
        return pyogrio.raw.read(name, layer=layer, **options)


def vector_details(path: Path, layer: str, encoding: str | None) -> Any:
    """`pyogrio.read_info`, likewise."""
    import pyogrio

    with _reading(path) as name:
        return pyogrio.read_info(name, layer, encoding=encoding)


def placed_features(
    path: Path, geometries: Array, fields: dict[str, Array], grid: Grid, own_crs: Any, crs: Any = None
) -> Features:
    """`geometries` are in the file's `own_crs`, unless `crs` overrules it."""
    if isinstance(grid, CollectionGrid):
        return _on_every_image(path, geometries, fields, grid, own_crs, crs)
    # GeoJSON that names no coordinate system passes for degrees, whatever its numbers.
    mislabelled = own_crs == "EPSG:4326" and beyond_degrees(geometries)
    crs = crs or (None if mislabelled else own_crs)
    notes = []
    if grid.crs and not crs:
        notes.append(Message("{path} names no coordinate system, so the image's was assumed.", path=path))
    if not grid.is_georeferenced:
        geometries = _on_plain_grid(geometries, grid, path, crs)
    else:
        geometries = to_pixel_space(geometries, grid, crs)
    return Features(geometries, fields, tuple(notes))


def _on_every_image(
    path: Path, geometries: Array, fields: dict[str, Array], grid: CollectionGrid, own_crs: Any, crs: Any
) -> Features:
    """A feature comes once for each georeferenced image that it lies on, cut to that image."""
    import shapely

    shapes, rows = [np.empty(0, object)], [np.empty(0, np.int64)]
    for own, top in zip(grid.grids, grid.tops, strict=True):
        if own.is_georeferenced:
            placed = placed_features(path, geometries, {}, own, own_crs, crs).geometries
            box = shapely.box(0, 0, own.width, own.height)
            rows.append(np.flatnonzero(shapely.intersects(placed, box)))
            cut = shapely.intersection(shapely.make_valid(placed[rows[-1]]), box)
            shapes.append(shapely.transform(cut, partial(np.add, (0, top))))
    return Features(np.concatenate(shapes), {name: own[np.concatenate(rows)] for name, own in fields.items()})


def to_pixel_space(geometries: Array, grid: Grid, crs: Any = None) -> Array:
    """A geometry that cannot be expressed on the grid becomes None."""
    import shapely

    geometries = _without_unplaced(np.array(geometries, dtype=object))
    is_foreign = bool(crs and grid.crs and grid.crs != crs)
    if is_foreign and CRS.from_user_input(crs).is_geographic:
        [meridian], _ = reproject_points(*grid.to_map([grid.height / 2], [grid.width / 2]), grid.crs, crs)
        geometries = _around(geometries, meridian)
    if grid.control_points or is_foreign:
        lengths = shapely.length(geometries)
        long = lengths > 0
        geometries[long] = shapely.segmentize(geometries[long], lengths[long] * _EDGE_SHARE)
    if is_foreign:
        geometries = _without_unplaced(
            shapely.transform(
                geometries, lambda x, y: reproject_points(x, y, crs, grid.crs), interleaved=False
            )
        )
    if grid.central_longitude is not None:
        geometries = _around(geometries, grid.central_longitude)
    return _without_unplaced(
        shapely.transform(geometries, lambda x, y: grid.to_pixel(x, y, wrap=False)[::-1], interleaved=False)
    )


def _around(geometries: Array, meridian: float) -> Array:
    """Shapes in degrees, brought to this side of the globe unless that would turn them inside out."""
    import shapely

    moved = shapely.transform(geometries, lambda x, y: (near_meridian(x, meridian), y), interleaved=False)
    before, after = (np.diff(shapely.bounds(each)[:, ::2]).ravel() for each in (geometries, moved))
    is_world_wide = (before > 359) & (shapely.area(moved) == 0)
    return np.where((after < 180) & ~is_world_wide, moved, geometries)


@contextmanager
def _reading(path: Path) -> Iterator[str]:
    """Gives the name under which GDAL opens the file."""
    path = _local_vector(path)
    try:
        with _offline():
            yield gdal_name(path)
    except (RuntimeError, ValueError, LookupError) as error:
        raise _not_a_vector(path, error) from error


@contextmanager
def _offline() -> Iterator[None]:
    """pyogrio has a GDAL of its own, whose settings are the whole process's."""
    import pyogrio

    with _TURNS:
        before = {name: pyogrio.get_gdal_config_option(name) for name in OFFLINE}
        pyogrio.set_gdal_config_options(OFFLINE)
        try:
            yield
        finally:
            pyogrio.set_gdal_config_options(before)


def beyond_degrees(geometries: Array) -> bool:
    """Whether every point of these shapes is too far out to be a longitude and a latitude."""
    import shapely

    coordinates = shapely.get_coordinates(geometries)
    return bool(len(coordinates) and (np.abs(coordinates) > _MOST_DEGREES).any(axis=1).all())


def _without_unplaced(geometries: Array) -> Array:
    import shapely

    coordinates, owners = shapely.get_coordinates(geometries, return_index=True)
    geometries[owners[~np.isfinite(coordinates).all(axis=1)]] = None
    return geometries


def _on_plain_grid(geometries: Array, grid: Grid, path: Path, crs: Any) -> Array:
    import shapely

    geometries = _without_unplaced(geometries)
    if grid.hangs_below_axis(shapely.get_coordinates(geometries)[:, 1]):
        geometries = shapely.transform(geometries, lambda xy: xy * (1, -1))
    if crs and not shapely.intersects(geometries, shapely.box(0, 0, grid.width, grid.height)).any():
        raise QuadratError(
            "{path} holds map coordinates, but the image has no georeferencing. "
            "Georeference the image, or give positions as columns and rows.",
            path=path,
        )
    return geometries


def _read_layer(path: Path, name: str, encoding: str | None, as_stored: bool) -> UnplacedFeatures:
    import shapely

    about, ids, shapes, columns = read_raw(
        path, name, encoding=encoding, force_2d=not as_stored, datetime_as_string=as_stored, return_fids=True
    )
    fields = dict(zip(map(str, about["fields"]), columns, strict=True))
    return UnplacedFeatures(name, shapely.from_wkb(shapes, on_invalid="fix"), fields, about["crs"], ids)


def _choose_layers(path: Path, layer: str | None) -> list[str]:
    """All of a KML file's folders count; of a GPS file's layers, the first that is not empty."""
    layers = vector_layers(path)
    if not layers:
        raise QuadratError("{path} holds no points or polygons. Choose another file.", path=path)
    if layer is not None and layer in layers:
        return [layer]
    if layer is None and path.suffix.lower() == ".gpx":
        return ["waypoints", "tracks", "routes"]
    if layer is None and (len(layers) == 1 or path.suffix.lower() in KML_SUFFIXES):
        return layers
    raise QuadratError(
        "{path} holds these layers: {layers}. Name one of them, or save it as a file of its own.",
        path=path,
        layers=", ".join(layers),
    ).offering(layers)


def _local_vector(path: Path) -> Path:
    path = local_file(path)
    if path.is_file():
        try:
            with path.open("rb") as file:
                start = file.read(4096)
        except OSError as error:
            raise unreadable(path, error) from error
        if path.suffix.lower() == ".shp":
            # GDAL would read the shapes past a cut as empty. The header gives the length in 16-bit words.
            check_complete(path, 2 * int.from_bytes(start[24:28], "big"))
        if any(mark in start.lower() for mark in _POINTERS):
            raise QuadratError(
                "{path} only points to other data, and Quadrat works offline. Save it as a GeoPackage.",
                path=path,
            )
    return path


def _not_a_vector(path: Path, error: Exception) -> QuadratError:
    return QuadratError(
        "{path} cannot be read as points or polygons: {cause} "
        "Check that it is complete, with all its side files, or save it again as a GeoPackage.",
        path=path,
        # The advice that pyogrio adds is for programmers.
        cause=str(error).partition("; It might help")[0],
    )
