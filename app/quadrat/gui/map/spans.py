"""How much ground a close-up shows."""

from typing import NamedTuple

from quadrat.io.areas import metres_per_pixel
from quadrat.scene.scene import Scene

_MOST_PHOTOGRAPH_BANDS = 4
_PHOTOGRAPH_METRES = 0.3


def ground_metres(scene: Scene) -> float:
    """The size of a pixel, or a guess at it from the number of bands if the image is not georeferenced."""
    is_photograph = len(scene.used_bands) <= _MOST_PHOTOGRAPH_BANDS
    return metres_per_pixel(scene.grid) or (_PHOTOGRAPH_METRES if is_photograph else 20)


class Spans(NamedTuple):
    """How many of the image's pixels a picture's shorter side shows."""

    setting: float
    detail: float

    @staticmethod
    def suiting(scene: Scene) -> "Spans":
        """A roof takes a hundred pixels of an aerial photograph to tell, and a field a few of Landsat's."""
        setting = min(max(130 * ground_metres(scene) ** -0.3, 48), 320)
        return Spans(setting, setting / 4.5)

    @property
    def between(self) -> float:
        """For a single picture."""
        return float((self.setting * self.detail) ** 0.5)
