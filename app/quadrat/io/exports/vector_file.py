"""Writing features as a GeoPackage, a Shapefile or GeoJSON."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from quadrat.arrays import Array
from quadrat.io.exports.sidecars import geopackage_sidecars, shapefile_sidecars
from quadrat.io.grid import reproject_points
from quadrat.io.outputs import check_outputs, explained, staged
from quadrat.messages import QuadratError

GEOPACKAGE, SHAPEFILE, GEOJSON = ".gpkg", ".shp", ".geojson"
VECTOR_OUTPUTS = (GEOPACKAGE, SHAPEFILE, GEOJSON)
_SHAPEFILE_NAME_BYTES = 10
_DRIVERS: dict[str, dict[str, Any]] = {
    # Programs from before 2024 warn about later versions.
    GEOPACKAGE: {"driver": "GPKG", "dataset_options": {"VERSION": "1.2"}},
    SHAPEFILE: {"driver": "ESRI Shapefile", "encoding": "UTF-8", "layer_options": {"2GB_LIMIT": "YES"}},
    GEOJSON: {"driver": "GeoJSON"},
}
# Nine decimals of a degree are a tenth of a millimetre, which the pixels of close-range imagery need.
_STANDARD_GEOJSON = {"RFC7946": "YES", "COORDINATE_PRECISION": "9"}


def vector_sidecars(path: Path) -> list[Path]:
    """The files that go with this one, and are replaced or removed with it."""
    suffix = path.suffix.lower()
    if suffix not in VECTOR_OUTPUTS:
        raise QuadratError(
            "The name {path} does not say which kind of layer to write. "
            "End it with .gpkg for a GeoPackage, .shp for a Shapefile or .geojson for GeoJSON.",
            path=path,
        )
    with explained(path):
        return shapefile_sidecars(path) if suffix == SHAPEFILE else geopackage_sidecars(path)


def check_vector_output(path: Path, inputs: Iterable[Path] = (), overwrite: bool = True) -> None:
    """Refuses, before any long work, a layer that could not or must not be written."""
    check_outputs([path], vector_sidecars(path), inputs, overwrite)


@contextmanager
def staged_vector(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """As `staged`, for one layer and its sidecars."""
    with staged(path, sidecars=vector_sidecars(path), inputs=inputs) as [draft]:
        yield draft


def write_features(
    path: Path,
    layer: str,
    fields: Mapping[str, Array],
    crs: Any = None,
    kind: str | None = None,
    wkb: Array | None = None,
    *,
    id_field: str | None = None,
    time_zones: Mapping[str, Array] | None = None,
    metadata: Mapping[str, str] | None = None,
) -> None:
    """Writes a layer in the format that the name's ending asks for, or adds to it if it is there.

    `wkb` holds geometries of the type `kind`; a plain table has neither. Masked values and NaN are written as
    null. In a GeoPackage `id_field` becomes the features' own identifier, and the layer keeps `metadata`.
    `time_zones` has GDAL's flag for each value of a field of times. GeoJSON is in WGS 84 (RFC 7946).
    """
    from pyogrio import raw

    suffix = path.suffix.lower()
    options, names = dict(_DRIVERS[suffix]), list(fields)
    crs = crs.to_wkt() if hasattr(crs, "to_wkt") else crs
    if suffix == GEOPACKAGE:
        own = {"FID": id_field or unused_name("fid", names), "GEOMETRY_NAME": unused_name("geom", names)}
        options |= {"layer_options": own, "layer_metadata": metadata}
    elif suffix == SHAPEFILE:
        layer, names = path.stem, shapefile_names(names)
    elif wkb is not None and _is_on_earth(crs):
        wkb, crs, options["layer_options"] = _in_degrees(wkb, crs), "EPSG:4326", _STANDARD_GEOJSON
    # GDAL gives a Shapefile a small ending, whichever it is asked for.
    written = path.with_suffix(SHAPEFILE) if suffix == SHAPEFILE else path
    if path.exists():
        path.replace(written)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "'crs' was not provided")
            raw.write(
                written.absolute(),
                wkb,
                [np.ma.getdata(values) for values in fields.values()],
                names,
                [np.ma.getmaskarray(each) if np.ma.is_masked(each) else None for each in fields.values()],
                layer=layer,
                geometry_type=kind,
                crs=crs or None,
                append=written.exists(),
                gdal_tz_offsets=time_zones,
                **options,
            )
    except RuntimeError as error:
        raise OSError(str(error)) from error
    written.replace(path)


def unused_name(name: str, taken: Iterable[str]) -> str:
    """The name, numbered if need be. The names of fields are the same in any letter case."""
    taken = {each.casefold() for each in taken}
    numbered = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(each for each in numbered if each.casefold() not in taken)


def shapefile_names(names: Iterable[str]) -> list[str]:
    """Distinct names of at most ten bytes. GDAL would cut a Chinese letter in half."""
    short: dict[str, str] = {}
    for name in names:
        endings = ("" if number == 1 else f"_{number}" for number in count(1))
        cuts = (
            name.encode()[: _SHAPEFILE_NAME_BYTES - len(end)].decode(errors="ignore") + end for end in endings
        )
        cut = next(each for each in cuts if each.casefold() not in short)
        short[cut.casefold()] = cut
    return list(short.values())


def _is_on_earth(crs: Any) -> bool:
    from pyproj import CRS

    return bool(crs) and CRS.from_user_input(crs).geodetic_crs is not None


def _in_degrees(wkb: Array, crs: Any) -> Array:
    import shapely

    def move(points: Array) -> Array:
        return np.column_stack(
            [*reproject_points(points[:, 0], points[:, 1], crs, "EPSG:4326"), points[:, 2:]]
        )

    return np.asarray(shapely.to_wkb(shapely.transform(shapely.from_wkb(wkb), move, include_z=None)))
