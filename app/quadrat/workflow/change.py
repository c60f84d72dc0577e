"""A from-to map of two class maps, with its table. It is a class map itself, and is validated like one."""

import csv
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quadrat.accuracy.confusion import cross_table, likely_swaps
from quadrat.arrays import Array, PixelIndices, looked_up
from quadrat.io.areas import PixelAreas, metres_per_pixel
from quadrat.io.backgrounds import is_no_class
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.map_writer import MapTile, check_map_output, write_class_map, write_coded_map
from quadrat.io.grid import Grid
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
from quadrat.workflow.class_matching import adopt_classes, paired_masks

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
    # Only the first map reports progress, since the two are read at once.
    openings = (before, part(progress, 0, 0.2)), (after, no_progress)
    earlier, later = in_parallel(lambda each: ClassMap(*each, zero_is_class, hold=True), openings, 2)
    pair = _MapPair(earlier, later, unclassified)
    with staged(table, inputs=inputs) as [draft]:
        scratch = draft.with_name(f"scratch of {draft.name}")
        scratch.mkdir()
        pairs, pixels, areas = pair.lay(scratch / "pairs", part(progress, 0.2, 0.4))
        notes = pair.notes(pixels)
        pixels[0], pixels[:, 0] = 0, 0
        if not pixels.any():
            raise QuadratError(
                "{before} and {after} have no mapped ground in common. Choose two maps of one place.",
                before=before,
                after=after,
            )
        legend = _legend(pair, pixels)
        transitions = tuple(
            Transition(
                old.name,
                new.name,
                int(pixels[place]),
                None if areas is None else round(float(areas[place]), 6),
                legend[place].value,
            )
            for old, new in product(pair.classes, repeat=2)
            if pixels[place := (old.code, new.code)]
        )
        _write_table(draft, transitions)
        classes, grouped = list(legend.values()), None
        if len(classes) > MAX_CLASSES:
            grouped = path.with_name(f"{path.stem}_grouped.tif")
            check_map_output(grouped, None, inputs, overwrite, others=[table])
            _write_grouped(grouped, pair.grid, classes, pairs, inputs, part(progress, 0.4, 0.6))
            notes.append(
                Message(
                    "The map has {count:,} transitions, and at most {limit} classes can be validated. "
                    "Validate {name}, in which the rarest are one class.",
                    count=len(classes),
                    limit=MAX_CLASSES,
                    name=grouped.name,
                )
            )
        counts = {entry.code: int(pixels[place]) for place, entry in legend.items()}
        write_coded_map(path, pair.grid, classes, counts, pairs, inputs, part(progress, 0.6, 1))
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
        self.classes, codes = adopt_classes(earlier, incoming, paired_masks(earlier, incoming))
        self._shared = {entry.code for entry in earlier} & set(codes.tolist())
        # The shared codes are numbered without gaps, so that a pair of few classes fits one byte.
        self._codes = np.array([0, *(entry.code for entry in self.classes)])
        self._place_of = place_of = np.zeros(_CODES, np.uint8)
        place_of[self._codes] = range(len(self._codes))
        self._places = np.zeros((2, _CODES), np.uint8)
        self._places[0, [entry.code for entry in earlier]] = place_of[[entry.code for entry in earlier]]
        self._places[1, [entry.code for entry in later]] = place_of[codes]

    def code_of(self, old: MapClass, new: MapClass) -> int:
        """What stands for this pair of `classes` in the band that `lay` writes."""
        return int(self._place_of[old.code]) * len(self._codes) + int(self._place_of[new.code])

    def lay(self, path: Path, progress: Progress) -> tuple[RawBand, Array, Array | None]:
        """Writes the code of each pixel's pair of classes to a scratch file; 0 where either map has none.

        Returns that band, and the pixels and the hectares by (earlier code, later code).
        """
        ground, count = PixelAreas(self.grid), len(self._codes)
        band = RawBand(path, self.grid.height, self.grid.width, np.min_scalar_type(count**2 - 1))

        def paired(strip: Window) -> tuple[Window, Array, Array, Array]:
            old, new = (
                looked_up(places, self._laid(each, strip))
                for each, places in zip((self._before, self._after), self._places, strict=True)
            )
            pairs = np.multiply(old, count, dtype=band.dtype.type) + new
            counts = cross_table(old, new)[:count, :count]
            if counts[0].any() or counts[:, 0].any():
                pairs *= (old > 0) & (new > 0)
            sizes = counts * ground.uniform if ground.uniform else ground.totals(strip, pairs, count**2)
            return strip, pairs, counts, sizes.reshape(count, count)

        pixels, areas = np.zeros((_CODES, _CODES), np.int64), np.zeros((_CODES, _CODES))
        # Positions on another grid, and areas that vary, take many times a strip's own memory.
        windows = strips(self.grid.window, 2**22 if self._is_aligned and ground.uniform else 2**20)
        with closing(in_parallel(paired, windows, min(core_count(), 4))) as done:
            for strip, pairs, counts, sizes in done:
                band.write(strip, pairs)
                pixels[np.ix_(self._codes, self._codes)] += counts
                areas[np.ix_(self._codes, self._codes)] += sizes
                progress(strip.row / self.grid.height)
        return band, pixels, areas if ground.in_hectares else None

    def notes(self, pixels: PixelIndices) -> list[Message]:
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


def _legend(pair: _MapPair, pixels: PixelIndices) -> dict[tuple[int, int], MapClass]:
    """The from-to class of each (earlier code, later code). From 3 to 12 has the value 312.

    Stable ground comes first, and then the changes by size.
    """
    classes = pair.classes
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
    legend, colours = dict[tuple[int, int], MapClass](), set[str]()
    for (old, new), value in zip(pairs, values, strict=True):
        name = tr("Stable {name}", name=old.name) if old is new else f"{old.name} → {new.name}"
        # Stable ground is pale, so that change stands out in the colour of what it became.
        mixed = np.add(old.rgb, 2 * 255) / 3 if old is new else (np.array(new.rgb) * 3 + old.rgb) / 4
        is_taken = hex_colour(mixed) in colours and len(legend) < MAX_CLASSES
        colours.add(colour := free_colour(colours) if is_taken else hex_colour(mixed))
        # The value of "from 0 to 0" would be nodata.
        own_value = value or _free_value(values)
        legend[old.code, new.code] = MapClass(pair.code_of(old, new), name, colour, own_value=own_value)
    return legend


def _write_grouped(
    path: Path,
    grid: Grid,
    classes: Sequence[MapClass],
    pairs: RawBand,
    inputs: Sequence[Path],
    progress: Progress,
) -> None:
    """A from-to map of as many classes as can be validated, the last standing for all the rest."""
    kept = [replace(entry, code=code) for code, entry in enumerate(classes[: MAX_CLASSES - 1], 1)]
    colour, value = (
        free_colour({entry.colour for entry in kept}),
        _free_value([each.value for each in classes]),
    )
    codes = np.zeros(_CODES**2, np.uint8)
    codes[[entry.code for entry in classes]] = np.arange(1, len(classes) + 1).clip(max=MAX_CLASSES)
    legend = [*kept, MapClass(MAX_CLASSES, tr("Other change"), colour, own_value=value)]
    tiles = (MapTile(strip, codes.take(pairs.read(strip))) for strip in pairs.strips())
    write_class_map(path, grid, legend, tiles, inputs=inputs, progress=progress)


def _free_value(taken: Sequence[int]) -> int:
    return min(set(range(1, len(taken) + 2)) - set(taken))


def _write_table(path: Path, transitions: Sequence[Transition]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(transitions[0].record())
        for transition in transitions:
            cells = transition.record().values()
            writer.writerow(spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in cells)
