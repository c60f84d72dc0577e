"""Going to a typed coordinate."""

import math
import re
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from quadrat.gui.dialogs.dialog import Dialog, form
from quadrat.gui.widgets import choice, line_edit
from quadrat.io.grid import Grid
from quadrat.messages import QuadratError, tr


class GoToDialog(Dialog):
    def __init__(self, parent: QWidget, grid: Grid, then: Callable[[int], object]) -> None:
        super().__init__(parent, tr("Go to a coordinate"))
        self._grid, self._then = grid, then
        kinds = [(tr("Map x, y"), "map")] if grid.is_georeferenced else []
        kinds += [(tr("Latitude, longitude"), "degrees")] if grid.crs else []
        self.kind = choice(tr("Given as"), [*kinds, (tr("Row, column"), "pixel")])
        self.edit = line_edit(tr("Coordinate"))
        self.present(form(self.edit, self.kind), confirm_text=tr("Go"), width=360)

    def confirm(self) -> None:
        first, second = _two_numbers(self.edit.text())
        grid = self._grid
        row, column = first, second
        if self.kind.currentData() == "map":
            row, column = map(float, grid.to_pixel(first, second))
        elif self.kind.currentData() == "degrees":
            row, column = map(float, grid.to_pixel(second, first, "EPSG:4326"))
        if not (0 <= row < grid.height and 0 <= column < grid.width):
            raise QuadratError("That place lies outside the image. Check the order of the two numbers.")
        self._then(math.floor(row) * grid.width + math.floor(column))


def _two_numbers(text: str) -> tuple[float, float]:
    """A comma is a decimal comma where something else parts the two."""
    text = re.sub("[−－]", "-", text)
    for pattern in (r"-?\d+(?:\.\d+)?", r"-?\d+(?:,\d+)?"):
        if len(found := re.findall(pattern, text)) == 2 and not re.search("[SsWw南西]", text):
            first, second = (float(number.replace(",", ".")) for number in found)
            return first, second
    raise QuadratError("Type two numbers, such as 35.78, -78.64. South and west are negative.")
