"""Each band, standardised."""

from typing import Self

from quadrat.features.extractor import PixelExtractor
from quadrat.features.scene_statistics import SceneStatistics
from quadrat.messages import Message


class Bands(PixelExtractor):
    name = "bands"
    title = Message("each pixel's own band values")
    start = (0.25, 0.1)

    @classmethod
    def fit(cls, statistics: SceneStatistics) -> Self:
        return cls(statistics.standard.of_unit_variance(statistics.spectra))
