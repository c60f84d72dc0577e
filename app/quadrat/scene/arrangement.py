"""Which files are the bands of one image, which are tiles of a mosaic, and which are other dates."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import combinations

import numpy as np

from quadrat.arrays import Array
from quadrat.io.grid import Grid
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.sensors.band_names import band_code, colour_wavelength, quality_rule
from quadrat.io.sensors.dates import period_in, without_date
from quadrat.messages import Message, QuadratError
from quadrat.scene.footprints import anchor_grid, areas, bounds_on, shared_areas, union_grid
from quadrat.scene.harmonising import in_common_units
from quadrat.scene.mosaic import mosaic_of
from quadrat.scene.scene import Combine
from quadrat.scene.shared_bands import with_shared_bands
from quadrat.scene.stack import common_grid, is_quality_file

# Shares of the smaller footprint. Neighbouring Landsat paths share up to 0.6 below the polar circles.
_SAME_PLACE, _REVISITED = 0.8, 0.7
_SAME_GRANULE = 0.9
_RESOLUTION_FOLDER = re.compile(r"R\d\dm")


@dataclass
class Arrangement:
    grid: Grid
    images: list[tuple[date | None, list[BandFile]]]
    """One, or one for each date in the order of time."""
    undated: list[BandFile] = field(default_factory=list)
    """Files among several dates that have none, such as a DEM."""
    notes: list[Message] = field(default_factory=list)


def arrange(files: Sequence[BandFile], combine: Combine) -> Arrangement:
    if combine is Combine.BANDS:
        return _stacked([replace(file, clouds=None) for file in files])
    files = _finest([_with_quality_named(file) for file in files])
    by_date = _by_date(_with_periods([part for file in files for part in file.by_date()]))
    dated = {day: own for day, own in by_date.items() if day and not all(map(is_quality_file, own))}
    notes = []
    if combine is not Combine.MOSAIC and len(dated) > 1 and (combine is Combine.DATES or _revisit(dated)):
        if series := _series(
            dated, [file for day, own in by_date.items() if day not in dated for file in own]
        ):
            return series
        notes.append(
            Message(
                "The files have several dates but not the same bands, so they are stacked, and a cloud on "
                "any date leaves the pixel out. To add radar or a DEM to the dates, use --add."
            )
        )
        return replace(_stacked(files), notes=notes)
    if combine is Combine.DATES and len(dated) < 2:
        raise QuadratError(
            "No two dates were found for {path} and the other files. State them (--date FILE=2024-06-30).",
            path=files[0].path,
        )
    groups = list(by_date.values()) if len(dated) > 1 else [files]
    granules = [granule for own in groups for granule in granules_of(own, combine is Combine.MOSAIC)]
    if len(granules) == 1:
        return _stacked(files)
    grid = union_grid(files)
    notes.append(Message("{count:,} tiles are joined in one mosaic.", count=len(granules)))
    if len(dated) > 1:
        notes.append(Message("They date from {first} to {last}.", first=min(dated), last=max(dated)))
    return Arrangement(grid, [(_only_date(files), [mosaic_of(granules, grid)])], notes=notes)


def granules_of(files: Sequence[BandFile], is_mosaic: bool = False) -> list[list[BandFile]]:
    """The files of each footprint, if they are tiles; else all together."""
    if len(files) < 2 or not all(file.grid.is_georeferenced for file in files):
        return [list(files)]
    anchor = anchor_grid(files)
    bounds = np.array([bounds_on(anchor, file.grid) for file in files])
    kinds = [_kind(file) for file in files]
    if anchor.transform is None or not (is_mosaic or _are_tiles(files, kinds, bounds)):
        return [list(files)]
    members: list[list[int]] = []
    firsts: list[int] = []
    for number, own in enumerate(bounds):
        shared = shared_areas(own, bounds[firsts])
        near = np.flatnonzero(shared >= _SAME_GRANULE * (areas(own) + areas(bounds[firsts]) - shared))
        for granule in (members[at] for at in near):
            rivals = [other for other in granule if kinds[other] == kinds[number]]
            # Two files of a kind on the very same ground are more bands, unless they are said to be tiles.
            if not rivals or (not is_mosaic and np.allclose(bounds[rivals], own, atol=0.05)):
                granule.append(number)
                break
        else:
            members.append([number])
            firsts.append(number)
    return [sorted((files[number] for number in granule), key=is_quality_file) for granule in members]


def _are_tiles(files: Sequence[BandFile], kinds: Sequence[object], bounds: Array) -> bool:
    """Whether two files that hold the same bands show different ground."""
    first_of_kind: dict[object, int] = {}
    for number, (file, kind) in enumerate(zip(files, kinds, strict=True)):
        other = first_of_kind.setdefault(kind, number)
        pair = bounds[[number, other]]
        if shared_areas(*pair) < _SAME_PLACE * areas(pair).min():
            return True
        # Slanting flight lines lie in nearly the same rectangles. One day has each wavelength only once.
        is_flight_line = file.date and file.date == files[other].date and len(file.bands) > 1
        if (
            is_flight_line
            and file.bands == files[other].bands
            and not np.allclose(pair[0], pair[1], atol=0.05)
        ):
            return True
    return False


def _kind(file: BandFile) -> object:
    stem = without_date(file.path.stem)
    if len(file.bands) > 1:
        return len(file.bands)
    return is_quality_file(file) or band_code(stem) or colour_wavelength(stem), file.bands[0].name


def _revisit(dated: dict[date, list[BandFile]]) -> bool:
    """Whether some two dates show the same ground, and are not just neighbours."""
    files = [file for own in dated.values() for file in own]
    if all(file.grid == files[0].grid or not file.grid.is_georeferenced for file in files):
        return True
    import shapely

    anchor = anchor_grid(files)
    covered = [
        shapely.union_all([shapely.box(*bounds_on(anchor, file.grid)) for file in own])
        for own in dated.values()
    ]
    return any(
        one.intersection(other).area >= _REVISITED * min(one.area, other.area)
        for one, other in combinations(covered, 2)
    )


def _series(dated: dict[date, list[BandFile]], undated: list[BandFile]) -> Arrangement | None:
    """None if the dates do not have the same bands."""
    if stray := next(filter(is_quality_file, undated), None):
        raise QuadratError(
            "{path} marks clouds, but has the date of none of the images. State its date "
            "(--date FILE=2024-06-30), or give it as a mask for all dates (--mask).",
            path=stray.path,
        )
    grid = union_grid([file for own in dated.values() for file in own])
    days = sorted(dated)
    # Steps of one time axis that fall on the same day are its tiles, though they share a grid.
    granules = [granules_of(dated[day], len({file.path for file in dated[day]}) == 1) for day in days]
    images = with_shared_bands([own[0] if len(own) == 1 else [mosaic_of(own, grid)] for own in granules])
    if images is None:
        return None
    notes = [
        Message(
            "{count} dates from {first} to {last}.",
            count=len(days),
            first=days[0],
            last=days[-1],
        )
    ]
    if any(_count(own[0]) > _count(images[0]) for own in granules):
        notes.append(Message("Only the {count} bands that every date has are used.", count=_count(images[0])))
    if undated:
        names = ", ".join(file.path.name for file in undated)
        notes.append(Message("These files have no date, and are used as extra layers: {names}.", names=names))
    return Arrangement(grid, list(zip(days, in_common_units(images), strict=True)), undated, notes)


def _count(files: Sequence[BandFile]) -> int:
    return sum(len(file.bands) for file in files if not is_quality_file(file))


def _stacked(files: Sequence[BandFile]) -> Arrangement:
    return Arrangement(common_grid(files), [(_only_date(files), list(files))])


def _only_date(files: Sequence[BandFile]) -> date | None:
    days = {file.date for file in files} - {None}
    return days.pop() if len(days) == 1 else None


def _by_date(files: Sequence[BandFile]) -> dict[date | None, list[BandFile]]:
    groups = defaultdict(list)
    for file in files:
        groups[file.date].append(file)
    return dict(groups)


def _with_periods(files: list[BandFile]) -> list[BandFile]:
    """Files such as mosaic_2019 and mosaic_2023, which lie on the same ground and name a year or a month."""
    periods = [period_in(file.path.stem) for file in files]
    if any(file.date for file in files) or None in periods or len(set(periods)) < 2:
        return files
    # A single band's number may as well be its wavelength.
    if any(len(file.bands) == 1 and not without_date(file.path.stem).strip("bB").isalpha() for file in files):
        return files
    dated = [replace(file, date=period) for file, period in zip(files, periods, strict=True)]
    return dated if _revisit({day: own for day, own in _by_date(dated).items() if day}) else files


def _with_quality_named(file: BandFile) -> BandFile:
    """A quality file may carry its date after its name, or its name only in its band."""
    if len(file.bands) == 1:
        for name in (file.path.stem, without_date(file.path.stem), file.bands[0].name):
            if quality_rule(name):
                return replace(file, bands=(replace(file.bands[0], quality=name),))
    return file


def _finest(files: list[BandFile]) -> list[BandFile]:
    """On AWS, Sentinel-2's copies of a band have one name, in the folders R10m, R20m and R60m."""

    def key(file: BandFile) -> object:
        is_copy = _RESOLUTION_FOLDER.fullmatch(file.path.parent.name)
        return (file.path.parent.parent, file.path.name) if is_copy else id(file)

    finest = {key(file): file for file in sorted(files, key=lambda file: file.path.parent.name, reverse=True)}
    return [file for file in files if finest[key(file)] is file]
