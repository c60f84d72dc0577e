"""A blind probability sample of a frozen map, and what its answers say of that map or of a later one."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from quadrat.accuracy.allocation import allocate, suited
from quadrat.accuracy.design import Design, draw
from quadrat.accuracy.sample import ValidationSample
from quadrat.accuracy.strata import Frame
from quadrat.arrays import Array, looked_up
from quadrat.io.areas import PixelAreas
from quadrat.io.class_map import ClassMap
from quadrat.io.grid import Grid
from quadrat.legend import NO_CLASS
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.workflow.reporting.assessment import (
    Accuracy,
    Compared,
    Sampling,
    design_based_accuracy,
    frame_of,
)

_UNANSWERED = -1
AreasAt = Callable[[Array], Array]
"""The area that each of some pixels stands for, where that is its parcel's and not its own."""


def draw_sample(
    class_map: ClassMap,
    design: Design,
    progress: Progress = no_progress,
    frame: Frame | None = None,
    areas_at: AreasAt | None = None,
) -> ValidationSample:
    """The same map and design give the same sample, in whatever format the map is stored.

    The map's classes are the strata, and `frame` describes them if they are not classes themselves.
    """
    frame = suited(frame or frame_of(class_map, part(progress, 0, 0.3)), design)
    empty = ValidationSample(design, frame, (), (), ())
    return enlarge_sample(empty, class_map, design.size, part(progress, 0.3, 1), areas_at)


def enlarge_sample(
    sample: ValidationSample,
    class_map: ClassMap,
    size: int,
    progress: Progress = no_progress,
    areas_at: AreasAt | None = None,
) -> ValidationSample:
    """More pixels of the same frozen map, to make `size` in all. They follow the earlier ones."""
    sizes, table = sample.frame.sizes, sample.frame.table
    found = np.bincount(table[list(class_map.counts)], list(class_map.counts.values()))
    if {number: count for number, count in enumerate(found) if count} != sizes:
        raise _another_map(class_map)
    wanted = allocate(sample.frame, replace(sample.design, size=size), Counter(sample.strata))
    pixels, strata = draw(
        ((pixels, looked_up(table, values)) for pixels, values in _pieces(class_map, progress)),
        sizes,
        wanted,
        sample.design.seed,
    )
    drawn = set(zip(pixels.tolist(), strata.tolist(), strict=True))
    if not drawn.issuperset(zip(sample.pixels, sample.strata, strict=True)):
        raise _another_map(class_map)
    new = ~np.isin(pixels, sample.pixels)
    return ValidationSample(
        replace(sample.design, size=len(pixels)),
        sample.frame,
        sample.pixels + tuple(pixels[new].tolist()),
        sample.strata + tuple(strata[new].tolist()),
        sample.pixel_areas + tuple((areas_at or PixelAreas(class_map.grid).at)(pixels[new]).tolist()),
    )


def on_grid_as_it_is(sample: ValidationSample, grid: Grid) -> ValidationSample:
    """With the areas that its pixels have now, since georeferencing may have been corrected."""
    if sample.frame.of_parcels:
        return sample
    ground = PixelAreas(grid)
    areas = ground.at(np.array(sample.pixels))
    factor = float(areas.sum() / sum(sample.pixel_areas))
    strata = {code: own._replace(area=own.area * factor) for code, own in sample.frame.strata.items()}
    return replace(sample, frame=Frame(strata, ground.in_hectares), pixel_areas=tuple(areas.tolist()))


def estimate(
    sample: ValidationSample,
    answers: Mapping[int, int],
    mapped: Array | None = None,
    map_changed: bool = False,
    extent_changed: bool = False,
    codes: Iterable[int] = (),
    **about_answers: Any,
) -> Accuracy | None:
    """None until a pixel that the map classifies has been given a class.

    `answers` are codes by pixel, with 0 for "can't tell". `mapped` holds the present map's codes at the
    sample's pixels, if it is not the frozen one. `map_changed` is for a change that may miss all of them.
    `codes` are classes to report on even if neither the map nor the answers have them.
    The keywords go to `Sampling`.
    """
    mapped = sample.mapped if mapped is None else np.asarray(mapped, np.int64)
    reference = np.array([answers.get(pixel, _UNANSWERED) for pixel in sample.pixels], np.int64)
    if not mapped[reference > NO_CLASS].any():
        return None
    map_changed = map_changed or not np.array_equal(mapped, sample.mapped)
    cant_tell = int(np.count_nonzero(reference == NO_CLASS))
    sampling = Sampling(
        sample.frame, len(sample), cant_tell, sample.design, map_changed, extent_changed, **about_answers
    )
    columns = sample.pixels, sample.strata, mapped, reference, sample.pixel_areas
    compared = Compared(*(np.asarray(column)[reference != _UNANSWERED] for column in columns))
    sampled = () if map_changed else sample.frame.members.keys() - {NO_CLASS}
    return design_based_accuracy(sampling, compared, {*codes, *sampled})


def _pieces(class_map: ClassMap, progress: Progress) -> Iterator[tuple[Array, Array]]:
    grid = class_map.grid
    for window, codes, _ in class_map.tiles():
        progress(window.row / grid.height)
        rows, columns = (np.arange(side.start, side.stop, dtype=np.int64) for side in window.slices)
        yield (rows[:, None] * grid.width + columns).ravel(), codes.ravel()


def _another_map(class_map: ClassMap) -> QuadratError:
    return QuadratError(
        "{path} is not the map that the sample was drawn from, so the sample cannot be enlarged from it. "
        "Draw a new sample.",
        path=class_map.path,
    )
