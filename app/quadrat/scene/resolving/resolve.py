"""From the analyst's files and corrections to a recipe."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from quadrat.io.geometry import VECTOR_SUFFIXES
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.sensors.band_names import wavelengths_by_name
from quadrat.io.sensors.dates import YEAR_LAST_ORDERS, DateOrder, date_in, year_last_date
from quadrat.messages import Message
from quadrat.scene.assembly import FileOpener
from quadrat.scene.extra_layer import names_elevation
from quadrat.scene.recipe import (
    FileRole,
    Granule,
    RecipeImage,
    RecipeLayer,
    SceneRecipe,
)
from quadrat.scene.resolving.bands import is_paired_by_order, matched_granules
from quadrat.scene.resolving.corrections import refuse_unmatched
from quadrat.scene.resolving.layout import Layout, granules_of, lay_out
from quadrat.scene.resolving.listing import Entry
from quadrat.scene.resolving.mask_files import is_mask_file
from quadrat.scene.resolving.pieces import (
    Piece,
    date_order,
    given_or_found,
    name_near_infrared,
    named_date,
    pieces_of,
)
from quadrat.scene.resolving.roles import accounts, give_roles, listed_entries
from quadrat.scene.resolving.short_dates import ORDER_TITLES, date_short_names
from quadrat.scene.resolving.spares import recall_imagery, without_spares
from quadrat.scene.resolving.units import in_common_units
from quadrat.scene.spec import Combine, Doubt, SceneSpec

_READ = (FileRole.IMAGERY, FileRole.LAYER, FileRole.MASK)


class SeveralPhotographs(Doubt):
    """They may be stacked, or be separate images."""


def resolve(spec: SceneSpec, opener: FileOpener, array: BandFile | None = None) -> SceneRecipe:
    """Raises a `Doubt` where two readings remain. `array` stands in for the files of a spec that has none."""
    entries, unmatched = listed_entries(spec, array)
    read = [entry for entry in entries if entry.role in _READ]
    for entry in read:
        if not (entry.file or (entry.role is FileRole.MASK and entry.path.suffix.lower() in VECTOR_SUFFIXES)):
            entry.file = opener.open(entry.path, len(read), entry.origin < len(spec.paths))
    if not spec.as_stored:
        recall_imagery([entry for entry in entries if entry.origin < len(spec.paths)], opener)
        read = [entry for entry in entries if entry.role in _READ]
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
    give_roles(layout, granules, numbers)
    rest = iter(granules)
    images = tuple(
        RecipeImage(None if doubtful_dates else day, tuple(next(rest) for _ in footprints))
        for day, footprints in layout.images.items()
    )
    layers = [piece for piece in (*layout.unplaced, *pieces) if piece.entry.role is FileRole.LAYER]
    # The undated bands of a file whose other bands are dates.
    layers += [piece for piece in layout.unplaced if piece.entry.role is FileRole.IMAGERY]
    placed = {band.file for granule in granules for band in (*granule.bands, *granule.masks)}
    return SceneRecipe(
        accounts(entries, pieces, spec),
        images,
        _layers(sorted(dict.fromkeys(layers), key=lambda piece: piece.entry.origin), spec, files),
        tuple(numbers[each] for each in read if each.role is FileRole.MASK and numbers[each] not in placed),
        spec.mask_codes,
        has_presumed_units=is_presumed,
        unshared_bands=tuple(unshared),
        is_paired_by_order=is_paired_by_order(parts),
    )


def _date(entries: Sequence[Entry], order: DateOrder) -> None:
    """A mask stays with the image whose name has its date, when that date has been corrected."""
    corrected: dict[date | None, date | None] = {}
    images = [each for each in entries if each.role is FileRole.IMAGERY and not is_mask_file(each.path)]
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
    if spec.combine in (Combine.AUTO, Combine.DATES) and not spec.as_stored:
        date_short_names(pieces, spec.date_order)
    layout = lay_out(pieces, spec.combine, spec.keeps_order)
    if (matched := matched_granules(layout)) is None:
        layout = lay_out(pieces, Combine.BANDS, spec.keeps_order)
        matched = matched_granules(layout)
    assert matched is not None
    photographs = [piece for piece in pieces if _is_loose_photograph(piece)]
    if len(photographs) > 1 == len(layout.images) and spec.combine is Combine.AUTO and not spec.as_stored:
        doubt = SeveralPhotographs(
            "{path} and {other} have no georeferencing or dates. Say whether they are separate images "
            "(--combine collection) or bands of one image (--combine bands).",
            path=photographs[0].entry.path,
            other=photographs[1].entry.path.name,
        )
        doubt.offer(Message("Separate images"), combine=Combine.COLLECTION)
        raise doubt.offer(Message("Bands of one image"), combine=Combine.BANDS)
    return layout, *matched


def _is_loose_photograph(piece: Piece) -> bool:
    names = [band.name for band in piece.bands[:3]]
    return names == ["Red", "Green", "Blue"] and not piece.file.grid.is_georeferenced


def _with_zero_as_fill(granule: Granule) -> Granule:
    """Where an offset is taken off imagery, a stored 0 would lie far below any measurement."""
    bands = (replace(band, fill=0) if band.conversion.offset < 0 else band for band in granule.bands)
    return replace(granule, bands=tuple(bands)) if len(granule.bands) > 2 else granule


def _as_stated(granule: Granule, spec: SceneSpec, path: Path) -> Granule:
    """With the analyst's band names and wavelengths. A name such as red implies its wavelength."""
    bands = [band for band in granule.bands if not band.codes]
    names = given_or_found(spec.band_names, [band.name for band in bands], path)
    implied = wavelengths_by_name(names, path, names)
    own = [
        new if name != band.name and new else band.wavelength
        for band, name, new in zip(bands, names, implied, strict=True)
    ]
    stated = iter(zip(names, given_or_found(spec.wavelengths, own, path), strict=True))
    renamed = []
    for band in granule.bands:
        name, wavelength = (band.name, band.wavelength) if band.codes else next(stated)
        renamed.append(replace(band, name=name, wavelength=wavelength))
    return replace(granule, bands=tuple(renamed))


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


def _which_order(name: str) -> Doubt:
    day_first, month_first = (year_last_date(name, order) for order in YEAR_LAST_ORDERS)
    doubt = Doubt(
        "The date in {name} may be {one} or {other}, and no other name tells which. Say whether the day or "
        "the month comes first (--date-order dmy, --date-order mdy).",
        name=name,
        one=day_first,
        other=month_first,
    )
    for order in YEAR_LAST_ORDERS:
        doubt.offer(ORDER_TITLES[order], date_order=order)
    return doubt
