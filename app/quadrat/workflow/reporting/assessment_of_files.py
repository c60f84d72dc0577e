"""Scoring any class map against any reference file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.accuracy.kinds import AccuracyKind
from quadrat.arrays import Array
from quadrat.io.areas import PixelAreas
from quadrat.io.class_map import ClassMap
from quadrat.io.grid import Grid
from quadrat.io.labels.label_set import LabelClass, LabelOptions, LabelSet
from quadrat.io.labels.reading import class_fields, read_labels
from quadrat.legend import NO_CLASS, MapClass, name_key
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.workflow.class_matching import adopt_classes, match_classes
from quadrat.workflow.reporting.assessment import Accuracy, Frame, Sampling, design_based_accuracy
from quadrat.workflow.reporting.validation_file import means_cant_tell

_NOT_A_CLASS = re.compile(r"unclassified|unlabell?ed|no[ _-]?data|masked( pixels)?|未分类")
_MOST_NAMES = 20


@dataclass(frozen=True)
class Comparison:
    map_path: Path
    reference: Path
    options: LabelOptions = field(default_factory=LabelOptions)
    exclude: Sequence[Path] = ()
    """Training labels, whose pixels are not scored."""
    stratified: bool = False
    """The reference is a random sample within each of the map's classes."""
    pairs: Sequence[str] = ()
    """Each is `reference class=map class`, by name or value; nothing after the sign means no counterpart."""
    unclassified: Sequence[str] = ()
    """Classes of the map that stand for no class."""

    @property
    def files(self) -> tuple[Path, ...]:
        return self.map_path, self.reference, *self.exclude


@dataclass(frozen=True)
class Assessment:
    accuracy: Accuracy
    classes: list[MapClass]
    """The map's, then those that only the reference has."""
    pairing: dict[str, str | None]
    """The map's class for each class of the reference."""
    excluded: int


def assess_map(comparison: Comparison, progress: Progress = no_progress) -> Assessment:
    class_map = ClassMap(comparison.map_path, part(progress, 0, 0.3))
    map_classes = _real_classes(class_map, comparison)
    labels = _on_grid(comparison.reference, class_map.grid, comparison.options, part(progress, 0.3, 0.6))
    notes = labels.summary()[1:]
    labels, excluded = _without_training(labels, comparison, class_map.grid)
    if comparison.exclude:
        notes.append(Message("Training pixels left out of the reference: {count:,}.", count=excluded))
    if labels.step > 1:
        notes.append(Message("One pixel in every {step} rows and columns was scored.", step=labels.step))
    assert labels.pixels is not None

    known = [not (means_cant_tell(entry.name) or _is_no_class(entry.name)) for entry in labels.classes]
    incoming = [entry for entry, is_known in zip(labels.classes, known, strict=True) if is_known]
    paired = _pair(map_classes, incoming, comparison)
    codes = np.zeros(len(labels.classes), np.uint8)
    classes, codes[known] = adopt_classes(map_classes, incoming, paired)
    names = {entry.code: entry.name for entry in map_classes}
    pairing = {entry.name: names.get(code or 0) for entry, code in zip(incoming, paired, strict=True)}
    notes += _pairing_notes(pairing)

    reference = codes[labels.class_indices]
    mapped = class_map.values_at(labels.pixels)
    mapped[~np.isin(mapped, list(names))] = NO_CLASS
    matrix = ConfusionMatrix.of(mapped, reference, (code for code in names if class_map.counts[code]))
    if not matrix.total:
        raise QuadratError(
            "{map} gives no class to any labelled pixel of {reference}. Check that they cover "
            "the same ground.",
            map=comparison.map_path,
            reference=comparison.reference,
        )
    accuracy = Accuracy(AccuracyKind.REFERENCE, matrix)
    if comparison.stratified:
        frame = Frame.of(class_map, part(progress, 0.7, 1))
        frame = replace(frame, strata={code: frame.strata[code] for code in frame.strata if code in names})
        accuracy = replace(
            _stratified(frame, class_map.grid, labels.pixels, mapped, reference), matrix=matrix
        )
        if 2 * len(np.unique(labels.groups)) < len(labels.groups):
            notes.append(
                Message(
                    "Most reference pixels lie together in polygons or patches. The estimates hold only if "
                    "each pixel was drawn at random on its own."
                )
            )
    elif not reference.all():
        notes.append(
            Message(
                "Left out because the reference gives them no class: {count:,}.",
                count=np.count_nonzero(reference == 0),
            )
        )
    return Assessment(replace(accuracy, notes=(*accuracy.notes, *notes)), classes, pairing, excluded)


def _stratified(frame: Frame, grid: Grid, pixels: Array, mapped: Array, reference: Array) -> Accuracy:
    in_frame = mapped != NO_CLASS
    named = in_frame & (reference != NO_CLASS)
    sampling = Sampling(frame, int(in_frame.sum()), int((in_frame & ~named).sum()))
    areas = PixelAreas(grid).at(pixels[named])
    return design_based_accuracy(sampling, mapped[named], mapped[named], reference[named], areas)


def _is_no_class(name: str) -> bool:
    return _NOT_A_CLASS.fullmatch(name_key(name)) is not None


def _real_classes(class_map: ClassMap, comparison: Comparison) -> list[MapClass]:
    dropped = set()
    for text in comparison.unclassified:
        if (position := _find(class_map.classes, text)) is None:
            raise QuadratError(
                "{path} has no class “{name}”. Its classes are: {names}.",
                path=class_map.path,
                name=text,
                names=_listed([entry.name for entry in class_map.classes]),
            )
        dropped.add(position)
    classes: list[MapClass] = [
        entry
        for position, entry in enumerate(class_map.classes)
        if position not in dropped and not _is_no_class(entry.name)
    ]
    if not any(class_map.counts[entry.code] for entry in classes):
        raise QuadratError("{path} has no classified pixel. Check that it is the map.", path=class_map.path)
    return classes


def _on_grid(path: Path, grid: Grid, options: LabelOptions, progress: Progress = no_progress) -> LabelSet:
    labels = read_labels(path, grid, options, progress)
    if labels.pixels is None:
        raise QuadratError(
            "{path} gives no positions, so it cannot be laid on a map. Use labels with coordinates.",
            path=path,
        )
    return labels


def _without_training(labels: LabelSet, comparison: Comparison, grid: Grid) -> tuple[LabelSet, int]:
    assert labels.pixels is not None
    trained, step = np.zeros(len(labels.pixels), bool), labels.step
    for path in comparison.exclude:
        # Only positions matter here, so any class field will do.
        options = LabelOptions(encoding=comparison.options.encoding)
        fields = class_fields(path, options)
        chosen = comparison.options.field if comparison.options.field in fields else next(iter(fields), None)
        training = _on_grid(path, grid, replace(options, field=chosen))
        assert training.pixels is not None
        trained |= np.isin(labels.pixels, training.pixels)
        step = max(step, training.step)
    # A huge file is read on a lattice. Only there is it complete, and even-handed among its classes.
    rows, columns = np.divmod(labels.pixels, grid.width)
    on_lattice = (rows % step == 0) & (columns % step == 0)
    if not (on_lattice & ~trained).any():
        raise QuadratError(
            "Every pixel of {path} is also a training pixel, so nothing is left to score. "
            "Use a reference that was not trained on.",
            path=comparison.reference,
        )
    return replace(labels, step=step).subset(on_lattice & ~trained), int(
        np.count_nonzero(on_lattice & trained)
    )


def _pair(
    map_classes: Sequence[MapClass], incoming: Sequence[LabelClass], comparison: Comparison
) -> list[int | None]:
    given = dict(_read_pair(text, map_classes, incoming) for text in comparison.pairs)
    rest = [entry for position, entry in enumerate(incoming) if position not in given]
    rest_names = {name_key(entry.name) for entry in rest}
    free = [
        entry
        for entry in map_classes
        if entry.code not in given.values() or name_key(entry.name) in rest_names
    ]
    matched = iter(match_classes(free, rest))
    paired = [given[position] if position in given else next(matched) for position in range(len(incoming))]
    if incoming and not any(paired):
        raise QuadratError(
            "No class of {reference} has the name or the value of a class of {map}. Pair them with "
            "--pair REFERENCE=MAP, or choose another --field. The reference has: {theirs}. The "
            "map has: {ours}.",
            reference=comparison.reference,
            map=comparison.map_path,
            theirs=_listed([entry.name for entry in incoming]),
            ours=_listed([entry.name for entry in map_classes]),
        )
    return paired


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
    values = [str(getattr(entry, "value", None)) for entry in classes]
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
