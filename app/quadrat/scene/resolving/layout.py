"""Which files are the bands of one image, which are tiles of a mosaic, and which are other dates."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import combinations

import numpy as np

from quadrat.arrays import Array
from quadrat.io.sensors.band_names import band_code, colour_wavelength
from quadrat.io.sensors.dates import period_in, without_date
from quadrat.messages import QuadratError
from quadrat.scene.footprints import SAME_PLACE, anchor_grid, areas, bounds_on, shared_areas
from quadrat.scene.resolving.pieces import Piece
from quadrat.scene.spec import Combine

# A share of the smaller footprint. Neighbouring Landsat paths share up to 0.6 below the polar circles.
_REVISITED = 0.7
_SAME_GRANULE = 0.9
_ACQUISITION = re.compile(r"L[CEOTM]0\d_\w{4}_\d{6}_\d{8}|L[CEOTM]\d{14}|T\d\d[A-Z]{3}_\d{8}T\d{6}")


@dataclass
class Layout:
    images: dict[date | None, list[list[Piece]]]
    """For each date in the order of time, the pieces of each footprint. Only a series has several."""
    unplaced: list[Piece] = field(default_factory=list)
    """Those that belong to no date of a series or no tile of a mosaic, such as a DEM."""


def lay_out(pieces: Sequence[Piece], combine: Combine, keeps_order: bool = False) -> Layout:
    pieces = _in_band_order(pieces, keeps_order)
    if combine is Combine.BANDS:
        return _stacked(pieces)
    _date_periods(pieces)
    dated = _by_date(pieces)
    if combine is Combine.DATES and len(dated) < 2:
        raise QuadratError(
            "No two dates were found for {path} and the other files. State them (--date FILE=2024-06-30).",
            path=pieces[0].entry.path,
        )
    if combine is Combine.DATES or (combine is Combine.AUTO and len(dated) > 1 and revisit(dated)):
        return _series(dated, [piece for piece in pieces if piece.date not in dated])
    # A single band of no known kind is no tile among tiles that have several bands or named ones.
    loose = [piece for piece in pieces if not piece.kind]
    tiles = _tiles([piece for piece in pieces if piece.kind], combine)
    if not 0 < len(loose) < len(tiles):
        loose, tiles = [], _tiles(pieces, combine)
    if len(tiles) == 1:
        return _stacked(pieces)
    if combine is Combine.MOSAIC and len(tiles) == len(pieces):
        # Tiles of one band each may be named by their squares, so that B1 and B2 are no bands.
        for piece in (piece for piece in pieces if band_code(str(piece.kind))):
            piece.kind = ""
    return _with_masks_placed(Layout({_only_date(pieces): tiles}, loose))


def _stacked(pieces: Sequence[Piece]) -> Layout:
    return Layout({_only_date(pieces): [list(pieces)]})


def _series(dated: dict[date, list[Piece]], undated: list[Piece]) -> Layout:
    counts = {day: Counter(piece.kind for piece in own) for day, own in dated.items()}
    usual = {
        kind: min(own[kind] for own in counts.values() if kind in own)
        for own in counts.values()
        for kind in own
    }
    images: dict[date | None, list[list[Piece]]] = {}
    for day in sorted(dated):
        # A date that comes twice, in two files or two steps of a time axis, has two tiles on one footprint.
        is_repeated = any(count > usual[kind] for kind, count in counts[day].items())
        images[day] = granules_of(dated[day], is_repeated or len({piece.entry for piece in dated[day]}) == 1)
    return _with_masks_placed(Layout(images, undated))


def _tiles(pieces: Sequence[Piece], combine: Combine) -> list[list[Piece]]:
    dated = _by_date(pieces)
    groups = [*dated.values(), [piece for piece in pieces if piece.date not in dated]]
    groups = [own for own in groups if own] if len(dated) > 1 else [list(pieces)]
    return [granule for own in groups for granule in granules_of(own, combine is Combine.MOSAIC)]


def _with_masks_placed(layout: Layout) -> Layout:
    """A mask on a footprint of its own stands alone, and a repeated footprint shares the mask that it has."""
    for granules in layout.images.values():
        layout.unplaced += [piece for own in granules if all(piece.is_mask for piece in own) for piece in own]
        granules[:] = [own for own in granules if not all(piece.is_mask for piece in own)]
        masks: dict[object, list[Piece]] = {}
        for own in granules:
            found, grid = [piece for piece in own if piece.is_mask], own[0].file.grid
            shared = masks.setdefault((own[0].date, grid.transform, grid.window), found)
            own += [] if found else shared
    return layout


def granules_of(pieces: Sequence[Piece], is_mosaic: bool = False) -> list[list[Piece]]:
    """The pieces of each footprint, if they are tiles; else all together."""
    files = [piece.file for piece in pieces]
    if len(files) < 2 or not all(file.grid.is_georeferenced for file in files):
        return [list(pieces)]
    anchor = anchor_grid(files)
    bounds = np.array([bounds_on(anchor, file.grid) for file in files])
    if anchor.transform is None or not (is_mosaic or _are_tiles(pieces, bounds)):
        return [list(pieces)]
    members: list[list[int]] = []
    firsts: list[int] = []
    for number, own in enumerate(bounds):
        shared = shared_areas(own, bounds[firsts])
        near = np.flatnonzero(shared >= _SAME_GRANULE * (areas(own) + areas(bounds[firsts]) - shared))
        for granule in (members[at] for at in near):
            rivals = [other for other in granule if pieces[other].kind == pieces[number].kind]
            # Two files of a kind on the very same ground are more bands, unless they are said to be tiles.
            if not rivals or (not is_mosaic and np.allclose(bounds[rivals], own, atol=0.05)):
                granule.append(number)
                break
        else:
            members.append([number])
            firsts.append(number)
    return [[pieces[number] for number in granule] for granule in members]


def _are_tiles(pieces: Sequence[Piece], bounds: Array) -> bool:
    """Whether two files of a kind show different ground, or two files of several bands lie apart."""
    firsts: dict[object, int] = {}
    for number, piece in enumerate(pieces):
        other = firsts.setdefault(piece.kind, number)
        pair = bounds[[number, other]]
        if shared_areas(*pair) < SAME_PLACE * areas(pair).min():
            return True
        if len(piece.bands) > 1:
            if shared_areas(pair[0], bounds[firsts.setdefault(None, number)]) < (1 - SAME_PLACE) * areas(
                pair[0]
            ):
                return True
            # Slanting flight lines lie in nearly the same rectangles. One day has each wavelength only once.
            is_same_flight = piece.date and piece.date == pieces[other].date
            if (
                is_same_flight
                and piece.file.bands == pieces[other].file.bands
                and abs(pair[0] - pair[1]).max() > 0.05
            ):
                return True
    return False


def revisit(dated: dict[date, list[Piece]]) -> bool:
    """Whether some two dates show the same ground, and are not just neighbours."""
    files = [piece.file for own in dated.values() for piece in own]
    if all(file.grid == files[0].grid or not file.grid.is_georeferenced for file in files):
        return True
    import shapely

    anchor = anchor_grid(files)
    covered = [
        shapely.union_all([shapely.box(*bounds_on(anchor, piece.file.grid)) for piece in own])
        for own in dated.values()
    ]
    return any(
        one.intersection(other).area >= _REVISITED * min(one.area, other.area)
        for one, other in combinations(covered, 2)
    )


def _only_date(pieces: Sequence[Piece]) -> date | None:
    days = {piece.date for piece in pieces} - {None}
    return days.pop() if len(days) == 1 else None


def _by_date(pieces: Sequence[Piece]) -> dict[date, list[Piece]]:
    """The dates that have imagery, each with its masks too."""
    groups = defaultdict(list)
    for piece in pieces:
        groups[piece.date].append(piece)
    return {day: own for day, own in groups.items() if day and not all(piece.is_mask for piece in own)}


def _date_periods(pieces: Sequence[Piece]) -> None:
    """Dates files such as mosaic_2019 and mosaic_2023, or 2019/mosaic and 2023/mosaic, of one place."""
    periods = {piece: period_in(piece.entry.path.stem) for piece in pieces}
    if not any(periods.values()) and 1 not in Counter(piece.entry.path.name for piece in pieces).values():
        periods = {piece: period_in(piece.entry.path.parent.name) for piece in pieces}
    families = {piece: re.sub(r"\d+", "", piece.entry.path.stem) for piece in pieces}
    dated_families = {families[piece] for piece in pieces if periods[piece]}
    # A single band's number may as well be its wavelength.
    named = [each for each in pieces if each.kind or without_date(each.entry.path.stem).strip("bB").isalpha()]
    if (
        any(piece.date for piece in pieces)
        or not named
        or not all(periods[each] for each in pieces if each.kind or families[each] in dated_families)
    ):
        return
    for piece in named:
        piece.date = periods[piece]
    if len(dated := _by_date(pieces)) < 2 or not revisit(dated):
        for piece in named:
            piece.date = None


def _in_band_order(pieces: Sequence[Piece], keeps_order: bool) -> list[Piece]:
    """By their names where those tell the order, so that training and mapping agree on it; else as given."""
    stems = [piece.entry.path.stem for piece in pieces if not piece.is_mask]
    is_numbered = len({re.sub(r"\d+", "", stem) for stem in stems}) == 1
    if not keeps_order and (is_numbered or all(band_code(stem) or colour_wavelength(stem) for stem in stems)):
        return sorted(
            pieces,
            key=lambda piece: (piece.is_mask, _spectral_order(piece.entry.path.stem), str(piece.entry.path)),
        )
    return sorted(pieces, key=lambda piece: piece.is_mask and not piece.entry.is_named)


def _spectral_order(stem: str) -> list[str]:
    """A key that sorts B8 before B8A, B9 and B10, and blue before red."""
    acquisition, code = _ACQUISITION.search(stem), band_code(stem)
    # By band number within an acquisition, since Landsat's thermal band has a prefix of its own.
    name = f"{acquisition[0]} {code}" if acquisition and code else re.sub(r"(?i)_\d\dm$", "", stem)
    name = name if code else str(colour_wavelength(stem) or name)
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]
