"""Every feature family, by the name that models and the command line use."""

from quadrat.features.bands import Bands
from quadrat.features.components import Components
from quadrat.features.extractor import Extractor
from quadrat.features.networks.dino import Dino
from quadrat.features.networks.fine_dino import DinoOutlines, DinoParts
from quadrat.features.networks.resnet import Resnet
from quadrat.features.smoothing import Smoothing
from quadrat.features.texture import Texture

FAMILIES: dict[str, type[Extractor]] = {
    family.name: family
    for family in (Bands, Components, Smoothing, Texture, Resnet, Dino, DinoParts, DinoOutlines)
}
CHECKPOINTS = Resnet.checkpoint, Dino.checkpoint
