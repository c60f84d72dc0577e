"""Writing a class map that arrives tile by tile."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.features.cleanup import Cleanup
from quadrat.io.exports import geotiff
from quadrat.io.exports.raw_band import RawBand
from quadrat.io.exports.sidecars import raster_sidecars, write_legend
from quadrat.io.grid import Grid
from quadrat.io.outputs import staged
from quadrat.legend import MAX_CLASSES, NO_CLASS, MapClass
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.tiles import Window

GEOTIFF_SUFFIXES = (".tif", ".tiff")
NO_CLEANUP = Cleanup()
# The model did not choose the class that clean-up gave a pixel, so its confidence does not carry over.
_OVERRULED_CONFIDENCE = 1
_CLEANUP_TILE = 1024


class MapTile(NamedTuple):
    window: Window
    codes: Array
    """(rows, columns) uint8; 0 is nodata."""
    confidence: Array | None = None
    """(rows, columns) uint8, in percent from 1 to 100; 0 is nodata."""


def without_left_out(codes: Array, classes: Iterable[MapClass]) -> Array:
    """Left-out classes turned to nodata. This comes before clean-up, so that clouds are never filled in."""
    for entry in classes:
        if entry.left_out:
            codes = codes * (codes != entry.code)
    return codes


def write_class_map(
    path: Path,
    grid: Grid,
    classes: Sequence[MapClass],
    tiles: Iterable[MapTile],
    *,
    confidence_path: Path | None = None,
    cleanup: Cleanup = NO_CLEANUP,
    inputs: Iterable[Path] = (),
    progress: Progress = no_progress,
) -> dict[int, int]:
    """Returns the pixels of each class in the map. `progress` covers the drawing of `tiles` too."""
    paths = [path, confidence_path] if confidence_path else [path]
    for target in paths:
        if target.suffix.lower() not in GEOTIFF_SUFFIXES:
            raise QuadratError("{path} is not the name of a GeoTIFF. End it with .tif.", path=target)
    shown = sorted((entry for entry in classes if not entry.left_out), key=lambda entry: entry.code)
    sidecars = [sidecar for target in paths for sidecar in raster_sidecars(target)]
    with staged(*paths, sidecars=sidecars, inputs=inputs) as drafts:
        codes = RawBand(drafts[0].with_name("codes"), grid.height, grid.width)
        confidence = (
            RawBand(drafts[0].with_name("confidence"), grid.height, grid.width) if confidence_path else None
        )
        _gather(tiles, classes, codes, confidence, part(progress, 0, 0.9))
        if cleanup.halo:
            codes = _cleaned(codes, confidence, cleanup, part(progress, 0.9, 0.96))
        counts = _count(codes, shown)
        geotiff.write_classes(drafts[0], codes, grid, shown, part(progress, 0.96, 0.98))
        write_legend(drafts[0], grid, shown, counts)
        if confidence:
            geotiff.write_confidence(drafts[-1], confidence, grid, part(progress, 0.98, 1))
        progress(1)
    return counts


def _gather(
    tiles: Iterable[MapTile],
    classes: Sequence[MapClass],
    codes: RawBand,
    confidence: RawBand | None,
    progress: Progress,
) -> None:
    done = 0
    for tile in tiles:
        kept = without_left_out(tile.codes, classes)
        codes.write(tile.window, kept)
        if confidence:
            assert tile.confidence is not None
            confidence.write(tile.window, tile.confidence * (kept != NO_CLASS))
        done += tile.window.size
        progress(done / codes.window.size)


def _cleaned(codes: RawBand, confidence: RawBand | None, cleanup: Cleanup, progress: Progress) -> RawBand:
    whole = codes.window
    cleaned = RawBand(codes.path.with_name("cleaned"), whole.height, whole.width)
    done = 0
    for strip in whole.tiles(_CLEANUP_TILE, whole.width):
        surroundings = strip.grown(cleanup.halo).clipped(whole)
        before = codes.read(surroundings)
        overruled = np.zeros((strip.height, strip.width), bool)
        for tile in strip.tiles(_CLEANUP_TILE, _CLEANUP_TILE):
            grown = tile.grown(cleanup.halo).clipped(whole)
            after = cleanup.apply(before[grown.relative_to(surroundings).slices])[
                tile.relative_to(grown).slices
            ]
            cleaned.write(tile, after)
            overruled[tile.relative_to(strip).slices] = after != before[tile.relative_to(surroundings).slices]
            done += tile.size
            progress(done / whole.size)
        if confidence:
            confidence.write(strip, np.where(overruled, _OVERRULED_CONFIDENCE, confidence.read(strip)))
    return cleaned


def _count(codes: RawBand, classes: Sequence[MapClass]) -> dict[int, int]:
    totals = np.zeros(MAX_CLASSES + 1, np.int64)
    for strip in codes.strips():
        totals += np.bincount(codes.read(strip).ravel(), minlength=len(totals))
    counts = {entry.code: int(totals[entry.code]) for entry in classes}
    if sum(counts.values()) != totals[1:].sum():
        raise ValueError("The tiles hold a code that is not among the classes.")
    return counts
