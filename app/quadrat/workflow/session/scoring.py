"""How good the model is so far, and the learning curve."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from quadrat.accuracy.confusion import ConfusionMatrix
from quadrat.accuracy.kinds import AccuracyKind, ReferenceSource
from quadrat.arrays import Array, PixelIndices
from quadrat.labels import Labels, Role
from quadrat.learning.cross_validation import has_other_groups
from quadrat.learning.model import Model
from quadrat.legend import MapClass, with_left_out_joined
from quadrat.messages import Message
from quadrat.progress import Progress
from quadrat.project.documents import Curves, ReferenceSources
from quadrat.workflow.loop.parcel_labels import by_parcel
from quadrat.workflow.loop.training import Suspect, Training
from quadrat.workflow.maps.live_map import LiveMap
from quadrat.workflow.maps.live_parcel_map import LiveParcelMap
from quadrat.workflow.maps.tiled_map import TiledMap
from quadrat.workflow.reporting.assessment import Accuracy
from quadrat.workflow.reporting.shared_fields import share_in_trained_fields
from quadrat.workflow.session.rounds import RoundResult
from quadrat.workflow.session.session import Session
from quadrat.workflow.session.source_labels import SourceLabels

if TYPE_CHECKING:
    from quadrat.io.parcels import Parcels

_MOST_TILES = 9
"""Of a large scene's reference, so much is checked after each round. The export checks all of it."""
_FEWEST_FOR_A_TARGET = 40
"""Below this, cross-validation reaches any target by luck."""


@dataclass(frozen=True)
class Score:
    accuracy: Accuracy | None
    label_count: int
    suspects: list[Suspect]
    pixels: PixelIndices
    mapped: Array
    true: Array
    """These three list what the matrix counts; a pixel that is not on the image is -1."""

    @property
    def toward_target(self) -> float | None:
        if self.accuracy is None or not self.accuracy.matrix.total:
            return None
        lucky = (
            self.accuracy.kind is AccuracyKind.CROSS_VALIDATION and self.label_count < _FEWEST_FOR_A_TARGET
        )
        return None if lucky else self.accuracy.figures.overall_accuracy

    def pixels_in_cell(self, mapped: int, true: int) -> PixelIndices:
        """The pixels on the image that the map gives one class code, and the reference the other."""
        return np.sort(self.pixels[(self.mapped == mapped) & (self.true == true) & (self.pixels >= 0)])


@dataclass(frozen=True)
class Reference:
    """What a map is compared with: the reference labels, else a practice project's truth."""

    on_image: Labels
    sources: tuple[SourceLabels, ...]
    found_by: ReferenceSource

    @staticmethod
    def of(session: Session) -> "Reference":
        own, sources = session.labels(Role.REFERENCE), session.source_labels(Role.REFERENCE)
        found_by = session.project.document(ReferenceSources).reference_set
        return Reference(own if len(own) or sources else session.labels(Role.TRUTH), sources, found_by)

    def untrained(self, result: RoundResult) -> Labels:
        own, trained = self.on_image, result.inputs.labels.named
        if parcels := result.inputs.loop.scene.parcels:
            own, trained = (by_parcel(parcels, labels)[0] for labels in (own, trained))
        return own[~trained.holds(own.pixels)]


def score(
    result: RoundResult,
    reference: Reference,
    classes: tuple[MapClass, ...],
    checked: Labels,
    mapped: Array,
    notes: list[Message],
    is_models: bool = True,
) -> Score:
    """`mapped` are the map's codes at `checked`, the reference labels on the image that are to count.

    A map that is not the model's owes nothing to the training labels, and cannot be cross-validated.
    """
    training, parcels = result.training, result.inputs.loop.scene.parcels
    model = training.model if is_models else None
    rows = [(checked.pixels, mapped, checked.codes)]
    if reference.sources and model and model.space.spatial:
        notes = [
            *notes,
            Message("Reference spectra have no surroundings, so they count only with context off."),
        ]
    elif model:
        rows += [_predicted(entry, result, model) for entry in reference.sources]
    pixels, mapped, true = (np.concatenate(column) for column in zip(*rows, strict=True))
    kind, weights = AccuracyKind.REFERENCE, np.ones(len(true))
    shared = (
        share_in_trained_fields(
            checked.named, result.inputs.labels.named, result.inputs.loop.scene.grid.width
        )
        if model and not parcels
        else 0
    )
    if model and not mapped.any():
        shared = 0
        kind = AccuracyKind.CROSS_VALIDATION
        pixels, true, mapped, weights = _cross_validated(training)
        if len(true) < np.count_nonzero(training.labels.pixels >= 0):
            notes.append(
                Message(
                    "A class with a single label or region cannot be cross-validated, and is not counted."
                )
            )
        if (weights < 1).any() and not parcels:
            notes.append(Message("A region counts as the root of its size, as it does in training."))
    joining = with_left_out_joined(classes)[1]
    mapped, true = joining[mapped], joining[true]
    weighted = ConfusionMatrix.of(mapped, true, weights=weights) if (weights != 1).any() else None
    accuracy = (
        Accuracy(
            kind,
            ConfusionMatrix.of(mapped, true),
            notes=tuple(notes),
            weighted=weighted,
            shared_fields=shared,
            source=reference.found_by,
        )
        if len(true)
        else None
    )
    if accuracy and parcels and (pixels >= 0).all():
        accuracy = accuracy.of_parcels(mapped, true, parcels.areas_at(pixels))
    return Score(accuracy, sum(training.class_counts.values()), training.suspects, pixels, mapped, true)


def cross_validated_parcels(training: Training, parcels: "Parcels") -> Accuracy | None:
    """None with too few labelled parcels to hold any out."""
    pixels, true, mapped, _ = _cross_validated(training)
    if not len(pixels):
        return None
    counted = Accuracy(AccuracyKind.CROSS_VALIDATION, ConfusionMatrix.of(mapped, true))
    return counted.of_parcels(mapped, true, parcels.areas_at(pixels))


def scoring_job(session: Session, result: RoundResult, live_map: TiledMap) -> Callable[[Progress], Score]:
    reference, classes = Reference.of(session), session.classes

    def check(progress: Progress) -> Score:
        labels = reference.untrained(result)
        tiles, checked = [members for _, members, _ in live_map.store.by_tile(labels.pixels)], labels
        is_costly = live_map.cleanup.halo or (isinstance(live_map, LiveMap) and live_map.model.space.spatial)
        if len(tiles) > _MOST_TILES and is_costly and not isinstance(live_map, LiveParcelMap):
            chosen = np.random.default_rng(0).permutation(len(tiles))[:_MOST_TILES]
            checked = labels[np.sort(np.concatenate([tiles[number] for number in chosen]))]
        notes = []
        if len(checked) < len(labels):
            notes.append(
                Message(
                    "To stay quick, {checked:,} of the {total:,} reference pixels are checked here. "
                    "The exported report checks them all.",
                    checked=len(checked),
                    total=len(labels),
                )
            )
        mapped = live_map.codes_at(checked.pixels, progress)
        return score(result, reference, classes, checked, mapped, notes, isinstance(live_map, LiveMap))

    return check


def extend_curve(session: Session, latest: Score) -> None:
    """Points past this one were of labels that have since been taken back."""
    if latest.accuracy is not None and latest.accuracy.matrix.total:
        stored, kind = session.project.document(Curves).points, latest.accuracy.kind
        points = [point for point in stored.get(kind, []) if point[0] < latest.label_count]
        points.append((latest.label_count, latest.accuracy.figures.overall_accuracy))
        session.project.store(Curves(stored | {kind: points}))


def _cross_validated(training: Training) -> tuple[Array, Array, Array, Array]:
    """The pixel, class, prediction and weight of each label on this image that can be tested.

    A class of one group cannot: the fold that holds it out has never seen it, and must fail.
    """
    labels = training.labels
    counted = has_other_groups(labels.codes, labels.groups) & (labels.pixels >= 0)
    held_out = training.cross_validation if len(np.unique(labels.codes[counted])) > 1 else None
    predicted = labels.codes[:0] if held_out is None else held_out[counted]
    counted &= held_out is not None
    return labels.pixels[counted], labels.codes[counted], predicted, labels.weights[counted]


def _predicted(entry: SourceLabels, result: RoundResult, model: Model) -> tuple[Array, Array, Array]:
    labels = entry.with_spectra(result.inputs.loop.scene)
    trained_on = {row.tobytes() for row in result.training.labels.samples.spectra.astype(np.float32)}
    labels = labels[
        np.array([row.tobytes() not in trained_on for row in labels.samples.spectra.astype(np.float32)], bool)
    ]
    return labels.pixels, model.predict(labels.samples, confidence=False).codes, labels.codes
