"""What each raster holds: its bands with their names, dates and units, and whether it is a mask."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, cached_property, partial
from typing import TypeVar

from quadrat.arrays import Array
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.mask_codes import NOT_ZERO, MaskCodes
from quadrat.io.rasters.units import Units
from quadrat.io.sensors import landsat, sentinel2
from quadrat.io.sensors.band_names import band_kind, wavelengths_by_name
from quadrat.io.sensors.dates import (
    YEAR_LAST_ORDERS,
    DateOrder,
    date_in,
    date_of_path,
    period_in,
    without_date,
    year_last_date,
)
from quadrat.io.sensors.quality import confirmed_codes, mask_schemes
from quadrat.messages import Message, QuadratError
from quadrat.scene.comparison import Certainty
from quadrat.scene.recipe import FileRole, RecipeBand
from quadrat.scene.resolving.listing import Entry
from quadrat.scene.resolving.mask_files import distinct_values, holds_classes, is_mask_file
from quadrat.scene.sampling import glance
from quadrat.scene.screening import is_transparency
from quadrat.scene.spec import Combine, Correction, Doubt, SceneSpec

T = TypeVar("T")
_TILES_LOOKED_AT = 3
_DIVISOR = 10_000


@dataclass(eq=False)
class Piece:
    """The bands of one date in one file."""

    entry: Entry
    file: BandFile
    bands: list[RecipeBand]
    date: date | None
    certainty: Certainty = Certainty.UNKNOWN

    @property
    def is_mask(self) -> bool:
        return all(band.codes for band in self.bands)

    @cached_property
    def kind(self) -> str | int:
        """What two tiles of a mosaic have in common: a single band's kind, or else the number of bands."""
        measured = [band for band in self.bands if not band.codes and band.position != self.file.alpha]
        if len(self.bands) > 1:
            return len(measured)
        stem, name = without_date(self.entry.path.stem), self.bands[0].name
        return repr(self.bands[0].codes) if self.is_mask else band_kind(stem) or band_kind(name) or ""


def date_order(entries: Sequence[Entry], stated: DateOrder | None) -> tuple[DateOrder, list[str]]:
    """The order in which most of the names are dates; and, if the other does as well, the names in doubt."""
    names = [entry.path.stem for entry in entries if not entry.stated.date]
    names += [
        entry.path.parent.name for entry in entries if not (entry.stated.date or date_in(entry.path.name))
    ]
    names += [band.name for entry in entries if entry.file for band in entry.file.bands if band.name]
    day_first, month_first = ([year_last_date(name, order) for name in names] for order in YEAR_LAST_ORDERS)
    stated = stated if stated in YEAR_LAST_ORDERS else None
    if stated or day_first.count(None) != month_first.count(None):
        is_day_first = day_first.count(None) < month_first.count(None)
        return stated or (DateOrder.DAY_FIRST if is_day_first else DateOrder.MONTH_FIRST), []
    readings = zip(names, day_first, month_first, strict=True)
    return DateOrder.DAY_FIRST, [name for name, one, other in readings if one != other]


def named_date(entry: Entry, order: DateOrder) -> date | None:
    """From the file's metadata, or else from its name or its folder's."""
    path, found = entry.path, entry.file and entry.file.date
    if found and found != date_of_path(path):
        return found
    return year_last_date(path.stem, order) or found or year_last_date(path.parent.name, order)


def pieces_of(entry: Entry, number: int, spec: SceneSpec, order: DateOrder) -> list[Piece]:
    """`number` is the entry's position among the recipe's files."""
    file, stated = entry.file, entry.stated
    assert file is not None
    names = given_or_found(stated.band_names, [band.name for band in file.bands], entry.path)
    days = [band.date for band in file.bands]
    context = names
    if spec.combine is Combine.BANDS:
        days = [None] * len(names)
    elif not any(days) and any(days := _dates_in_names(names, file, order)):
        plain = [band_kind(without_date(name)) or without_date(name) for name in names]
        names = [new if day else old for new, old, day in zip(plain, names, days, strict=True)]
    implied = wavelengths_by_name(names, entry.path, context)
    own = [band.wavelength or other for band, other in zip(file.bands, implied, strict=True)]
    wavelengths = given_or_found(stated.wavelengths, own, entry.path)
    steps: dict[object, Piece] = {}
    seen: Counter[object] = Counter()
    for at, (band, name, day) in enumerate(zip(file.bands, names, days, strict=True)):
        codes = _codes(entry, at, name, spec)
        units, certainty = (None, Certainty.UNKNOWN) if codes else _units(entry, at, name)
        # Neighbouring tiles of one day are separate steps of a time axis, and each undated band is a layer.
        seen[day, name, band.wavelength] += 1
        step = (day, seen[day, name, band.wavelength] if day else at) if any(days) else None
        piece = steps.setdefault(step, Piece(entry, file, [], day if any(days) else entry.date))
        piece.bands.append(RecipeBand(number, at, name, wavelengths[at], units, band.quantity, codes))
        piece.certainty = max(piece.certainty, certainty)
    return list(steps.values())


def given_or_found(stated: Sequence[T], found: Sequence[T], path: object) -> list[T]:
    """The analyst's value for each band, or the one that was found where that is blank."""
    if stated and len(stated) != len(found):
        raise QuadratError(
            "{path} has {count} bands, but {stated} names or wavelengths are given. Give one for each band.",
            path=path,
            count=len(found),
            stated=len(stated),
        )
    return [(stated[at] if stated else None) or own for at, own in enumerate(found)]


def _dates_in_names(names: Sequence[str], file: BandFile, order: DateOrder) -> list[date | None]:
    """Each band's, if the names give several. A bare year may as well be a wavelength."""
    days = [date_in(name) or year_last_date(name, order) for name in names]
    periods = [period_in(name) if without_date(name).strip("bB") else None for name in names]
    if not any(days) and all(periods) and not any(band.wavelength for band in file.bands):
        days = periods if len(set(map(without_date, names))) * len(set(periods)) == len(names) else days
    return days if len(set(days) - {None}) > 1 else [None] * len(names)


def _units(entry: Entry, position: int, name: str) -> tuple[Units | None, Certainty]:
    assert entry.file is not None
    if units := entry.stated.units or entry.file.bands[position].units:
        return units, Certainty.STATED if entry.stated.units else Certainty.DECLARED
    name = name if len(entry.file.bands) > 1 else f"{entry.path.stem} {name}".strip()
    units = sentinel2.presumed_units(entry.file, entry.date) or landsat.presumed_units(entry.path, name)
    # Only ESA's own files are in JPEG 2000, and their baseline can be relied on.
    is_original = entry.path.suffix.lower() == ".jp2" and sentinel2.presumed_units(entry.file, None)
    return units, Certainty.DECLARED if is_original else Certainty.PRESUMED if units else Certainty.UNKNOWN


def _codes(entry: Entry, position: int, name: str, spec: SceneSpec) -> MaskCodes | None:
    """How to read a band as a mask, if it is one."""
    assert entry.file is not None
    is_alone, stem, stated = len(entry.file.bands) == 1, entry.path.stem, entry.stated
    if entry.role is FileRole.LAYER or (is_alone and stated.role is FileRole.IMAGERY):
        return None
    sample = cache(partial(distinct_values, entry.file, position))
    if is_alone and is_mask_file(entry.path):
        schemes = mask_schemes(stem)
    elif (schemes := mask_schemes(name)) and band_kind(name) and not holds_classes(sample()):
        schemes = []
    own = [each for each in spec.corrections if name and each.file == name]
    if any(each.role is FileRole.IMAGERY for each in own):
        return None
    told = own[-1].codes if own else stated.codes if schemes or is_alone else None
    if not schemes:
        return told
    found = confirmed_codes(schemes, f"{entry.path.parent.name}/{stem}", sample)
    # Earth Engine's recipes divide every band by 10,000, the quality bands too.
    if found and entry.file.source.dtype.kind == "f" and not spec.as_stored and _is_divided(sample()):
        found = replace(found, factor=_DIVISOR)
    if told := told or spec.mask_codes:
        return (
            replace(found, values=told.values, bits=told.bits, is_inverted=told.is_inverted)
            if found
            else told
        )
    if found or entry.role is FileRole.MASK or not holds_classes(values := sample()):
        return found
    subject = entry.path.name if is_alone else name
    doubt = Doubt(
        "{name} is named as a cloud mask, but its values ({values}) are of no product that Quadrat knows. "
        "Say which of them hide a pixel (--mask-codes {name}=2,3), or give it another role (--role).",
        name=subject,
        values=", ".join(f"{value:g}" for value in values[:12]),
    )
    doubt.offer(Message("All but 0 is cloud"), Correction(subject, codes=NOT_ZERO))
    raise doubt.offer(Message("Do not use it"), Correction(subject, FileRole.UNUSED)) if is_alone else doubt


def _is_divided(distinct: Array) -> bool:
    codes = distinct * _DIVISOR
    return bool((distinct % 1).any() and (abs(codes - codes.round()) < 0.01).all() and codes.max() < 2**16)


def name_near_infrared(pieces: Sequence[Piece]) -> None:
    """Aerial imagery such as NAIP has near infrared after red, green and blue, and often calls it alpha."""
    alike = [
        piece
        for piece in pieces
        if [band.name for band in piece.bands] == ["Red", "Green", "Blue", ""]
        and not piece.bands[3].wavelength
    ]
    if not all(is_transparency(glance(each.file.source, range(4)), 3) for each in alike[:_TILES_LOOKED_AT]):
        for piece in alike:
            piece.bands[3] = replace(piece.bands[3], name="NIR", wavelength=840.0)
            piece.file = replace(piece.file, alpha=None)
