"""Mapping another image: its extra layers before, and its map after."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from quadrat.gui.dialogs.dialog import Dialog, form
from quadrat.gui.dialogs.file_field import FileField
from quadrat.gui.figure_view import FigureView, TextTable
from quadrat.gui.widgets import button, column, label, note, row
from quadrat.io.areas import SQUARE_METRES_A_HECTARE, is_small_map
from quadrat.legend import MapClass
from quadrat.messages import Message, QuadratError, tr
from quadrat.render.map_figure import MapFigure
from quadrat.scene.extra_layer import SLOPE
from quadrat.scene.scene import Scene
from quadrat.scene.spec import Extra
from quadrat.workflow.maps.class_areas import ClassArea

_SIDE_WIDTH = 340


class LayersDialog(Dialog):
    def __init__(self, parent: QWidget, scene: Scene, then: Callable[[tuple[Extra, ...]], object]) -> None:
        super().__init__(parent, tr("The other image's extra layers"))
        names = {band.name for band in scene.bands}
        # The new file gets a slope if the old one had, whatever its own name suggests.
        own = [
            replace(extra, is_elevation=True) if f"{extra.path.stem}: {SLOPE}" in names else extra
            for extra in scene.spec.extras
        ]
        self._own, self._then = own, then
        self.fields = [FileField(extra.path.stem, tr("The same kind of layer")) for extra in own]
        for field, extra in zip(self.fields, own, strict=True):
            field.set_paths([extra.path])
        about = tr(
            "The model learned from these layers too. Keep each one that also covers the other image, and "
            "replace the rest with that place's own."
        )
        self.present(label(about, wrap=True), form(*self.fields), confirm_text=tr("OK"), width=500)

    def confirm(self) -> None:
        paths = [field.path for field in self.fields if field.path]
        if len(paths) < len(self._own):
            raise QuadratError("The model needs every one of these layers. Choose a file for each.")
        self._then(tuple(replace(extra, path=path) for extra, path in zip(self._own, paths, strict=True)))


@dataclass(frozen=True)
class OtherMap:
    path: Path
    figure: MapFigure | None
    """None if no pixel got a class."""
    classes: Sequence[MapClass]
    areas: Sequence[ClassArea]
    notes: Sequence[Message]


class OtherMapDialog(Dialog):
    def __init__(self, parent: QWidget, made: OtherMap) -> None:
        super().__init__(parent, made.path.name)
        # It must not take the keys of an analyst who has gone back to answering.
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.picture, self.table = FigureView(tr("The map")), TextTable(tr("Areas"))
        self.picture.show_figure(made.figure, tr("No pixel got a class."))
        colours = {entry.name: entry.colour for entry in made.classes}
        in_hectares = all(area.hectares is not None for area in made.areas)
        sizes = [area.pixels if area.hectares is None else area.hectares for area in made.areas]
        unit, decimals = (tr("Hectares"), 2) if in_hectares else (tr("Pixels"), 0)
        if in_hectares and is_small_map(sum(sizes)):
            unit, decimals, sizes = tr("m²"), 0, [size * SQUARE_METRES_A_HECTARE for size in sizes]
        self.table.show_rows(
            [tr("Class"), unit, tr("Share")],
            [
                [area.name, f"{size:,.{decimals}f}", f"{size / (sum(sizes) or 1):.1%}"]
                for area, size in zip(made.areas, sizes, strict=True)
            ],
            [colours[area.name] for area in made.areas],
        )
        self.notes = [label(each, wrap=True) for each in made.notes]
        side = [*self.notes, self.table, note(tr("Exported to {path}", path=made.path))]
        for widget in side:
            widget.setFixedWidth(_SIDE_WIDTH)
        folder = QUrl.fromLocalFile(made.path.parent)
        show_folder = button(tr("Show the folder"), lambda: QDesktopServices.openUrl(folder))
        self.buttons.addButton(show_folder, QDialogButtonBox.ButtonRole.ActionRole)
        self.present(row(self.picture, column(*side)), confirm_text=None, width=1080, height=620, modal=False)
