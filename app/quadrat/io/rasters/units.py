"""What a band's stored numbers stand for."""

import math
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from quadrat.arrays import Array
from quadrat.messages import Message, QuadratError


class Quantity(StrEnum):
    """Processing levels that no scale or offset turns into each other."""

    SURFACE = "surface reflectance"
    TOP_OF_ATMOSPHERE = "top-of-atmosphere reflectance"
    RADIANCE = "radiance"

    @property
    def description(self) -> Message:
        return {
            Quantity.SURFACE: Message("surface reflectance (Level 2)"),
            Quantity.TOP_OF_ATMOSPHERE: Message("top-of-atmosphere reflectance (Level 1)"),
            Quantity.RADIANCE: Message("radiance (Level 1)"),
        }[self]


class Units(NamedTuple):
    """The linear map `value * scale + offset`: for a band, from what is stored to what it measures."""

    scale: float = 1.0
    offset: float = 0.0

    def then(self, other: "Units") -> "Units":
        return Units(self.scale * other.scale, self.offset * other.scale + other.offset)

    @property
    def inverse(self) -> "Units":
        return Units(1 / self.scale, -self.offset / self.scale)

    @property
    def is_identity(self) -> bool:
        return math.isclose(self.scale, 1, rel_tol=1e-6) and abs(self.offset) < 1e-9


def declared(scale: float | None, offset: float | None) -> Units | None:
    """None for what files give when they have nothing to say: 1 and 0, or a scale of 0."""
    units = Units(scale or 1.0, offset or 0.0)
    return units if math.isfinite(sum(units)) and not units.is_identity else None


def checked_units(scale: float | None, offset: float | None) -> Units | None:
    if scale is None and offset is None:
        return None
    units = Units(1.0 if scale is None else scale, offset or 0.0)
    if not (units.scale and math.isfinite(sum(units))):
        raise QuadratError("The scale and the offset must be numbers, and the scale must not be 0.")
    return units


def converted(values: Array, conversions: Sequence[Units], axis: int = 0) -> Array:
    """In float32, with one conversion for each band along `axis`."""
    shape = [-1 if position == axis % values.ndim else 1 for position in range(values.ndim)]
    scales, offsets = np.array(conversions, np.float32).T
    with np.errstate(over="ignore", invalid="ignore"):
        result: Array = np.multiply(values, scales.reshape(shape), dtype=np.float32)
        result += offsets.reshape(shape)
    return result
