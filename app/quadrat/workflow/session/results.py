"""What a project has to show, frozen for export."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from quadrat.accuracy.kinds import AccuracyKind
from quadrat.arrays import Array
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.label_writer import write_labels
from quadrat.io.grid import Grid
from quadrat.labels import UNASKED, Labels, Role
from quadrat.learning.classifiers.trainers import TRAINERS
from quadrat.learning.model import Model
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.legend import NO_CLASS, MapClass
from quadrat.messages import QuadratError, paragraph, tr
from quadrat.progress import Progress, no_progress
from quadrat.project.documents import Curves, RoundLog, Settings
from quadrat.project.project import Project
from quadrat.scene.scene import Scene
from quadrat.workflow.maps.mapping import export_map
from quadrat.workflow.reporting.report import Learning, ReportContent
from quadrat.workflow.session.rounds import RoundResult
from quadrat.workflow.session.scoring import Reference, score
from quadrat.workflow.session.session import Session
from quadrat.workflow.session.validating import Evidence

_MOST_NUMBERS = 20_000_000


@dataclass(frozen=True)
class LabelExport:
    """Needs no image, so labels can be saved from a project whose image is lost."""

    grid: Grid
    classes: tuple[MapClass, ...]
    labels: Labels
    inputs: list[Path]

    @staticmethod
    def of(project: Project, scene: Scene | None = None) -> "LabelExport":
        scene_id, state = project.current_scene, project.log.state
        inputs = [*project.inputs, *(scene.files if scene else ())]
        return LabelExport(
            project.scenes[scene_id].grid, state.classes, state.labels(scene_id, Role.TRAINING).named, inputs
        )

    def write(self, path: Path, scene: Scene | None = None) -> None:
        """With the image, ROI text holds the spectra too, as ENVI's does."""
        labels, spectra = self.labels, None
        if not len(labels):
            raise QuadratError(
                "{path} was not written: there are no labels yet. Label some pixels.", path=path
            )
        if (
            scene is not None
            and path.suffix.lower() == ".txt"
            and len(labels) * len(scene.bands) < _MOST_NUMBERS
        ):
            found = scene.read_pixels(labels.pixels)
            spectra = found.values if found.valid.all() else None
        groups = labels.distinct_groups
        write_labels(path, self.grid, self.classes, labels.pixels, labels.codes, groups, spectra, self.inputs)


@dataclass(frozen=True)
class Results:
    title: str
    scene: Scene
    model: Model
    result: RoundResult
    classes: tuple[MapClass, ...]
    settings: Settings
    labels: LabelExport
    reference: Reference
    evidence: Evidence | None
    curves: dict[AccuracyKind, list[tuple[int, float]]]
    strategies: list[str]
    """Which one asked each round."""

    @staticmethod
    def of(session: Session, result: RoundResult) -> "Results":
        if result.training.model is None:
            raise QuadratError(
                "{path} has no labels, so there is no map yet. Label some pixels first.",
                path=session.project.path,
            )
        return Results(
            session.project.title,
            session.scene,
            result.training.model,
            result,
            session.classes,
            session.settings,
            LabelExport.of(session.project, session.scene),
            Reference.of(session),
            Evidence.of(session, result),
            session.project.document(Curves).points,
            [batch.strategy for batch in session.project.document(RoundLog).rounds],
        )

    @property
    def inputs(self) -> list[Path]:
        return self.labels.inputs

    def write_map(
        self, path: Path, confidence_path: Path | None = None, progress: Progress = no_progress
    ) -> None:
        export_map(
            self.scene,
            self.model,
            self.classes,
            path,
            confidence_path=confidence_path,
            cleanup=self.settings.cleanup,
            inputs=self.inputs,
            progress=progress,
        )

    def report(self, map_path: Path, progress: Progress = no_progress) -> ReportContent:
        """Its accuracies are those of the file at `map_path`."""
        class_map, result = ClassMap(map_path, progress, known=self.classes), self.result
        left_out = min((entry.code for entry in self.classes if entry.left_out), default=NO_CLASS)

        def codes_at(pixels: Array) -> Array:
            """The file's nodata is left-out ground wherever the image has data."""
            codes = class_map.values_at(pixels)
            if left_out:
                blank = np.flatnonzero(codes == NO_CLASS)
                codes[blank] = left_out * self.scene.read_pixels(pixels[blank]).valid
            return codes

        checked = self.reference.untrained(result)
        latest = score(result, self.reference, self.classes, checked, codes_at(checked.pixels), [])
        validated = self.evidence.accuracy(codes_at) if self.evidence else None
        training, loop = result.training, self.settings.loop
        asked = result.inputs.labels[result.inputs.labels.rounds != UNASKED]
        rounds, sizes = np.unique(asked.rounds, return_counts=True)
        parameters = tr(
            "Its RBF kernel had gamma = {gamma:.3g} on features of total variance 1, and C = {c:g}.",
            gamma=training.parameters.gamma,
            c=training.parameters.c,
        )
        learning = Learning(
            strategy=", ".join(
                dict.fromkeys(str(STRATEGIES[self.strategies[number]].title) for number in rounds)
            ),
            classifier=str(TRAINERS[loop.classifier].title),
            choice=paragraph(parameters, training.choice)
            if loop.classifier == "svm"
            else str(training.choice),
            batch=int(sizes.max(initial=0)),
            seed=loop.seed,
            label_counts=training.class_counts,
            asked=len(asked),
            cant_tell=int(asked.counts[NO_CLASS]),
            rounds=len(rounds),
            carried=sum(training.class_counts.values()) - len(result.inputs.labels.named),
            cleanup=self.settings.cleanup,
            class_means=training.class_means,
            curves=self.curves,
        )
        accuracies = tuple(accuracy for accuracy in (validated, latest.accuracy) if accuracy is not None)
        has_gaps = sum(class_map.counts.values()) < self.scene.grid.window.size
        masked = self.scene.area_counts(lambda _done: progress(1)).masked if has_gaps else 0
        return ReportContent(self.title, map_path, accuracies, self.classes, self.scene, learning, masked)
