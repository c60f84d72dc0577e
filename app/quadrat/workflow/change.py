"""A from-to map of two class maps, with its table. It is a class map itself, and is validated like one."""

import csv
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, looked_up
from quadrat.io.areas import PixelAreas, metres_per_pixel
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.map_writer import MapTile, check_map_output, write_class_map
from quadrat.io.exports.raw_band import RawBand
from quadrat.io.labels.label_set import LabelClass
from quadrat.io.outputs import spreadsheet_text, staged
from quadrat.io.rasters.projection import project_mesh
from quadrat.io.rasters.source import stepped
from quadrat.legend import MAX_CLASSES, MAX_VALUE, MapClass, free_colour, hex_colour, new_class
from quadrat.messages import Message, QuadratError, tr
from quadrat.progress import Progress, no_progress, part
from quadrat.threads import core_count, in_parallel
from quadrat.tiles import Window
from quadrat.workflow.class_matching import adopt_classes

_CODES = MAX_CLASSES + 1
# With so few classes the legend has every pair, so that a validator can name a change that the map missed.
_FEW_CLASSES = 5


class Transition(NamedTuple):
    before: str
    after: str
    pixels: int
    hectares: float | None
    """None if the maps have no coordinate system."""
    value: int
    """In the from-to map."""

    def record(self) -> dict[str, object]:
        return {
            "from": self.before,
            "to": self.after,
            "pixels": self.pixels,
            "area_ha": self.hectares,
            "value": self.value,
        }


@dataclass(frozen=True)
class Change:
    path: Path
    table: Path
    transitions: tuple[Transition, ...]
    """Those that occur, stable ground too."""
    notes: tuple[Message, ...]

    @property
    def changed_share(self) -> float:
        sizes = [(each.hectares or each.pixels, each.before != each.after) for each in self.transitions]
        return sum(size for size, has_changed in sizes if has_changed) / sum(size for size, _ in sizes)


def table_beside(path: Path) -> Path:
    return path.with_name(f"{path.stem}_transitions.csv")


def write_change(
    before: Path,
    after: Path,
    path: Path,
    table: Path | None = None,
    overwrite: bool = True,
    progress: Progress = no_progress,
    zero_is_class: bool | None = None,
) -> Change:
    """Classes are paired by name, and by number where a map has no names."""
    table, inputs = table or table_beside(path), [before, after]
    check_map_output(path, None, inputs, overwrite, others=[table])
    pair = _MapPair(
        ClassMap(before, part(progress, 0, 0.1), zero_is_class),
        ClassMap(after, part(progress, 0.1, 0.2), zero_is_class),
    )
    with staged(table, inputs=inputs) as [draft]:
        pairs = RawBand(draft.with_name(f"pairs of {draft.name}"), *pair.grid.window[2:], np.uint16)
        pixels, areas = pair.lay(pairs, part(progress, 0.2, 0.6))
        notes = pair.notes(pixels)
        pixels[0], pixels[:, 0] = 0, 0
        if not pixels.any():
            raise QuadratError(
                "{before} and {after} have no mapped ground in common. Choose two maps of one place.",
                before=before,
                after=after,
            )
        legend, codes = _legend(pair.classes, pixels)
        values = {entry.code: entry.value for entry in legend}
        transitions = tuple(
            Transition(
                old.name,
                new.name,
                int(pixels[place]),
                None if areas is None else round(float(areas[place]), 6),
                values[codes[place]],
            )
            for old, new in product(pair.classes, repeat=2)
            if pixels[place := (old.code, new.code)]
        )
        _write_table(draft, transitions)
        tiles = (MapTile(strip, codes.take(pairs.read(strip))) for strip in pairs.strips())
        write_class_map(path, pair.grid, legend, tiles, inputs=inputs, progress=part(progress, 0.6, 1))
    return Change(path, table, transitions, notes)


class _MapPair:
    """Two maps under one legend, on the grid of the finer."""

    def __init__(self, before: ClassMap, after: ClassMap) -> None:
        self._before, self._after = before, after
        self._is_aligned = before.grid.same_pixels_as(after.grid)
        if not self._is_aligned and not (before.grid.is_georeferenced and after.grid.is_georeferenced):
            raise QuadratError(
                "{before} and {after} differ in size, and without georeferencing they cannot be laid on "
                "each other. Choose two maps of one grid.",
                before=before.path,
                after=after.path,
            )
        old, new = (metres_per_pixel(each.grid) or np.inf for each in (before, after))
        self._finer = after if new < 0.99 * old else before
        self.grid = self._finer.grid
        incoming = [
            LabelClass(name=each.name, value=each.value, colour=each.colour) for each in after.classes
        ]
        self.classes, codes = adopt_classes(before.classes, incoming)
        self._shared_code = np.zeros(_CODES, np.uint8)
        self._shared_code[[entry.code for entry in after.classes]] = codes

    def lay(self, target: RawBand, progress: Progress) -> tuple[Array, Array | None]:
        """Writes each pixel as its earlier code times 256, plus its later one.

        Returns pixels and hectares, each by (earlier code, later code).
        """
        ground, pixels, areas = PixelAreas(self.grid), np.zeros(_CODES**2, np.int64), np.zeros(_CODES**2)

        def paired(tile: MapTile) -> tuple[Window, Array, Array, Array]:
            old, new = (
                tile.codes if each is self._finer else self._laid(each, tile.window)
                for each in (self._before, self._after)
            )
            pairs = old.astype(np.uint16) * _CODES + looked_up(self._shared_code, new)
            counts = np.bincount(pairs.ravel(), minlength=len(pixels))
            sizes = (
                counts * ground.uniform if ground.uniform else ground.totals(tile.window, pairs, len(areas))
            )
            return tile.window, pairs, counts, sizes

        with closing(in_parallel(paired, self._finer.tiles(), core_count())) as tiles:
            for window, pairs, counts, sizes in tiles:
                target.write(window, pairs)
                pixels += counts
                areas += sizes
                progress(window.row / self.grid.height)
        return pixels.reshape(_CODES, -1), areas.reshape(_CODES, -1) if ground.in_hectares else None

    def notes(self, pixels: Array) -> tuple[Message, ...]:
        notes = [*self._before.notes, *self._after.notes]
        if not self._is_aligned:
            notes.append(
                Message(
                    "The maps have different grids. Both are read on that of {name}, by nearest neighbour.",
                    name=self._finer.path.name,
                )
            )
        if alone := int(pixels[0, 1:].sum() + pixels[1:, 0].sum()):
            notes.append(
                Message("Pixels that only one map has a class for are left out: {count:,}.", count=alone)
            )
        shared = {entry.code for entry in self._before.classes} & set(self._shared_code.tolist())
        if names := [entry.name for entry in self.classes if entry.code not in shared]:
            notes.append(
                Message(
                    "These classes are in one map only, so all their ground counts as changed: {names}. "
                    "If they are the same class, give them the same name.",
                    names=", ".join(names),
                )
            )
        return tuple(notes)

    def _laid(self, coarser: ClassMap, window: Window) -> Array:
        if self._is_aligned:
            return coarser.read(window)
        down, across = stepped(window, 1)
        rows, columns, inside = project_mesh(self.grid, down + 0.5, across + 0.5, coarser.grid)
        codes = np.zeros(inside.shape, np.uint8)
        codes[inside] = coarser.values_at(rows * coarser.grid.width + columns)
        return codes


def _legend(classes: Sequence[MapClass], pixels: Array) -> tuple[list[MapClass], Array]:
    """The from-to classes, and the code of each pair of codes. From 3 to 12 has the value 312."""
    pairs = [
        (old, new)
        for old, new in product(classes, repeat=2)
        if pixels[old.code, new.code] or len(classes) <= _FEW_CLASSES
    ]
    pairs.sort(key=lambda pair: (pair[0] is not pair[1], -pixels[pair[0].code, pair[1].code]))
    own = pairs if len(pairs) <= MAX_CLASSES else pairs[: MAX_CLASSES - 1]
    factor = max(10 ** len(str(max(entry.value for entry in classes))), 100)
    is_spelt = all(0 <= entry.value * (factor + 1) <= MAX_VALUE for entry in classes)
    legend: list[MapClass] = []
    codes = np.zeros((_CODES, _CODES), np.uint8)
    for old, new in own:
        name = tr("Stable {name}", name=old.name) if old is new else f"{old.name} → {new.name}"
        # Stable ground is pale, so that change stands out in the colour of what it became.
        mixed = np.add(old.rgb, 2 * 255) / 3 if old is new else (np.array(new.rgb) * 3 + old.rgb) / 4
        taken = {entry.colour for entry in legend}
        colour = free_colour(taken) if hex_colour(mixed) in taken else hex_colour(mixed)
        legend.append(new_class(name, colour, legend, old.value * factor + new.value if is_spelt else None))
        codes[old.code, new.code] = legend[-1].code
    if len(own) < len(pairs):
        legend.append(new_class(tr("Other change"), free_colour({entry.colour for entry in legend}), legend))
        codes[(pixels > 0) & (codes == 0)] = legend[-1].code
    return legend, codes


def _write_table(path: Path, transitions: Sequence[Transition]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(transitions[0].record())
        for transition in transitions:
            cells = transition.record().values()
            writer.writerow(spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells)
