"""Scenes in formats 1 and 2, which had no recipe and were guessed afresh at each opening.

Labels and models depend on what was guessed then, so those guesses are written down as corrections. The
analyst sees them in the Scene step, and can take them back.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from quadrat.io.rasters.mask_codes import NOT_ZERO
from quadrat.io.rasters.units import Units
from quadrat.io.sensors import landsat, sentinel2
from quadrat.io.sensors.band_names import band_code, is_ancillary, is_panchromatic
from quadrat.io.sensors.dates import (
    YEAR_LAST_ORDERS,
    date_in_tags,
    date_of_path,
    period_in,
    without_date,
    year_last_date,
)
from quadrat.io.sensors.products import RASTER_SUFFIXES
from quadrat.io.sensors.quality import mask_schemes
from quadrat.messages import QuadratError
from quadrat.project.signatures import extent_signature, ground_signature, signature_of
from quadrat.scene.assembly import FileOpener
from quadrat.scene.opening import open_scene
from quadrat.scene.recipe import FileRole, file_keys, shown_path
from quadrat.scene.resolving.listing import Entry, entries_of
from quadrat.scene.scene import BandRole, Scene
from quadrat.scene.series import imagery_bands
from quadrat.scene.spec import Combine, Correction, SceneSpec

# All that format 2 knew.
_QUALITY = re.compile(
    r"(?<![A-Z\d])(QA_PIXEL|PIXEL_QA|(T[12]|RT)_BQA|CFMASK|SCL|QUALITY_SCENE_CLASSIFICATION|QA60|V2\.\d\.FMASK)"
    r"(_\d\dM)?$",
    re.IGNORECASE,
)
_COLOUR = re.compile(
    r"(?i)(^|[ _.-])(blue|green|red|nir(0[89])?|swir.?(1|2|16|22)|coastal|red.?edge.?[123]?)$"
)
_SENTINEL_FOLDER = re.compile(r"((GRANULE/[^/]+/)?IMG_DATA(/R..m)?|R..m|[^/]*\.data|\.)")
_MONTH_NAME = re.compile(r"(?i)(?<![a-z])(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*[-_. ]?\d")
_DATE = re.compile(
    r"(?i)L[CEOTM]\d{14}|(A|DOY|\.)\d{7}(?!\d)|/\d{4}/\d\d?/\d\d?/\d/"
    r"|(?<!\d)(19|20)\d\d(?P<mark>[-_.]?)[01]\d(?P=mark)[0-3]\d(T?\d{6})?(?!\d)"
)


def migrated_scene(spec: SceneSpec, is_right: Callable[[Scene], bool]) -> Scene | None:
    """The scene as format 2 read it, knowing its former signatures; None if no reading `is_right`."""
    plain = replace(
        spec, indices=(), used_bands=None, left_out_bands=(), mask_bands=(), fills_from_one_date=True
    )
    for scene in format_2_scenes(plain):
        if is_right(scene):
            chosen = {name: getattr(spec, name) for name in ("used_bands", "left_out_bands", "mask_bands")}
            scene = _with_indices(
                scene,
                replace(
                    scene.spec, indices=spec.indices, fills_from_one_date=len(scene.images) > 1, **chosen
                ),
            )
            scene.spec = replace(scene.spec, former_signatures=_former_signatures(scene))
            return scene
        scene.close()
    return None


def format_2_scenes(spec: SceneSpec) -> Iterator[Scene]:
    """The ways in which format 2 may have read these files, the likeliest first. The caller closes each."""
    spec = replace(spec, as_stored=True)
    listed = [entries_of(path, origin) for origin, path in enumerate(spec.paths)]
    entries = [entry for own in listed for entry in own]
    paths = [shown_path(spec.paths[entry.origin].absolute(), entry.inner) for entry in entries]
    for entry, key in zip(entries, file_keys(paths), strict=True):
        entry.key = key
    read = _without_spares([entry for own in listed for entry in _read_of(own)])
    roles = [
        Correction(entry.key, FileRole.UNUSED)
        for entry in entries
        if entry.role is FileRole.IMAGERY and entry not in read and not is_ancillary(entry.path.stem)
    ]
    roles += [Correction(path.name, codes=NOT_ZERO) for path in spec.masks if _is_new_mask(path.stem)]
    if not spec.units and any(
        re.search(r"(?i)_Analytic.*_toar(?![a-z\d])", entry.path.stem) for entry in read
    ):
        # PlanetScope's top-of-atmosphere reflectance was taken for radiance.
        spec = replace(spec, units=Units(0.01))
    opener, undeclared = FileOpener.of(spec), list[Correction]()
    for entry in read:
        file = opener.open(entry.path, len(read))
        names = [band.name for band in file.bands]
        roles += [Correction(name, FileRole.IMAGERY) for name in names if _is_new_mask(name)]
        is_strict = spec.combine is Combine.BANDS and not _QUALITY.search(entry.path.stem)
        if len(names) == 1 and not is_strict and (_is_quality(entry.path.stem) or _QUALITY.search(names[0])):
            continue
        roles += [Correction(entry.key, FileRole.IMAGERY)] * (len(read) > 1)
        if not any(band.units for band in file.bands):
            pinned = Correction(entry.key, units=sentinel2.presumed_units(file, None) or Units())
            is_presumed = sentinel2.presumed_units(file, file.date) or any(
                landsat.presumed_units(entry.path, f"{entry.path.stem} {name}".strip()) for name in names
            )
            (roles if is_presumed else undeclared).append(pinned)
    stems = [entry.path.stem for entry in read if not _QUALITY.search(entry.path.stem)]
    was_sorted = len({re.sub(r"\d+", "", stem) for stem in stems}) == 1 or all(map(_is_band, stems))
    failures = []
    for combine in dict.fromkeys([spec.combine, Combine.BANDS]):
        for corrections in dict.fromkeys([(*roles,), (*roles, *undeclared)]):
            try:
                scene = open_scene(
                    replace(spec, combine=combine, corrections=corrections, keeps_order=not was_sorted)
                )
            except QuadratError as error:
                failures.append(error)
                continue
            if _has_new_dates(scene, opener):
                scene.close()
            else:
                failures = []
                yield scene
    if failures and combine is spec.combine:
        raise failures[0]


def _is_quality(stem: str) -> bool:
    return bool(_QUALITY.search(stem) or _QUALITY.search(without_date(stem)))


def _is_new_mask(name: str) -> bool:
    return bool(mask_schemes(name)) and not _is_quality(name)


def _is_band(stem: str) -> bool:
    return bool(band_code(stem) or _COLOUR.search(stem))


def _read_of(entries: Sequence[Entry], folder: PurePosixPath | None = None) -> list[Entry]:
    """Of a folder, its band files; else its largest family of names; else those of the folders inside it."""
    if folder is None:
        rasters = [entry for entry in entries if entry.path.suffix.lower() in RASTER_SUFFIXES]
        if len(entries) == 1 or len(rasters) == 1 or all(entry.is_named for entry in entries):
            return rasters if len(rasters) == 1 else list(entries)
        return _read_of(rasters, PurePosixPath(".." if entries[0].inner.startswith("..") else "."))
    ways = {entry: PurePosixPath(entry.inner).relative_to(folder) for entry in entries}
    here = [entry for entry in entries if _SENTINEL_FOLDER.fullmatch(ways[entry].parent.as_posix())]
    quality = [entry for entry in here if _is_quality(entry.path.stem)]
    images = [entry for entry in here if entry not in quality and not is_ancillary(entry.path.stem)]
    if bands := [entry for entry in images if _is_band(entry.path.stem) or entry.is_named]:
        return bands + quality
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in images or [entry for entry in entries if len(ways[entry].parts) > 1]:
        family = re.sub(r"[nsew]?\d+[a-f\d]*", "", entry.path.name.lower())
        groups[family if images else ways[entry].parts[0]].append(entry)
    if images:
        return max(groups.values(), key=lambda own: sum(entry.path.stat().st_size for entry in own)) + quality
    return [entry for name, own in groups.items() for entry in _read_of(own, folder / name)]


def _without_spares(entries: Sequence[Entry]) -> list[Entry]:
    def band_of(entry: Entry) -> object:
        folder = entry.path.parent
        if re.fullmatch(r"R\d\dm", folder.name):
            folder = folder.parent
        return folder, re.sub(r"(?i)_\d\dm(?=\.\w+$)", "", entry.path.name)

    finest = {band_of(entry): entry for entry in sorted(entries, key=lambda entry: entry.path, reverse=True)}
    kept = [
        entry
        for entry in entries
        if finest[band_of(entry)] is entry
        and not (is_ancillary(entry.path.stem) or is_panchromatic(entry.path))
    ]
    return kept if not all(_QUALITY.search(entry.path.stem) for entry in kept) else list(entries)


def _has_new_dates(scene: Scene, opener: FileOpener) -> bool:
    """Whether it is a series only by dates that format 2 could not read."""
    if len(scene.images) < 2 or scene.spec.dates:
        return False
    file = opener.open(scene.images[0].files[0], 1)
    if any(band.date for band in file.bands):
        return False
    stem, day = file.path.stem, scene.images[0].date
    is_spelt_anew = _MONTH_NAME.search(stem) or any(year_last_date(stem, order) for order in YEAR_LAST_ORDERS)
    is_in_one_file = scene.images[0].files[0] == scene.images[1].files[0]
    is_of_path = file.date in (None, date_of_path(file.path)) and day != period_in(stem)
    was_read = _DATE.search(stem if is_spelt_anew else "/".join(file.path.parts[-6:])) or date_in_tags(
        file.tags
    )
    return is_in_one_file or bool((is_spelt_anew or is_of_path) and not was_read)


def _with_indices(scene: Scene, spec: SceneSpec) -> Scene:
    """Format 2 told the scale of undeclared reflectance from the brightest values alone."""
    count = len(imagery_bands(scene, None))
    if not spec.indices or scene.bands[scene.used_bands[0]].units not in (None, Units()):
        return scene.with_spec(spec)
    scale = format_2_scale(float(np.percentile(scene.sample(1000).values[:, :count], 98)))
    with suppress(QuadratError):
        if (found := scene.with_spec(spec)).recipe.reflectance_scale in (None, scale):
            return found
    return scene.with_spec(replace(spec, units=Units(scale)))


def format_2_scale(brightest: float) -> float:
    return 1 if brightest <= 2 else 1 / 255 if brightest <= 255 else 1e-4


def _former_signatures(scene: Scene) -> tuple[tuple[str, str], ...]:
    spec = scene.spec

    def former(bands: list[int], digest: str, dates: Sequence[object], indices: list[str]) -> str:
        choices = (
            bands,
            spec.mask_bands,
            spec.use_quality_band,
            (spec.nodata, spec.find_fill),
            spec.conversions,
        )
        return signature_of(choices, digest, (dates, spec.fill_gaps) if len(scene.dates) > 1 else (), indices)

    indices = [band.channel for band in scene.bands if band.role is BandRole.INDEX]
    digest = f"{scene.limits_digest} {scene.extras_digest}".strip()
    return (
        (ground_signature(scene), former(scene.used_bands, digest, scene.dates, indices)),
        (extent_signature(scene), former(imagery_bands(scene, None), scene.limits_digest, [], [])),
    )
