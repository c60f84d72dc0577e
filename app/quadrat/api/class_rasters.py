"""Class maps and references that are in memory, written out so that they are read exactly as files are."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import rasterio

from quadrat.api.array_images import is_xarray, xarray_image
from quadrat.api.keywords import File
from quadrat.api.label_sources import class_of
from quadrat.api.scenes import Xarray
from quadrat.api.tables import as_path, new_file
from quadrat.arrays import Array
from quadrat.io.class_map import ClassMap
from quadrat.io.grid import Grid
from quadrat.io.labels.label_set import distinct_classes
from quadrat.io.legends import NAME_TAG
from quadrat.messages import QuadratError

ClassRaster = File | Array | Xarray


def is_array(given: object) -> bool:
    return isinstance(given, np.ndarray) or is_xarray(given)


def map_path(given: ClassRaster, grid: Grid | None, zero_is_class: bool | None) -> Path:
    """As `raster_path`, for a map. In an array, 0 is taken for a class only where that is beyond doubt."""
    path = raster_path(given, grid)
    if is_array(given) and zero_is_class is None:
        found = ClassMap(path)
        is_all_zeros_or_classes = sum(found.counts.values()) == found.grid.window.size
        if found.zero_share and len(found.classes) > 2 and is_all_zeros_or_classes:
            raise QuadratError(
                "The array's 0 may be a class, or may be nodata, as it is in what `predict` returns. Say "
                "which, with zero_is_class=True or zero_is_class=False."
            )
    return path


def raster_path(given: Any, grid: Grid | None = None) -> Path:
    """A file as it is; (rows, columns) of class values or names as a GeoTIFF that lasts as the process does.

    A NumPy array lies on `grid`, if there is one. An xarray has its own.
    """
    if not is_array(given):
        return as_path(given)
    values, nodata = given, None
    if is_xarray(given):
        image = xarray_image(given)
        values, grid, nodata = image.values, image.grid, image.bands[0].nodata
    if values.ndim == 3 and 1 in values.shape[::2]:
        values = values[0] if len(values) == 1 else values[..., 0]
    if values.ndim != 2 or not values.size or (grid and values.shape != grid.window[2:]):
        raise QuadratError(
            "An array of classes has one for each pixel, in the shape {expected}, and this one has {found}.",
            expected=grid.window[2:] if grid else "(rows, columns)",
            found=values.shape,
        )
    path, hidden = new_file(given, ".tif"), np.ma.getmaskarray(values)
    numbers, names = _numbered(path, np.ma.getdata(values))
    profile = (grid or Grid(*values.shape[::-1])).profile | {"nodata": 0 if names else nodata}
    if profile["nodata"] is not None and not 0 <= profile["nodata"] <= 255:
        numbers = numbers.astype(np.float64)
    with (
        warnings.catch_warnings(action="ignore"),
        rasterio.open(path, "w", count=1, dtype=numbers.dtype, tiled=True, **profile) as dataset,
    ):
        dataset.write(numbers, 1)
        dataset.update_tags(1, **{f"{NAME_TAG}{number}": name for number, name in enumerate(names, 1)})
        if hidden.any():
            dataset.write_mask(~hidden)
    return path


def _numbered(path: Path, values: Array) -> tuple[Array, list[str]]:
    """The values in a type that a GeoTIFF holds; or, for names, their numbers from 1 and the names."""
    if values.dtype.kind in "biuf":
        is_bytes = values.dtype.kind != "f" and 0 <= values.min() <= values.max() <= 255
        return values.astype(np.uint8 if is_bytes else np.float64, copy=False), []
    answers = values.ravel().tolist()
    named = {answer: entry for answer in dict.fromkeys(answers) if (entry := class_of(answer))}
    classes, positions = distinct_classes(path, named.values())
    numbers = dict(zip(named, (positions + 1).tolist(), strict=True))
    numbered = np.array([numbers.get(answer, 0) for answer in answers], np.uint8)
    return numbered.reshape(values.shape), [entry.name for entry in classes]
