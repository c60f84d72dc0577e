"""A saved model on a scene's parcels."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from quadrat.arrays import Array
from quadrat.legend import NO_CLASS
from quadrat.messages import QuadratError
from quadrat.progress import Progress, no_progress, part
from quadrat.project.model_file import SavedModel
from quadrat.scene.scene import Scene
from quadrat.tiles import Window
from quadrat.workflow.class_matching import adopt_classes
from quadrat.workflow.maps.applying import AppliedModel
from quadrat.workflow.maps.map_job import Tiles
from quadrat.workflow.maps.parcel_map import UNKNOWN_CLASS, ParcelClasses, write_parcel_map
from quadrat.workflow.maps.parcel_store import ParcelStore
from quadrat.workflow.maps.recipe import MapRecipe


class AppliedToParcels(AppliedModel):
    """Clean-up has no part here, since a parcel has one class throughout."""

    def __init__(
        self, saved: SavedModel, scene: Scene, *, anyway: bool = False, found: ParcelClasses | None = None
    ) -> None:
        """`found` are the classes that training gave, on the scene that the model was trained on."""
        super().__init__(saved, scene, anyway=anyway)
        assert scene.parcels is not None
        self.parcels, self._found = scene.parcels, found
        # No tiles of pixels are classified, so unfamiliar ground is judged from a sample.
        self._is_counted = False

    def classified(self, recipe: MapRecipe, progress: Progress = no_progress) -> ParcelClasses:
        if self._found is None:
            self.refuse_early()
            declared = self._declared_codes()
            found = ParcelClasses.predicted(ParcelStore(self._seen), self.saved.model, declared, progress)
            is_unknown = (declared > 0) & ~np.isin(declared, found.known)
            self._found = replace(found, parcels=self.parcels, is_untestable=is_unknown)
        return self._found.finished(recipe.decision)

    def write(
        self, recipe: MapRecipe, inputs: Iterable[Path] = (), progress: Progress = no_progress
    ) -> dict[int, int]:
        assert recipe.outputs is not None, "the recipe names no file"
        found = self.classified(recipe, part(progress, 0, 0.7))
        counts, notes = write_parcel_map(
            self.scene, found, self.saved.classes, recipe.outputs, inputs, part(progress, 0.7, 1)
        )
        self._notes = list({str(note): note for note in (*self._notes, *self.parcels.notes, *notes)}.values())
        return counts

    def tiles(self, recipe: MapRecipe, probabilities: bool = False, within: Window | None = None) -> Tiles:
        """Parcels are classified all at once, so these cover any window."""
        return self.classified(recipe).tiles(probabilities or recipe.needs_probabilities)

    def _declared_codes(self) -> Array:
        if (column := self.parcels.declared) is None:
            return np.zeros(len(self.parcels), np.int16)
        # Two different names are never one class just because their numbers agree.
        known = [entry.code for entry in self.saved.classes]
        codes = [
            code if code in known else UNKNOWN_CLASS
            for code in adopt_classes(self.saved.classes, column.classes)[1].tolist()
        ]
        if set(codes) == {UNKNOWN_CLASS}:
            raise QuadratError(
                "The field “{field}” of {path} holds none of the model's classes, which are: {names}. Choose "
                "another field, or give the classes the same names.",
                field=column.field,
                path=self.parcels.layer.path,
                names=", ".join(entry.name for entry in self.saved.classes),
            )
        return np.asarray(np.array([*codes, NO_CLASS], np.int16)[column.class_indices])
