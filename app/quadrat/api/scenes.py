"""Opening imagery."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, Unpack, cast
from weakref import WeakKeyDictionary

import numpy as np
from affine import Affine
from rasterio.crs import CRS
from rasterio.io import DatasetReader

from quadrat.api.array_images import ArrayImage, is_xarray, numpy_image, parse_crs, xarray_image
from quadrat.api.keywords import File as File
from quadrat.api.keywords import SceneKeywords, listed, names_in, public
from quadrat.api.tables import as_path
from quadrat.arrays import Array
from quadrat.io.rasters.band_metadata import nanometres
from quadrat.io.rasters.units import checked_units
from quadrat.io.sensors.dates import parse_date
from quadrat.messages import QuadratError
from quadrat.scene import opening
from quadrat.scene.collection import CollectionImage
from quadrat.scene.scene import Scene
from quadrat.scene.spec import Extra, SceneSpec, parse_combination
from quadrat.scene.statements import with_statements
from quadrat.workflow.collection_opening import (
    collection_of,
    distinct_names,
    image_of,
    images_in,
    open_imagery,
)


class Xarray(Protocol):
    """A DataArray or a Dataset."""

    @property
    def dims(self) -> Any: ...


Source = File | Iterable[File] | Array | Xarray
Image = Scene | Source
Images = Image | Sequence[Image]
ARRAY_IMAGES: WeakKeyDictionary[Scene, ArrayImage] = WeakKeyDictionary()
"""What each scene that has no files was opened from, for a project to write out."""


@public
def open_scene(
    *source: Source,
    wavelengths: Sequence[float] | None = None,
    band_names: str | Sequence[str] | None = None,
    band_axis: int | None = None,
    transform: Affine | None = None,
    crs: str | int | CRS | None = None,
    **choices: Unpack[SceneKeywords],
) -> Scene:
    """A file, or several in a list or not: band files, tiles, dates or products. Or one array, or xarray's.

    An array is (bands, rows, columns), unless `band_axis` says otherwise. `transform` and `crs` place
    it. `wavelengths` in nanometres and `band_names` describe its bands, or correct a file's. `dates` are one
    for each file or for each band of an array, or map files to their dates. The other keywords are the image
    options of the commands.
    """
    given: list[Any] = [each for part in source for each in ([part] if is_xarray(part) else listed(part))]
    in_memory = [each for each in given if isinstance(each, np.ndarray) or is_xarray(each)]
    if not given or (in_memory and len(given) > 1):
        raise QuadratError("Give the files of one image, or one array. Stack several arrays into one first.")
    if not in_memory:
        if any(each is not None for each in (band_axis, transform, crs)):
            raise QuadratError(
                "band_axis, transform and crs describe an array. A file states its own, so leave them out, "
                "or give its values as an array."
            )
        paths = [Path(each.name) if isinstance(each, DatasetReader) else as_path(each) for each in given]
        lengths = tuple(nanometres([float(each) for each in listed(wavelengths)]))
        spec = replace(scene_spec(paths, choices), band_names=names_in(band_names or ()), wavelengths=lengths)
        return open_imagery(spec)
    described = {
        "wavelength": [float(each) for each in listed(wavelengths)],
        "name": names_in(band_names or ()),
    }
    count = max(map(len, described.values())) or None
    image = xarray_image(given[0]) if is_xarray(given[0]) else numpy_image(given[0], band_axis, count)
    for field, values in described.items():
        image = image.described(field, values) if values else image
    if isinstance(choices.get("dates"), Mapping):
        raise QuadratError("An array has no files to map to dates. Give one date, or one for each band.")
    if days := _days(choices.pop("dates", ())):
        image = image.described("date", days * len(image.bands) if len(days) == 1 else days)
    image = _placed(image, transform, crs)
    scene = opening.array_scene(image.values, scene_spec([], choices), image.grid, image.bands, image.valid)
    ARRAY_IMAGES[scene] = image
    return scene


def as_scene(image: Image) -> Scene:
    """Wherever a scene is wanted, anything that `open_scene` takes will do."""
    return image if isinstance(image, Scene) else open_scene(image)


def as_collection(given: Images) -> Image:
    """A list of separate images as a collection. The band files of one image, and all else, stay as given."""
    if not isinstance(given, list | tuple):
        return cast(Image, given)
    if len(given) == 1:
        return cast(Image, given[0])
    if given and all(isinstance(each, str | PathLike) for each in given):
        members, notes = images_in(SceneSpec(tuple(paths_of(given))))
        return collection_of(members, notes=notes) if len(members) > 1 else given
    return collection_of(*opened_images(given)) if given else given


def opened_images(
    given: Sequence[Image], earlier: Sequence[CollectionImage] = ()
) -> tuple[list[CollectionImage], dict[int, Scene]]:
    """The images as members that follow the `earlier` ones, and their scenes by their numbers."""
    scenes = dict(enumerate(map(as_scene, given), len(earlier)))
    names = (
        scene.spec.paths[0].stem if scene.spec.paths else f"image_{number}"
        for number, scene in scenes.items()
    )
    return list(
        map(image_of, scenes.values(), distinct_names(names, [each.name for each in earlier]))
    ), scenes


def scene_spec(paths: Sequence[Path], choices: SceneKeywords) -> SceneSpec:
    extras = [Extra(path) for path in paths_of(choices.get("add", ()))]
    extras += [Extra(path, True) for path in paths_of(choices.get("add_dem", ()))]
    spec = SceneSpec(
        tuple(paths),
        left_out_bands=_bands(choices.get("left_out_bands", ())),
        kept_bands=_bands(choices.get("kept_bands", ())),
        mask_bands=_bands(choices.get("mask_bands", ())),
        masks=tuple(paths_of(choices.get("masks", ()))),
        area_file=as_path(choices["area_file"]) if "area_file" in choices else None,
        use_quality_band=choices.get("use_quality_band", True),
        variable=choices.get("variable"),
        encoding=choices.get("encoding"),
        nodata=choices.get("nodata"),
        find_fill=choices.get("find_fill", True),
        units=checked_units(choices.get("scale"), choices.get("offset")),
        combine=parse_combination(choices.get("combine", "auto")),
        dates=_dated_files(paths, choices.get("dates", {})),
        fill_gaps=choices.get("fill_gaps", True),
        pixel_size=choices.get("pixel_size"),
        extras=tuple(extras),
        indices=names_in(choices.get("indices", ())),
    )
    return with_statements(
        spec,
        choices.get("date_order"),
        role=_statements(choices.get("roles", {})),
        codes=_statements(choices.get("mask_codes", {})),
        units=_statements(choices.get("units", {})),
    )


def _statements(given: object) -> list[str]:
    """As a command takes them: FILE=VALUE for each entry of a mapping, or a bare value for the scene."""
    entries = given.items() if isinstance(given, Mapping) else [("", given)]
    return [f"{file}={','.join(map(str, listed(value)))}" for file, value in entries]


def paths_of(files: object) -> list[Path]:
    """One file or several. A GeoDataFrame counts as a file."""
    return [as_path(file) for file in listed(files)]


def _placed(image: ArrayImage, transform: Affine | None, crs: object) -> ArrayImage:
    if not isinstance(transform, Affine | None):
        raise QuadratError(
            "Six numbers can be read in two orders. Give transform as an affine.Affine, as rasterio does."
        )
    grid = replace(image.grid, transform=transform or image.grid.transform)
    if crs is not None and grid.transform is None:
        raise QuadratError("A coordinate system alone does not place an array. Give its transform too.")
    return replace(image, grid=grid if crs is None else replace(grid, crs=parse_crs(crs)))


def _bands(given: object) -> tuple[int, ...]:
    bands = listed(given)
    if not all(
        isinstance(band, Integral) and not isinstance(band, bool) and int(band) >= 0 for band in bands
    ):
        raise QuadratError(
            "{given} is no list of bands. Give their numbers, counted from 0.", given=repr(given)
        )
    return tuple(sorted(set(map(int, bands))))


def _days(given: object) -> list[datetime.date]:
    return [parse_date(str(day)) for day in listed(given)]


def _dated_files(paths: Sequence[Path], dates: object) -> tuple[tuple[Path, datetime.date], ...]:
    files, days = (
        (paths_of(list(dates)), _days(dates.values()))
        if isinstance(dates, Mapping)
        else (paths, _days(dates))
    )
    if days and len(days) != len(files):
        raise QuadratError(
            "There are {files} files and {days} dates. Give a date for each file, or map files to their "
            "dates.",
            files=len(files),
            days=len(days),
        )
    return tuple(zip(files, days, strict=False))
