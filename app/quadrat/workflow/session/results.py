"""What a project has to show, frozen for export."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from quadrat.accuracy.kinds import AccuracyKind
from quadrat.arrays import ClassCodes, PixelIndices
from quadrat.io.class_map import ClassMap, ConfidenceMap
from quadrat.io.exports.label_writer import write_labels
from quadrat.io.grid import Grid
from quadrat.labels import UNASKED, Labels, Role
from quadrat.learning.classifiers.trainers import TRAINERS
from quadrat.learning.model import Model
from quadrat.learning.strategies.registry import STRATEGIES
from quadrat.legend import NO_CLASS, MapClass
from quadrat.messages import QuadratError, paragraph, tr
from quadrat.progress import Progress, no_progress
from quadrat.project.credits import credit_fields
from quadrat.project.documents import Curves, ReportDetails, RoundLog, Settings
from quadrat.project.history import GivenMap, SetLabels
from quadrat.project.model_bands import ModelBands
from quadrat.project.model_file import SavedModel
from quadrat.project.project import Project
from quadrat.scene.scene import Scene
from quadrat.workflow.maps.recipe import MapOutputs
from quadrat.workflow.maps.training_ground import training_ground
from quadrat.workflow.reporting.report import Finishing, Learning, ReportContent
from quadrat.workflow.session.project_map import ProjectMap
from quadrat.workflow.session.rounds import RoundResult
from quadrat.workflow.session.scoring import Reference, score
from quadrat.workflow.session.session import Session
from quadrat.workflow.session.validating import FrozenMap, ValidationData, frozen_map

_MOST_NUMBERS = 20_000_000


@dataclass(frozen=True)
class LabelExport:
    """Needs no image, so labels can be saved from a project whose image is lost."""

    grid: Grid
    classes: tuple[MapClass, ...]
    labels: Labels
    inputs: list[Path]
    outlines: dict[int, bytes]
    """Of drawn regions, by group."""
    history: list[SetLabels]
    """It says who gave each label."""

    @staticmethod
    def of(project: Project, scene: Scene | None = None) -> "LabelExport":
        scene_id, state = project.current_scene, project.log.state
        inputs = [*project.inputs, *(scene.files if scene else ())]
        outlines = {group: wkb for (scene, group), wkb in state.outlines.items() if scene == scene_id}
        labels = state.labels(scene_id, Role.TRAINING).named
        history = project.log.label_history(scene_id, Role.TRAINING)
        return LabelExport(project.scenes[scene_id].grid, state.classes, labels, inputs, outlines, history)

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
        own, firsts = np.unique(labels.groups, return_index=True)
        drawn = {
            int(groups[row]): self.outlines[group]
            for group, row in zip(own.tolist(), firsts, strict=True)
            if group in self.outlines
        }
        write_labels(
            path,
            self.grid,
            self.classes,
            labels.pixels,
            labels.codes,
            groups,
            spectra,
            self.inputs,
            drawn,
            credit_fields(self.history, labels.pixels),
        )


@dataclass(frozen=True)
class Results:
    details: ReportDetails
    map: ProjectMap
    result: RoundResult
    settings: Settings
    labels: LabelExport
    reference: Reference
    validation: ValidationData | None
    frozen: FrozenMap | None
    curves: dict[AccuracyKind, list[tuple[int, float]]]
    strategies: list[str]
    """Which one asked each round."""

    @staticmethod
    def of(session: Session, result: RoundResult) -> "Results":
        project = session.project
        details = project.document(ReportDetails)
        return Results(
            replace(details, title=details.title or project.title),
            ProjectMap.required(session, result),
            result,
            session.settings,
            LabelExport.of(project, session.scene),
            Reference.of(session),
            ValidationData.of(session, result),
            frozen_map(session) if session.sample else None,
            project.document(Curves).points,
            [batch.strategy for batch in project.document(RoundLog).rounds],
        )

    @property
    def scene(self) -> Scene:
        return self.map.scene

    @property
    def classes(self) -> tuple[MapClass, ...]:
        return self.map.classes

    @property
    def has_model(self) -> bool:
        return isinstance(self.map.source, Model)

    @property
    def model(self) -> Model:
        if not isinstance(self.map.source, Model):
            raise QuadratError(
                "{name} was made elsewhere, so there is no model behind it. Close that map first.",
                name=self.map.source.name,
            )
        return self.map.source

    def saved_model(self) -> SavedModel:
        """With the project's threshold and clean-up. Edits stay with their own scene."""
        features, labels = self.result.inputs.loop.features, self.result.training.labels
        ground = training_ground(features.store, self.model.space, labels, features.pipeline.values())
        bands = ModelBands.of(self.scene)
        return SavedModel(self.model, self.classes, bands, self.map.decision, self.map.cleanup, ground)

    @property
    def inputs(self) -> list[Path]:
        return self.labels.inputs

    def write_map(
        self, path: Path, confidence_path: Path | None = None, progress: Progress = no_progress
    ) -> None:
        self.map.write(MapOutputs(path, confidence_path), self.inputs, progress)

    def report(
        self, map_path: Path, progress: Progress = no_progress, confidence_path: Path | None = None
    ) -> ReportContent:
        """Its accuracies are those of the file at `map_path`. The confidence tells what is unclassified."""
        class_map = ClassMap(map_path, progress, known=self.classes, grid=self.scene.grid)
        result, current = self.result, self.map
        confidence_path = confidence_path if current.decision.floor else None
        left_out = min((entry.code for entry in self.classes if entry.left_out), default=NO_CLASS)

        def codes_at(pixels: PixelIndices) -> ClassCodes:
            """The file's nodata is left-out ground, unless it has no data or is unclassified."""
            codes = class_map.values_at(pixels)
            if left_out:
                blank = np.flatnonzero(codes == NO_CLASS)
                if confidence_path:
                    blank = blank[
                        ConfidenceMap(confidence_path, class_map.grid).values_at(pixels[blank]) == 0
                    ]
                codes[blank] = left_out * self.scene.read_pixels(pixels[blank]).valid
            return codes

        checked = self.reference.untrained(result)
        latest = score(
            result, self.reference, self.classes, checked, codes_at(checked.pixels), [], self.has_model
        )
        validated = self.validation.accuracy(codes_at) if self.validation else None
        has_gaps = sum(class_map.counts.values()) < self.scene.grid.pixel_count
        return ReportContent(
            self.details.title,
            map_path,
            tuple(accuracy for accuracy in (validated, latest.accuracy) if accuracy is not None),
            self.classes,
            self.scene,
            self._learning() if self.has_model else None,
            self.scene.area_counts(lambda _done: progress(1)) if has_gaps else None,
            Finishing(current.decision, current.cleanup, current.edits),
            confidence_path,
            current.source.name if isinstance(current.source, GivenMap) else "",
            self.details.author,
            self.details.notes,
            parcels=current.parcel_classes() if current.of_parcels else None,
        )

    def _learning(self) -> Learning:
        result = self.result
        training, loop = result.training, self.settings.loop
        asked = result.inputs.labels[result.inputs.labels.rounds != UNASKED]
        rounds, sizes = np.unique(asked.rounds, return_counts=True)
        parameters = tr(
            "Its RBF kernel had gamma = {gamma:.3g} on features of total variance 1, and C = {c:g}.",
            gamma=training.parameters.gamma,
            c=training.parameters.c,
        )
        return Learning(
            strategy=", ".join(
                dict.fromkeys(str(STRATEGIES[self.strategies[number]].title) for number in rounds)
            ),
            classifier=str(TRAINERS[loop.classifier].title),
            choice=paragraph(parameters, training.choice)
            if loop.classifier == "svm" and not training.has_earlier_model
            else str(training.choice),
            batch=int(sizes.max(initial=0)),
            seed=loop.seed,
            label_counts=training.class_counts,
            asked=len(asked),
            cant_tell=int(asked.counts[NO_CLASS]),
            rounds=len(rounds),
            carried=sum(training.class_counts.values()) - len(result.inputs.labels.named),
            class_means=training.class_means,
            curves=self.curves,
        )
