"""The classes of a map: names, colours and codes."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count, product

import numpy as np

from quadrat.arrays import Array
from quadrat.messages import QuadratError, tr

MAX_CLASSES = 255
MAX_VALUE = 2**32 - 1
NO_CLASS = 0
"""The code of a pixel with no class: nodata in a map, and "can't tell" in an answer."""

QUESTION_COLOUR, DOUBT_COLOUR = "#ffe600", "#ff00c8"
RESERVED_COLOURS = (QUESTION_COLOUR, DOUBT_COLOUR, "#ffffff", "#d3d7dc", "#000000")
"""Of what is drawn over a map, and of the paper or screen where it has no class. No class is given one."""
CLEARLY_DIFFERENT = 24
"""A distance in CIELAB."""
# Neighbours differ in lightness too, for colour-blind readers. Those that suggest water or forest come last.
_SAFE_COLOURS = (
    "#e69f00", "#8d6be0", "#009e73", "#882255", "#56b4e9", "#cc79a7", "#9bd65b", "#663300",
    "#e8cd96", "#332288", "#8a8a24", "#aaeecc", "#c4512d", "#8c8c8c", "#17631c", "#0072b2",
)  # fmt: skip
# A blue forest beside a green lake would be misread at a glance.
_USUAL_COLOURS = {
    r"water|lakes?|rivers?|sea|水体?|河流|湖泊": "#0072b2",
    r"forests?|woods|woodland|trees?|林地|森林": "#17631c",
    r"urban|built[- ]?up|developed|buildings?|roofs?|城镇|建筑|建设用地": "#c4512d",
    r"agriculture|crops?|cropland|farmland|耕地|农田": "#e69f00",
    r"grass|grassland|herbaceous|vegetation|草地": "#9bd65b",
    r"shrubs?|shrubland|灌木": "#8a8a24",
    r"soil|bare( soil)?|barren|sand|sediment|裸地": "#e8cd96",
    r"something else|others?|background|其他": "#e8cd96",
    r"roads?|pavement|道路": "#8d6be0",
    r"clouds?|云": "#8c8c8c",
}
_LINEAR_TO_XYZ = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0178, 0.1095, 0.8727]])
"""From sRGB, relative to its white."""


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
    return unicodedata.normalize("NFKC", name.strip()).casefold()


def colour_distances(colours: Iterable[str], others: Iterable[str]) -> Array:
    """A row for each of `colours`, and a column for each of `others`."""
    first, second = (np.array([_cielab(colour) for colour in each]) for each in (colours, others))
    squares = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
    return np.asarray(np.sqrt(squares.clip(0)))


def free_colour(taken: Collection[str], name: str = "") -> str:
    """The first likely colour that is clearly none of those taken; failing that, the one least like any."""
    # The first word that suggests a colour decides: "grass with trees" must leave the forest its green.
    hints = sorted(
        (found.start(), colour)
        for names, colour in _USUAL_COLOURS.items()
        if (found := re.search(rf"\b({names})\b", name_key(name)))
    )
    likely, avoided = [*(colour for _, colour in hints[:1]), *_SAFE_COLOURS], [*taken, *RESERVED_COLOURS]
    if (is_free := colour_distances(likely, avoided).min(axis=1) >= CLEARLY_DIFFERENT).any():
        return likely[int(is_free.argmax())]
    return _OTHER_COLOURS[int(colour_distances(_OTHER_COLOURS, avoided).min(axis=1).argmax())]


_OTHER_COLOURS = [hex_colour(rgb) for rgb in product(range(30, 241, 30), repeat=3)]


@lru_cache(maxsize=2048)
def _cielab(colour: str) -> tuple[float, float, float]:
    rgb = np.array(list(bytes.fromhex(colour[1:7]))) / 255
    xyz = _LINEAR_TO_XYZ @ np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).tolist()
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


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
    """The value of each code, in the smallest type that holds them all. There are 256 codes or more."""
    classes = list(classes)
    table = np.zeros(max([MAX_CLASSES, *(entry.code for entry in classes)]) + 1, np.int64)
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


def is_the_rest(name: str) -> bool:
    """Whether this is the class for everything that is not the target, whichever language it was named in."""
    return name_key(name) in ("something else", "其他")


def the_rest(classes: Iterable[MapClass]) -> MapClass | None:
    return next((entry for entry in classes if is_the_rest(entry.name)), None)


def sole_target(classes: Iterable[MapClass]) -> MapClass | None:
    """The class that a map of one thing is of."""
    shown = [entry for entry in classes if not entry.left_out]
    targets = [entry for entry in shown if entry != the_rest(shown)]
    return targets[0] if len(targets) == 1 else None


def unclassified_ground() -> MapClass:
    """For legends: where the model's confidence is under the floor."""
    return MapClass(NO_CLASS, tr("Unclassified"), "#d3d7dc")


def colour_table(classes: Iterable[MapClass]) -> Array:
    """RGBA for each of the 256 codes; transparent where a code has no class."""
    table = np.zeros((MAX_CLASSES + 1, 4), np.uint8)
    for entry in classes:
        table[entry.code] = (*entry.rgb, 255)
    return table
