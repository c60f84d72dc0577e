"""The Validate step of a project: freezing the map, keeping the sample, and its answers."""

import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from quadrat.accuracy.design import Design
from quadrat.accuracy.kinds import ReferenceSource
from quadrat.accuracy.sample import ValidationSample
from quadrat.accuracy.strata import Frame
from quadrat.arrays import Array
from quadrat.io.areas import PixelAreas
from quadrat.io.class_map import ClassMap, ConfidenceMap
from quadrat.labels import ERASED, UNSURE, Role
from quadrat.legend import MapClass, with_left_out_joined
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.project.documents import Attachment, ReferenceSources, Validation
from quadrat.project.history import StepSource
from quadrat.project.signatures import extent_signature, map_signature
from quadrat.workflow.maps.recipe import MapOutputs
from quadrat.workflow.maps.tiled_map import TiledMap
from quadrat.workflow.reporting.assessment import Accuracy
from quadrat.workflow.reporting.parcel_sampling import ParcelVote, write_parcel_strata
from quadrat.workflow.reporting.stratifying import write_sampled_strata, write_strata
from quadrat.workflow.reporting.validation import (
    AreasAt,
    draw_sample,
    enlarge_sample,
    estimate,
    on_grid_as_it_is,
)
from quadrat.workflow.session.project_map import ProjectMap
from quadrat.workflow.session.rounds import RoundResult
from quadrat.workflow.session.session import Session


@dataclass(frozen=True)
class FrozenMap:
    """The strata of the map that is sampled. The project keeps them, so the sample can grow later."""

    geotiff: bytes
    description: Validation
    frame: Frame
    areas_at: AreasAt | None
    """Gives the areas of sampled pixels or parcels; None if those may have been numbered anew since."""

    def draw(self, design: Design, progress: Progress) -> ValidationSample:
        with self._opened(part(progress, 0, 0.3)) as strata:
            return draw_sample(strata, design, part(progress, 0.3, 1), self.frame, self.areas_at)

    def enlarge(self, sample: ValidationSample, size: int, progress: Progress) -> ValidationSample:
        if self.areas_at is None:
            raise QuadratError(
                "The images, parcels or masks have changed since the sample was drawn. Draw a new one."
            )
        with self._opened(part(progress, 0, 0.3)) as strata:
            return enlarge_sample(sample, strata, size, part(progress, 0.3, 1), self.areas_at)

    def write(self, path: Path) -> None:
        with self._opened(no_progress) as strata:
            write_sampled_strata(path, strata, self.frame)

    @contextmanager
    def _opened(self, progress: Progress) -> Iterator[ClassMap]:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "frozen.tif"
            path.write_bytes(self.geotiff)
            yield ClassMap(path, progress)


def signature_of(session: Session, result: RoundResult) -> str:
    found = ProjectMap.of(session, result)
    return (
        found.signature
        if found
        else map_signature(result.training.model, session.scene, session.settings.cleanup, session.classes)
    )


def freezing_job(session: Session, result: RoundResult) -> Callable[[Progress], FrozenMap]:
    current = ProjectMap.required(session, result)
    joined = tuple(with_left_out_joined(current.classes)[0])
    description = Validation(None, current.signature, _ground_signature(session), joined)

    def freeze(progress: Progress) -> FrozenMap:
        with TemporaryDirectory() as folder:
            classes, percent, strata = (
                Path(folder) / f"{name}.tif" for name in ("map", "confidence", "strata")
            )
            current.write_whole(
                MapOutputs(classes, percent, show_left_out=True), progress=part(progress, 0, 0.8)
            )
            class_map, confidence = (
                ClassMap(classes, known=joined, grid=current.scene.grid),
                ConfidenceMap(percent, current.scene.grid),
            )
            if not any(class_map.counts.values()):
                raise QuadratError("The map leaves every pixel unclassified. Lower the least confidence.")
            if parcels := current.scene.parcels:
                codes, anchors = ParcelVote.of(class_map, parcels).codes, parcels.anchors
                is_mapped = (anchors >= 0) & ((codes > 0) | (confidence.values_at(anchors.clip(0)) > 0))
                frame = write_parcel_strata(strata, parcels, codes, is_mapped, joined)
                return FrozenMap(strata.read_bytes(), description, frame, parcels.areas_at)
            frame = write_strata(strata, class_map, confidence, progress=part(progress, 0.8, 1))
            return FrozenMap(strata.read_bytes(), description, frame, PixelAreas(current.scene.grid).at)

    return freeze


def keep_sample(session: Session, frozen: FrozenMap, sample: ValidationSample) -> None:
    session.project.store(
        replace(frozen.description, sample=sample), attachments={Attachment.FROZEN_MAP: frozen.geotiff}
    )
    # Nothing from before may be undone or redone now: it could put training labels on the sample.
    session.project.log.record(StepSource.SAMPLE)


def frozen_map(session: Session) -> FrozenMap:
    stored, geotiff = session.project.document(Validation), session.project.attachment(Attachment.FROZEN_MAP)
    assert geotiff is not None and stored.sample is not None
    scene, frame = session.scene, stored.sample.frame
    # The pixels of one image are the same under any mask. Parcels and collections may be numbered anew.
    if (frame.of_parcels or len(scene.grid.frames) > 1) and stored.ground_signature != _ground_signature(
        session
    ):
        return FrozenMap(geotiff, stored, frame, None)
    parcels = scene.parcels if frame.of_parcels else None
    return FrozenMap(geotiff, stored, frame, parcels.areas_at if parcels else PixelAreas(scene.grid).at)


def answers(session: Session) -> dict[int, int]:
    pixels = session.validation_pixels
    codes = session.labels(Role.VALIDATION).codes_at(pixels)
    return dict(zip(pixels[codes != ERASED].tolist(), codes[codes != ERASED].tolist(), strict=True))


def unanswered(session: Session) -> list[int]:
    """In the sample's shuffled order."""
    pixels = session.validation_pixels
    return list(pixels[~session.labels(Role.VALIDATION).holds(pixels)].tolist())


def unsure_pixels(session: Session) -> set[int]:
    labels = session.labels(Role.VALIDATION)
    return set(
        np.intersect1d(labels.named.pixels[labels.named.groups == UNSURE], session.validation_pixels).tolist()
    )


def correct_answer(session: Session, pixel: int, code: int, unsure: bool = False) -> None:
    """With the map in view, so the report counts it."""
    session.label([pixel], code, StepSource.REVIEW, role=Role.VALIDATION, unsure=unsure)


def take_field_answers(
    session: Session, path: Path, found: dict[int, int], unsure: Collection[int] = ()
) -> int:
    """Returns how many earlier answers the file changes."""
    changed = sum(found.get(pixel, code) != code for pixel, code in answers(session).items())
    session.project.add_input(path)
    marks = [pixel in unsure for pixel in found]
    session.label(list(found), list(found.values()), StepSource.IMPORT, role=Role.VALIDATION, unsure=marks)
    return changed


@dataclass(frozen=True)
class ValidationData:
    """The sample and its answers at one moment."""

    sample: ValidationSample
    answers: dict[int, int]
    first_answers: dict[int, int]
    unsure: set[int]
    map_changed: bool
    extent_changed: bool
    classes: tuple[MapClass, ...]
    source: ReferenceSource

    @staticmethod
    def of(session: Session, result: RoundResult) -> "ValidationData | None":
        if session.sample is None:
            return None
        stored, given = session.project.document(Validation), answers(session)
        return ValidationData(
            on_grid_as_it_is(session.sample, session.scene.grid),
            given,
            # To name a pixel after "can't tell", as on a visit, corrects nothing.
            {
                pixel: session.state.first_answers[session.scene_id, pixel] or code
                for pixel, code in given.items()
            },
            unsure_pixels(session),
            stored.map_signature != signature_of(session, result),
            stored.ground_signature != _ground_signature(session),
            session.classes,
            session.project.document(ReferenceSources).sample,
        )

    def accuracy(self, codes_at: Callable[[Array], Array]) -> Accuracy | None:
        """`codes_at` reads the current map, and is called only if that is no longer the frozen one."""
        joined, joining = with_left_out_joined(self.classes)
        is_read = self.map_changed and self.answers
        mapped = joining[codes_at(np.array(self.sample.pixels, np.int64))] if is_read else None

        def by(answers: dict[int, int], **counts: Any) -> Accuracy | None:
            given = {pixel: int(joining[code]) for pixel, code in answers.items()}
            codes = [entry.code for entry in joined]
            return estimate(
                self.sample, given, mapped, self.map_changed, self.extent_changed, codes, **counts
            )

        corrected = sum(code != self.first_answers[pixel] for pixel, code in self.answers.items())
        first = by(self.first_answers) if corrected else None
        latest = by(
            self.answers,
            unsure=len(self.unsure),
            corrected=corrected,
            uncorrected_accuracy=first.estimates.overall if first and first.estimates else None,
        )
        return replace(latest, source=self.source) if latest else None

    def job(self, live_map: TiledMap) -> Callable[[Progress], Accuracy | None]:
        return lambda progress: self.accuracy(lambda pixels: live_map.codes_at(pixels, progress))


def _ground_signature(session: Session) -> str:
    """A map from elsewhere has an extent of its own."""
    given = session.given_map
    return extent_signature(session.scene) + (f" {zlib.crc32(given.geotiff)}" if given else "")
