"""Images that are in memory: NumPy arrays, and xarray's DataArray and Dataset."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from affine import Affine
from rasterio.crs import CRS

from quadrat.arrays import Array, Mask
from quadrat.io.grid import Grid
from quadrat.io.rasters.band_metadata import FileBand, nanometres
from quadrat.io.rasters.units import Units
from quadrat.messages import QuadratError

_ROW_NAMES = ("y", "lat", "latitude", "row", "rows", "northing", "line")
_COLUMN_NAMES = ("x", "lon", "long", "longitude", "column", "columns", "col", "easting", "sample")
_FEW_BANDS = 16
_SAMPLED_A_SIDE = 64


@dataclass(frozen=True)
class ArrayImage:
    values: Array
    """(bands, rows, columns)."""
    bands: tuple[FileBand, ...]
    grid: Grid
    valid: Mask | None = None

    def described(self, field: str, values: Sequence[Any]) -> "ArrayImage":
        """With one of `FileBand`'s fields given for each band."""
        if len(values) != len(self.bands):
            raise QuadratError(
                "The array has {count} bands, and {given} {field}s were given. Give one for each band.",
                count=len(self.bands),
                given=len(values),
                field=field,
            )
        bands = (replace(band, **{field: value}) for band, value in zip(self.bands, values, strict=True))
        return replace(self, bands=tuple(bands))


def is_xarray(given: object) -> bool:
    return hasattr(given, "dims") and hasattr(given, "coords")


def numpy_image(values: Array, band_axis: int | None = None, band_count: int | None = None) -> ArrayImage:
    """The bands come first, unless `band_axis` says otherwise or just the last axis is `band_count` long."""
    if values.ndim not in (2, 3) or values.dtype.kind not in "iuf" or not values.size:
        raise QuadratError(
            "An image is an array of real numbers, in bands, rows and columns. This one holds {kind} in the "
            "shape {shape}.",
            kind=values.dtype,
            shape=values.shape,
        )
    if band_axis not in (None, *range(-3, 3)):
        raise QuadratError("An image has no axis {axis}. Give band_axis=0 or band_axis=-1.", axis=band_axis)
    if values.ndim == 2:
        values = values[None]
    else:
        values = np.moveaxis(values, _band_axis(values, band_count) if band_axis is None else band_axis, 0)
    valid = np.asarray(~np.ma.getmaskarray(values).any(axis=0)) if np.ma.is_masked(values) else None
    count, height, width = values.shape
    return ArrayImage(np.ma.getdata(values), (FileBand(),) * count, Grid(width, height), valid)


def _band_axis(values: Array, band_count: int | None) -> int:
    first, middle, last = values.shape
    if first != last and band_count in (first, last):
        return 0 if band_count == first else -1
    is_thin = last <= _FEW_BANDS and min(first, middle) >= 2 * last
    if is_thin or (first > _FEW_BANDS and (first == middle != last or _differs_most_along_last_axis(values))):
        raise QuadratError(
            "An image is an array of (bands, rows, columns), and this one of {shape} seems to have its bands "
            "last. Give open_scene band_axis=-1 if it has {last} bands, or band_axis=0 if it has {first}.",
            shape=values.shape,
            first=first,
            last=last,
        )
    return 0


def _differs_most_along_last_axis(values: Array) -> bool:
    """The bands of an image differ in their usual value far more than its rows or columns do."""
    some = values[tuple(slice(None, None, length // _SAMPLED_A_SIDE + 1) for length in values.shape)]
    some = np.nan_to_num(np.ma.getdata(some).astype(float), posinf=0, neginf=0)
    # Quartiles, so that a margin of fill counts for nothing.
    first, last = (
        np.ptp(np.percentile(np.median(some, axis=others), [25, 75])) for others in ((1, 2), (0, 1))
    )
    return bool(last > 3 * first > 0)


def xarray_image(given: Any) -> ArrayImage:
    """The dimensions' names tell the axes, and the coordinates the grid, the bands' names and their dates."""
    down, across = _spatial_dimensions(given)
    is_dataset = hasattr(given, "data_vars")
    variables = (
        [each for each in given.data_vars.values() if {down, across} <= set(each.dims)]
        if is_dataset
        else [given]
    )
    parts = [_variable_image(each, down, across, is_dataset) for each in variables]
    if not parts:
        raise QuadratError(
            "No variable of the Dataset has both {down} and {across}.", down=down, across=across
        )
    values = parts[0].values if len(parts) == 1 else np.concatenate([part.values for part in parts])
    grid = replace(parts[0].grid, transform=_transform(given, down, across))
    return ArrayImage(
        values,
        tuple(band for part in parts for band in part.bands),
        replace(grid, crs=_crs(given, variables[0], across)) if grid.transform else grid,
    )


def _spatial_dimensions(given: Any) -> tuple[str, str]:
    down, across = (
        [name for name in given.dims if str(name).lower() in names] for names in (_ROW_NAMES, _COLUMN_NAMES)
    )
    if len(down) != 1 or len(across) != 1:
        raise QuadratError(
            "The dimensions {names} do not tell which are the rows and the columns. Rename those two to y "
            "and x.",
            names=", ".join(map(str, given.dims)),
        )
    return down[0], across[0]


def _variable_image(variable: Any, down: str, across: str, is_named: bool) -> ArrayImage:
    if "time" in variable.coords and "time" not in variable.dims and not variable["time"].ndim:
        variable = variable.expand_dims("time")
    others = [name for name in variable.dims if name not in (down, across)]
    times = [name for name in others if variable[name].dtype.kind == "M"]
    layers = [name for name in others if name not in times and variable.sizes[name] > 1]
    if len(times) > 1 or len(layers) > 1:
        raise QuadratError(
            "Beside rows and columns, an image has bands and perhaps dates, but this one has {names}. Select "
            "along the others, and give dates as datetime64.",
            names=", ".join(map(str, others)),
        )
    values = np.asarray(variable.transpose(*times, ..., down, across))
    image = numpy_image(values.reshape(-1, *values.shape[-2:]), band_axis=0)
    days: list[datetime.date | None] = variable[times[0]].values.astype("M8[D]").tolist() if times else [None]
    count, attributes = len(image.bands) // len(days), variable.attrs
    names = _band_names(variable, layers, count)
    if is_named:
        names = [
            f"{variable.name} {name or at}" if count > 1 else str(variable.name)
            for at, name in enumerate(names, 1)
        ]
    lengths = next(
        (
            each
            for name, each in variable.coords.items()
            if "wavelength" in str(name).lower() and each.size == count
        ),
        None,
    )
    wavelengths = (
        [None] * count
        if lengths is None
        else nanometres(np.ravel(lengths).tolist(), lengths.attrs.get("units", ""))
    )
    # xarray moves these three to `encoding` when it has applied them itself.
    fill = attributes.get("_FillValue", attributes.get("nodata"))
    units = Units(float(attributes.get("scale_factor", 1)), float(attributes.get("add_offset", 0)))
    own = FileBand(nodata=None if fill is None else float(fill), units=None if units.is_identity else units)
    bands = (
        replace(own, name=name, wavelength=wavelength, date=day)
        for day in days
        for name, wavelength in zip(names, wavelengths, strict=True)
    )
    return replace(image, bands=tuple(bands))


def _band_names(variable: Any, layers: list[str], count: int) -> list[str]:
    """From the bands' coordinate if that holds names, or from where rioxarray puts a file's descriptions."""
    for names in (*(variable[name].values for name in layers), variable.attrs.get("long_name")):
        if np.size(names) == count and all(isinstance(name, str) for name in np.ravel(names)):
            return [str(name) for name in np.ravel(names)]
    return [""] * count


def _transform(given: Any, down: str, across: str) -> Affine | None:
    """From the coordinates of the pixels' centres, which stay true when the array is cut."""
    if not all(name in given.coords and given.sizes[name] > 1 for name in (down, across)):
        return None
    sides = []
    for name in (across, down):
        centres = np.asarray(given[name], float)
        step = (centres[-1] - centres[0]) / (len(centres) - 1)
        if not step or not np.allclose(np.diff(centres), step, rtol=0.05, atol=0):
            raise QuadratError(
                "The coordinate {name} is not evenly spaced, so this is no grid of pixels. Resample it to "
                "one.",
                name=name,
            )
        sides.append((float(step), float(centres[0] - step / 2)))
    (width, left), (height, top) = sides
    is_numbering = width == height == 1 and left == top and left in (0, -0.5)
    return None if is_numbering else Affine(width, 0, left, 0, height, top)


def _crs(given: Any, variable: Any, across: str) -> CRS | None:
    """Where rioxarray, odc-geo, stackstac and the CF conventions keep it."""
    holders = [*given.coords.values(), *getattr(given, "data_vars", {}).values(), variable, given]
    for holder in holders:
        for name in ("crs_wkt", "spatial_ref", "crs"):
            if (stated := holder.attrs.get(name)) is not None:
                return parse_crs(stated)
    if "epsg" in given.coords:
        return parse_crs(int(given["epsg"]))
    return CRS.from_epsg(4326) if str(across).lower().startswith("lon") else None


def parse_crs(stated: object) -> CRS:
    try:
        return CRS.from_user_input(stated if isinstance(stated, int | CRS) else str(stated))
    except ValueError as error:
        raise QuadratError(
            "“{text}” is not a known coordinate system. Give its code, such as EPSG:4326, or its WKT.",
            text=str(stated)[:80],
        ) from error
