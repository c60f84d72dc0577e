"""DINOv2 at two more scales, for `--detail fine`: it then sees outlines and small things, for more time."""

import time
from dataclasses import dataclass
from itertools import product
from typing import ClassVar, Self

import numpy as np

from quadrat.arrays import Array
from quadrat.features.checkpoint import WeightSource
from quadrat.features.networks.dino import PATCH, Dino
from quadrat.features.networks.network import unfitted_parts
from quadrat.features.resampling import doubled, feather
from quadrat.features.scene_statistics import SceneStatistics
from quadrat.features.surroundings import Surroundings
from quadrat.messages import Message

# In metres. Below this pixel size, a token of 8 pixels would show roof tiles and not roofs.
_DRONE_PIXEL = 0.15
# In tokens. Attention grows with the square of a picture's tokens, so a large one is seen in parts.
_WHOLE, _PART, _OVERLAP = 40, 22, 5
# Overlaps, the other families and sharpening, as measured on whole scenes.
_OVERHEAD = 2.6


@dataclass(frozen=True, eq=False)
class ScaledDino(Dino):
    is_fine = True
    components = 48
    token_sides: ClassVar[tuple[int, int]]
    """In pixels: for most imagery, and for a drone's."""

    token_side: Array

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.token_side.tolist() not in self.token_sides:
            raise ValueError("The network has no such scale")

    @property
    def stride(self) -> int:
        return int(self.token_side)

    @classmethod
    def suits(cls, statistics: SceneStatistics) -> bool:
        """In coarser pixels an object is a few pixels wide, and its colour says more than its outline."""
        return super().suits(statistics) and statistics.has_fine_pixels

    @classmethod
    def fit(cls, statistics: SceneStatistics) -> Self | None:
        if (parts := unfitted_parts(statistics, cls.checkpoint)) is None:
            return None
        return cls(*parts, np.array(cls.token_side_for(statistics))).fitted(statistics)

    @classmethod
    def token_side_for(cls, statistics: SceneStatistics) -> int:
        return cls.token_sides[(statistics.pixel_metres or np.inf) < _DRONE_PIXEL]

    def describe(self, window: Surroundings, weights: WeightSource) -> Array:
        network, picture = self.network(weights), self.seen(window, max(self.stride // PATCH, 1))
        if self.stride < PATCH:
            picture = doubled(picture)
        rows, columns = (side // PATCH for side in picture.shape[:2])
        total = np.zeros((rows, columns, self.width), np.float32)
        shares = np.zeros((rows, columns, 1), np.float32)
        for down, across in product(_parts(rows), _parts(columns)):
            part = picture[PATCH * down.start : PATCH * down.stop, PATCH * across.start : PATCH * across.stop]
            tokens = network(np.ascontiguousarray(part))
            share = feather(len(tokens), tokens.shape[1], _PART)
            total[down, across] += share * tokens
            shares[down, across] += share
        return total / shares


@dataclass(frozen=True, eq=False)
class DinoParts(ScaledDino):
    name = "dino-parts"
    title = Message("parts of objects that a pretrained network sees")
    cost = 2.5
    start = (0.1, 0.45)
    sharpening = 2
    token_sides = (16, 64)


@dataclass(frozen=True, eq=False)
class DinoOutlines(ScaledDino):
    name = "dino-outlines"
    title = Message("outlines that a pretrained network sees")
    cost = 7
    start = (0.2, 0.9)
    sharpening = 1.5
    token_sides = (8, 16)


def processor_seconds_a_pixel(statistics: SceneStatistics) -> float:
    """What fine detail costs on one core of this computer, from the time that one small picture takes."""
    network, started = Dino.network(statistics.weights), time.thread_time()
    network(np.zeros((_PART * PATCH, _PART * PATCH, 3), np.float32))
    tokens_a_pixel = sum(each.token_side_for(statistics) ** -2 for each in (DinoParts, DinoOutlines))
    return (time.thread_time() - started) / _PART**2 * tokens_a_pixel * _OVERHEAD


def _parts(count: int) -> list[slice]:
    """Runs of tokens that overlap evenly and cover a line of so many."""
    if count <= _WHOLE:
        return [slice(0, count)]
    starts = np.linspace(0, count - _PART, -(-(count - _OVERLAP) // (_PART - _OVERLAP)))
    return [slice(start, start + _PART) for start in np.rint(starts).astype(int).tolist()]
