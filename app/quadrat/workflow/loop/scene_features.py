"""All that the loop knows of a scene before any label. Loops with the same families share it."""

from functools import cached_property
from threading import RLock

import numpy as np

from quadrat.arrays import Array
from quadrat.features.extractor import Extractor
from quadrat.features.registry import CHECKPOINTS, FAMILIES
from quadrat.features.roughness import Roughness
from quadrat.features.scene_statistics import SceneStatistics
from quadrat.features.space import FeatureSpace, spatial_among
from quadrat.learning.settings import LoopSettings
from quadrat.messages import Message, QuadratError
from quadrat.scene.scene import Scene
from quadrat.threads import core_count, in_parallel
from quadrat.workflow.maps.feature_store import FeatureStore
from quadrat.workflow.maps.lattice import Lattice
from quadrat.workflow.maps.scene_sampling import statistics_of

_GROUND = 2000


class SceneFeatures:
    """Cheap to build: each part is fitted when it is first needed. Any thread may ask."""

    def __init__(self, scene: Scene, settings: LoopSettings) -> None:
        self.scene, self.store = scene, FeatureStore(scene)
        self._settings = settings
        self._lock = RLock()

    def suits(self, settings: LoopSettings) -> bool:
        return (settings.families, settings.features) == (self._settings.families, self._settings.features)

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
        # With a pixel's own values alone the scaling stays linear, so that LIBSVM's tools can repeat it.
        return statistics_of(self.scene, taming=any(FAMILIES[name].halo for name in self._settings.families))

    @cached_property
    def ground(self) -> Array:
        """The (rows, columns) of some of the map's pixels, in random order."""
        pixels = np.random.default_rng(0).permutation(self.scene.sample(_GROUND).pixels)
        return np.column_stack(np.divmod(pixels, self.scene.grid.width))

    def _families(self) -> list[type[Extractor]]:
        families = [FAMILIES[name] for name in self._settings.families]
        return [family for family in families if self._settings.features or family.suits(self._statistics)]

    def _fitted(self, family: type[Extractor]) -> Extractor | None:
        return family.fit(self._statistics)

    @cached_property
    def _pipeline(self) -> dict[str, Extractor]:
        statistics, asked_for = self._statistics, self._settings.features
        fitted = in_parallel(self._fitted, self._families(), core_count())
        pipeline = {each.name: each for each in fitted if each is not None}
        statistics.forget_surroundings()
        if lacking := [name for name in asked_for if name not in pipeline]:
            raise QuadratError(
                "{path} is too small or too flat for the features “{name}”, or is a table. Choose others.",
                path=self.scene.name,
                name=lacking[0],
            )
        return pipeline

    @property
    def notes(self) -> list[Message]:
        """What the analyst should hear about the features."""
        notes, scene = [], self.scene
        if noise := [
            scene.bands[band].name for band in np.compress(self.statistics.is_noise, scene.used_bands)
        ]:
            notes.append(
                Message(
                    "The model leaves out these bands, which vary at random from pixel to pixel: {bands}.",
                    bands=", ".join(noise),
                )
            )
        if self._settings.detail == "fine" and not any(each.is_fine for each in self.pipeline.values()):
            notes.append(
                Message(
                    "Fine detail is not used: it needs the networks, and an aerial image or the like,"
                    " with pixels of 5 m or less."
                )
            )
        if self.lacks_weights:
            notes.append(
                Message(
                    "Pretrained networks would map this imagery better. "
                    "Run “quadrat weights” once to get them."
                )
            )
        return notes

    @property
    def lacks_weights(self) -> bool:
        """Whether pretrained networks would be used here, if their weights were on this machine."""
        statistics = self.statistics
        is_wanted = (
            statistics.shows_objects
            and not self._settings.features
            and self._settings.context != "off"
            and not self.scene.is_table
        )
        return is_wanted and not all(map(statistics.weights.has, CHECKPOINTS))

    @cached_property
    def _lattice(self) -> Lattice:
        roughness = Roughness.fit(self._statistics)
        return Lattice(self.store, spatial_among([*self._pipeline.values(), *filter(None, [roughness])]))
