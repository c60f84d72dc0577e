"""Every feature family, by the name that models and the command line use."""

from quadrat.features.bands import Bands
from quadrat.features.components import Components
from quadrat.features.extractor import Extractor
from quadrat.features.smoothing import Smoothing

FAMILIES: dict[str, type[Extractor]] = {family.name: family for family in (Bands, Components, Smoothing)}
