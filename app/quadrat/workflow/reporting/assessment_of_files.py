"""Scoring any class map against any reference file."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.accuracy.kinds import AccuracyKind
from quadrat.accuracy.strata import Frame, Stratum
from quadrat.arrays import Array
from quadrat.io.areas import PixelAreas
from quadrat.io.backgrounds import AsLabels, is_no_class
from quadrat.io.class_map import ClassMap
from quadrat.io.grid import Grid
from quadrat.io.labels.label_set import LabelClass, LabelOptions, LabelSet
from quadrat.labels import Labels
from quadrat.legend import MAX_CLASSES, NO_CLASS, MapClass, name_key, with_left_out_joined
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.scene.label_reading import class_fields
from quadrat.workflow.class_matching import adopt_classes, match_classes
from quadrat.workflow.label_files import read_label_files
from quadrat.workflow.reporting.assessment import (
    Accuracy,
    Compared,
    Sampling,
    design_based_accuracy,
    frame_of,
)
from quadrat.workflow.reporting.shared_fields import share_in_trained_fields
from quadrat.workflow.reporting.stratifying import frame_of_strata
from quadrat.workflow.reporting.validation_file import means_cant_tell, strata_named_in

_MOST_NAMES = 20


@dataclass(frozen=True)
class AssessmentRequest:
    map_path: Path
    references: Sequence[Path]
    options: LabelOptions = field(default_factory=LabelOptions)
    exclude: Sequence[Path] = ()
    """Training labels, whose pixels are not scored."""
    stratified: bool = False
    """The reference is a random sample within each of the map's classes."""
    pairs: Sequence[str] = ()
    """Each is `reference class=map class`, by name or value; nothing after the sign means no counterpart."""
    unclassified: Sequence[str] = ()
    """Classes of the map that stand for no class."""
    strata: Path | None = None
    """The raster of the strata that the reference was drawn from, where those are not the map's classes."""

    @property
    def reference(self) -> Path:
        """The one to name in a message."""
        return self.references[0]

    @property
    def files(self) -> tuple[Path, ...]:
        return self.map_path, *self.references, *self.exclude, *filter(None, [self.strata])


@dataclass(frozen=True)
class Assessment:
    accuracy: Accuracy
    classes: list[MapClass]
    """The map's, then those that only the reference has."""
    pairing: dict[str, str | None]
    """The map's class for each class of the reference."""
    excluded: int
    unanswered: int
    mapped: Frame
    """What the map shows of each class."""
    unclassified: int
    """Reference pixels that the map gives no class."""

    @property
    def overall_accuracy(self) -> float:
        return self.accuracy.figures.overall_accuracy

    @property
    def kappa(self) -> float:
        return self.accuracy.figures.kappa

    @property
    def matrix(self) -> Array:
        """Counts. Rows are the map and columns the reference, both in the order of `class_names`."""
        return self.accuracy.matrix.counts

    @property
    def class_names(self) -> list[str]:
        return [entry.name for entry in self.accuracy.matrix.classes_among(self.classes)]


def assess_map(request: AssessmentRequest, progress: Progress = no_progress) -> Assessment:
    class_map = ClassMap(request.map_path, part(progress, 0, 0.3), request.options.zero_is_class)
    grid, options = class_map.grid, replace(request.options, background=AsLabels(class_map.zero_share))
    labels = _on_grid(request.references, grid, options, part(progress, 0.3, 0.6))
    if any(entry.value == 0 and not is_no_class(entry.name) for entry in labels.classes):
        class_map.read_zero_as(True)
    map_classes = _real_classes(class_map, request)
    notes, unanswered = [*labels.summary()[1:], *class_map.notes], labels.unanswered
    training = [_training_labels(path, request, grid) for path in request.exclude]
    labels, excluded = _without_training(labels, training, request, grid)
    if request.exclude:
        notes.append(Message("Training pixels left out of the reference: {count:,}.", count=excluded))
    if labels.step > 1:
        notes.append(Message("One pixel in every {step} rows and columns was scored.", step=labels.step))
    assert labels.pixels is not None

    blank = {"-1"} - {str(entry.value) for entry in map_classes}
    known = [
        not (means_cant_tell(each.name) or is_no_class(each.name) or each.name in blank)
        for each in labels.classes
    ]
    incoming = [entry for entry, is_known in zip(labels.classes, known, strict=True) if is_known]
    paired = _pair(map_classes, incoming, request)
    codes = np.zeros(len(labels.classes), np.uint8)
    classes, codes[known] = adopt_classes(map_classes, incoming, paired)
    names = {entry.code: entry.name for entry in map_classes}
    pairing = {entry.name: names.get(code or 0) for entry, code in zip(incoming, paired, strict=True)}
    reference = codes[labels.class_indices]
    mapped = class_map.values_at(labels.pixels)
    mapped[~np.isin(mapped, list(names))] = NO_CLASS
    # A class that the map lacks, and that lies on its nodata, is one that the map leaves out.
    left_out = {
        entry.code
        for entry in classes[len(map_classes) :]
        if 2 * np.count_nonzero(mapped[reference == entry.code]) < np.count_nonzero(reference == entry.code)
    }
    notes += _pairing_notes(
        {
            entry.name: pairing[entry.name]
            for entry, code in zip(incoming, codes[known], strict=True)
            if code not in left_out
        }
    )
    if left_out:
        classes, joining = with_left_out_joined(
            replace(entry, left_out=entry.code in left_out) for entry in classes
        )
        reference, mapped[mapped == NO_CLASS] = joining[reference], min(left_out)
        notes.append(Message("The map's nodata was scored as the classes that the map leaves out."))
    matrix = ConfusionMatrix.of(mapped, reference, (code for code in names if class_map.counts[code]))
    if not matrix.total:
        raise QuadratError(
            "{map} gives no class to any labelled pixel of {reference}. Check that they cover "
            "the same ground.",
            map=request.map_path,
            reference=request.reference,
        )
    # The training labels' classes may be numbered otherwise, so only their places are compared.
    answered = Labels.of(labels.pixels, reference != NO_CLASS, labels.groups).named
    shared = share_in_trained_fields(answered, Labels.of(_pixels_of(training), 1), grid.width)
    accuracy = Accuracy(AccuracyKind.REFERENCE, matrix, shared_fields=shared)
    frame = _class_frame(class_map, names, min(left_out, default=NO_CLASS), part(progress, 0.7, 0.8))
    if request.stratified or request.strata:
        sampling, drawn_from = Sampling(frame, 0), mapped
        if strata_path := _strata_path(request, grid):
            strata, assessed = (
                ClassMap(strata_path),
                np.full(MAX_CLASSES + 1, min(left_out, default=NO_CLASS)),
            )
            assessed[list(names)] = list(names)
            sampling = Sampling(
                frame_of_strata(strata, class_map, assessed, part(progress, 0.8, 1)), 0, mapped=frame
            )
            drawn_from = strata.values_at(labels.pixels)
        compared = Compared(labels.pixels, drawn_from, mapped, reference, PixelAreas(grid).at(labels.pixels))
        accuracy = _stratified(sampling, compared, (entry.code for entry in classes))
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
    return Assessment(
        replace(accuracy, notes=(*accuracy.notes, *notes)),
        classes,
        pairing,
        excluded,
        unanswered + int(np.count_nonzero(reference == NO_CLASS)),
        frame,
        matrix.unclassified,
    )


def _strata_path(request: AssessmentRequest, grid: Grid) -> Path | None:
    """A sample that names its strata would be weighted wrongly without them."""
    name = None if request.strata else strata_named_in(request.reference, grid)
    if name is None:
        return request.strata
    for beside in (request.reference, request.map_path):
        if beside.with_name(name).is_file():
            return beside.with_name(name)
    raise QuadratError(
        "{path} was drawn from the strata in {name}, which is not beside it. Give that file with --strata.",
        path=request.reference,
        name=name,
    )


def _class_frame(class_map: ClassMap, codes: Collection[int], left_out: int, progress: Progress) -> Frame:
    """With `left_out` as the class of all the rest of the grid, if it is one."""
    frame, grid = frame_of(class_map, progress), class_map.grid
    strata = {code: frame.strata[code] for code in frame.strata if code in codes}
    if left_out:
        ground = PixelAreas(grid)
        whole = sum(
            ground.totals(tile, np.zeros(tile[2:], np.uint8), 1)[0] for tile in grid.window.tiles(1024, 1024)
        )
        pixels, area = np.sum([own[:2] for own in strata.values()], axis=0)
        strata[left_out] = Stratum(grid.window.size - int(pixels), float(whole - area), left_out)
    return replace(frame, strata=strata)


def _stratified(sampling: Sampling, compared: Compared, codes: Iterable[int]) -> Accuracy:
    inside = compared.drawn_from != NO_CLASS
    outside = int(np.count_nonzero(~inside & (compared.reference != NO_CLASS)))
    compared = Compared(*(column[inside] for column in compared))
    if not compared.mapped[compared.reference != NO_CLASS].any():
        raise QuadratError(
            "No answered point of the sample lies in a stratum. Check that these are its strata."
        )
    cant_tell = int(np.count_nonzero(compared.reference == NO_CLASS))
    accuracy = design_based_accuracy(
        replace(sampling, size=len(compared.pixels), cant_tell=cant_tell), compared, codes
    )
    note = Message(
        "Reference pixels outside every stratum, which are in no figure: {count:,}.", count=outside
    )
    return replace(accuracy, notes=(*accuracy.notes, *[note] * bool(outside)))


def _real_classes(class_map: ClassMap, request: AssessmentRequest) -> list[MapClass]:
    dropped = set()
    for text in request.unclassified:
        position = _find(class_map.classes, text)
        if position is None and not (is_no_class(text, 0) or text in map(str, class_map.set_aside)):
            raise QuadratError(
                "{path} has no class “{name}”. Its classes are: {names}.",
                path=class_map.path,
                name=text,
                names=_listed([entry.name for entry in class_map.classes]),
            )
        dropped.add(position)
    classes: list[MapClass] = [
        entry for position, entry in enumerate(class_map.classes) if position not in dropped
    ]
    if not any(class_map.counts[entry.code] for entry in classes):
        raise QuadratError("{path} has no classified pixel. Check that it is the map.", path=class_map.path)
    return classes


def _on_grid(
    paths: Sequence[Path], grid: Grid, options: LabelOptions, progress: Progress = no_progress
) -> LabelSet:
    sets = read_label_files(paths, grid, options, progress)
    if sets[-1].pixels is None:
        raise QuadratError(
            "{path} gives no positions, so it cannot be laid on a map. Use labels with coordinates.",
            path=", ".join(map(str, paths)),
        )
    return sets[0]


def _training_labels(path: Path, request: AssessmentRequest, grid: Grid) -> LabelSet:
    # Positions are what matters here, so any class field will do.
    options = LabelOptions(encoding=request.options.encoding, background=AsLabels(assumed=False))
    fields = class_fields(path, options)
    chosen = request.options.field if request.options.field in fields else next(iter(fields), None)
    return _on_grid([path], grid, replace(options, field=chosen))


def _pixels_of(sets: Sequence[LabelSet]) -> Array:
    return np.concatenate([np.empty(0, np.int64), *(each.pixels for each in sets if each.pixels is not None)])


def _without_training(
    labels: LabelSet, training: Sequence[LabelSet], request: AssessmentRequest, grid: Grid
) -> tuple[LabelSet, int]:
    assert labels.pixels is not None
    trained, step = (
        np.isin(labels.pixels, _pixels_of(training)),
        max(each.step for each in (labels, *training)),
    )
    # A huge file is read on a lattice. Only there is it complete, and even-handed among its classes.
    rows, columns = np.divmod(labels.pixels, grid.width)
    on_lattice = (rows % step == 0) & (columns % step == 0)
    if not (on_lattice & ~trained).any():
        raise QuadratError(
            "Every pixel of {path} is also a training pixel, so nothing is left to score. "
            "Use a reference that was not trained on.",
            path=request.reference,
        )
    return replace(labels, step=step).subset(on_lattice & ~trained), int(
        np.count_nonzero(on_lattice & trained)
    )


def _pair(
    map_classes: Sequence[MapClass], incoming: Sequence[LabelClass], request: AssessmentRequest
) -> list[int | None]:
    given = dict(_read_pair(text, map_classes, incoming) for text in request.pairs)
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
            reference=request.reference,
            map=request.map_path,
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
