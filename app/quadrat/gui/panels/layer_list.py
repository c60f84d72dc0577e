"""Which layers are shown, and how strongly."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from quadrat.gui.map.layers import Layers, ViewLayer
from quadrat.gui.preferences import remember, remembered
from quadrat.gui.widgets import check_box, slider, tooltip
from quadrat.messages import tr


class LayerList(QWidget):
    def __init__(self, layers: Layers) -> None:
        super().__init__()
        self._layers = layers
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        self.boxes, self._rows = {}, {}
        for position, (layer, name, meaning) in enumerate(
            (
                (ViewLayer.LABELS, tr("Labels"), tr("The pixels that you have labelled")),
                (
                    ViewLayer.NOVELTY,
                    tr("Unfamiliar"),
                    tr("Red where this image is unlike every label, so the model may not hold"),
                ),
                (ViewLayer.UNCERTAINTY, tr("Doubt"), tr("Magenta where the model is unsure")),
                (ViewLayer.CLASSES, tr("Classes"), tr("The map")),
                (ViewLayer.REFERENCE, tr("Sharper image"), tr("A second image, only to look at")),
                (ViewLayer.IMAGE, tr("Image"), tr("The image that is being mapped")),
            )
        ):
            box = self.boxes[layer] = check_box(name, layers.shown[layer])
            box.setToolTip(tooltip(meaning))
            box.toggled.connect(partial(self._set_shown, layer))
            strength = slider(
                tr("Opacity of {layer}", layer=name), round(100 * layers.opacity[layer]), 0, 100
            )
            strength.valueChanged.connect(partial(self._set_opacity, layer))
            strength.setValue(int(remembered(f"opacity/{layer}", strength.value())))
            self._rows[layer] = box, strength
            grid.addWidget(box, position, 0)
            grid.addWidget(strength, position, 1)
        for layer in (ViewLayer.NOVELTY, ViewLayer.REFERENCE):
            self.offer(layer, False)

    def offer(self, layer: ViewLayer, offered: bool) -> None:
        for widget in self._rows[layer]:
            widget.setVisible(offered)

    def set_blind(self, blind: bool) -> None:
        for layer in set(ViewLayer) - {ViewLayer.IMAGE, ViewLayer.REFERENCE}:
            for widget in self._rows[layer]:
                widget.setEnabled(not blind)

    def _set_shown(self, layer: ViewLayer, shown: bool) -> None:
        self._layers.shown[layer] = shown
        self._layers.changed.emit()

    def _set_opacity(self, layer: ViewLayer, percent: int) -> None:
        remember(f"opacity/{layer}", percent)
        self._layers.opacity[layer] = percent / 100
        self._layers.changed.emit()
