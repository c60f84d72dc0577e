"""A project's map at one moment: the view, the sample and the export are all made from it."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from quadrat import __version__
from quadrat.decision import BY_VOTE, Decision
from quadrat.edits import MapEdit
from quadrat.features.cleanup import Cleanup
from quadrat.io.exports.map_writer import NO_CLEANUP
from quadrat.learning.model import Model
from quadrat.legend import MapClass
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress
from quadrat.project.history import GivenMap
from quadrat.project.signatures import map_signature, signature_of
from quadrat.scene.collection import Collection
from quadrat.scene.scene import Scene
from quadrat.tiles import Window
from quadrat.workflow.loop.parcel_loop import ParcelTraining
from quadrat.workflow.maps.lattice import Lattice
from quadrat.workflow.maps.live_map import LiveMap
from quadrat.workflow.maps.live_parcel_map import LiveParcelMap
from quadrat.workflow.maps.map_job import Tiles, write_map
from quadrat.workflow.maps.mapping import map_tiles
from quadrat.workflow.maps.parcel_map import ParcelClasses, write_parcel_map
from quadrat.workflow.maps.recipe import MapOutputs, MapRecipe
from quadrat.workflow.maps.tiled_map import TiledMap
from quadrat.workflow.reporting.collection_maps import ImageMap, on_own_grid, total_counts, write_image_maps
from quadrat.workflow.session.given_map import TiledGivenMap, given_tile
from quadrat.workflow.session.rounds import RoundResult
from quadrat.workflow.session.session import Session


@dataclass(frozen=True)
class ProjectMap:
    scene: Scene
    source: Model | GivenMap
    classes: tuple[MapClass, ...]
    decision: Decision
    cleanup: Cleanup
    edits: tuple[MapEdit, ...]
    of_parcels: ParcelTraining | None = None
    """Where the model gives one class a parcel. Then there is no clean-up."""

    @staticmethod
    def of(session: Session, result: RoundResult) -> "ProjectMap | None":
        """None until there are two classes to tell apart: a model of one would call everything that."""
        model, settings = result.training.model, session.settings
        source: Model | GivenMap | None = session.given_map
        decision = BY_VOTE
        if source is None:
            if model is None or len(model.classifier.codes) < 2:
                return None
            source, decision = model, settings.decision.among(model.classifier.codes)
            if isinstance(training := result.training, ParcelTraining):
                return ProjectMap(
                    session.scene, model, session.classes, decision, NO_CLEANUP, session.edits, training
                )
        return ProjectMap(session.scene, source, session.classes, decision, settings.cleanup, session.edits)

    @staticmethod
    def required(session: Session, result: RoundResult) -> "ProjectMap":
        if found := ProjectMap.of(session, result):
            return found
        raise QuadratError(
            "{path} has no map yet, which takes labels of two classes. To map one thing alone, label some of "
            "it and some of everything else.",
            path=session.project.path,
        )

    @property
    def signature(self) -> str:
        found = map_signature(self.source, self.scene, self.cleanup, self.classes, self.decision, self.edits)
        return signature_of(found, self.of_parcels.digest) if self.of_parcels else found

    def parcel_classes(self) -> ParcelClasses:
        """For a map of parcels. It may have to train, so it is for a job."""
        assert self.of_parcels is not None
        return self.of_parcels.parcel_classes.finished(self.decision, self.edits)

    def tiled(self, lattice: Lattice, earlier: TiledMap | None = None) -> TiledMap:
        """What `earlier` has classified is kept, if only the finishing differs."""
        finishing = self.classes, self.cleanup, self.edits
        if isinstance(self.source, GivenMap):
            return TiledGivenMap(lattice.store, self.source, *finishing)
        if training := self.of_parcels:
            return LiveParcelMap(
                lattice, self.source, self.classes, self.decision, self.edits, lambda: training.parcel_classes
            )
        if isinstance(earlier, LiveMap) and (earlier.lattice, earlier.model.digest, earlier.decision) == (
            lattice,
            self.source.digest,
            self.decision,
        ):
            return earlier.refinished(*finishing)
        return LiveMap(lattice, self.source, self.classes, self.cleanup, self.decision, self.edits)

    @property
    def recipe(self) -> MapRecipe:
        return MapRecipe(self.decision, self.cleanup)

    def write(
        self, outputs: MapOutputs, inputs: Iterable[Path] = (), progress: Progress = no_progress
    ) -> dict[int, int]:
        """Returns the pixels of each class. A collection gets the outputs for each image, and a table."""
        if isinstance(self.scene, Collection):
            return total_counts(self.write_images(outputs, inputs, progress))
        return self.write_whole(outputs, inputs, progress)

    def write_images(
        self, outputs: MapOutputs, inputs: Iterable[Path] = (), progress: Progress = no_progress
    ) -> list[ImageMap]:
        collection, model, recipe, key = self.scene, self.source, self.recipe.to(outputs), self._cache_key()
        assert isinstance(collection, Collection) and isinstance(model, Model)

        def tiles_of(_image: Scene, frame: Window) -> Tiles:
            return on_own_grid(map_tiles(collection, model, recipe, within=frame, cache_key=key), frame)

        return write_image_maps(
            collection, tiles_of, self.classes, recipe, edits=self.edits, inputs=inputs, progress=progress
        )

    def write_whole(
        self, outputs: MapOutputs, inputs: Iterable[Path] = (), progress: Progress = no_progress
    ) -> dict[int, int]:
        """One map on the scene's grid, even if that is a collection's. Only a model has probabilities.

        The scene is classified once for a model and a decision: validation and every export share the result.
        """
        if self.of_parcels:
            return write_parcel_map(
                self.scene, self.parcel_classes(), self.classes, outputs, inputs, progress
            )[0]
        source, scene, recipe = self.source, self.scene, self.recipe.to(outputs)
        tiles: Tiles
        if isinstance(source, GivenMap):
            tiles = (given_tile(source, window) for window in scene.grid.window.tiles(512, scene.grid.width))
        else:
            tiles = map_tiles(scene, source, recipe, cache_key=self._cache_key())
        return write_map(
            scene, tiles, self.classes, recipe, edits=self.edits, inputs=inputs, progress=progress
        )

    def _cache_key(self) -> str:
        """Of the map before clean-up and edits. A fingerprint only samples, so file stamps count too."""
        # A collection knows more files as its images are opened, which must not change the key.
        files = self.scene.spec.inputs if isinstance(self.scene, Collection) else self.scene.files
        stamps = [
            (str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files if path.exists()
        ]
        unfinished = map_signature(self.source, self.scene, NO_CLEANUP, (), self.decision)
        parts = __version__, unfinished, self.scene.fingerprint, repr(self.scene.spec), stamps
        return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:32]
