"""All that the loop knows of a scene's parcels before any label."""

from functools import cached_property

from quadrat.features.components import Components
from quadrat.features.extractor import Extractor
from quadrat.features.parcel_components import parcel_components
from quadrat.features.space import spatial_among
from quadrat.learning.settings import LoopSettings
from quadrat.scene.scene import Scene
from quadrat.workflow.loop.scene_features import SceneFeatures
from quadrat.workflow.maps.lattice import Lattice
from quadrat.workflow.maps.parcel_store import ParcelStore


def features_for(scene: Scene, settings: LoopSettings) -> SceneFeatures:
    """Those of the scene's own unit, which is the pixel or the parcel."""
    return ParcelFeatures(scene, settings) if scene.spec.parcels else SceneFeatures(scene, settings)


class ParcelFeatures(SceneFeatures):
    store: ParcelStore

    def __init__(self, scene: Scene, settings: LoopSettings) -> None:
        super().__init__(scene, settings)
        self.store = ParcelStore(scene)

    def suits(self, settings: LoopSettings) -> bool:
        return super().suits(settings) and settings.context == self._settings.context

    @property
    def lacks_weights(self) -> bool:
        return self._looks_around and super().lacks_weights

    @property
    def _looks_around(self) -> bool:
        """A parcel's mean is its surroundings. Others help only where pixels are fine enough to show rows."""
        settings, statistics = self._settings, self.statistics
        is_fine = statistics.shows_objects and statistics.has_fine_pixels
        return is_fine or settings.context == "on" or bool(settings.features)

    def _families(self) -> list[type[Extractor]]:
        families = super()._families()
        if self._looks_around or Components not in families:
            return families
        return [Components]

    def _fitted(self, family: type[Extractor]) -> Extractor | None:
        if family is not Components:
            return super()._fitted(family)
        return Components(parcel_components(self._statistics.standard, *self.store.spread()))

    @cached_property
    def _lattice(self) -> Lattice:
        """With no roughness, since a parcel is as easy to name wherever its edges are."""
        return Lattice(self.store, spatial_among(self._pipeline.values()))
