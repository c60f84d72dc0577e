"""Several label files as one set of labels."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.features.samples import LabelledSamples
from quadrat.io.grid import Grid
from quadrat.io.labels.label_set import LabelClass, LabelOptions, LabelSet
from quadrat.io.labels.placing import Marks, settle
from quadrat.labels import Labels
from quadrat.legend import MAX_CLASSES, MapClass
from quadrat.progress import Progress, no_progress, part
from quadrat.scene.label_reading import read_labels
from quadrat.scene.scene import Scene
from quadrat.workflow.class_matching import adopt_classes


def read_label_files(
    paths: Sequence[Path], target: Scene | Grid, options: LabelOptions, progress: Progress = no_progress
) -> list[LabelSet]:
    """One set for all that lie on the target, and one for all spectra. Both list every file's classes."""
    paths = list(dict.fromkeys(paths))
    sets = [
        read_labels(path, target, options, part(progress, done / len(paths), (done + 1) / len(paths)))
        for done, path in enumerate(paths)
    ]
    if len(sets) == 1:
        return sets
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
    grid = target if isinstance(target, Grid) else target.grid
    return [_joined(paths[0], kind, grid) for kind in kinds if kind]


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
