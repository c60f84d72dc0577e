"""The Validate step of a project: freezing the map, keeping the sample, and its answers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from quadrat.accuracy.design import Design
from quadrat.accuracy.sample import ValidationSample
from quadrat.arrays import Array
from quadrat.io.class_map import ClassMap
from quadrat.labels import ERASED, Role
from quadrat.legend import with_left_out_joined
from quadrat.progress import Progress, part
from quadrat.project.documents import Attachment, Validation
from quadrat.project.history import StepSource
from quadrat.project.signatures import ground_signature, map_signature
from quadrat.workflow.maps.live_map import LiveMap
from quadrat.workflow.maps.mapping import export_map
from quadrat.workflow.reporting.assessment import Accuracy
from quadrat.workflow.reporting.validation import draw_sample, enlarge_sample, estimate, on_grid_as_it_is
from quadrat.workflow.session.rounds import RoundResult
from quadrat.workflow.session.session import Session


@dataclass(frozen=True)
class FrozenMap:
    """The map whose classes are the sample's strata. The project keeps it, so the sample can grow later."""

    geotiff: bytes
    description: Validation
    counts: dict[int, int]

    def draw(self, design: Design, progress: Progress) -> ValidationSample:
        with self._opened(part(progress, 0, 0.3)) as class_map:
            return draw_sample(class_map, design, part(progress, 0.3, 1))

    def enlarge(self, sample: ValidationSample, size: int, progress: Progress) -> ValidationSample:
        with self._opened(part(progress, 0, 0.3)) as class_map:
            return enlarge_sample(sample, class_map, size, part(progress, 0.3, 1))

    @contextmanager
    def _opened(self, progress: Progress) -> Iterator[ClassMap]:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "frozen.tif"
            path.write_bytes(self.geotiff)
            yield ClassMap(path, progress, known=self.description.classes)


def signature_of(session: Session, result: RoundResult) -> str:
    return map_signature(result.training.model, session.scene, session.settings.cleanup, session.classes)


def freezing_job(session: Session, result: RoundResult) -> Callable[[Progress], FrozenMap]:
    scene, classes, cleanup, model = (
        session.scene,
        session.classes,
        session.settings.cleanup,
        result.training.model,
    )
    joined = tuple(with_left_out_joined(classes)[0])
    description = Validation(None, signature_of(session, result), ground_signature(scene), joined)
    assert model is not None

    def freeze(progress: Progress) -> FrozenMap:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "frozen.tif"
            counts = export_map(
                scene, model, classes, path, cleanup=cleanup, progress=progress, show_left_out=True
            )
            return FrozenMap(path.read_bytes(), description, {code: n for code, n in counts.items() if n})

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
    return FrozenMap(geotiff, stored, stored.sample.frame.sizes)


def answers(session: Session) -> dict[int, int]:
    pixels = session.validation_pixels
    codes = session.labels(Role.VALIDATION).codes_at(pixels)
    return dict(zip(pixels[codes != ERASED].tolist(), codes[codes != ERASED].tolist(), strict=True))


def unanswered(session: Session) -> list[int]:
    """In the sample's shuffled order."""
    pixels = session.validation_pixels
    return list(pixels[~session.labels(Role.VALIDATION).holds(pixels)].tolist())


def take_field_answers(session: Session, path: Path, found: dict[int, int]) -> int:
    """Returns how many earlier answers the file changes."""
    changed = sum(found.get(pixel, code) != code for pixel, code in answers(session).items())
    session.project.add_input(path)
    session.label(list(found), list(found.values()), StepSource.IMPORT, role=Role.VALIDATION)
    return changed


@dataclass(frozen=True)
class Evidence:
    """The sample and its answers at one moment."""

    sample: ValidationSample
    answers: dict[int, int]
    map_changed: bool
    extent_changed: bool
    joining: Array
    """The code under which each class is assessed."""

    @staticmethod
    def of(session: Session, result: RoundResult) -> "Evidence | None":
        if session.sample is None:
            return None
        stored = session.project.document(Validation)
        return Evidence(
            on_grid_as_it_is(session.sample, session.scene.grid),
            answers(session),
            stored.map_signature != signature_of(session, result),
            stored.ground_signature != ground_signature(session.scene),
            with_left_out_joined(session.classes)[1],
        )

    def accuracy(self, codes_at: Callable[[Array], Array]) -> Accuracy | None:
        """`codes_at` reads the current map, and is called only if that is no longer the frozen one."""
        mapped = (
            codes_at(np.array(self.sample.pixels, np.int64)) if self.map_changed and self.answers else None
        )
        given = {pixel: int(self.joining[code]) for pixel, code in self.answers.items()}
        mapped = None if mapped is None else self.joining[mapped]
        return estimate(self.sample, given, mapped, self.map_changed, self.extent_changed)

    def job(self, live_map: LiveMap) -> Callable[[Progress], Accuracy | None]:
        return lambda progress: self.accuracy(lambda pixels: live_map.codes_at(pixels, progress))
