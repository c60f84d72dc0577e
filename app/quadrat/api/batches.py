"""Mapping many scenes with one model."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Unpack

from quadrat.api.keywords import BatchKeywords, File, public
from quadrat.api.models import TrainedModel
from quadrat.api.scenes import paths_of, scene_spec
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.workflow.batch.batch import Batch, SceneResult, model_file, ranked
from quadrat.workflow.maps.recipe import MapOptions


@dataclass(frozen=True)
class BatchResult:
    scenes: list[SceneResult]
    """Each has its `name`, `map_path`, `areas`, `doubt` and `unfamiliar` share, or else its `problem`."""
    areas_path: Path

    @property
    def done(self) -> list[str]:
        return [scene.name for scene in self.scenes if not scene.problem]

    @property
    def ranked(self) -> list[str]:
        """Those of `done`, the most doubtful or unfamiliar first."""
        return [scene.name for scene in ranked(self.scenes) if not scene.problem]

    @property
    def skipped(self) -> list[str]:
        """Those of `done` that were up to date."""
        return [scene.name for scene in self.scenes if scene.was_current]

    @property
    def failed(self) -> dict[str, str]:
        """Why each scene that has no map has none."""
        return {scene.name: scene.problem for scene in self.scenes if scene.problem}


@public
def batch(
    model: File | TrainedModel,
    scenes: File | Iterable[File],
    out: File,
    *,
    confidence: bool = False,
    probabilities: bool = False,
    anyway: bool = False,
    separate: bool = False,
    overwrite: bool = False,
    scheduler: str | None = None,
    progress: Progress = no_progress,
    **keywords: Unpack[BatchKeywords],
) -> BatchResult:
    """Maps images, products or the folders that hold them into the folder `out`, as `quadrat batch` does.

    The other keywords are those of `open_scene` and of `TrainedModel.with_options`. A scene that cannot be
    mapped does not stop the others: it is listed in the result's `failed`, with a warning.
    """
    if not (paths := paths_of(scenes)):
        raise QuadratError("No scene was given. Give images, products, or folders that hold them.")
    given: dict[str, Any] = dict(keywords)
    options = MapOptions(**{field.name: given.get(field.name) for field in fields(MapOptions)})
    with model_file(model.saved if isinstance(model, TrainedModel) else Path(model)) as path:
        planned = Batch.plan(
            path,
            paths,
            Path(out),
            scene_spec(paths, keywords),
            options=options,
            confidence=confidence,
            probabilities=probabilities,
            anyway=anyway,
            separate=separate,
            overwrite=overwrite,
            copy_model=isinstance(model, TrainedModel),
        )
        result = BatchResult(planned.run(progress, scheduler=scheduler), planned.areas_path)
    for name, problem in result.failed.items():
        warnings.warn(f"{name} was not mapped: {problem}", stacklevel=3)
    return result
