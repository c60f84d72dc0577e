"""From the analyst's files and corrections to a recipe."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from quadrat.io.geometry import VECTOR_SUFFIXES
from quadrat.io.offline import local_file
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.limits import MAX_FILES
from quadrat.io.sensors.band_names import is_mask_file, wavelengths_by_name
from quadrat.io.sensors.dates import DateOrder, date_in, year_last_date
from quadrat.messages import Message, QuadratError
from quadrat.scene.assembly import FileOpener, declared_digest
from quadrat.scene.extra_layer import names_elevation
from quadrat.scene.recipe import (
    IN_MEMORY,
    FileRole,
    Granule,
    Reason,
    RecipeFile,
    RecipeImage,
    RecipeLayer,
    SceneRecipe,
    file_keys,
    shown_path,
)
from quadrat.scene.resolving.bands import matched_granules
from quadrat.scene.resolving.corrections import apply_corrections, refuse_unmatched
from quadrat.scene.resolving.layout import Layout, granules_of, lay_out
from quadrat.scene.resolving.listing import Entry, entries_of, is_raster, set_aside_by_name, way_between
from quadrat.scene.resolving.pieces import (
    Piece,
    date_order,
    name_near_infrared,
    named_date,
    pieces_of,
    stated_list,
    without_spares,
)
from quadrat.scene.resolving.units import in_common_units
from quadrat.scene.scene import Combine, Correction, Doubt, SceneSpec


def resolve(spec: SceneSpec, opener: FileOpener, array: BandFile | None = None) -> SceneRecipe:
    """Raises a `Doubt` where two readings remain. `array` stands in for the files of a spec that has none."""
    entries, unmatched = _entries(spec, array)
    read = [entry for entry in entries if entry.role in (FileRole.IMAGERY, FileRole.LAYER, FileRole.MASK)]
    for entry in read:
        if not (entry.file or (entry.role is FileRole.MASK and entry.path.suffix.lower() in VECTOR_SUFFIXES)):
            entry.file = opener.open(entry.path, len(read), entry.origin < len(spec.paths))
    band_names = {band.name for entry in read if entry.file for band in entry.file.bands}
    refuse_unmatched({each for each in unmatched if each.file not in band_names})
    order, doubtful_dates = date_order(read, spec.date_order)
    _date(read, order)
    numbers = {entry: number for number, entry in enumerate(entries)}
    pieces = [
        piece for entry in read if entry.file for piece in pieces_of(entry, numbers[entry], spec, order)
    ]
    layout, granules, unshared = _imagery(
        [each for each in pieces if each.entry.role is FileRole.IMAGERY], spec
    )
    if doubtful_dates and len(layout.images) > 1:
        raise _which_order(doubtful_dates[0])
    files = {numbers[entry]: entry.file for entry in read if entry.file}
    parts = [own for footprints in layout.images.values() for own in footprints]
    granules, is_presumed = in_common_units(granules, parts, files, len(layout.images) > 1)
    granules = [
        _with_zero_as_fill(each) if spec.find_fill and not spec.as_stored else each for each in granules
    ]
    granules = [_as_stated(granule, spec, parts[0][0].entry.path) for granule in granules]
    _give_roles(layout, granules, numbers)
    rest = iter(granules)
    images = tuple(
        RecipeImage(None if doubtful_dates else day, tuple(next(rest) for _ in footprints))
        for day, footprints in layout.images.items()
    )
    layers = [piece for piece in (*layout.unplaced, *pieces) if piece.entry.role is FileRole.LAYER]
    layers += [piece for piece in layout.unplaced if piece.entry.role is FileRole.IMAGERY]
    placed = {band.file for granule in granules for band in (*granule.bands, *granule.masks)}
    return SceneRecipe(
        _accounts(entries, pieces, spec),
        images,
        _layers(sorted(dict.fromkeys(layers), key=lambda piece: piece.entry.origin), spec, files),
        tuple(numbers[each] for each in read if each.role is FileRole.MASK and numbers[each] not in placed),
        spec.mask_codes,
        has_presumed_units=is_presumed,
        unshared_bands=tuple(unshared),
    )


def _entries(spec: SceneSpec, array: BandFile | None) -> tuple[list[Entry], set[Correction]]:
    """Every file, with the role that the analyst or its name gives it; and the unused corrections."""
    roles = [FileRole.IMAGERY] * len(spec.paths) + [FileRole.MASK] * len(spec.masks)
    roles += [FileRole.LAYER] * len(spec.extras) + [FileRole.AREA] * bool(spec.area_file)
    found: dict[object, Entry] = {}
    for origin, (given, role) in enumerate(zip(spec.inputs, roles, strict=True)):
        is_one_file = role in (FileRole.MASK, FileRole.AREA)
        for entry in (
            [Entry(origin, ".", local_file(given), True)] if is_one_file else entries_of(given, origin)
        ):
            if role is not FileRole.IMAGERY and entry.role is FileRole.IMAGERY:
                entry.role, entry.reason = role, Reason.STATED
                # A mask or a layer may lie in the folder of the imagery.
                if entry.path in found and not found[entry.path].is_named:
                    del found[entry.path]
            found.setdefault(entry.path if role is FileRole.IMAGERY else (origin, entry.path), entry)
    entries = list(found.values())
    paths = [shown_path(spec.inputs[entry.origin].absolute(), entry.inner) for entry in entries]
    for entry, key in zip(entries, file_keys(paths), strict=True):
        entry.key = key
    unmatched = apply_corrections(entries, spec)
    for entry in entries:
        if entry.role is FileRole.MASK and entry.stated.role and is_mask_file(entry.path.stem):
            entry.role = roles[entry.origin] if roles[entry.origin] is FileRole.IMAGERY else entry.role
    for role in (FileRole.IMAGERY, FileRole.LAYER):
        own = [
            entry
            for entry in entries
            if entry.role is role and (role is FileRole.IMAGERY or not entry.is_named)
        ]
        set_aside_by_name(own)
    imagery = [entry for entry in entries if entry.role is FileRole.IMAGERY]
    if not (imagery or array):
        raise QuadratError("No image was named. Choose one file, several band files or a product folder.")
    if len(imagery) > MAX_FILES:
        raise QuadratError(
            "{path} is one of {count:,} band files, and the limit is {limit:,}. Choose fewer.",
            path=imagery[0].path,
            count=len(imagery),
            limit=MAX_FILES,
        )
    return [Entry(IN_MEMORY, ".", array.path, True, file=array), *entries] if array else entries, unmatched


def _date(entries: Sequence[Entry], order: DateOrder) -> None:
    """A mask stays with the image whose name has its date, when that date has been corrected."""
    corrected: dict[date | None, date | None] = {}
    images = [each for each in entries if each.role is FileRole.IMAGERY and not is_mask_file(each.path.stem)]
    for entry in sorted(images, key=lambda entry: not entry.stated.date):
        entry.date = entry.stated.date or named_date(entry, order)
        corrected[named_date(entry, order)] = entry.date
    for entry in set(entries).difference(images):
        name = entry.path.name
        day = named_date(entry, order) if entry.role is FileRole.IMAGERY else None
        day = day or date_in(name) or year_last_date(name, order)
        entry.date = entry.stated.date or (day and corrected.get(day, day))


def _imagery(pieces: list[Piece], spec: SceneSpec) -> tuple[Layout, list[Granule], list[str]]:
    if all(piece.is_mask for piece in pieces):
        # A quality file that is opened alone is looked at like any image.
        for piece in pieces:
            piece.bands = [replace(band, codes=None) for band in piece.bands]
    name_near_infrared(pieces)
    pieces = without_spares(pieces)
    layout = lay_out(pieces, spec.combine, spec.keeps_order)
    if (matched := matched_granules(layout)) is None:
        layout = lay_out(pieces, Combine.BANDS, spec.keeps_order)
        matched = matched_granules(layout)
    assert matched is not None
    return layout, *matched


def _with_zero_as_fill(granule: Granule) -> Granule:
    """Where an offset is taken off imagery, a stored 0 would lie far below any measurement."""
    bands = (replace(band, fill=0) if band.conversion.offset < 0 else band for band in granule.bands)
    return replace(granule, bands=tuple(bands)) if len(granule.bands) > 2 else granule


def _as_stated(granule: Granule, spec: SceneSpec, path: Path) -> Granule:
    """With the analyst's band names and wavelengths. A name such as red implies its wavelength."""
    bands = [band for band in granule.bands if not band.codes]
    names = stated_list(spec.band_names, [band.name for band in bands], path)
    implied = wavelengths_by_name(names, path, names)
    own = [
        new if name != band.name and new else band.wavelength
        for band, name, new in zip(bands, names, implied, strict=True)
    ]
    stated = iter(zip(names, stated_list(spec.wavelengths, own, path), strict=True))
    renamed = []
    for band in granule.bands:
        name, wavelength = (band.name, band.wavelength) if band.codes else next(stated)
        renamed.append(replace(band, name=name, wavelength=wavelength))
    return replace(granule, bands=tuple(renamed))


def _give_roles(layout: Layout, granules: Sequence[Granule], numbers: dict[Entry, int]) -> None:
    is_series = len(layout.images) > 1
    used = {band.file for granule in granules for band in (*granule.bands, *granule.masks)}
    parts = [own for footprints in layout.images.values() for own in footprints]
    for piece in (*layout.unplaced, *(piece for own in parts for piece in own)):
        entry, is_placed = piece.entry, piece not in layout.unplaced
        if len(piece.bands) == len(piece.file.bands):
            entry.date = piece.date
        if (numbers[entry] in used and len(piece.bands) < len(piece.file.bands)) or (
            is_placed and not piece.is_mask
        ):
            reason = Reason.DATE if is_series else Reason.TILE if len(parts) > 1 else Reason.BANDS
            role, reason = (
                (FileRole.IMAGERY, reason) if numbers[entry] in used else (FileRole.UNUSED, Reason.UNSHARED)
            )
        elif piece.is_mask:
            role, reason = FileRole.MASK, Reason.QUALITY
            if is_series and piece.date not in layout.images and not entry.stated.role:
                raise _stray_mask(entry)
        elif is_series and len(piece.bands) > 1 and piece.kind == parts[0][0].kind and not entry.stated.role:
            raise _missing_date(entry)
        elif is_series or entry.is_named or entry.stated.role or names_elevation(entry.path.name):
            role, reason = FileRole.LAYER, Reason.UNPLACED
        else:
            role, reason = FileRole.UNUSED, Reason.STRAY
        entry.role, entry.reason = role, Reason.STATED if entry.stated.role is role else reason


def _layers(pieces: Sequence[Piece], spec: SceneSpec, files: dict[int, BandFile]) -> tuple[RecipeLayer, ...]:
    """Tiles are one layer if they lie in one folder, or if their names differ only in their numbers."""
    elevations = dict(
        enumerate((extra.is_elevation for extra in spec.extras), len(spec.paths) + len(spec.masks))
    )
    families: dict[object, list[Piece]] = defaultdict(list)
    for piece in pieces:
        entry, said = piece.entry, elevations.get(piece.entry.origin)
        is_of_folder = entry.origin in elevations and not entry.is_named
        families[
            entry.origin if is_of_folder else re.sub(r"(?i)[nsew]?\d+", "", entry.path.name), said
        ].append(piece)
    layers = []
    for family in families.values():
        footprints = granules_of(family)
        for parts in [[[piece]] for piece in family] if len(footprints) == 1 else [footprints]:
            granules, _ = matched_granules(Layout({None: parts})) or ([], [])
            granules, _ = in_common_units(granules, parts, files, False)
            first = parts[0][0]
            is_elevation = elevations.get(first.entry.origin)
            if is_elevation is None:
                is_elevation = names_elevation(f"{first.bands[0].name} {first.entry.path.name}")
            layers.append(RecipeLayer(tuple(granules), is_elevation))
    return tuple(layers)


def _accounts(entries: Sequence[Entry], pieces: Sequence[Piece], spec: SceneSpec) -> tuple[RecipeFile, ...]:
    """One for each entry, in their order, and then for the files that their readers found beside them."""
    by_path = {entry.path: entry for entry in entries}
    codes = {piece.entry: band.codes for piece in pieces for band in piece.bands if band.codes}
    with_clouds = set()
    for entry in (entry for entry in entries if entry.file and entry.role is not FileRole.UNUSED):
        assert entry.file is not None
        # In format 2, stacking files as bands dropped the masks that their readers found.
        with_clouds |= (
            {entry} if entry.file.clouds and not (spec.as_stored and spec.combine is Combine.BANDS) else set()
        )
        for path in (path for path in entry.file.files if path != entry.path):
            inner = posixpath.normpath(f"{entry.inner}/{way_between(entry.path, path)}")
            other = by_path.setdefault(path, Entry(entry.origin, inner, path, role=FileRole.UNUSED))
            is_mask = entry.file.clouds and is_raster(path) and path.suffix.lower() != ".dim"
            if is_mask and other.stated.role is FileRole.UNUSED:
                with_clouds.discard(entry)
            elif other.role is FileRole.UNUSED:
                other.role, other.reason = FileRole.MASK if is_mask else FileRole.METADATA, Reason.COMPANION
    return tuple(
        RecipeFile(
            entry.origin,
            entry.inner,
            entry.role,
            entry.reason,
            entry.date,
            codes.get(entry) or (spec.mask_codes if entry.role is FileRole.MASK and entry.file else None),
            entry in with_clouds,
            declared_digest(entry.file) if entry.file else "",
        )
        for entry in dict.fromkeys([*entries, *by_path.values()])
    )


def _which_order(name: str) -> Doubt:
    day_first, month_first = (year_last_date(name, order) for order in DateOrder)
    doubt = Doubt(
        "The date in {name} may be {one} or {other}, and no other name tells which. Say whether the day or "
        "the month comes first (--date-order dmy, --date-order mdy).",
        name=name,
        one=day_first,
        other=month_first,
    )
    doubt.offer(Message("The day comes first"), date_order=DateOrder.DAY_FIRST)
    return doubt.offer(Message("The month comes first"), date_order=DateOrder.MONTH_FIRST)


def _stray_mask(entry: Entry) -> Doubt:
    doubt = Doubt(
        "{path} marks clouds, but has the date of none of the images. State its date "
        "(--date FILE=2024-06-30), or give it as a mask for all dates (--mask).",
        path=entry.path,
    )
    doubt.offer(Message("Leave it out"), Correction(entry.key, FileRole.UNUSED))
    return doubt.offer(Message("A mask for all dates"), Correction(entry.key, FileRole.MASK))


def _missing_date(entry: Entry) -> Doubt:
    doubt = Doubt(
        "{path} has as many bands as the dates beside it, but no date. State its date "
        "(--date FILE=2024-06-30), or its role (--role FILE=layer, --role FILE=unused).",
        path=entry.path,
    )
    doubt.offer(Message("Leave it out"), Correction(entry.key, FileRole.UNUSED))
    return doubt.offer(Message("An extra layer"), Correction(entry.key, FileRole.LAYER))
