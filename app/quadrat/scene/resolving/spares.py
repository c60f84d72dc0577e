"""Which rasters beside the imagery are no part of it. A name proposes that, and the file confirms it."""

import filecmp
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from quadrat.io.rasters.band_file import BandFile
from quadrat.io.sensors.band_names import band_kind, is_ancillary_file
from quadrat.messages import QuadratError
from quadrat.scene.assembly import FileOpener
from quadrat.scene.extra_layer import names_elevation
from quadrat.scene.footprints import Coverage
from quadrat.scene.recipe import FileRole, Reason
from quadrat.scene.resolving.listing import Entry
from quadrat.scene.resolving.mask_files import MOST_CLASSES, is_mask_file
from quadrat.scene.resolving.pieces import Piece
from quadrat.scene.sampling import glanced_pixels

_FEWEST_LEVELS = 9


def recall_imagery(entries: Sequence[Entry], opener: FileOpener) -> None:
    """Takes back the files that were set aside unopened, if no imagery stands in for them.

    Such a file is one more tile, as site_QA.tif is beside site_PA.tif; or a picture beside nothing but its
    labels or its elevation. The names of a product's band files are trusted.
    """
    spare = [entry for entry in entries if entry.reason in (Reason.PICTURE, Reason.ANCILLARY)]
    kept = [entry.file for entry in entries if entry.file and entry.role is FileRole.IMAGERY]
    kept = [file for file in kept if not (len(file.bands) == 1 and is_mask_file(file.path))]
    if not spare or (kept and all(band_kind(file.path.stem) and len(file.bands) == 1 for file in kept)):
        return
    lacks_imagery = all(_is_elevation(file) or _is_class_raster(file) for file in kept)
    coverage, band_counts = Coverage(kept), {len(file.bands) for file in kept}
    for entry in spare:
        with suppress(QuadratError):
            file = opener.open(entry.path, len(spare) + len(kept))
            is_tile = len(file.bands) in band_counts and coverage.lacks(file)
            is_picture = entry.reason is Reason.PICTURE and not is_ancillary_file(entry.path.stem)
            if is_tile or (lacks_imagery and is_picture):
                entry.role, entry.reason, entry.file = FileRole.IMAGERY, Reason.BANDS, file


def without_spares(pieces: Sequence[Piece]) -> list[Piece]:
    """Sets aside second copies of a file, and the labels and maps that lie in a folder of imagery."""
    earlier: dict[object, list[Entry]] = defaultdict(list)
    for piece in pieces:
        entry, size = piece.entry, piece.entry.path.stat().st_size if piece.file.files else 0
        twins = earlier[size, piece.date, piece.kind, piece.file.grid.transform]
        if any(twin is not entry and filecmp.cmp(twin.path, entry.path, shallow=False) for twin in twins):
            entry.set_aside(Reason.COPY)
        twins.append(entry)
    images = [piece for piece in pieces if not piece.is_mask]
    places = Counter(piece.file.grid.transform for piece in images)
    families: dict[str, list[Piece]] = defaultdict(list)
    for piece in (piece for piece in images if not (piece.entry.is_named or _is_elevation(piece.file))):
        file = piece.file
        is_picture = piece.kind == 3 and file.source.dtype.itemsize == 1 and places[file.grid.transform] > 1
        if file.is_map_output or is_picture or (piece.kind == "" and len(file.bands) == 1):
            families[re.sub(r"\d+", "", file.path.name)].append(piece)
    # One flat tile, as of the sea, does not make its family a map; nor is it one where it fills a gap.
    maps = [own for own in families.values() if all(_is_class_raster(piece.file) for piece in own)]
    if maps and (rest := set(images).difference(*maps)):
        coverage = Coverage([piece.file for piece in images if piece in rest])
        kinds = {piece.kind for piece in rest}
        for own in maps:
            are_tiles = all(piece.kind in kinds and coverage.lacks(piece.file) for piece in own)
            for piece in own if own[0].file.is_map_output or not are_tiles else ():
                piece.entry.set_aside(Reason.CLASSES)
    return [piece for piece in pieces if piece.entry.role is not FileRole.UNUSED]


def _is_elevation(file: BandFile) -> bool:
    return len(file.bands) == 1 and names_elevation(file.path.name)


def _is_class_raster(file: BandFile) -> bool:
    """Whether it has only a few colours, or a few whole values that do not vary as a measurement does."""
    if file.is_map_output:
        return True
    rows, columns = glanced_pixels(file.source)
    values = file.source.read_pixels(rows, columns, range(min(len(file.bands), 3)))
    distinct = np.unique(np.nan_to_num(values.T), axis=0)
    if len(distinct) > MOST_CLASSES or (distinct % 1).any():
        return False
    if len(values) > 1 or len(distinct) < _FEWEST_LEVELS:
        return True
    beside = file.source.read_pixels(rows, np.maximum(columns - 1, 0), [0])
    ranks, next_ranks = (np.searchsorted(distinct[:, 0], each[0]) for each in (values, beside))
    steps, any_steps = abs(ranks - next_ranks), abs(ranks - np.random.default_rng(0).permutation(ranks))
    # A dark band changes at most pixels, and a smooth one to a near value. A class borders on any other.
    is_gradual = steps.any() and steps[steps > 0].mean() < 0.75 * any_steps[any_steps > 0].mean()
    return not (np.mean(steps > 0) > 2 / 3 or is_gradual)
