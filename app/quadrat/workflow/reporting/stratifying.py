"""Splitting a map's classes by how sure the map is, so that a sample needs fewer answers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from quadrat.accuracy.strata import PERCENTS, SUPPORT_HALO, Frame, Stratum, confidence_strata, support
from quadrat.arrays import Array, ClassCodes, looked_up
from quadrat.io.class_map import ClassMap, ConfidenceMap
from quadrat.io.exports.map_writer import MapTile, write_class_map
from quadrat.io.raw_band import RawBand
from quadrat.legend import MAX_CLASSES, MapClass, unclassified_ground
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.threads import core_count, in_parallel
from quadrat.tiles import Window
from quadrat.workflow.reporting.assessment import frame_of

_STRIP_PIXELS = 2**22
_PIECE_SIDE = 512
_MOST_WORKERS = 4


def write_strata(
    path: Path,
    class_map: ClassMap,
    confidence: ConfidenceMap | None = None,
    progress: Progress = no_progress,
) -> Frame:
    """Writes each pixel's stratum as a class map. With no confidence, a pixel's neighbours alone tell."""
    grid, counts = class_map.grid, np.zeros((MAX_CLASSES + 1, PERCENTS), np.int64)
    strips = list(grid.window.tiles(max(_STRIP_PIXELS // grid.width, 64), grid.width))

    def cells_of(strip: Window) -> tuple[Window, Array, Array]:
        """Each pixel's code times `PERCENTS`, plus its support; and the pixels at each of those."""
        around = strip.grown(SUPPORT_HALO).clipped(grid.window)
        codes = class_map.read(around)
        own = np.maximum(confidence.read(around), codes > 0) if confidence else np.uint8(100) * (codes > 0)
        cells = codes[strip.relative_to(around).slices] * np.uint16(PERCENTS)
        # In pieces that stay in the processor's cache, and hold few classes.
        for piece in strip.tiles(_PIECE_SIDE, _PIECE_SIDE):
            grown = piece.grown(SUPPORT_HALO).clipped(grid.window)
            seen = grown.relative_to(around).slices
            found = support(codes[seen], own[seen])
            cells[piece.relative_to(strip).slices] += found[piece.relative_to(grown).slices]
        return strip, cells, np.bincount(cells.ravel(), minlength=counts.size).reshape(counts.shape)

    with TemporaryDirectory() as folder:
        supported = RawBand(Path(folder) / "support", grid.height, grid.width, np.uint16)
        with closing(in_parallel(cells_of, strips, min(core_count(), _MOST_WORKERS))) as done:
            for strip, cells, own_counts in done:
                progress(0.7 * strip.row / grid.height)
                supported.write(strip, cells)
                counts += own_counts
        table, described = confidence_strata(counts)
        tiles = (MapTile(strip, table.take(supported.read(strip))) for strip in strips)
        legend = strata_legend(described, class_map.classes)
        write_class_map(path, grid, legend, tiles, progress=part(progress, 0.7, 0.9))
    frame = frame_of(ClassMap(path, known=legend, grid=grid), part(progress, 0.9, 1))
    return replace(
        frame, strata={number: Stratum(*own[:2], *described[number]) for number, own in frame.strata.items()}
    )


def write_sampled_strata(path: Path, strata: ClassMap, frame: Frame) -> None:
    """As the sample has them, which may be fewer than `write_strata` wrote."""
    legend, table = [entry for entry in strata.classes if entry.code in frame.strata], frame.table
    write_class_map(
        path,
        strata.grid,
        legend,
        (MapTile(window, looked_up(table, values)) for window, values, _ in strata.tiles()),
    )


def frame_of_strata(
    strata: ClassMap, class_map: ClassMap, codes: ClassCodes, progress: Progress = no_progress
) -> Frame:
    """Strata of any kind, on the map's grid. `codes` turns the map's codes into those that are assessed."""
    if not strata.grid.same_pixels_as(class_map.grid):
        raise QuadratError(
            "{path} does not lie pixel on pixel with {map}. Resample the strata to the map's grid.",
            path=strata.path,
            map=class_map.path,
        )
    met = np.zeros((MAX_CLASSES + 1, MAX_CLASSES + 1), bool)
    for window, numbers, _ in strata.tiles():
        progress(window.row / strata.grid.height)
        met[numbers, codes[class_map.read(window)]] = True
    frame = frame_of(strata)
    sole = {number: int(met[number].argmax()) if met[number].sum() == 1 else None for number in frame.strata}
    return replace(
        frame, strata={number: own._replace(code=sole[number]) for number, own in frame.strata.items()}
    )


def strata_legend(described: Mapping[int, tuple[int, float]], classes: Sequence[MapClass]) -> list[MapClass]:
    by_code, levels, legend = {entry.code: entry for entry in classes}, Counter[int](), []
    for number, (code, _) in described.items():
        entry = by_code.get(code) or unclassified_ground()
        levels[code] += 1
        legend.append(MapClass(number, f"{entry.name} ({levels[code]})", entry.colour))
    return legend
