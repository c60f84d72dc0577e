"""Training a model, and mapping with it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from quadrat.api.class_rasters import is_array
from quadrat.api.keywords import (
    AskingKeywords,
    File,
    LearningKeywords,
    MapKeywords,
    Shapes,
    listed,
    names_in,
    public,
)
from quadrat.api.label_sources import LabelSources, labels_on
from quadrat.api.parcels import (
    ParcelLayer,
    declared_labels,
    is_trained_scene,
    labelling_themselves,
    parcel_source,
    with_parcels,
)
from quadrat.api.scenes import Image, Images, as_collection, as_scene, paths_of
from quadrat.api.tables import as_path
from quadrat.arrays import Array
from quadrat.io.exports.map_writer import ProbableTile, tidied
from quadrat.io.exports.outline_style import Outline
from quadrat.io.labels.label_set import LabelOptions
from quadrat.learning.settings import LoopSettings
from quadrat.legend import MapClass, name_key, value_table
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.project import model_file
from quadrat.project.model_bands import ModelBands
from quadrat.project.model_file import SavedModel
from quadrat.scene.collection import Collection
from quadrat.scene.scene import ParcelSource, Scene, SceneSpec
from quadrat.workflow.class_matching import adopt_classes
from quadrat.workflow.label_files import as_labels
from quadrat.workflow.loop.parcel_labels import check_labelled
from quadrat.workflow.loop.parcel_loop import ParcelTraining, loop_for
from quadrat.workflow.loop.training import Training
from quadrat.workflow.maps.applying import AppliedModel
from quadrat.workflow.maps.applying_to_parcels import AppliedToParcels
from quadrat.workflow.maps.mapping import joined_planes
from quadrat.workflow.maps.parcel_map import refuse_cleanup
from quadrat.workflow.maps.recipe import MapOptions, MapOutputs, MapRecipe
from quadrat.workflow.maps.training_ground import training_ground
from quadrat.workflow.reporting.collection_maps import total_counts, write_image_maps


class MappedPixels(dict[str, int]):
    """The pixels of each class in a map, by its name."""

    unfamiliar: float | None = None
    """The share of the ground that the model does not know. None for its own scene, and for an old model."""
    notes: Sequence[Message] = ()
    images: Mapping[str, "MappedPixels"] = {}
    """For a collection, those of each image's map, by the image's name."""
    path: Path
    """The file of such a map."""


@dataclass(frozen=True)
class TrainedModel:
    """Features, a classifier and a legend, with the bands that they need and the ground that they know."""

    saved: SavedModel
    sources: tuple[Path, ...] = ()
    """The files that it came from, which no output may replace."""
    training: Training | None = None
    notes: tuple[Message, ...] = ()
    """What there is to say about the labels and the training."""
    scene: Scene | None = None
    """The one that it was trained on, unless it was loaded from a file."""

    def __repr__(self) -> str:
        return f"<TrainedModel of {', '.join(entry.name for entry in self.classes)}>"

    @property
    def classes(self) -> tuple[MapClass, ...]:
        return self.saved.classes

    @property
    def features(self) -> dict[str, float]:
        """Each feature family's weight."""
        return dict(self.saved.model.space.weights)

    @public
    def with_options(self, **options: Unpack[MapKeywords]) -> "TrainedModel":
        """The same model with another threshold or clean-up, which its maps then have and `save` keeps.

        `threshold` is a class and the probability from which it is mapped, such as ("water", 70), or "none".
        Pixels under `min_confidence` stay unclassified. Both are in percent. `majority` is the odd width of a
        majority filter, and patches under `minimum_pixels` join their neighbours.
        """
        recipe = MapOptions(**options).recipe(self.saved)
        return replace(self, saved=replace(self.saved, decision=recipe.decision, cleanup=recipe.cleanup))

    @public
    def predict(
        self,
        scene: Images,
        *,
        parcels: ParcelLayer | None = None,
        anyway: bool = False,
        **options: Unpack[MapKeywords],
    ) -> Array | list[Array]:
        """(rows, columns) of class values, with 0 for nodata; for a collection, a list of those.

        The keywords are as for `write_map`.
        """
        return self._for_each(
            scene, anyway, partial(self._values, MapOptions(**options)), parcel_source(parcels)
        )

    @public
    def predict_parcels(
        self,
        scene: Image,
        parcels: ParcelLayer | None = None,
        *,
        declared: str | None = None,
        anyway: bool = False,
        **options: Unpack[MapKeywords],
    ) -> dict[str, Array]:
        """The fields that `write_map` adds to the parcels, each with an entry for every parcel in turn."""
        applied = self.applied(scene, anyway, parcel_source(parcels, declared))
        if not isinstance(applied, AppliedToParcels):
            raise QuadratError("There are no parcels to classify. Give them as `parcels`.")
        return applied.classified(self._recipe(applied, MapOptions(**options))).fields(self.classes)

    @public
    def predict_probabilities(self, scene: Images, *, anyway: bool = False) -> Array | list[Array]:
        """(classes, rows, columns) in percent, in the order of the classes' values; 255 for nodata."""
        return self._for_each(scene, anyway, self._probabilities)

    def _for_each(
        self,
        given: Images,
        anyway: bool,
        make: Callable[[AppliedModel], Array],
        parcels: ParcelSource | None = None,
    ) -> Array | list[Array]:
        if not isinstance(scene := as_collection(given), Collection) or parcels:
            return make(self.applied(scene, anyway, parcels))
        made = []
        for number, member in enumerate(scene.members):
            if (image := scene.image(number)) is None:
                raise QuadratError(
                    "“{name}” has no valid pixels, or is left out. Map the others.", name=member.name
                )
            made.append(make(self._applied_within(scene, image, anyway)))
        return made

    def _recipe(self, applied: AppliedModel, options: MapOptions) -> MapRecipe:
        recipe = options.recipe(self.saved)
        if isinstance(applied, AppliedToParcels):
            refuse_cleanup(options)
            return MapRecipe(recipe.decision)
        return recipe

    def _values(self, options: MapOptions, applied: AppliedModel) -> Array:
        recipe = self._recipe(applied, options)
        with closing(applied.tiles(recipe)) as tiles:
            codes = joined_planes(tiles, applied.scene.grid.window)[0]
        table = value_table(entry for entry in self.classes if not entry.left_out)
        return np.asarray(table[tidied(codes, recipe.cleanup, self.classes)])

    def _probabilities(self, applied: AppliedModel) -> Array:
        codes = [entry.code for entry in sorted(self.classes, key=lambda entry: entry.value)]
        planes = np.zeros((len(codes), *applied.scene.grid.window[2:]), np.uint8)
        with closing(applied.tiles(MapRecipe(), probabilities=True)) as tiles:
            for each in tiles:
                assert isinstance(each, ProbableTile)
                planes[:, *each.tile.window.slices] = [each.plane(code) for code in codes]
        return planes

    @public
    def write_map(
        self,
        scene: Images,
        path: File,
        *,
        confidence: File | None = None,
        probabilities: File | None = None,
        outline: str = "pixels",
        parcels: ParcelLayer | None = None,
        declared: str | None = None,
        anyway: bool = False,
        progress: Progress = no_progress,
        **options: Unpack[MapKeywords],
    ) -> MappedPixels:
        """Writes the map as .tif, .img (ENVI) or polygons, finished as the model says.

        Polygons are .gpkg, .shp or .geojson, and their `outline` is "pixels" or "smooth".
        `confidence` and `probabilities` name further GeoTIFFs. A scene that is mostly unlike the model's
        ground is refused, unless `anyway` is set. With `parcels`, each gets one class, which is compared with
        their field `declared`; polygons, .csv and .xlsx are then the parcels themselves. The other keywords
        are as for `with_options`.
        For a collection each path is a folder, which gets a map for each image; and `path` gets a table too.
        """
        outputs = replace(map_outputs(path, confidence, probabilities), outline=Outline.named(outline))
        asked, source = MapOptions(**options), parcel_source(parcels, declared)
        if isinstance(image := as_collection(scene), Collection) and not source:
            return self.write_images(image, asked.recipe(self.saved).to(outputs), anyway, progress)
        applied = self.applied(image, anyway, source)
        return self.write(applied, self._recipe(applied, asked).to(outputs), progress)

    @public
    def write_images(
        self,
        collection: Collection,
        recipe: MapRecipe,
        anyway: bool = False,
        progress: Progress = no_progress,
    ) -> MappedPixels:
        """As `write`, for each image of a collection. The pixels are those of all the maps."""
        made = write_image_maps(
            collection,
            lambda image, _frame: self._applied_within(collection, image, anyway).tiles(recipe),
            self.classes,
            recipe,
            inputs=self.sources,
            progress=progress,
        )
        pixels = mapped_pixels(total_counts(made), self.classes)
        pixels.images = {each.name: mapped_pixels(each.counts, self.classes) for each in made}
        for each in made:
            pixels.images[each.name].path = each.path
        pixels.notes = [
            Message("“{name}” has no valid pixels, and so no map.", name=collection.members[number].name)
            for number in collection.in_use
            if collection.members[number].name not in pixels.images
        ]
        return pixels

    def _applied_within(self, collection: Collection, image: Scene, anyway: bool) -> AppliedModel:
        is_own = collection is self.scene
        return (
            AppliedModel(replace(self.saved, ground=None), image) if is_own else self.applied(image, anyway)
        )

    @public
    def unfamiliar_share(self, scene: Image) -> float | None:
        """About how much of a scene is unlike the model's ground, from 0 to 1. None for an old model."""
        return AppliedModel(self.saved, self._matching(scene, anyway=True), anyway=True).sampled_share

    def save(self, path: File) -> None:
        self.saved.save(Path(path), self.sources)

    def applied(
        self, scene: Image, anyway: bool = False, parcels: ParcelSource | None = None
    ) -> AppliedModel:
        """The model on this scene, in its own bands, units and pixel size; or a refusal."""
        own, training = replace(self.saved, ground=None), self.training
        if (
            self.scene
            and isinstance(training, ParcelTraining)
            and is_trained_scene(scene, parcels, self.scene)
        ):
            return AppliedToParcels(own, self.scene, found=training.parcel_classes)
        if self.scene is not None and scene is self.scene and parcels is None:
            return AppliedModel(own, self.scene)
        matched = self._matching(scene, anyway, parcels)
        return (AppliedToParcels if matched.spec.parcels else AppliedModel)(
            self.saved, matched, anyway=anyway
        )

    def _matching(self, image: Image, anyway: bool, parcels: ParcelSource | None = None) -> Scene:
        if isinstance(image, str | PathLike):
            # What was said about the training image's product may be needed even to open this one.
            return self.saved.bands.open_matching(
                SceneSpec((Path(image),), parcels=parcels), check_values=not anyway
            )
        return self.saved.bands.matching(with_parcels(image, parcels), check_values=not anyway)

    @public
    def write(
        self, applied: AppliedModel, recipe: MapRecipe, progress: Progress = no_progress
    ) -> MappedPixels:
        """The second half of `write_map`, for a caller that must look at the matched scene in between."""
        pixels = mapped_pixels(applied.write(recipe, self.sources, progress), self.classes)
        pixels.unfamiliar, pixels.notes = applied.unfamiliar, applied.notes
        return pixels


def mapped_pixels(counts: dict[int, int], classes: Sequence[MapClass]) -> MappedPixels:
    return MappedPixels({entry.name: counts[entry.code] for entry in classes if not entry.left_out})


def map_outputs(path: File, confidence: File | None, probabilities: File | None) -> MapOutputs:
    if isinstance(confidence, bool) or isinstance(probabilities, bool):
        raise QuadratError(
            "confidence and probabilities name the files to write. Give paths that end in .tif."
        )
    return MapOutputs(
        Path(path), Path(confidence) if confidence else None, Path(probabilities) if probabilities else None
    )


def load_model(path: File) -> TrainedModel:
    return TrainedModel(model_file.load_model(Path(path)), (Path(path),))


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
    placed, transferred = as_labels(sets, codes)
    training = loop.train(placed, progress=part(progress, 0.2, 1), transferred=transferred)
    if parcels:
        check_labelled(parcels, training.labels)
    assert training.model is not None, "a file with no usable label is refused when it is read"
    if len(known := training.model.classifier.codes) < 2:
        raise QuadratError(
            "{path} labels only “{name}”, so the whole image would be mapped as that. Add some labels of "
            "everything else, as a second class.",
            path=name,
            name=next(entry.name for entry in classes if entry.code == known[0]),
        )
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
