"""Which layers are shown, and how strongly."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from quadrat.gui.map.layers import Layers, MapLayer
from quadrat.gui.preferences import remember, remembered
from quadrat.gui.widgets import GAP, check_box, column, panel, row, slider, tooltip, yielding
from quadrat.messages import tr


class LayerList(QWidget):
    def __init__(self, layers: Layers) -> None:
        super().__init__()
        self._layers, self._hides_map = layers, False
        self._column = column(spacing=GAP)
        self.setLayout(self._column)
        self.boxes: dict[str, QCheckBox] = {}
        self._rows: dict[MapLayer, QWidget] = {}
        layers.restacked.connect(self._list_layers)
        self._list_layers()

    def set_map_hidden(self, hidden: bool) -> None:
        self._hides_map = hidden
        for layer, widget in self._rows.items():
            widget.setEnabled(layer.is_imagery or not hidden)

    def _list_layers(self) -> None:
        for old in self._rows.values():
            old.hide()
            old.deleteLater()
        self.boxes = {}
        self._rows = {layer: self._row(layer) for layer in reversed(self._layers.stack)}
        for widget in self._rows.values():
            self._column.addWidget(widget)
        self.set_map_hidden(self._hides_map)

    def _row(self, layer: MapLayer) -> QWidget:
        box = self.boxes[layer.key] = yielding(check_box(layer.name, layer.shown))
        box.setToolTip(tooltip(layer.meaning))
        box.toggled.connect(partial(self._set_shown, layer))
        layer.opacity = int(remembered(f"opacity/{layer.key}", round(100 * layer.opacity))) / 100
        strength = slider(tr("Opacity of {layer}", layer=layer.name), round(100 * layer.opacity), 0, 100)
        strength.setFixedWidth(72)
        strength.valueChanged.connect(partial(self._set_opacity, layer))
        layout = row(box, strength)
        layout.setStretch(0, 1)
        return panel(layout)

    def _set_shown(self, layer: MapLayer, shown: bool) -> None:
        layer.shown = shown
        self._layers.changed.emit()

    def _set_opacity(self, layer: MapLayer, percent: int) -> None:
        remember(f"opacity/{layer.key}", percent)
        layer.opacity = percent / 100
        self._layers.changed.emit()
