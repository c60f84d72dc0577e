"""An accuracy of any of the three kinds, with what its reader must know."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.accuracy.design import Design
from quadrat.accuracy.estimators import Estimates, stratified_estimates
from quadrat.accuracy.intervals import Interval
from quadrat.accuracy.kinds import AccuracyKind, ReferenceSource
from quadrat.accuracy.parcels import ParcelAccuracy, share_by_count
from quadrat.accuracy.strata import Frame, Stratum
from quadrat.arrays import Array, PixelIndices
from quadrat.io.areas import PixelAreas
from quadrat.io.class_map import ClassMap
from quadrat.legend import MAX_CLASSES, NO_CLASS, MapClass
from quadrat.messages import Message, paragraph
from quadrat.progress import Progress, no_progress

_FEW_ANSWERS = 10
_MANY_SHARED = 0.1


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
    unsure: int = 0
    """Answers that are best guesses."""
    corrected: int = 0
    """Answers that were changed after they were first given."""
    uncorrected_accuracy: Interval | None = None
    """Overall, by the answers as they were first given."""
    mapped: Frame | None = None
    """The classes of the map that is assessed, where `frame` does not tell them."""
    drawn_from: str = ""
    """The name of the sampled map, for a sample that was read from a file."""

    @property
    def classes(self) -> Frame:
        return self.mapped or self.frame.by_class()


class Compared(NamedTuple):
    """An entry for each sample pixel that has an answer; `reference` is 0 for "can't tell"."""

    pixels: PixelIndices
    drawn_from: Array
    mapped: Array
    reference: Array
    areas: Array

    def pixels_in_cell(self, mapped: int, reference: int) -> PixelIndices:
        """The pixels that the map gives one class code, and the reference the other."""
        return np.asarray(self.pixels[(self.mapped == mapped) & (self.reference == reference)])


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
    compared: Compared | None = None
    shared_fields: float = 0
    """Of a reference set, the share that lies in fields with training labels."""
    source: ReferenceSource = ReferenceSource.UNSTATED
    reference_files: tuple[str, ...] = ()
    parcels: ParcelAccuracy | None = None
    """Where whole parcels were compared. Then `matrix` counts parcels, and `figures` go by area."""

    def of_parcels(self, mapped: Array, reference: Array, areas: Array) -> "Accuracy":
        """For a matrix that counts these parcels, which were not drawn by a design."""
        weighted = ConfusionMatrix.of(mapped, reference, self.matrix.codes.tolist(), weights=areas)
        return replace(self, weighted=weighted, parcels=ParcelAccuracy.of(mapped, reference, areas))

    @property
    def is_agreement(self) -> bool:
        """Whether the reference is one person's reading of the image that made the map."""
        return self.source is ReferenceSource.SAME_IMAGE and self.kind is not AccuracyKind.CROSS_VALIDATION

    @property
    def title(self) -> Message:
        if not self.is_agreement:
            return self._limitation or self.kind.title
        title = Message("Agreement with an interpreter of the same image")
        return (
            Message("{title} ({limit})", title=title, limit=self._limitation) if self._limitation else title
        )

    @property
    def overall_name(self) -> Message:
        return Message("Overall agreement") if self.is_agreement else Message("Overall accuracy")

    @property
    def about_reference(self) -> str:
        """What the map was compared with. It is empty for cross-validation, which has no reference."""
        if self.kind is AccuracyKind.CROSS_VALIDATION:
            return ""
        files = Message("The reference is {names}.", names=", ".join(self.reference_files))
        return paragraph(*[files] * bool(self.reference_files), self.source.statement)

    @property
    def _limitation(self) -> Message | None:
        if self.sampling and self.sampling.extent_changed:
            return Message("Estimate for the sampled area only, not for the whole map")
        if (
            self.sampling
            and self.matrix.total + self.matrix.unclassified + self.sampling.cant_tell < self.sampling.size
        ):
            return Message("Estimate from an unfinished probability sample")
        if self.shared_fields >= _MANY_SHARED:
            return Message("Agreement with a reference set that shares fields with the training labels")
        return None

    @property
    def explanation(self) -> Message:
        if self.sampling and self.sampling.extent_changed:
            return Message(
                "The ground that the map covers has changed since the sample was drawn. Accuracies and areas "
                "hold only where the sampled map had a class. Draw a new sample for the whole map."
            )
        if self.parcels and self.sampling:
            return Message(
                "Whole parcels were drawn at random within strata of class and size. Unless a figure says "
                "“by count”, parcels weigh as their area does."
            )
        if self.parcels:
            return Message(
                "Whole parcels are compared. Unless "
                "a figure says “by count”, parcels weigh as their area does. The intervals hold for other "
                "parcels only if these are typical of them, which a learner's questions are not."
            )
        if self.sampling and self.is_agreement:
            return Message(
                "This is a probability sample: pixels were drawn at random within strata and weighted by "
                "the area that they stand for. It tells how well the whole map agrees with the interpreter."
            )
        return self.kind.explanation

    @property
    def figures(self) -> ConfusionMatrix:
        """The matrix to read accuracies from: counts misstate a stratified sample, so there it is areas."""
        return (self.weighted or self.matrix) if self.estimates is None else self.estimates.area_matrix

    def mapped_areas(self, in_file: Frame, classes: Iterable[MapClass]) -> Frame:
        """The file has no pixels of the ground that it leaves out, so those are the sampled map's."""
        if self.sampling is None or self.parcels:
            return in_file
        left_out = {entry.code for entry in classes if entry.left_out}
        sampled = {
            code: own
            for code, own in self.sampling.classes.strata.items()
            if code in left_out or not self.sampling.design or self.sampling.drawn_from
        }
        return Frame({**sampled, **in_file.strata}, in_file.in_hectares)

    @property
    def remarks(self) -> tuple[Message, ...]:
        """All that must be said beside the figures."""
        remarks = []
        if self.shared_fields >= _MANY_SHARED:
            remarks.append(
                Message(
                    "{share:.0%} of the reference pixels lie in a field that holds training labels, or "
                    "beside one. The map is likely to be less accurate elsewhere.",
                    share=self.shared_fields,
                )
            )
        if count := self.matrix.unclassified:
            remarks.append(
                Message(
                    "Sample pixels that the map gives no class, which count in the areas but in no "
                    "accuracy: {count:,}.",
                    count=count,
                )
                if self.estimates
                else Message(
                    "Reference pixels that the map gives no class, which are in no figure: {count:,}.",
                    count=count,
                )
            )
        return (*remarks, *self.notes)


def frame_of(class_map: ClassMap, progress: Progress = no_progress) -> Frame:
    ground = PixelAreas(class_map.grid)
    areas = np.zeros(MAX_CLASSES + 1)
    if ground.uniform is not None:
        areas[list(class_map.counts)] = np.array(list(class_map.counts.values())) * ground.uniform
    else:
        for window, codes, _ in class_map.tiles():
            progress(window.row / class_map.grid.height)
            areas += ground.totals(window, codes, len(areas))
    strata = {
        code: Stratum(size, float(areas[code]), code) for code, size in class_map.counts.items() if size
    }
    return Frame(strata, ground.in_hectares)


def design_based_accuracy(sampling: Sampling, compared: Compared, codes: Iterable[int]) -> Accuracy:
    """Each of `codes` gets its figures, even if the sample never met it."""
    estimates = stratified_estimates(sampling.frame.strata, *compared[1:], codes)
    matrix = ConfusionMatrix.of(compared.mapped, compared.reference, estimates.areas)
    notes = _sampling_notes(sampling, estimates, compared.drawn_from[compared.reference != NO_CLASS])
    accuracy = Accuracy(
        AccuracyKind.DESIGN_BASED, matrix, estimates, tuple(notes), sampling, compared=compared
    )
    if not sampling.frame.of_parcels:
        return accuracy
    by_count = share_by_count(sampling.frame.strata, compared.drawn_from, compared.mapped, compared.reference)
    return replace(accuracy, parcels=ParcelAccuracy(by_count, estimates.overall))


def _sampling_notes(sampling: Sampling, estimates: Estimates, drawn_from: Array) -> Iterable[Message]:
    if sampling.map_changed and sampling.drawn_from:
        yield Message(
            "This map differs from the one that the sample was drawn from ({name}). The estimates are for "
            "this map, through the strata of that one and over its area (Stehman 2014). If the sample's "
            "answers guided the changes, they flatter it.",
            name=sampling.drawn_from,
        )
    elif sampling.map_changed:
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
            "the rest of their stratum, and the intervals are widened in case they are not.",
            count=sampling.cant_tell,
            size=sampling.size,
        )
    if sampling.unsure:
        yield Message(
            "Answers that are best guesses, marked unsure: {count:,} of {size:,}.",
            count=sampling.unsure,
            size=sampling.size,
        )
    if sampling.uncorrected_accuracy is not None:
        yield Message(
            "Answers corrected after they were first given: {count:,}. By the first answers, overall "
            "accuracy is {accuracy:.1%} ({low:.1%}–{high:.1%}).",
            count=sampling.corrected,
            accuracy=sampling.uncorrected_accuracy.estimate,
            low=sampling.uncorrected_accuracy.low,
            high=sampling.uncorrected_accuracy.high,
        )
    if estimates.unanswered_share:
        yield Message(
            "Strata with no answer cover {share:.2%} of the map. The estimates leave them out, and the "
            "intervals are widened to allow for anything there.",
            share=estimates.unanswered_share,
        )
    answers = np.bincount(drawn_from, minlength=MAX_CLASSES + 1)
    members, sizes = sampling.frame.members, sampling.frame.by_class().sizes
    if few := sum(0 < answers[members[code]].sum() < min(_FEW_ANSWERS, size) for code, size in sizes.items()):
        yield Message(
            "Classes or strata with fewer than {few} answers, whose intervals are rough: {count} "
            "of {strata}.",
            few=_FEW_ANSWERS,
            count=few,
            strata=len(sizes),
        )
