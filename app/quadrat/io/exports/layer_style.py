"""The styles from which QGIS colours and names a layer of polygons."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from quadrat.io.exports.sidecars import add_element, plain_text
from quadrat.io.exports.vector_file import GEOPACKAGE, write_features
from quadrat.legend import MapClass


def write_class_style(path: Path, layer: str, classes: Sequence[MapClass], filled: bool = True) -> None:
    """Gives a GeoPackage's layer a colour for each value of its field `code`. Other formats hold no style.

    Polygons that are not `filled` are drawn as outlines, through which the image shows.
    """
    if path.suffix.lower() != GEOPACKAGE:
        return
    style = Element("qgis", version="3.0.0", styleCategories="Symbology")
    renderer = SubElement(style, "renderer-v2", type="categorizedSymbol", attr="code")
    categories, symbols = SubElement(renderer, "categories"), SubElement(renderer, "symbols")
    for entry in classes:
        code, rgb = str(entry.value), "{},{},{}".format(*entry.rgb)
        add_element(categories, "category", "", value=code, symbol=code, label=plain_text(entry.name))
        fill = SubElement(
            SubElement(symbols, "symbol", type="fill", name=code), "layer", {"class": "SimpleFill"}
        )
        options = SubElement(fill, "Option", type="Map")
        look = (
            {"color": f"{rgb},255", "outline_style": "no"}
            if filled
            else {"color": f"{rgb},25", "outline_color": f"{rgb},255", "outline_width": "0.5"}
        )
        for name, value in look.items():
            SubElement(options, "Option", type="QString", name=name, value=value)
    row = {
        "f_table_catalog": "",
        "f_table_schema": "",
        "f_table_name": layer,
        "f_geometry_column": "geom",
        "styleName": layer,
        "styleQML": tostring(style, "unicode"),
        "styleSLD": "",
        "description": "",
    }
    fields = {key: np.array([text], object) for key, text in row.items()} | {
        "useAsDefault": np.array([True]),
        "update_time": np.array(["NaT"], "datetime64[ms]"),
    }
    write_features(path, "layer_styles", fields)
