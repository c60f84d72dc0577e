"""Saying what an image's stored values mean, where they are plainly not in the model's units."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QWidget

from quadrat.gui.dialogs.dialog import Dialog, form
from quadrat.gui.jobs import JobQueue
from quadrat.gui.widgets import label, line_edit
from quadrat.io.rasters.units import Units, stated_units
from quadrat.messages import tr
from quadrat.progress import Progress
from quadrat.project.model_bands import UnitsDiffer
from quadrat.scene.scene import Scene


class UnitsDialog(Dialog):
    def __init__(self, parent: QWidget, problem: UnitsDiffer, then: Callable[[Units], object]) -> None:
        super().__init__(parent, tr("The image's units"))
        self._then = then
        self.scale, self.offset = line_edit(tr("Multiply the values by"), "1"), line_edit(tr("Then add"), "0")
        self.present(
            label(problem, wrap=True), form(self.scale, self.offset), confirm_text=tr("OK"), width=460
        )

    def confirm(self) -> None:
        scale, offset = (
            QLocale.c().toDouble(edit.text().replace(",", ".")) for edit in (self.scale, self.offset)
        )
        self._then(stated_units(scale[0], offset[0] if offset[1] else math.nan) or Units())


def open_matching(
    parent: QWidget,
    queue: JobQueue,
    read: Callable[[Units | None], Scene],
    then: Callable[[Scene], object],
    units: Units | None = None,
) -> None:
    """Opens an image for an earlier one's model or labels, and asks for its units if they differ."""

    def attempt(_progress: Progress) -> Scene | UnitsDiffer:
        try:
            return read(units)
        except UnitsDiffer as error:
            return error

    def follow(found: Scene | UnitsDiffer) -> None:
        if isinstance(found, UnitsDiffer):
            UnitsDialog(parent, found, partial(open_matching, parent, queue, read, then))
        else:
            then(found)

    queue.add(tr("Opening"), attempt, follow)
