"""How much ground each class of a written map covers."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np

from quadrat.io.areas import PixelAreas
from quadrat.io.class_map import ClassMap
from quadrat.io.exports.vector_file import VECTOR_OUTPUTS
from quadrat.io.grid import Grid
from quadrat.legend import MAX_CLASSES, MapClass


class ClassArea(msgspec.Struct, frozen=True):
    name: str
    value: int
    pixels: int
    hectares: float | None
    """None where the scene has no coordinate system."""


def class_areas(
    path: Path, grid: Grid, classes: Sequence[MapClass], counts: Mapping[int, int]
) -> tuple[ClassArea, ...]:
    """In the order of the classes' values. The map is read again only if its pixels differ in area."""
    shown = sorted((entry for entry in classes if not entry.left_out), key=lambda entry: entry.value)
    ground, hectares = PixelAreas(grid), np.zeros(MAX_CLASSES + 1)
    if ground.uniform is None and path.suffix.lower() not in VECTOR_OUTPUTS:
        for window, codes, _ in ClassMap(path, known=shown).tiles():
            hectares += ground.totals(window, codes, len(hectares))
    else:
        # Polygons are not read again, so there a pixel has the area that it has at the centre.
        [each] = ground.at(np.array([grid.height // 2 * grid.width + grid.width // 2]))
        hectares[list(counts)] = np.multiply(list(counts.values()), each)
    return tuple(
        ClassArea(
            entry.name,
            entry.value,
            counts[entry.code],
            round(float(hectares[entry.code]), 6) if ground.in_hectares else None,
        )
        for entry in shown
    )
