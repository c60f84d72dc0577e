"""What the families that use a pretrained network share: the picture that it sees, and its session."""

import threading
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from quadrat.arrays import Array
from quadrat.features.checkpoint import Checkpoint, WeightSource
from quadrat.features.coarse import UNFITTED, CoarseExtractor
from quadrat.features.edges import EdgeGuide
from quadrat.features.resampling import padded, valid_means
from quadrat.features.saving import digest_of, to_arrays
from quadrat.features.scaling import Scaling
from quadrat.features.scene_statistics import SceneStatistics
from quadrat.features.surroundings import Surroundings

SHRINK = 2
"""Networks see the image at half its size. That maps as well as the full size does, four times as fast."""

_IMAGENET_MEAN, _IMAGENET_SPREAD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)
_BUILT: dict[Checkpoint, Callable[[Array], Array]] = {}
_BUILDING = threading.Lock()


@dataclass(frozen=True, eq=False)
class NetworkExtractor(CoarseExtractor):
    checkpoint: ClassVar[Checkpoint]

    picture: Scaling
    """From the bands to red, green and blue from 0 to 1."""
    sha256: Array
    """The bytes of the hash of the weights that it was fitted with."""

    def __post_init__(self) -> None:
        if self.sha256.tobytes().hex() != self.checkpoint.sha256:
            raise ValueError("The model was made with other weights")

    @staticmethod
    @abstractmethod
    def build(weights: Mapping[str, Array]) -> Callable[[Array], Array]:
        """The network: from a normalised (rows, columns, 3), in multiples of 16, to its description."""

    @classmethod
    def suits(cls, statistics: SceneStatistics) -> bool:
        return statistics.shows_objects and statistics.weights.has(cls.checkpoint)

    @classmethod
    def fit(cls, statistics: SceneStatistics) -> Self | None:
        parts = unfitted_parts(statistics, cls.checkpoint)
        return None if parts is None else cls(*parts).fitted(statistics)

    def describe(self, window: Surroundings, weights: WeightSource) -> Array:
        return self.network(weights)(self.seen(window, SHRINK))

    @classmethod
    def network(cls, weights: WeightSource) -> Callable[[Array], Array]:
        """The network as a function of a picture. It is built once for the whole process."""
        with _BUILDING:
            if cls.checkpoint not in _BUILT:
                _BUILT[cls.checkpoint] = cls.build(weights.load(cls.checkpoint))
        return _BUILT[cls.checkpoint]

    def seen(self, window: Surroundings, shrink: int) -> Array:
        """The normalised (rows, columns, 3) at one over `shrink` of the size, in multiples of 16."""

        def make() -> Array:
            colours = np.nan_to_num(self.picture.over(window.values, window.valid), copy=False).clip(0, 1)
            small, filled = valid_means(
                padded(colours, 16 * shrink), padded(window.valid, 16 * shrink), shrink
            )
            # Nodata takes the colour of the ground around, which draws the weakest edge.
            if not filled.all():
                small[~filled] = small[filled].mean(axis=0) if filled.any() else _IMAGENET_MEAN
            return np.asarray((small - _IMAGENET_MEAN) / _IMAGENET_SPREAD)

        return window.shared(f"picture {shrink} {digest_of(to_arrays(self.picture))}", make)


def unfitted_parts(
    statistics: SceneStatistics, checkpoint: Checkpoint
) -> tuple[Array, EdgeGuide, Scaling, Scaling, Array] | None:
    """The fields of a `NetworkExtractor` before it is fitted to the scene. None for a table."""
    if statistics.edges is None:
        return None
    sha256 = np.frombuffer(bytes.fromhex(checkpoint.sha256), np.uint8)
    return np.ones(0), statistics.edges, UNFITTED, _picture(statistics), sha256


def _picture(statistics: SceneStatistics) -> Scaling:
    """True colour under one stretch where the bands allow; else the leading components, each stretched."""
    if colours := list(statistics.colour_bands):
        low, high = np.percentile(statistics.spectra[:, colours], [0.2, 99.8])
        factor = np.zeros((statistics.spectra.shape[1], 3))
        factor[colours, range(3)] = 1 / ((high - low) or 1)
        return Scaling(np.full(len(factor), low), factor)
    components = statistics.components
    leading = replace(components, factor=components.factor[:, np.arange(3) % components.feature_count])
    low, high = np.percentile(leading.apply(statistics.spectra), [1, 99], axis=0)
    # The offset is one a band, so the darkest values are carried back through the projection.
    offset = leading.offset + np.linalg.lstsq(leading.factor.T, low, rcond=None)[0]
    return replace(leading, offset=offset, factor=leading.factor / np.where(high > low, high - low, 1))
