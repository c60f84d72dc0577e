"""A from-to map of two class maps, with its table. It is a class map itself, and is validated like one."""

import csv
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quadrat.accuracy.confusion import cross_table, likely_swaps
from quadrat.arrays import Array, looked_up
from quadrat.io.areas import PixelAreas, metres_per_pixel
from quadrat.io.backgrounds import is_no_class
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.map_writer import check_map_output, write_coded_map
from quadrat.io.labels.label_set import LabelClass
from quadrat.io.outputs import spreadsheet_text, staged
from quadrat.io.rasters.projection import project_mesh
from quadrat.io.rasters.source import stepped
from quadrat.io.raw_band import RawBand
from quadrat.legend import MAX_CLASSES, MAX_VALUE, MapClass, free_colour, hex_colour, name_key
from quadrat.messages import Message, QuadratError, tr
from quadrat.progress import Progress, no_progress, part
from quadrat.threads import core_count, in_parallel
from quadrat.tiles import Window, strips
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
    grouped: Path | None = None
    """Where there are too many transitions to validate, a second map that has the rarest as one class."""

    @property
    def changed_share(self) -> float:
        """Of the ground that both maps give a class."""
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
    unclassified: Sequence[str] = (),
) -> Change:
    """Classes are paired by name, and by number where a map has no names.

    `unclassified` are names or values that mean no class, beside those such as "Unclassified" that always do.
    """
    table, inputs = table or table_beside(path), [before, after]
    check_map_output(path, None, inputs, overwrite, others=[table])
    maps = (
        ClassMap(before, part(progress, 0, 0.1), zero_is_class),
        ClassMap(after, part(progress, 0.1, 0.2), zero_is_class),
    )
    pair = _MapPair(*maps, unclassified)
    with staged(table, inputs=inputs) as [draft]:
        pixels, areas = pair.lay(draft.with_name(f"pairs of {draft.name}"), part(progress, 0.2, 0.5))
        notes = pair.notes(pixels)
        pixels[0], pixels[:, 0] = 0, 0
        if not pixels.any():
            raise QuadratError(
                "{before} and {after} have no mapped ground in common. Choose two maps of one place.",
                before=before,
                after=after,
            )
        legend, codes = _legend(pair.classes, pixels)
        transitions = tuple(
            Transition(
                old.name,
                new.name,
                int(pixels[place]),
                None if areas is None else round(float(areas[place]), 6),
                legend[codes[place] - 1].value,
            )
            for old, new in product(pair.classes, repeat=2)
            if pixels[place := (old.code, new.code)]
        )
        _write_table(draft, transitions)
        versions, grouped = [(path, legend, codes)], None
        if len(legend) > MAX_CLASSES:
            grouped = path.with_name(f"{path.stem}_grouped.tif")
            check_map_output(grouped, None, inputs, overwrite, others=[table])
            versions.append((grouped, _grouped(legend), codes.clip(max=MAX_CLASSES)))
            notes.append(
                Message(
                    "The map has {count:,} transitions, and at most {limit} classes can be validated. "
                    "Validate {name}, in which the rarest are one class.",
                    count=len(legend),
                    limit=MAX_CLASSES,
                    name=grouped.name,
                )
            )
        for done, (file, classes, own) in enumerate(versions):
            sizes = np.bincount(own.ravel(), pixels.ravel(), len(classes) + 1)
            counts = {entry.code: int(sizes[entry.code]) for entry in classes}
            share = part(progress, *(0.5 + 0.5 * each / len(versions) for each in (done, done + 1)))
            write_coded_map(file, pair.grid, classes, counts, pair.reader(own), inputs, share)
    return Change(path, table, transitions, tuple(notes), grouped)


class _MapPair:
    """Two maps under one legend, on the grid of the finer."""

    def __init__(self, before: ClassMap, after: ClassMap, unclassified: Sequence[str]) -> None:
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
        earlier, later = _real_classes((before, after), unclassified)
        incoming = [LabelClass(name=each.name, value=each.value, colour=each.colour) for each in later]
        self.classes, codes = adopt_classes(earlier, incoming)
        self._shared = {entry.code for entry in earlier} & set(codes.tolist())
        # The shared codes are numbered without gaps, so that a pair of few classes fits one byte.
        self._codes = np.array([0, *(entry.code for entry in self.classes)])
        place_of = np.zeros(_CODES, np.uint8)
        place_of[self._codes] = range(len(self._codes))
        self._places = np.zeros((2, _CODES), np.uint8)
        self._places[0, [entry.code for entry in earlier]] = place_of[[entry.code for entry in earlier]]
        self._places[1, [entry.code for entry in later]] = place_of[codes]

    def lay(self, scratch: Path, progress: Progress) -> tuple[Array, Array | None]:
        """Keeps each pixel's pair of classes in the file `scratch`, for `reader`.

        Returns pixels and hectares, each by (earlier code, later code).
        """
        ground, count = PixelAreas(self.grid), len(self._codes)
        kind = np.min_scalar_type(count**2 - 1)
        self._pairs = RawBand(scratch, self.grid.height, self.grid.width, kind)

        def paired(strip: Window) -> tuple[Window, Array, Array, Array]:
            old, new = (
                looked_up(places, self._laid(each, strip))
                for each, places in zip((self._before, self._after), self._places, strict=True)
            )
            pairs = np.multiply(old, count, dtype=kind) + new
            counts = cross_table(old, new)[:count, :count]
            sizes = counts * ground.uniform if ground.uniform else ground.totals(strip, pairs, count**2)
            return strip, pairs, counts, sizes.reshape(count, count)

        pixels, areas = np.zeros((_CODES, _CODES), np.int64), np.zeros((_CODES, _CODES))
        # Positions on another grid, and areas that vary, take many times a strip's own memory.
        windows = strips(self.grid.window, 2**22 if self._is_aligned and ground.uniform else 2**20)
        with closing(in_parallel(paired, windows, min(core_count(), 4))) as done:
            for strip, pairs, counts, sizes in done:
                self._pairs.write(strip, pairs)
                pixels[np.ix_(self._codes, self._codes)] += counts
                areas[np.ix_(self._codes, self._codes)] += sizes
                progress(strip.row / self.grid.height)
        return pixels, areas if ground.in_hectares else None

    def reader(self, codes: Array) -> Callable[[Window], Array]:
        """Reads windows of a from-to map, given the code that it has for each (earlier code, later code)."""
        table = codes[np.ix_(self._codes, self._codes)].ravel()
        table = np.pad(table, (0, max(_CODES - len(table), 0))).astype(np.min_scalar_type(table.max()))
        return lambda window: looked_up(table, self._pairs.read(window))

    def notes(self, pixels: Array) -> list[Message]:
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
        if names := [entry.name for entry in self.classes if entry.code not in self._shared]:
            notes.append(
                Message(
                    "These classes are in one map only, so all their ground counts as changed: {names}. "
                    "If they are the same class, give them the same name.",
                    names=", ".join(names),
                )
            )
        numbered = [entry.code for entry in self.classes if entry.name == str(entry.value)]
        if likely_swaps(pixels[np.ix_(numbered, numbered)], range(len(numbered))):
            notes.append(
                Message(
                    "Some classes have traded most of their ground. The maps have no class names, so check "
                    "that they number their classes alike."
                )
            )
        return notes

    def _laid(self, coarser: ClassMap, window: Window) -> Array:
        if self._is_aligned or coarser is self._finer:
            return coarser.read(window)
        down, across = stepped(window, 1)
        rows, columns, inside = project_mesh(self.grid, down + 0.5, across + 0.5, coarser.grid)
        codes = np.zeros(inside.shape, np.uint8)
        codes[inside] = coarser.values_at(rows * coarser.grid.width + columns)
        return codes


def _real_classes(maps: Sequence[ClassMap], unclassified: Sequence[str]) -> list[list[MapClass]]:
    """Each map's classes, without those that `unclassified` gives by name or value."""

    def keys(entry: MapClass) -> set[str]:
        return {name_key(entry.name), str(entry.value)}

    known = {key for each in maps for entry in each.classes for key in keys(entry)}
    known |= {str(value) for each in maps for value in each.set_aside}
    for text in unclassified:
        if name_key(text) not in known and not is_no_class(text, 0):
            raise QuadratError(
                "Neither map has a class “{name}”. Their classes are: {names}.",
                name=text,
                names=", ".join(dict.fromkeys(entry.name for each in maps for entry in each.classes)),
            )
    dropped = set(map(name_key, unclassified))
    return [[entry for entry in each.classes if not keys(entry) & dropped] for each in maps]


def _legend(classes: Sequence[MapClass], pixels: Array) -> tuple[list[MapClass], Array]:
    """The from-to classes, with codes from 1 in their order, and the code of each pair of codes.

    Stable ground comes first, and then the changes by size. From 3 to 12 has the value 312.
    """
    pairs = [
        (old, new)
        for old, new in product(classes, repeat=2)
        if pixels[old.code, new.code] or len(classes) <= _FEW_CLASSES
    ]
    pairs.sort(key=lambda pair: (pair[0] is not pair[1], -pixels[pair[0].code, pair[1].code]))
    factor = max(10 ** len(str(max(entry.value for entry in classes))), 100)
    is_spelt = all(0 <= entry.value * (factor + 1) <= MAX_VALUE for entry in classes)
    values = [
        old.value * factor + new.value if is_spelt else code for code, (old, new) in enumerate(pairs, 1)
    ]
    legend: list[MapClass] = []
    codes, colours = np.zeros((_CODES, _CODES), np.uint16), set[str]()
    for code, ((old, new), value) in enumerate(zip(pairs, values, strict=True), 1):
        name = tr("Stable {name}", name=old.name) if old is new else f"{old.name} → {new.name}"
        # Stable ground is pale, so that change stands out in the colour of what it became.
        colour = hex_colour(
            np.add(old.rgb, 2 * 255) / 3 if old is new else (np.array(new.rgb) * 3 + old.rgb) / 4
        )
        if colour in colours and code <= MAX_CLASSES:
            colour = free_colour(colours)
        colours.add(colour)
        # From 0 to 0 would be nodata.
        legend.append(MapClass(code, name, colour, own_value=value or _free_value(values)))
        codes[old.code, new.code] = code
    return legend, codes


def _grouped(legend: Sequence[MapClass]) -> list[MapClass]:
    """As many classes as can be validated, the last standing for all the rest."""
    kept = legend[: MAX_CLASSES - 1]
    colour, value = (
        free_colour({entry.colour for entry in kept}),
        _free_value([entry.value for entry in legend]),
    )
    return [*kept, MapClass(MAX_CLASSES, tr("Other change"), colour, own_value=value)]


def _free_value(taken: Sequence[int]) -> int:
    return min(set(range(1, len(taken) + 2)) - set(taken))


def _write_table(path: Path, transitions: Sequence[Transition]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(transitions[0].record())
        for transition in transitions:
            cells = transition.record().values()
            writer.writerow(spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells)
