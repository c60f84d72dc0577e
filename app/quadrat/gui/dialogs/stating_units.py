"""Saying what an image's stored values mean: their units, and which of them is no data."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QMessageBox, QWidget

from quadrat.gui.dialogs.dialog import Dialog, form, tell
from quadrat.gui.jobs import JobQueue
from quadrat.gui.widgets import label, line_edit, note, section
from quadrat.io.rasters.nodata import parse_fill
from quadrat.io.rasters.units import Units, checked_units
from quadrat.messages import QuadratError, tr
from quadrat.progress import Progress
from quadrat.project.model_bands import UnitsDiffer
from quadrat.scene.scene import Scene
from quadrat.scene.spec import Doubt, SceneSpec


class UnitsDialog(Dialog):
    def __init__(self, parent: QWidget, problem: UnitsDiffer, then: Callable[[Units], object]) -> None:
        super().__init__(parent, tr("The image's units"))
        self._then = then
        self.scale, self.offset = line_edit(tr("Multiply the values by"), "1"), line_edit(tr("Then add"), "0")
        self.present(
            label(problem, wrap=True), form(self.scale, self.offset), confirm_text=tr("OK"), width=460
        )

    def confirm(self) -> None:
        self._then(_typed_units(self.scale.text(), self.offset.text()) or Units())


class ValuesDialog(Dialog):
    def __init__(self, parent: QWidget, scene: Scene, then: Callable[[SceneSpec], object]) -> None:
        super().__init__(parent, tr("No data and units"))
        self._spec, self._then = (spec := scene.spec), then
        fill = "none" if not spec.find_fill else "" if spec.nodata is None else f"{spec.nodata:.12g}"
        self.fill = line_edit(tr("Fill value"), fill, hint=tr("Automatic; or a number, or none"))
        self.scale, self.offset = (
            line_edit(name, f"{spec.units[at]:.12g}" if spec.units else "", hint=tr("As the file says"))
            for at, name in enumerate((tr("Multiply the values by"), tr("Then add")))
        )
        about_fill = tr(
            "What the file declares is always left out. Give a fill value that Quadrat has missed, or none "
            "if it takes real ground for fill."
        )
        about_units = tr(
            "Units matter for indices, and when a model or labelled spectra meet another image. "
            "What you give here overrules the file."
        )
        self.present(
            section(tr("No data"), note(about_fill), form(self.fill)),
            section(tr("Units"), note(about_units), form(self.scale, self.offset)),
            confirm_text=tr("Apply"),
            width=480,
        )

    def confirm(self) -> None:
        nodata, find_fill = parse_fill(self.fill.text())
        units = _typed_units(self.scale.text(), self.offset.text())
        if (chosen := replace(self._spec, nodata=nodata, find_fill=find_fill, units=units)) != self._spec:
            self._then(chosen)


def _typed_units(scale: str, offset: str) -> Units | None:
    def number(text: str) -> float | None:
        value, is_number = QLocale.c().toDouble(text.replace(",", ".").replace("−", "-"))
        return None if not text.strip() else value if is_number else math.nan

    return checked_units(number(scale), number(offset))


def offer_answers(
    parent: QWidget, error: QuadratError, spec: SceneSpec, again: Callable[[SceneSpec], object]
) -> None:
    """Asks about units, a `Doubt` or the `choices` of arrays. `again` gets the spec with the answer."""
    if isinstance(error, UnitsDiffer):
        UnitsDialog(parent, error, lambda units: again(replace(spec, units=units)))
        return
    if isinstance(error, Doubt):
        question, specs = error.question, {str(each.title): each.applied_to(spec) for each in error.answers}
    else:
        question = tr("{path} holds several arrays. Which is the image?", path=spec.paths[0])
        specs = {name: replace(spec, variable=name) for name in error.choices[:8]}
    answers = {title: partial(again, answered) for title, answered in specs.items()}
    tell(parent, question, answers, QMessageBox.Icon.Question)


def open_matching(
    parent: QWidget,
    queue: JobQueue,
    read: Callable[[SceneSpec], Scene],
    then: Callable[[Scene], object],
    spec: SceneSpec,
) -> None:
    """Opens an image for an earlier one's model or labels, and asks whatever that leaves in doubt."""
    again = partial(open_matching, parent, queue, read, then)

    def attempt(_progress: Progress) -> Scene | QuadratError:
        try:
            return read(spec)
        except QuadratError as error:
            if not (error.choices or isinstance(error, Doubt | UnitsDiffer)):
                raise
            return error

    def follow(found: Scene | QuadratError) -> None:
        if isinstance(found, QuadratError):
            offer_answers(parent, found, spec, again)
        else:
            then(found)

    queue.add(tr("Opening"), attempt, follow)
