"""Longitudes and latitudes as receivers show them and people copy them."""

import math
import re

import numpy as np

from quadrat.arrays import Array
from quadrat.io.delimited import Sheet, is_missing
from quadrat.messages import QuadratError

_PART = r"(\d{1,3}(?:[.,]\d+)?)"
_ANGLE = re.compile(
    rf"([-+]?)\s*{_PART}"
    rf"(?:(?:\s*[°º˚d度:-]\s*|\s+){_PART}(?:(?:\s*['′’´m分:-]\s*|\s+){_PART})?)?"
    r"""\s*(?:[°º˚d度'′’´m分"″”秒]|''|′′|’’)?"""
)
_HEMISPHERES = {"北纬": "N", "南纬": "S", "东经": "E", "西经": "W", "−": "-", "．": "."}


def degrees_in(sheet: Sheet, heading: str, hemispheres: str) -> Array:
    """A column in decimal degrees, with NaN for empty cells. `hemispheres` is `EW` or `NS`."""
    cells = sheet.columns[heading]
    try:
        return cells.astype(float)
    except ValueError:
        values = [math.nan if is_missing(cell) else parse_angle(cell, hemispheres) for cell in cells]
    if None in values:
        row = values.index(None)
        raise QuadratError(
            "{path}, line {line}: “{value}” in the column “{column}” is not an angle such as 46.9529 or "
            "46°57'10.6\"{side}. Correct it, or leave the cell empty.",
            path=sheet.path,
            line=sheet.lines[row],
            value=cells[row][:60],
            column=heading,
            side=hemispheres[0],
        )
    return np.array(values, float)


def parse_angle(text: str, hemispheres: str) -> float | None:
    """Degrees, perhaps with minutes and seconds, and with a sign or a hemisphere before or after them."""
    for word, letter in _HEMISPHERES.items():
        text = text.replace(word, letter)
    # In 46d57m10s the last letter is for seconds, not for the south.
    text = re.sub(r"(m\s*[\d.,]+)s", r"\1", text.strip())
    letters = hemispheres + hemispheres.lower()
    sides = [end.upper() for end in (text[:1], text[-1:]) if end and end in letters]
    match = _ANGLE.fullmatch(text.strip(letters).strip())
    if not match or len(sides) > 1 or (match[1] == "-" and sides == [hemispheres[0]]):
        return None
    parts = [float(part.replace(",", ".")) for part in match.groups()[1:] if part]
    if any(part > 60 for part in parts[1:]) or any(part % 1 for part in parts[:-1]):
        return None
    size = sum(part / 60**place for place, part in enumerate(parts))
    return -size if match[1] == "-" or sides == [hemispheres[1]] else size
