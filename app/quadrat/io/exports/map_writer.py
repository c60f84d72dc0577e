"""Writing a class map that arrives tile by tile."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, ClassCodes, byte_counts, looked_up
from quadrat.edits import MapEdit, edited_window
from quadrat.features.cleanup import Cleanup
from quadrat.io.exports import geotiff
from quadrat.io.exports.envi_writer import envi_files, envi_header, envi_sidecars
from quadrat.io.exports.outline_style import Outline
from quadrat.io.exports.sidecars import raster_sidecars, write_legend
from quadrat.io.exports.vector_file import VECTOR_OUTPUTS, vector_sidecars
from quadrat.io.grid import Grid
from quadrat.io.outputs import check_outputs, explained, staged
from quadrat.io.raw_band import RawBand
from quadrat.legend import MAX_CLASSES, NO_CLASS, MapClass, with_left_out_joined
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.tiles import Window

GEOTIFF_SUFFIXES = (".tif", ".tiff")
ENVI_SUFFIXES = (".img", ".hdr", ".dat")
NO_CLEANUP = Cleanup()
# The model did not choose the class that clean-up gave a pixel, so its confidence does not carry over.
OVERRULED_CONFIDENCE = 1
_CLEANUP_TILE = 1024


class MapTile(NamedTuple):
    window: Window
    codes: ClassCodes
    """(rows, columns) uint8; 0 is nodata."""
    confidence: Array | None = None
    """(rows, columns) uint8, in percent; 0 is nodata. Above 0, it makes code 0 unclassified ground."""


class ProbableTile(NamedTuple):
    tile: MapTile
    percent: Mapping[int, Array]
    """(rows, columns) uint8 for each code that the model knows."""

    def plane(self, code: int) -> Array:
        """As a file holds it."""
        assert self.tile.confidence is not None
        return np.where(self.tile.confidence, self.percent.get(code, 0), np.uint8(geotiff.NO_PROBABILITY))


def without_left_out(codes: ClassCodes, classes: Iterable[MapClass]) -> ClassCodes:
    """Left-out classes turned to nodata."""
    for entry in classes:
        if entry.left_out:
            codes = codes * (codes != entry.code)
    return codes


def tidied(codes: ClassCodes, cleanup: Cleanup, classes: Iterable[MapClass]) -> ClassCodes:
    """Left-out ground stays as it is and counts as nodata, so that clouds are never filled in."""
    shown = without_left_out(codes, classes)
    return cleanup.apply(shown) if shown is codes else cleanup.apply(shown) + (codes - shown)


def check_map_output(
    path: Path,
    confidence_path: Path | None = None,
    inputs: Iterable[Path] = (),
    overwrite: bool = True,
    *,
    grid: Grid | None = None,
    others: Sequence[Path] = (),
    probabilities_path: Path | None = None,
) -> None:
    """Refuse now, before any training, what `write_class_map` could not or must not write.

    `others` are further outputs of the same job, which must not land on one of the map's files.
    """
    with explained(path):
        paths, sidecars = _files(path, confidence_path, probabilities_path)
    check_outputs([*paths, *others], sidecars, inputs, overwrite)
    if grid and path.suffix.lower() in ENVI_SUFFIXES:
        envi_header(grid, ())


def check_outline(path: Path, outline: Outline) -> None:
    if outline is Outline.SQUARE:
        raise QuadratError("Only the objects of one class can be squared. Use `quadrat objects` on the map.")
    if outline is Outline.SMOOTH and path.suffix.lower() not in VECTOR_OUTPUTS:
        raise QuadratError(
            "{path} is a raster, which has no outlines. End the name with .gpkg, .shp or .geojson.", path=path
        )


def write_class_map(
    path: Path,
    grid: Grid,
    classes: Sequence[MapClass],
    tiles: Iterable[MapTile | ProbableTile],
    *,
    confidence_path: Path | None = None,
    probabilities_path: Path | None = None,
    cleanup: Cleanup = NO_CLEANUP,
    edits: Sequence[MapEdit] = (),
    inputs: Iterable[Path] = (),
    progress: Progress = no_progress,
    show_left_out: bool = False,
    outline: Outline = Outline.PIXELS,
) -> dict[int, int]:
    """Returns the pixels of each class in the map. `progress` covers the drawing of `tiles` too.

    With `show_left_out`, the ground that the map leaves out is written as one more class. Edits need tiles
    with confidence, which tells them where there is data. `outline` is that of polygons.
    """
    with explained(path):
        paths, sidecars = _files(path, confidence_path, probabilities_path)
    check_outline(path, outline)
    suffix = path.suffix.lower()
    joined, joining = with_left_out_joined(classes)
    kept = joined if show_left_out else [entry for entry in classes if not entry.left_out]
    shown = sorted(kept, key=lambda entry: entry.value)
    # Rough shares of the time: tracing polygons takes as long as classifying.
    written = 0.5 if suffix in VECTOR_OUTPUTS else 0.95
    gathered = written - 0.15 * bool(cleanup.halo)
    with staged(*paths, sidecars=sidecars, inputs=inputs) as drafts:
        scratch = drafts[0].parent / "scratch"
        scratch.mkdir()
        if suffix in ENVI_SUFFIXES:
            drafts[1].write_bytes(envi_header(grid, shown).encode())

        def band(name: str) -> RawBand:
            return RawBand(scratch / name, grid.height, grid.width)

        codes, confidence = band("codes"), band("confidence") if confidence_path or edits else None
        by_value = sorted(classes, key=lambda entry: entry.value) if probabilities_path else []
        probabilities = {entry: band(f"probability-{entry.code}") for entry in by_value}
        _gather(tiles, codes, confidence, probabilities, part(progress, 0, gathered))
        if cleanup.halo:
            codes = _cleaned(codes, confidence, cleanup, classes, part(progress, gathered, written))
        if edits or any(entry.left_out for entry in classes):
            final = (
                joining
                if show_left_out
                else without_left_out(np.arange(len(joining), dtype=np.uint8), classes)
            )
            _finish(codes, confidence, edits, final)
        counts = _count(codes, shown)
        _write_codes(drafts[0], codes, grid, shown, counts, outline, part(progress, written, 0.98))
        if confidence and confidence_path:
            draft = drafts[paths.index(confidence_path)]
            geotiff.write_confidence(draft, confidence, grid, part(progress, 0.98, 0.99))
        if probabilities:
            geotiff.write_probabilities(drafts[-1], probabilities, grid, part(progress, 0.99, 1))
        progress(1)
    return counts


def write_coded_map(
    path: Path,
    grid: Grid,
    classes: Sequence[MapClass],
    counts: Mapping[int, int],
    codes: RawBand,
    inputs: Iterable[Path] = (),
    progress: Progress = no_progress,
) -> None:
    """Writes a map that needs no finishing, and may have up to 65,535 classes, as one of changes may.

    `counts` holds the pixels of each code. The file of `codes` may be used up, and others are made beside it.
    """
    with explained(path):
        paths, sidecars = _files(path)
    classes = sorted(classes, key=lambda entry: entry.value)
    with staged(*paths, sidecars=sidecars, inputs=inputs) as drafts:
        if path.suffix.lower() in ENVI_SUFFIXES:
            drafts[1].write_bytes(envi_header(grid, classes).encode())
        _write_codes(drafts[0], codes, grid, classes, counts, Outline.PIXELS, progress)


def _write_codes(
    draft: Path,
    codes: RawBand,
    grid: Grid,
    classes: Sequence[MapClass],
    counts: Mapping[int, int],
    outline: Outline,
    progress: Progress,
) -> None:
    """The finished map and its legend, in the format that the name's ending calls for."""
    if draft.suffix.lower() in VECTOR_OUTPUTS:
        from quadrat.io.exports.polygons import write_polygons

        write_polygons(draft, codes, grid, classes, outline, progress)
        return
    if draft.suffix.lower() in ENVI_SUFFIXES:
        shutil.move(codes.as_values(classes).path, draft)
    else:
        geotiff.write_classes(draft, codes, grid, classes, progress)
    write_legend(draft, grid, classes, counts)


def _files(path: Path, *percent_paths: Path | None) -> tuple[list[Path], list[Path]]:
    """What an export writes, the map first, and the sidecars that go with them."""
    suffix = path.suffix.lower()
    if suffix in GEOTIFF_SUFFIXES:
        paths, sidecars = [path], raster_sidecars(path)
    elif suffix in ENVI_SUFFIXES:
        paths = envi_files(path)
        sidecars = envi_sidecars(paths[0])
    elif suffix in VECTOR_OUTPUTS:
        paths, sidecars = [path], vector_sidecars(path)
    else:
        raise QuadratError(
            "The name {path} does not say which kind of map to write. "
            "End it with .tif for a GeoTIFF, .img for an ENVI image, or .gpkg, .shp or .geojson for "
            "polygons.",
            path=path,
        )
    for extra in filter(None, percent_paths):
        if extra.suffix.lower() not in GEOTIFF_SUFFIXES:
            raise QuadratError(
                "Confidence and probabilities are written as GeoTIFFs. End {path} with .tif.", path=extra
            )
        paths, sidecars = [*paths, extra], sidecars + raster_sidecars(extra)
    return paths, sidecars


def _gather(
    tiles: Iterable[MapTile | ProbableTile],
    codes: RawBand,
    confidence: RawBand | None,
    probabilities: Mapping[MapClass, RawBand],
    progress: Progress,
) -> None:
    done = 0
    for each in tiles:
        tile = each.tile if isinstance(each, ProbableTile) else each
        codes.write(tile.window, tile.codes)
        if confidence:
            assert tile.confidence is not None
            confidence.write(tile.window, tile.confidence)
        for entry, band in probabilities.items():
            assert isinstance(each, ProbableTile)
            band.write(tile.window, each.plane(entry.code))
        done += tile.window.size
        progress(done / codes.window.size)


def _finish(codes: RawBand, confidence: RawBand | None, edits: Sequence[MapEdit], final: Array) -> None:
    """Applies the edits, and then gives each code its `final` one."""
    for strip in codes.strips():
        values = codes.read(strip)
        if confidence:
            values, percent = edited_window(edits, strip, values, confidence.read(strip))
            confidence.write(strip, percent * ((final[values] != NO_CLASS) | (values == NO_CLASS)))
        codes.write(strip, looked_up(final, values))


def _cleaned(
    codes: RawBand,
    confidence: RawBand | None,
    cleanup: Cleanup,
    classes: Sequence[MapClass],
    progress: Progress,
) -> RawBand:
    whole = codes.window
    cleaned = RawBand(codes.path.with_name("cleaned"), whole.height, whole.width)
    done = 0
    for strip in whole.tiles(_CLEANUP_TILE, whole.width):
        surroundings = strip.grown(cleanup.halo).clipped(whole)
        before = codes.read(surroundings)
        overruled = np.zeros((strip.height, strip.width), bool)
        for tile in strip.tiles(_CLEANUP_TILE, _CLEANUP_TILE):
            grown = tile.grown(cleanup.halo).clipped(whole)
            after = tidied(before[grown.relative_to(surroundings).slices], cleanup, classes)[
                tile.relative_to(grown).slices
            ]
            cleaned.write(tile, after)
            overruled[tile.relative_to(strip).slices] = after != before[tile.relative_to(surroundings).slices]
            done += tile.size
            progress(done / whole.size)
        if confidence:
            confidence.write(strip, np.where(overruled, OVERRULED_CONFIDENCE, confidence.read(strip)))
    return cleaned


def _count(codes: RawBand, classes: Sequence[MapClass]) -> dict[int, int]:
    totals = np.zeros(MAX_CLASSES + 1, np.int64)
    for strip in codes.strips():
        totals += byte_counts(codes.read(strip))
    counts = {entry.code: int(totals[entry.code]) for entry in classes}
    if sum(counts.values()) != totals[1:].sum():
        raise ValueError("The tiles hold a code that is not among the classes.")
    return counts
