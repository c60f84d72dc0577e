"""Which class of a label file is which class of a map or a project."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.io.labels.label_set import LabelClass
from quadrat.legend import MAX_CLASSES, MAX_VALUE, MapClass, free_colour, name_key, new_class
from quadrat.messages import QuadratError


def match_classes(existing: Sequence[MapClass], incoming: Sequence[LabelClass]) -> list[int | None]:
    """The code of each incoming class's counterpart: by name, else by code.

    Two different names are paired by their code only if the classes that share a name also share theirs.
    """
    if masks := paired_masks(existing, incoming):
        return masks
    by_name = _by_name(existing, incoming)
    values = {entry.code: entry.value for entry in existing}
    numbered_alike = all(
        code is None or entry.value in (None, values[code])
        for entry, code in zip(incoming, by_name, strict=True)
    )
    return _by_code(existing, incoming, by_name, across_names=numbered_alike)


def paired_masks(existing: Sequence[MapClass], incoming: Sequence[LabelClass]) -> list[int | None] | None:
    """As `match_classes`, if one is a mask of 0 and 1 and the other of 0 and 255, and one has no names."""
    sides = existing, incoming
    values = {frozenset(entry.value for entry in side) for side in sides}
    is_unnamed = any(all(entry.name == str(entry.value) for entry in side) for side in sides)
    if not is_unnamed or values != {frozenset((0, 1)), frozenset((0, 255))}:
        return None
    codes = {bool(entry.value): entry.code for entry in existing}
    return [codes[bool(entry.value)] for entry in incoming]


def class_named(classes: Sequence[MapClass], text: str, path: Path) -> MapClass:
    """The class of the map at `path` that has this name or, failing that, this value."""
    known = {str(entry.value): entry for entry in classes} | {
        name_key(entry.name): entry for entry in classes
    }
    if name_key(text) not in known:
        raise QuadratError(
            "{path} has no class “{name}”. Its classes are: {names}.",
            path=path,
            name=text,
            names=", ".join(entry.name for entry in classes),
        )
    return known[name_key(text)]


def adopt_classes(
    existing: Sequence[MapClass],
    incoming: Sequence[LabelClass],
    pairing: Sequence[int | None] | None = None,
) -> tuple[list[MapClass], Array]:
    """All the classes after an import, and the code of each incoming one. None in `pairing` adds a class.

    Unless `pairing` says so, two different names never become one class just because their codes agree.
    """
    if pairing is None:
        pairing = _by_code(existing, incoming, _by_name(existing, incoming), across_names=False)
    codes = list(pairing)
    new = [position for position, code in enumerate(codes) if code is None]
    values = {entry.value for entry in existing}
    colours = {entry.colour for entry in existing} | {entry.colour for entry in incoming if entry.colour}
    classes, added = list(existing), {}

    def turn(position: int) -> int:
        """Classes that can keep their own number do so before any free one is handed out."""
        value = incoming[position].value or 0
        return 2 if value in values or not 1 <= value <= MAX_VALUE else int(value > MAX_CLASSES)

    for position in sorted(new, key=turn):
        entry = incoming[position]
        colour = entry.colour
        if colour is None or any(other.colour == colour for other in existing):
            colour = free_colour(colours, entry.name)
        colours.add(colour)
        added[position] = new_class(_unused_name(entry.name, classes), colour, classes, entry.value)
        classes.append(added[position])
        codes[position] = added[position].code
    return [*existing, *(added[position] for position in new)], np.array(codes, np.uint8)


def _by_name(existing: Sequence[MapClass], incoming: Sequence[LabelClass]) -> list[int | None]:
    codes = {name_key(entry.name): entry.code for entry in existing}
    return [codes.get(name_key(entry.name)) for entry in incoming]


def _by_code(
    existing: Sequence[MapClass],
    incoming: Sequence[LabelClass],
    pairing: list[int | None],
    across_names: bool,
) -> list[int | None]:
    # A class named by a number stands for that number, even where it had to take another value.
    unpaired = {
        int(entry.name) if _is_number(entry.name) else entry.value: entry
        for entry in existing
        if entry.code not in pairing
    }
    codes = list(pairing)
    for position, entry in enumerate(incoming):
        if codes[position] is None and entry.value is not None and entry.value in unpaired:
            other = unpaired[entry.value]
            if across_names or _is_number(entry.name) or _is_number(other.name):
                codes[position] = unpaired.pop(entry.value).code
    return codes


def _is_number(name: str) -> bool:
    return re.fullmatch(r"-?\d{1,18}", name.strip()) is not None


def _unused_name(name: str, classes: Sequence[MapClass]) -> str:
    taken = {name_key(entry.name) for entry in classes}
    names = (name, *(f"{name} ({number})" for number in range(2, len(taken) + 2)))
    return next(candidate for candidate in names if name_key(candidate) not in taken)
