"""Tables with one sample a row and its class in one column, as numbers that a classifier can take."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array, FeatureRows
from quadrat.io.delimited import Sheet, is_missing, read_sheet
from quadrat.io.labels.coordinates import PositionColumns, other_fields
from quadrat.io.labels.fields import OWN_FIELDS, UNLABELLED, class_columns, read_classes
from quadrat.io.labels.label_set import LabelClass
from quadrat.io.offline import local_file
from quadrat.legend import name_key
from quadrat.messages import Message, QuadratError

MAX_TEXT_VALUES = 64
"""A text column with more different values than this is taken for remarks or identifiers."""
_IDENTIFIER = re.compile(r"|f?id|(system:)?index|unnamed: 0|(object|sample|point|plot|polygon)[ _]?id", re.I)


class Column(NamedTuple):
    """How one column of the file becomes features."""

    heading: str
    words: tuple[str, ...] = ()
    """For a text column: each of these gets a feature that is 1 where the cell holds it."""
    fill: float = 0
    """For a numeric column: what stands in for a missing value."""


@dataclass(frozen=True)
class SampleTable:
    features: FeatureRows
    """(rows, features), float64 and finite."""
    classes: tuple[LabelClass, ...]
    class_indices: Array
    class_field: str
    columns: tuple[Column, ...]
    notes: tuple[Message, ...] = ()

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(entry.name for entry in self.classes)

    @property
    def column_names(self) -> tuple[str, ...]:
        """One for each feature."""
        return tuple(
            name
            for column in self.columns
            for name in [f"{column.heading}={word}" for word in column.words] or [column.heading]
        )


def read_table(
    path: Path, field: str | None = None, encoding: str | None = None, like: SampleTable | None = None
) -> SampleTable:
    """The class is in `field`, else in a column so named, else in the last. Rows keep their order.

    A test set is read `like` its training set, so that both have the same features.
    """
    return table_of(read_sheet(local_file(path), encoding), field, like)


def table_of(sheet: Sheet, field: str | None = None, like: SampleTable | None = None) -> SampleTable:
    fields = other_fields(sheet) or sheet.columns
    labels = read_classes(sheet.path, fields, field, default=list(fields)[-1])
    not_features = class_columns(fields, labels.field)
    if all(name in fields for name in OWN_FIELDS):
        not_features |= {*OWN_FIELDS, "group"}
    headings = [name for name in fields if name not in not_features and not _IDENTIFIER.fullmatch(name)]
    # Positions are features only in a table that has nothing else, such as a two-dimensional toy set.
    positions = PositionColumns.among(sheet.columns).headings
    if not headings or (positions == {"x", "y"} and "z" in headings):
        headings = [name for name in sheet.columns if name in positions or name in headings]
    columns = _columns_like(sheet, headings, like) if like else [_describe(sheet, name) for name in headings]
    used = tuple(column for column in columns if column)
    if not used:
        raise QuadratError(
            "{path} has no column of values beside its classes. Add the band values or the positions.",
            path=sheet.path,
        )
    labelled = labels.class_indices != UNLABELLED
    blocks, gaps = zip(*(_features(sheet, column) for column in used), strict=True)
    notes = list(labels.notes)
    if unused := [name for name, column in zip(headings, columns, strict=False) if not column]:
        notes.append(Message("These columns are empty or hold free text: {names}.", names=", ".join(unused)))
    if sum(gaps):
        notes.append(Message("Missing values that were given their column's median: {n:,}.", n=sum(gaps)))
    features = np.column_stack(blocks)[labelled]
    return SampleTable(
        features, labels.classes, labels.class_indices[labelled], labels.field, used, tuple(notes)
    )


def _describe(sheet: Sheet, heading: str) -> Column | None:
    if sheet.is_numeric(heading):
        values = sheet.numbers(heading)
        known = values[_usable(values)]
        return Column(heading, fill=float(np.median(known))) if len(known) else None
    cells = sheet.columns[heading]
    words = sorted({name_key(cell) for cell in set(cells) if not is_missing(cell)})
    if len(words) > MAX_TEXT_VALUES or len(words) == len(cells) > 2:
        return None
    # Of two words, one says it all.
    return Column(heading, tuple(words[1:] if len(words) == 2 else words))


def _columns_like(sheet: Sheet, headings: list[str], like: SampleTable) -> list[Column | None]:
    by_key = {name_key(heading): heading for heading in sheet.columns}
    if absent := [column.heading for column in like.columns if name_key(column.heading) not in by_key]:
        if len(absent) == len(like.columns) == len(headings):
            return [
                column._replace(heading=name) for column, name in zip(like.columns, headings, strict=True)
            ]
        raise QuadratError(
            "{path} lacks columns that the first table has: {names}. Give both the same columns.",
            path=sheet.path,
            names=", ".join(absent[:10]),
        )
    return [column._replace(heading=by_key[name_key(column.heading)]) for column in like.columns]


def _features(sheet: Sheet, column: Column) -> tuple[Array, int]:
    """The column's features, and how many gaps in it were filled."""
    if column.words:
        keys = np.array([name_key(cell) for cell in sheet.columns[column.heading]], object)
        return np.column_stack([keys == word for word in column.words]).astype(float), 0
    values = sheet.numbers(column.heading)
    usable = _usable(values)
    return np.where(usable, values, column.fill), int(np.count_nonzero(~usable))


def _usable(values: Array) -> Array:
    usable: Array = np.abs(values) < np.finfo(np.float32).max
    return usable
