"""What extractors are fitted on."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from quadrat.arrays import Array, Mask
from quadrat.features.edges import EdgeGuide
from quadrat.features.scaling import Scaling
from quadrat.features.statistics import is_tame, mnf, neighbour_steps

_PATCHES, _PATCH_SIDE = 12, 48

Patch = tuple[Array, Mask]
"""(bands, rows, columns), and which of the pixels are valid."""


@dataclass(frozen=True, eq=False)
class SceneStatistics:
    spectra: Array
    """(pixels, bands), spread over the scene."""
    read_patches: Callable[[int, int], Iterable[Patch]]
    """So many squares of this side, spread over the scene. A table has none."""

    def patches(self, count: int, side: int) -> Iterator[Patch]:
        """Wild pixels are not valid here."""
        for values, valid in self.read_patches(count, side):
            yield values, valid & is_tame(np.moveaxis(values, 0, -1), self.spectra)

    @cached_property
    def components(self) -> Scaling:
        steps = [neighbour_steps(*patch) for patch in self._small_patches]
        return mnf(self.spectra, np.concatenate(steps) if steps else None)

    @cached_property
    def edges(self) -> EdgeGuide | None:
        """None for a table."""
        return EdgeGuide.fit(self.components, self._small_patches) if self._small_patches else None

    @cached_property
    def _small_patches(self) -> list[Patch]:
        return list(self.patches(_PATCHES, _PATCH_SIDE))
