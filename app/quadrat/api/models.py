"""A trained model, and mapping with it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Unpack

import numpy as np

from quadrat.api.keywords import (
    File,
    MapKeywords,
    public,
)
from quadrat.api.parcels import (
    ParcelLayer,
    is_trained_scene,
    parcel_source,
    with_parcels,
)
from quadrat.api.scenes import Image, Images, as_collection
from quadrat.arrays import Array
from quadrat.io.exports.map_writer import ProbableTile, tidied
from quadrat.io.exports.outline_style import Outline
from quadrat.legend import MapClass, value_table
from quadrat.messages import Message, QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.project import model_file
from quadrat.project.model_file import SavedModel
from quadrat.scene.collection import Collection
from quadrat.scene.scene import Scene
from quadrat.scene.spec import ParcelSource, SceneSpec
from quadrat.workflow.loop.parcel_loop import ParcelTraining
from quadrat.workflow.loop.training import Training
from quadrat.workflow.maps.applying import AppliedModel
from quadrat.workflow.maps.applying_to_parcels import AppliedToParcels
from quadrat.workflow.maps.mapping import joined_planes
from quadrat.workflow.maps.parcel_map import refuse_cleanup
from quadrat.workflow.maps.recipe import MapOptions, MapOutputs, MapRecipe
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
