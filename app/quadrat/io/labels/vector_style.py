"""The classes in the QGIS style of a vector layer."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element

from quadrat.io.labels.label_set import LabelClass
from quadrat.io.legends import name_in_label, xml_element
from quadrat.io.text import WHOLE_NUMBER
from quadrat.legend import hex_colour


def qgis_categories(path: Path) -> tuple[str | None, list[LabelClass]]:
    """Of a vector layer's categorised style: the field, and a class for each of its values."""
    renderer = xml_element(path, ".//renderer-v2[@type='categorizedSymbol']")
    if renderer is None:
        return None, []
    colours = {symbol.get("name"): _symbol_colour(symbol) for symbol in renderer.iterfind("symbols/symbol")}
    classes = []
    for category in renderer.iterfind("categories/category"):
        value, colour = category.get("value", "").strip(), colours.get(category.get("symbol"))
        if number := WHOLE_NUMBER.fullmatch(value):
            code = int(number[1])
            classes.append(
                LabelClass(name_in_label(category.get("label", ""), code) or str(code), colour, code)
            )
        elif value and category.get("type") != "NULL":
            classes.append(LabelClass(value, colour))
    return renderer.get("attr", "").strip('"'), classes


def _symbol_colour(symbol: Element) -> str | None:
    """QGIS has written a symbol's settings in two ways."""
    for key in ("color", "line_color"):
        for setting in (
            *symbol.iterfind(f"layer/Option/Option[@name='{key}']"),
            *symbol.iterfind(f"layer/prop[@k='{key}']"),
        ):
            if levels := re.match(
                r"(\d{1,3}),(\d{1,3}),(\d{1,3})", setting.get("value") or setting.get("v", "")
            ):
                return hex_colour(min(int(level), 255) for level in levels.groups())
    return None
