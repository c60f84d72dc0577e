"""Which label file belongs to which images of a collection: by its name, its turn or its coordinates."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.io.grid import Grid
from quadrat.io.labels.coordinates import (
    PositionColumns,
    locate,
    other_fields,
    read_label_sheet,
    shape_column,
)
from quadrat.io.labels.formats import Format, format_of, label_file
from quadrat.io.labels.image_field import image_column, names_image
from quadrat.io.labels.label_raster import open_label_raster
from quadrat.io.labels.label_set import LabelOptions
from quadrat.io.labels.placing import OUTSIDE
from quadrat.io.rasters.projection import overlap
from quadrat.messages import Message, QuadratError
from quadrat.scene.collection import Collection
from quadrat.scene.masks import lies_elsewhere

_LABEL_SUFFIXES = frozenset({
    ".tif", ".tiff", ".png", ".bmp", ".img", ".vrt", ".npy", ".mat", ".shp", ".gpkg", ".geojson", ".json",
    ".kml",
})  # fmt: skip
# These are labels only if they are named after an image, since a legend or a note may lie among the masks.
_DOUBTFUL_SUFFIXES = frozenset({".csv", ".txt", ".xml", ".jpg"})
# Words that tell an image from its labels, and not one image from another.
_FILLERS = frozenset({
    "image", "images", "img", "im", "rgb", "ortho", "orthophoto", "sat", "mask", "masks", "label", "labels",
    "lbl", "truth", "ground", "gt", "annotation", "annotations", "ann", "class", "classes", "seg",
    "segmentation", "roi", "rois", "reference", "ref",
})  # fmt: skip
# Each of so many files is one image's own, and looking for it on all the others would take minutes.
_MOST_FILES_SEARCHED = 12


@dataclass
class FilePairing:
    files: dict[int, list[Path]] = field(default_factory=lambda: defaultdict(list))
    """By the number of the image that they label."""
    shared: set[Path] = field(default_factory=set)
    """Files that label several images, so that what lies outside one image is not lost."""
    unplaced: list[Path] = field(default_factory=list)
    """Files that belong to no image. They can be used only if they hold spectra."""
    notes: list[Message] = field(default_factory=list)


def is_label_folder(path: Path) -> bool:
    return path.is_dir() and path.suffix.lower() != ".gdb"


def pair_labels(paths: Sequence[Path], collection: Collection, options: LabelOptions) -> FilePairing:
    """`paths` are files, or folders of them.

    A file has an image of its own if it is named after one, or if there are as many files as images, in their
    order. It also labels the images that its coordinates or its field “image” give, but not those that show
    the same ground as its own: that may be another day's flight.
    """
    named, pairing = _images_by_key(collection), FilePairing()
    is_in_turn = len(paths) == len(collection.members) and not any(map(is_label_folder, paths))
    for turn, given in enumerate(paths):
        for path in _files_in(given, collection, named) if is_label_folder(given) else [label_file(given)]:
            own, is_in_folder = named.get(_key(path), turn if is_in_turn else None), is_label_folder(given)
            is_alone = own is not None and (is_in_folder or len(paths) > _MOST_FILES_SEARCHED)
            numbers = [] if is_alone else images_under(path, collection, options, pairing.notes)
            if own is not None and (own in numbers or not numbers):
                grids = collection.grid.grids
                numbers = [own, *(each for each in numbers if not _may_overlap(grids[each], grids[own]))]
            if len(numbers) > 1:
                pairing.shared.add(path)
            for number in numbers:
                pairing.files[number].append(path)
            if not numbers and is_in_folder:
                pairing.notes.append(
                    Message("{name} was left out, since it belongs to no image.", name=path.name)
                )
            elif not numbers:
                pairing.unplaced.append(path)
    return pairing


def images_under(
    path: Path, collection: Collection, options: LabelOptions, notes: list[Message]
) -> list[int]:
    """The images that the file's own content puts it on. What lies on none of them is added to `notes`."""
    members = {number: collection.members[number] for number in collection.in_use}
    placed = {number: each.grid for number, each in members.items() if each.grid.is_georeferenced}
    match kind := format_of(path):
        case Format.RASTER:
            with open_label_raster(path, options) as raster:
                grid = raster.grid
            return [number for number, own in placed.items() if grid.is_georeferenced and overlap(grid, own)]
        case Format.COCO:
            from quadrat.io.labels.annotations import picture_key
            from quadrat.io.labels.coco import picture_keys

            keys = picture_keys(path, options)
            return [number for number, each in members.items() if keys & set(map(picture_key, each.names))]
        case Format.VECTOR | Format.DELIMITED:
            column = image_column(_fields(path, kind, options))
        case _:
            return []
    inside = {}
    if column is not None:
        inside = {number: names_image(column, each.names) for number, each in members.items()}
    if not any(rows.any() for rows in inside.values()):
        inside = {number: _rows_on(path, kind, grid, options) for number, grid in placed.items()}
    inside = {number: rows for number, rows in inside.items() if rows.any()}
    if len(inside) > 1 and (lost := np.count_nonzero(~np.any(list(inside.values()), axis=0))):
        notes.append(
            Message(
                "Points or shapes of {name} that lie on none of the images: {n:,}.", name=path.name, n=lost
            )
        )
    return list(inside)


def check_masks(collection: Collection) -> Collection:
    """Each image passes over a mask that misses it, so one that misses them all is refused here."""
    for path in collection.spec.masks if collection.grid.shared_crs else ():
        if not images_under(path, collection, LabelOptions(), []):
            raise lies_elsewhere(path)
    return collection


def _fields(path: Path, kind: Format, options: LabelOptions) -> dict[str, Array]:
    from quadrat.io.labels.vectors import features_of

    if kind is Format.VECTOR:
        return features_of(path, None, options).fields
    return other_fields(read_label_sheet(path, options))


def _rows_on(path: Path, kind: Format, grid: Grid, options: LabelOptions) -> Mask:
    """Which of a file's points or shapes lie on a georeferenced image."""
    import shapely

    from quadrat.io.labels.vectors import features_in_sheet, features_of

    if kind is Format.VECTOR:
        features = features_of(path, grid, options)
    elif heading := shape_column(sheet := read_label_sheet(path, options)):
        features = features_in_sheet(sheet, heading, grid, options)
    else:
        # Rows and columns would fit every image, so only coordinates count. `locate` refuses a miss.
        on_map, on_globe, _ = PositionColumns.among(sheet.columns)
        with suppress(QuadratError):
            if on_map or (on_globe and grid.crs):
                return np.asarray(locate(sheet, grid, options.crs)[0] != OUTSIDE)
        return np.zeros(0, bool)
    return np.asarray(shapely.intersects(features.geometries, shapely.box(0, 0, grid.width, grid.height)))


def _may_overlap(first: Grid, second: Grid) -> bool:
    return not (first.is_georeferenced and second.is_georeferenced) or overlap(first, second)


def _files_in(folder: Path, collection: Collection, named: dict[tuple[str, ...], int]) -> list[Path]:
    images = {path.resolve() for path in collection.spec.inputs}
    found = [
        path
        for path in sorted(folder.rglob("*"))
        if not path.name.startswith(".") and path.resolve() not in images
        if (suffix := path.suffix.lower()) in _LABEL_SUFFIXES
        or (suffix in _DOUBTFUL_SUFFIXES and _words(path.stem) in named)
    ]
    if not found:
        raise QuadratError("{path} holds no masks or vector files. Choose the folder of labels.", path=folder)
    return found


def _images_by_key(collection: Collection) -> dict[tuple[str, ...], int]:
    """Without the keys that two images share."""
    numbers: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for number, member in enumerate(collection.members):
        for key in (_words(member.name), *map(_key, member.spec.paths[:1])):
            numbers[key].add(number)
    return {key: min(own) for key, own in numbers.items() if key and len(own) == 1}


def _key(path: Path) -> tuple[str, ...]:
    """What an image and its labels have in common. For `north/image.tif`, that is its folder's name."""
    return _words(path.stem) or _words(path.absolute().parent.name)


def _words(name: str) -> tuple[str, ...]:
    words = re.findall(r"[^\W\d_]+|\d+", name.casefold())
    return tuple(word.lstrip("0") or "0" for word in words if word not in _FILLERS)
