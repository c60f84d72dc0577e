"""A probability sample of a map's pixels, and the frame that it was drawn from."""

from collections.abc import Mapping
from dataclasses import dataclass

from quadrat.accuracy.design import Design
from quadrat.accuracy.estimators import Stratum


@dataclass(frozen=True)
class Frame:
    """The map that a sample was drawn from."""

    strata: Mapping[int, Stratum]
    in_hectares: bool
    """Otherwise areas are in pixels."""

    @property
    def sizes(self) -> dict[int, int]:
        return {code: stratum.pixels for code, stratum in self.strata.items()}


@dataclass(frozen=True)
class ValidationSample:
    design: Design
    frame: Frame
    pixels: tuple[int, ...]
    """In the order of asking, which is shuffled: the answers so far are a random sample too."""
    strata: tuple[int, ...]
    """The frozen map's class at each pixel. It must not be shown to whoever answers."""
    pixel_areas: tuple[float, ...]

    def __len__(self) -> int:
        return len(self.pixels)
