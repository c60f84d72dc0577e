"""Working on a coarser grid than the image's."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from quadrat.gui.dialogs.dialog import Dialog, form
from quadrat.gui.widgets import Item, choice, label, note
from quadrat.messages import QuadratError, tr
from quadrat.scene.resampled_scene import at_own_pixel_size
from quadrat.scene.resampling import coarsening, nominal_pixel_size
from quadrat.scene.scene import Scene
from quadrat.scene.spec import SceneSpec

_MULTIPLES = (2, 3, 4, 6, 8)


class PixelSizeDialog(Dialog):
    def __init__(
        self, parent: QWidget, scene: Scene, holds_work: bool, then: Callable[[SceneSpec], object]
    ) -> None:
        super().__init__(parent, tr("Pixel size"))
        self._spec, self._then = scene.spec, then
        self._native = native = at_own_pixel_size(scene)
        size = nominal_pixel_size(native.grid)
        assert size is not None
        self._own, self._pixels = max(size), native.extent.size * min(size) / max(size)
        sizes = [self._own * multiple for multiple in (1, *_MULTIPLES)]
        self.metres = choice(tr("Metres a pixel"), [(f"{each:.4g}", each) for each in sizes], sizes[0])
        self.metres.setEditable(True)
        # Enter would add the typed text to the list, as an item with no size.
        self.metres.setInsertPolicy(self.metres.InsertPolicy.NoInsert)
        self.metres.setEditText(f"{scene.spec.pixel_size or self._own:.4g}")
        self.outcome = label(wrap=True)
        self.metres.editTextChanged.connect(self._show_outcome)
        self._show_outcome()
        about = tr(
            "The image has pixels of {size:.4g} m. Larger ones are quicker to map, and often map large "
            "things as well. The map gets these pixels too.",
            size=self._own,
        )
        carrying = tr(
            "Your classes and labels go on in a new project, but for labels that disagree within one new "
            "pixel. This one stays as it is, with its edits and its validation."
        )
        items: list[Item] = [
            label(about, wrap=True),
            form(self.metres),
            self.outcome,
            *[note(carrying)] * holds_work,
        ]
        self.present(*items, confirm_text=tr("Apply"), width=440)

    def confirm(self) -> None:
        if (metres := self._typed()) is None:
            raise QuadratError(
                "Give a size in metres, of at least the image's own {size:.4g}.", size=self._own
            )
        chosen = None if metres == self._own else metres
        if chosen != self._spec.pixel_size:
            grid, name = self._native.grid, self._native.name
            ratio = np.divide(coarsening(grid, self._spec.pixel_size), coarsening(grid, chosen, name))
            outline = tuple(
                (column * ratio[0].item(), row * ratio[1].item()) for column, row in self._spec.area_outline
            )
            self._then(replace(self._spec, pixel_size=chosen, area_outline=outline))

    def _typed(self) -> float | None:
        """A size that is offered stands for the exact multiple, which its four digits may round."""
        text = self.metres.currentText().strip()
        if (index := self.metres.findText(text)) >= 0:
            return float(self.metres.itemData(index))
        try:
            metres = float(text.replace(",", ".").removesuffix("m"))
        except ValueError:
            return None
        return metres if self._own <= metres < float("inf") else None

    def _show_outcome(self) -> None:
        share = (self._own / metres) ** 2 if (metres := self._typed()) else None
        text = tr(
            "{count:,.0f} pixels to map: {share:.0%} of the work.",
            count=self._pixels * (share or 0),
            share=share or 0,
        )
        self.outcome.setText(text if share else " ")
