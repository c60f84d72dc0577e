"""Which field of a vector file or a table holds the class, and the classes that it gives."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.io.backgrounds import FILL_FROM
from quadrat.io.delimited import is_missing
from quadrat.io.labels.label_set import FieldNeeded, LabelClass, distinct_classes
from quadrat.io.text import WHOLE_NUMBER
from quadrat.legend import MAX_CLASSES, hex_colour, name_key
from quadrat.messages import Message, QuadratError

UNLABELLED = -1
OWN_FIELDS = ("class", "code", "colour")
"""A file with all of these was written by Quadrat, and its names are taken to the letter."""

_CLASS_WORD = re.compile(
    r"class(?!if)|klass|clase|label|categor|land_?(cover|use)|lulc|gr(ou)?nd_?truth|^(lc|cover|target)$"
    r"|^mc_(id|name|info)$|类别|地类|分类",
    re.I,
)
_SCIENTIFIC = re.compile(r"-?\d(\.\d+)?[eE]\+\d+")
_CODE_WORD = re.compile(r"code|value|id$", re.I)
_NEVER_A_CLASS = re.compile(
    r"colou?r|red|green|blue|fid|objectid|system:index|shape_(leng|length|area)|b(and)?_?\d+", re.I
)


class ClassColumn(NamedTuple):
    field: str
    classes: tuple[LabelClass, ...]
    class_indices: Array
    """UNLABELLED where the field is empty."""
    groups: Array | None
    notes: tuple[Message, ...]


class _Levels(NamedTuple):
    """A field's distinct values, and which of them each row has."""

    names: list[str]
    indices: Array

    @property
    def numeric(self) -> bool:
        return all(map(WHOLE_NUMBER.fullmatch, self.names))

    def mirrors(self, other: "_Levels") -> bool:
        """Whether the two sort the rows into the same classes."""
        if len(self.names) != len(other.names):
            return False
        counterparts = np.full(len(self.names) + 1, UNLABELLED)
        counterparts[self.indices] = other.indices
        return counterparts[-1] == UNLABELLED and np.array_equal(counterparts[self.indices], other.indices)


def is_class_word(name: str) -> bool:
    return _CLASS_WORD.search(name) is not None


def find_field(path: Path, fields: Mapping[str, Array], wanted: str) -> str:
    """The name of the wanted field as the file spells it, in any letter case."""
    for name in (wanted, *fields):
        if name in fields and name_key(name) == name_key(wanted):
            return name
    raise FieldNeeded(
        "{path} has no field named “{field}”. Choose the class field (--field) from: {fields}.",
        path=path,
        field=wanted,
        fields=_listed(list(fields)),
    )


def candidate_fields(fields: Mapping[str, Array]) -> list[str]:
    """The fields that could hold classes, the likeliest first."""
    return list(_candidates(fields))


def class_columns(fields: Mapping[str, Array], field: str) -> set[str]:
    """The class field and any other that gives the class away, by its name or its code."""
    levels = _levels(fields[field])
    return {field} | {
        name
        for name, other in _candidates(fields).items()
        if _CLASS_WORD.match(name) or (levels and other.mirrors(levels) and _is_twin_word(name))
    }


def read_classes(
    path: Path, fields: Mapping[str, Array], field: str | None, default: str | None = None
) -> ClassColumn:
    """`default` is a table's last column: it holds the classes unless only another is headed so."""
    candidates = _candidates(fields)
    notes = []
    if field is None and default is not None and not _is_own(fields):
        headed = [name for name in candidates if _CLASS_WORD.match(name)]
        if is_class_word(default) or not headed:
            twins = {name: levels for name, levels in candidates.items() if _is_twin_word(name)}
            field = _with_names(default, candidates[default], twins) if default in candidates else default
    if field is None:
        field = _clear_choice(path, fields, candidates)
        if len(candidates) > 1 and field != "class":
            notes.append(Message("The classes were taken from the field “{field}”.", field=field))
    field = find_field(path, fields, field)
    own = _is_own(fields) and field == "class"
    levels = candidates.get(field) or _levels(fields[field], verbatim=own)
    if levels is not None and default is None and not own:
        levels = _without_unanswered(field, levels)
    if levels is None:
        raise FieldNeeded(
            "The field “{field}” of {path} has more than {limit} different values, so it does not hold "
            "classes. Choose another class field (--field).",
            path=path,
            field=field,
            limit=MAX_CLASSES,
        )
    if not levels.names:
        raise FieldNeeded(
            "The field “{field}” of {path} is empty. Choose another class field (--field).",
            path=path,
            field=field,
        )
    first_rows = np.zeros(len(levels.names) + 1, np.intp)
    first_rows[levels.indices[::-1]] = np.arange(len(levels.indices))[::-1]
    values = _values(levels, candidates, first_rows[:-1], own)
    colours = _colours(fields, levels, first_rows[:-1])
    entries = [LabelClass(*entry) for entry in zip(levels.names, colours, values, strict=True)]
    order = sorted(range(len(entries)), key=lambda n: (entries[n].value or 0, name_key(entries[n].name)))
    classes, _ = distinct_classes(path, (entries[n] for n in order))
    class_indices = np.append(np.argsort(order), UNLABELLED)[levels.indices]
    if blank := np.count_nonzero(class_indices == UNLABELLED):
        notes.append(
            Message("Left out because their “{field}” holds no answer: {n:,}.", field=field, n=blank)
        )
    if not own and (alike := _nearly_alike(levels.names)):
        notes.append(
            Message("These names are nearly alike, and were kept apart: {names}.", names=_listed(alike))
        )
    groups = _own_groups(fields["group"]) if own and "group" in fields else None
    return ClassColumn(field, classes, class_indices, groups, tuple(notes))


def _without_unanswered(field: str, levels: _Levels) -> _Levels:
    """ArcGIS gives -1 to a point that nobody has answered yet. Beside 1 alone, or 0 and 1, it is a class."""
    if not levels.numeric:
        return levels
    values = np.array([int(name) for name in levels.names])
    is_coded = name_key(field) == "grndtruth" or (
        np.count_nonzero(values < 0) == 1 and values.max(initial=0) > 1
    )
    kept = (values > FILL_FROM) & ~((values == -1) & is_coded)
    positions = np.append(np.where(kept, np.cumsum(kept) - 1, UNLABELLED), UNLABELLED)
    return _Levels(list(compress(levels.names, kept)), positions[levels.indices])


def _nearly_alike(names: Sequence[str]) -> list[str]:
    """Those that differ from another only in punctuation, spaces or the width of their letters."""
    keys = [re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold()) for name in names]
    return [
        f"“{name}”"
        for name, key in zip(names, keys, strict=True)
        if keys.count(key) > 1 and not key.isdigit()
    ]


def _is_own(fields: Mapping[str, Array]) -> bool:
    return all(name in fields for name in OWN_FIELDS)


def _own_groups(column: Array) -> Array | None:
    try:
        numbers = column.astype(float)
    except (TypeError, ValueError):
        return None
    return np.unique(numbers, return_inverse=True, equal_nan=False)[1]


def _colours(fields: Mapping[str, Array], levels: _Levels, first_rows: Array) -> Sequence[str | None]:
    """Each class's, from a field of `#rrggbb` or from ArcGIS's RED, GREEN and BLUE."""
    by_key = {name.lower(): column for name, column in fields.items()}
    if (column := by_key.get("colour", by_key.get("color"))) is not None:
        texts = [str(value).strip().lower() for value in column[first_rows]]
        return [text if re.fullmatch(r"#[0-9a-f]{6}", text) else None for text in texts]
    with suppress(KeyError, TypeError, ValueError):
        rgb = np.column_stack([by_key[name].astype(float) for name in ("red", "green", "blue")])
        labelled = levels.indices != UNLABELLED
        # Fields of these names that vary within a class, or are fractions, are band values.
        is_steady = np.array_equal(rgb[labelled], rgb[first_rows][levels.indices[labelled]])
        if is_steady and np.isin(rgb[first_rows], range(256)).all():
            return [hex_colour(colour) for colour in rgb[first_rows]]
    return [None] * len(first_rows)


def _values(
    levels: _Levels, candidates: Mapping[str, _Levels], first_rows: Array, own: bool
) -> list[int] | list[None]:
    """Each class's number: from a numeric field that goes with the names, or from the name itself."""
    if levels.numeric and not own:
        return [int(name) for name in levels.names]
    for name in sorted(candidates, key=lambda name: (name != "code", not _CODE_WORD.search(name))):
        twin = candidates[name]
        is_code = _CODE_WORD.search(name) or is_class_word(name)
        if is_code and twin is not levels and twin.numeric and levels.mirrors(twin):
            return [int(twin.names[index]) for index in twin.indices[first_rows]]
    return [None] * len(levels.names)


def _levels(column: Array, verbatim: bool = False) -> _Levels | None:
    """None if there are too many to be classes."""
    cells = column.tolist() if column.dtype == object else None
    if len(set(column[:5_000].astype(str))) > 4 * MAX_CLASSES:
        return None
    if cells is None:
        distinct, indices = np.unique(column, return_inverse=True)
        texts = [str(value) for value in distinct]
    else:
        positions = {cell: position for position, cell in enumerate(dict.fromkeys(cells))}
        indices = np.fromiter(map(positions.__getitem__, cells), np.intp, len(cells))
        texts = ["" if cell is None else str(cell) for cell in positions]
    texts = [text.strip() if verbatim or not is_missing(text) else "" for text in texts]
    # NumPy and Excel can both write the code 3 as 3.00e+00.
    numbers = [
        WHOLE_NUMBER.fullmatch(repr(float(text)) if _SCIENTIFIC.fullmatch(text) else text) for text in texts
    ]
    if not verbatim and all(number or not text for number, text in zip(numbers, texts, strict=True)):
        texts = [str(int(number[1])) if number else "" for number in numbers]
    names: dict[str, str] = {}
    for text in filter(None, texts):
        names.setdefault(name_key(text), text if verbatim else unicodedata.normalize("NFC", text))
    if len(names) > MAX_CLASSES:
        return None
    position_of = {key: position for position, key in enumerate(names)}
    merged = np.array([position_of.get(name_key(text), UNLABELLED) for text in texts], np.intp)
    return _Levels(list(names.values()), merged[indices])


def _candidates(fields: Mapping[str, Array]) -> dict[str, _Levels]:
    own = _is_own(fields)
    found = {}
    for name, column in fields.items():
        if _NEVER_A_CLASS.fullmatch(name) or column.dtype.kind in "mM" or (own and name == "group"):
            continue
        levels = _levels(column, verbatim=own and name == "class")
        if levels and levels.names and (is_class_word(name) or not _is_measurement(levels)):
            found[name] = levels

    def uncertainty(name: str) -> tuple[bool, ...]:
        levels = found[name]
        is_identifier = name.lower() in ("id", "gml_id")
        return (
            not (own and name == "class"),
            not is_class_word(name),
            not _sorts(levels),
            levels.numeric,
            is_identifier,
        )

    return {name: found[name] for name in sorted(found, key=uncertainty)}


def _is_measurement(levels: _Levels) -> bool:
    return not levels.numeric and all(re.fullmatch(r"[-+\d.,eE]+|-?inf", name) for name in levels.names)


def _sorts(levels: _Levels) -> bool:
    """False of a field that is the same in every row, or different in every row."""
    return 1 < len(levels.names) < int(np.count_nonzero(levels.indices != UNLABELLED))


def _clear_choice(path: Path, fields: Mapping[str, Array], candidates: Mapping[str, _Levels]) -> str:
    if _is_own(fields) or ("class" in fields and not any(map(is_class_word, candidates))):
        return "class"
    if not candidates:
        raise QuadratError(
            "{path} has no field that holds classes. Add one with a name or a whole number for each "
            "class, {limit} classes at most. Its fields are: {fields}.",
            path=path,
            limit=MAX_CLASSES,
            fields=_listed(list(fields)) or "-",
        )
    likely = (
        [name for name in candidates if is_class_word(name)]
        or [name for name, levels in candidates.items() if _sorts(levels)]
        or [name for name, levels in candidates.items() if not levels.numeric]
    )
    # With its class field left empty, a file's one steady field, such as the surveyor's name, is no class.
    headed = next(filter(is_class_word, fields), None)
    if headed and not any(is_class_word(name) or _sorts(levels) for name, levels in candidates.items()):
        return headed
    if likely and all(candidates[likely[0]].mirrors(candidates[name]) for name in likely[1:]):
        return _with_names(likely[0], candidates[likely[0]], candidates)
    raise FieldNeeded(
        "{path} does not show which field holds the class. Choose the class field (--field) from: {fields}.",
        path=path,
        fields=_listed(list(candidates)),
    )


def _with_names(field: str, levels: _Levels, others: Mapping[str, _Levels]) -> str:
    """Where a field of names goes with a field of numbers, the names are what the analyst wants to see."""
    named = (name for name, other in others.items() if not other.numeric and other.mirrors(levels))
    return next(named, field) if levels.numeric else field


def _is_twin_word(name: str) -> bool:
    return is_class_word(name) or _CODE_WORD.search(name) is not None or "name" in name.lower()


def _listed(names: list[str]) -> str:
    return ", ".join(names if len(names) <= 20 else [*names[:17], "…", *names[-2:]])
