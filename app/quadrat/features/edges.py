"""The picture whose edges stop smoothing."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from quadrat.arrays import Array, Mask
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

    def picture(self, values: Array, valid: Mask) -> Array:
        """(rows, columns, guides)."""
        leading = replace(self.components, factor=self.components.factor[:, : len(self.factors)])
        return self.of_components(leading.over(values, valid), valid)

    def of_components(self, components: Array, valid: Mask) -> Array:
        """A mean over the valid neighbours; `components` are 0 at the others."""
        total, weight = (
            components[..., : len(self.factors)] * self.factors,
            valid[..., None].astype(np.float32),
        )
        for _ in range(2):
            total, weight = _with_neighbours(total).swapaxes(0, 1), _with_neighbours(weight).swapaxes(0, 1)
        mean: Array = total / np.maximum(weight, 1)
        return mean


def _with_neighbours(lines: Array) -> Array:
    share = _BLUR * lines
    total = lines.copy(order="K")
    total[1:] += share[:-1]
    total[:-1] += share[1:]
    return total
