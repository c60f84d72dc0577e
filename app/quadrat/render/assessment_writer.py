"""The files that an assessment of a map can be written to: reports, a picture and tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from quadrat.io.outputs import check_outputs
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.workflow.reporting import csv_tables
from quadrat.workflow.reporting.assessment_of_files import AssessmentRequest
from quadrat.workflow.reporting.assessment_result import Assessment
from quadrat.workflow.reporting.report import REPORT_SUFFIXES, ReportContent


@dataclass(frozen=True)
class AssessmentOutputs:
    reports: Sequence[Path] = ()
    png: Path | None = None
    matrix: Path | None = None
    accuracies: Path | None = None
    areas: Path | None = None
    title: str | None = None
    """By default the name of the map's file."""
    author: str = ""
    notes: str = ""

    @property
    def paths(self) -> list[Path]:
        return [*self.reports, *filter(None, (self.png, self.matrix, self.accuracies, self.areas))]

    def check(self, request: AssessmentRequest, overwrite: bool = True) -> None:
        """Refuses, before any work, what could not or must not be written."""
        kinds = [(path, REPORT_SUFFIXES) for path in self.reports]
        others = [
            (self.png, ".png"),
            *((path, ".csv") for path in (self.matrix, self.accuracies, self.areas)),
        ]
        for path, suffixes in (*kinds, *((path, (suffix,)) for path, suffix in others if path)):
            if path.suffix.lower() not in suffixes:
                raise QuadratError(
                    "{path} has the wrong ending for what it will hold. End it in {endings}.",
                    path=path,
                    endings=" / ".join(suffixes),
                )
        for_rasters = request.exclude, request.stratified, request.strata, request.pairs, request.unclassified
        if request.is_of_objects and (any(for_rasters) or self.paths):
            raise QuadratError(
                "{path} is a layer, so its objects are matched with footprints. Samples, pairs of classes, "
                "reports and tables need the map as a raster.",
                path=request.map_path,
            )
        check_outputs(self.paths, inputs=request.files, overwrite=overwrite)

    def write(
        self, request: AssessmentRequest, assessment: Assessment, progress: Progress = no_progress
    ) -> None:
        """Qt is loaded only for a report or a picture."""
        map_path, inputs = request.map_path, request.files
        accuracy, classes = assessment.accuracy, assessment.classes
        if self.reports:
            from quadrat.render.report_writer import write_report

            title = self.title or map_path.stem
            content = ReportContent(
                title, map_path, [accuracy], classes, author=self.author, notes=self.notes
            )
            write_report(content, *self.reports, inputs=inputs, progress=progress)
        if self.png:
            from quadrat.render.map_figure import write_map_png

            write_map_png(map_path, self.png, inputs, classes)
        if self.matrix:
            csv_tables.write_matrix_csv(self.matrix, accuracy.matrix, classes, inputs)
        if self.accuracies:
            csv_tables.write_accuracy_csv(self.accuracies, accuracy, classes, inputs)
        if self.areas:
            csv_tables.write_areas_csv(self.areas, assessment.mapped, accuracy, classes, inputs)
        progress(1)
