"""An accuracy of any of the three kinds, with what its reader must know."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.accuracy.design import Design
from quadrat.accuracy.estimators import Estimates, Stratum, stratified_estimates
from quadrat.accuracy.kinds import AccuracyKind
from quadrat.accuracy.sample import Frame
from quadrat.arrays import Array
from quadrat.io.areas import PixelAreas
from quadrat.io.class_map import ClassMap
from quadrat.io.outputs import spreadsheet_text, staged
from quadrat.legend import MAX_CLASSES, MapClass
from quadrat.messages import Message
from quadrat.progress import Progress, no_progress

_FEW_ANSWERS = 10


@dataclass(frozen=True)
class Sampling:
    """How a design-based estimate came about."""

    frame: Frame
    size: int
    cant_tell: int = 0
    design: Design | None = None
    """None if the sample was drawn elsewhere."""
    map_changed: bool = False
    extent_changed: bool = False
    """The map may now cover ground that had no chance of being sampled."""


@dataclass(frozen=True)
class Accuracy:
    kind: AccuracyKind
    matrix: ConfusionMatrix
    """Plain counts of pixels."""
    estimates: Estimates | None = None
    notes: tuple[Message, ...] = ()
    sampling: Sampling | None = None
    """This and `estimates` go with the design-based kind."""
    weighted: ConfusionMatrix | None = None
    """Where the pixels of a region count for less than single ones."""

    @property
    def title(self) -> Message:
        if self.sampling and self.sampling.extent_changed:
            return Message("Estimate for the sampled area only, not for the whole map")
        if (
            self.sampling
            and self.matrix.total + self.matrix.unclassified + self.sampling.cant_tell < self.sampling.size
        ):
            return Message("Estimate from an unfinished probability sample")
        return self.kind.title

    @property
    def explanation(self) -> Message:
        if self.sampling and self.sampling.extent_changed:
            return Message(
                "The ground that the map covers has changed since the sample was drawn. Accuracies and areas "
                "hold only where the sampled map had a class. Draw a new sample for the whole map."
            )
        return self.kind.explanation

    @property
    def figures(self) -> ConfusionMatrix:
        """The matrix to read accuracies from: counts misstate a stratified sample, so there it is areas."""
        return (self.weighted or self.matrix) if self.estimates is None else self.estimates.area_matrix

    @property
    def remarks(self) -> tuple[Message, ...]:
        """All that must be said beside the figures."""
        if not self.matrix.unclassified:
            return self.notes
        unclassified = Message(
            "Reference pixels that the map gives no class, which are in no figure: {count:,}.",
            count=self.matrix.unclassified,
        )
        return (unclassified, *self.notes)


def frame_of(class_map: ClassMap, progress: Progress = no_progress) -> Frame:
    ground = PixelAreas(class_map.grid)
    areas = np.zeros(MAX_CLASSES + 1)
    if ground.uniform is not None:
        areas[list(class_map.counts)] = np.array(list(class_map.counts.values())) * ground.uniform
    else:
        for window, codes, _ in class_map.tiles():
            progress(window.row / class_map.grid.height)
            areas += ground.totals(window, codes, len(areas))
    strata = {code: Stratum(size, float(areas[code])) for code, size in class_map.counts.items() if size}
    return Frame(strata, ground.in_hectares)


def design_based_accuracy(
    sampling: Sampling, drawn_from: Array, mapped: Array, reference: Array, pixel_areas: Array
) -> Accuracy:
    """Each array has an entry for each pixel that was given a class."""
    strata = sampling.frame.strata
    codes = () if sampling.map_changed else strata
    matrix = ConfusionMatrix.of(mapped, reference, codes)
    estimates = stratified_estimates(strata, drawn_from, mapped, reference, pixel_areas, codes)
    notes = _sampling_notes(sampling, estimates, drawn_from)
    return Accuracy(AccuracyKind.DESIGN_BASED, matrix, estimates, tuple(notes), sampling)


def write_matrix_csv(
    path: Path, matrix: ConfusionMatrix, classes: Sequence[MapClass], inputs: Iterable[Path] = ()
) -> None:
    """The counts, with both axes named in the corner."""
    names = [spreadsheet_text(entry.name) for entry in matrix.classes_among(classes)]
    # Excel needs the byte order mark to see that the file is UTF-8.
    with staged(path, inputs=inputs) as [draft], draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Map (rows) / Reference (columns)", *names])
        writer.writerows([name, *row] for name, row in zip(names, matrix.counts.tolist(), strict=True))


def _sampling_notes(sampling: Sampling, estimates: Estimates, drawn_from: Array) -> Iterable[Message]:
    if sampling.map_changed:
        yield Message(
            "The map changed after the sample was seen. The estimates are for the new map, through the "
            "strata of the map that was sampled and over that map's area (Stehman 2014)."
        )
    if waiting := sampling.size - sampling.cant_tell - len(drawn_from):
        yield Message(
            "Sample pixels with no answer yet: {count:,} of {size:,}.", count=waiting, size=sampling.size
        )
    if sampling.cant_tell:
        yield Message(
            "Sample pixels answered “can't tell”: {count:,} of {size:,}. The estimates take them to be like "
            "the rest of their stratum; if they are harder, the map is less accurate than stated.",
            count=sampling.cant_tell,
            size=sampling.size,
        )
    if estimates.unanswered_share:
        yield Message(
            "Strata with no answer cover {share:.2%} of the map. The estimates leave them out, and the "
            "intervals are widened to allow for anything there.",
            share=estimates.unanswered_share,
        )
    answers = np.bincount(drawn_from, minlength=MAX_CLASSES + 1)
    sizes = sampling.frame.sizes
    if few := sum(0 < answers[code] < min(_FEW_ANSWERS, size) for code, size in sizes.items()):
        yield Message(
            "Strata with fewer than {few} answers, whose intervals are rough: {count} of {strata}.",
            few=_FEW_ANSWERS,
            count=few,
            strata=len(sizes),
        )
