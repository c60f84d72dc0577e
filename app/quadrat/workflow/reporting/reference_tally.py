"""Counting every pixel of a reference against a map, however many there are."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from quadrat.accuracy.confusion import cross_table
from quadrat.arrays import Array, ClassCodes, Mask, PixelIndices
from quadrat.io.class_map import ClassMap
from quadrat.io.grid import Grid
from quadrat.io.labels.label_plane import lay_pixels
from quadrat.io.labels.label_set import LabelSet
from quadrat.io.labels.placing import patches
from quadrat.labels import Labels
from quadrat.progress import Progress, no_progress
from quadrat.threads import core_count, in_parallel
from quadrat.tiles import Window, strips
from quadrat.workflow.reporting.shared_fields import share_in_trained_fields

# Fields are looked for on a lattice of about this many of a large reference's pixels.
_LATTICE_PIXELS = 1_000_000
# A shift and an axis for each of a pixel's four neighbours.
_SIDES = ((1, 0), (-1, 0), (1, 1), (-1, 1))


@dataclass(frozen=True)
class Tally:
    table: Array
    """Pixels by (the map's code, the position of the reference's class)."""
    excluded: int
    """Training pixels, which are not in the table."""
    shared_fields: float = 0
    in_conflict: int = 0
    """Pixels that were left out here because two files give them different classes."""


class TrainingPixels:
    """Where any of several label files has a label."""

    def __init__(self, sets: Sequence[LabelSet], grid: Grid) -> None:
        listed = [each.pixels for each in sets if each.pixels is not None]
        self.listed = np.sort(np.concatenate([np.empty(0, np.int64), *listed]))
        self._planes = [plane for each in sets for plane in each.planes]
        self._grid = grid

    def __bool__(self) -> bool:
        return bool(len(self.listed) or self._planes)

    def within(self, strip: Window) -> Mask:
        """(rows, columns): which pixels of a strip were trained on."""
        trained = np.zeros((strip.height, strip.width), bool)
        for plane in self._planes:
            trained |= plane.band.read(strip) > 0
        lay_pixels(trained, strip, self.listed, 1)
        return trained

    def at(self, pixels: PixelIndices) -> Mask:
        """Whether each of these pixels was trained on."""
        trained = np.isin(pixels, self.listed)
        for strip in strips(self._grid.window) if self._planes else ():
            offsets = pixels - strip.row * strip.width
            inside = (offsets >= 0) & (offsets < strip.size)
            if inside.any():
                trained[inside] = self.within(strip).ravel()[offsets[inside]]
        return trained

    def share_in_fields(self, pixels: PixelIndices, groups: Array, step: int = 1) -> float:
        """The share of a reference's pixels, on a lattice of `step`, in fields with training labels."""
        places = [self.listed]
        for strip in strips(self._grid.window) if self._planes else ():
            # The labels that come nearest to a reference are those on the rim of their patch.
            trained = self.within(strip)
            rim = trained & ~np.logical_and.reduce([np.roll(trained, by, axis) for by, axis in _SIDES])
            places.append(np.flatnonzero(rim) + strip.row * strip.width)
        # The training labels' classes may be numbered otherwise, so only their places are compared.
        reference, training = Labels.of(pixels, 1, groups), Labels.of(np.concatenate(places), 1)
        return share_in_trained_fields(reference, training, self._grid.width, step)


def table_of(codes: ClassCodes, class_indices: Array, class_count: int) -> Array:
    """`Tally.table`, from the map's code and the reference's class at each of some pixels."""
    return cross_table(codes, class_indices.astype(np.uint8))[:, :class_count]


def tally_whole(
    class_map: ClassMap, labels: LabelSet, training: TrainingPixels, progress: Progress = no_progress
) -> Tally:
    """For a reference that has planes. The map and the reference are read strip by strip."""
    assert labels.pixels is not None
    grid, order = class_map.grid, np.argsort(labels.pixels)
    listed, listed_numbers = labels.pixels[order], labels.class_indices[order] + 1
    step = int(np.ceil(np.sqrt(sum(labels.counts.values()) / _LATTICE_PIXELS)))

    def layers(strip: Window) -> Iterator[Array]:
        yield from (plane.read(strip) for plane in labels.planes)
        if len(listed):
            lay_pixels(numbers := np.zeros(strip[2:], np.uint8), strip, listed, listed_numbers)
            yield numbers

    def count(strip: Window) -> tuple[Array, int, int, Array]:
        numbers, contested = _merged(layers(strip))
        excluded, lattice = 0, np.empty((2, 0), np.int64)
        if training:
            trained = training.within(strip)
            excluded = int(np.count_nonzero(numbers[trained]))
            numbers[trained] = 0
            rows, columns = np.nonzero(numbers[-strip.row % step :: step, ::step])
            rows, columns = rows * step + -strip.row % step, columns * step
            lattice = np.stack([(rows + strip.row) * grid.width + columns, numbers[rows, columns]])
        codes = class_map.read(strip) if numbers.any() else numbers
        return cross_table(codes, numbers), excluded, contested, lattice

    table, excluded, in_conflict, lattices = np.zeros((256, 256), np.int64), 0, 0, []
    windows = list(strips(grid.window))
    with closing(in_parallel(count, windows, min(core_count(), 4))) as counted:
        for done, (own, left_out, contested, lattice) in enumerate(counted, 1):
            table, excluded, in_conflict = table + own, excluded + left_out, in_conflict + contested
            lattices.append(lattice)
            progress(done / len(windows))
    pixels, numbers = np.concatenate(lattices, axis=1)
    shared = training.share_in_fields(pixels, patches(pixels, numbers, grid.width, step), step)
    return Tally(table[:, 1 : len(labels.classes) + 1], excluded, shared, in_conflict)


def _merged(layers: Iterator[Array]) -> tuple[Array, int]:
    """The layers' class numbers as one, with 0 where they disagree, and the count of those pixels."""
    numbers, *others = layers
    if not others:
        return numbers, 0
    contested = np.zeros(numbers.shape, bool)
    for layer in others:
        contested |= (layer != numbers) & (layer > 0) & (numbers > 0)
        numbers = np.maximum(numbers, layer)
    return numbers * ~contested, int(np.count_nonzero(contested))
