"""How much ground each class of a written map covers."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from quadrat.io.areas import PixelAreas
from quadrat.io.class_map import ClassMap
from quadrat.io.grid import Grid
from quadrat.legend import MAX_CLASSES, MapClass
from quadrat.workflow.batch.records import ClassArea


def class_areas(
    path: Path, grid: Grid, classes: Sequence[MapClass], counts: Mapping[int, int]
) -> tuple[ClassArea, ...]:
    """In the order of the classes' values. The map is read again only if its pixels differ in area."""
    shown = sorted((entry for entry in classes if not entry.left_out), key=lambda entry: entry.value)
    ground, hectares = PixelAreas(grid), np.zeros(MAX_CLASSES + 1)
    if ground.uniform is None:
        for window, codes, _ in ClassMap(path, known=shown).tiles():
            hectares += ground.totals(window, codes, len(hectares))
    else:
        hectares[list(counts)] = np.multiply(list(counts.values()), ground.uniform)
    return tuple(
        ClassArea(
            entry.name,
            entry.value,
            counts[entry.code],
            round(float(hectares[entry.code]), 6) if ground.in_hectares else None,
        )
        for entry in shown
    )
