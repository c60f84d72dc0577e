"""From what a file marks to labels: one class a pixel, on valid ground, each in a group."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, Mask, PixelIndices
from quadrat.io.grid import Grid
from quadrat.io.labels.label_plane import LabelPlane
from quadrat.io.labels.label_set import LabelClass, LabelSet, NoLabels
from quadrat.messages import Message, QuadratError

OUTSIDE = -1
"""In place of a pixel."""
NO_GROUP = -1
"""In place of a group: the label is grouped with the patch that it is part of."""


class Thinning(NamedTuple):
    steps: Array
    """For each class, how many rows and columns apart the kept pixels lie."""
    totals: Array
    """For each class, its pixels before thinning."""


@dataclass(frozen=True)
class Marks:
    """Labels straight from a file: they may repeat, clash, or lie outside the image or on nodata."""

    classes: tuple[LabelClass, ...]
    class_indices: Array
    pixels: PixelIndices | None = None
    groups: Array | None = None
    spectra: Array | None = None
    outside: int = 0
    on_nodata: int = 0
    in_conflict: int = 0
    """These three count what the reader has dropped already."""
    unanswered: int = 0
    notes: tuple[Message, ...] = ()
    thinning: Thinning | None = None
    made_for: tuple[int, int] | None = None
    """The width and height of the image that the file says it belongs to."""
    headings: tuple[str, ...] = ()
    """Of the spectra's columns, if they have their own."""
    wavelengths: tuple[float | None, ...] = ()
    """Of the spectra's columns, in nanometres, if the file states them apart from the headings."""
    unit: str = "pixels"
    """What a mark is. With no image to lie on, it may be one of a file's `shapes` or `rows`."""
    planes: tuple[LabelPlane, ...] = ()
    """As in `LabelSet`."""

    @property
    def counts(self) -> dict[str, int]:
        marked = np.bincount(self.class_indices, minlength=len(self.classes))
        totals = marked if self.thinning is None else self.thinning.totals
        return {entry.name: int(total) for entry, total in zip(self.classes, totals, strict=True)}

    def with_classes(self, classes: tuple[LabelClass, ...], positions: Array) -> "Marks":
        """`positions` gives each present class's place among the new ones; several may share one."""
        thinning = self.thinning
        if thinning is not None:
            steps = np.ones(len(classes), np.int64)
            np.maximum.at(steps, positions, thinning.steps)
            thinning = Thinning(steps, np.bincount(positions, thinning.totals).astype(np.int64))
        planes = tuple(plane.reindexed(positions) for plane in self.planes)
        return replace(
            self,
            classes=classes,
            class_indices=positions[self.class_indices],
            thinning=thinning,
            planes=planes,
        )


def pixels_at(grid: Grid, rows: Array, columns: Array) -> PixelIndices:
    """The pixels that hold these fractional positions, or OUTSIDE."""
    inside = (rows >= 0) & (rows < grid.height) & (columns >= 0) & (columns < grid.width)
    pixels = np.full(len(rows), OUTSIDE, np.int64)
    pixels[inside] = rows[inside].astype(np.int64) * grid.width + columns[inside].astype(np.int64)
    return pixels


def most_inside(readings: Sequence[Array]) -> int:
    """Which reading of a file's coordinates puts most labels on the image; the first of equals."""
    return int(np.argmax([np.count_nonzero(pixels != OUTSIDE) for pixels in readings]))


def settle(path: Path, marks: Marks, grid: Grid, is_valid: Callable[[Array], Mask] | None = None) -> LabelSet:
    """The labels that a file's marks give on this grid, with an account of the marks that were left out."""
    count = len(marks.class_indices)
    groups = np.full(count, NO_GROUP) if marks.groups is None else marks.groups
    labels = LabelSet(marks.classes, marks.class_indices, groups, marks.pixels, marks.spectra)
    outside, on_nodata, in_conflict = marks.outside, marks.on_nodata, marks.in_conflict
    if marks.pixels is None:
        labels = replace(labels, groups=np.arange(count) if marks.groups is None else groups)
    else:
        outside += int(np.count_nonzero(marks.pixels == OUTSIDE))
        chosen, clashes = _uncontested(marks.pixels, marks.class_indices)
        in_conflict += clashes
        if is_valid:
            valid = is_valid(marks.pixels[chosen])
            on_nodata, chosen = int(np.count_nonzero(~valid)), chosen[valid]
        loose = chosen[groups[chosen] == NO_GROUP]
        groups = groups.copy()
        groups[loose] = (
            groups.max(initial=0)
            + 1
            + patches(
                marks.pixels[loose],
                marks.class_indices[loose],
                grid.width,
                1 if marks.thinning is None else marks.thinning.steps[marks.class_indices[loose]],
            )
        )
        labels = replace(labels, groups=groups).subset(np.sort(chosen))
    labels = replace(
        labels,
        groups=np.unique(labels.groups, return_inverse=True)[1],
        outside=outside,
        on_nodata=on_nodata,
        in_conflict=in_conflict,
        unanswered=marks.unanswered,
        notes=marks.notes,
        planes=marks.planes,
    )
    if not (len(labels.class_indices) or labels.planes):
        raise _nothing_left(path, labels)
    return labels


def patches(pixels: PixelIndices, class_indices: Array, width: int, steps: Array | int = 1) -> Array:
    """Numbers the patches of one class that touch at an edge or a corner. `pixels` are sorted."""
    if not len(pixels):
        return np.zeros(0, np.int64)
    columns = pixels % width
    links = []
    # Joining runs along rows first leaves a graph of runs, which is far smaller than one of pixels.
    joined = (np.diff(pixels) == np.broadcast_to(steps, len(pixels))[1:]) & (np.diff(columns) > 0)
    runs = np.concatenate([[0], np.cumsum(~joined | (np.diff(class_indices) != 0))])
    for down, across in ((0, 1), (1, -1), (1, 0), (1, 1)):
        wanted = pixels + (down * width + across) * steps
        found = np.searchsorted(pixels, wanted).clip(max=len(pixels) - 1)
        touch = (pixels[found] == wanted) & (class_indices[found] == class_indices)
        touch &= columns[found] == columns + across * steps
        first, second = runs[touch], runs[found[touch]]
        new = (np.diff(first, prepend=-1) != 0) | (np.diff(second, prepend=-1) != 0)
        links.append(np.stack([first[new], second[new]]))
    ends = np.concatenate(links, axis=1)
    if not ends.size:
        # Scattered points need no graph, and SciPy takes longer to load than they take to read.
        return runs
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(ends.shape[1], bool), tuple(ends)), shape=(runs[-1] + 1,) * 2)
    numbers: Array = connected_components(graph, directed=False)[1][runs]
    return numbers.astype(np.int64)


def lattice_steps(pixels: PixelIndices, groups: Array, width: int) -> Array:
    """For each label, how many rows and columns apart its region's labels lie: 1, unless it was thinned.

    Thinning keeps the rows and columns that a power of two divides. `groups` number the regions from 0.
    """
    sizes = np.bincount(groups)
    bits = np.zeros(len(sizes), np.int64)
    np.bitwise_or.at(bits, groups, np.bitwise_or(*np.divmod(pixels, width)))
    # One or two pixels lie on a lattice by chance.
    return np.asarray(np.where(sizes > 2, bits & -bits, 1)[groups])


def _uncontested(pixels: PixelIndices, class_indices: Array) -> tuple[Array, int]:
    """The first mark of each pixel that one class alone claims, in pixel order, and how many clash."""
    order = np.argsort(pixels, kind="stable")
    order = order[pixels[order] != OUTSIDE]
    if not len(order):
        return order, 0
    starts = np.flatnonzero(np.diff(pixels[order], prepend=OUTSIDE))
    claims = class_indices[order]
    agreed = np.minimum.reduceat(claims, starts) == np.maximum.reduceat(claims, starts)
    return order[starts[agreed]], int(np.count_nonzero(~agreed))


def _nothing_left(path: Path, labels: LabelSet) -> QuadratError:
    if labels.on_nodata or labels.in_conflict:
        return NoLabels(
            "No label in {path} can be used: {on_nodata:,} lie on nodata or a mask, {outside:,} lie outside "
            "the image, and {in_conflict:,} are claimed by two classes. "
            "Check that the labels were made for this image.",
            path=path,
            on_nodata=labels.on_nodata,
            outside=labels.outside,
            in_conflict=labels.in_conflict,
        )
    if labels.outside:
        return NoLabels(
            "All the labels in {path} lie outside the image. Check that they were made for this image, "
            "or name their coordinate system (--crs).",
            path=path,
        )
    return NoLabels("{path} holds no labels on this image. Check that it is the right file.", path=path)
