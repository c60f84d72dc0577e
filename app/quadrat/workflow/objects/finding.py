"""From a class map to its objects: specks dropped, pinholes filled, necks cut, and outlines drawn."""

import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from quadrat.arrays import Array, ClassCodes
from quadrat.features.cleanup import Cleanup
from quadrat.io.areas import ShapeMeasures
from quadrat.io.class_map import ClassMap, ConfidenceMap
from quadrat.io.exports.outline_style import Outline
from quadrat.io.exports.polygons import shared_outlines
from quadrat.io.exports.tracing import Patches, find_patches, numbered_strips
from quadrat.io.grid import Grid
from quadrat.io.raw_band import RawBand
from quadrat.legend import NO_CLASS, MapClass
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.workflow.objects.drawing import redrawn, rounded
from quadrat.workflow.objects.snapping import Snapping
from quadrat.workflow.objects.splitting import split_at_necks
from quadrat.workflow.objects.squaring import squared

_OBJECT, _OTHER = 1, 2
# A speck is smaller than a garden shed, and than a twentieth of the map's typical object.
_SPECK_SQUARE_METRES, _SPECK_PIXELS_WITHOUT_SCALE, _SPECK_SHARE = 12, 100, 1 / 20
# A few small patches may well be real, and hardly change the count. More than these are a classifier's noise.
_FEW_SPECKS, _FEW_SPECKS_SHARE = 10, 0.05
# The width of a neck that is cut, as a share of the parts beside it: on request, and in a speckled map.
_NECK_SHARE, _NARROW_NECK_SHARE = 0.7, 0.5
# The bins of the histogram of sizes, and its blur, in natural logarithms.
_LOG_STEP, _LOG_BLUR = 0.05, 0.35
_DEEPEST_PIXELS = 256
_LARGEST_TILE = 1024


@dataclass(frozen=True)
class ObjectOptions:
    outline: Outline = Outline.SMOOTH
    min_area: float | None = None
    """In square metres, or in pixels if the map has no scale. None drops the specks of a speckled map."""
    split: bool | None = None
    """Whether to part objects at their necks. None cuts only the narrow necks of a speckled map."""

    def __post_init__(self) -> None:
        if self.min_area is not None and not 0 <= self.min_area < math.inf:
            raise QuadratError(
                "The least area cannot be {area}. Give square metres, or 0 to keep every object.",
                area=self.min_area,
            )


@dataclass(frozen=True)
class Objects:
    """Each array has an entry for each object."""

    grid: Grid
    classes: tuple[MapClass, ...]
    """The one class that was asked for, or all those of a whole map."""
    shapes: Array
    """Valid Shapely polygons that do not overlap, with x as the column and y as the row."""
    codes: ClassCodes
    areas: Array
    perimeters: Array
    in_metres: bool
    """Whether areas and perimeters are in square metres and metres on the ground. If not, they are pixels."""
    confidence: Array
    """The mean over the object's pixels, in percent; NaN where the map has none."""
    min_area: float
    """The limit that was applied."""
    dropped: int
    """The patches that were under it."""
    notes: tuple[Message, ...]

    @property
    def count(self) -> int:
        return len(self.shapes)

    @property
    def summary(self) -> list[Message]:
        """The count and the total area, and what was dropped."""
        unit = Message("m²") if self.in_metres else Message("pixels")
        counted = Message(
            "Objects: {count:,}, covering {area:,.0f} {unit}.",
            count=self.count,
            area=self.areas.sum(),
            unit=unit,
        )
        dropped = Message(
            "Patches under {area:,.10g} {unit} that were dropped: {count:,}.",
            area=float(f"{self.min_area:.3g}"),
            unit=unit,
            count=self.dropped,
        )
        return [counted, dropped] if self.dropped else [counted]


class _Prepared(NamedTuple):
    band: RawBand
    """Its patches are the objects."""
    min_area: float
    least_pixels: float = 0
    """Patches that have fewer are dropped."""
    typical_pixels: int = 0
    notes: tuple[Message, ...] = ()


def find_objects(
    class_map: ClassMap,
    target: MapClass | None,
    options: ObjectOptions,
    confidence: ConfidenceMap | None = None,
    progress: Progress = no_progress,
    snapping: Snapping | None = None,
) -> Objects:
    """The objects of one class or, with no `target`, every patch of the map with no gap between them."""
    grid, measures = class_map.grid, ShapeMeasures(class_map.grid)
    overall = progress
    if snapping:
        if target is None:
            raise QuadratError(
                "Only the objects of one class can be snapped to the imagery. Choose the class."
            )
        snapping.check(class_map)
        # Snapping takes nearly all the time.
        progress = part(overall, 0, 0.05)
    with TemporaryDirectory() as folder:
        band = RawBand(Path(folder) / "codes", grid.height, grid.width)
        if target is None:
            prepared = _whole_map(class_map, band, options, measures, part(progress, 0, 0.4))
        else:
            prepared = _one_class(class_map, target, band, options, measures, part(progress, 0, 0.4))
        band = prepared.band
        patches, dropped = _large_patches(band, prepared.least_pixels, part(progress, 0.4, 0.45))
        if snapping:
            _, shapes = _traced(band, patches, Outline.PIXELS, part(progress, 0.45, 1))
            band = snapping.band(shapes, class_map, Path(folder) / "snapped", part(overall, 0.05, 0.95))
            progress = part(overall, 0.95, 1)
            patches, slivers = _large_patches(band, prepared.least_pixels, part(progress, 0, 0.45))
            dropped += slivers
        means = _mean_confidence(band, patches, confidence, part(progress, 0.45, 0.5))
        numbers, shapes = _traced(band, patches, options.outline, part(progress, 0.5, 0.7))
    if target is not None and options.outline is not Outline.PIXELS:
        draw = (
            partial(squared, typical_area=prepared.typical_pixels)
            if options.outline is Outline.SQUARE
            else partial(rounded, scale=math.sqrt(_speck_pixels(prepared.typical_pixels, measures)) / 5)
        )
        shapes = redrawn(shapes, draw, measures.to_square_pixels, grid.window, part(progress, 0.7, 0.95))
    areas, perimeters = measures.of(shapes)
    # A limit that was asked for holds for the areas that are written, which drawing has changed a little.
    kept = (areas >= (options.min_area or 0) * (1 - 1e-9)) | (target is None)
    order = np.flatnonzero(kept)[np.argsort(numbers[kept])]
    codes = patches.codes[numbers[order]] if target is None else np.full(len(order), target.code, np.uint8)
    progress(1)
    return Objects(
        grid,
        tuple(class_map.classes) if target is None else (target,),
        shapes[order],
        codes,
        areas[order],
        perimeters[order],
        measures.in_metres,
        means[numbers[order]],
        prepared.min_area,
        dropped + int(np.count_nonzero(~kept)),
        prepared.notes,
    )


def _large_patches(band: RawBand, least_pixels: float, progress: Progress) -> tuple[Patches, int]:
    """The patches, with those that have fewer pixels turned into nodata; and how many those were."""
    patches = find_patches(band, progress)
    is_small = patches.pixels < least_pixels
    large = patches._replace(of_piece=patches.of_piece * ~is_small[patches.of_piece])
    return large, int(np.count_nonzero(is_small[1:]))


def _whole_map(
    class_map: ClassMap, band: RawBand, options: ObjectOptions, measures: ShapeMeasures, progress: Progress
) -> _Prepared:
    """Small patches go to their neighbours, since dropping them would leave gaps."""
    if options.split or options.outline is Outline.SQUARE:
        raise QuadratError("Only the objects of one class can be split or squared. Choose the class.")
    min_area, whole = options.min_area or 0, band.window
    cleanup = Cleanup(minimum_pixels=math.ceil(min_area / measures.pixel_area - 1e-9))
    for tile in whole.tiles(_LARGEST_TILE, _LARGEST_TILE * 8):
        progress(tile.row / whole.height)
        around = tile.grown(cleanup.halo).clipped(whole)
        band.write(tile, cleanup.apply(class_map.read(around))[tile.relative_to(around).slices])
    return _Prepared(band, min_area)


def _one_class(
    class_map: ClassMap,
    target: MapClass,
    band: RawBand,
    options: ObjectOptions,
    measures: ShapeMeasures,
    progress: Progress,
) -> _Prepared:
    for tile in class_map.tiles():
        progress(0.15 * tile.window.row / band.window.height)
        is_other = (tile.codes != target.code) & (tile.codes != NO_CLASS)
        band.write(tile.window, (tile.codes == target.code) + is_other * np.uint8(_OTHER))
    patches = find_patches(band, part(progress, 0.15, 0.3))
    is_object = patches.codes == _OBJECT
    sizes = np.sort(patches.pixels[is_object])
    # Half of the class's ground lies in objects larger than this, however many specks there are.
    typical = int(sizes[np.searchsorted(np.cumsum(sizes), sizes.sum() / 2)]) if len(sizes) else 0
    speck = _speck_pixels(typical, measures)
    if np.count_nonzero(sizes < speck) <= _FEW_SPECKS + _FEW_SPECKS_SHARE * len(sizes):
        speck = 0
    min_area = options.min_area
    if min_area is None:
        min_area = _rarest_size(sizes, speck) * measures.pixel_area if speck else 0
    else:
        speck = min(speck, min_area / measures.pixel_area)
    least_pixels = min_area / measures.largest_pixel_area * (1 - 1e-9)
    is_pinhole = (patches.codes == _OTHER) & (patches.pixels < speck)
    mask = RawBand(band.path.with_name("mask"), band.window.height, band.window.width)
    inside = is_object | is_pinhole
    for strip, numbers in numbered_strips(band, patches, part(progress, 0.3, 0.45)):
        mask.write(strip, inside[numbers])
    notes = []
    if speck:
        notes.append(Message("The map is speckled, so holes no larger than its specks were filled."))
    if options.split or (speck and options.split is None):
        share = _NECK_SHARE if options.split else _NARROW_NECK_SHARE
        deepest = min(math.isqrt(int(sizes.max(initial=0))) // 2 + 2, _DEEPEST_PIXELS)
        mask = split_at_necks(mask, share, max(least_pixels, speck), deepest, part(progress, 0.45, 1))
        if not options.split:
            notes.append(Message("Objects that were joined only by a narrow neck were parted."))
    return _Prepared(mask, min_area, least_pixels, typical, tuple(notes))


def _speck_pixels(typical: int, measures: ShapeMeasures) -> float:
    """The size under which a patch may be a classifier's noise."""
    shed = _SPECK_SQUARE_METRES / measures.pixel_area if measures.in_metres else _SPECK_PIXELS_WITHOUT_SCALE
    return min(shed, _SPECK_SHARE * typical)


def _rarest_size(sizes: Array, limit: float) -> float:
    """The valley between specks and objects in the histogram of log size, in pixels and at most `limit`.

    Specks thin out sooner on a good map than on a rough one, so a good map keeps its sheds.
    """
    bins = np.rint(np.log(sizes) / _LOG_STEP).astype(int)
    density = gaussian_filter1d(np.bincount(bins).astype(float), _LOG_BLUR / _LOG_STEP, mode="constant")
    below = density[: int(np.log(limit) / _LOG_STEP) + 1]
    commonest = int(below.argmax())
    return math.exp(_LOG_STEP * (len(below) - 1 - int(below[commonest:][::-1].argmin())))


def _mean_confidence(
    band: RawBand, patches: Patches, confidence: ConfidenceMap | None, progress: Progress
) -> Array:
    sums, counts = np.zeros((2, len(patches.pixels)))
    if confidence is not None:
        for strip, numbers in numbered_strips(band, patches, progress):
            percent = confidence.read(strip)
            known = (numbers > 0) & (percent > 0)
            np.add.at(sums, numbers[known], percent[known].astype(float))
            np.add.at(counts, numbers[known], 1.0)
    return np.asarray(np.divide(sums, counts, out=np.full(len(sums), np.nan), where=counts > 0))


def _traced(band: RawBand, patches: Patches, outline: Outline, progress: Progress) -> tuple[Array, Array]:
    """The number of each patch, and its polygon."""
    numbers, shapes = [np.empty(0, np.int32)], [np.empty(0, object)]
    for batch in shared_outlines(band, patches, outline, progress):
        numbers.append(batch.patches)
        shapes.append(batch.polygons())
    return np.concatenate(numbers), np.concatenate(shapes)
