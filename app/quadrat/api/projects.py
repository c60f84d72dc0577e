"""A project that the window or an `ActiveLearner` saved: its labels, its model, its map and its export."""

from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from quadrat.api.active_learner import ActiveLearner
from quadrat.api.keywords import File, public
from quadrat.api.label_sources import places_of
from quadrat.api.models import MappedPixels, TrainedModel, map_outputs, mapped_pixels
from quadrat.arrays import Array
from quadrat.io.grid import Grid
from quadrat.io.outputs import output_folder
from quadrat.legend import MapClass
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.project.project import Project
from quadrat.scene.scene import Scene
from quadrat.workflow.handover.packing import project_file
from quadrat.workflow.session import starting
from quadrat.workflow.session.products import Products
from quadrat.workflow.session.results import LabelExport, Results
from quadrat.workflow.session.rounds import Rounds
from quadrat.workflow.session.session import Session


class OpenProject:
    """The project as it was when it was opened. Its file is not changed, so the window may have it open.

    Its image is opened only when it is needed, so the labels of a project whose image is lost can be had.
    """

    def __init__(self, path: Path, image: Path | None = None) -> None:
        self.path = path = project_file(path)
        with closing(Project(path, read_only=True)) as saved:
            self._labels = LabelExport.of(saved)
            self.products = Products.of(saved)
            """The objects and the table by zone that were chosen in the window, which `export` writes."""
            self._new_places = {saved.scenes[saved.current_scene].spec.paths[0]: image} if image else {}
        self._results: Results | None = None

    @property
    def classes(self) -> tuple[MapClass, ...]:
        return self._labels.classes

    @property
    def labels(self) -> tuple[Array, list[str]]:
        """The training labels' (labels, 2) rows and columns, and their classes' names, as for `teach`."""
        labels, names = self._labels.labels, {entry.code: entry.name for entry in self.classes}
        places = places_of(labels.pixels, self.grid)
        return places, [names[code] for code in labels.codes.tolist()]

    @property
    def grid(self) -> Grid:
        """It needs no image. That of a collection has the images' `names` and their own `grids`."""
        return self._labels.grid

    @property
    def inputs(self) -> list[Path]:
        """The files that it was made from, which no output may replace."""
        return self._labels.inputs

    @property
    def scene(self) -> Scene:
        return self._session.scene

    @cached_property
    @public
    def model(self) -> TrainedModel:
        """With the project's threshold and clean-up, and without its edits."""
        results = self._trained(no_progress)
        training = results.result.training
        return TrainedModel(
            results.saved_model(), tuple(results.inputs), training, tuple(training.notes), self.scene
        )

    @public
    def write_map(
        self,
        path: File,
        *,
        confidence: File | None = None,
        probabilities: File | None = None,
        progress: Progress = no_progress,
    ) -> MappedPixels:
        """The map that the window shows, with its edits, as .tif, .img (ENVI) or .gpkg (polygons)."""
        results = self._trained(part(progress, 0, 0.2))
        if probabilities and not results.has_model:
            raise QuadratError(
                "The map of {path} was made elsewhere, so it has no probabilities.", path=self.path
            )
        counts = results.map.write(
            map_outputs(path, confidence, probabilities), results.inputs, part(progress, 0.2, 1)
        )
        return mapped_pixels(counts, results.classes)

    def write_labels(self, path: File) -> None:
        """As .gpkg, .csv or .txt (ENVI ROI text)."""
        with output_folder(Path(path).parent):
            self._labels.write(Path(path))

    @public
    def export(
        self,
        folder: File,
        *,
        title: str | None = None,
        author: str | None = None,
        notes: str | None = None,
        probabilities: bool | None = None,
        progress: Progress = no_progress,
    ) -> list[Path]:
        """Writes all that `quadrat export` does, and returns the files. None keeps the project's choice.

        The report is drawn with Qt, which this call loads. It needs no display.
        """
        from quadrat.render.delivery import deliver

        given: dict[str, Any] = {
            "title": title,
            "author": author,
            "notes": notes,
            "probabilities": probabilities,
        }
        results = self._trained(part(progress, 0, 0.2))
        details = replace(
            results.details, **{name: value for name, value in given.items() if value is not None}
        )
        details = replace(details, title=details.title or self._session.project.title)
        return deliver(replace(results, details=details), Path(folder), part(progress, 0.2, 1), self.products)

    def learner(self) -> ActiveLearner:
        """Goes on asking from the project's labels and settings."""
        return ActiveLearner.resuming(self._session)

    def close(self) -> None:
        if "_session" in vars(self):
            self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _session(self) -> Session:
        return starting.open_project(self.path, self._new_places, read_only=True)

    def _trained(self, progress: Progress) -> Results:
        if self._results is None:
            self._results = Results.of(self._session, Rounds(self._session).job(ask=False)(progress))
        return self._results


def open_project(path: File, *, image: File | None = None) -> OpenProject:
    """`image` is where the project's image is now, if it has moved."""
    return OpenProject(Path(path), Path(image) if image else None)
