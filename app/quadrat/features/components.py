"""The mixtures of the bands that vary most against the noise."""

from typing import Self

from quadrat.features.extractor import PixelExtractor
from quadrat.features.scene_statistics import SceneStatistics
from quadrat.messages import Message


class Components(PixelExtractor):
    name = "components"
    title = Message("each pixel's own spectrum without its noise")
    start = (0.25, 0.1)

    @classmethod
    def fit(cls, statistics: SceneStatistics) -> Self:
        return cls(statistics.components.of_unit_variance(statistics.spectra))
