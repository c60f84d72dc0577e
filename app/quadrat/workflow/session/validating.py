"""The Validate step of a project: freezing the map, keeping the sample, and its answers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from quadrat.accuracy.design import Design
from quadrat.arrays import Array
from quadrat.io.class_map import ClassMap
from quadrat.legend import MapClass, with_left_out_joined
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
    classes: tuple[MapClass, ...]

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
            yield ClassMap(path, progress, known=self.classes)


def map_signature(session: Session, outcome: Outcome) -> str:
    """The same for as long as the exported map would be."""
    left_out = sorted(entry.code for entry in session.classes if entry.left_out)
    return f"{outcome.model_signature} {image_choices(session.image)} {session.settings.cleanup} {left_out}"


def freezing_job(session: Session, outcome: Outcome) -> Callable[[Progress], FrozenMap]:
    image, classes, cleanup, model = (
        session.image,
        session.classes,
        session.settings.cleanup,
        outcome.training.model,
    )
    signature, extent = map_signature(session, outcome), image_choices(image)
    assert model is not None

    def freeze(progress: Progress) -> FrozenMap:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "frozen.tif"
            counts = export_map(
                image, model, classes, path, cleanup=cleanup, progress=progress, show_left_out=True
            )
            return FrozenMap(
                path.read_bytes(),
                signature,
                extent,
                {code: n for code, n in counts.items() if n},
                tuple(with_left_out_joined(classes)[0]),
            )

    return freeze


def keep_sample(session: Session, frozen: FrozenMap, sample: ValidationSample) -> None:
    description: dict[str, object] = {
        "sample": sample.to_json(),
        "map": frozen.signature,
        "extent": frozen.extent,
    }
    description["classes"] = [asdict(entry) for entry in frozen.classes]
    session.store({"validation": description}, {"frozen map": frozen.geotiff})
    session.sample = sample
    # Nothing from before may be undone or redone now: it could put training labels on the sample.
    session.project.log.record(Source.SAMPLE)


def frozen_map(session: Session) -> FrozenMap:
    stored, geotiff = session.document("validation"), session.project.attachment(session.scene, "frozen map")
    assert geotiff is not None and session.sample is not None
    classes = tuple(MapClass(**entry) for entry in stored.get("classes", ()))
    return FrozenMap(geotiff, stored["map"], stored["extent"], session.sample.frame.sizes, classes)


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
    joining: Array
    """The code under which each class is assessed."""

    @staticmethod
    def of(session: Session, outcome: Outcome) -> "Evidence | None":
        if session.sample is None:
            return None
        stored = session.document("validation")
        return Evidence(
            session.sample,
            answers(session),
            stored["map"] != map_signature(session, outcome),
            stored["extent"] != image_choices(session.image),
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
