"""All that the loop knows of a scene before any label. Loops with the same families share it."""

from functools import cached_property
from threading import RLock

from quadrat.features.extractor import Extractor
from quadrat.features.registry import FAMILIES
from quadrat.features.roughness import Roughness
from quadrat.features.scene_statistics import SceneStatistics
from quadrat.features.space import FeatureSpace, spatial_among
from quadrat.learning.settings import LoopSettings
from quadrat.scene.scene import Scene
from quadrat.workflow.maps.feature_store import FeatureStore
from quadrat.workflow.maps.lattice import Lattice
from quadrat.workflow.maps.scene_sampling import statistics_of


class SceneFeatures:
    """Cheap to build: each part is fitted when it is first needed. Any thread may ask."""

    def __init__(self, scene: Scene, settings: LoopSettings) -> None:
        self.scene, self.store = scene, FeatureStore(scene)
        self._families = settings.families
        self._lock = RLock()

    def suits(self, settings: LoopSettings) -> bool:
        return settings.families == self._families

    @property
    def statistics(self) -> SceneStatistics:
        with self._lock:
            return self._statistics

    @property
    def pipeline(self) -> dict[str, Extractor]:
        """The families that the labels choose among."""
        with self._lock:
            return self._pipeline

    @property
    def lattice(self) -> Lattice:
        with self._lock:
            return self._lattice

    def lattice_for(self, space: FeatureSpace) -> Lattice:
        """The shared one, unless a stored model was fitted otherwise."""
        is_covered = {each.digest for each in space.spatial} <= {
            each.digest for each in self.lattice.extractors
        }
        return self.lattice if is_covered else Lattice(self.store, space.spatial)

    @cached_property
    def _statistics(self) -> SceneStatistics:
        return statistics_of(self.scene)

    @cached_property
    def _pipeline(self) -> dict[str, Extractor]:
        fitted = (FAMILIES[name].fit(self._statistics) for name in self._families)
        return {each.name: each for each in fitted if each is not None}

    @cached_property
    def _lattice(self) -> Lattice:
        roughness = Roughness.fit(self._statistics)
        return Lattice(self.store, spatial_among([*self._pipeline.values(), *filter(None, [roughness])]))
