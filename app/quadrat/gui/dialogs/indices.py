"""Which spectral indices the model learns from."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from quadrat.gui.dialogs.dialog import Dialog
from quadrat.gui.widgets import line_edit, note, tooltip
from quadrat.messages import tr
from quadrat.scene.indices import formula_of, possible_indices, title_of
from quadrat.scene.scene import BandRole, Scene
from quadrat.scene.spec import SceneSpec


class IndicesDialog(Dialog):
    def __init__(self, parent: QWidget, scene: Scene, then: Callable[[SceneSpec], object]) -> None:
        super().__init__(parent, tr("Indices"))
        self._spec, self._then = scene.spec, then
        self._used = list(dict.fromkeys(band.channel for band in scene.bands if band.role is BandRole.INDEX))
        self.search = line_edit(tr("Find an index"), hint=tr("Find an index"))
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Indices"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setMinimumHeight(300)
        self.list.setSpacing(2)
        self.items: dict[str, QListWidgetItem] = {}
        for name in dict.fromkeys([*self._used, *possible_indices(scene.bands)]):
            item = self.items[name] = QListWidgetItem(f"{name} – {title_of(name)}", self.list)
            item.setCheckState(Qt.CheckState.Checked if name in self._used else Qt.CheckState.Unchecked)
            item.setToolTip(tooltip(formula_of(name)))
        self.search.textChanged.connect(self._filter)
        about = tr(
            "The model learns from those that you tick. To look at an index, choose it in place of the "
            "composite: the common ones and the ticked ones are there."
        )
        self.present(note(about), self.search, self.list, confirm_text=tr("Apply"), width=540)

    def confirm(self) -> None:
        chosen = [name for name, item in self.items.items() if item.checkState() is Qt.CheckState.Checked]
        if chosen != self._used:
            self._then(replace(self._spec, indices=tuple(chosen)))

    def _filter(self, text: str) -> None:
        for item in self.items.values():
            item.setHidden(text.strip().casefold() not in item.text().casefold())
