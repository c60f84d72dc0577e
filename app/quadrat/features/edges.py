"""The picture whose edges stop smoothing."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.features.saving import digest_of, to_arrays
from quadrat.features.scaling import Scaling

_GUIDES = 5
# A Gaussian of 0.6 pixel: the weight of a neighbour, where the pixel's own is 1.
_BLUR = np.float32(0.25)


@dataclass(frozen=True, eq=False)
class EdgeGuide:
    components: Scaling
    factors: Array
    """For the leading components, which mark the edges: 1 over the usual step between neighbours."""

    @classmethod
    def fit(cls, components: Scaling, patches: Iterable[tuple[Array, Mask]]) -> "EdgeGuide":
        """Scales the guide by the usual step between neighbours, in patches of values and their validity."""
        count = min(_GUIDES, components.feature_count)
        unscaled, steps = cls(components, np.ones(count, np.float32)), [np.empty((0, count), np.float32)]
        for values, valid in patches:
            guide = unscaled.picture(values, valid)
            steps.append(np.abs(np.diff(guide, axis=0))[valid[1:] & valid[:-1]])
            steps.append(np.abs(np.diff(guide, axis=1))[valid[:, 1:] & valid[:, :-1]])
        # Flat areas, such as saturated or enlarged pixels, would make every other step look like an edge.
        moving = [column[column > 1e-5] for column in np.concatenate(steps).T]
        usual = np.array([np.median(column) if len(column) else 1 for column in moving], np.float32)
        return cls(components, 1 / usual / count)

    @cached_property
    def digest(self) -> str:
        return digest_of(to_arrays(self))

    def picture(self, values: Array, valid: Mask) -> Array:
        """(rows, columns, guides)."""
        leading = replace(self.components, factor=self.components.factor[:, : len(self.factors)])
        return self.of_components(leading.over(values, valid), valid)

    def of_components(self, components: Array, valid: Mask) -> Array:
        """A mean over the valid neighbours; `components` are 0 at the others."""
        # Guide by guide: NumPy is slow along an axis of a few numbers.
        planes = np.multiply(
            np.moveaxis(components, -1, 0)[: len(self.factors)], self.factors[:, None, None], order="C"
        )
        weight = np.maximum(_with_neighbours(valid.astype(np.float32)), 1)
        guide = np.empty((*valid.shape, len(planes)), np.float32)
        for number, plane in enumerate(planes):
            np.divide(_with_neighbours(plane), weight, out=guide[..., number])
        return guide


def _with_neighbours(plane: Array) -> Array:
    for lines in (plane, plane.T):
        share = _BLUR * lines
        lines[1:] += share[:-1]
        lines[:-1] += share[1:]
    return plane
