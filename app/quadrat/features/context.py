"""Spatial context: what the ground around a pixel looks like, up to the nearest edges."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.features.edge_filter import smooth
from quadrat.features.scaling import Scaling
from quadrat.features.statistics import is_tame, signal_components
from quadrat.tiles import Window

_GUIDES = 5
_SIGMAS = ((6, 9), (36, 25))
# A Gaussian of 0.6 pixel: the weight of a neighbour, where the pixel's own is 1.
_BLUR = np.float32(0.25)
_ROWS_AT_ONCE = 16


@dataclass(frozen=True, eq=False)
class ContextFilter:
    """The signal components, smoothed at several scales by a filter that stops at edges and nodata."""

    components: Scaling
    guide_factors: Array
    """For the leading components, which mark the edges: 1 over the usual step between neighbours."""
    sigmas: Array
    """(scales, 2): reach in pixels, and in usual steps."""

    @classmethod
    def fit(cls, spectra: Array, blocks: Iterable[tuple[Array, Mask]]) -> "ContextFilter":
        """From a sample of spectra and a few blocks of (bands, rows, columns) with their masks."""
        blocks = [(values, valid & is_tame(np.moveaxis(values, 0, -1), spectra)) for values, valid in blocks]
        components = signal_components(spectra, np.concatenate([_steps(*block) for block in blocks]))
        guides = min(_GUIDES, components.feature_count)
        steps = [np.empty((0, guides), np.float32)]
        for values, valid in blocks:
            guide = _blurred(_project(components, values, valid)[..., :guides], valid)
            steps.append(np.abs(np.diff(guide, axis=0))[valid[1:] & valid[:-1]])
            steps.append(np.abs(np.diff(guide, axis=1))[valid[:, 1:] & valid[:, :-1]])
        # Flat areas, such as saturated or enlarged pixels, would make every other step look like an edge.
        moving = [column[column > 1e-5] for column in np.concatenate(steps).T]
        usual = np.array([np.median(column) if len(column) else 1 for column in moving], np.float32)
        return cls(components, 1 / usual / guides, np.array(_SIGMAS, np.float64))

    @property
    def halo(self) -> int:
        return 48

    @property
    def feature_count(self) -> int:
        return len(self.sigmas) * self.components.feature_count

    def features(self, values: Array, valid: Mask, step: int = 1, keep: Window | None = None) -> Array:
        """(bands, rows, columns) to (rows, columns, features), or to the part `keep` of that.

        A `step` says that the block is decimated; the result is then approximate.
        """
        components = _project(self.components, values, valid)
        guide = components[..., : len(self.guide_factors)] * self.guide_factors
        sigmas = [(spatial / step, tonal) for spatial, tonal in self.sigmas.tolist()]
        return smooth(components, _blurred(guide, valid) if step == 1 else guide, valid, sigmas, keep=keep)

    def guide(self, values: Array, valid: Mask) -> Array:
        """(rows, columns, guides): the picture whose edges stop the smoothing."""
        leading = self.components.factor[:, : len(self.guide_factors)] * self.guide_factors
        return _blurred(_project(Scaling(self.components.offset, leading), values, valid), valid)

    def to_arrays(self) -> dict[str, Array]:
        return {
            "offset": self.components.offset,
            "factor": self.components.factor,
            "guide_factors": self.guide_factors,
            "sigmas": self.sigmas,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "ContextFilter":
        return cls(Scaling(arrays["offset"], arrays["factor"]), arrays["guide_factors"], arrays["sigmas"])


def _steps(values: Array, valid: Mask) -> Array:
    """(pairs, bands): the differences between some neighbours, down and across."""
    found = []
    for lines, known in ((values, valid), (values.swapaxes(1, 2), valid.T)):
        both = known[1::4] & known[:-1:4]
        found.append(np.subtract(lines[:, 1::4][:, both], lines[:, :-1:4][:, both], dtype=np.float32).T)
    return np.concatenate(found)


def _project(scaling: Scaling, values: Array, valid: Mask) -> Array:
    projected = np.empty((*valid.shape, scaling.feature_count), np.float32)
    # Pixels that are not valid may hold anything.
    with np.errstate(invalid="ignore", over="ignore"):
        for row in range(0, len(valid), _ROWS_AT_ONCE):
            rows = slice(row, row + _ROWS_AT_ONCE)
            projected[rows] = scaling.apply(values[:, rows].transpose(1, 2, 0))
    projected[~valid] = 0
    return projected


def _blurred(guide: Array, valid: Mask) -> Array:
    """A mean over the valid neighbours; `guide` is 0 at the others."""
    total, weight = guide, valid[..., None].astype(np.float32)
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
