"""Reading what the analyst types to correct a recipe, in a command or in the window."""

import math
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from quadrat.io.rasters.band_metadata import nanometres
from quadrat.io.rasters.mask_codes import MaskCodes, parse_mask_codes
from quadrat.io.rasters.units import Units, checked_units
from quadrat.io.sensors.dates import DateOrder
from quadrat.io.sensors.quality import product_codes
from quadrat.messages import QuadratError
from quadrat.scene.recipe import parse_role
from quadrat.scene.spec import Correction, SceneSpec


def parse_codes(text: str) -> MaskCodes:
    return product_codes(text) or parse_mask_codes(text)


def parse_names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in re.split("[,;，]", text))


def parse_wavelengths(text: str) -> tuple[float | None, ...]:
    """In nanometres; values under 100 are micrometres, and a blank leaves that band as it is."""
    numbers = [_number(each) if each else None for each in parse_names(text)]
    if not all(number is None or 0 < number < math.inf for number in numbers):
        raise QuadratError("“{text}” is no list of wavelengths. Write them as in 490,560,665.", text=text)
    return tuple(nanometres(numbers))


def parse_units(text: str) -> Units:
    """A scale, and perhaps an offset after it."""
    scale, *offsets = map(_number, parse_names(text))
    return checked_units(scale, math.nan if len(offsets) > 1 else sum(offsets)) or Units()


_PARSERS: dict[str, Callable[[str], Any]] = {
    "role": parse_role,
    "codes": parse_codes,
    "band_names": parse_names,
    "wavelengths": parse_wavelengths,
    "units": parse_units,
}
# The spec's fields for a statement that names no file.
_OF_THE_SCENE = {
    "codes": "mask_codes",
    "band_names": "band_names",
    "wavelengths": "wavelengths",
    "units": "units",
}


def with_statements(spec: SceneSpec, date_order: str | None = None, **statements: Sequence[str]) -> SceneSpec:
    """Each keyword is a field of `Correction`. Its texts are `FILE=VALUE`, or `VALUE` for the scene."""
    if date_order and date_order.lower() not in tuple(DateOrder):
        raise QuadratError("“{text}” is no order of a date. Choose dmy, mdy or ymd.", text=date_order)
    spec = replace(spec, date_order=DateOrder(date_order.lower())) if date_order else spec
    for name, texts in statements.items():
        for file, _, text in (each.rpartition("=") for each in texts):
            value = _PARSERS[name](text)
            if not file and name not in _OF_THE_SCENE:
                raise QuadratError("Say which file has that role, as in --role truth.tif=unused.")
            if not file:
                spec = replace(spec, **{_OF_THE_SCENE[name]: value})
                continue
            # In a batch, a file that exists may be another scene's, and a pattern need not fit every scene.
            exists = os.path.lexists(file)
            stated = Correction((Path(file).resolve() if exists else Path(file)).as_posix(), **{name: value})
            spec = spec.corrected(replace(stated, must_match=not (exists or stated.is_pattern)))
    return spec


def _number(text: str) -> float:
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        return math.nan
