"""Each file's role: first by what the analyst and its name say, and then by the place that it found."""

import posixpath
from collections.abc import Sequence

from quadrat.io.offline import local_file
from quadrat.io.rasters.band_file import BandFile
from quadrat.io.rasters.limits import MAX_FILES
from quadrat.messages import Message, QuadratError
from quadrat.scene.assembly import declared_digest
from quadrat.scene.extra_layer import names_elevation
from quadrat.scene.recipe import (
    IN_MEMORY,
    FileRole,
    Granule,
    Reason,
    RecipeFile,
    file_keys,
    shown_path,
)
from quadrat.scene.resolving.corrections import apply_corrections
from quadrat.scene.resolving.layout import Layout
from quadrat.scene.resolving.listing import Entry, entries_of, is_raster, set_aside_by_name, way_between
from quadrat.scene.resolving.mask_files import is_mask_file
from quadrat.scene.resolving.pieces import Piece
from quadrat.scene.spec import Combine, Correction, Doubt, SceneSpec


def listed_entries(spec: SceneSpec, array: BandFile | None) -> tuple[list[Entry], set[Correction]]:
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
        # A product's own mask is laid out with the imagery, so that it hides only its tile.
        if entry.role is FileRole.MASK and entry.origin < len(spec.paths) and is_mask_file(entry.path):
            entry.role = FileRole.IMAGERY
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


def give_roles(layout: Layout, granules: Sequence[Granule], numbers: dict[Entry, int]) -> None:
    """Settles the role of each file that was taken for imagery, by the place that its bands have found."""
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


def accounts(entries: Sequence[Entry], pieces: Sequence[Piece], spec: SceneSpec) -> tuple[RecipeFile, ...]:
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


def _stray_mask(entry: Entry) -> Doubt:
    doubt = Doubt(
        "{path} marks clouds, but has the date of none of the images. State its date "
        "(--date FILE=2024-06-30), or give it as a mask for all dates (--mask).",
        path=entry.path,
    )
    doubt.offer(Message("Do not use it"), Correction(entry.key, FileRole.UNUSED))
    return doubt.offer(Message("A mask for all dates"), Correction(entry.key, FileRole.MASK))


def _missing_date(entry: Entry) -> Doubt:
    doubt = Doubt(
        "{path} has as many bands as the dates beside it, but no date. State its date "
        "(--date FILE=2024-06-30), or its role (--role FILE=layer, --role FILE=unused).",
        path=entry.path,
    )
    doubt.offer(Message("Do not use it"), Correction(entry.key, FileRole.UNUSED))
    return doubt.offer(Message("An extra layer"), Correction(entry.key, FileRole.LAYER))
