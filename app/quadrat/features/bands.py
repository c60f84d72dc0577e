"""Each band, standardised."""

from typing import Self

from quadrat.features.extractor import PixelExtractor
from quadrat.features.scene_statistics import SceneStatistics
from quadrat.features.statistics import standard_scaling
from quadrat.messages import Message


class Bands(PixelExtractor):
    name = "bands"
    title = Message("each pixel's own band values")

    @classmethod
    def fit(cls, statistics: SceneStatistics) -> Self:
        return cls(standard_scaling(statistics.spectra).of_unit_variance(statistics.spectra))
