"""Which ground is unlike anything that a model has seen.

The measure follows the area of applicability of Meyer and Pebesma (2021, doi:10.1111/2041-210X.13650). It
catches gross differences, such as another season or other units. It does not predict accuracy.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from quadrat.arrays import Array, FeatureRows, Mask
from quadrat.features.coarse import CoarseExtractor
from quadrat.features.extractor import Extractor, FilterExtractor, PixelExtractor
from quadrat.features.networks.network import NetworkExtractor
from quadrat.features.space import FeatureSpace
from quadrat.learning.distances import squared_distances

_USUAL_QUANTILE = 0.95
# In standard deviations of the whole scene. A flat scene's noise must not make a slight shift look foreign.
_LEAST_RADIUS = 0.15
# A pixel's own values, its smoothed surroundings, and texture.
_SHARES: dict[type, float] = {PixelExtractor: 0.7, FilterExtractor: 0.2, CoarseExtractor: 0.1}
_PIXELS_AT_ONCE, _MOST_LANDMARKS = 1024, 10_000


@dataclass(frozen=True, eq=False)
class FamiliarGround:
    landmarks: Array
    """(pixels, features) of known ground, in a space where the scene's total variance is about 1."""
    blocks: Array
    """For each of the first landmarks, a number that those near each other share. These are a fair sample.

    The landmarks after them, such as the labels of rare classes, are known too but have no say in the radius.
    """

    @cached_property
    def radius(self) -> float:
        """The distance within which 95% of the sample find a landmark of another block."""
        sample = self.landmarks[: len(self.blocks)]
        squares = squared_distances(sample, sample)
        squares[self.blocks[:, None] == self.blocks] = np.inf
        nearest = np.sqrt(squares.min(axis=1))
        # With one block there is nothing to compare, and the scene's own spread stands in.
        radius = float(np.quantile(nearest, _USUAL_QUANTILE)) if np.isfinite(nearest).all() else 1.0
        return max(radius, _LEAST_RADIUS)

    def check(self, feature_count: int) -> None:
        """Raises ValueError if loaded arrays make no record in a space of so many features."""
        fits = self.landmarks.shape[1:] == (feature_count,) and self.blocks.ndim == 1
        if not (
            fits
            and 0 < len(self.blocks) <= len(self.landmarks) <= _MOST_LANDMARKS
            and np.isfinite(self.landmarks).all()
        ):
            raise ValueError("The record of the ground does not fit the model")

    def of_features(self, chosen: Mask) -> "FamiliarGround":
        """The same ground, described by only the features that `chosen` marks."""
        return FamiliarGround(self.landmarks[:, chosen], self.blocks)

    def remoteness(self, features: FeatureRows) -> Array:
        """Each pixel's distance to its nearest landmark, in radii: over 1 is unfamiliar."""
        squares = np.empty(len(features), np.float32)
        # Wild values may overflow, and are as remote as can be.
        with np.errstate(over="ignore", invalid="ignore"):
            for start in range(0, len(features), _PIXELS_AT_ONCE):
                rows = slice(start, start + _PIXELS_AT_ONCE)
                squares[rows] = squared_distances(features[rows], self.landmarks).min(axis=1)
        return np.asarray(np.sqrt(np.nan_to_num(squares, nan=np.inf)) / self.radius)


def comparing_space(space: FeatureSpace, fitted: Iterable[Extractor] = ()) -> FeatureSpace:
    """The space in which a model's ground is compared: its families but its networks, if that leaves any.

    A network describes a pixel by its whole window, so to it a tile of nothing but water is foreign although
    the training scene had a lake. The model's weights follow the luck of its labels, and the verdict must
    not, so they are not used. For the same reason the filters among all that was `fitted` are added: each of
    April's pixels looks like some pixel of August, but April's fields do not look like August's.
    """
    local: dict[str, Extractor] = {each.name: each for each in fitted if isinstance(each, FilterExtractor)}
    local |= {each.name: each for each in space.extractors if not isinstance(each, NetworkExtractor)}
    shares: dict[str, float] = {}
    for kind, share in _SHARES.items():
        names = [name for name, each in local.items() if isinstance(each, kind)]
        shares |= {name: share / len(names) for name in names}
    total = sum(shares.values())
    return (
        FeatureSpace.of(local, {name: share / total for name, share in shares.items()}) if shares else space
    )


def without_kind(space: FeatureSpace, kind: type | tuple[type, ...]) -> tuple[FeatureSpace, Mask]:
    """The space without the families of this kind, unless it has no others; and which features are left."""
    kept = [each for each in space.extractors if not isinstance(each, kind)] or list(space.extractors)
    counts = [each.feature_count for each in space.extractors]
    is_kept = np.repeat([each in kept for each in space.extractors], counts)
    return FeatureSpace(tuple(kept), {each.name: space.weights[each.name] for each in kept}), is_kept
