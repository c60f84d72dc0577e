"""Several label files as one set of labels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.features.samples import LabelledSamples
from quadrat.io.grid import Grid
from quadrat.io.labels.formats import FileKind, file_kind
from quadrat.io.labels.label_set import LabelClass, LabelOptions, LabelSet, NoLabels
from quadrat.io.labels.labelled_area import read_labelled_area, with_the_rest
from quadrat.io.labels.placing import Marks, settle
from quadrat.labels import Labels
from quadrat.learning.reduction import spread_rows
from quadrat.legend import MAX_CLASSES, MapClass
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.scene.collection import Collection
from quadrat.scene.label_pairing import images_under, pair_labels
from quadrat.scene.label_reading import on_coarser_grid, read_labels, valid_at
from quadrat.scene.resampled_scene import ResampledScene
from quadrat.scene.scene import Scene
from quadrat.workflow.class_matching import adopt_classes

_MOST_LABELS_OF_A_COLLECTION = 5_000_000


def read_label_files(
    paths: Sequence[Path], target: Scene | Grid, options: LabelOptions, progress: Progress = no_progress
) -> list[LabelSet]:
    """One set for all that lie on the target, and one for all spectra. Both list every file's classes."""
    if isinstance(target, Collection):
        return _read_on_collection(paths, target, options, progress)
    if options.labelled_area:
        # The rest is whatever the listed labels leave, so none may be set aside in a scratch folder.
        plain = replace(options, labelled_area=None, scratch=None)
        source = target.source if isinstance(target, ResampledScene) else target
        found = read_label_files(paths, source, plain, part(progress, 0, 0.5))
        found = completed(found, source, options, part(progress, 0.5, 1))
        if isinstance(target, ResampledScene):
            return [on_coarser_grid(paths[0], labels, target) for labels in found]
        return found
    paths = list(dict.fromkeys(paths))
    sets = [
        read_labels(path, target, options, part(progress, done / len(paths), (done + 1) / len(paths)))
        for done, path in enumerate(paths)
    ]
    return (
        sets
        if len(sets) == 1
        else _merged(paths[0], sets, target if isinstance(target, Grid) else target.grid)
    )


def on_collection(
    path: Path,
    collection: Collection,
    readers: Mapping[int, Callable[[Scene, LabelOptions], list[LabelSet]]],
    options: LabelOptions,
    progress: Progress,
) -> list[LabelSet]:
    """As `read_label_files`, from what each image's reader finds on that image. Messages name `path`."""
    sets: list[LabelSet] = []
    notes, most = [], _MOST_LABELS_OF_A_COLLECTION // max(len(readers), 1)
    for done, (number, read) in enumerate(readers.items()):
        progress(done / len(readers))
        member, scene = collection.members[number], collection.image(number)
        try:
            found = read(scene, replace(options, among_images=member.names, scratch=None)) if scene else []
        except NoLabels as error:
            if not sets and done == len(readers) - 1:
                raise
            found = []
            notes.append(Message("“{name}” got no labels. {cause}", name=member.name, cause=error))
        for labels in found:
            if (pixels := labels.pixels) is not None:
                if len(pixels) > most:
                    thinned = Message(
                        "Each image keeps about {count:,} of its labels, evenly spread.", count=most
                    )
                    labels = replace(labels, notes=(*labels.notes, thinned))
                kept = spread_rows(pixels, labels.class_indices, member.grid.width, most)
                labels = replace(labels, pixels=collection.grid.from_image(number, pixels)).subset(kept)
            sets.append(labels)
    if not sets:
        raise QuadratError(
            "{path} holds no labels for the images of the collection. Name each file after its image, give "
            "one for each image in their order, or name the image in a field “image”.",
            path=path,
        )
    has_zero = {any(entry.value == 0 for entry in labels.classes) for labels in sets}
    if options.zero_is_class is None and len(has_zero) > 1:
        # 0 cannot be a class in one mask and the background in the next.
        return on_collection(path, collection, readers, replace(options, zero_is_class=True), progress)
    first, *others = _merged(path, sets, collection.grid)
    distinct = {str(note): note for note in (*first.notes, *notes)}
    return [replace(first, notes=tuple(distinct.values())), *others]


def _read_on_collection(
    paths: Sequence[Path], collection: Collection, options: LabelOptions, progress: Progress
) -> list[LabelSet]:
    pairing, area = pair_labels(paths, collection, options), options.labelled_area
    in_area = images_under(area, collection, LabelOptions(crs=options.crs), []) if area else []
    for path in pairing.unplaced:
        if file_kind(path, options.encoding) is not FileKind.LABELLED_SPECTRA:
            raise QuadratError(
                "{path} lies on none of the images, or does not say on which. Name it after its image, give "
                "one file for each image in their order, or name the image in a field “image”.",
                path=path,
            )
        pairing.files[collection.in_use[0]].append(path)

    def read(number: int, scene: Scene, options: LabelOptions) -> list[LabelSet]:
        files, nothing = list(dict.fromkeys(pairing.files[number])), np.empty(0, np.int64)
        options = replace(options, labelled_area=area if number in in_area else None)
        if not files:
            return completed([LabelSet((), nothing, nothing, nothing)], scene, options, no_progress)
        found = read_label_files(files, scene, options)
        # What lies on another image is not lost, and the pairing has counted what lies on none.
        return [replace(each, outside=0) for each in found] if pairing.shared & {*files} else found

    readers = {number: partial(read, number) for number in (*sorted(pairing.files), *in_area)}
    first, *others = on_collection(paths[0], collection, readers, options, progress)
    return [replace(first, notes=(*first.notes, *pairing.notes)), *others]


def _merged(path: Path, sets: Sequence[LabelSet], grid: Grid) -> list[LabelSet]:
    known: list[MapClass] = []
    entries: dict[int, LabelClass] = {}
    codes = []
    for labels in sets:
        known, own = adopt_classes(known, labels.classes)
        codes.append(own)
        for code, entry in zip(own.tolist(), labels.classes, strict=True):
            if code not in entries or entries[code].name == str(entries[code].value):
                entries[code] = entry
    positions = np.zeros(MAX_CLASSES + 1, np.intp)
    positions[list(entries)] = range(len(entries))
    shared = [
        replace(
            labels,
            classes=tuple(entries.values()),
            class_indices=positions[own[labels.class_indices]],
            planes=tuple(plane.reindexed(positions[own]) for plane in labels.planes),
        )
        for labels, own in zip(sets, codes, strict=True)
    ]
    kinds = (
        [labels for labels in shared if (labels.pixels is None) == is_spectra] for is_spectra in (False, True)
    )
    return [_joined(path, kind, grid) for kind in kinds if kind]


def completed(
    sets: list[LabelSet], target: Scene | Grid, options: LabelOptions, progress: Progress
) -> list[LabelSet]:
    """What `read_label_files` gave, with "Something else" in the rest of any labelled area."""
    if (path := options.labelled_area) is None:
        return sets
    if sets[0].pixels is None:
        raise QuadratError(
            "The labels have no positions on the image, so the labelled area in {path} cannot be used.",
            path=path,
        )
    grid = target if isinstance(target, Grid) else target.grid
    marks = with_the_rest(sets[0], read_labelled_area(path, grid, options.crs), grid)
    placed = settle(
        path, marks, grid, None if isinstance(target, Grid) else partial(valid_at, target, progress)
    )
    # Nodata in the area is no label that was left out.
    placed = replace(placed, on_nodata=sets[0].on_nodata)
    return [placed, *(replace(spectra, classes=placed.classes) for spectra in sets[1:])]


def as_labels(sets: Sequence[LabelSet], class_codes: Array) -> tuple[Labels, LabelledSamples | None]:
    """What `read_label_files` gave, with the code of each class: those on the scene, and the spectra."""
    placed, transferred = Labels(), None
    for found in sets:
        codes = class_codes[found.class_indices]
        if found.pixels is not None:
            placed = Labels.of(found.pixels, codes, found.groups)
        elif found.spectra is not None:
            transferred = LabelledSamples.transferred(found.spectra, codes, found.groups)
    return placed, transferred


def _joined(path: Path, sets: Sequence[LabelSet], grid: Grid) -> LabelSet:
    is_placed = sets[0].pixels is not None
    marks = Marks(
        sets[0].classes,
        np.concatenate([labels.class_indices for labels in sets]),
        np.concatenate([labels.pixels for labels in sets if labels.pixels is not None])
        if is_placed
        else None,
        np.concatenate([labels.groups * len(sets) + number for number, labels in enumerate(sets)]),
        None
        if is_placed
        else np.concatenate([labels.spectra for labels in sets if labels.spectra is not None]),
        outside=sum(labels.outside for labels in sets),
        on_nodata=sum(labels.on_nodata for labels in sets),
        in_conflict=sum(labels.in_conflict for labels in sets),
        unanswered=sum(labels.unanswered for labels in sets),
        planes=tuple(plane for labels in sets for plane in labels.planes),
    )
    notes = tuple(note for labels in sets for note in labels.notes)
    return replace(settle(path, marks, grid), notes=notes)
