"""The classes of a map: names, colours and codes."""

import colorsys
import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from quadrat.arrays import Array
from quadrat.messages import QuadratError

MAX_CLASSES = 255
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
    r"clouds?|roads?|pavement|云|道路": "#bbbbbb",
}
_GOLDEN_TURN = 0.381966


@dataclass(frozen=True)
class MapClass:
    code: int
    """The class's value in the map, 1 to 255, and its identity in labels and models."""
    name: str
    colour: str
    """As `#rrggbb`."""
    left_out: bool = False
    """Learned like any other class but written as nodata, as clouds should be."""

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


def colour_table(classes: Iterable[MapClass]) -> Array:
    """RGBA for each of the 256 codes; transparent where a code has no class."""
    table = np.zeros((MAX_CLASSES + 1, 4), np.uint8)
    for entry in classes:
        table[entry.code] = (*entry.rgb, 255)
    return table
