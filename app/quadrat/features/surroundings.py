"""A tile with its halo, and the pictures of it that several families need."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from quadrat.arrays import Array, Mask
from quadrat.features.edges import EdgeGuide
from quadrat.features.resampling import padded, valid_means
from quadrat.kernels.upsampling import CELL
from quadrat.tiles import Window

Made = TypeVar("Made")


@dataclass(eq=False)
class Surroundings:
    values: Array
    """(bands, rows, columns). Pixels that are not valid may hold anything."""
    valid: Mask
    keep: Window
    """The tile itself."""
    _shared: dict[str, Any] = field(default_factory=dict, init=False)

    def shared(self, key: str, make: Callable[[], Made]) -> Made:
        """Made once, whichever family asks first."""
        if key not in self._shared:
            self._shared[key] = make()
        made: Made = self._shared[key]
        return made

    def components(self, edges: EdgeGuide) -> Array:
        """(rows, columns, components), with 0 where a pixel is not valid."""
        return self.shared(
            f"components {edges.digest}", lambda: edges.components.over(self.values, self.valid)
        )

    def guide(self, edges: EdgeGuide) -> Array:
        """(rows, columns, guides)."""
        return self.shared(
            f"guide {edges.digest}", lambda: edges.of_components(self.components(edges), self.valid)
        )

    def cell_guide(self, edges: EdgeGuide) -> tuple[Array, Mask]:
        """The guide's mean over each square of `CELL` pixels, and which squares hold a valid pixel."""
        return self.shared(
            f"cells {edges.digest}",
            lambda: valid_means(padded(self.guide(edges), CELL), padded(self.valid, CELL), CELL),
        )
