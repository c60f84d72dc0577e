"""Collects labels tile by tile in bounded memory, however many pixels a raster or a polygon covers."""

from pathlib import Path
from tempfile import mkdtemp

import numpy as np

from quadrat.arrays import Array, byte_counts, looked_up
from quadrat.io.grid import Grid
from quadrat.io.labels.label_plane import LabelPlane, lay_pixels
from quadrat.io.labels.label_set import LabelClass
from quadrat.io.labels.placing import NO_GROUP, Marks, Thinning
from quadrat.io.outputs import explained
from quadrat.io.raw_band import RawBand
from quadrat.legend import MAX_CLASSES
from quadrat.messages import Message
from quadrat.tiles import Window

MAX_LABELS = 2_000_000
SMALL_CLASS = 1_000
"""A class of no more pixels than this is never thinned."""
TILE = 1024


class Gathering:
    """Past the limit, only pixels on a lattice are kept; its step doubles whenever it fills again.

    Given a scratch folder, it keeps them all instead, as a `LabelPlane` in that folder.
    """

    def __init__(self, grid: Grid, scratch: Path | None = None) -> None:
        self._height, self._width, self._scratch = grid.height, grid.width, scratch
        self._band: RawBand | None = None
        self._step = 1
        self._totals = np.zeros(MAX_CLASSES + 1, np.int64)
        self._parts = [np.zeros((3, 0), np.int64)]
        self._held = 0

    def add(self, window: Window, numbers: Array, groups: Array | None = None) -> None:
        """`numbers` is uint8: a class's position plus one, or 0 for no label."""
        counts = byte_counts(numbers)
        counts[0] = 0
        self._totals += counts
        if self._scratch and self._totals.sum() > MAX_LABELS:
            with explained(self._scratch):
                self._band = self._band or self._spilled(self._scratch)
                self._band.write(window, numbers)
            return
        small = (counts > 0) & (self._totals <= SMALL_CLASS)
        keep = (
            looked_up(small.view(np.uint8), numbers).view(bool)
            if small.any()
            else np.zeros(numbers.shape, bool)
        )
        lattice = np.s_[-window.row % self._step :: self._step, -window.column % self._step :: self._step]
        keep[lattice] = numbers[lattice] > 0
        rows, columns = np.divmod(np.flatnonzero(keep), window.width)
        part = np.full((3, len(rows)), NO_GROUP, np.int64)
        part[0] = (rows + window.row) * self._width + columns + window.column
        part[1] = numbers[rows, columns]
        if groups is not None:
            part[2] = groups[rows, columns]
        self._parts.append(part)
        self._held += len(rows)
        while self._held > MAX_LABELS:
            self._step *= 2
            self._thin()

    def marks(self, classes: tuple[LabelClass, ...], class_of_number: Array | None = None) -> Marks:
        """`class_of_number` gives the position in `classes` of numbers 1, 2, ..., if they differ."""
        if class_of_number is None:
            class_of_number = np.arange(len(classes))
        if self._band:
            with explained(self._band.path):
                self._band.flush()
            plane = LabelPlane(self._band, class_of_number, self._totals[1 : len(class_of_number) + 1])
            none = np.empty(0, np.int64)
            return Marks(classes, none, none, none, planes=(plane,))
        if self._step > 1:
            self._thin()
        pixels, numbers, groups = np.concatenate(self._parts, axis=1)
        class_indices = class_of_number[numbers - 1]
        if self._step == 1:
            return Marks(classes, class_indices, pixels, groups)
        totals = np.bincount(class_of_number, self._totals[1 : len(class_of_number) + 1]).astype(np.int64)
        note = Message(
            "The file labels {total:,} pixels, more than the limit of {limit:,}. They were thinned evenly, "
            "to one in every {step} rows and columns; classes of up to {small:,} pixels were kept whole.",
            total=int(totals.sum()),
            limit=MAX_LABELS,
            step=self._step,
            small=SMALL_CLASS,
        )
        thinning = Thinning(np.where(totals > SMALL_CLASS, self._step, 1), totals)
        return Marks(classes, class_indices, pixels, groups, notes=(note,), thinning=thinning)

    def _spilled(self, scratch: Path) -> RawBand:
        """A band that holds the labels gathered so far."""
        band = RawBand(Path(mkdtemp(dir=scratch)) / "labels", self._height, self._width)
        pixels, numbers, _ = np.concatenate(self._parts, axis=1)
        order = np.argsort(pixels, kind="stable")
        pixels, numbers, self._parts = pixels[order], numbers[order], []
        for strip in band.strips():
            lay_pixels(block := np.zeros(strip[2:], np.uint8), strip, pixels, numbers)
            if block.any():
                band.write(strip, block)
        return band

    def _thin(self) -> None:
        for position, part in enumerate(self._parts):
            rows, columns = np.divmod(part[0], self._width)
            on_lattice = (rows | columns) % self._step == 0
            self._parts[position] = part[:, on_lattice | (self._totals[part[1]] <= SMALL_CLASS)]
        self._held = sum(part.shape[1] for part in self._parts)
