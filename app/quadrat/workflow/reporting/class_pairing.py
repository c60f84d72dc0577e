"""Which class of a reference is which class of the map that it scores."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quadrat.accuracy.confusion import likely_swaps
from quadrat.arrays import Array
from quadrat.io.backgrounds import is_no_class
from quadrat.io.class_map import ClassMap
from quadrat.io.labels.label_set import LabelClass
from quadrat.legend import (
    MAX_CLASSES,
    NO_CLASS,
    MapClass,
    free_colour,
    name_key,
    new_class,
    with_left_out_joined,
)
from quadrat.messages import Message, QuadratError, tr
from quadrat.workflow.class_matching import adopt_classes, match_classes
from quadrat.workflow.reporting.validation_file import means_cant_tell

_MOST_NAMES = 20
_NUMBER = re.compile(r"-?\d{1,18}")


class PairingChoices(NamedTuple):
    reference: Path
    """The file to name in a message."""
    pairs: Sequence[str]
    unclassified: Sequence[str]
    leaves_out: bool = False
    """The map is known to leave classes out, as the design of its sample may tell."""


@dataclass(frozen=True)
class Pairing:
    classes: list[MapClass]
    """The map's, then those that only the reference has."""
    map_codes: Array
    """The code in `classes` that each of the map's 256 codes counts as; 0 for no class."""
    reference_codes: Array
    """The code in `classes` of each class of the reference; 0 for one such as "can't tell"."""
    left_out: int
    """The code of the classes that lie on the map's nodata, or 0 if there are none."""
    names: dict[str, str | None]
    """The map's class for each class of the reference."""
    notes: tuple[Message, ...]

    def assessed(self, table: Array) -> Array:
        """A table by (map's code, reference's class), as a square one by their codes in `classes`."""
        square = np.zeros((MAX_CLASSES + 1, MAX_CLASSES + 1), np.int64)
        np.add.at(square, np.ix_(self.map_codes, self.reference_codes), table)
        return square


def pair_classes(
    class_map: ClassMap, reference: Sequence[LabelClass], table: Array, choices: PairingChoices
) -> Pairing:
    """`table` holds the pixels by (the map's code, the position of the reference's class)."""
    ours = _real_classes(class_map, choices.unclassified)
    blank = {"-1"} - {str(entry.value) for entry in ours}
    known = np.array(
        [
            not (means_cant_tell(each.name) or is_no_class(each.name) or each.name in blank)
            for each in reference
        ]
    )
    theirs = [_with_value(entry) for entry, is_known in zip(reference, known, strict=True) if is_known]
    given = dict(_read_pair(text, ours, theirs) for text in choices.pairs)
    paired = _paired(_numbered_like(theirs, ours, class_map.class_values), theirs, given)
    if theirs and not any(paired):
        raise QuadratError(
            "No class of {reference} has the name or the value of a class of {map}. Pair them with "
            "--pair REFERENCE=MAP, or choose another --field. The reference has: {theirs}. The "
            "map has: {ours}.",
            reference=choices.reference,
            map=class_map.path,
            theirs=_listed([entry.name for entry in theirs]),
            ours=_listed([entry.name for entry in ours]),
        )
    if swaps := _swaps(ours, theirs, paired, given, table[:, known]):
        raise _in_doubt(swaps, choices.reference, class_map.path)
    names = {entry.code: entry.name for entry in ours}
    codes, map_codes = np.zeros(len(reference), np.uint8), np.zeros(MAX_CLASSES + 1, np.uint8)
    classes, codes[known] = adopt_classes(ours, theirs, paired)
    map_codes[list(names)] = list(names)
    # A class that the map lacks, and that lies on its nodata, is one that the map leaves out.
    on_nodata, in_all = (
        np.bincount(codes, rows.sum(axis=0), MAX_CLASSES + 1)
        for rows in (table[map_codes == NO_CLASS], table)
    )
    left_out = {each.code for each in classes[len(ours) :] if 2 * on_nodata[each.code] > in_all[each.code]}
    if choices.leaves_out and not left_out:
        if len(classes) == len(ours):
            colour = free_colour([entry.colour for entry in classes])
            classes.append(new_class(tr("Something else"), colour, classes))
        left_out = {entry.code for entry in classes[len(ours) :]}
    pairing = {entry.name: names.get(code or 0) for entry, code in zip(theirs, paired, strict=True)}
    scored = [entry.name for entry, code in zip(theirs, codes[known], strict=True) if code not in left_out]
    notes = list(_pairing_notes({name: pairing[name] for name in scored}))
    if left_out:
        classes, joining = with_left_out_joined(
            replace(entry, left_out=entry.code in left_out) for entry in classes
        )
        codes, map_codes[map_codes == NO_CLASS] = joining[codes], min(left_out)
        notes.append(Message("The map's nodata was scored as the classes that the map leaves out."))
    return Pairing(classes, map_codes, codes, min(left_out, default=NO_CLASS), pairing, tuple(notes))


def _real_classes(class_map: ClassMap, unclassified: Sequence[str]) -> list[MapClass]:
    dropped = set()
    for text in unclassified:
        position = _find(class_map.classes, text)
        if position is None and not (is_no_class(text, 0) or text in map(str, class_map.set_aside)):
            raise QuadratError(
                "{path} has no class “{name}”. Its classes are: {names}.",
                path=class_map.path,
                name=text,
                names=_listed([entry.name for entry in class_map.classes]),
            )
        dropped.add(position)
    classes = [entry for position, entry in enumerate(class_map.classes) if position not in dropped]
    if not any(class_map.counts[entry.code] for entry in classes):
        raise QuadratError("{path} has no classified pixel. Check that it is the map.", path=class_map.path)
    return classes


def _with_value(entry: LabelClass) -> LabelClass:
    """In a field that holds words too, such as "can't tell", a number is still a class's value."""
    is_number = entry.value is None and _NUMBER.fullmatch(entry.name)
    return replace(entry, value=int(entry.name)) if is_number else entry


def _numbered_like(
    theirs: Sequence[LabelClass], ours: Sequence[MapClass], class_values: dict[int, int]
) -> Sequence[MapClass]:
    """The map's classes under the numbers of its attribute table, if the reference has more of those."""
    numbers = {entry.value for entry in theirs}
    stated = [replace(entry, own_value=class_values.get(entry.code, entry.value)) for entry in ours]
    return max((ours, stated), key=lambda classes: len(numbers & {entry.value for entry in classes}))


def _paired(
    ours: Sequence[MapClass], theirs: Sequence[LabelClass], given: dict[int, int | None]
) -> list[int | None]:
    """The map's code for each class of the reference. `given` holds the analyst's pairs, by position."""
    rest = [entry for position, entry in enumerate(theirs) if position not in given]
    rest_names = {name_key(entry.name) for entry in rest}
    free = [entry for entry in ours if entry.code not in given.values() or name_key(entry.name) in rest_names]
    # One field may give a class by its name in some rows, and by its value in others.
    by_value = {str(entry.value): entry.code for entry in free if not _NUMBER.fullmatch(entry.name)}
    matched = (
        code or by_value.get(entry.name) for entry, code in zip(rest, match_classes(free, rest), strict=True)
    )
    return [given[position] if position in given else next(matched) for position in range(len(theirs))]


class _Swap(NamedTuple):
    theirs: LabelClass
    by_value: MapClass | None
    likely: MapClass


def _swaps(
    ours: Sequence[MapClass],
    theirs: Sequence[LabelClass],
    paired: Sequence[int | None],
    given: dict[int, int | None],
    table: Array,
) -> list[_Swap]:
    """Among the classes that neither a name nor the analyst has paired, those that plainly look swapped."""
    by_code = {entry.code: entry for entry in ours}

    def is_settled(position: int) -> bool:
        name, code = theirs[position].name, paired[position]
        is_named = code and name_key(name) == name_key(by_code[code].name) and not _NUMBER.fullmatch(name)
        return bool(is_named) or position in given

    settled = {position for position in range(len(theirs)) if is_settled(position)}
    columns = [position for position, each in enumerate(theirs) if each.value is not None]
    columns = [position for position in columns if position not in settled]
    rows = [code for code in by_code if code not in {paired[position] for position in settled}]
    partners = [rows.index(code) if (code := paired[position]) in rows else None for position in columns]
    swaps = likely_swaps(table[np.ix_(rows, columns)], partners)
    their_values, our_values = [theirs[at].value for at in columns], [by_code[code].value for code in rows]
    # One file counts its classes from 0 and the other from 1, however poor the map is.
    for shift in (-1, 1) if not settled and len(rows) > 1 and 0 in (*our_values, *their_values) else ():
        if {value + shift for value in our_values} == set(their_values):
            swaps = swaps or {their_values.index(value + shift): row for row, value in enumerate(our_values)}
    return [
        _Swap(theirs[columns[column]], by_code.get(paired[columns[column]] or 0), by_code[rows[row]])
        for column, row in swaps.items()
    ]


def _in_doubt(swaps: Sequence[_Swap], reference: Path, map_path: Path) -> QuadratError:
    def options(partners: Sequence[MapClass | None]) -> str:
        texts = (
            f"{swap.theirs.name}={ours.name if ours else ''}"
            for swap, ours in zip(swaps, partners, strict=True)
        )
        return " ".join(
            f'--pair "{text}"' if re.search(r"[^\w=.-]", text) else f"--pair {text}" for text in texts
        )

    return QuadratError(
        "The classes of {reference} and {map} can be paired by their values alone, and that way they look "
        "swapped: the two files seem to number them differently. If they do, add {likely}. If the values "
        "do mean the same classes, add {by_value}.",
        reference=reference,
        map=map_path,
        likely=options([swap.likely for swap in swaps]),
        by_value=options([swap.by_value for swap in swaps]),
    )


def _read_pair(
    text: str, map_classes: Sequence[MapClass], incoming: Sequence[LabelClass]
) -> tuple[int, int | None]:
    # A name may itself hold the sign, so each one is tried.
    for sign in re.finditer("=", text):
        left, right = text[: sign.start()], text[sign.end() :]
        theirs, ours = _find(incoming, left), _find(map_classes, right)
        if theirs is not None and (ours is not None or not right.strip()):
            return theirs, None if ours is None else map_classes[ours].code
    raise QuadratError(
        "“{text}” does not pair two classes. Write REFERENCE=MAP. The reference has: {theirs}. "
        "The map has: {ours}.",
        text=text,
        theirs=_listed([entry.name for entry in incoming]),
        ours=_listed([entry.name for entry in map_classes]),
    )


def _find(classes: Sequence[MapClass] | Sequence[LabelClass], text: str) -> int | None:
    """A class's position, by its name or else by its value in its file."""
    names = [name_key(entry.name) for entry in classes]
    values = [str(entry.value) for entry in classes]
    return next((keys.index(name_key(text)) for keys in (names, values) if name_key(text) in keys), None)


def _pairing_notes(pairing: dict[str, str | None]) -> Iterator[Message]:
    renamed = [
        f"{theirs} = {ours}"
        for theirs, ours in pairing.items()
        if ours and name_key(ours) != name_key(theirs)
    ]
    if renamed:
        yield Message(
            "Classes paired under different names (reference = map): {pairs}.", pairs=_listed(renamed)
        )
    if missing := [theirs for theirs, ours in pairing.items() if ours is None]:
        yield Message(
            "The map lacks these classes of the reference, so their pixels count as errors: {names}.",
            names=_listed(missing),
        )


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names if len(names) <= _MOST_NAMES else [*names[:_MOST_NAMES], "…"])
