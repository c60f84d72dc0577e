"""What every feature family offers. A family is a frozen dataclass of arrays, and needs no label."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.features.samples import Samples
from quadrat.features.scaling import Scaling
from quadrat.features.scene_statistics import SceneStatistics
from quadrat.messages import Message
from quadrat.tiles import Window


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

    factors: Array
    """One a feature, to bring the block to a total variance of 1."""

    @abstractmethod
    def transform(self, values: Array, valid: Mask, keep: Window) -> Array:
        """(bands, rows, columns) to the (rows, columns, features) of the part `keep`, in float32.

        Pixels that are not valid may hold anything, and must not touch the others' features.
        """

    def features(self, samples: Samples, factor: float, out: Array) -> None:
        np.multiply(samples.blocks[self.name], self.factors * np.float32(factor), out=out)

    @property
    def feature_count(self) -> int:
        return len(self.factors)


def to_arrays(fitted: Any, prefix: str = "") -> dict[str, Array]:
    """The arrays of a dataclass and of those within it, by dotted names."""
    arrays: dict[str, Array] = {}
    for each in fields(fitted):
        value, name = getattr(fitted, each.name), prefix + each.name
        arrays |= to_arrays(value, f"{name}.") if is_dataclass(value) else {name: np.asarray(value)}
    return arrays


def from_arrays(kind: Any, arrays: Mapping[str, Array], prefix: str = "") -> Any:
    return kind(
        **{
            each.name: from_arrays(each.type, arrays, f"{prefix}{each.name}.")
            if is_dataclass(each.type)
            else arrays[prefix + each.name]
            for each in fields(kind)
        }
    )


def digest_of(arrays: Mapping[str, Array]) -> str:
    """Of the numbers, whatever type holds them: saving and loading may change that."""
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.shape}".encode() + array.astype("<f8").tobytes())
    return digest.hexdigest()[:32]
