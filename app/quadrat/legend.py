"""The classes of a map: names, colours and codes."""

import colorsys
import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import chain, count

import numpy as np

from quadrat.arrays import Array
from quadrat.messages import QuadratError, tr

MAX_CLASSES = 255
MAX_VALUE = 2**32 - 1
NO_CLASS = 0
"""The code of a pixel with no class: nodata in a map, and "can't tell" in an answer."""

# Okabe and Ito's seven for colour-blind readers, then others that differ from those in lightness too.
_SAFE_COLOURS = (
    "#0072b2", "#009e73", "#e69f00", "#cc79a7", "#f0e442", "#56b4e9", "#d55e00", "#332288",
    "#999933", "#882255", "#aaeecc", "#ddcc77", "#117733", "#aa44ee", "#bbbbbb", "#663300",
)  # fmt: skip
# A blue forest beside a green lake would be misread at a glance.
_USUAL_COLOURS = {
    r"water|lakes?|rivers?|sea|水体?|河流|湖泊": "#0072b2",
    r"forests?|woods|woodland|trees?|林地|森林": "#117733",
    r"urban|built[- ]?up|developed|buildings?|roofs?|城镇|建筑|建设用地": "#d55e00",
    r"agriculture|crops?|cropland|farmland|耕地|农田": "#f0e442",
    r"grass|grassland|herbaceous|草地": "#aaeecc",
    r"shrubs?|shrubland|灌木": "#999933",
    r"soil|bare( soil)?|barren|sand|sediment|裸地": "#ddcc77",
    r"something else|others?|background|其他": "#e6e1d3",
    r"clouds?|roads?|pavement|云|道路": "#bbbbbb",
}
_GOLDEN_TURN = 0.381966


@dataclass(frozen=True)
class MapClass:
    code: int
    """From 1 to 255: the class's identity in labels and models, and its value unless it has its own."""
    name: str
    colour: str
    """As `#rrggbb`."""
    left_out: bool = False
    """Learned like any other class but written as nodata, as clouds should be."""

    own_value: int | None = None

    @property
    def value(self) -> int:
        """What stands for the class in files: the analyst's own number, such as CORINE's 512."""
        return self.code if self.own_value is None else self.own_value

    @property
    def rgb(self) -> tuple[int, int, int]:
        red, green, blue = bytes.fromhex(self.colour[1:])
        return red, green, blue


def hex_colour(rgb: Iterable[int]) -> str:
    return "#" + bytes(int(level) for level in rgb).hex()


def name_key(name: str) -> str:
    """Two names with the same key mean the same class."""
    return unicodedata.normalize("NFC", name.strip()).casefold()


def free_colour(taken: Collection[str], name: str = "") -> str:
    usual = (
        colour for names, colour in _USUAL_COLOURS.items() if re.search(rf"\b({names})\b", name_key(name))
    )
    spread = (
        hex_colour(
            round(255 * level)
            for level in colorsys.hsv_to_rgb(
                turn * _GOLDEN_TURN % 1, 0.45 + turn % 3 * 0.2, 0.95 - turn % 4 * 0.15
            )
        )
        for turn in count()
    )
    return next(colour for colour in chain(usual, _SAFE_COLOURS, spread) if colour not in taken)


def free_code(taken: Collection[int]) -> int:
    for code in range(1, MAX_CLASSES + 1):
        if code not in taken:
            return code
    raise QuadratError(
        "A map holds at most {limit} classes. Merge or delete some classes first.", limit=MAX_CLASSES
    )


def new_class(
    name: str,
    colour: str,
    others: Collection[MapClass],
    value: int | None = None,
    barred: Collection[int] = (),
) -> MapClass:
    """With this value if a map can hold it and no other class has it. `barred` are codes not to give."""
    codes, values = {*barred, *(other.code for other in others)}, {other.value for other in others}
    if value is None or value in values or not 1 <= value <= MAX_VALUE:
        value = next(number for number in count(1) if number not in values and number not in barred)
    code = value if value <= MAX_CLASSES and value not in codes else free_code(codes)
    return MapClass(code, name, colour, own_value=None if value == code else value)


def value_table(classes: Iterable[MapClass]) -> Array:
    """The value of each of the 256 codes, in the smallest type that holds them all."""
    table = np.zeros(MAX_CLASSES + 1, np.int64)
    for entry in classes:
        table[entry.code] = entry.value
    return table.astype(np.min_scalar_type(table.max()))


def with_left_out_joined(classes: Iterable[MapClass]) -> tuple[list[MapClass], Array]:
    """The classes as an assessment sees them, and the code that each code has there.

    A map that leaves ground out claims that it is none of its classes, and that claim can be wrong too.
    """
    classes, table = list(classes), np.arange(MAX_CLASSES + 1, dtype=np.uint8)
    if not (left_out := sorted((entry for entry in classes if entry.left_out), key=lambda entry: entry.code)):
        return classes, table
    table[[entry.code for entry in left_out]] = left_out[0].code
    names = ", ".join([entry.name for entry in left_out[:3]] + ["…"] * (len(left_out) > 3))
    joined = replace(left_out[0], name=tr("{name} (left out)", name=names), left_out=False)
    return [*(entry for entry in classes if not entry.left_out), joined], table


def unclassified_ground() -> MapClass:
    """For legends: where the model's confidence is under the floor."""
    return MapClass(NO_CLASS, tr("Unclassified"), "#8c8c8c")


def colour_table(classes: Iterable[MapClass]) -> Array:
    """RGBA for each of the 256 codes; transparent where a code has no class."""
    table = np.zeros((MAX_CLASSES + 1, 4), np.uint8)
    for entry in classes:
        table[entry.code] = (*entry.rgb, 255)
    return table
