"""The Validate step of a project: freezing the map, keeping the sample, and its answers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from quadrat.accuracy.design import Design
from quadrat.arrays import Array
from quadrat.io.class_map import ClassMap
from quadrat.progress import Progress, part
from quadrat.project.history import Source
from quadrat.project.labels import ERASED, Role
from quadrat.workflow.maps.live_map import LiveMap
from quadrat.workflow.maps.mapping import export_map
from quadrat.workflow.reporting.assessment import Accuracy
from quadrat.workflow.reporting.validation import ValidationSample, draw_sample, enlarge_sample, estimate
from quadrat.workflow.session.rounds import Outcome, image_choices
from quadrat.workflow.session.session import Session


@dataclass(frozen=True)
class FrozenMap:
    """The map whose classes are the sample's strata. The project keeps it, so the sample can grow later."""

    geotiff: bytes
    signature: str
    extent: str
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
            yield ClassMap(path, progress)


def map_signature(session: Session, outcome: Outcome) -> str:
    """The same for as long as the exported map would be."""
    left_out = sorted(entry.code for entry in session.classes if entry.left_out)
    return f"{outcome.model_signature} {image_choices(session.image)} {session.settings.cleanup} {left_out}"


def _extent_signature(session: Session, outcome: Outcome) -> str:
    """The same while the map covers the same ground. Where a class is left out, the model decides that."""
    has_holes = any(entry.left_out for entry in session.classes)
    return map_signature(session, outcome) if has_holes else image_choices(session.image)


def freezing_job(session: Session, outcome: Outcome) -> Callable[[Progress], FrozenMap]:
    image, classes, cleanup, model = (
        session.image,
        session.classes,
        session.settings.cleanup,
        outcome.training.model,
    )
    signature, extent = map_signature(session, outcome), _extent_signature(session, outcome)
    assert model is not None

    def freeze(progress: Progress) -> FrozenMap:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "frozen.tif"
            counts = export_map(image, model, classes, path, cleanup=cleanup, progress=progress)
            return FrozenMap(
                path.read_bytes(), signature, extent, {code: n for code, n in counts.items() if n}
            )

    return freeze


def keep_sample(session: Session, frozen: FrozenMap, sample: ValidationSample) -> None:
    description = {"sample": sample.to_json(), "map": frozen.signature, "extent": frozen.extent}
    session.store({"validation": description}, {"frozen map": frozen.geotiff})
    session.sample = sample
    # Nothing from before may be undone or redone now: it could put training labels on the sample.
    session.project.log.record(Source.SAMPLE)


def frozen_map(session: Session) -> FrozenMap:
    stored, geotiff = session.document("validation"), session.project.attachment(session.scene, "frozen map")
    assert geotiff is not None and session.sample is not None
    return FrozenMap(geotiff, stored["map"], stored["extent"], session.sample.frame.sizes)


def answers(session: Session) -> dict[int, int]:
    pixels = session.walled_off
    codes = session.labels(Role.VALIDATION).codes_at(pixels)
    return dict(zip(pixels[codes != ERASED].tolist(), codes[codes != ERASED].tolist(), strict=True))


def unanswered(session: Session) -> list[int]:
    """In the sample's shuffled order."""
    pixels = session.walled_off
    return list(pixels[~session.labels(Role.VALIDATION).holds(pixels)].tolist())


def take_field_answers(session: Session, path: Path, found: dict[int, int]) -> int:
    """Returns how many earlier answers the file changes."""
    changed = sum(found.get(pixel, code) != code for pixel, code in answers(session).items())
    session.project.add_input(path)
    session.label(list(found), list(found.values()), Source.IMPORT, role=Role.VALIDATION)
    return changed


@dataclass(frozen=True)
class Evidence:
    """The sample and its answers at one moment."""

    sample: ValidationSample
    answers: dict[int, int]
    map_changed: bool
    extent_changed: bool

    @staticmethod
    def of(session: Session, outcome: Outcome) -> "Evidence | None":
        if session.sample is None:
            return None
        stored = session.document("validation")
        return Evidence(
            session.sample,
            answers(session),
            stored["map"] != map_signature(session, outcome),
            stored["extent"] != _extent_signature(session, outcome),
        )

    def accuracy(self, codes_at: Callable[[Array], Array]) -> Accuracy | None:
        """`codes_at` reads the current map, and is called only if that is no longer the frozen one."""
        mapped = (
            codes_at(np.array(self.sample.pixels, np.int64)) if self.map_changed and self.answers else None
        )
        return estimate(self.sample, self.answers, mapped, self.map_changed, self.extent_changed)

    def job(self, live_map: LiveMap) -> Callable[[Progress], Accuracy | None]:
        return lambda progress: self.accuracy(lambda pixels: live_map.codes_at(pixels, progress))
