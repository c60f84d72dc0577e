"""From a class map to its objects: specks dropped, pinholes filled, necks cut, and outlines drawn."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import shapely

from quadrat.arrays import Array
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
from quadrat.workflow.objects.splitting import split_at_necks
from quadrat.workflow.objects.squaring import squared

_OBJECT, _OTHER = 1, 2
# A speck is smaller than a garden shed, and than a twentieth of the map's typical object.
_SPECK_SQUARE_METRES, _SPECK_PIXELS_WITHOUT_SCALE, _SPECK_SHARE = 10, 100, 1 / 20
# A few small patches may well be real, and hardly change the count. More than these are a classifier's noise.
_FEW_SPECKS, _FEW_SPECKS_SHARE = 10, 0.05
# The width of a neck that is cut, as a share of the parts beside it: on request, and in a speckled map.
_NECK_SHARE, _THREAD_SHARE = 0.7, 0.3
_DEEPEST_PIXELS = 256
_LARGEST_TILE = 1024


@dataclass(frozen=True)
class ObjectOptions:
    outline: Outline = Outline.SMOOTH
    min_area: float | None = None
    """In square metres, or in pixels if the map has no scale. None drops the specks of a speckled map."""
    split: bool | None = None
    """Whether to part objects at their necks. None cuts only the threads of a speckled map."""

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
    codes: Array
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
    dropped: int
    notes: tuple[Message, ...] = ()


def find_objects(
    class_map: ClassMap,
    target: MapClass | None,
    options: ObjectOptions,
    confidence: ConfidenceMap | None = None,
    progress: Progress = no_progress,
) -> Objects:
    """The objects of one class or, with no `target`, every patch of the map with no gap between them."""
    grid, measures = class_map.grid, ShapeMeasures(class_map.grid)
    with TemporaryDirectory() as folder:
        band = RawBand(Path(folder) / "codes", grid.height, grid.width)
        if target is None:
            prepared = _whole_map(class_map, band, options, measures, part(progress, 0, 0.4))
        else:
            prepared = _one_class(class_map, target, band, options, measures, part(progress, 0, 0.4))
        patches = find_patches(prepared.band, part(progress, 0.4, 0.45))
        means = _mean_confidence(prepared.band, patches, confidence, part(progress, 0.45, 0.5))
        numbers, shapes = _drawn(prepared.band, patches, options.outline, measures, part(progress, 0.5, 0.9))
    areas, perimeters = measures.of(shapes)
    # The limit holds for the areas that are written, which drawing has changed a little.
    kept = (areas >= prepared.min_area * (1 - 1e-9)) | (target is None)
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
        prepared.dropped + int(np.count_nonzero(~kept)),
        prepared.notes,
    )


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
    return _Prepared(band, min_area, 0)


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
    speck = _speck_pixels(sizes, typical, measures)
    min_area = speck * measures.pixel_area if options.min_area is None else options.min_area
    speck = min(speck, min_area / measures.pixel_area)
    least_pixels = min_area / measures.largest_pixel_area * (1 - 1e-9)
    is_small = is_object & (patches.pixels < least_pixels)
    is_pinhole = (patches.codes == _OTHER) & (patches.pixels < speck)
    mask = RawBand(band.path.with_name("mask"), band.window.height, band.window.width)
    inside = (is_object & ~is_small) | is_pinhole
    for strip, numbers in numbered_strips(band, patches, part(progress, 0.3, 0.45)):
        mask.write(strip, inside[numbers])
    notes = []
    if speck:
        notes.append(Message("The map is speckled, so holes no larger than its specks were filled."))
    if options.split or (speck and options.split is None):
        share = _NECK_SHARE if options.split else _THREAD_SHARE
        deepest = min(math.isqrt(int(sizes.max(initial=0))) // 2 + 2, _DEEPEST_PIXELS)
        mask = split_at_necks(mask, share, least_pixels, deepest, part(progress, 0.45, 1))
        if not options.split:
            notes.append(Message("Objects that were joined only by a thread were parted."))
    return _Prepared(mask, min_area, int(np.count_nonzero(is_small)), tuple(notes))


def _speck_pixels(sizes: Array, typical: int, measures: ShapeMeasures) -> float:
    """The size under which a patch is noise; 0 if the map is not speckled."""
    shed = _SPECK_SQUARE_METRES / measures.pixel_area if measures.in_metres else _SPECK_PIXELS_WITHOUT_SCALE
    limit = min(shed, _SPECK_SHARE * typical)
    return limit if np.count_nonzero(sizes < limit) > _FEW_SPECKS + _FEW_SPECKS_SHARE * len(sizes) else 0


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


def _drawn(
    band: RawBand, patches: Patches, outline: Outline, measures: ShapeMeasures, progress: Progress
) -> tuple[Array, Array]:
    """The number of each patch, and its polygon."""
    numbers, shapes = [np.empty(0, np.int32)], [np.empty(0, object)]
    for batch in shared_outlines(band, patches, outline, progress):
        numbers.append(batch.patches)
        shapes.append(batch.polygons())
    if outline is not Outline.SQUARE:
        return np.concatenate(numbers), np.concatenate(shapes)
    smooth = np.concatenate(shapes)
    shapes[1:] = [_on_the_ground(squared, each, measures) for each in shapes[1:]]
    frame = shapely.box(0, 0, band.window.width, band.window.height)
    return np.concatenate(numbers), _apart(np.concatenate(shapes), smooth, frame)


def _on_the_ground(change: Callable[[Array], Array], shapes: Array, measures: ShapeMeasures) -> Array:
    """A right angle on the ground is none among pixels that are oblong, as those in degrees are."""
    there, back = measures.to_square_pixels, np.linalg.inv(measures.to_square_pixels)
    return np.asarray(
        shapely.transform(change(shapely.transform(shapes, lambda xy: xy @ there)), lambda xy: xy @ back)
    )


def _apart(shapes: Array, fallbacks: Array, frame: shapely.Geometry) -> Array:
    """The shapes cut to the frame. Where two overlap the larger gives way, since it changes least by it."""
    shapes = np.where(shapely.is_valid(shapes), shapes, fallbacks)
    beyond = ~shapely.covers(frame, shapely.envelope(shapes))
    shapes[beyond] = [_largest_part(each) for each in shapely.intersection(shapes[beyond], frame)]
    larger, smaller = shapely.STRtree(shapes).query(shapes, "intersects")
    rank = np.argsort(np.argsort(shapely.area(shapes), kind="stable"))
    for one, other in np.column_stack([larger, smaller])[rank[larger] > rank[smaller]].tolist():
        shapes[one] = _largest_part(shapes[one].difference(shapes[other]))
    return np.where(shapely.area(shapes) > 0, shapes, fallbacks)


def _largest_part(shape: shapely.Geometry) -> shapely.Geometry:
    return max(shapely.get_parts(shape), key=shapely.area, default=shape)
