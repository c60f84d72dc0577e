"""Training a model from labels in files or in memory."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

from quadrat.api.class_rasters import is_array
from quadrat.api.keywords import (
    AskingKeywords,
    File,
    LearningKeywords,
    Shapes,
    listed,
    names_in,
    public,
)
from quadrat.api.label_sources import LabelSources, labels_on
from quadrat.api.models import TrainedModel
from quadrat.api.parcels import (
    ParcelLayer,
    declared_labels,
    labelling_themselves,
    parcel_source,
    with_parcels,
)
from quadrat.api.scenes import Images, as_collection, as_scene, paths_of
from quadrat.api.tables import as_path
from quadrat.io.labels.label_set import LabelOptions
from quadrat.learning.settings import LoopSettings
from quadrat.legend import MapClass, name_key
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.project.model_bands import ModelBands
from quadrat.project.model_file import SavedModel
from quadrat.scene.collection import Collection
from quadrat.scene.scene import Scene
from quadrat.workflow.class_matching import adopt_classes
from quadrat.workflow.label_files import as_labels
from quadrat.workflow.loop.parcel_labels import check_labelled
from quadrat.workflow.loop.parcel_loop import loop_for
from quadrat.workflow.maps.training_ground import training_ground


def loop_settings(keywords: AskingKeywords | LearningKeywords) -> LoopSettings:
    fields: dict[str, Any] = {
        **keywords,
        "features": tuple(map(str.lower, names_in(keywords.get("features", ())))),
    }
    if fields.get("seed", 0) < 0:
        raise QuadratError("A seed cannot be negative. Choose a whole number from 0.")
    return LoopSettings(**fields)


@public
def train(
    scene: Images,
    labels: LabelSources = (),
    *,
    parcels: ParcelLayer | None = None,
    declared: str | None = None,
    field: str | None = None,
    zero_is_class: bool | None = None,
    one_class: str | None = None,
    labelled_area: File | Shapes | None = None,
    label_options: LabelOptions | None = None,
    leave_out: str | Sequence[str] = (),
    progress: Progress = no_progress,
    **learning: Unpack[LearningKeywords],
) -> TrainedModel:
    """Trains on label files, a GeoDataFrame, or a (rows, columns) array of class values or names.

    A list of images is a collection. Its labels are a list in that order, or files that say where they lie.
    `field` names the column that holds the class. In an array, 0 is unlabelled unless `zero_is_class` is set.
    `one_class` names the class of every shape. Within `labelled_area`, what has no label is "Something else".
    With `parcels` the parcel is the unit, and their field `declared` may give the labels.
    `leave_out` names classes to learn but map as nodata. The other keywords are the options of `classify`.
    """
    options = label_options or LabelOptions()
    stated: dict[str, Any] = {"field": field, "zero_is_class": zero_is_class, "one_class": one_class}
    stated["labelled_area"] = None if labelled_area is None else as_path(labelled_area)
    options = replace(options, **{name: value for name, value in stated.items() if value is not None})
    settings, left_out = loop_settings(learning), [str(name) for name in listed(leave_out)]
    opened = as_scene(as_collection(scene))
    source = parcel_source(opened.spec.parcels if parcels is None else parcels, declared)
    if source and not (is_array(labels) or isinstance(opened, Collection)):
        files = [source.path if each is parcels else each for each in listed(labels)]
        source, labels = labelling_themselves(source, paths_of(files), options)
    return train_model(with_parcels(opened, source), labels, options, settings, left_out, progress)


def train_model(
    scene: Scene,
    labels: LabelSources,
    options: LabelOptions,
    settings: LoopSettings,
    leave_out: Sequence[str],
    progress: Progress,
    for_other_scenes: bool = True,
) -> TrainedModel:
    """A model that will map only its own scene is spared the record of its ground."""
    classes, declarations = declared_labels(scene, (), options.legend)
    loop, parcels = loop_for(scene, settings, declarations=declarations), scene.parcels
    is_declared_alone = len(declarations) and not is_array(labels) and not listed(labels)
    sets, sources = (
        ([], []) if is_declared_alone else labels_on(scene, labels, options, part(progress, 0, 0.2))
    )
    name = sources[0] if sources else parcels.layer.path if parcels and is_declared_alone else "The array"
    classes, codes = adopt_classes(classes, sets[0].classes if sets else ())
    classes = _with_left_out(classes, leave_out, name)
    # Here it spares the wait for features. Training may yet find that a class has no usable label.
    _refuse_one_class(classes, name)
    placed, transferred = as_labels(sets, codes)
    training = loop.train(placed, progress=part(progress, 0.2, 1), transferred=transferred)
    if parcels:
        check_labelled(parcels, training.labels)
    assert training.model is not None, "a file with no usable label is refused when it is read"
    _refuse_one_class([entry for entry in classes if entry.code in training.model.classifier.codes], name)
    notes = (*(line for found in sets for line in found.summary()), *training.notes)
    ground = (
        training_ground(
            loop.features.store, training.model.space, training.labels, loop.features.pipeline.values()
        )
        if for_other_scenes
        else None
    )
    saved = SavedModel(training.model, tuple(classes), ModelBands.of(scene), ground=ground)
    return TrainedModel(saved, (*scene.files, *sources), training, notes, scene)


def _refuse_one_class(classes: Sequence[MapClass], source: object) -> None:
    if len(classes) == 1:
        raise QuadratError(
            "{path} labels only “{name}”, so the whole image would be mapped as that. Add some labels of "
            "everything else, as a second class.",
            path=source,
            name=classes[0].name,
        )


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
