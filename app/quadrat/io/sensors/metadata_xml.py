"""A product's XML metadata."""

import math
from functools import lru_cache
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from quadrat.io.rasters.limits import MAX_HEADER_BYTES
from quadrat.io.text import read_text
from quadrat.messages import QuadratError


def read_xml(path: Path) -> Element:
    """With its tags in lower case, since they differ in it from one version of a product to the next."""
    return _parsed(path, path.stat().st_mtime_ns)


def number_in(entry: Element, tag: str) -> float | None:
    try:
        number = float(entry.findtext(tag) or "")
    except ValueError:
        return None
    return number if math.isfinite(number) else None


@lru_cache(1)
def _parsed(path: Path, _modified: int) -> Element:
    try:
        # SNAP copies all of its sources' metadata into its own.
        root: Element = fromstring(read_text(path, limit=16 * MAX_HEADER_BYTES).lstrip())
    except (ParseError, ValueError) as error:
        raise QuadratError(
            "{path} is damaged, so its product cannot be understood. Download or save it again.", path=path
        ) from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    return root
