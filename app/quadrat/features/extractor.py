"""What every feature family offers. A family is a frozen dataclass of arrays, and needs no label."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from quadrat.arrays import Array
from quadrat.features.samples import FeatureBlock, Samples
from quadrat.features.saving import digest_of, to_arrays
from quadrat.features.scaling import Scaling
from quadrat.features.scene_statistics import SceneStatistics
from quadrat.features.surroundings import Surroundings
from quadrat.kernels.scaled_copy import scaled_copy
from quadrat.messages import Message


@dataclass(frozen=True, eq=False)
class Extractor(ABC):
    """Its features have a total variance of about 1 over the scene that it was fitted on."""

    name: ClassVar[str]
    title: ClassVar[Message]
    """Completes “The map is made from …”."""
    halo: ClassVar[int] = 0
    """How many pixels around a tile it must see."""
    cost: ClassVar[float] = 0
    """Roughly, in microseconds a pixel on one core."""
    is_fine: ClassVar[bool] = False
    """Whether it is used only at fine detail."""
    start: ClassVar[tuple[float, float]]
    """Its weight beside the other families: where spectra tell the classes, and where objects do."""

    @classmethod
    def suits(cls, statistics: SceneStatistics) -> bool:
        """Whether it is worth computing for such a scene when nobody has asked for it."""
        return True

    @classmethod
    @abstractmethod
    def fit(cls, statistics: SceneStatistics) -> Self | None:
        """None where the family cannot be had, as a spatial one for a table."""

    @abstractmethod
    def features(self, samples: Samples, factor: float, out: Array) -> None:
        """Writes the (pixels, features) of the samples, times `factor`."""

    @property
    @abstractmethod
    def feature_count(self) -> int: ...

    @cached_property
    def digest(self) -> str:
        return f"{self.name}-{digest_of(to_arrays(self))}"


@dataclass(frozen=True, eq=False)
class PixelExtractor(Extractor):
    """It sees a pixel's own values alone."""

    scaling: Scaling

    def features(self, samples: Samples, factor: float, out: Array) -> None:
        self.scaling.times(factor).apply(samples.spectra, out)

    @property
    def feature_count(self) -> int:
        return self.scaling.feature_count


@dataclass(frozen=True, eq=False)
class SpatialExtractor(Extractor):
    """It sees a tile. What it makes travels with the samples as a block under its name."""

    halo = 48
    dtype: ClassVar[type] = np.float32
    """The smallest type that holds its blocks exactly."""

    factors: Array
    """One a feature, to bring the block to a total variance of 1."""

    @abstractmethod
    def blank(self, tile: Surroundings) -> FeatureBlock:
        """A block made with no outside help, to try whether a loaded family's arrays fit together."""

    def features(self, samples: Samples, factor: float, out: Array) -> None:
        scaled_copy(samples.blocks[self.name][:], self.factors.astype(np.float32) * np.float32(factor), out)

    @property
    def feature_count(self) -> int:
        return len(self.factors)


@dataclass(frozen=True, eq=False)
class FilterExtractor(SpatialExtractor):
    """It needs nothing but the tile and its halo."""

    @abstractmethod
    def transform(self, tile: Surroundings) -> Array:
        """The tile's (pixels, features), row by row. Pixels that are not valid must not touch the others."""

    def blank(self, tile: Surroundings) -> FeatureBlock:
        return self.transform(tile)
