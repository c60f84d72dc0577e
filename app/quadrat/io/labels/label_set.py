"""Labels as a file gave them, placed on an image's grid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np

from quadrat.arrays import Array, PixelIndices
from quadrat.io.backgrounds import AsLabels
from quadrat.io.labels.label_plane import LabelPlane
from quadrat.legend import MAX_CLASSES, name_key
from quadrat.messages import Message, QuadratError

_AS_TRAINING_LABELS = AsLabels()


@dataclass(frozen=True)
class LabelOptions:
    """What the analyst may say where a file leaves doubt."""

    field: str | None = None
    encoding: str | None = None
    zero_is_class: bool | None = None
    """For a label raster; None goes by what the file declares."""
    crs: str | None = None
    """Of the file's coordinates, in any form that PROJ reads."""
    layer: str | None = None
    variable: str | None = None
    trust_positions: bool = False
    """Accept ROIs whose band values are not the image's, as on another date of the same scene."""
    legend: Path | None = None
    """A class scheme that names and colours the file's classes."""
    background: AsLabels = _AS_TRAINING_LABELS
    """What else is known about a label raster's 0."""
    label_date: str | None = None
    """The date that samples with periods are to hold for, or "any". By default it is the image's."""
    image_dates: tuple[date, ...] = ()
    image_names: tuple[str, ...] = ()
    """The reader fills in these two from the image, to choose among a file's samples or pictures."""
    among_images: tuple[str, ...] = ()
    """The names of the image, if it is one of a collection: a field “image” then chooses its rows."""
    scratch: Path | None = None
    """A folder in which labels past the limit are kept whole, as `planes`. Without it they are thinned."""
    one_class: str | None = None
    """Every shape of a vector file is of the class with this name, whatever its fields hold."""
    labelled_area: Path | None = None
    """Polygons within which whatever has no label is "Something else". `read_label_files` applies it."""

    @property
    def files(self) -> list[Path]:
        """Those that the options name, which no output may replace."""
        return [path for path in (self.legend, self.labelled_area) if path]


class FieldNeeded(QuadratError):
    """The file does not show which field holds the class: offer `class_fields`."""


class NoLabels(QuadratError):
    """The file was read, and none of its labels can be used on the image."""


class PictureNeeded(QuadratError):
    """The file labels several pictures, and none is plainly the image: offer its `choices` as `layer`."""


class SpectraDiffer(QuadratError):
    """An ROI file's band values are not the image's: offer `trust_positions`."""


@dataclass(frozen=True)
class LabelClass:
    name: str
    colour: str | None = None
    value: int | None = None
    """The number that stood for the class in the file, if one did."""


@dataclass(frozen=True)
class LabelSet:
    classes: tuple[LabelClass, ...]
    class_indices: Array
    """For each label, its position in `classes`."""
    groups: Array
    """For each label, its polygon, point or connected patch, numbered from 0."""
    pixels: PixelIndices | None
    """Distinct flat indices of valid pixels; None if the file holds spectra and no positions."""
    spectra: Array | None = None
    """(labels, bands), if the file holds them."""
    outside: int = 0
    on_nodata: int = 0
    in_conflict: int = 0
    unanswered: int = 0
    """These four count what was dropped."""
    notes: tuple[Message, ...] = ()
    planes: tuple[LabelPlane, ...] = ()
    """Further labels, if `LabelOptions.scratch` was given and they were too many to list."""

    @property
    def counts(self) -> dict[str, int]:
        totals = np.bincount(self.class_indices, minlength=len(self.classes))
        for plane in self.planes:
            np.add.at(totals, plane.class_indices, plane.totals)
        return {entry.name: int(total) for entry, total in zip(self.classes, totals, strict=True)}

    def subset(self, chosen: Array) -> "LabelSet":
        """The labels that `chosen` picks, as a mask or as positions. The classes stay as they are."""
        return replace(
            self,
            class_indices=self.class_indices[chosen],
            groups=self.groups[chosen],
            pixels=None if self.pixels is None else self.pixels[chosen],
            spectra=None if self.spectra is None else self.spectra[chosen],
        )

    def summary(self) -> list[Message]:
        """What was read and what was dropped; `counts` has the figure for each class."""
        lines = [
            Message(
                "Labels read: {labels:,}. Classes: {classes}.",
                labels=len(self.class_indices),
                classes=len(self.classes),
            )
        ]
        if self.outside:
            lines.append(Message("Left out because they lie outside the image: {n:,}.", n=self.outside))
        if self.on_nodata:
            lines.append(Message("Left out because they lie on nodata or a mask: {n:,}.", n=self.on_nodata))
        if self.in_conflict:
            lines.append(
                Message("Left out because two classes claim the same pixel: {n:,}.", n=self.in_conflict)
            )
        if empty := [name for name, count in self.counts.items() if not count]:
            lines.append(Message("These classes got no label: {names}.", names=", ".join(empty)))
        return [*lines, *self.notes]


def distinct_classes(path: Path, entries: Iterable[LabelClass]) -> tuple[tuple[LabelClass, ...], Array]:
    """Entries of one name become one class. Also gives each entry's position among the classes."""
    positions: dict[str, int] = {}
    classes: list[LabelClass] = []
    indices = []
    for entry in entries:
        if name_key(entry.name) not in positions:
            positions[name_key(entry.name)] = len(classes)
            classes.append(entry)
        indices.append(positions[name_key(entry.name)])
    if len(classes) > MAX_CLASSES:
        raise QuadratError(
            "{path} holds {count:,} classes, and the limit is {limit}. "
            "Give regions of one class the same name, or choose another class field.",
            path=path,
            count=len(classes),
            limit=MAX_CLASSES,
        )
    return tuple(classes), np.array(indices, np.intp)


def under_legend(
    path: Path, classes: Iterable[LabelClass], legend: Sequence[LabelClass]
) -> tuple[tuple[LabelClass, ...], Array]:
    """As `distinct_classes`, once numbered classes have the legend's names, and all have its colours."""
    by_value = {entry.value: entry for entry in legend if entry.value is not None}
    by_name = {name_key(entry.name): entry for entry in legend}

    def described(entry: LabelClass) -> LabelClass:
        if entry.value is not None and entry.name == str(entry.value):
            listed = by_value.get(entry.value, entry)
            return LabelClass(listed.name, listed.colour or entry.colour, entry.value)
        listed = by_name.get(name_key(entry.name), entry)
        value = listed.value if entry.value is None else entry.value
        return LabelClass(entry.name, listed.colour or entry.colour, value)

    return distinct_classes(path, map(described, classes))
