"""Which scenes some files and folders hold, and what each one's map is called.

Files are only sorted into scenes here. Each scene is then resolved just as `apply` would resolve it.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from quadrat.io.archives import is_archive
from quadrat.io.offline import is_remote, local_file, unreadable
from quadrat.io.rasters.band_file import BandFile, raster_file
from quadrat.io.rasters.projection import overlap
from quadrat.io.sensors.band_names import band_kind, is_ancillary_file, scene_words
from quadrat.io.sensors.dates import YEAR_LAST_ORDERS, date_of_path, short_date_text, year_last_date
from quadrat.messages import QuadratError
from quadrat.scene.footprints import Coverage
from quadrat.scene.resolving.listing import BATCH_RECORDS, is_raster
from quadrat.scene.resolving.mask_files import is_mask_file

_PRODUCT_MARKS = frozenset({"manifest.safe", "granule", "img_data", "r10m", "r20m", "hdr.adf"})


class FoundScene(NamedTuple):
    name: str
    paths: tuple[Path, ...]


class _Series(FoundScene):
    """A scene that was joined from its dates."""


def find_scenes(
    places: Sequence[Path], passed_over: Collection[Path] = (), dates: int = 1, bands: int = 1
) -> list[FoundScene]:
    """Folders are searched to any depth.

    The model's `dates`, and its `bands` a date, say how many images or files of one band make a scene.
    """
    for place in places:
        if is_remote(str(place)):
            local_file(place)
    places = list(dict.fromkeys(place.absolute() for place in places))
    search = _Search({path.resolve() for path in passed_over}, dates, bands)
    loose: dict[Path, list[Path]] = defaultdict(list)
    found = []
    for place in places:
        if place.is_dir():
            found += search.in_folder(place, ())
        elif place.resolve() not in search.seen:
            loose[place.parent].append(place)
    for folder, files in loose.items():
        own = [scene._replace(name=scene.name or folder.name) for scene in search.among(files)]
        found += search.joined(folder.name, own)
    if not found:
        raise QuadratError(
            "No image was found in {path}. Choose images, product folders, or a folder that holds them.",
            path=", ".join(map(str, places[:3])),
        )
    return _named_apart(search.with_masks(list({scene.paths: scene for scene in found}.values())))


class _Search:
    def __init__(self, seen: set[Path], dates: int, bands: int) -> None:
        self.seen, self._dates, self._bands = seen, dates, bands
        self._masks: list[Path] = []
        self._opened = cache(_opened)

    def in_folder(self, folder: Path, trail: tuple[str, ...]) -> list[FoundScene]:
        """`trail` has the names of the folders on the way down, which keep like-named files apart."""
        if folder.resolve() in self.seen or (folder / BATCH_RECORDS).exists():
            return []
        self.seen.add(folder.resolve())
        title = "_".join(trail) or _stem(folder.resolve())
        try:
            entries = sorted(
                entry for entry in folder.iterdir() if not entry.name.startswith((".", "__MACOSX"))
            )
        except OSError as error:
            if not trail:
                raise unreadable(folder, error) from error
            # Opening it will fail, and be reported among the others.
            return [FoundScene(title, (folder,))]
        if any(entry.name.lower() in _PRODUCT_MARKS for entry in entries):
            return [FoundScene(title, (folder,))]
        files = [each for each in entries if is_archive(each) or (each.is_file() and is_raster(each))]
        own = self.among([file for file in files if file.resolve() not in self.seen])
        is_product = len(own) == 1 and (not own[0].name or own[0].name.startswith(folder.name))
        found = [
            scene._replace(name=title if is_product or not scene.name else "_".join([*trail, scene.name]))
            for scene in own
        ]
        for entry in entries:
            if entry.is_dir() and not entry.with_suffix(".dim").is_file():
                found += self.in_folder(entry, (*trail, _stem(entry)))
        return self.joined(title, found)

    def joined(self, name: str, scenes: list[FoundScene]) -> list[FoundScene]:
        """As many images as the model has dates are one series, unless they are such series already."""
        is_whole = any(isinstance(scene, _Series) for scene in scenes)
        days = {_day(scene.paths[0]) or short_date_text(scene.paths[0].stem) for scene in scenes}
        if self._dates < 2 or is_whole or self._dates not in (len(scenes), len(days - {None})):
            return scenes
        return [_Series(name, tuple(path for scene in scenes for path in scene.paths))]

    def among(self, files: Sequence[Path]) -> list[FoundScene]:
        """Files of one band are one scene if their names agree, or if the model needs all on their grid."""
        self._masks += [file for file in files if self._is_mask(file)]
        files = self._without_spares([file for file in files if not self._is_mask(file)])
        files = [file for file in files if file.suffix.lower() != ".hdr" or not _describes_one(file, files)]
        groups: dict[object, list[Path]] = defaultdict(list)
        for file in files:
            groups["_".join(scene_words(file.stem)) if band_kind(file.stem) else file].append(file)
        # plot_B1 and plot_B2 may as well be two whole images.
        parts = [own for own in groups.values() if len(own) > 1 and self._band_count(own[0]) == 1]
        grouped = {file for own in parts for file in own}
        parts += [[file] for file in files if file not in grouped]
        on_grid: dict[object, list[list[Path]]] = defaultdict(list)
        for own in parts:
            first = self._opened(own[0]) if len(own) < self._bands else None
            is_partial = first and len(first.bands) == 1
            on_grid[(first.grid.transform, _day(own[0])) if first and is_partial else own[0]].append(own)
        scenes = []
        for together in on_grid.values():
            every = [file for own in together for file in own]
            for own in [every] if len(every) == self._bands else together:
                words = [word for word in scene_words(own[0].stem) if all(word in file.stem for file in own)]
                scenes.append(FoundScene("_".join(words) if len(own) > 1 else _stem(own[0]), tuple(own)))
        return sorted(scenes)

    def with_masks(self, scenes: list[FoundScene]) -> list[FoundScene]:
        """A mask goes with the scenes of its date and ground; of several, the nearest and likest in name.

        One that fits none is a scene of its own, so that the batch reports it.
        """
        masks: dict[FoundScene, list[Path]] = defaultdict(list)
        images: dict[object, list[tuple[Path, FoundScene, set[str], set[Path]]]] = defaultdict(list)
        for scene in scenes:
            for path in filter(Path.is_file, scene.paths):
                images[_day(path)].append((path, scene, set(scene_words(path.stem)), set(path.parents)))
        for mask in self._masks:
            day, words, folders = _day(mask), set(scene_words(mask.stem)), set(mask.parents)
            ranked: dict[tuple[int, int, bool], list[tuple[Path, FoundScene]]] = defaultdict(list)
            for own in (day, None) if day else list(images):
                for path, scene, its_words, its_folders in images[own]:
                    ranked[len(folders & its_folders), len(words & its_words), day == own].append(
                        (path, scene)
                    )
            fitting = (
                {scene for path, scene in ranked[rank] if self._lies_on(mask, path)}
                for rank in sorted(ranked, reverse=True)
            )
            for scene in next(filter(None, fitting), [FoundScene(_stem(mask), ())]):
                masks[scene].append(mask)
        return [
            FoundScene(scene.name, (*scene.paths, *masks[scene]))
            for scene in dict.fromkeys([*scenes, *masks])
        ]

    def _without_spares(self, files: list[Path]) -> list[Path]:
        """One that is named like a preview or flags is a scene if it has the bands, and its own ground."""
        spare = {file for file in files if is_ancillary_file(file.stem)}
        if whole := [each for file in spare if (each := self._opened(file)) and len(each.bands) > 1]:
            kept = [each for file in files if file not in spare and (each := self._opened(file))]
            coverage, counts = Coverage(kept), {self._bands, *(len(each.bands) for each in kept)}
            spare -= {each.path for each in whole if len(each.bands) in counts and coverage.lacks(each)}
        return [file for file in files if file not in spare]

    def _is_mask(self, file: Path) -> bool:
        return is_mask_file(file) and self._band_count(file) == 1

    def _band_count(self, path: Path) -> int:
        return len(file.bands) if (file := self._opened(path)) else 1

    def _lies_on(self, mask: Path, image: Path) -> bool:
        one, other = self._opened(mask), self._opened(image)
        if not (one and other and one.grid.is_georeferenced and other.grid.is_georeferenced):
            return True
        return overlap(one.grid, other.grid)


def _opened(path: Path) -> BandFile | None:
    with suppress(QuadratError):
        return raster_file(path)
    return None


def _day(path: Path) -> object:
    """The same for files of one date, whichever of day and month comes first."""
    days = (year_last_date(path.stem, order) for order in YEAR_LAST_ORDERS)
    return next(filter(None, days), None) or date_of_path(path)


def _describes_one(header: Path, files: Sequence[Path]) -> bool:
    return any(file != header and header.stem in (file.name, file.stem) for file in files)


def _stem(path: Path) -> str:
    if path.is_dir():
        return re.sub(r"(?i)\.(safe|data)$", "", path.name)
    return re.sub(r"(?i)(\.safe|\.tar|_mtl)$", "", path.stem)


def _named_apart(scenes: list[FoundScene]) -> list[FoundScene]:
    """Letter case does not part names on Windows."""

    def longer_names(scene: FoundScene) -> Iterator[str]:
        path = scene.paths[0]
        yield f"{path.parent.name}_{scene.name}"
        yield f"{scene.name}_{path.suffix[1:]}"

    def taken(names: Iterator[str]) -> Counter[str]:
        return Counter(name.casefold() for name in names)

    plain = taken(scene.name for scene in scenes)
    rivals = [scene for scene in scenes if plain[scene.name.casefold()] > 1]
    longer = plain + taken(name for scene in rivals for name in longer_names(scene))
    names = {
        scene: next((name for name in longer_names(scene) if longer[name.casefold()] == 1), None)
        or f"{scene.name}_{zlib.crc32(bytes(scene.paths[0])):08x}"
        for scene in rivals
    }
    return [FoundScene(names.get(scene, scene.name), scene.paths) for scene in scenes]
