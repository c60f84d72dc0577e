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
from quadrat.decision import Decision
from quadrat.features.cleanup import Cleanup
from quadrat.io.labels.label_set import LabelOptions
from quadrat.learning.settings import LoopSettings
from quadrat.legend import MapClass, name_key, value_table
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.project import model_file
from quadrat.project.model_bands import ModelBands
from quadrat.project.model_file import SavedModel
from quadrat.scene.scene import Scene
from quadrat.workflow.class_matching import adopt_classes
from quadrat.workflow.label_files import as_labels
from quadrat.workflow.loop.training import Training
from quadrat.workflow.maps.mapping import export_map, map_tiles, probable_tiles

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

    @on_own_threads
    def predict(
        self, scene: Scene, *, threshold: tuple[str, int] | None = None, min_confidence: int = 0
    ) -> Array:
        """(rows, columns) of class values, with 0 for nodata. The keywords are as for `write_map`."""
        decision = self.decision(threshold, min_confidence)
        table = value_table(entry for entry in self.classes if not entry.left_out)
        values = np.zeros(scene.grid.window[2:], table.dtype)
        with closing(map_tiles(self.on(scene).scene or scene, self.saved.model, decision=decision)) as tiles:
            for tile in tiles:
                values[tile.window.slices] = table[tile.codes]
        return values

    @on_own_threads
    def predict_probabilities(self, scene: Scene) -> Array:
        """(classes, rows, columns) in percent, in the order of the classes' values; 255 for nodata."""
        codes = [entry.code for entry in sorted(self.classes, key=lambda entry: entry.value)]
        planes = np.zeros((len(codes), *scene.grid.window[2:]), np.uint8)
        with closing(probable_tiles(self.on(scene).scene or scene, self.saved.model)) as tiles:
            for each in tiles:
                planes[:, *each.tile.window.slices] = [each.plane(code) for code in codes]
        return planes

    def decision(self, threshold: tuple[str, int] | None = None, min_confidence: int = 0) -> Decision:
        """The target may be given by its name or its value."""
        if threshold is None:
            return Decision(floor=min_confidence)
        known = [entry for entry in self.classes if entry.code in self.saved.model.classifier.codes]
        codes = {str(entry.value): entry.code for entry in known} | {
            name_key(entry.name): entry.code for entry in known
        }
        if (target := codes.get(name_key(str(threshold[0])))) is None:
            raise QuadratError(
                "The model has no class “{name}”. Its classes are: {names}.",
                name=threshold[0],
                names=", ".join(entry.name for entry in known),
            )
        return Decision(target, threshold[1], min_confidence)

    @on_own_threads
    def write_map(
        self,
        scene: Scene,
        path: File,
        *,
        confidence: File | None = None,
        probabilities: File | None = None,
        threshold: tuple[str, int] | None = None,
        min_confidence: int = 0,
        majority: int = 0,
        minimum_pixels: int = 0,
        progress: Progress = no_progress,
    ) -> dict[str, int]:
        """As .tif, .img (ENVI) or .gpkg (polygons). Returns the pixels of each class.

        `threshold` is a class and the probability from which it is mapped. Pixels under `min_confidence` stay
        unclassified. Both are in percent.
        """
        counts = export_map(
            self.on(scene).scene or scene,
            self.saved.model,
            self.classes,
            Path(path),
            confidence_path=Path(confidence) if confidence else None,
            probabilities_path=Path(probabilities) if probabilities else None,
            decision=self.decision(threshold, min_confidence),
            cleanup=Cleanup(majority, minimum_pixels),
            inputs=self.sources,
            progress=progress,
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
    saved = SavedModel(training.model, tuple(classes), ModelBands.of(scene))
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
