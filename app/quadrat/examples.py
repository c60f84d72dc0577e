"""The scenes that ship with Quadrat."""

from dataclasses import dataclass
from pathlib import Path

from quadrat.messages import Message

# A wheel and a bundle hold them inside the package, and a checkout at its top.
_PACKAGED = Path(__file__).parent / "resources"
RESOURCES = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "resources"
MANUAL = RESOURCES / "manual" if RESOURCES == _PACKAGED else RESOURCES.parent / "docs"


@dataclass(frozen=True)
class Example:
    key: str
    title: Message
    summary: Message
    credit: str
    image_pattern: str
    truth_name: str
    class_names: tuple[str, ...]
    """The names of the truth's values, from 1 up."""

    @property
    def folder(self) -> Path:
        return RESOURCES / "examples" / self.key

    @property
    def images(self) -> tuple[Path, ...]:
        return tuple(sorted(self.folder.glob(self.image_pattern)))

    @property
    def truth(self) -> Path:
        return self.folder / self.truth_name


INDIAN_PINES = Example(
    "indian_pines",
    Message("Indian Pines"),
    Message("Farmland seen by AVIRIS: 200 bands, 16 classes"),
    "Baumgardner, Biehl and Landgrebe, Purdue University. CC BY 3.0",
    "image.tif",
    "truth.tif",
    (
        "Alfalfa", "Corn-notill", "Corn-mintill", "Corn", "Grass-pasture", "Grass-trees",
        "Grass-pasture-mowed", "Hay-windrowed", "Oats", "Soybean-notill", "Soybean-mintill",
        "Soybean-clean", "Wheat", "Woods", "Buildings-Grass-Trees-Drives", "Stone-Steel-Towers",
    ),
)  # fmt: skip
NORTH_CAROLINA = Example(
    "north_carolina",
    Message("North Carolina"),
    Message("Town and forest seen by Landsat 7: 6 bands, 7 classes"),
    "OSGeo North Carolina data set (Mitasova and Neteler). CC BY-SA 3.0",
    "lsat7_2000_*.tif",
    "strata.tif",
    ("developed", "agriculture", "herbaceous", "shrubland", "forest", "water", "sediment"),
)
EXAMPLES = {example.key: example for example in (INDIAN_PINES, NORTH_CAROLINA)}
