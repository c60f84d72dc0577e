"""Training a model, and mapping with it."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from quadrat.api.scenes import File, labels_on, paths_of
from quadrat.arrays import Array
from quadrat.io.exports.map_writer import ProbableTile, tidied
from quadrat.io.labels.label_set import LabelOptions
from quadrat.learning.settings import LoopSettings
from quadrat.legend import MapClass, name_key, value_table
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.project import model_file
from quadrat.project.model_file import SavedModel
from quadrat.scene.scene import Scene
from quadrat.workflow.class_matching import adopt_classes
from quadrat.workflow.label_files import as_labels
from quadrat.workflow.loop.training import Training
from quadrat.workflow.maps.map_job import write_map
from quadrat.workflow.maps.mapping import joined_planes, map_tiles
from quadrat.workflow.maps.recipe import MapOptions, MapOutputs, MapRecipe, Threshold

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


def on_own_threads(work: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Our own threads fill the cores, and BLAS's would get in their way. The host gets its setting back."""

    @wraps(work)
    def run(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        with threadpool_limits(1, "blas"):
            return work(*arguments, **keywords)

    return run


@dataclass(frozen=True)
class TrainedModel:
    """Features, a classifier and a legend, with the bands that they need."""

    saved: SavedModel
    sources: tuple[Path, ...] = ()
    """The files that it came from, which no output may replace."""
    training: Training | None = None
    notes: tuple[Message, ...] = ()
    """What there is to say about the labels and the training."""
    scene: Scene | None = None
    """The one that it was trained on, or has been matched with."""

    @property
    def classes(self) -> tuple[MapClass, ...]:
        return self.saved.classes

    @property
    def features(self) -> dict[str, float]:
        """Each feature family's weight."""
        return dict(self.saved.model.space.weights)

    def on(self, scene: Scene) -> "TrainedModel":
        """Its `scene` is this one in the model's bands and units. A scene that cannot be so is refused."""
        return self if scene is self.scene else replace(self, scene=self.saved.bands.matching(scene))

    def with_options(
        self,
        *,
        threshold: Threshold | None = None,
        min_confidence: int | None = None,
        majority: int | None = None,
        minimum_pixels: int | None = None,
    ) -> "TrainedModel":
        """The same model with another threshold or clean-up, which its maps then have and `save` keeps.

        `threshold` is a class and the probability from which it is mapped, such as ("water", 70), or "none".
        Pixels under `min_confidence` stay unclassified. Both are in percent. `majority` is the odd width of a
        majority filter, and patches under `minimum_pixels` join their neighbours. None changes nothing.
        """
        recipe = MapOptions(threshold, min_confidence, majority, minimum_pixels).recipe(self.saved)
        return replace(self, saved=replace(self.saved, decision=recipe.decision, cleanup=recipe.cleanup))

    @on_own_threads
    def predict(
        self,
        scene: Scene,
        *,
        threshold: Threshold | None = None,
        min_confidence: int | None = None,
        majority: int | None = None,
        minimum_pixels: int | None = None,
    ) -> Array:
        """(rows, columns) of class values, with 0 for nodata. The keywords are as for `with_options`."""
        recipe = MapOptions(threshold, min_confidence, majority, minimum_pixels).recipe(self.saved)
        with closing(map_tiles(self.on(scene).scene or scene, self.saved.model, recipe)) as tiles:
            codes = joined_planes(tiles, scene.grid.window)[0]
        table = value_table(entry for entry in self.classes if not entry.left_out)
        return np.asarray(table[tidied(codes, recipe.cleanup, self.classes)])

    @on_own_threads
    def predict_probabilities(self, scene: Scene) -> Array:
        """(classes, rows, columns) in percent, in the order of the classes' values; 255 for nodata."""
        codes = [entry.code for entry in sorted(self.classes, key=lambda entry: entry.value)]
        planes = np.zeros((len(codes), *scene.grid.window[2:]), np.uint8)
        scene = self.on(scene).scene or scene
        with closing(map_tiles(scene, self.saved.model, MapRecipe(), probabilities=True)) as tiles:
            for each in tiles:
                assert isinstance(each, ProbableTile)
                planes[:, *each.tile.window.slices] = [each.plane(code) for code in codes]
        return planes

    @on_own_threads
    def write_map(
        self,
        scene: Scene,
        path: File,
        *,
        confidence: File | None = None,
        probabilities: File | None = None,
        threshold: Threshold | None = None,
        min_confidence: int | None = None,
        majority: int | None = None,
        minimum_pixels: int | None = None,
        progress: Progress = no_progress,
    ) -> dict[str, int]:
        """As .tif, .img (ENVI) or .gpkg (polygons). Returns the pixels of each class."""
        recipe = MapOptions(threshold, min_confidence, majority, minimum_pixels).recipe(self.saved)
        outputs = MapOutputs(
            Path(path),
            Path(confidence) if confidence else None,
            Path(probabilities) if probabilities else None,
        )
        scene = self.on(scene).scene or scene
        counts = write_map(
            scene, self.saved.model, self.classes, recipe.to(outputs), inputs=self.sources, progress=progress
        )
        return {entry.name: counts[entry.code] for entry in self.classes if not entry.left_out}

    def save(self, path: File) -> None:
        self.saved.save(Path(path), self.sources)


def load_model(path: File) -> TrainedModel:
    return TrainedModel(model_file.load_model(Path(path)), (Path(path),))


@on_own_threads
def train(
    scene: Scene,
    labels: File | Sequence[File] | Array,
    *,
    field: str | None = None,
    label_options: LabelOptions | None = None,
    leave_out: Sequence[str] = (),
    progress: Progress = no_progress,
    **settings: Any,
) -> TrainedModel:
    """`leave_out` names classes to learn but map as nodata. `settings` are the fields of `LoopSettings`."""
    from quadrat.workflow.loop.loop import LabellingLoop

    loop, options = LabellingLoop(scene, LoopSettings(**settings)), label_options or LabelOptions(field)
    sets = labels_on(scene, labels, options, part(progress, 0, 0.2))
    sources = [] if isinstance(labels, np.ndarray) else paths_of(labels)
    classes, codes = adopt_classes([], sets[0].classes)
    classes = _with_left_out(classes, leave_out, sources[0] if sources else scene.name)
    placed, transferred = as_labels(sets, codes)
    training = loop.train(placed, progress=part(progress, 0.2, 1), transferred=transferred)
    assert training.model is not None, "a file with no usable label is refused when it is read"
    if len(known := training.model.classifier.codes) < 2:
        raise QuadratError(
            "{path} labels only “{name}”, so the whole image would be mapped as that. Add some labels of "
            "everything else, as a second class.",
            path=sources[0] if sources else scene.name,
            name=next(entry.name for entry in classes if entry.code == known[0]),
        )
    notes = (*(line for found in sets for line in found.summary()), *training.notes)
    saved = SavedModel.of(training.model, classes, scene)
    return TrainedModel(saved, (*scene.files, *sources), training, notes, scene)


def _with_left_out(classes: Sequence[MapClass], names: Sequence[str], labels: object) -> list[MapClass]:
    known, left_out = {name_key(entry.name) for entry in classes}, set(map(name_key, names))
    for name in names:
        if name_key(name) not in known:
            raise QuadratError(
                "{path} has no class “{name}”. Its classes are: {names}.",
                path=labels,
                name=name,
                names=", ".join(entry.name for entry in classes),
            )
    if left_out == known:
        raise QuadratError(
            "Every class of {path} would be left out of the map. Keep at least one.", path=labels
        )
    return [replace(entry, left_out=name_key(entry.name) in left_out) for entry in classes]
